"""A game as a job is handed it: its file, its records, its threads and a clock."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, fields, replace
from datetime import datetime, timedelta
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from modtool.app.core import identity
from modtool.app.core.migration import up_to_date
from modtool.errors import ModtoolError, WrongUse
from modtool.files import require_inside
from modtool.game.events import Event
from modtool.game.events.phases import Day
from modtool.game.ledger import Ledger, lost_steps
from modtool.game.model import Game, Player
from modtool.game.records import Records
from modtool.game.timeline import days_of, thread_of
from modtool.notes import Note, fix, warning
from modtool.phrasebook import phrase
from modtool.posts import Thread
from modtool.progress import Progress
from modtool.render.dialects import dialect_for
from modtool.render.live import live_view
from modtool.settings import Rules
from modtool.times import show_duration
from modtool.venues import ForumClock, Reading, ThreadReader, file_stem, is_url, thread_key

if TYPE_CHECKING:
    from modtool.infer import Corrections
    from modtool.render.templates import Renderer
    from modtool.venues.venue import Venue, Writing

DEFAULT_GAME = Path("game.toml")
SAVED_PAGES = "saved-pages"
LARGE_CLOCK_ERROR = timedelta(minutes=1)


@dataclass(frozen=True)
class OpenGame:
    """A game as a job sees it. It reads the file and each thread once; `reopened` gives one that reads them again."""

    path: Path
    now: Callable[[], datetime]  # given the computer's clock, it tells the time at the game's forum
    thread: str | None = None  # given in place of the game's own
    cookies: Path | None = None
    offline: bool = False
    corrections: "Corrections | None" = None  # for a game with no file
    progress: Progress = field(default_factory=Progress)
    sleep: Callable[[float], None] = time.sleep
    venue: "Venue | None" = None  # set when the job's texts are to be sent, or the inbox read
    inbox: bool = False  # the players' PMs that are kept beside the game count as submissions
    is_bare: bool = False  # only a thread is counted, whatever `path` names
    uses_saved_pages: bool = False  # pages that are kept beside the game stand in for their thread on the forum
    within: Path | None = None  # no thread or ballots are read from outside this folder
    shared_reader: ThreadReader | None = None
    assumed: tuple[Event | Player, ...] = ()  # a plan's events, as if they were recorded

    def __post_init__(self) -> None:
        # The clock asks a bare copy. A cycle would keep all the posts in memory until garbage is collected.
        clock, bare = ForumClock.of(self.now), copy(self)
        vars(bare).update(now=clock.computer, shared_reader=None, assumed=())
        vars(self).update(now=replace(clock, forum=bare._timekeeper, may_ask=not self.offline))

    @classmethod
    def of(cls, opened: "OpenGame", **more: Any) -> Self:
        """The same game, as one of a subclass."""
        return cls(**{one.name: getattr(opened, one.name) for one in fields(opened)}, **more)

    def reopened(self) -> "OpenGame":
        return replace(self, shared_reader=None, assumed=())

    def with_same_posts(self, assumed: Sequence[Event | Player] = ()) -> "OpenGame":
        """A copy that reads the game file again, but asks the venue for nothing that has been read."""
        return replace(self, shared_reader=self._reader, assumed=tuple(assumed))

    def with_text(self, text: str) -> "OpenGame":
        """A copy whose game file seems to hold this text, to try something out."""
        copied = self.with_same_posts()
        vars(copied)["ledger"] = Ledger.of_text(self.path, replace(self.ledger.content, text=text))
        return copied

    @property
    def records(self) -> Records:
        return Records(self.path)

    @property
    def exists(self) -> bool:
        """Whether the game file is there. Notepad's "game.toml.txt" counts, so that reading it says what is wrong."""
        return self.path.exists() or Path(f"{self.path}.txt").exists()

    @property
    def has_file(self) -> bool:
        """False when there is no game file here and none was asked for."""
        return not self.is_bare and (self.exists or self.path != DEFAULT_GAME)

    def require_file(self) -> None:
        if not self.exists:
            start = fix("Go to your game's folder, or start a game", "new")
            raise ModtoolError(f"There is no game file {self.path}.", start)

    @cached_property
    def ledger(self) -> Ledger:
        self.require_file()
        ledger = up_to_date(Ledger.open(self.path))
        return ledger.assuming(self.assumed) if self.assumed else ledger

    @cached_property
    def game(self) -> Game:
        return identity.with_new_names(self)

    def forget_names(self) -> None:
        """Have `game` made again, since the forum has shown something new of who is called what."""
        vars(self).pop("game", None)

    @property
    def logged_in(self) -> "Venue":
        if self.venue is None:
            raise ModtoolError("This needs your forum account.", fix("Log in", "login", url=self.game.thread))
        return self.venue

    @property
    def by_email(self) -> bool:
        """Whether the venue is a mailbox, which has only the private messages."""
        return self.venue is not None and self.venue.for_threads is not self.venue

    @property
    def can_post(self) -> bool:
        return self.venue is not None and self.venue.for_threads is not None

    @property
    def thread_account(self) -> "Venue":
        """The venue of the threads, which is that of the PMs too unless those go by e-mail."""
        if (account := self.logged_in.for_threads) is None:
            raise ModtoolError("This needs your forum account.", fix("Log in", "login", url=self.game.thread))
        return account

    def venue_for(self, kind: "Writing") -> "Venue":
        return self.logged_in if kind == "pm" else self.thread_account

    @property
    def game_or_blank(self) -> Game:
        return self.game if self.has_file else Game()

    @cached_property
    def forum_url(self) -> str | None:
        """A thread on the forum where the game is played."""
        named: list[str | None] = []
        with suppress(ModtoolError):  # a faulty game file is for the job to report
            game = self.ledger.game if self.has_file else Game()
            named = [game.thread, *(day.thread for day in reversed(days_of(game))), game.signup_thread]
        return next((thread for thread in (*named, self.thread) if thread and is_url(thread)), None)

    def _timekeeper(self) -> str | None:
        """The forum whose clock the game goes by. One for which saved pages stand in is not asked."""
        url = self.forum_url
        return None if url and not self.can_post and self.has_saved_pages(url) else url

    def has_saved_pages(self, url: str) -> bool:
        return self.uses_saved_pages and is_url(url) and self.saved_pages_of(url).is_dir()

    def this_moment(self) -> Callable[[], datetime]:
        """Gives the time of this call when asked later, once a request that is made anyway has told the forum's."""
        computer = ForumClock.of(self.now).computer
        then = computer()
        return lambda: self.now() - (computer() - then)

    def clock_note(self) -> Note | None:
        """A warning, if the forum's answers so far have shown the computer's clock to be far off."""
        error = ForumClock.of(self.now).error
        if abs(error) < LARGE_CLOCK_ERROR:
            return None
        length = show_duration(timedelta(minutes=round(abs(error) / timedelta(minutes=1))))
        return warning("game.clock-ahead" if error > timedelta(0) else "game.clock-behind", length=length)

    def forum_notes(self) -> list[Note]:
        """What the forum has shown of the computer's clock and the players' names. It is not asked."""
        if not self.has_file:
            return []
        return [*filter(None, [self.clock_note()]), *identity.name_changes(self).values()]

    def notes(self) -> list[Note]:
        """The warning of lost steps, which every front shows whatever the job."""
        lost = lost_steps(self.records)
        if not lost:
            return []
        steps = [phrase("game.listed", item=step.heading) for step in lost]
        restore = fix("Put them back", "check", lost="restore")
        forget = fix("If you removed them yourself, say so", "check", lost="forget")
        return [warning("game.steps-gone", restore, forget, file=self.path, steps=steps)]

    @cached_property
    def _reader(self) -> ThreadReader:
        return self.shared_reader or ThreadReader(self.progress, self.evidence_folder, self.now)

    @property
    def evidence_folder(self) -> Path | None:
        return self.records.folder / "threads" if self.path.exists() else None

    def saved_pages_of(self, url: str) -> Path:
        """The folder for that thread's saved pages, which may not exist."""
        return self.path.parent / SAVED_PAGES / file_stem(thread_key(url))[:8]

    def read(self, source: str, rules: Rules, **wanted: Any) -> Thread:
        """The posts, under the game's names for their authors. `wanted` is the part of a `Reading` that says which."""
        thread = self._read(source, rules, **wanted)
        is_for_a_game = is_url(source) and not self.is_bare and self.path.exists()
        return identity.with_authors(self, source, thread) if is_for_a_game else thread

    def _read(self, source: str, rules: Rules, **wanted: Any) -> Thread:
        if self.offline and wanted.get("refresh"):
            raise WrongUse(phrase("game.refresh-or-offline"))
        reading = Reading(timezone=rules.timezone, date_order=rules.date_order, language=rules.language, **wanted)
        if self.has_saved_pages(source):
            thread = self._reader.read(self._allowed(str(self.saved_pages_of(source))), reading)
            limit = phrase("game.from-saved-pages", post=thread.posts[-1].number)
            return replace(thread, notes=(limit, *thread.notes))
        source, reading = self._allowed(source), replace(reading, cookies=self.cookies, offline=self.offline)
        if self.can_post:
            return self.thread_account.read_posts(source, reading, self._reader)
        return self._reader.read(source, reading)

    def source_of(self, game: Game, day: Day | None = None) -> str:
        """The thread that was given, else that day's, else the game's."""
        if self.thread:
            return self.thread
        if named := thread_of(game, day) if day else game.thread:
            return self.located(named)
        raise ModtoolError(phrase("game.no-thread", file=self.path))

    def located(self, named: str) -> str:
        """A thread as the game file names it: a URL as it is, a file relative to the game file."""
        return named if is_url(named) else self._allowed(str(self.path.parent / named))

    def _allowed(self, source: str) -> str:
        if self.within and not is_url(source):
            require_inside(Path(source), self.within)
        return source

    def as_stored(self, source: str) -> str:
        """A thread as the game file should name it: a file relative to that, so that the game's folder can be moved."""
        if is_url(source):
            return source
        file, folder = Path(source).resolve(), self.path.resolve().parent
        return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()

    def renderer(self, format: str | None = None, engine: str | None = None, game: Game | None = None) -> "Renderer":
        """Templates in the dialect of the game's forum, with the moderator's overrides."""
        game = game or self.game
        format = format or (None if game.rules.venue.has_markup else "text")
        live = None if game.rules.venue.has_long_texts else live_view(game)
        engine = self.thread_account.engine if self.can_post else engine
        days = days_of(game)
        named = game.thread or (thread_of(game, days[-1]) if days else None)
        # Telling the engine may mean reading every saved page, and only BBCode differs by engine.
        if engine is None and named and format in (None, "bbcode"):
            source = self.located(named)
            kept = self.has_saved_pages(source) and self._allowed(str(self.saved_pages_of(source)))
            engine = self._reader.known_engine(kept or source)
        return self._renderers(dialect_for(engine, format), self.path.parent, game.rules.story, live)

    @cached_property
    def _renderers(self) -> Callable[..., "Renderer"]:
        from modtool.render.templates import Renderer  # here, since a job that writes no text needs no Jinja

        return cache(Renderer)

    def pm_renderer(self, format: str | None = None) -> "Renderer":
        """The forum's dialect, or plain text in a game by e-mail."""
        by_email = self.game.rules.messages_by == "email" and (self.venue is None or self.by_email)
        return self.renderer(format or ("text" if by_email else None))
