"""The game file: its recorded steps, taking the last one back, and its mistakes."""

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app import game_file
from modtool.app.open_game import OpenGame
from modtool.app.plans import Stale
from modtool.app.steps import listed, listed_steps
from modtool.desk.flow import go, require_fresh
from modtool.desk.forms import posted, typed
from modtool.desk.routes import game_page, here
from modtool.desk.state import desk
from modtool.files import read_text
from modtool.game.journal import lost_steps
from modtool.host.log import is_running
from modtool.notes import info, warning


@game_page("steps")
def steps(opened: OpenGame) -> ResponseReturnValue:
    return render_template("steps.html", steps=listed_steps(read_text(opened.path))[::-1])


@game_page("undo", jobs=["undo"])
def undo(opened: OpenGame) -> ResponseReturnValue:
    if not listed_steps(read_text(opened.path)):
        return go(here("steps"))
    coming = game_file.undo_preview(opened)
    step = listed(coming.step)
    basis = desk().digest(repr(coming))
    if not posted():
        return render_template("undo.html", step=step, coming=coming, basis=basis, has_host=is_running(opened.records))
    require_fresh(opened)
    if typed("basis") != basis:
        raise Stale("Some of this step's texts have been sent since you looked, so nothing was taken back.")
    game_file.undo(opened, previewed=coming)
    told = [info(f"Taken back: {step.public_summary}.")]
    if coming.gone_out:
        told.append(warning("What had gone out cannot be called back. Tell the players. The outbox lists it."))
    return go(here("steps"), told)


@game_page("check", jobs=["check"])
def check(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        require_fresh(opened)
        mend = game_file.forget_lost_steps if typed("lost") == "forget" else game_file.restore_lost_steps
        mend(opened)
        return go(here("check"), [info("Noted." if typed("lost") == "forget" else "The steps are back.")])
    lost = [listed(step) for step in lost_steps(opened.records)]
    return render_template("check.html", lost=lost, notes=[] if lost else game_file.check(opened))
