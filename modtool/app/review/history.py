"""The game so far: every vote as a post or a CSV, or the whole story as a web page."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from modtool.app.core.loader import Loaded, Scope, load
from modtool.app.core.open_game import OpenGame
from modtool.errors import ModtoolError
from modtool.files import read_bytes, write_file
from modtool.notes import Note, fix, info, warning
from modtool.phrasebook import phrase
from modtool.render.history import history_csv, render_history
from modtool.render.report import render_report
from modtool.votes.names import match_name

MAX_REPORT_BYTES = 100_000_000

_REPORT_MARK = b'<meta name="generator" content="modtool report">'


@dataclass(frozen=True)
class VoteHistory:
    loaded: Loaded
    seats: list[str]  # the keys of the voters to show
    notes: list[Note]

    def text(self, by: str = "day", format: str | None = None) -> str:
        cycles = self.loaded.chronicle.cycles
        if format == "csv":
            return history_csv(cycles, self.seats, by)
        return render_history(cycles, self.seats, by, self.loaded.renderer(format))


def load_votes(
    opened: OpenGame, *, day: int | None = None, player: str | None = None, secrets: bool = False
) -> VoteHistory:
    loaded = load(opened, Scope(day=day, every_day=day is None, talk=True, secrets=secrets))
    game, cycles = loaded.game, loaded.chronicle.cycles
    if not game.rules.public_votes:
        raise ModtoolError(phrase("review.votes-are-secret"))
    if game.rules.voting == "thread":
        loaded.require_thread()
    if not cycles:
        raise ModtoolError("No day has begun yet, so there are no votes.", fix("Start one", "record day"))
    if player:
        seats = [(match_name(player, game.state.seats).seat or game.state.seat_named(player)).key]
    else:
        seats = [seat.key for seat in cycles[0].day.opening.living]
    notes = list(_notes(loaded))
    if game.rules.voting == "private" and loaded.chronicle.today:
        notes.append(info("review.today-not-listed"))
    return VoteHistory(loaded, seats, notes)


def report_page(opened: OpenGame, *, secrets: bool = False) -> tuple[str, list[Note]]:
    loaded = load(opened, Scope(every_day=True, talk=True, secrets=secrets))
    shows_votes = loaded.game.rules.public_votes
    page = render_report(loaded.chronicle, loaded.renderer("text"), votes=shows_votes, secrets=secrets)
    notes = list(_notes(loaded))
    if secrets and loaded.game.state.phase != "over":
        notes.append(warning("review.report-is-secret"))
    return page, notes


def write_report(opened: OpenGame, out: Path | None = None, *, secrets: bool = False) -> list[Note]:
    path = out or opened.path.with_name("report-secrets.html" if secrets else "report.html")
    if path.exists() and _REPORT_MARK not in read_bytes(path, MAX_REPORT_BYTES)[:2000]:
        raise ModtoolError(phrase("review.not-a-report", file=path))
    page, notes = report_page(opened, secrets=secrets)
    write_file(path, page.encode(errors="replace"))
    return [info("review.wrote-report", file=path), *notes]


def _notes(loaded: Loaded) -> Iterator[Note]:
    yield from loaded.notes()
    for count in loaded.chronicle.counts:
        day = count.day.number
        look = {"thread": loaded.opened.thread, "day": day}
        if not count.settled:
            yield warning("review.day-unsettled", fix("See why", "votecount", **look), day=day)
        elif count.doubts:
            yield info(
                "review.day-has-doubts", fix("See the doubts", "votecount", **look), day=day, doubts=len(count.doubts)
            )
