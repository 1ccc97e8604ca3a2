"""What a finished vote does to the players."""

from dataclasses import replace

from modtool.day.count import Count
from modtool.day.outcome import Outcome
from modtool.game.events import Event
from modtool.game.events.phases import Dusk, PrivateVote
from modtool.game.events.seats import Death
from modtool.game.timeline import is_lynch


def closing_events(count: Count, outcome: Outcome) -> tuple[list[Death], list[Event]]:
    """The deaths, and the events that follow them. There is no Dusk where the day goes on to another lynch."""
    game = count.day.game
    lynched = [game.state[key] for key in outcome.dead]
    deaths = [Death(player=seat.name, cause="lynch") for seat in lynched if seat.alive]
    draws: list[Event] = [outcome.draw] if outcome.draw else []
    earlier = sum(is_lynch(event) for event, state in game.replay() if state.number == count.day.number)
    if outcome.by == "hammer" and deaths and earlier + 1 < count.rules.lynches_per_day:
        return deaths, draws
    cast = [PrivateVote(voter=vote.voter, target=wagon.target) for wagon in count.wagons for vote in wagon.voters]
    dusk = Dusk(votes=tuple(cast) if game.rules.voting == "private" else (), spared=outcome.spared)
    limit = game.rules.missed_votes
    if limit is None:
        return deaths, [*draws, dusk]

    voted = {vote.voter for vote in count.votes if vote.target}
    missed = [seat for seat in game.state.living if seat.key not in voted and count.state[seat.key].vote_weight]
    before = game.events_of(Dusk)[::-1][: limit - 1]
    # By name, so that a substitute does not pay for the silence of the player before.
    idle = [seat for seat in missed if len(before) == limit - 1 and all(seat.name in day.missed for day in before)]
    deaths += [Death(player=seat.name, cause="missed-votes") for seat in idle if seat not in lynched]
    return deaths, [*draws, replace(dusk, missed=tuple(seat.name for seat in missed))]
