"""Rewording a template: its text, a preview with this game's data, saving it and going back to the shipped one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from modtool.app.core.loader import Scope, load_count
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import post
from modtool.app.core.outgoing import Outgoing
from modtool.app.day.votecount import votecount
from modtool.app.night.resolve import night_again
from modtool.app.plans import Plan, Stale
from modtool.app.record import players
from modtool.app.review.end_game import end_game
from modtool.app.review.history import load_votes
from modtool.app.setup.pms import opening, role_pms
from modtool.app.setup.templates import templates_by_name
from modtool.errors import ModtoolError
from modtool.files import read_text, unix_lines, write_file
from modtool.game.model import Game
from modtool.render.announcements import render_phase
from modtool.render.dialects import dialect_for
from modtool.render.template_checks import check_template
from modtool.render.templates import Renderer, TemplateMistake

MAX_TEMPLATE = 100_000  # characters

FIRST_SENTENCE = re.compile(r"(?s)\{#-?\s*(.*?)(?:\.\s|\.?\s*-?#\})")


@dataclass(frozen=True)
class Sample:
    """A text of this game, as a draft would make it."""

    text: Outgoing
    is_secret: bool


@dataclass(frozen=True)
class Preview:
    outline: str  # every sentence of the draft, with the names of its blanks
    sample: Sample | None  # None if the game has no such text yet


@dataclass(frozen=True)
class _WithDraft(OpenGame):
    drafts: Path = Path()
    used: list[set[str]] = field(default_factory=list)  # the templates that each renderer has loaded

    def renderer(self, format: str | None = None, engine: str | None = None, game: Game | None = None) -> Renderer:
        renderer = super().renderer(format, engine, game)
        self.used.append(renderer.look_first_in(self.drafts))
        return renderer

    def has_used(self, draft: Path) -> bool:
        return any(str(draft) in used for used in self.used)


def rewordable() -> dict[str, str]:
    """Describes each template of a post or PM, by its name."""
    texts = {name: path for name, path in templates_by_name().items() if not name.endswith((".html", ".css"))}
    about = {name: FIRST_SENTENCE.match(read_text(path)) for name, path in texts.items()}
    return {name: " ".join(found[1].split()) if found else name for name, found in about.items()}


def template_text(opened: OpenGame, name: str) -> str:
    """Gives the text in force, without the comment that it was shipped with."""
    text = read_text(next(iter(_own_copies(opened, name)), _shipped(name)))
    return text.removeprefix(f"{{#{explanation(name)}#}}\n")


def explanation(name: str) -> str:
    """Gives the comment at the top of the shipped template, which names its values."""
    return read_text(_shipped(name)).removeprefix("{#").partition("#}")[0]


def reworded(opened: OpenGame) -> set[str]:
    return {path.stem for folder in _folders(opened) for path in folder.glob("*.j2")}


def preview_template(opened: OpenGame, name: str, text: str) -> Preview:
    """Tries a draft, and raises at a mistake in it."""
    if len(text) > MAX_TEMPLATE:
        raise ModtoolError(f"A template may have at most {MAX_TEMPLATE:,} characters.")
    with TemporaryDirectory() as folder:
        draft = Path(folder) / _shipped(name).name
        draft.write_text(text, encoding="utf-8", errors="replace")
        try:
            check_template(draft, opened.path.parent)
            sample = _sample(opened, name, draft)
        except TemplateMistake as mistake:
            where = _line_of(text, mistake.line) if mistake.file == str(draft) else f"In {Path(mistake.file).stem}"
            raise ModtoolError(f"{where}: {mistake.reason}") from None
        return Preview(Renderer(dialect_for(None, "text"), draft.parent).outline(draft.name), sample)


def save_template(opened: OpenGame, name: str, text: str, basis: str) -> None:
    """Saves a draft, unless it has a mistake or the text in force is no longer `basis`, which it began from."""
    preview_template(opened, name, text)
    with opened.records.locked():
        if template_text(opened, name) != basis:
            raise Stale("This wording has been changed since you opened it, so nothing was saved.")
        own = next(iter(_own_copies(opened, name)), _folders(opened)[0] / _shipped(name).name)
        write_file(own, unix_lines(text).encode(errors="replace"))


def reset_template(opened: OpenGame, name: str) -> None:
    """Goes back to the shipped template, and keeps the moderator's as NAME.j2.old."""
    with opened.records.locked():
        for own in _own_copies(opened, name):
            own.replace(own.with_name(f"{own.name}.old"))


def _shipped(name: str) -> Path:
    if name not in templates_by_name():
        raise ModtoolError(f'There is no template "{name}".')
    return templates_by_name()[name]


def _folders(opened: OpenGame) -> list[Path]:
    return [opened.path.parent / "templates", opened.path.parent]


def _own_copies(opened: OpenGame, name: str) -> list[Path]:
    places = (folder / _shipped(name).name for folder in _folders(opened))
    return [path for path in places if path.is_file()]


def _line_of(text: str, number: int | None) -> str:
    """Names a line with its first words, since a box on a page has no line numbers."""
    words = dict(enumerate(text.split("\n"), 1)).get(number or 0, "").strip()
    return f"Line {number}, which begins “{words[:50]}”" if words else f"Line {number}"


def _sample(opened: OpenGame, name: str, draft: Path) -> Sample | None:
    """Gives a text from the first job that uses the draft."""
    try:
        game = opened.game
    except ModtoolError:  # a faulty game file has no texts
        return None
    for job, is_secret in _jobs(game, name.partition(".")[2] or None):
        trial = _WithDraft.of(replace(opened, offline=True), drafts=draft.parent)
        try:
            texts = job(trial).outgoing
        except ModtoolError as error:
            if isinstance(error, TemplateMistake) and trial.has_used(draft):
                raise
            continue  # the game has not come that far
        if texts and trial.has_used(draft):
            is_for_a_pm = "pm" in name.split("-") or name.endswith("news")
            text = next((one for one in texts if bool(one.recipient) == is_for_a_pm), texts[0])
            return Sample(text, is_secret or bool(text.recipient))
    return None


def _jobs(game: Game, format: str | None) -> Iterator[tuple[Callable[[OpenGame], Plan], bool]]:
    """Gives the jobs that make the commonest texts, and whether their posts are secret. Each only plans."""
    someone = next((seat.name for seat in game.state.living), "")
    yield role_pms, False
    yield opening, False
    yield lambda trial: votecount(load_count(trial, Scope(recheck=False)), format), False
    yield night_again, bool(game.stories)
    if game.state.phase in ("day", "night"):
        yield lambda trial: _posting(render_phase(game, trial.renderer(), trial.now()), game), bool(game.stories)
    yield partial(players.prod, player=someone), False
    yield partial(players.replacement, player=someone, substitute="A Substitute"), False
    yield partial(players.death, player=someone), True
    yield lambda trial: _posting(load_votes(trial).text(), game), False
    yield partial(end_game, winners=() if game.state.phase == "over" else ["nobody"]), True


def _posting(text: str, game: Game) -> Plan:
    return Plan(outgoing=(post("sample", text, game),))
