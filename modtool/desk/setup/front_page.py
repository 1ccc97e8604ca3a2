"""The first screen: the games on this desk, and the ways to begin one."""

from pathlib import Path

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.desk.core.flow import go
from modtool.desk.core.forms import mistake, posted, ticked
from modtool.desk.core.frame import phase_of
from modtool.desk.core.games import game_files, open_game
from modtool.desk.core.routes import desk_page, here
from modtool.desk.core.state import desk
from modtool.desk.shortcut import make_shortcut
from modtool.errors import ModtoolError
from modtool.notes import info, warning
from modtool.phrasebook import verbatim


@desk_page("")
def games() -> ResponseReturnValue:
    files = game_files()
    if len(files) == 1 and not ticked("all"):
        return go(here(game=next(iter(files))))
    return render_template("games.html", games=[_card(*entry) for entry in files.items()], folder=desk().folder)


@desk_page("shortcut")
def shortcut() -> ResponseReturnValue:
    if not posted():
        return go("/?all=1", [warning("core.error", error=error.message)] if (error := mistake()) else [])
    made = make_shortcut(desk().folder)
    return go("/?all=1", [info(verbatim(f'"{made.stem}" is on your desktop. Double-click it to come back here.'))])


@desk_page("close")
def close() -> ResponseReturnValue:
    page = render_template("close.html", is_closed=posted())
    if posted():
        desk().closed.set()
    return page


def _card(name: str, path: Path) -> dict[str, str]:
    try:
        game = open_game(path).game
    except ModtoolError:
        return {"name": name, "title": name, "phase": "Needs mending", "players": "Its game file has a mistake."}
    players = f"{len(game.state.living)} of {len(game.state.seats)} alive" if game.players else "No players yet"
    if game.players and game.state.phase == "setup":
        players = f"{len(game.players)} on the roster"
    return {"name": name, "title": game.title or path.parent.name, "phase": phase_of(game), "players": players}
