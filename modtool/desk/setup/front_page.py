"""The first screen: the games on this desk, and the ways to begin one."""

from dataclasses import replace
from pathlib import Path

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.house_rules import PRESETS
from modtool.app.core.open_game import OpenGame
from modtool.app.day.handed_pages import is_challenge
from modtool.app.setup.demo import copy_demo
from modtool.app.setup.new_game import new_game
from modtool.app.setup.signups import SignupThread, keep_signup_thread
from modtool.desk.core.edit_forms import typed_url
from modtool.desk.core.flow import go
from modtool.desk.core.forms import FieldMistake, beside, mistake, number, posted, required, ticked, typed
from modtool.desk.core.frame import phase_of
from modtool.desk.core.games import game_files, new_game_file, open_game
from modtool.desk.core.routes import address, desk_page, here
from modtool.desk.core.state import desk
from modtool.desk.core.work import progress
from modtool.desk.shortcut import make_shortcut
from modtool.errors import ModtoolError
from modtool.game.roster import parse_roster
from modtool.infer import Corrections
from modtool.notes import warning
from modtool.posts import Thread
from modtool.settings import rules_for
from modtool.venues import is_url

_ABOUT_THE_FILE = ("setup.wrote-game", "setup.no-moderator", "core.only-fixes")
_DEMO = (
    "This game is invented, and nothing that you do here reaches a forum. You are its moderator.\n"
    "One vote is unclear. Settle it, end the day, and then go to Night and choose the actions.\n"
    "The posts and PMs that you would send wait in the outbox, and History takes any step back."
)


@desk_page("")
def games() -> ResponseReturnValue:
    files = game_files()
    if len(files) == 1 and not ticked("all"):
        return go(here(game=next(iter(files))))
    return render_template("games.html", games=[_card(*entry) for entry in files.items()], folder=desk().folder)


@desk_page("shortcut")
def shortcut() -> ResponseReturnValue:
    if not posted():
        return go("/?all=1", warning("core.error", error=error.message)) if (error := mistake()) else go("/?all=1")
    made = make_shortcut(desk().folder)
    return go("/?all=1", f'"{made.stem}" is on your desktop. Double-click it to come back here.')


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


@desk_page("new", jobs=["new"])
def new() -> ResponseReturnValue:
    given = next(filter(is_url, [*request.args.getlist("given"), *request.args.getlist("thread")]), None)
    source = typed("source") or ("running" if given else "signups")
    if posted():
        return {"signups": _from_signups, "running": _from_running_game}.get(source, _from_names)()
    return render_template("new.html", source=source, given=given, presets=PRESETS)


@desk_page("demo")
def demo() -> ResponseReturnValue:
    if not posted():
        return go("/?all=1")
    folder = new_game_file("demo").parent
    copy_demo(folder, desk().now())
    return go(here(game=folder.name), _DEMO)


def _from_signups() -> ResponseReturnValue:
    opened = _unwritten(required("title"), required("moderators"))
    thread = SignupThread(typed_url("thread") or required("thread"), number("places", 200) or None)
    is_read = _first_reading(opened, thread.url) is not None
    new_game(opened, preset=_preset(), title=typed("title"))
    keep_signup_thread(opened, thread)
    name = opened.path.parent.name
    return go(here("signups", game=name) if is_read else here("day/saved", game=name, thread=thread.url))


def _first_reading(opened: OpenGame, url: str) -> Thread | None:
    """None if the forum answers with a challenge, so that the bookmarklet is the way on."""
    try:
        with beside("thread"):
            return opened.read(url, rules_for(_preset()))
    except ModtoolError as error:
        if is_challenge(error):
            return None
        raise


def _from_names() -> ResponseReturnValue:
    opened = _unwritten(required("title"), required("moderators"))
    with beside("names"):
        players = parse_roster(names, "The list") if (names := typed("names")) else ()
        new_game(opened, players, preset=_preset(), title=typed("title"))
    return go(here("setup", game=opened.path.parent.name))


def _from_running_game() -> ResponseReturnValue:
    url = typed_url("thread") or required("thread")
    opened = replace(_unwritten("", typed("moderators")), thread=url)
    if (thread := _first_reading(opened, url)) is None:
        return go(address("/count", thread=url, moderators=typed("moderators")))
    with beside("thread"):
        title = typed("title") or thread.title or ""
        opened = replace(opened.with_same_posts(), path=new_game_file(title))
        notes = new_game(opened, preset=_preset(), title=title)
    about_the_thread = [note for note in notes if note.code not in _ABOUT_THE_FILE]
    page = "setup" if opened.game.state.phase == "setup" else ""
    return go(here(page, game=opened.path.parent.name), *about_the_thread)


def _unwritten(title: str, moderator: str | None) -> OpenGame:
    corrections = Corrections(moderators=(moderator,) if moderator else ())
    return OpenGame(new_game_file(title), desk().now, corrections=corrections, progress=progress())


def _preset() -> str:
    if (preset := typed("preset") or "classic") not in PRESETS:
        raise FieldMistake("preset", "Choose one of these.")
    return preset
