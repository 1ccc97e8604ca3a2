"""From a command's options to the whole game over its threads."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import click

from modtool.activity.chronicle import Chronicle, chronicle_of
from modtool.cli.common import command_line, note, now, renderer_for, warn
from modtool.cli.counting import Source, reading_from, tell_reading
from modtool.errors import ModtoolError, Outage
from modtool.forum import is_url
from modtool.game.events.phases import Day
from modtool.game.model import Game
from modtool.game.timeline import days_of, find_day, thread_of
from modtool.posts import Thread
from modtool.settings import Rules

if TYPE_CHECKING:
    from modtool.infer import Inferred
    from modtool.render.templates import Renderer

secrets_option = click.option("--secrets", is_flag=True, help="Also show what players must not see.")


class Unreadable(ModtoolError):
    """A forum gave something other than the thread, such as a login wall."""


@dataclass(frozen=True)
class Wanted:
    """Every day; or with `day` or `latest` that day alone, for which earlier pages are not read."""

    secrets: bool = False
    day: int | None = None
    latest: bool = False
    until: int | None = None
    refresh: bool = False


@dataclass(frozen=True)
class Loaded:
    source: Source
    wanted: Wanted
    chronicle: Chronicle
    inferred: "Inferred | None" = None

    @property
    def shows_votes(self) -> bool:
        return self.chronicle.game.rules.public_votes

    def confirmed(self) -> "Loaded":
        """Once today's vote seems over, its pages are read again: a vote may have been edited or deleted."""
        game, today = self.chronicle.game, self.chronicle.today
        if not (today and today.count and today.count.outcome) or self.source.offline:
            return self
        day = find_day(game, today.day.number)
        if not is_url(place := self.source.place_of(game, day)):
            return self
        _read(self.source, place, game.rules, refresh=True, **reading_from(day))
        return load_chronicle(self.source, self.wanted)

    def require_thread(self) -> None:
        if not any(thread.source for thread in self.chronicle.threads):
            self.source.place_of(self.chronicle.game)  # says what to add to the game file

    def renderer(self, format: str | None) -> "Renderer":
        engine = next((thread.engine for thread in self.chronicle.threads), None)
        return renderer_for(self.chronicle.game, self.source.game_path, format, engine)

    def command(self, name: str, *words: str | int) -> str:
        """A command that reads the same thread."""
        return command_line(self.source.game_path, name, *filter(None, [self.source.thread]), *words)

    def tell_assumptions(self) -> None:
        tell_reading((text for thread in self.chronicle.threads for text in thread.notes), self.inferred)

    def tell_doubts(self) -> None:
        for count in self.chronicle.counts:
            look = self.command("votecount", "--day", count.day.number)
            if not count.settled:
                warn(f"day {count.day.number} is not settled, so no result is shown for it. See why with: {look}")
            elif count.doubts:
                note(f"Open doubts on day {count.day.number}: {len(count.doubts)}. See them with: {look}")


def load_chronicle(source: Source, wanted: Wanted) -> Loaded:
    ledger = source.ledger()
    if ledger is None:
        return _from_thread(source, wanted)
    game = ledger.game
    if wanted.secrets or game.state.phase == "over":
        game = replace(game, rules=replace(game.rules, public_votes=True))
    days = _days(game, wanted)
    if source.thread:
        days = [one for one in days if thread_of(game, one) == thread_of(game, days[-1])]
    since = reading_from(days[0]) if days and (wanted.latest or wanted.day is not None) else {}
    read: dict[str | None, Thread] = {}
    for one in days or [Day(number=0, thread=game.thread)]:
        if (named := thread_of(game, one)) not in read:
            place = source.place_of(game, one) if source.thread or named else None
            read[named] = _read(source, place, game.rules, refresh=wanted.refresh, **since)
    talk = None if days else read.popitem()[1]
    if days and game.vote_thread and game.thread and game.thread not in read and not source.thread:
        talk = _read(source, source.place_of(game), game.rules, refresh=wanted.refresh)
    threads = {one.number: read[thread_of(game, one)] for one in days}
    return Loaded(source, wanted, chronicle_of(game, threads, now(), talk, wanted.until))


def load_what_there_is(source: Source, wanted: Wanted) -> Loaded:
    """Every day; or the latest alone, for a moderator who has saved only that day's pages."""
    try:
        return load_chronicle(source, wanted)
    except (Outage, Unreadable):
        raise
    except ModtoolError as error:
        loaded = load_chronicle(source, replace(wanted, latest=True))
        warn(f"{error}\nSo only the latest day is used: a player may have been silent for longer than is shown.")
        return loaded


def _days(game: Game, wanted: Wanted) -> list[Day]:
    days = days_of(game)
    if wanted.day is not None:
        return [find_day(game, wanted.day)]
    if days and wanted.until is not None:
        return [day for day in days if day.number <= find_day(game, None, wanted.until).number]
    return days[-1:] if wanted.latest else days


def _read(source: Source, place: str | None, rules: Rules, **reading: Any) -> Thread:
    if place is None:
        return Thread((), "")
    try:
        return source.read(place, rules, **reading)
    except Outage:
        raise
    except ModtoolError as error:
        raise (Unreadable(str(error)) if is_url(place) else error) from None


def _from_thread(source: Source, wanted: Wanted) -> Loaded:
    thread = _read(source, source.bare_thread(), Rules(), refresh=wanted.refresh)
    inferred = source.infer(thread, wanted.day, wanted.until)
    threads = {one.number: thread for one in _days(inferred.game, wanted)}
    chronicle = chronicle_of(inferred.game, threads, now(), until=wanted.until)
    if not inferred.sure:
        *earlier, last = chronicle.chapters
        last = replace(last, count=last.count and replace(last.count, settled=False))
        chronicle = replace(chronicle, chapters=(*earlier, last))
    return Loaded(source, wanted, chronicle, inferred)
