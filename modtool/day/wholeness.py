"""Signs that the posts read are not all of the day's, or not as they now stand. Each unsettles the count."""

from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from math import inf

from modtool.day.clock import lateness
from modtool.day.count import Count
from modtool.game.events.phases import Day
from modtool.game.events.votes import Whole
from modtool.game.timeline import Timeline, find_day, is_over
from modtool.notes import Fix, Note, warning
from modtool.phrasebook import Link, Phrase, phrase
from modtool.posts import FRESH, MAX_CACHE_AGE, Gap, Loading, Thread, listed
from modtool.times import show_duration, show_time


@dataclass(frozen=True)
class Outdated:
    """The day's pages that the browser loaded before the day was decided."""

    pages: list[Loading]  # in the thread's order
    since: Phrase

    @property
    def stretches(self) -> list[Gap]:
        places = {page.place for page in self.pages}
        firsts, lasts = (sorted(place for place in places if place + step not in places) for step in (-1, 1))
        return list(map(Gap, firsts, lasts))

    @property
    def next(self) -> Loading:
        """Pages go from last to first. Where a thread scrolls, a link loads mostly the posts after its own."""
        return self.pages[-1 if self.pages[0].unit == "page" else 0]


def shortfalls(count: Count, thread: Thread, now: datetime, overrule: tuple[Fix, ...]) -> tuple[Note, ...]:
    """Warnings that posts of a running day may be missing. `overrule` is how the moderator says that none is."""
    if is_over(count.day):
        return ()
    accepted = {gap for event in _overrulings(count.day) for gap in event.gaps}
    gaps = [gap for gap in gaps_in(count, thread) if str(gap) not in accepted]
    missing = phrase("day.posts-missing", gaps=listed(gaps)) if gaps else None
    if _may_end_early(count, thread, now):
        early = phrase("day.may-end-early", post=thread.posts[-1].number)
        missing = phrase("day.both", first=missing, second=early) if missing else early
    notes = [warning(missing, *overrule)] if missing else []
    if old := outdated(count, thread, now):
        notes.append(warning(_about(old, count, thread), *overrule))
    if thread.is_offline and (count.outcome or _is_overdue(count.day, now)):
        notes.append(warning("day.offline"))
    if _may_be_stale(count, thread, now):
        notes.append(warning("day.cached", age=show_duration(max(thread.cache_age, MAX_CACHE_AGE))))
    return tuple(notes)


def outdated(count: Count, thread: Thread, now: datetime) -> Outdated | None:
    """A forum is read again before a result stands. Pages from the bookmarklet have to be handed over again."""
    outcome = count.outcome
    if not (thread.loadings and outcome) or is_over(count.day):
        return None
    moment, since = _decided_at(count, now) or now, phrase("day.before-the-deadline")
    hammer = next((post for post in count.day.posts if post.number == outcome.post and outcome.by == "hammer"), None)
    if hammer:  # whatever its time says, it had been made when it was first loaded
        moment, since = min(moment, thread.loadings[hammer.id].first), phrase("day.before-the-post", post=hammer.number)
    elif moment == now:
        moment, since = now - FRESH, phrase("day.not-just-now", age=show_duration(FRESH))
    if any(
        one.time and one.time >= moment and (one.post or 0) >= (outcome.post or 0) for one in _overrulings(count.day)
    ):
        return None
    end = _last_number(count, thread)
    loadings = (thread.loadings[post.id] for post in count.day.posts if post.number <= end)
    pages = [one for one in loadings if one.latest < moment]
    return Outdated(pages, since) if pages else None


def _about(old: Outdated, count: Count, thread: Thread) -> Phrase:
    unit = old.next.unit + "s" * (old.pages[0].place != old.pages[-1].place)
    time = show_time(min(page.latest for page in old.pages), count.day.game.rules.zone)
    link = Link(old.next.link or thread.source)
    return phrase("day.pages-outdated", since=old.since, unit=unit, places=listed(old.stretches), time=time, link=link)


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


def _may_end_early(count: Count, thread: Thread, now: datetime) -> bool:
    """Whether saved posts stop short of a deadline that has decided the day."""
    deadline, outcome = count.day.deadline, count.outcome
    if thread.read_at or not thread.posts or not outcome or outcome.by == "hammer" or count.day.called:
        return False
    if deadline is None or now <= deadline or lateness(thread.posts, deadline, None).latest is not None:
        return False
    last = thread.posts[-1].number
    return not any(one.time and one.time >= deadline and (one.post or 0) <= last for one in _overrulings(count.day))


def _may_be_stale(count: Count, thread: Thread, now: datetime) -> bool:
    """Whether a cache answered for the forum with a page that may be too old."""
    if not (thread.cache_age and thread.read_at):
        return False
    decided_at = _decided_at(count, now)
    return thread.cache_age > MAX_CACHE_AGE or bool(decided_at and thread.read_at - thread.cache_age <= decided_at)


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
