"""What the moderator is offered when a seat may have to be filled."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from modtool.app.core.reserves import why_no_substitute
from modtool.app.mail import passed_on
from modtool.app.record.offers import offer
from modtool.game.events.seats import SeatOffer
from modtool.host.core.situation import HostMove, Option, Situation, final_move
from modtool.host.core.ways_on import if_possible


def offering_seat(situation: Situation, player: str) -> list[Option]:
    """The choice that offers this player's seat, if any reserve could be asked."""
    plan = if_possible(partial(offer, situation.opened, player))
    if plan is None:
        return []
    reserves = [name for event in plan.events if isinstance(event, SeatOffer) for name in event.reserves]
    in_order = ", in that order" if reserves[1:] else ""
    return [Option(f"Offer {player}'s seat: I ask {', '.join(reserves)}{in_order}", partial(final_move, plan))]


def telling_of(situation: Situation, key: str, about: str, player: str, why: str) -> Iterator[HostMove]:
    """Tells the moderators once that a player may have to be replaced, with the offer of the seat ready to approve."""
    if key in situation.receipts_by_key:
        return
    what, by_name = f"{player} may have to be replaced", f'"replace {player} with NAME"'
    if (plan := if_possible(partial(offer, situation.opened, player))) is None:
        how = why_no_substitute(situation.game) or f"Reply with {by_name}."
        yield from situation.telling_once(what, key, about, f"{why}\n{how}")
        return
    one = passed_on.PassedOn(id=key, sender=player, words=why, time=situation.now.timestamp(), about=about)
    told = passed_on.numbered(situation.opened, [replace(one, job="replace", arguments={"player": player})])
    lines = [
        why,
        " ".join(['Reply "approve", and I offer the seat to the reserves.', *map(str, plan.notes)]),
        f"To choose the substitute yourself, reply with {by_name}. Any other reply goes to {player} alone.",
    ]
    texts = situation.to_moderators(key, passed_on.subject_of(told[0]), "\n".join(lines))
    yield situation.sending(what, texts, notes_down=partial(passed_on.store, new=told))
