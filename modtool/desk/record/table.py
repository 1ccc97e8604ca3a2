"""What players may do under table settings: howl, surrender, and say that they are done."""

from dataclasses import replace

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.mail.inbox import read_inbox
from modtool.app.record import phases, players
from modtool.app.setup.confirmations import newly_done
from modtool.desk.core.flow import at_once, in_secret, previewed
from modtool.desk.core.forms import beside, posted, required, ticked
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate, secrets_asked
from modtool.errors import ModtoolError

_HOWL = Gate("A howl", "The form names a wolf.", "Show the form", when=lambda game: game.rules.howls)
_SURRENDER = Gate(
    "A surrender",
    "The other players are not told.",
    "Show the form",
    when=lambda game: game.rules.surrender == "private",
)
_DONE = Gate(
    "Who is done",
    "Who has said so is a secret in this game.",
    "Show who is done",
    when=lambda game: game.rules.confirmations == "private",
)


@game_page("record/howl", jobs=["record howl"], gate=_HOWL)
def howl(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        player, message = required("player"), required("message")
        with beside("player"):
            plan = players.howl(opened, player, message)
        return previewed(plan, opened, "A howl")
    return render_template("howl.html", game=opened.game)


@game_page("record/surrender", jobs=["record surrender"], gate=_SURRENDER)
def surrender(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        with beside("player"):
            plan = players.surrender(opened, required("player"))
        return previewed(plan, opened, "A surrender") if plan.outgoing else at_once(plan, opened)
    return render_template("surrender.html", game=opened.game)


@game_page("record/done", jobs=["record done"], gate=_DONE)
def done(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        opened = replace(opened, inbox=ticked("inbox"))
        notes = read_inbox(opened) if opened.inbox else []
        players = newly_done(opened, request.form.getlist("players"))
        if not players:
            raise ModtoolError("Nobody new has said that they are done, so nothing was recorded.", notes=notes)
        plan = phases.done(opened, players)
        plan = replace(plan, once_committed=(*plan.once_committed, *map(in_secret, notes)))
        is_last = opened.ledger.preview(plan.events).state.all_done
        return at_once(plan, opened, here() if is_last else here("record/done", secrets=secrets_asked()))
    return render_template("done.html", game=opened.game)
