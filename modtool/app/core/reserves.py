"""Which seats are on offer to the reserves, and who may be offered one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from modtool.activity.prods import who_may_replace
from modtool.app.core.kept import kept_messages
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, receipts
from modtool.app.core.outgoing import Kind, digest
from modtool.game.events.seats import SeatOffer
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.phrasebook import Phrase, phrase


class OpenSeat(NamedTuple):
    id: str  # of the moderator's agreement
    seat: Seat
    reserves: Sequence[str]


def id_of(offer: SeatOffer) -> str:
    return digest(offer.player, str(offer.time))


def open_seats(opened: OpenGame) -> list[OpenSeat]:
    """The seats that the moderator has agreed to offer, and of whose end they have yet to hear. One may have died."""
    game = opened.game
    if not game.events_of(SeatOffer):
        return []
    latest = {then.seat_named(one.player).key: (one, then) for one, then in game.replay_of(SeatOffer)}
    ended = {one.about[0] for one in receipts(opened.records) if one.kind is Kind.END_OF_OFFERS}
    ended |= {one.answers or "" for one in kept_messages(opened)}  # a yes is used once, even if its step is undone
    found = (
        OpenSeat(id_of(offer), game.state[key], offer.reserves)
        for key, (offer, then) in latest.items()
        if offer.reserves and game.state[key].handover == then[key].handover
    )
    return [one for one in found if one.id not in ended]


def why_no_substitute(game: Game) -> Phrase | None:
    if game.state.phase == "over":
        return phrase("record.offer-after-the-end")
    return phrase("record.offer-too-late") if who_may_replace(game.rules, game.state.number) == "nobody" else None


def barred(opened: OpenGame, names: Iterable[str]) -> dict[str, Phrase]:
    """Those of these people who may not be offered a seat, each with the reason."""
    known = receipts(opened.records)
    return {name: phrase(code, name=name) for name in names for code in list(_bars(opened.game, name, known))[:1]}


def _bars(game: Game, name: str, known: Sequence[Receipt]) -> Iterator[str]:
    key = same_name(name)
    theirs = [one for one in known if same_name(one.recipient or "") == key]
    if is_taking_part(game, name) or any(one.states == "role" and one.has_left for one in theirs):
        yield "record.reserve-has-played"
    links = re.findall(r"https?://\S+", " ".join(game.rules.chats))  # a moderator may have passed one on
    if any(one.kind is Kind.CHAT_LINK or any(link in one.body for link in links) for one in theirs):
        yield "record.reserve-has-a-link"
    if key in map(same_name, game.spectators) and who_may_replace(game.rules, game.state.number) != "anyone":
        yield "record.reserve-is-a-spectator"
    if key not in map(same_name, game.reserves):
        yield "record.reserve-has-withdrawn"


def is_taking_part(game: Game, name: str) -> bool:
    """Whether they moderate, play, or have played."""
    names = (one for seat in game.state.seats for one in seat.names)
    return game.is_moderator(name) or same_name(name) in map(same_name, names)
