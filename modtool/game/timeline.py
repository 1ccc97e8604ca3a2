"""Lays one day of the ledger over the thread's posts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import groupby, takewhile

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.night import Round
from modtool.game.events.phases import Day, Deadline, Done, Dusk, Night, Phase
from modtool.game.events.seats import Death
from modtool.game.events.votes import Ruling
from modtool.game.model import Game
from modtool.game.state import State
from modtool.notes import fix
from modtool.posts import Post


@dataclass(frozen=True)
class Step:
    """Events that take effect together, just before the post of this number is read."""

    post: int
    events: tuple[Event, ...]
    state: State


@dataclass(frozen=True)
class Timeline:
    game: Game
    number: int
    opening: State
    steps: tuple[Step, ...]
    posts: tuple[Post, ...]  # this day's, up to the post asked for
    earlier: tuple[Post, ...]  # whatever was read of the posts before it
    rulings: dict[str, Ruling]  # by post id
    deadline: datetime | None
    closed: bool  # the ledger has moved on
    called: bool  # the vote was ended by the moderator, or by every player confirming
    clock: datetime | None  # where the day is seen as it stood at some moment in the past, that moment

    @property
    def closing(self) -> State:
        """The table as the vote ended."""
        return self.steps[-1].state if self.steps else self.opening

    def state_at(self, post: int) -> State:
        place = bisect_right(self.steps, post, key=lambda step: step.post)
        return self.steps[place - 1].state if place else self.opening


def is_over(day: Timeline) -> bool:
    """Whether its end is recorded, so that nothing in its thread can change it."""
    state = day.game.state
    return day.closed and (state.ended or (state.phase, state.number) != ("day", day.number))


def latest_start(game: Game) -> Phase | Round | None:
    """The event that began the running day, night or round."""
    return next((event for event in reversed(game.events) if isinstance(event, Phase | Round)), None)


def days_of(game: Game) -> list[Day]:
    """The recorded days. A ledger with no phase at all is on day 1."""
    return game.events_of(Day) or ([] if game.events_of(Night) else [Day(number=1)])


def thread_of(game: Game, day: Day) -> str | None:
    return day.thread or game.vote_thread or game.thread


def find_day(game: Game, number: int | None = None, until: int | None = None, posts: Sequence[Post] = ()) -> Day:
    """The day of that number, else the one that holds post `until`, else the latest."""
    days = days_of(game)
    if not days:
        raise ModtoolError("No day has begun yet.", fix("Start one", "record day"))
    if number is not None:
        for day in days:
            if day.number == number:
                return day
        known = ", ".join(str(day.number) for day in days)
        raise ModtoolError(f"The game has no day {number}; it has day {known}.", fix("Start a day", "record day"))
    if until is not None:
        places = _Places(posts)
        days = [day for day in days if day.thread == days[-1].thread]
        return next((day for day in reversed(days) if (places.of(day) or 0) <= until), days[0])
    return days[-1]


def lay_out(game: Game, day: Day, posts: Sequence[Post], until: int | None = None) -> Timeline:
    places = _Places(posts)
    replayed = list(game.replay())
    index = next((i for i, (event, _) in enumerate(replayed) if event is day), None)
    if index is None:
        start, opening, later = 0, day.apply(game.start), replayed
    else:
        start, opening, later = _start(game, day, index, places), replayed[index][1], replayed[index + 1 :]
    if posts and start > posts[-1].number + 1:
        raise ModtoolError(
            f"Day {day.number} starts at post {start}, but the thread as read ends at post {posts[-1].number}. "
            "Give the whole thread, or correct the day's post in the game file."
        )
    if until is not None and posts and not start <= until <= posts[-1].number:
        raise ModtoolError(f"Post {until} is not in day {day.number}: choose one from {start} to {posts[-1].number}.")

    steps, end, closer = _steps(game, day, start, later, places)
    if until is not None and (end is None or until < end):
        steps, end, closer = [step for step in steps if step.post <= until], until + 1, None
    closed = closer is not None
    first = bisect_left(posts, start, key=lambda post: post.number)
    last = len(posts) if end is None else bisect_left(posts, end, key=lambda post: post.number)
    changes = [event for step in steps for event in step.events if isinstance(event, Deadline)]
    seen_at = posts[last : last + 1] if closed else posts[last - 1 : last] if end is not None else ()
    return Timeline(
        game=game,
        number=day.number,
        opening=_with_every_alias(opening, game),
        steps=tuple(replace(step, state=_with_every_alias(step.state, game)) for step in steps),
        posts=tuple(posts[first:last]),
        earlier=tuple(posts[:first]),
        rulings=_rulings(game, day, places),
        deadline=changes[-1].deadline if changes else day.deadline,
        closed=closed,
        called=isinstance(closer, Dusk | Done),
        clock=seen_at[0].time if seen_at else None,
    )


class _Places:
    """Finds the number that an event's post has today."""

    def __init__(self, posts: Sequence[Post]) -> None:
        self.posts = posts

    @cached_property
    def by_id(self) -> dict[str, Post]:
        return {post.id: post for post in self.posts}

    @cached_property
    def ids(self) -> list[int]:
        """The ids as numbers, where the forum counts them upward."""
        ids = [int(post.id) for post in self.posts if post.id.isdecimal() and len(post.id) < 20]
        return ids if len(ids) == len(self.posts) and ids == sorted(ids) else []

    @cached_property
    def timed(self) -> list[tuple[datetime, int]]:
        return [(post.time, post.number) for post in self.posts if post.time]

    def of(self, event: Event, elsewhere: bool = False) -> int | None:
        place = self._as_written(event, elsewhere)
        if place is None or not (event.by_time and event.time):
            return place
        for post in self.posts[bisect_left(self.posts, place, key=lambda post: post.number) :]:
            if post.time is None or post.time >= event.time:
                break
            place = post.number + 1
        return place

    def _as_written(self, event: Event, elsewhere: bool) -> int | None:
        anchor, after = event.post_id or event.after_id, event.post_id is None
        if anchor in self.by_id and not elsewhere:
            return self.by_id[anchor].number + after
        if event.time and self.timed and (elsewhere or event.post is None):
            place = bisect_left(self.timed, (event.time, 0))
            return self.timed[place][1] if place < len(self.timed) else self.posts[-1].number + 1
        # Ids run through a whole board, so they also place a deleted post, or one in another thread.
        if anchor and anchor.isdecimal() and len(anchor) < 20 and self.ids and (elsewhere or self.ids[0] < int(anchor)):
            place = bisect_left(self.ids, int(anchor))
            if place < len(self.posts):
                return self.posts[place].number
            if elsewhere or event.post is None or after:
                return self.posts[-1].number + 1
        return None if elsewhere else event.post


def _start(game: Game, day: Day, index: int, places: _Places) -> int:
    """The number of the day's first post. A day with no post and no time starts with the event before it."""
    for event in reversed(game.events[: index + 1]):
        elsewhere = event is not day and (event.thread or game.vote_thread or game.thread) != thread_of(game, day)
        if event.happens_at_post and (place := places.of(event, elsewhere)) is not None:
            return place
    return 0


def _placed(
    game: Game, day: Day, start: int, later: list[tuple[Event, State]], places: _Places
) -> Iterator[tuple[int | None, Event, State]]:
    """The day's events up to the one that closes it. That one has no place if it cannot be told."""
    place, home, after_a_death = start, thread_of(game, day), False
    for event, state in later:
        if not event.happens_at_post:
            continue
        there = thread_of(game, event) if isinstance(event, Day) else event.thread or home
        if isinstance(event, Day) and there != home:
            yield None, event, state  # its thread may have been opened early, so this day keeps all of its own
            return
        found = places.of(event, elsewhere=there != home)
        if _closes(event, state):
            # With no place of its own it goes with the deaths before it. Any other event says nothing of the day's end.
            yield (max(found, place) if found is not None else place if after_a_death else None), event, state
            return
        after_a_death = after_a_death if found is None else isinstance(event, Death)
        place = max(place, found or 0)
        yield place, event, state


def _closes(event: Event, state: State) -> bool:
    return isinstance(event, Phase | Dusk) or (isinstance(event, Done) and state.all_done)


def _steps(
    game: Game, day: Day, start: int, later: list[tuple[Event, State]], places: _Places
) -> tuple[list[Step], int | None, Event | None]:
    """The steps, the number of the first post after the day, and the event that closes it."""
    placed = list(_placed(game, day, start, later, places))
    end, closer = None, None
    if placed and _closes(*placed[-1][1:]):
        end, closer, _ = placed.pop()
        placed = list(takewhile(lambda entry: not _is_aftermath(entry[1], entry[0] == end), placed))
        if end is not None and not isinstance(closer, Day):
            end += _may_name_the_hammer(closer)
    steps = []
    for place, group in groupby(placed, key=lambda entry: entry[0] or 0):
        entries = list(group)
        events = tuple(event for _, event, _ in entries)
        steps.append(Step(place + any(is_lynch(e) and _may_name_the_hammer(e) for e in events), events, entries[-1][2]))
    return steps, end, closer


def _is_aftermath(event: Event, at_the_end: bool) -> bool:
    """Whether it is a death announced with the day's end. That, and what follows it, clears no votes."""
    with_the_end = at_the_end or (event.post, event.post_id, event.time) == (None, None, None)
    return with_the_end and isinstance(event, Death) and event.cause not in ("shot", "modkill", "left")


def _may_name_the_hammer(event: Event) -> bool:
    """Whether its post may be the hammer itself, which must then be read before it takes effect."""
    return event.post is not None and event.after_id is None


def is_lynch(event: Event) -> bool:
    return isinstance(event, Death) and event.cause == "lynch"


def _with_every_alias(state: State, game: Game) -> State:
    if all(seat.aliases is last.aliases for seat, last in zip(state.seats, game.state.seats, strict=False)):
        return state
    seats = zip(state.seats, game.state.seats, strict=False)
    return replace(state, seats=tuple(replace(seat, aliases=last.aliases) for seat, last in seats))


def _rulings(game: Game, day: Day, places: _Places) -> dict[str, Ruling]:
    """The rulings by post id. One that has an id stays with that post, and never passes to the next."""
    rulings, current = {}, None
    ids = {post.number: post.id for post in places.posts} if game.events_of(Ruling) else {}
    for event in game.events:
        current = event if isinstance(event, Day) else current
        if isinstance(event, Ruling):
            there = event.thread or thread_of(game, current or day)
            if event.post_id is not None:
                rulings[event.post_id] = event
            elif there == thread_of(game, day) and event.post in ids:
                rulings[ids[event.post]] = event
    return rulings
