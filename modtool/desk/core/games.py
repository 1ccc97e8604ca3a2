"""The games in the desk's folder. A request can name only these, and only files inside that folder."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from flask import request

from modtool.app.core.open_game import DEFAULT_GAME, OpenGame
from modtool.app.mail.sending import with_account
from modtool.desk.core.state import desk
from modtool.desk.core.work import progress
from modtool.errors import ModtoolError
from modtool.files import read_text, require_inside
from modtool.game.ledger import undone_path
from modtool.venues import is_url

_GAME_KEY = re.compile(r"^\s*(format\s*=|moderators\s*=|\[\[players\]\])", re.MULTILINE)


def game_files() -> dict[str, Path]:
    """The folder's own game files, and each game.toml one folder down, by the name in their address."""
    folder = desk().folder
    own = {path.name: path for path in sorted(folder.glob("*.toml")) if _is_inside(path) and _is_a_game(path)}
    below = {path.parent.name: path for path in sorted(folder.glob(f"*/{DEFAULT_GAME}")) if _is_inside(path)}
    return own | below


def current_name() -> str | None:
    """The name of the game that this request is about."""
    return (request.view_args or {}).get("game")


def open_game(path: Path) -> OpenGame:
    """Open a game, with the moderator's account if they are logged in to its forum."""
    opened = OpenGame(
        path, desk().now, progress=progress(), sleep=desk().sleep, within=desk().folder, uses_saved_pages=True
    )
    _refuse_links_out(opened)
    with suppress(ModtoolError):
        return with_account(opened)
    return opened


def new_game_file(title: str) -> Path:
    """A path for a game in a new folder of its own, whose name is the game's in addresses."""
    stem = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:40] or "game"
    stem += "-game" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem) else ""  # Windows keeps these for devices
    folders = (desk().folder / (stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists()) / DEFAULT_GAME


def with_thread(opened: OpenGame, thread: str | None) -> OpenGame:
    """The game with a typed thread: an address, or saved pages beside the game."""
    if not thread:
        return opened
    if is_url(thread):
        return replace(opened, thread=thread)
    path = opened.path.parent / thread
    try:
        require_inside(path, desk().folder)
    except ModtoolError:
        advice = "Give the thread's address, beginning with https://, or saved pages in the game's folder."
        raise ModtoolError(advice) from None
    return replace(opened, thread=str(path))


def _refuse_links_out(opened: OpenGame) -> None:
    """Raise if a file that jobs find beside the game file leads out of the desk's folder."""
    folder, records = opened.path.parent, opened.records.folder
    own = [records, records / "threads", folder / "templates", undone_path(opened.path), *folder.glob("*.j2")]
    for path in own:
        require_inside(path, desk().folder)


def _is_inside(path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(desk().folder)


def _is_a_game(path: Path) -> bool:
    with suppress(ModtoolError):
        return path.name == DEFAULT_GAME.name or bool(_GAME_KEY.search(read_text(path)))
    return False
