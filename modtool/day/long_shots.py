"""Lines that are hardly votes, or that a house rule refuses. One is put to the moderator if a result rests on it."""

from collections.abc import Sequence
from dataclasses import replace

from modtool.day.clock import DayClock
from modtool.day.doubts import MAX_TRIED_ALONE, readings_of, result_of
from modtool.votes.ballot import Ballot


def with_deciding_long_shots(ballots: Sequence[Ballot], clock: DayClock) -> list[Ballot]:
    """Makes a doubt of each long shot that would change how the day has ended. None holds a day that is open."""
    places = [place for place, ballot in enumerate(ballots) if ballot.long_shot and ballot.voter]
    outcome = clock.play(ballots).outcome if places else None
    if outcome is None:
        return list(ballots)
    in_time = [one for one in ballots if outcome.post is None or one.post.number <= outcome.post]
    # A later vote, plainly cast, shows what its player wants.
    latest = {one.voter: one.post.number for one in in_time if one.counted and not (one.doubt or one.motion)}
    places = [p for p in places if p < len(in_time) and ballots[p].post.number >= latest.get(ballots[p].voter, 0)]

    def decides(place: int) -> bool:
        readings = ([*ballots[:place], one, *ballots[place + 1 :]] for one in readings_of(ballots[place], ())[1:])
        return any(result_of(clock.play(reading).outcome) != result_of(outcome) for reading in readings)

    deciding = set(filter(decides, places[-MAX_TRIED_ALONE:]))
    return [replace(one, doubt=True) if place in deciding else one for place, one in enumerate(ballots)]
