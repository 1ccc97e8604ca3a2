"""What every page has around its own content, and the functions that templates call."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from flask import Flask, request
from markupsafe import Markup

from modtool.app.batches import batches
from modtool.app.owed import follow_ledger
from modtool.desk import forms, showing
from modtool.desk.games import current_name, game_files, open_game
from modtool.desk.guard import MAX_UPLOAD_BYTES, is_owner
from modtool.desk.routes import address, here, page_for, query_pairs
from modtool.desk.state import desk
from modtool.desk.versions import version_of
from modtool.desk.work import is_live_update
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.notes import Fix, Note, fix, warning
from modtool.render.dialects import safe_url
from modtool.times import show_time

# What each game's navigation lists: a page's path, its name, and the other paths that belong to it.
NAVIGATION = (
    ("", "Now", ()),
    ("day", "Day", ("count", "end-day", "activity", "ballots")),
    ("night", "Night", ()),
    ("record", "Record", ()),
    ("outbox", "Outbox", ()),
    ("host", "Host", ()),
    ("story", "Look back", ("votes", "audit", "end-game", "verify")),
    ("steps", "History", ("undo", "check")),
    ("setup", "Set up", ("signups", "roster", "rules", "roles", "deal", "pms", "opening")),
    ("wording", "Wording", ()),
    ("login", "Account", ()),
)
# The job's own note names the steps, and one may be secret.
_LOST_STEPS = warning("Some recorded steps are gone from the game file.", fix("See which", "check"))


def furnish(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(note=_note_html, sentence=showing.sentence, link=showing.link)
    app.jinja_env.filters.update(post_html=showing.post_html, forum_html=_forum_html, when=_when)
    app.jinja_env.filters.update(without_fixes=lambda note: replace(note, fixes=()))
    app.jinja_env.filters.update(web_address=safe_url, shown=forms.shown_value)
    app.jinja_env.globals.update(here=here, address=address, page_for=page_for, query_pairs=query_pairs)
    app.jinja_env.globals.update(shown_value=forms.shown_value, shown_tick=forms.shown_tick, mistake=forms.mistake)
    app.jinja_env.globals.update(secrets_asked=forms.secrets_asked, frame=_frame, hide=_hide, told=_told)
    app.jinja_env.globals.update(is_one_click=_is_one_click, max_upload=MAX_UPLOAD_BYTES)
    app.jinja_env.globals.update(unsaved_fields=forms.unsaved_fields)
    app.before_request(_note_version)


def phase_of(game: Game) -> str:
    state = game.state
    return {"setup": "Not begun", "over": "Game over"}.get(state.phase, f"{state.phase.title()} {state.number}")


def _note_version() -> None:
    """Before the view reads the game, so that a page never claims to be newer than it is."""
    if path := game_files().get(current_name() or "") if current_name() and is_owner() else None:
        with suppress(ModtoolError):
            opened = open_game(path)
            request.environ["desk.seen"] = version_of(opened)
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
        frame |= {"waiting": sum(bool(batch.unsent) for batch in batches(opened))}
        frame |= {"account": opened.account and opened.account.name, "opened": opened}
    return frame


def _forum_html(text: str, is_pm: bool = False) -> Markup:
    opened = _frame()["opened"]
    key = f"desk.dialect.{is_pm}"
    if key not in request.environ:
        request.environ[key] = (opened.pm_renderer() if is_pm else opened.renderer()).dialect
    return showing.forum_html(text, request.environ[key])


def _when(moment: float | datetime) -> str:
    """In the game's time zone, or in UTC while its file is faulty."""
    time = moment if isinstance(moment, datetime) else datetime.fromtimestamp(moment, UTC)
    return show_time(time, _frame()["opened"].game.rules.zone if "opened" in _frame() else UTC)


def _note_html(text: str) -> Markup:
    """Files are named from the desk's folder."""
    return showing.note_html(str(text).replace(str(desk().folder / "_")[:-1], ""))


def _hide(html: str) -> str:
    """Keeps a part of a page here, and gives the address from which the page's script can ask for it."""
    name = desk().digest(html)
    desk().hidden.put(name, html)
    return f"/hidden/{name}"


def _told() -> list[Note]:
    if is_live_update() or not is_owner():
        return []
    notes, desk().told = desk().told, []
    return notes


def _is_one_click(fix: Fix) -> bool:
    """A ruling that needs nothing filled in is recorded by its button."""
    return fix.job == "record ruling" and "post" in fix.arguments and not fix.blanks
