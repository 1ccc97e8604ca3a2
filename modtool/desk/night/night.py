"""The running night: entering, correcting and ruling on actions, answering them, and the dawn."""

from dataclasses import replace
from typing import Any

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.flow import typed_deadline
from modtool.app.core.kept import period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.mail.inbox import read_inbox
from modtool.app.night.resolve import end_night, night_again
from modtool.app.night.tonight import Tonight, answers_due, keep_pasted, keep_picked, keep_ruling, tonight, withdraw
from modtool.app.plans import Plan, Stale, sending
from modtool.desk.core.counting import as_asked, chosen, formats_for
from modtool.desk.core.flow import attempted, go, previewed
from modtool.desk.core.forms import FieldMistake, beside, posted, required, ticked, typed, uploaded
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate, secrets_asked
from modtool.desk.core.showing import PHRASEBOOK
from modtool.errors import ModtoolError
from modtool.game.events.night import Dawn
from modtool.game.model import Game
from modtool.notes import Note, fix, info, question, warning
from modtool.phrasebook import verbatim
from modtool.render.night_report import account_sections
from modtool.variants import mechanics_of

RULINGS = {
    "force": ("Force", "Their action works on the target that they named, whatever stands in its way."),
    "cancel": ("Cancel", "Their action does not happen, and spends no use."),
    "allow": ("Allow", "Their action counts, although it is late or breaks a limit."),
    "kill": ("Kill", "They die, and so does their lover."),
    "save": ("Save", "They survive everything tonight."),
    "result": ("Give a result", "They read your words in place of their result. Use it for a role dealt as text."),
    "tell": ("Tell", "They read your words, as well as any result."),
    "first": ("Dies first", "Of those who die together, they count as the first."),
}
_TOO_SOON = info(verbatim("No deadline has passed. The preview says whether anyone has yet to act."))


def _gate(why: str, button: str) -> Gate:
    return Gate("Night", why, button, "night_base.html", when=lambda game: game.state.takes_night_actions)


_ACTIONS = _gate("Even who has acted would give roles away, so nothing is here until you ask.", "Show the actions")
_RULINGS = _gate("What can be ruled on depends on the roles, and on what was sent.", "Show the rulings")
_ANSWERS = _gate(
    "A short PM lets each player catch a mistake before dawn. It gives no result, but who gets one is a secret.",
    "Show the answers",
)


@game_page("night", jobs=["night"], gate=_ACTIONS)
def night(opened: OpenGame) -> ResponseReturnValue:
    if ticked("again"):
        return go(here("night/again"))
    if ticked("open_day"):
        return go(here("night/dawn"))
    if posted():
        if ticked("pick"):
            _keep_picked(opened)
        else:
            withdraw(opened, _period(), required("entry"), withdrawn=not ticked("put_back"))
        return go(_within_night() + _anchor(opened.game, typed("player")))
    if not opened.game.state.takes_night_actions:
        return _closed_night(opened)
    notes = look_in_inbox(opened)
    return _night_page("night.html", opened, tonight(opened), notes=notes, live_seconds=60)


@game_page("night/paste")
def paste(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        return go(_within_night(), keep_box_or_file(opened, _period(), "actions"))
    if not opened.game.state.takes_night_actions:
        return _closed_night(opened)
    return render_template("night_paste.html", period=period_of(opened.game))


@game_page("night/rulings", gate=_RULINGS)
def rulings(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        kind, player = required("kind"), required("player")
        with beside("words" if typed("words") or kind in ("result", "tell") else "player"):
            keep_ruling(opened, _period(), kind, player, typed("verb") or "", typed("words") or "")
        return go(_within_night(), "Your ruling is kept.")
    if not opened.game.state.takes_night_actions:
        return _closed_night(opened)
    kinds = [(kind, *RULINGS[kind]) for kind in RULINGS if kind in mechanics_of(opened.game).rulings]
    return _night_page("night_rulings.html", opened, tonight(opened), kinds=kinds)


@game_page("night/correct", gate=_ACTIONS)
def correct(opened: OpenGame) -> ResponseReturnValue:
    """Puts another action in an entry's place. The new one is kept first, so a refused one withdraws nothing."""
    if posted():
        if ticked("pick"):
            _keep_picked(opened)
        else:
            with beside("line"):
                keep_pasted(opened, _period(), required("line"), "That")
        withdraw(opened, _period(), required("entry"))
        return go(_within_night(), "It is corrected. The old words are kept, and no longer count.")
    if not opened.game.state.takes_night_actions:
        return go(_within_night())
    now = tonight(opened)
    entry = next((entry for entry in now.entries if entry.submission.id == typed("entry")), None)
    if entry is None:
        return go(_within_night(), warning(verbatim("That is not among tonight's actions.")))
    seat = next((seat for seat in now.seats if entry in seat.entries), None)
    return _night_page("night_correct.html", opened, now, entry=entry, seat=seat)


def _within_night(path: str = "night", **query: Any) -> str:
    """The address of one of the night's pages. Secrets that were asked for stay shown there."""
    return here(path, secrets=secrets_asked(), **query)


def keep_box_or_file(opened: OpenGame, period: str, box: str) -> str:
    """Keeps what was pasted into that box, or uploaded beside it, and says so."""
    with beside("file"):
        file = uploaded("file")
    if bool(file) == bool(typed(box)):
        raise FieldMistake(box, "Paste something or choose a file, one at a time.")
    with beside("file" if file else box):
        keep_pasted(opened, period, file or required(box), "That file" if file else "What you pasted")
    return "That is kept. Check what was made of it."


def _closed_night(opened: OpenGame, *, is_stale: bool = False) -> str:
    game = opened.game
    return render_template("night_closed.html", game=game, is_stale=is_stale, has_dawned=bool(game.events_of(Dawn)))


def look_in_inbox(opened: OpenGame) -> list[Note]:
    """Reads new PMs. A failure is only a warning, so that what is already kept can still be seen."""
    try:
        return read_inbox(replace(opened, inbox=True)) if opened.venue else []
    except ModtoolError as error:
        return [warning("night.inbox-unread", *error.fixes, error=error.message)]


def _night_page(template: str, opened: OpenGame, now: Tonight, **view: object) -> str:
    """Draws a page of the night, once its secrets were asked for."""
    game = opened.game
    return render_template(
        template,
        game=game,
        now=now,
        period=period_of(game),
        living=[seat.name for seat in now.seats],
        within_night=_within_night,
        **view,
    )


def _anchor(game: Game, player: str | None) -> str:
    """The part of an address that scrolls to a player's row."""
    names = [seat.name for seat in game.state.living]
    return f"#seat-{names.index(player)}" if player in names else ""


def _period() -> str:
    if (period := typed("period")) is None:
        raise Stale("That page was out of date, so its button did nothing.")
    return period


def _keep_picked(opened: OpenGame) -> None:
    look_in_inbox(opened)  # so that a PM which came before this cannot pass for a later one
    player, picked = request.form.get("player", ""), request.form.getlist("picked")
    keep_picked(opened, _period(), player, typed("verb") or "", picked, typed("words") or "")


@game_page("night/answers", gate=_ANSWERS)
def answers(opened: OpenGame) -> ResponseReturnValue:
    if not opened.game.state.takes_night_actions:
        return _closed_night(opened)
    notes = [] if posted() else look_in_inbox(opened)
    now = tonight(opened)
    due = answers_due(opened, now)
    if posted():
        picked = [text for text in due if text.key in request.form.getlist("answer")]
        if not picked:
            raise ModtoolError("Tick at least one answer.")
        return previewed(sending(opened, picked), opened, "Answer the players", then=_within_night())
    return _night_page("night_answers.html", opened, now, due=due, notes=notes)


@game_page("night/dawn")
def dawn(opened: OpenGame) -> ResponseReturnValue:
    if not opened.game.state.takes_night_actions:
        return _closed_night(opened, is_stale=request.method == "POST")
    if posted():
        return _preview_dawn(opened)
    if not secrets_asked():
        return render_template("night_dawn.html", period=period_of(opened.game), formats=formats_for(opened))
    notes = look_in_inbox(opened)
    return _night_page("night_dawn.html", opened, tonight(opened), notes=notes, formats=formats_for(opened))


@game_page("night/again")
def again(opened: OpenGame) -> ResponseReturnValue:
    if not opened.game.events_of(Dawn) and not opened.game.state.takes_night_actions:
        return go(_within_night())
    if posted():
        plan = night_again(opened, chosen("format", formats_for(opened)), story=typed("story"))
        return previewed(plan, opened, "The last night's texts", records=False)
    return render_template("night_again.html", formats=formats_for(opened))


def _preview_dawn(opened: OpenGame) -> ResponseReturnValue:
    if typed("period") != period_of(opened.game):
        raise Stale("That night, or that round of it, is over, so the button did nothing.")
    reads_inbox = opened.venue and not ticked("offline")
    notes = read_inbox(replace(opened, inbox=True), thorough=True) if reads_inbox else []
    game, report = opened.game, tonight(opened).report
    deadline = typed("deadline") if ticked("open_day") else None
    with beside("deadline"):
        _, about_deadline = typed_deadline(deadline or "none", game.rules, opened.now())
    opened, format = as_asked(opened), chosen("format", formats_for(opened))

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
        sections=account_sections(report, opened.game, opened.renderer("text"), PHRASEBOOK.words),
    )
