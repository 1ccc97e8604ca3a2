"""Recording what has happened: one view for all the forms of record_forms.py."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.activity.absences import read_when
from modtool.app.core.flow import typed_deadline
from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan
from modtool.app.record.effects import changes_outcome
from modtool.app.record.places import placement
from modtool.desk.core.counting import FORMATS, as_asked, chosen, may_choose_format, typed_post
from modtool.desk.core.flow import at_once, previewed
from modtool.desk.core.forms import beside, number, posted, required, ticked, typed
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate, secrets_asked
from modtool.desk.record.record_forms import CAUSES, FORMS, GROUPS, RecordField, RecordForm
from modtool.game.events import Event
from modtool.game.model import Game
from modtool.game.name_lists import words_in
from modtool.game.state import END_DAY, EXTEND, NO_LYNCH
from modtool.notes import Fix, Note, fix
from modtool.render.words import words_for

_MOST = {"vote_weight": 100, "number": 1000, "day": 1000}
_WHY_SECRET = "Who does this, and whether they may, gives a role away."


@game_page("record", jobs=["record"])
def record(opened: OpenGame) -> ResponseReturnValue:
    return render_template("record.html", groups=GROUPS, others=list(_of_house_rules(opened.game)))


def record_form(name: str, opened: OpenGame) -> ResponseReturnValue:
    form, game = FORMS[name], opened.game
    if not posted():
        return render_template(
            "record_form.html",
            form=form,
            options=_options(game),
            formats=FORMATS if form.has_text and may_choose_format(opened) else (),
            needs_thread=name == "day" and game.rules.day_threads,
        )
    opened = as_asked(opened) if form.thread else opened
    given = {field.name: _value(field, name, opened) for field in form.fields}
    if form.has_text and may_choose_format(opened):
        given["format"] = chosen("format", FORMATS)
    with beside(form.blamed) if form.blamed else nullcontext():
        plan = form.job(opened, **given)
    then = here() if typed("back") == "now" else _page_after(form)
    has_warning = changes_outcome(plan) or any(note.level != "secret" for note in plan.notes)
    if not (plan.outgoing or plan.objections or has_warning):
        return at_once(plan, opened, then)
    openly = _of_the_first_event(opened, plan, given.get("post")) if form.reveals else ()
    return previewed(plan, opened, form.title, then=then, is_public=not form.reveals, openly=openly)


for _name, _form in FORMS.items():
    _gate = Gate(_form.title, _WHY_SECRET, "Show the form") if _form.is_secret else None
    game_page(f"record/{_name}", jobs=[f"record {_name}"], gate=_gate)(partial(record_form, _name))


def _of_the_first_event(opened: OpenGame, plan: Plan, post: int | None) -> list[Note]:
    """The notes on what was typed, without what follows from it by a role, such as a lover's death."""
    first = [event for event in plan.events[:1] if isinstance(event, Event)]
    effects = placement(opened, post).recording(first, "").notes if first else ()
    warnings = (replace(note, fixes=()) for note in plan.once_committed if note.level == "warning")
    return [*(note for note in effects if note.level != "secret"), *warnings]


def _of_house_rules(game: Game) -> Iterator[Fix]:
    if game.rules.confirmations != "off":
        yield fix("Who has confirmed", "record done")
    if game.rules.surrender != "off":
        yield fix("A surrender", "record surrender")
    if game.rules.howls:
        yield fix("A howl", "record howl")


def _page_after(form: RecordForm) -> str:
    if form.then == "day":
        return here("day", day=typed("day"), thread=typed("thread"), secrets=secrets_asked() and not form.is_secret)
    return here(form.then)


def _options(game: Game) -> dict[str, list[tuple[str, str]]]:
    """For each kind of field that is a list. They are the same whatever the roles are."""
    words, state = words_for(game.rules), game.state
    living = [(seat.name, seat.name) for seat in state.living]
    dead = [(seat.name, f"{seat.name} (dead)") for seat in state.seats if not seat.alive]
    no_lynch = (NO_LYNCH, words.no_lynch)
    return {
        "living": living,
        "seat": [*living, *dead],
        "target": [*living, no_lynch],
        "ballot": [*living, *dead, no_lynch, (END_DAY, "Ending the day"), (EXTEND, "Extending the day")],
        "cause": CAUSES,
    }


def _value(field: RecordField, job: str, opened: OpenGame) -> Any:
    name = field.name
    text = required(name) if field.is_required else typed(name)
    match field.kind:
        case "tick":
            return ticked(name)
        case "number":
            return number(name, _MOST[name])
        case "modifiers":
            return words_in([text or ""])
        case "cause":
            return chosen(name, CAUSES)
        case "post":
            return _post(name, job, opened)
        case "deadline" if text:
            with beside(name):
                typed_deadline(text, opened.game.rules, opened.now())
        case "date" if text:
            with beside(name):
                read_when(text, opened.game.rules, opened.now(), end=False)
    return text


def _post(name: str, job: str, opened: OpenGame) -> int | None:
    """Placed once here, so that a post which does not exist is blamed on its own field."""
    post = typed_post(opened, name, opens_a_day=job == "day")
    if post is not None and job not in ("day", "ruling"):  # those two may mean another thread than today's
        with beside(name):
            _ = placement(opened, post).place
    return post
