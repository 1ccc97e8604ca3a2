"""The order in which submissions were made, whichever way each came."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain, pairwise

from modtool.order import Order, When, is_repeated, order
from modtool.submissions.submission import Submission

_PLACES = 10_000  # more than one entry has lines


def in_the_inbox(sent: When) -> When:
    """Spaces out a PM's place, to leave room for the lines of a moderator's PM in the same inbox."""
    return replace(sent, place=sent.place * _PLACES)


def in_an_entry(submissions: Sequence[Submission], entered: When) -> list[Submission]:
    """Dates what the moderator entered at one go. A line with no time of its own happens when it is entered."""
    stream, first = entered.stream or "", entered.place * _PLACES
    return _dated(submissions, entered, lambda place: entered.placed(stream, first + place), f"{stream} {first}")


def in_a_file(submissions: Sequence[Submission], saved: datetime) -> list[Submission]:
    """Dates a file's lines by when it was last saved. Only the last line is known to be that new.

    Rulings and pasted messages may have been added anywhere, so beside those not even the last line is.
    """
    at_some_time = When().seen_by(saved)
    has_only_actions = not any(one.by_moderator or one.is_message for one in submissions)

    def typed_at(place: int) -> When:
        is_newest = has_only_actions and place == len(submissions) - 1
        return (When.at(saved) if is_newest else at_some_time).placed("file", place)

    return _dated(submissions, When.at(saved), typed_at, "file")


def _dated(
    submissions: Sequence[Submission], entered: When, typed_at: Callable[[int], When], source: str
) -> list[Submission]:
    """Gives each its `when`. `submissions` are in their source's own order."""
    has_times = any(one.time and not one.is_message for one in submissions)
    dated = []
    for place, one in enumerate(submissions):
        if one.is_message:
            when = replace(one.when, stream=one.when.stream and f"{one.when.stream} in {source}")
        elif one.time:
            when = When.shown(one.time) if is_repeated(one.time) else When.shown(one.time).placed(source, place)
        else:  # among lines with times, it keeps the place that it was given
            when = When().placed(source, place) if has_times else typed_at(place)
        is_in_the_future = order(when, entered.latest) == "after"
        dated.append(replace(one, when=when if is_in_the_future else when.seen_by(entered.latest), entered=entered))
    return dated


def order_of(one: Submission, other: Submission) -> Order:
    """Which came first. Two pastes may show different zones, so their clocks must agree with the order of pasting."""
    known = order(one.when, other.when)
    if known != "unknown" or one.is_zone_known or other.is_zone_known or one.entered == other.entered:
        return known
    if not (one.time and other.time and one.entered and other.entered):
        return known
    by_clock = order(When.shown(one.time), When.shown(other.time))
    return by_clock if by_clock == order(one.entered, other.entered) else "unknown"


def in_likely_order(submissions: Iterable[Submission]) -> list[Submission]:
    """Sorts them oldest first, by all that is known. Where that is not enough, times are taken as shown."""
    given = list(submissions)
    streams: dict[str | None, list[int]] = {}
    for index in sorted(range(len(given)), key=lambda index: given[index].when.place):
        streams.setdefault(given[index].when.stream, []).append(index)
    moments = [_likely_moment(one) for one in given]
    for stream, indexes in streams.items():
        for earlier, later in reversed(list(pairwise(indexes))) if stream else ():
            if order(given[earlier].when, given[later].when) == "before":
                moments[earlier] = max(min(moments[earlier], moments[later]), given[earlier].when.earliest)
        for earlier, later in pairwise(indexes) if stream else ():
            if order(given[earlier].when, given[later].when) == "before":
                moments[later] = max(moments[earlier], moments[later])
    ranks = {index: rank for rank, index in enumerate(chain.from_iterable(streams.values()))}
    return [given[index] for index in sorted(ranks, key=lambda index: (moments[index], ranks[index]))]


def _likely_moment(submission: Submission) -> datetime:
    when = submission.when
    return max(when.earliest, min(submission.time or when.latest, when.latest))
