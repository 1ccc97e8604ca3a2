"""The whole game laid over its threads: each day with its count and its hours, and each post in its phase."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import takewhile, zip_longest

from modtool.game.events import Event
from modtool.game.events.phases import Day, Done, Dusk, GameOver, Night, PrivateVote
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.schedule import PhaseName
from modtool.game.state import Seat, State
from modtool.game.timeline import Timeline, days_of, is_lynch, lay_out
from modtool.posts import Post, Thread
from modtool.rules.count import Count, count_day
from modtool.variants import mechanics_of
from modtool.votes.holders import seat_of_author

# A night is recorded a little before it is announced, and players cannot know of it until then.
TIME_TO_ANNOUNCE = timedelta(hours=1)


@dataclass(frozen=True)
class Said:
    """A post, and how the game stood for its author."""

    post: Post
    phase: PhaseName
    number: int
    state: State
    by_moderator: bool
    twilight: bool  # the vote is over, and the night is not announced
    doomed: frozenset[str]  # seats that are voted out, and not yet announced dead

    @cached_property
    def seat(self) -> Seat | None:
        return None if self.by_moderator else seat_of_author(self.post.author, self.state)


@dataclass(frozen=True)
class Chapter:
    """A day, and the night after it."""

    day: Timeline
    count: Count | None  # None where votes are sent in private
    start: datetime | None
    end: datetime | None  # when the vote ended; None while it is open
    said: tuple[Said, ...]
    private_votes: tuple[PrivateVote, ...]  # as recorded when the day ended


@dataclass(frozen=True)
class Chronicle:
    game: Game
    threads: tuple[Thread, ...]
    chapters: tuple[Chapter, ...]
    said: tuple[Said, ...]  # every post since the game began, in order
    state: State
    now: datetime
    clock: "Clock"

    @property
    def counts(self) -> list[Count]:
        return [chapter.count for chapter in self.chapters if chapter.count]

    @property
    def today(self) -> Chapter | None:
        """The day that the ledger is in, even if its vote is over."""
        running = self.state.phase == "day" and not self.state.ended
        return next((c for c in self.chapters[-1:] if running and c.day.number == self.state.number), None)

    @property
    def lately(self) -> tuple[Said, ...]:
        """The posts of the latest day and its night."""
        return self.chapters[-1].said if self.chapters else self.said


class Clock:
    """Tells when events happened, for those that name only a post."""

    def __init__(self, threads: Sequence[Thread]) -> None:
        posts = [post for thread in threads for post in thread.posts if post.time]
        self._by_id = {post.id: post.time for post in posts}
        self._by_number = {post.number: post.time for post in posts}
        self._numbers = sorted(self._by_number)

    def when(self, event: Event) -> datetime | None:
        known = self._by_id.get(event.post_id or "") or event.time
        if known or event.post is None or not self._numbers:
            return known
        return self._by_number[self._numbers[min(bisect_left(self._numbers, event.post), len(self._numbers) - 1)]]


def chronicle_of(
    game: Game, threads: Mapping[int, Thread], now: datetime, talk: Thread | None = None, until: int | None = None
) -> Chronicle:
    """`threads` has the thread of each day that is wanted. `talk` is the game's, where that is none of them."""
    everything = tuple({id(thread): thread for thread in (*filter(None, [talk]), *threads.values())}.values())
    clock = Clock(everything)
    days = [day for day in days_of(game) if day.number in threads]
    latest = threads[days[-1].number] if days else talk
    if latest and until is not None:
        now = next((post.time for post in reversed(latest.posts) if post.number <= until and post.time), now)
    elif latest and latest.read_at:
        now = latest.read_at
    binder = _Binder(game, clock, now)
    chapters = binder.chapters(days, threads, until)
    if talk and days:
        chapters = binder.with_talk(chapters, talk)
    first = talk or (threads[days[0].number] if days else None)
    said = [*binder.first_night(first.posts if first else (), chapters), *(s for c in chapters for s in c.said)]
    state = days[0].apply(game.state) if days and game.state.phase == "setup" else game.state
    if until is not None and said:
        said = [entry for entry in said if not entry.post.time or entry.post.time <= now]
        state = said[-1].state if said else game.start
    return Chronicle(game, everything, tuple(chapters), tuple(said), state, now, clock)


@dataclass(frozen=True)
class _Binder:
    game: Game
    clock: Clock
    now: datetime

    @cached_property
    def replayed(self) -> list[tuple[Event, State]]:
        return list(self.game.replay())

    def chapters(self, days: Sequence[Day], threads: Mapping[int, Thread], until: int | None) -> list[Chapter]:
        laid = [self._laid_out(day, threads[day.number], until if day is days[-1] else None) for day in days]
        chapters = []
        for day, (timeline, count), following in zip_longest(days, laid, laid[1:]):
            thread = threads[day.number]
            shared = following and threads[following[0].number] is thread
            after = _posts_after(timeline, thread.posts, following[0] if shared else None)
            after = [post for post in after if until is None or following or post.number <= until]
            start, end = self._start(day, timeline), self._end(day, timeline, count)
            outcome = count.settled_outcome if count else None
            last = outcome.post if outcome else None
            twilight = {post.id for post in timeline.posts if last is not None and post.number > last}
            said = self._said(day, timeline, after, twilight, outcome.targets if outcome else ())
            sent = (vote for event, _ in self._following(day) if isinstance(event, Dusk) for vote in event.votes)
            chapters.append(Chapter(timeline, count, start, end, tuple(said), tuple(sent)))
        return chapters

    def with_talk(self, chapters: Sequence[Chapter], talk: Thread) -> list[Chapter]:
        """The ledger's post numbers are the voting thread's, so the talk is placed by its times."""
        events = tuple(
            replace(event, post=None, post_id=None, after_id=None, thread=None, time=self.clock.when(event))
            if event.happens_at_post
            else event
            for event in self.game.events
        )
        timed = replace(self, game=replace(self.game, events=events, vote_thread=None))
        days = {day.number: day for day in days_of(timed.game)}
        laid = [lay_out(timed.game, days[chapter.day.number], talk.posts) for chapter in chapters]
        merged = []
        for chapter, timeline, following in zip_longest(chapters, laid, laid[1:]):
            outcome = chapter.count.settled_outcome if chapter.count else None
            twilight = {post.id for post in timeline.posts if chapter.end and post.time and post.time > chapter.end}
            after = _posts_after(timeline, talk.posts, following)
            said = timed._said(days[timeline.number], timeline, after, twilight, outcome.targets if outcome else ())
            both = sorted([*chapter.said, *said], key=lambda entry: entry.post.time or self.now)
            merged.append(replace(chapter, said=tuple(both)))
        return merged

    def first_night(self, posts: Sequence[Post], chapters: Sequence[Chapter]) -> Iterator[Said]:
        """The posts of a night that comes before any day."""
        before = takewhile(lambda entry: not isinstance(entry[0], Day), self.replayed)
        nights = [(event, state) for event, state in before if isinstance(event, Night)]
        if not nights or (chapters and chapters[0].day.number != days_of(self.game)[0].number):
            return
        night, state = nights[-1]
        dusk, dawn = self.clock.when(night), chapters[0].start if chapters else None
        by_day = {entry.post.id for chapter in chapters[:1] for entry in chapter.said}
        for post in takewhile(lambda post: post.id not in by_day, posts):
            if dusk and post.time and dusk <= post.time and not (dawn and post.time >= dawn):
                yield Said(post, "night", night.number, state, self.game.is_moderator(post.author), False, frozenset())

    def _laid_out(self, day: Day, thread: Thread, until: int | None) -> tuple[Timeline, Count | None]:
        if self.game.rules.voting == "private" or not thread.posts:
            return lay_out(self.game, day, thread.posts, until), None
        count = count_day(self.game, thread, self.now, day.number, until)
        return count.day, mechanics_of(self.game).decided(count) if count.outcome else count

    def _following(self, day: Day) -> list[tuple[Event, State]]:
        """The events of the day and its night, and the next day's start."""
        first = next((place + 1 for place, (event, _) in enumerate(self.replayed) if event is day), 0)
        later = self.replayed[first:]
        return later[: next((place + 1 for place, (event, _) in enumerate(later) if isinstance(event, Day)), None)]

    def _closer(self, day: Day) -> Event | None:
        for event, state in self._following(day):
            if isinstance(event, Dusk | Night | Day | GameOver) or (isinstance(event, Done) and state.all_done):
                return event
        return None

    def _start(self, day: Day, timeline: Timeline) -> datetime | None:
        first = next((post for post in timeline.posts if post.time), None)
        # A day that was recorded ahead of its opening post starts with that post.
        if first and (day.time is None or (day.post == first.number and self.game.is_moderator(first.author))):
            return first.time
        return self.clock.when(day)

    def _end(self, day: Day, timeline: Timeline, count: Count | None) -> datetime | None:
        outcome = count.settled_outcome if count else None
        ends = [
            post.time for post in timeline.posts if outcome and outcome.by == "hammer" and post.number == outcome.post
        ]
        if closer := self._closer(day):
            last = next((post.time for post in reversed(timeline.posts) if post.time), None)
            ends.append(self.clock.when(closer) or last or self._start(day, timeline))
        return min((end for end in (*ends, timeline.deadline) if end and end <= self.now), default=None)

    def _said(
        self, day: Day, timeline: Timeline, after: Sequence[Post], twilight: set[str], condemned: Sequence[str]
    ) -> Iterator[Said]:
        following = self._following(day)
        lynched = {s.seat_named(e.player).key for e, s in following if isinstance(e, Death) and is_lynch(e)}
        over = next((self.clock.when(event) for event in self.game.events_of(GameOver)), None)
        announced = timeline.opening
        for post, phase, state, late in self._placed(day, timeline, after, twilight):
            if over and post.time and post.time > over:
                return
            by_moderator = self.game.is_moderator(post.author)
            if by_moderator:
                announced = timeline.state_at(post.number + 1) if state.phase == "day" else state
            doomed = {key for key in lynched if not state[key].alive and announced[key].alive and phase == "day"}
            doomed |= {seat.key for seat in state.living if seat.key in condemned} if late else set()
            number = state.number if phase == "night" else timeline.number
            yield Said(post, phase, number, state, by_moderator, late or bool(doomed), frozenset(doomed))

    def _placed(
        self, day: Day, timeline: Timeline, after: Sequence[Post], twilight: set[str]
    ) -> Iterator[tuple[Post, PhaseName, State, bool]]:
        for post in timeline.posts:
            yield post, "day", timeline.state_at(post.number), post.id in twilight
        night, state = next((e for e in self._following(day) if isinstance(e[0], Night)), (None, None))
        if night is None or state is None:
            return
        locked = bool(timeline.posts) and self.game.is_moderator(timeline.posts[-1].author)
        fell = self.clock.when(night)
        # A night that is recorded at the hammer begins with the moderator's next post, however late that is.
        waits = night.post is not None and not night.after_id and any(self.game.is_moderator(p.author) for p in after)
        for post in after:
            overdue = not waits and fell and post.time and post.time > fell + TIME_TO_ANNOUNCE
            locked = locked or self.game.is_moderator(post.author) or bool(overdue)
            yield post, "night" if locked else "day", state, not locked


def _posts_after(day: Timeline, posts: Sequence[Post], following: Timeline | None) -> list[Post]:
    """Those between a day's end and the next day's start."""
    if not day.closed:
        return []
    taken = {post.id for post in (*day.earlier, *day.posts)}
    return [post for post in (following.earlier if following else posts) if post.id not in taken]
