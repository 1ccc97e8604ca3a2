"""The forms under Record: one for each job that is declared in app/record."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.activity.absences import read_when
from modtool.app.core.flow import typed_deadline
from modtool.app.core.open_game import OpenGame
from modtool.app.mail.inbox import read_inbox
from modtool.app.plans import Plan
from modtool.app.record import Job, Parameter, all_jobs
from modtool.app.record.effects import changes_outcome
from modtool.app.record.places import placement
from modtool.desk.core.counting import as_asked, chosen, formats_for, typed_post
from modtool.desk.core.flow import at_once, go, in_secret, previewed
from modtool.desk.core.forms import beside, number, posted, required, ticked, typed
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate, secrets_asked
from modtool.game.events import Event
from modtool.game.model import Game
from modtool.game.name_lists import words_in
from modtool.game.state import END_DAY, EXTEND, NO_LYNCH
from modtool.notes import Note
from modtool.render.words import words_for

_WHY_SECRET = "The players are not told who does this, or who may."


@game_page("record", jobs=["record"])
def record(opened: OpenGame) -> ResponseReturnValue:
    groups: dict[str, list[Job]] = {}
    for job in all_jobs().values():
        if job.is_allowed(opened.game.rules):
            groups.setdefault(job.group, []).append(job)
    return render_template("record.html", groups=groups)


def record_form(job: Job, opened: OpenGame) -> ResponseReturnValue:
    game, formats = opened.game, formats_for(opened) if job.texts else ()
    if not posted():
        return render_template("record_form.html", job=job, game=game, options=_options(game), formats=formats)
    if job.reads:
        opened = as_asked(opened) if job.reads == "thread" else replace(opened, inbox=ticked("inbox"))
    of_the_inbox = [in_secret(note) for note in read_inbox(opened)] if opened.inbox else []
    given = {one.name: _value(one, job, opened) for one in job.parameters}
    if formats:
        given["format"] = chosen("format", formats)
    with beside(job.blamed) if job.blamed else nullcontext():
        plan = job.plan(opened, given)
    plan = replace(plan, once_committed=(*plan.once_committed, *of_the_inbox))
    then = _page_after(job, opened, plan)
    if not (plan.events or plan.outgoing):
        return go(then, *plan.notes, *plan.once_committed)
    has_warning = changes_outcome(plan) or any(note.level != "secret" for note in plan.notes)
    if not (job.texts or plan.outgoing or plan.objections or has_warning):
        return at_once(plan, opened, then)
    may_tell_story = game.stories and any(text.states == "phase" for text in plan.outgoing)
    if job.is_secret(game.rules) or (job.texts == "public" and not may_tell_story) or not (job.texts or plan.outgoing):
        return previewed(plan, opened, job.title, then=then, is_public=True)  # a secret form is behind its gate
    return previewed(plan, opened, job.title, then=then, openly=_of_the_first_event(opened, plan, given.get("post")))


def _is_secret(job: Job, game: Game) -> bool:
    return job.is_secret(game.rules)


for _job in all_jobs().values():
    _gate = Gate(_job.title, _WHY_SECRET, "Show the form", when=partial(_is_secret, _job))
    game_page(f"record/{_job.name}", jobs=[f"record {_job.name}"], gate=_gate)(partial(record_form, _job))


def _of_the_first_event(opened: OpenGame, plan: Plan, post: int | None) -> list[Note]:
    """The notes on what was typed, without what follows from it by a role, such as a lover's death."""
    first = [event for event in plan.events[:1] if isinstance(event, Event)]
    effects = placement(opened, post).recording(first, "").notes if first else ()
    warnings = (replace(note, fixes=()) for note in plan.once_committed if note.level == "warning")
    return [*(note for note in effects if note.level != "secret"), *warnings]


def _page_after(job: Job, opened: OpenGame, plan: Plan) -> str:
    """The page that shows what came of the job."""
    if typed("back") == "now":
        return here()
    if job.is_about_a_count:
        keeps_secrets = secrets_asked() and not job.is_secret(opened.game.rules)
        return here("day", day=typed("day"), thread=typed("thread"), secrets=keeps_secrets)
    if job.name == "done" and not opened.ledger.preview(plan.events).state.all_done:
        return here("record/done", secrets=secrets_asked())
    return here("activity" if job.name == "away" else "")


def _options(game: Game) -> dict[str, list[tuple[str, str]]]:
    """The entries for each kind of parameter that lists players. They are the same whatever the roles are."""
    words, state = words_for(game.rules), game.state
    living = [(seat.name, seat.name) for seat in state.living]
    dead = [(seat.name, f"{seat.name} (dead)") for seat in state.seats if not seat.alive]
    no_lynch = (NO_LYNCH, words.no_lynch)
    return {
        "living": living,
        "seat": [*living, *dead],
        "target": [*living, no_lynch],
        "ballot": [*living, *dead, no_lynch, (END_DAY, "Ending the day"), (EXTEND, "Extending the day")],
    }


def _value(one: Parameter, job: Job, opened: OpenGame) -> Any:
    """What its field holds, as the job's function takes it."""
    name = one.name
    text = required(name) if one.place == "required" else typed(name)
    match one.kind:
        case "tick":
            return ticked(name)
        case "number":
            return number(name, one.most)
        case "modifiers":
            return words_in([text or ""])
        case "players":
            return request.form.getlist(name)
        case "choice":
            return chosen(name, one.choices.items())
        case "post":
            return _post(name, job, opened)
        case "deadline" if text:
            with beside(name):
                typed_deadline(text, opened.game.rules, opened.now())
        case "date" if text:
            with beside(name):
                read_when(text, opened.game.rules, opened.now(), end=False)
    return text


def _post(name: str, job: Job, opened: OpenGame) -> int | None:
    """The post's number. It is looked up here too, so that one which does not exist is blamed on its own field."""
    post = typed_post(opened, name, opens_a_day=job.name == "day")
    if post is not None and job.name not in ("day", "ruling"):  # those two may mean another thread than today's
        with beside(name):
            _ = placement(opened, post).place
    return post
