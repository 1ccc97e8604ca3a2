"""Counting a thread that has no game file, from its address or its saved pages."""

import re
import secrets
import shutil
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.loader import ForumRefusal, Scope, assumptions_of, load_count
from modtool.app.core.open_game import SAVED_PAGES, OpenGame
from modtool.app.day.doubts import count_notes
from modtool.app.day.handed_pages import is_challenge
from modtool.app.day.saved_pages import add_pages
from modtool.app.review import audit as auditing
from modtool.app.setup.new_game import new_game
from modtool.desk.core.counting import audit_html, count_parts, typed_post, uploaded_pages
from modtool.desk.core.edit_forms import typed_lines
from modtool.desk.core.flow import go
from modtool.desk.core.forms import FieldMistake, beside, mistake, number, posted, show_mistake, ticked, typed
from modtool.desk.core.games import new_game_file
from modtool.desk.core.looks import looking
from modtool.desk.core.routes import address, desk_page, here
from modtool.desk.core.showing import PHRASEBOOK
from modtool.desk.core.state import desk
from modtool.desk.core.work import is_live_update
from modtool.desk.day.handing import discard, loose_shelf, offer, unsaid, with_no_game
from modtool.errors import ModtoolError
from modtool.game.name_lists import words_in
from modtool.infer import Corrections
from modtool.venues import is_url, saved

_CORRECTIONS = ("moderators", "day", "start", "alive", "dead", "replaced")
_FIELDS = ("thread", "saved", *_CORRECTIONS, "until", "format", "changes")


@desk_page("count")
def count() -> ResponseReturnValue:
    if posted():
        return _answer_the_form()
    counted: dict[str, Any] = {}
    thread, is_refused = typed("thread") or "", False
    if (typed("thread") or typed("saved")) and not mistake():
        try:
            counted = _counted()
        except ModtoolError as error:
            if is_live_update():
                raise
            is_refused = isinstance(error, ForumRefusal)
            if is_challenge(error) or (thread and isinstance(error, saved.PagesMissing)):
                return render_template("count_handing.html", handing=offer(loose_shelf(thread)))
            show_mistake(error)  # the form stays, since a correction may be the answer
    if is_refused or with_no_game().has_saved_pages(thread):
        handing = offer(loose_shelf(thread), counted.get("loaded"))
        counted |= {"handing": handing, "urgent": unsaid(counted.get("urgent", []), handing)}
    is_corrected = any(map(typed, (*_CORRECTIONS, "until")))
    return render_template("count.html", asked=_asked(), is_corrected=is_corrected, **counted)


def _asked() -> dict[str, str | None]:
    return {name: typed(name) for name in _FIELDS}


def _answer_the_form() -> ResponseReturnValue:
    if ticked("upload"):
        name = typed("saved") or secrets.token_hex(8)
        with beside("pages"):
            add_pages(_uploads(name), uploaded_pages())
        return go(address("/count", saved=name))
    if ticked("discard"):
        discard(with_no_game(), _source())
        return go("/count", "The pages are gone, and the forum is asked again.")
    opened = _opened()
    if ticked("refresh"):
        load_count(opened, Scope(day=number("day"), refresh=True))
    return _start_a_game(opened) if ticked("save") else go(address("/count", **_asked()))


def _counted() -> dict[str, Any]:
    opened, look = looking(_opened())
    scope = Scope(day=number("day"), until=typed_post(opened, "until"), checked=look.checked)
    loaded = load_count(opened, scope)
    look.remember(loaded)
    assumed = assumptions_of(loaded.inferred)
    notes = [replace(note, fixes=()) for note in count_notes(loaded, with_doubts=False) if note not in assumed]
    is_running = typed("thread") and not loaded.count.day.closed and scope.until is None
    return {
        "loaded": loaded,
        **count_parts(loaded, [note for note in notes if PHRASEBOOK.words(note)]),
        "audit": audit_html(auditing.audit(opened, loaded.count.day.number)) if ticked("audit") else None,
        "live_seconds": look.poll_seconds if is_running else 0,
    }


def _opened() -> OpenGame:
    opened = with_no_game(_source())
    corrections = Corrections(
        moderators=tuple(typed_lines("moderators")),
        start=typed_post(opened, "start"),
        alive=tuple(typed_lines("alive")),
        dead=tuple(typed_lines("dead")),
        replaced=tuple(pair for line in typed_lines("replaced") for pair in _replacements(line)),
    )
    return replace(opened, corrections=corrections)


def _source() -> str:
    thread, uploads = typed("thread"), typed("saved")
    if uploads and not thread:
        return str(_uploads(uploads))
    if not (thread and is_url(thread)):
        raise FieldMistake("thread", "Give the thread's address, beginning with https://")
    return thread


def _uploads(name: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{16}", name):
        raise ModtoolError("Those saved pages are not known. Upload them again.")
    return desk().folder / SAVED_PAGES / f"counted-{name}"


def _replacements(line: str) -> list[tuple[str, str]]:
    """Each leaver and substitute in "Uma replaced Bob, Vic replaced Cat"."""
    first, *rest = line.rstrip(",;").split(" replaced ")
    between = [words_in([part.replace(" and ", ", ")]) for part in rest[:-1]]
    if not rest or any(len(pair) != 2 for pair in between):
        raise FieldMistake("replaced", 'Write each as "Uma replaced Bob", on a line of its own.')
    names = [name.strip() for name in (first, *chain(*between), rest[-1])]
    return list(zip(names[1::2], names[::2], strict=True))


def _start_a_game(opened: OpenGame) -> ResponseReturnValue:
    """Saves the game as it was counted, with its corrections."""
    opened = replace(opened, corrections=replace(opened.corrections or Corrections(), day=number("day")))
    thread = load_count(opened, Scope(day=number("day"), recheck=False)).thread
    path, source = new_game_file(thread.title or ""), opened.thread or ""
    if not is_url(source):
        source = str(shutil.copytree(source, path.parent / SAVED_PAGES))
    saving = replace(opened.with_same_posts(), path=path, thread=source, is_bare=False)
    if opened.has_saved_pages(source):
        shutil.copytree(opened.saved_pages_of(source), saving.saved_pages_of(source))
    notes = [note for note in new_game(saving) if note.level == "warning"]
    said = "The game is saved. From now on its count goes by what you record."
    return go(here(game=path.parent.name), said, *notes)
