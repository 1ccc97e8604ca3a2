"""What the commands that record events share: finding the event's post, and writing it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, wraps
from pathlib import Path
from typing import Any

import click

from modtool.cli.common import cookies_option, game_option, note, now, offline_option, open_ledger, renderer_for, warn
from modtool.cli.counting import Source, load_count, reading_from
from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.phases import Day
from modtool.game.ledger import Ledger
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.game.timeline import days_of, thread_of
from modtool.posts import Post
from modtool.render.templates import Renderer


@dataclass(frozen=True)
class Place:
    """The keys of an event that say when it takes effect."""

    time: datetime
    post: int | None = None
    post_id: str | None = None
    after_id: str | None = None

    @classmethod
    def at(cls, post: Post) -> "Place":
        # A time in an unknown zone would shift the deadline that is worked out from it.
        sure = post.time and post.time_slack.total_seconds() < 3600
        return cls(post.time if post.time and sure else now(), post.number, post.id)

    @classmethod
    def after(cls, post: Post | None) -> "Place":
        return cls(now(), post.number + 1, after_id=post.id) if post else cls(now())

    def holding(self, events: Sequence[Event]) -> list[Event]:
        return [replace(event, **vars(self)) if event.happens_at_post else event for event in events]

    def __str__(self) -> str:
        if self.post is None:
            return "from now"
        return f"after post {self.post - 1}" if self.after_id else f"from post {self.post}"


@dataclass(frozen=True)
class Recorder:
    ledger: Ledger
    source: Source
    post: int | None = None
    day: Day | None = None  # whose thread the post is in, if not the latest day's

    @property
    def game(self) -> Game:
        return self.ledger.game

    @cached_property
    def posts(self) -> tuple[Post, ...]:
        """An event can be recorded without the thread, so failing to read it is only a warning."""
        day = self.day or next(reversed(days_of(self.game)), Day(number=1))
        if not (self.source.thread or thread_of(self.game, day)):
            return ()
        is_earlier = self.post is not None and self.post < (day.post or 0)
        since = {"since_number": self.post} if is_earlier else reading_from(day)
        try:
            return self.source.read(self.source.place_of(self.game, day), self.game.rules, **since).posts
        except ModtoolError as error:
            warn(
                f"{error}\nThe event is recorded all the same, but cannot follow its post if earlier ones are deleted."
            )
            return ()

    @cached_property
    def place(self) -> Place:
        """The post given, which may be the next to be written; else after the latest."""
        last = self.posts[-1] if self.posts else None
        if self.post is None or (last and self.post == last.number + 1):
            return Place.after(last)
        if last and self.post > last.number:
            raise ModtoolError(
                f"There is no post {self.post}: the thread ends at post {last.number}. Check the number."
            )
        return next((Place.at(post) for post in self.posts if post.number == self.post), Place(now(), self.post))

    def doomed(self) -> list[Seat]:
        """Those whom today's vote has killed, and whose death is not recorded yet."""
        game = self.game
        if game.state.phase != "day" or game.state.ended or game.rules.voting == "private":
            return []
        try:
            count = load_count(replace(self.source, thread=None) if self.day else self.source).count
        except ModtoolError:
            return []
        targets = count.settled_outcome.targets if count.settled_outcome else ()
        return [seat for seat in game.state.living if seat.key in targets]

    def renderer(self, format: str | None = None) -> Renderer:
        return renderer_for(self.game, self.ledger.path, format)

    def write(self, events: Sequence[Event], summary: str) -> Ledger:
        return recorded(self.ledger, self.place.holding(events), f"{summary}, {self.place}")


def recorded(ledger: Ledger, events: Sequence[Event], summary: str) -> Ledger:
    written = ledger.append(events, summary)
    note(f"Recorded: {summary}.")
    return written


def recording(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --thread, --game, --cookies and --offline to a command. It gets them, and any --post, as `recorder`."""

    @click.option("--thread", metavar="THREAD", help="The thread, if it is not the game's.")
    @game_option
    @cookies_option
    @offline_option
    @wraps(command)
    def run(game_path: Path, cookies: Path | None, offline: bool, thread: str | None, **given: Any) -> None:
        source = Source(game_path, thread, cookies, offline)
        command(recorder=Recorder(open_ledger(game_path), source, given.pop("at", None)), **given)

    return run


post_option = click.option("--post", "at", type=click.IntRange(0), metavar="N", help="The post where it takes effect.")
