"""What the night sends: answers to the players' actions, and the dawn."""

from dataclasses import replace

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.flow import typed_deadline
from modtool.app.core.kept import period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.mail.inbox import read_inbox
from modtool.app.night.resolve import end_night, night_again
from modtool.app.night.tonight import answers_due, tonight
from modtool.app.plans import Plan, Stale, sending
from modtool.desk.core.counting import FORMATS, as_asked, chosen, may_choose_format
from modtool.desk.core.flow import attempted, go, previewed
from modtool.desk.core.forms import beside, posted, ticked, typed
from modtool.desk.core.routes import game_page
from modtool.desk.core.secrecy import secrets_asked
from modtool.desk.core.showing import PHRASEBOOK
from modtool.desk.night.night import closed_night, look_in_inbox, night_gate, night_page, within_night
from modtool.errors import ModtoolError
from modtool.game.events.night import Dawn
from modtool.notes import fix, info, question
from modtool.phrasebook import verbatim
from modtool.render.night_report import account_sections
from modtool.variants import mechanics_of

_ANSWERS = night_gate(
    "A short PM lets each player catch a mistake before dawn. It gives no result, but who gets one is a secret.",
    "Show the answers",
)
_TOO_SOON = info(verbatim("No deadline has passed. The preview says whether anyone has yet to act."))


@game_page("night/answers", gate=_ANSWERS)
def answers(opened: OpenGame) -> ResponseReturnValue:
    if not opened.game.state.takes_night_actions:
        return closed_night(opened)
    notes = [] if posted() else look_in_inbox(opened)
    now = tonight(opened)
    due = answers_due(opened, now)
    if posted():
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
    if not secrets_asked():
        return render_template("night_dawn.html", period=period_of(opened.game), formats=_formats(opened))
    notes = look_in_inbox(opened)
    return night_page("night_dawn.html", opened, tonight(opened), notes=notes, formats=_formats(opened))


@game_page("night/again")
def again(opened: OpenGame) -> ResponseReturnValue:
    if not opened.game.events_of(Dawn) and not opened.game.state.takes_night_actions:
        return go(within_night())
    if posted():
        plan = night_again(opened, chosen("format", _formats(opened)), story=typed("story"))
        return previewed(plan, opened, "The last night's texts", records=False)
    return render_template("night_again.html", formats=_formats(opened))


def _preview_dawn(opened: OpenGame) -> ResponseReturnValue:
    if typed("period") != period_of(opened.game):
        raise Stale("That night, or that round of it, is over, so the button did nothing.")
    reads_inbox = opened.venue and not ticked("offline")
    notes = read_inbox(replace(opened, inbox=True), thorough=True) if reads_inbox else []
    game, report = opened.game, tonight(opened).report
    deadline = typed("deadline") if ticked("open_day") else None
    with beside("deadline"):
        _, about_deadline = typed_deadline(deadline or "none", game.rules, opened.now())
    opened, format = as_asked(opened), chosen("format", _formats(opened))

    def ending() -> Plan:
        if report.questions:
            asked = (question(one) for one in report.questions if not secrets_asked())
            raise ModtoolError("The night needs you first.", fix("Go to the actions", "night"), notes=[*notes, *asked])
        plan = end_night(opened, report, format, open_day=ticked("open_day"), deadline=deadline, story=typed("story"))
        return replace(plan, notes=(*notes, *plan.notes))

    is_due = game.state.all_done or (game.state.deadline and game.state.deadline <= opened.now())
    return previewed(
        attempted(ending),
        opened,
        f"The end of night {report.night}" if mechanics_of(game).is_last_round(game) else "The end of this round",
        openly=[*about_deadline, *([] if is_due else [_TOO_SOON])],
        template="night_plan.html",
        report=report,
        sections=account_sections(report, PHRASEBOOK.words),
    )


def _formats(opened: OpenGame) -> tuple[tuple[str, str], ...]:
    return FORMATS if may_choose_format(opened) else ()
