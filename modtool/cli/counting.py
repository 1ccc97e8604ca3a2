"""From a command's options to a game, its thread and the day's count."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from modtool.cli.common import (
    cookies_option,
    game_option,
    located,
    note,
    now,
    offline_option,
    optional_ledger,
    renderer_for,
    warn,
)
from modtool.errors import ModtoolError
from modtool.files import read_text
from modtool.forum import Reading, is_url, read_thread
from modtool.game.events.phases import Day
from modtool.game.ledger import Ledger
from modtool.game.model import Game
from modtool.game.timeline import days_of, find_day, thread_of
from modtool.posts import Thread
from modtool.rules.count import Count, count_day
from modtool.settings import Rules

if TYPE_CHECKING:
    from modtool.infer import Corrections, Inferred
    from modtool.render.templates import Renderer

_SAVED_THREADS = (".jsonl", ".html", ".htm", ".json", ".mhtml")


@dataclass(frozen=True)
class Source:
    """Where the game and its posts come from."""

    game_path: Path
    thread: str | None = None
    cookies: Path | None = None
    offline: bool = False
    corrections: "Corrections | None" = None

    def ledger(self) -> Ledger | None:
        """None when the game is to be worked out from the thread."""
        ledger = optional_ledger(self.game_path)
        if ledger and self.corrections:
            raise click.UsageError(
                f"Those flags are for a game with no file. Change {ledger.path} with: modtool record"
            )
        if ledger and not ledger.game.players:
            raise ModtoolError(f"{ledger.path} has no players yet. Add them with: modtool signups")
        return ledger

    def bare_thread(self) -> str:
        if not self.thread:
            raise ModtoolError("There is no game.toml here. Give the thread's URL, or start a game with: modtool new")
        return self.thread

    def infer(self, thread: Thread, day: int | None, until: int | None) -> "Inferred":
        from modtool.infer import Corrections, infer_game

        posts = [post for post in thread.posts if until is None or post.number <= until]
        return infer_game(posts, Rules(), replace(self.corrections or Corrections(), day=day))

    def read(self, place: str, rules: Rules, **reading: Any) -> Thread:
        if self.offline and reading.get("refresh"):
            raise click.UsageError("--refresh asks the forum and --offline does not. Choose one.")
        settings: dict[str, Any] = {
            "timezone": rules.timezone,
            "date_order": rules.date_order,
            "language": rules.language,
        }
        return read_thread(place, Reading(cookies=self.cookies, offline=self.offline, **(settings | reading)))

    def place_of(self, game: Game, day: Day | None = None) -> str:
        """The thread that was given, else that day's, else the game's."""
        if self.thread:
            return self.thread
        if named := thread_of(game, day) if day else game.thread:
            return located(named, self.game_path)
        raise ModtoolError(f'No thread is given, and {self.game_path} names none. Add at its top: thread = "URL"')


@dataclass(frozen=True)
class Counted:
    source: Source
    ledger: Ledger | None  # None when the game was worked out from the thread
    game: Game
    thread: Thread
    count: Count
    inferred: "Inferred | None" = None

    def renderer(self, format: str | None) -> "Renderer":
        return renderer_for(self.game, self.source.game_path, format, self.thread.engine)

    def _time_doubts(self) -> list[str]:
        """Times matter to a count only through its deadline."""
        advice = self.thread.time_advice
        return [advice] if advice and self.count.day.deadline and not self.count.hangs_on_times else []

    def tell_assumptions(self) -> None:
        tell_reading((*self.thread.notes, *self._time_doubts()), self.inferred)
        if not self.game.events_of(Day):
            note("No day is recorded, so day 1 is counted from the first post. Start it with: modtool record day")


def names_a_thread(word: str) -> bool:
    if is_url(word) or word.lower().endswith(_SAVED_THREADS):
        return True
    # A folder may happen to have a player's name.
    return (
        len(word) < 200
        and Path(word).is_dir()
        and any(file.suffix.lower() in _SAVED_THREADS for file in Path(word).iterdir())
    )


def tell_reading(warnings: Iterable[str], inferred: "Inferred | None") -> None:
    for warning in dict.fromkeys(warnings):
        warn(warning)
    if inferred:
        note("There is no game file, so this was worked out from the thread:")
        for assumption in inferred.assumptions:
            note(f"  {assumption}")


_CORRECTIONS = (
    click.option("--mod", "moderators", multiple=True, metavar="NAME", help="With no game file: a moderator."),
    click.option("--start", type=click.IntRange(0), metavar="POST", help="With no game file: the day's first post."),
    click.option("--alive", multiple=True, metavar="NAME", help="With no game file: a living player."),
    click.option("--dead", multiple=True, metavar="NAME", help="With no game file: dead, or not playing."),
    click.option("--replaced", nargs=2, multiple=True, metavar="OLD NEW", help="With no game file: a replacement."),
)


def source_options(*, corrections: bool = False, thread: bool = True) -> Callable[[Callable[..., Any]], Any]:
    """Adds THREAD, --game, --cookies and --offline to a command, which gets them as `source`."""

    def decorate(command: Callable[..., Any]) -> Any:
        @wraps(command)
        def run(game_path: Path, cookies: Path | None, offline: bool, thread: str | None = None, **given: Any) -> Any:
            flags = {name: given.pop(name, None) for name in ("moderators", "start", "alive", "dead", "replaced")}
            corrected = None
            if any(value not in (None, ()) for value in flags.values()):
                from modtool.infer import Corrections

                corrected = Corrections(**flags)
            return command(source=Source(game_path, thread, cookies, offline, corrected), **given)

        options = [game_option, cookies_option, offline_option, *(_CORRECTIONS if corrections else ())]
        for option in reversed(options):
            option(run)
        return click.argument("thread", required=False)(run) if thread else run

    return decorate


def load_count(
    source: Source,
    day: int | None = None,
    until: int | None = None,
    *,
    refresh: bool = False,
    close: bool = False,
    whole: bool = False,
) -> Counted:
    """`whole` reads the thread from its first post; `close` ends the day as its deadline would."""
    ledger = source.ledger()
    if ledger and ledger.game.rules.voting == "private":
        return _from_ballots(source, ledger, day, until, close)

    def load(refresh: bool) -> Counted:
        if ledger:
            return _from_ledger(source, ledger, day, until, refresh, close, whole)
        return _from_thread(source, day, until, refresh)

    counted = load(refresh)
    # A vote may have been edited or deleted on a page that a recount does not ask for.
    if counted.count.outcome and is_url(counted.thread.source) and not refresh and not source.offline:
        return load(refresh=True)
    return counted


def _from_ledger(
    source: Source, ledger: Ledger, number: int | None, until: int | None, refresh: bool, close: bool, whole: bool
) -> Counted:
    game = ledger.game
    day = find_day(game, number, until)
    _refuse_another_days_thread(source, game, day)
    since = {} if whole else reading_from(day)
    thread = source.read(source.place_of(game, day), game.rules, until_number=until, refresh=refresh, **since)
    return Counted(source, ledger, game, thread, _decided(count_day(game, thread, now(), number, until, close=close)))


def _refuse_another_days_thread(source: Source, game: Game, day: Day) -> None:
    def is_given(one: Day) -> bool:
        named = located(thread_of(game, one) or "", source.game_path)
        return named == source.thread or (
            not is_url(named) and Path(named).resolve() == Path(source.thread or "").resolve()
        )

    if source.thread and not is_given(day) and (others := [one.number for one in days_of(game) if is_given(one)]):
        raise ModtoolError(f"That is the thread of day {others[-1]}, not of day {day.number}. Add: --day {others[-1]}")


def _from_ballots(source: Source, ledger: Ledger, number: int | None, until: int | None, close: bool) -> Counted:
    from modtool.night.ballots import count_ballots
    from modtool.night.entries import read_entries

    game = ledger.game
    if game.state.phase != "day" or number not in (None, game.state.number) or until is not None:
        raise ModtoolError(f"Private votes can be counted only for a running day. Earlier ones are in {ledger.path}.")
    if not source.thread or is_url(source.thread):
        raise ModtoolError('This game\'s votes are private. Give a ballots file, with lines such as "Ann: vote Bob".')
    entries = read_entries(read_text(Path(source.thread)), source.thread, game, now())
    return Counted(
        source, ledger, game, Thread((), source.thread), _decided(count_ballots(game, entries, now(), close=close))
    )


def _decided(count: Count) -> Count:
    """An open day is spared loading the game's mechanics."""
    if not count.outcome:
        return count
    from modtool.variants import mechanics_of

    return mechanics_of(count.day.game).decided(count)


def reading_from(day: Day) -> dict[str, Any]:
    """The options of `Reading` that skip the pages before this day."""
    if day.after_id and day.post:
        return {"since_number": day.post - 1, "since_id": day.after_id}
    return {"since_number": day.post, "since_id": day.post_id}


def _from_thread(source: Source, number: int | None, until: int | None, refresh: bool) -> Counted:
    thread = source.read(source.bare_thread(), Rules(), until_number=until, refresh=refresh)
    inferred = source.infer(thread, number, until)
    count = count_day(inferred.game, thread, now(), number, until)
    count = replace(count, settled=count.settled and inferred.sure)
    return Counted(source, None, inferred.game, thread, count, inferred)
