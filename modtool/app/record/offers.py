"""The moderator's agreement that the host offers a seat to the reserves."""

from dataclasses import replace

from modtool.app.core.identity import notice_new_name
from modtool.app.core.open_game import OpenGame
from modtool.app.core.reserves import barred, is_taking_part, open_seats, why_no_substitute
from modtool.app.plans import Plan, recording
from modtool.errors import ModtoolError
from modtool.game.events.seats import SeatOffer
from modtool.notes import Blank, fix, info
from modtool.phrasebook import phrase
from modtool.times import show_duration


def offer(opened: OpenGame, player: str, *, stop: bool = False) -> Plan:
    notice_new_name(opened, player)
    game = opened.game
    name = game.state.living_seat(player).name
    is_on_offer = any(one.seat.name == name for one in open_seats(opened))
    if stop != is_on_offer:
        raise ModtoolError(phrase("record.on-offer" if is_on_offer else "record.not-on-offer", player=name))
    if stop:
        return recording(opened, [SeatOffer(player=name, time=opened.now())], f"{name}'s seat is no longer on offer")
    if why := why_no_substitute(game):
        raise ModtoolError(why)
    listed = [one for one in dict.fromkeys(game.reserves) if not is_taking_part(game, one)]
    left_out = barred(opened, listed)
    if not (asked := tuple(one for one in listed if one not in left_out)):
        by_name = fix("Name a substitute", "record replace", player=name, substitute=Blank("SUBSTITUTE"))
        raise ModtoolError(phrase("record.no-reserves", why=list(left_out.values())), by_name)
    event = SeatOffer(player=name, reserves=asked, time=opened.now())
    plan = recording(opened, [event], f"{name}'s seat is offered to the reserves")
    order = info("record.offer-order", names=asked, time=show_duration(game.rules.offer_time), player=name)
    return replace(plan, notes=(order, *map(info, left_out.values())))
