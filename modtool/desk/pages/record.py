"""Recording what has happened: one view for all the forms of record_forms.py."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.activity.absences import read_when
from modtool.app.flow import typed_deadline
from modtool.app.open_game import OpenGame
from modtool.app.places import placement
from modtool.app.plans import Plan
from modtool.desk.counting import FORMATS, as_asked, chosen, may_choose_format, typed_post
from modtool.desk.flow import at_once, previewed
from modtool.desk.forms import beside, number, posted, required, ticked, typed
from modtool.desk.record_forms import CAUSES, FORMS, GROUPS, RecordField, RecordForm
from modtool.desk.routes import game_page, here
from modtool.errors import ModtoolError, Outage
from modtool.game.model import Game
from modtool.game.name_lists import words_in
from modtool.game.state import END_DAY, EXTEND, NO_LYNCH
from modtool.notes import Fix, fix, info, secret
from modtool.render.words import words_for

_MOST = {"vote_weight": 100, "number": 1000, "day": 1000}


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
    with _blame(form):
        plan = form.job(opened, **given)
    plan = _hushed(plan) if form.is_secret else plan
    then = here() if typed("back") == "now" else _page_after(form)
    if plan.outgoing or plan.notes or plan.objections:
        return previewed(plan, opened, form.title, then=then)
    return at_once(plan, opened, then)


for _name in FORMS:
    game_page(f"record/{_name}", jobs=[f"record {_name}"])(partial(record_form, _name))


def _of_house_rules(game: Game) -> Iterator[Fix]:
    if game.rules.confirmations != "off":
        yield fix("Who has confirmed", "record done")
    if game.rules.surrender != "off":
        yield fix("A surrender", "record surrender")
    if game.rules.howls:
        yield fix("A howl", "record howl")


def _page_after(form: RecordForm) -> str:
    if form.then == "day":
        return here("day", day=typed("day"), thread=typed("thread"))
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


def _blame(form: RecordForm) -> AbstractContextManager[None]:
    if form.is_secret:
        return _refusing_in_secret()
    return beside(form.blamed) if form.blamed else nullcontext()


@contextmanager
def _refusing_in_secret() -> Iterator[None]:
    try:
        yield
    except Outage:
        raise
    except ModtoolError as error:
        why = secret(str(error), *error.fixes)
        raise ModtoolError("That was not recorded. The reason may give a role away.", notes=[why]) from None


def _hushed(plan: Plan) -> Plan:
    told = (replace(note, level="secret") if note.level == "info" else note for note in plan.once_committed)
    return replace(plan, once_committed=(info("Recorded."), *told))
