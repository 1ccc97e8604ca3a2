"""The running night: who has acted, and entering, correcting and ruling on actions."""

from dataclasses import replace
from typing import Any

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.kept import period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.mail.inbox import read_inbox
from modtool.app.night.tonight import Tonight, keep_pasted, keep_picked, keep_ruling, tonight, withdraw
from modtool.app.plans import Stale
from modtool.desk.core.flow import go
from modtool.desk.core.forms import FieldMistake, beside, posted, required, ticked, typed, uploaded
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate, secrets_asked
from modtool.errors import ModtoolError
from modtool.game.events.night import Dawn
from modtool.game.model import Game
from modtool.notes import Note, info, warning
from modtool.phrasebook import verbatim
from modtool.times import show_time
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


def night_gate(why: str, button: str) -> Gate:
    return Gate("Night", why, button, "night_base.html", when=lambda game: game.state.takes_night_actions)


_ACTIONS = night_gate("Even who has acted would give roles away, so nothing is here until you ask.", "Show the actions")
_RULINGS = night_gate("What can be ruled on depends on the roles, and on what was sent.", "Show the rulings")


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
        return go(within_night() + _anchor(opened.game, typed("player")))
    if not opened.game.state.takes_night_actions:
        return closed_night(opened)
    notes = look_in_inbox(opened)
    return night_page("night.html", opened, tonight(opened), notes=notes, live_seconds=60)


@game_page("night/paste")
def paste(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        return go(within_night(), [info(verbatim(keep_box_or_file(opened, _period(), "actions")))])
    if not opened.game.state.takes_night_actions:
        return closed_night(opened)
    return render_template("night_paste.html", period=period_of(opened.game))


@game_page("night/rulings", gate=_RULINGS)
def rulings(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        kind, player = required("kind"), required("player")
        with beside("words" if typed("words") or kind in ("result", "tell") else "player"):
            keep_ruling(opened, _period(), kind, player, typed("verb") or "", typed("words") or "")
        return go(within_night(), [info(verbatim("Your ruling is kept."))])
    if not opened.game.state.takes_night_actions:
        return closed_night(opened)
    kinds = [(kind, *RULINGS[kind]) for kind in RULINGS if kind in mechanics_of(opened.game).rulings]
    return night_page("night_rulings.html", opened, tonight(opened), kinds=kinds)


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
        return go(within_night(), [info(verbatim("It is corrected. The old words are kept, and no longer count."))])
    if not opened.game.state.takes_night_actions:
        return go(within_night())
    now = tonight(opened)
    entry = next((entry for entry in now.entries if entry.submission.id == typed("entry")), None)
    if entry is None:
        return go(within_night(), [warning(verbatim("That is not among tonight's actions."))])
    seat = next((seat for seat in now.seats if entry in seat.entries), None)
    return night_page("night_correct.html", opened, now, entry=entry, seat=seat)


def within_night(path: str = "night", **query: Any) -> str:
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


def closed_night(opened: OpenGame, *, is_stale: bool = False) -> str:
    game = opened.game
    return render_template("night_closed.html", game=game, is_stale=is_stale, has_dawned=bool(game.events_of(Dawn)))


def look_in_inbox(opened: OpenGame) -> list[Note]:
    """Reads new PMs. A failure is only a warning, so that what is already kept can still be seen."""
    try:
        return read_inbox(replace(opened, inbox=True)) if opened.venue else []
    except ModtoolError as error:
        return [warning("night.inbox-unread", *error.fixes, error=error.message)]


def night_page(template: str, opened: OpenGame, now: Tonight, **view: object) -> str:
    """Draws a page of the night, once its secrets were asked for."""
    game = opened.game
    return render_template(
        template,
        game=game,
        now=now,
        period=period_of(game),
        living=[seat.name for seat in now.seats],
        within_night=within_night,
        show_time=lambda time: show_time(time, game.rules.zone),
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
