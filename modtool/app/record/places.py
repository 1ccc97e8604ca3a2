"""Where in the thread an event takes effect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from modtool.app.core.loader import Scope, load, reading_from, refuse_another_days_thread
from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan, recording
from modtool.app.record.effects import with_its_effect
from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.phases import Day
from modtool.game.events.seats import Death, Replace
from modtool.game.events.votes import Lock, Reset
from modtool.game.state import Seat
from modtool.game.timeline import days_of, thread_of
from modtool.notes import Note, warning
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Post


@dataclass(frozen=True)
class Place:
    """The keys of an event that say when it takes effect."""

    time: datetime
    post: int | None = None
    post_id: str | None = None
    after_id: str | None = None
    by_time: bool = False

    @classmethod
    def at(cls, post: Post, now: datetime) -> "Place":
        # A time in an unknown zone would shift the deadline that is worked out from it.
        is_sure = post.when.latest - post.when.earliest < timedelta(hours=2)
        return cls(post.time if post.time and is_sure else now, post.number, post.id)

    @classmethod
    def after(cls, post: Post | None, now: datetime, *, by_time: bool = False) -> "Place":
        """`by_time` is for a post that is only the last one known."""
        return cls(now, post.number + 1, after_id=post.id, by_time=by_time) if post else cls(now)

    def holding(self, events: Sequence[Event]) -> list[Event]:
        return [replace(event, **vars(self)) if event.happens_at_post else event for event in events]

    def __str__(self) -> str:
        if self.post is None or self.by_time:
            return "from now"
        return f"after post {self.post - 1}" if self.after_id else f"from post {self.post}"


@dataclass(frozen=True)
class Placement:
    """The post that the moderator named for an event, if any, and the posts around it."""

    opened: OpenGame
    post: int | None
    posts: tuple[Post, ...] = ()
    notes: tuple[Note, ...] = ()
    may_have_gone_on: bool = False  # the forum may have later posts than these

    @property
    def place(self) -> Place:
        """The post named, which may be the next to be written; else after the latest."""
        last, now = self.posts[-1] if self.posts else None, self.opened.now()
        if self.post is None or (last and self.post == last.number + 1):
            return Place.after(last, now, by_time=self.may_have_gone_on and self.post is None)
        if last and self.post > last.number:
            if self.may_have_gone_on:
                known = f"the posts that are known end at post {last.number}"
                raise ModtoolError(f"There is no post {self.post} yet: {known}. Catch up with the thread first.")
            ends = f"the thread ends at post {last.number}"
            raise ModtoolError(f"There is no post {self.post}: {ends}. Check the number.")
        named = next((post for post in self.posts if post.number == self.post), None)
        return Place.at(named, now) if named else Place(now, self.post)

    @property
    def guessed_after(self) -> Phrase | None:
        """Which posts come before the event, where none was named and players have posted since the moderator did."""
        if self.post is None and self.posts and not self.opened.game.is_moderator(self.posts[-1].author):
            code = "record.until-now" if self.may_have_gone_on else "record.up-to-post"
            return phrase(code, post=self.posts[-1].number)
        return None

    def recording(self, events: Sequence[Event], summary: str, *afterwards: Note) -> Plan:
        """A plan that records the events at this place, and says what they do to the count."""
        place = self.place
        plan = recording(self.opened, place.holding(events), f"{summary}, {place}", *afterwards)
        plan = replace(plan, notes=self.notes)
        moves_votes = any(isinstance(event, Replace | Lock | Reset | Death) for event in events)
        return with_its_effect(self.opened, plan) if moves_votes and (self.posts or not self.notes) else plan


def placement(opened: OpenGame, post: int | None, day: Day | None = None) -> Placement:
    """Reads the posts around `post`, in the thread of `day` or of the latest day. It does without them if it must."""
    game = opened.game
    day = day or next(reversed(days_of(game)), Day(number=1))
    if not (opened.thread or thread_of(game, day)):
        return Placement(opened, post)
    refuse_another_days_thread(opened, game, day)
    is_earlier = post is not None and post < (day.post or 0)
    start = {"since_number": post} if is_earlier else reading_from(day)
    try:
        thread = opened.read(opened.source_of(game, day), game.rules, **start)
    except ModtoolError as error:
        return Placement(opened, post, notes=(warning("record.thread-unread", error=error.message),))
    is_by_time = post is None and thread.may_have_gone_on and thread.posts
    notes = (warning("record.by-time", post=thread.posts[-1].number),) if is_by_time else ()
    return Placement(opened, post, thread.posts, notes, thread.may_have_gone_on)


def voted_out(opened: OpenGame) -> list[Seat]:
    """Those whom today's vote has killed, and whose death is not recorded yet."""
    state = opened.game.state
    if state.phase != "day" or state.ended:
        return []
    try:
        outcome = load(opened, Scope()).count.settled_outcome
    except ModtoolError:
        return []
    return [seat for seat in state.living if outcome and seat.key in outcome.dead]
