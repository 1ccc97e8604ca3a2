"""Could an open doubt change how the day ends? Play the day again with the doubts read otherwise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from modtool.game.state import NO_LYNCH
from modtool.rules.outcome import Outcome
from modtool.votes.ballot import Ballot

# Beyond this many, doubts are tried only in groups, so that time stays linear.
MAX_TRIED_ALONE = 40


def result_of(outcome: Outcome | None) -> tuple[str, frozenset[str]] | None:
    """What cannot be taken back: that the day is over, and who dies."""
    return (outcome.by, frozenset(outcome.targets)) if outcome else None


def other_readings(ballots: Sequence[Ballot]) -> Iterator[list[Ballot]]:
    """The ballots with one doubt read otherwise, then with all of them read for or against each wagon."""
    ballots = [ballot for ballot in ballots if ballot.counted or ballot.doubt]
    voted = sorted({ballot.target for ballot in ballots if ballot.counted and ballot.target})
    readings = {place: _readings(b, voted) for place, b in enumerate(ballots) if b.doubt and b.voter}
    yield from _with_substitutes(ballots, voted)
    for place in list(readings)[-MAX_TRIED_ALONE:]:
        for reading in readings[place][1:]:
            yield [*ballots[:place], reading, *ballots[place + 1 :]]
    if len(readings) < 2:
        return
    for target in sorted(
        {ballot.target for options in [ballots, *readings.values()] for ballot in options} - {None}, key=str
    ):
        for pick in (max, min):
            # An ignored line helps the wagon where its author is already on it, so that ranks in between.
            chosen = {
                place: pick(options, key=lambda b: 1 if not b.counted else 2 if b.target == target else 0)
                for place, options in readings.items()
            }
            yield [chosen.get(place, ballot) for place, ballot in enumerate(ballots)]


def _with_substitutes(ballots: Sequence[Ballot], voted: Sequence[str]) -> Iterator[list[Ballot]]:
    """The ballots with an outsider's votes cast from each seat in turn."""
    outsiders = list(dict.fromkeys(b.post.author for b in ballots if b.doubt and b.voter is None))
    seats = sorted({*voted, *(ballot.voter for ballot in ballots if ballot.voter)} - {NO_LYNCH})
    for author, seat in islice(product(outsiders, seats), MAX_TRIED_ALONE):
        yield [replace(b, voter=seat, verdict="counted") if b.post.author == author else b for b in ballots]


def _readings(ballot: Ballot, voted: Sequence[str]) -> list[Ballot]:
    """The reading in force first. A name that fits nobody may be anybody's nickname."""
    targets = (*voted, None) if ballot.verdict == "unknown" else ballot.alternatives
    others = [replace(ballot, target=target, verdict="counted") for target in targets]
    return [ballot, *others, *([replace(ballot, verdict="ruled-out")] if ballot.counted else [])]
