"""The game file: its recorded steps, taking the last one back, and its mistakes."""

from contextlib import suppress

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.mail.sending import commit_and_send
from modtool.app.plans import Stale, commit, sending
from modtool.app.review import game_file, putting_right
from modtool.app.review.steps import ListedStep, listed, listed_steps
from modtool.desk.core.flow import go, require_fresh, tell, tell_how_it_went
from modtool.desk.core.forms import posted, typed
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate, secrets_asked
from modtool.desk.core.state import desk
from modtool.desk.core.versions import is_public
from modtool.errors import ModtoolError
from modtool.files import read_text
from modtool.game.ledger import lost_steps
from modtool.notes import fix, warning
from modtool.phrasebook import verbatim


@game_page("steps", knows_secrets=True)
def steps(opened: OpenGame) -> ResponseReturnValue:
    return render_template("steps.html", steps=_in_sight(listed_steps(read_text(opened.path)), opened)[::-1])


@game_page("undo", jobs=["undo"], gate=Gate("Undo the last step", "It may be a secret one.", "Show the last step"))
def undo(opened: OpenGame) -> ResponseReturnValue:
    if not listed_steps(read_text(opened.path)):
        return go(here("steps"), "There is no step to undo.")
    coming = game_file.undo_preview(opened)
    step = listed(coming.step)
    basis = desk().digest(repr(coming))
    if not posted():
        notes = []
        with suppress(ModtoolError):  # a step is taken back from a faulty file too
            notes = list(putting_right.taking_back(opened, step.heading).unlearnable)
        is_announced = step.ends_a_phase and any(text.recipient is None for text in coming.gone_out)
        return render_template("undo.html", step=step, coming=coming, basis=basis, notes=notes, holds=is_announced)
    require_fresh(opened)
    if typed("basis") != basis:
        raise Stale("Some of this step's texts have been sent since you looked, so nothing was taken back.")
    game_file.undo(opened, previewed=coming)
    tell(f"Taken back: {step.summary if is_public(step, opened) else 'a secret step'}.")
    if typed("hold") and (wrong := putting_right.wrong_announcement(after := opened.reopened())):
        return _held(after, wrong)
    if coming.gone_out:
        tell(warning(verbatim("What had gone out cannot be called back. Tell the players. The outbox lists it.")))
    return go(here("steps"))


def _held(opened: OpenGame, wrong: Receipt) -> ResponseReturnValue:
    """Tells the thread to wait, and leads to the page that takes the correction."""
    plan = sending(opened, filter(None, [putting_right.hold_notice(opened, wrong)]))
    tell("Now put right what was wrong, and end the phase again. Its preview says whose news changes.")
    if opened.can_post:
        tell_how_it_went(commit_and_send(opened, plan, lambda _: None))
    else:
        commit(opened, plan, offered=True)
        tell(warning(verbatim("First tell the thread to wait."), fix("Copy that post", "send")))
    return go(here("night" if opened.game.state.phase == "night" else "day"))


@game_page("check", jobs=["check"], knows_secrets=True)
def check(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        require_fresh(opened)
        mend = game_file.forget_lost_steps if typed("lost") == "forget" else game_file.restore_lost_steps
        mend(opened)
        return go(here("check"), "Noted." if typed("lost") == "forget" else "The steps are back.")
    lost = [listed(step) for step in lost_steps(opened.records)]
    notes = [] if lost else game_file.check(opened)
    return render_template("check.html", has_lost=bool(lost), lost=_in_sight(lost, opened), notes=notes)


def _in_sight(steps: list[ListedStep], opened: OpenGame) -> list[ListedStep]:
    return [step for step in steps if secrets_asked() or is_public(step, opened)]
