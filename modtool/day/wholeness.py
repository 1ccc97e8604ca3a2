"""Signs that the posts read are not all of the day's, or not as they now stand. Each unsettles the count."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import takewhile
from math import inf

from modtool.day.clock import lateness
from modtool.day.count import Count
from modtool.game.events.phases import Day
from modtool.game.events.votes import Whole
from modtool.game.timeline import Timeline, find_day, is_over
from modtool.notes import Fix, Note, warning
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Gap, Thread, listed
from modtool.times import show_duration

MAX_CACHE_AGE = timedelta(minutes=1)


def shortfalls(count: Count, thread: Thread, now: datetime, overrule: tuple[Fix, ...]) -> tuple[Note, ...]:
    """Warnings that posts of a running day may be missing. `overrule` is how the moderator says that none is."""
    if is_over(count.day):
        return ()
    missing = [*_open_gaps(count, thread), *_early_end(count, thread, now)]
    if len(missing) == 2:
        missing = [phrase("day.both", first=missing[0], second=missing[1])]
    stale = (*_offline(count, thread, now), *_cached(count, thread, now))
    return (*(warning(one, *overrule) for one in missing), *map(warning, stale))


def gaps_in(count: Count, thread: Thread) -> list[Gap]:
    """The thread's gaps that could hold a vote which counts."""
    start, end = _first_number(count.day), _last_number(count, thread)
    gaps = [gap for gap in thread.gaps if gap.last >= start and gap.first <= end]
    if thread.read_at is None and thread.posts and start < thread.posts[0].number:
        return [Gap(start, thread.posts[0].number - 1), *gaps]
    return gaps


def _first_number(day: Timeline) -> int:
    start = find_day(day.game, day.number)
    first = day.posts[0] if day.posts else None
    if first and (first.id == start.post_id or first.number == start.post):
        return first.number
    if day.earlier:
        return day.earlier[-1].number + 1
    return max(start.post or 1, 1)


def _last_number(count: Count, thread: Thread) -> float:
    if count.outcome and count.outcome.by == "hammer" and count.outcome.post is not None:
        return count.outcome.post
    first_late = lateness(count.day.posts, count.day.deadline, None).latest
    stops_early = count.last_post and count.last_post.number < thread.posts[-1].number
    return first_late or (count.last_post.number if count.last_post and stops_early else inf)


def _overrulings(day: Timeline) -> list[Whole]:
    since_it_began = takewhile(lambda event: not isinstance(event, Day), reversed(day.game.events))
    return [event for event in since_it_began if isinstance(event, Whole)]


def _open_gaps(count: Count, thread: Thread) -> Iterator[Phrase]:
    accepted = {gap for event in _overrulings(count.day) for gap in event.gaps}
    gaps = [gap for gap in gaps_in(count, thread) if str(gap) not in accepted]
    if gaps:
        yield phrase("day.posts-missing", gaps=listed(gaps))


def _early_end(count: Count, thread: Thread, now: datetime) -> Iterator[Phrase]:
    deadline, outcome = count.day.deadline, count.outcome
    if thread.read_at or not thread.posts or not outcome or outcome.by == "hammer" or count.day.called:
        return
    if deadline is None or now <= deadline or lateness(thread.posts, deadline, None).latest is not None:
        return
    last = thread.posts[-1].number
    if not any(one.time and one.time >= deadline and (one.post or 0) <= last for one in _overrulings(count.day)):
        yield phrase("day.may-end-early", post=last)


def _offline(count: Count, thread: Thread, now: datetime) -> Iterator[Phrase]:
    if thread.is_offline and (count.outcome or _is_overdue(count.day, now)):
        yield phrase("day.offline")


def _cached(count: Count, thread: Thread, now: datetime) -> Iterator[Phrase]:
    if not (thread.cache_age and thread.read_at):
        return
    decided_at = _decided_at(count, now)
    made_at = thread.read_at - thread.cache_age
    if thread.cache_age > MAX_CACHE_AGE or (decided_at and made_at <= decided_at):
        yield phrase("day.cached", age=show_duration(max(thread.cache_age, MAX_CACHE_AGE)))


def _decided_at(count: Count, now: datetime) -> datetime | None:
    """The moment that every page must be newer than; None while the day goes on."""
    outcome = count.outcome
    if outcome and outcome.by == "hammer":
        hammer = next((post for post in count.day.posts if post.number == outcome.post), None)
        return hammer.when.latest if hammer and hammer.time else now
    if _is_overdue(count.day, now):
        return count.day.deadline
    return now if outcome else None


def _is_overdue(day: Timeline, now: datetime) -> bool:
    return day.deadline is not None and (day.clock or now) > day.deadline
