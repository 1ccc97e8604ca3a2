"""What players may do under table settings: howl, surrender, and say that they are done."""

from dataclasses import replace

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app import record_phases, record_players
from modtool.app.confirmations import newly_done
from modtool.app.inbox import read_inbox
from modtool.app.open_game import OpenGame
from modtool.app.plans import Plan
from modtool.desk.flow import at_once, previewed
from modtool.desk.forms import beside, posted, required, secrets_asked, ticked
from modtool.desk.routes import game_page, here
from modtool.errors import ModtoolError
from modtool.notes import info


@game_page("record/howl", jobs=["record howl"])
def howl(opened: OpenGame) -> ResponseReturnValue:
    """Whoever is named in the form is a wolf, so the form itself is a secret."""
    if posted() and secrets_asked():
        player, message = required("player"), required("message")
        with beside("player"):
            plan = record_players.howl(opened, player, message)
        return previewed(plan, opened, "A howl")
    return render_template("howl.html", game=opened.game)


@game_page("record/surrender", jobs=["record surrender"])
def surrender(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        with beside("player"):
            plan = record_players.surrender(opened, required("player"))
        is_public = opened.game.rules.surrender == "public"
        return previewed(plan, opened, "A surrender") if is_public else at_once(_in_secret(plan), opened)
    return render_template("surrender.html", game=opened.game)


@game_page("record/done", jobs=["record done"])
def done(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        opened = replace(opened, inbox=ticked("inbox"))
        notes = read_inbox(opened) if opened.inbox else []
        players = newly_done(opened, request.form.getlist("players"))
        if not players:
            raise ModtoolError("Nobody new has said that they are done, so nothing was recorded.", notes=notes)
        plan = record_phases.done(opened, players)
        is_public = opened.game.rules.confirmations == "public"
        plan = plan if is_public else _in_secret(plan)
        plan = replace(plan, once_committed=(*plan.once_committed, *notes))
        return at_once(
            plan, opened, here() if opened.ledger.preview(plan.events).state.all_done else here("record/done")
        )
    return render_template("done.html", game=opened.game)


def _in_secret(plan: Plan) -> Plan:
    told = [replace(note, level="secret") for note in plan.once_committed]
    return replace(plan, once_committed=(info("That is recorded."), *told))
