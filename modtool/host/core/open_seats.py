"""What the moderator is offered when a seat may have to be filled."""

from functools import partial

from modtool.app.core.reserves import why_no_substitute
from modtool.app.record.offers import offer
from modtool.game.events.seats import SeatOffer
from modtool.host.core.situation import Option, Situation, final_move
from modtool.host.core.ways_on import if_possible


def offering_seat(situation: Situation, player: str) -> list[Option]:
    """The choice that offers this player's seat, if any reserve could be asked."""
    plan = if_possible(partial(offer, situation.opened, player))
    if plan is None:
        return []
    reserves = ", ".join(name for event in plan.events if isinstance(event, SeatOffer) for name in event.reserves)
    return [Option(f"Offer {player}'s seat: I ask {reserves}, in that order", partial(final_move, plan))]


def how_to_replace(situation: Situation, player: str) -> str:
    if why := why_no_substitute(situation.game):
        return str(why)
    reserves = f' To have me ask the reserves, reply with "replace {player}".' * bool(offering_seat(situation, player))
    return f'Reply with "replace {player} with NAME".{reserves}'
