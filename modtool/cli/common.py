"""Options and output that the commands share."""

import json
import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from modtool.errors import ModtoolError
from modtool.forum import is_url, known_engine
from modtool.game.ledger import Ledger
from modtool.game.model import Game
from modtool.game.timeline import days_of, thread_of
from modtool.render.dialects import dialect_for, printable

if TYPE_CHECKING:
    from modtool.render.templates import Renderer

F = TypeVar("F", bound=Callable[..., Any])

DEFAULT_GAME = Path("game.toml")

game_option = click.option(
    "--game",
    "game_path",
    type=click.Path(path_type=Path),
    default=DEFAULT_GAME,
    help="The game file. [default: game.toml]",
)
copy_option = click.option("--copy", is_flag=True, help="Also put the text on the clipboard.")
commit_option = click.option("--commit", is_flag=True, help="Record the result. Without this, nothing changes.")
cookies_option = click.option(
    "--cookies", type=click.Path(path_type=Path), help="A cookies.txt from your browser, for a members-only thread."
)
offline_option = click.option("--offline", is_flag=True, help="Use the posts already stored; ask the forum nothing.")


def format_option(*more: str) -> Callable[[F], F]:
    """Passes `format`: None for the forum's own."""
    choices = click.Choice(["bbcode", "markdown", "text", *more], case_sensitive=False)
    return click.option("--format", type=choices, help="[default: what the thread's forum uses]")


def now() -> datetime:
    return datetime.now(UTC)


def require_game_file(path: Path) -> None:
    if not path.exists() and not Path(f"{path}.txt").exists():
        raise ModtoolError(f"There is no game file {path}. Go to your game's folder, or start a game with: modtool new")


def open_ledger(path: Path) -> Ledger:
    require_game_file(path)
    return Ledger.open(path)


def optional_ledger(path: Path) -> Ledger | None:
    """None when there is no game file here and none was asked for."""
    absent = path == DEFAULT_GAME and not path.exists() and not Path(f"{path}.txt").exists()
    return None if absent else open_ledger(path)


def located(source: str, game_path: Path) -> str:
    """A thread named in a game file: a URL as it is, a file relative to the game file."""
    return source if is_url(source) else str(game_path.parent / source)


def as_stored(source: str, game_path: Path) -> str:
    """The inverse of `located`, so that a game's folder can be moved."""
    if is_url(source):
        return source
    file, folder = Path(source).resolve(), game_path.resolve().parent
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()


def renderer_for(game: Game, game_path: Path, format: str | None = None, engine: str | None = None) -> "Renderer":
    """Templates in the dialect of the game's forum, with the moderator's overrides."""
    from modtool.render.templates import Renderer

    days = days_of(game)
    source = game.thread or (thread_of(game, days[-1]) if days else None)
    # Telling the engine may mean reading every saved page, and only BBCode differs by engine.
    if engine is None and source and format in (None, "bbcode"):
        engine = known_engine(located(source, game_path))
    return Renderer(dialect_for(engine, format), game_path.parent, game.rules.story)


def paste(text: str, copy: bool = False) -> None:
    """Standard output: the text to paste, and nothing else."""
    click.echo(printable(text).removesuffix("\n"))
    if copy:
        import pyperclip

        try:
            pyperclip.copy(str(text))
            note("Copied to the clipboard.")
        except pyperclip.PyperclipException:
            warn("There is no clipboard here (on Linux, install xclip or wl-clipboard). Copy the text by hand.")


def paste_json(value: Any) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=1)
    click.echo("".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text))


def note(text: str) -> None:
    """Standard error: for the moderator's eyes."""
    click.echo(printable(text), err=True)


def warn(text: str) -> None:
    note(f"Warning: {text}")


def command_line(game_path: Path, *words: str | int) -> str:
    """A command to suggest, safe to paste into cmd, PowerShell or a Unix shell."""
    game = () if game_path == DEFAULT_GAME else ("--game", str(game_path))
    return " ".join(["modtool", *(_quoted(str(word)) for word in (*words, *game))])


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    if not re.search(r'["$`!%“”]|\\$', word):
        return f'"{word}"'
    # No quoting is the same in all three shells; single quotes are in two, and only this keeps `$(...)` inert.
    return "'" + word.replace("'", "'\"'\"'") + "'"
