"""What the night sends: answers to the players' actions, and the dawn."""

from dataclasses import replace

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.flow import typed_deadline
from modtool.app.inbox import read_inbox
from modtool.app.kept import period_of
from modtool.app.night import end_night, night_again
from modtool.app.open_game import OpenGame
from modtool.app.plans import Stale, sending
from modtool.app.tonight import answers_due, tonight
from modtool.desk import night_words
from modtool.desk.counting import FORMATS, as_asked, chosen, may_choose_format
from modtool.desk.flow import go, previewed
from modtool.desk.forms import beside, posted, secrets_asked, ticked, typed
from modtool.desk.pages.night import closed_night, look_in_inbox, night_page, within_night
from modtool.desk.routes import game_page
from modtool.errors import ModtoolError
from modtool.game.events.night import Dawn
from modtool.render.night_report import account_sections


@game_page("night/answers")
def answers(opened: OpenGame) -> ResponseReturnValue:
    if not opened.game.state.takes_night_actions:
        return closed_night(opened)
    notes = [] if posted() else look_in_inbox(opened)
    now = tonight(opened)
    due = answers_due(opened, now)
    if posted() and secrets_asked():
        picked = [text for text in due if text.key in request.form.getlist("answer")]
        if not picked:
            raise ModtoolError("Tick at least one answer.")
        return previewed(sending(opened, picked), opened, "Answer the players", then=within_night())
    return night_page("night_answers.html", opened, now, due=due, notes=notes)


@game_page("night/dawn")
def dawn(opened: OpenGame) -> ResponseReturnValue:
    if not opened.game.state.takes_night_actions:
        return closed_night(opened, is_stale=request.method == "POST")
    if posted():
        return _preview_dawn(opened)
    notes = look_in_inbox(opened)
    now = tonight(opened)
    is_last = now.report.dawn in now.report.events
    return night_page("night_dawn.html", opened, now, notes=notes, is_last=is_last, formats=_formats(opened))


@game_page("night/again")
def again(opened: OpenGame) -> ResponseReturnValue:
    if not opened.game.events_of(Dawn) and not opened.game.state.takes_night_actions:
        return go(within_night())
    if posted():
        plan = night_again(opened, chosen("format", _formats(opened)), story=typed("story"))
        return previewed(plan, opened, "The last night's texts", template="night_preview.html")
    return render_template("night_again.html", formats=_formats(opened))


def _preview_dawn(opened: OpenGame) -> ResponseReturnValue:
    if typed("period") != period_of(opened.game):
        raise Stale("That night, or that round of it, is over, so the button did nothing.")
    reads_inbox = opened.account and not ticked("offline")
    notes = read_inbox(replace(opened, inbox=True), thorough=True) if reads_inbox else []
    report = tonight(opened).report
    if report.questions:
        raise ModtoolError("The night needs you first, so nothing was recorded.")
    deadline = typed("deadline") if ticked("open_day") else None
    with beside("deadline"):
        typed_deadline(deadline or "none", opened.game.rules, opened.now())
    opened = as_asked(opened)
    format = chosen("format", _formats(opened))
    plan = end_night(opened, report, format, open_day=ticked("open_day"), deadline=deadline, story=typed("story"))
    is_last = report.dawn in report.events
    return previewed(
        replace(plan, notes=(*notes, *plan.notes)),
        opened,
        f"The end of night {report.night}" if is_last else "The end of this round",
        template="night_preview.html",
        report=report,
        sections=account_sections(report),
        say=night_words,
    )


def _formats(opened: OpenGame) -> tuple[tuple[str, str], ...]:
    return FORMATS if may_choose_format(opened) else ()
