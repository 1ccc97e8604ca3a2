"""The whole game laid over its threads: each day with its count and its hours, and each post in its phase."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import takewhile, zip_longest

from modtool.day.count import Count, count_day
from modtool.day.outcome import Outcome
from modtool.game.events import Event
from modtool.game.events.phases import Day, Done, Dusk, GameOver, Night, PrivateVote
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.schedule import PhaseName
from modtool.game.state import Seat, State
from modtool.game.timeline import Timeline, days_of, is_lynch, lay_out
from modtool.posts import Post, Thread
from modtool.variants import mechanics_of
from modtool.votes.holders import seat_of_author

# A night is recorded a little before it is announced, and players cannot know of it until then.
TIME_TO_ANNOUNCE = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class GamePost:
    """A post, and how the game stood for its author."""

    post: Post
    phase: PhaseName
    number: int
    state: State
    by_moderator: bool
    twilight: bool  # the vote is over, and the night is not announced
    doomed: frozenset[str]  # seats that are voted out, and not yet announced dead
    seat: Seat | None = field(init=False)  # None for a moderator or an outsider

    def __post_init__(self) -> None:
        object.__setattr__(self, "seat", None if self.by_moderator else seat_of_author(self.post.author, self.state))


@dataclass(frozen=True)
class Cycle:
    """A day, and the night after it."""

    day: Timeline
    count: Count | None  # None where votes are sent in private
    start: datetime | None
    end: datetime | None  # when the vote ended; None while it is open
    posts: tuple[GamePost, ...]
    private_votes: tuple[PrivateVote, ...]  # as recorded when the day ended


@dataclass(frozen=True)
class Chronicle:
    game: Game
    threads: tuple[Thread, ...]
    cycles: tuple[Cycle, ...]
    posts: tuple[GamePost, ...]  # every post since the game began, in order
    state: State
    now: datetime
    clock: "EventTimes"

    @property
    def counts(self) -> list[Count]:
        return [cycle.count for cycle in self.cycles if cycle.count]

    @property
    def today(self) -> Cycle | None:
        """The day that the ledger is in, even if its vote is over."""
        running = self.state.phase == "day" and not self.state.ended
        return next((c for c in self.cycles[-1:] if running and c.day.number == self.state.number), None)

    @property
    def recent_posts(self) -> tuple[GamePost, ...]:
        """The posts of the latest day and its night."""
        return self.cycles[-1].posts if self.cycles else self.posts


class EventTimes:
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
    game: Game,
    threads: Mapping[int, Thread],
    now: datetime,
    talk: Thread | None = None,
    until: int | None = None,
    counted: Count | None = None,
) -> Chronicle:
    """Lays the game over its posts. `threads` has each wanted day's thread; `talk` is the game's, if it is another.

    `counted` is a day that the caller has counted already.
    """
    everything = tuple({id(thread): thread for thread in (*filter(None, [talk]), *threads.values())}.values())
    clock = EventTimes(everything)
    days = [day for day in days_of(game) if day.number in threads]
    latest = threads[days[-1].number] if days else talk
    if latest and until is not None:
        now = next((post.time for post in reversed(latest.posts) if post.number <= until and post.time), now)
    elif latest and latest.read_at:
        now = latest.read_at
    builder = _CycleBuilder(game, clock, now, counted)
    cycles = builder.cycles(days, threads, until)
    if talk and days:
        cycles = builder.with_talk(cycles, talk)
    first = talk or (threads[days[0].number] if days else None)
    entries = [*builder.first_night(first.posts if first else (), cycles), *(s for c in cycles for s in c.posts)]
    state = days[0].apply(game.state) if days and game.state.phase == "setup" else game.state
    if until is not None and entries:
        entries = [entry for entry in entries if not entry.post.time or entry.post.time <= now]
        state = entries[-1].state if entries else game.start
    if cycles and cycles[-1].count and cycles[-1].count.extended_at and state.phase == "day":
        state = replace(state, deadline=cycles[-1].day.deadline)  # the players have moved it
    return Chronicle(game, everything, tuple(cycles), tuple(entries), state, now, clock)


@dataclass(frozen=True)
class _CycleBuilder:
    game: Game
    clock: EventTimes
    now: datetime
    counted: Count | None

    @cached_property
    def replayed(self) -> list[tuple[Event, State]]:
        return list(self.game.replay())

    def cycles(self, days: Sequence[Day], threads: Mapping[int, Thread], until: int | None) -> list[Cycle]:
        laid = [self._laid_out(day, threads[day.number], until if day is days[-1] else None) for day in days]
        cycles = []
        for day, (timeline, count), following in zip_longest(days, laid, laid[1:]):
            thread = threads[day.number]
            shared = following and threads[following[0].number] is thread
            after = _posts_after(timeline, thread.posts, following[0] if shared else None)
            after = [post for post in after if until is None or following or post.number <= until]
            outcome = count.settled_outcome if count else None
            start, end = self._start(day, timeline), self._end(day, timeline, outcome)
            last = outcome.post if outcome else None
            twilight = {post.id for post in timeline.posts if last is not None and post.number > last}
            entries = self._game_posts(day, timeline, after, twilight, outcome)
            sent = (vote for event, _ in self._following(day) if isinstance(event, Dusk) for vote in event.votes)
            cycles.append(Cycle(timeline, count, start, end, tuple(entries), tuple(sent)))
        return cycles

    def with_talk(self, cycles: Sequence[Cycle], talk: Thread) -> list[Cycle]:
        """Adds the talk thread's posts, placed by their times, since the ledger's numbers are the voting thread's."""
        events = tuple(
            replace(event, post=None, post_id=None, after_id=None, thread=None, time=self.clock.when(event))
            if event.happens_at_post
            else event
            for event in self.game.events
        )
        timed = replace(self, game=replace(self.game, events=events, vote_thread=None))
        days = {day.number: day for day in days_of(timed.game)}
        laid = [lay_out(timed.game, days[cycle.day.number], talk.posts) for cycle in cycles]
        merged = []
        for cycle, timeline, following in zip_longest(cycles, laid, laid[1:]):
            outcome = cycle.count.settled_outcome if cycle.count else None
            twilight = {post.id for post in timeline.posts if cycle.end and post.time and post.time > cycle.end}
            after = _posts_after(timeline, talk.posts, following)
            entries = timed._game_posts(days[timeline.number], timeline, after, twilight, outcome)
            both = sorted([*cycle.posts, *entries], key=lambda entry: entry.post.time or self.now)
            merged.append(replace(cycle, posts=tuple(both)))
        return merged

    def first_night(self, posts: Sequence[Post], cycles: Sequence[Cycle]) -> Iterator[GamePost]:
        """The posts of a night that comes before any day."""
        before = takewhile(lambda entry: not isinstance(entry[0], Day), self.replayed)
        nights = [(event, state) for event, state in before if isinstance(event, Night)]
        if not nights or (cycles and cycles[0].day.number != days_of(self.game)[0].number):
            return
        night, state = nights[-1]
        dusk, dawn = self.clock.when(night), cycles[0].start if cycles else None
        by_day = {entry.post.id for cycle in cycles[:1] for entry in cycle.posts}
        for post in takewhile(lambda post: post.id not in by_day, posts):
            if dusk and post.time and dusk <= post.time and not (dawn and post.time >= dawn):
                by_moderator = self.game.is_moderator(post.author)
                yield GamePost(post, "night", night.number, state, by_moderator, False, frozenset())

    def _laid_out(self, day: Day, thread: Thread, until: int | None) -> tuple[Timeline, Count | None]:
        if self.game.rules.voting == "private" or not thread.posts:
            return lay_out(self.game, day, thread.posts, until), None
        if self.counted and self.counted.day.number == day.number:
            return self.counted.day, self.counted
        count = count_day(self.game, thread, self.now, day.number, until)
        return count.day, mechanics_of(self.game).decided(count) if count.outcome else count

    def _following(self, day: Day) -> list[tuple[Event, State]]:
        """The events of the day and its night, and the next day's start."""
        first = next((place + 1 for place, (event, _) in enumerate(self.replayed) if event is day), 0)
        later = self.replayed[first:]
        return later[: next((place + 1 for place, (event, _) in enumerate(later) if isinstance(event, Day)), None)]

    def _closing_event(self, day: Day) -> Event | None:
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

    def _end(self, day: Day, timeline: Timeline, outcome: Outcome | None) -> datetime | None:
        hammer = outcome.post if outcome and outcome.by == "hammer" else None
        ends = [post.time for post in timeline.posts if post.number == hammer]
        if closer := self._closing_event(day):
            last = next((post.time for post in reversed(timeline.posts) if post.time), None)
            ends.append(self.clock.when(closer) or last or self._start(day, timeline))
        return min((end for end in (*ends, timeline.deadline) if end and end <= self.now), default=None)

    def _game_posts(
        self, day: Day, timeline: Timeline, after: Sequence[Post], twilight: set[str], outcome: Outcome | None
    ) -> Iterator[GamePost]:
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
            doomed |= {seat.key for seat in state.living if seat.key in outcome.dead} if late and outcome else set()
            number = state.number if phase == "night" else timeline.number
            yield GamePost(post, phase, number, state, by_moderator, late or bool(doomed), frozenset(doomed))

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
    """The posts between a day's end and the next day's start."""
    if not day.closed:
        return []
    taken = {post.id for post in (*day.earlier, *day.posts)}
    return [post for post in (following.earlier if following else posts) if post.id not in taken]
