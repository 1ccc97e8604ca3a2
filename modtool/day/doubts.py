"""Could an open doubt change how the day ends? Play the day again with the doubts read otherwise."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product, zip_longest

from modtool.day.clock import DayClock
from modtool.day.outcome import Outcome
from modtool.votes.ballot import Ballot

# Beyond this many, doubts are tried only in groups, so that time stays linear.
MAX_TRIED_ALONE = 40
_RIVALS = 3


def result_of(outcome: Outcome | None) -> tuple[str, frozenset[str]] | None:
    """What cannot be taken back: that the day is over, and who dies."""
    return (outcome.by, frozenset(outcome.targets)) if outcome else None


def largest_possible_wagons(ballots: Sequence[Ballot]) -> Iterator[int]:
    """After each ballot, the most voters that any reading can have put on one wagon, if each has one vote to move."""
    targets: dict[str, str | None] = {}
    sizes: Counter[str | None] = Counter()
    anywhere: set[str] = set()  # voters whose latest line is a doubt
    largest_sure = largest = 0
    for place, ballot in enumerate(ballots):
        voter = ballot.voter or ballot.post.author
        if ballot.doubt or _may_be_refused(ballots, place):
            anywhere.add(voter)
        elif ballot.counted:
            anywhere.discard(voter)
            sizes[targets.get(voter)] -= 1
            targets[voter] = ballot.target
            sizes[ballot.target] += 1
            largest_sure = max(largest_sure, sizes[ballot.target] if ballot.target else 0)
        largest = max(largest, largest_sure + len(anywhere))
        yield largest


def spent_doubts(ballots: Sequence[Ballot]) -> set[int]:
    """The places of the doubts after which the same player has clearly voted or unvoted."""
    spent, has_voted_since = set(), set()
    for place in reversed(range(len(ballots))):
        ballot = ballots[place]
        if ballot.doubt and ballot.voter in has_voted_since:
            spent.add(place)
        elif ballot.voter and ballot.counted and not _may_be_refused(ballots, place):
            has_voted_since.add(ballot.voter)
    return spent


def other_readings(
    ballots: Sequence[Ballot], voters_needed: int = 0, unvoted: Sequence[str] = ()
) -> Iterator[list[Ballot]]:
    """The ballots with one doubt read otherwise, then with all of them read for or against each wagon.

    Readings that move fewer than `voters_needed` voters cannot matter, and are left out.
    A name that fits nobody is read for each wagon, and for each of `unvoted`.
    """
    if len({ballot.voter or ballot.post.author for ballot in ballots if ballot.doubt}) < voters_needed:
        return
    ballots = [ballot for ballot in ballots if ballot.may_count]
    yield from _with_doubts_reread(ballots, unvoted, singly=voters_needed < 2)
    outsiders = {ballot.post.author: ballot.possible_voters for ballot in ballots if ballot.possible_voters}
    for seating in islice(_seatings(outsiders), MAX_TRIED_ALONE):
        yield _seated(ballots, seating)
    if outsiders:
        together = _seated(ballots, _each_in_a_seat(outsiders))
        yield together
        yield from _with_doubts_reread(together, unvoted, singly=True)


def _with_doubts_reread(ballots: list[Ballot], unvoted: Sequence[str], singly: bool) -> Iterator[list[Ballot]]:
    voted = sorted({ballot.target for ballot in ballots if ballot.counted and ballot.target} | {*unvoted})
    readings = {place: readings_of(b, voted) for place, b in enumerate(ballots) if _may_be_refused(ballots, place)}
    for place in list(readings)[-MAX_TRIED_ALONE:] if singly else ():
        for reading in readings[place][1:]:
            yield [*ballots[:place], reading, *ballots[place + 1 :]]
    if len(readings) < 2:
        return
    targets = {ballot.target for options in [ballots, *readings.values()] for ballot in options}
    wagons = sorted(filter(None, targets))
    aims = [*((None, wagon) for wagon in wagons), *product(wagons, [None, *_largest_wagons(ballots)])]
    doubtful_voters = {ballots[place].voter for place in readings}
    theirs = {place: ballot for place, ballot in enumerate(ballots) if ballot.voter in doubtful_voters}
    # Many aims are served by the same picks, which are then played once.
    for picked in dict.fromkeys(_picks(theirs, readings, *aim) for aim in aims):
        chosen = {place: options[index] for (place, options), index in zip(readings.items(), picked, strict=True)}
        yield [chosen.get(place, ballot) for place, ballot in enumerate(ballots)]


def _may_be_refused(ballots: Sequence[Ballot], place: int) -> bool:
    """Whether that ballot is a doubt, or the unvote before one: a moderator may ignore their post as a whole."""
    ballot = ballots[place]
    later = (ballots[other] for other in range(place + 1, len(ballots)))
    following = next((one for one in later if one.may_count), None) if ballot.counted else None
    is_its_unvote = ballot.kind == "unvote" and bool(following and following.doubt and following.post is ballot.post)
    return bool(ballot.voter) and (ballot.doubt or is_its_unvote)


def _largest_wagons(ballots: Sequence[Ballot]) -> list[str]:
    """The few wagons that were ever largest, and those that are at the end. The day goes to one of them."""
    standing: dict[str | None, str | None] = {}
    sizes: Counter[str | None] = Counter()
    peaks: Counter[str] = Counter()
    for ballot in ballots:
        if ballot.counted and not ballot.motion:
            sizes[standing.get(ballot.voter)] -= 1
            standing[ballot.voter] = target = ballot.target
            sizes[target] += 1
            peaks |= {target: sizes[target]} if target else {}
    largest = (*peaks.most_common(_RIVALS), *Counter(filter(None, standing.values())).most_common(_RIVALS))
    return list(dict.fromkeys(wagon for wagon, _ in largest))


def _picks(
    ballots: Mapping[int, Ballot], readings: Mapping[int, list[Ballot]], helped: str | None, hindered: str | None
) -> tuple[int, ...]:
    """The reading of each doubt that leaves its voter on one wagon or, failing that, off another."""
    standing: dict[str | None, str | None] = {}

    def worth(ballot: Ballot) -> int:
        target = ballot.target if ballot.counted else standing.get(ballot.voter)
        return 0 if target is None else 1 if target == helped else -(target == hindered)

    picks = []
    for place, ballot in ballots.items():
        if options := readings.get(place):
            ballot = max(options, key=worth)
            picks.append(options.index(ballot))
        if ballot.counted and not ballot.motion:
            standing[ballot.voter] = ballot.target
    return tuple(picks)


def _seatings(outsiders: Mapping[str, Sequence[str]]) -> Iterator[dict[str, str]]:
    """Each way to put one outsider in one seat. Everyone's likeliest seat comes before anyone's next."""
    for seats in zip_longest(*outsiders.values()):
        yield from ({author: seat} for author, seat in zip(outsiders, seats, strict=True) if seat)


def _each_in_a_seat(outsiders: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Gives each outsider the likeliest seat that is still free. Those with the least choice go first."""
    holders: dict[str, str] = {}
    for author, seats in sorted(outsiders.items(), key=lambda entry: len(entry[1])):
        holders.setdefault(next((seat for seat in seats if seat not in holders), seats[0]), author)
    return {author: seat for seat, author in holders.items()}


def _seated(ballots: Sequence[Ballot], seating: Mapping[str, str]) -> list[Ballot]:
    return [
        replace(ballot, voter=seating[ballot.post.author], verdict="counted")
        if ballot.post.author in seating
        else ballot
        for ballot in ballots
    ]


def readings_of(ballot: Ballot, voted: Sequence[str]) -> list[Ballot]:
    """The ways to read a doubt, the one in force first. A name that fits nobody may be anybody's nickname."""
    targets = (*ballot.alternatives, *((*voted, None) if ballot.verdict == "unknown" else ()))
    takes_back = None if ballot.motion else ballot.takes_back  # an unvote may not be about the motion at all
    others = [replace(ballot, target=target, takes_back=takes_back, verdict="counted") for target in targets]
    return [ballot, *others, *([replace(ballot, verdict="ruled-out")] if ballot.counted else [])]


def deciding_long_shots(ballots: Sequence[Ballot], outcome: Outcome | None, clock: DayClock) -> set[int]:
    """The places of the long shots that would change how the day has ended. None holds a day that is open.

    A long shot is a line that is hardly a vote, or that a house rule refuses.
    """
    if outcome is None:
        return set()
    in_time = [one for one in ballots if outcome.post is None or one.post.number <= outcome.post]
    # A later vote, plainly cast, shows what its player wants.
    latest = {one.voter: one.post.number for one in in_time if one.counted and not (one.doubt or one.motion)}
    shots = [place for place, one in enumerate(ballots[: len(in_time)]) if one.long_shot and one.voter]
    places = [place for place in shots if ballots[place].post.number >= latest.get(ballots[place].voter, 0)]

    def decides(place: int) -> bool:
        readings = ([*ballots[:place], one, *ballots[place + 1 :]] for one in readings_of(ballots[place], ())[1:])
        return any(result_of(clock.play(reading).outcome) != result_of(outcome) for reading in readings)

    return set(filter(decides, places[-MAX_TRIED_ALONE:]))
