"""What every page has around its own content, and the functions that templates call."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from flask import Flask, request
from markupsafe import Markup

from modtool.app.core.open_game import OpenGame
from modtool.app.core.public_game import public_game
from modtool.app.texts.owed import follow_ledger
from modtool.desk.core import forms, secrecy, showing
from modtool.desk.core.counting import FORMATS
from modtool.desk.core.games import current_name, game_files, open_game
from modtool.desk.core.guard import MAX_UPLOAD_BYTES, is_owner
from modtool.desk.core.open_outbox import open_outbox
from modtool.desk.core.routes import address, here, page_for, query_pairs
from modtool.desk.core.state import desk
from modtool.desk.core.versions import note_look
from modtool.desk.core.work import is_live_update
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.notes import Fix, Note, fix, warning
from modtool.phrasebook import Words, verbatim
from modtool.render.dialects import safe_url
from modtool.times import show_time
from modtool.variants import mechanics_of

# What each game's navigation lists: a page's path, its name, and the other paths that belong to it.
NAVIGATION = (
    ("", "Now", ()),
    ("day", "Day", ("count", "end-day", "activity", "ballots")),
    ("night", "Night", ()),
    ("record", "Record", ()),
    ("to-answer", "To answer", ()),
    ("outbox", "Outbox", ()),
    ("host", "Host", ()),
    ("story", "Look back", ("votes", "audit", "end-game", "verify")),
    ("steps", "History", ("undo", "check")),
    ("setup", "Set up", ("signups", "roster", "rules", "roles", "deal", "pms", "opening")),
    ("theme", "Theme", ()),
    ("wording", "Wording", ()),
    ("login", "Account", ()),
)
# The job's own note names the steps, and one may be secret.
_LOST_STEPS = warning(verbatim("Some recorded steps are gone from the game file."), fix("See which", "check"))


def furnish(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(note=showing.note_html, sentence=_capitalised, link=showing.link)
    app.jinja_env.filters.update(post_html=showing.post_html, forum_html=_forum_html, when=_when)
    app.jinja_env.filters.update(without_fixes=lambda note: replace(note, fixes=()))
    app.jinja_env.filters.update(web_address=safe_url, shown=forms.shown_value)
    app.jinja_env.globals.update(here=here, address=address, page_for=page_for, query_pairs=query_pairs)
    app.jinja_env.globals.update(shown_value=forms.shown_value, shown_tick=forms.shown_tick, mistake=forms.mistake)
    app.jinja_env.globals.update(secrets_asked=secrecy.secrets_asked, in_sight=secrecy.in_sight, hide=secrecy.hide)
    app.jinja_env.globals.update(frame=_frame, told=_told, set_aside=_set_aside, notes_set_aside=_notes_set_aside)
    app.jinja_env.globals.update(showing=lambda: desk().showing, has_passed=lambda time: time <= _opened().now())
    app.jinja_env.globals.update(is_one_click=_is_one_click, max_upload=MAX_UPLOAD_BYTES)
    app.jinja_env.globals.update(unsaved_fields=forms.unsaved_fields, FORMATS=FORMATS)
    app.before_request(_note_version)


def phase_of(game: Game) -> str:
    state = game.state
    return {"setup": "Not begun", "over": "Game over"}.get(state.phase, f"{state.phase.title()} {state.number}")


def _note_version() -> None:
    """Notes the game's version before the view reads it, so that a page never claims to be newer than it is."""
    if path := game_files().get(current_name() or "") if current_name() and is_owner() else None:
        with suppress(ModtoolError):
            opened = open_game(path)
            request.environ["desk.seen"] = note_look(opened)
            follow_ledger(opened)  # so that no page shows a text that the game has overtaken


def _frame() -> dict[str, Any]:
    if "desk.frame" not in request.environ:
        request.environ["desk.frame"] = {"token": desk().token, **_game_frame()} if is_owner() else {}
    frame: dict[str, Any] = request.environ["desk.frame"]
    return frame


def _game_frame() -> dict[str, Any]:
    name = current_name() or ""
    if (path := game_files().get(name)) is None:
        return {}
    section = request.path.split("/")[3]
    links = [(here(page), label, section in (page, *others)) for page, label, others in NAVIGATION]
    frame: dict[str, Any] = {"title": name, "links": links, "seen": request.environ.get("desk.seen", "")}
    with suppress(ModtoolError):  # a faulty game file is the page's to explain
        opened = open_game(path)
        frame |= {"title": opened.game.title or path.parent.name, "phase": phase_of(opened.game)}
        frame |= {"notes": [] if section == "check" else [_LOST_STEPS for _ in opened.notes()]}
        frame |= {"waiting": open_outbox(opened).waiting, "account": opened.venue and opened.venue.name}
        frame |= {"can_post": opened.can_post, "game": public_game(opened.game)}
        request.environ["desk.opened"] = opened
        mechanics = mechanics_of(opened.game)
        frame |= {"stage": mechanics.stage(opened.game), "is_last_round": mechanics.is_last_round(opened.game)}
    return frame


def _opened() -> OpenGame:
    """The open game, for the filters here. No template is given it."""
    _frame()
    opened: OpenGame = request.environ["desk.opened"]
    return opened


def _forum_html(text: str, is_pm: bool = False) -> Markup:
    opened = _opened()
    key = f"desk.dialect.{is_pm}"
    if key not in request.environ:
        request.environ[key] = (opened.pm_renderer() if is_pm else opened.renderer()).dialect
    return showing.forum_html(text, request.environ[key])


def _when(moment: float | datetime) -> str:
    """The time in the game's zone, or in UTC while its file is faulty."""
    time = moment if isinstance(moment, datetime) else datetime.fromtimestamp(moment, UTC)
    return show_time(time, _frame()["game"].rules.zone if "game" in _frame() else UTC)


def _capitalised(said: Words) -> Markup:
    """A label or a step's stored summary with a capital, unless it begins with a player's name."""
    if not isinstance(said, str):
        return showing.note_html(said)
    seats = _frame()["game"].state.seats if "game" in _frame() else ()
    is_name = any(said.startswith((f"{name} ", f"{name}'")) for seat in seats for name in seat.names)
    return showing.note_html(said if is_name else said[:1].upper() + said[1:])


def _told() -> list[Note]:
    if is_live_update() or not is_owner():
        return []
    notes, desk().told = desk().told, []
    desk().told_in_secret.put(request.full_path, [note for note in notes if note.level == "secret"])
    return notes


def _set_aside(note: Note) -> str:
    """Takes a secret note out of the page."""
    request.environ.setdefault("desk.set_aside", []).append(note)
    return ""


def _notes_set_aside() -> list[Note]:
    """The page's secret notes. An update of the page keeps those that it was told when it was opened."""
    told = desk().told_in_secret.get(request.full_path) if is_live_update() else None
    return [*(told or ()), *request.environ.get("desk.set_aside", ())]


def _is_one_click(fix: Fix) -> bool:
    """Whether its button records the fix at once, as with a ruling that needs nothing filled in."""
    return fix.job == "record ruling" and "post" in fix.arguments and not fix.blanks
