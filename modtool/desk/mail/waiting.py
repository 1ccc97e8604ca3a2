"""One list of all that waits for the moderator's answer, and their own words to a player."""

from dataclasses import replace

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.activity.requests import unanswered
from modtool.app.core.loader import Scope, load_what_there_is
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import thread_in_play
from modtool.app.mail import passed_on
from modtool.app.mail.passed_on import PassedOn
from modtool.app.plans import Stale, sending
from modtool.desk.core.flow import go, previewed
from modtool.desk.core.forms import number, posted, required, typed
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate
from modtool.errors import ModtoolError
from modtool.host.log import is_running
from modtool.host.open_question import open_question

_GATE = Gate("To answer", "Who has written to you, and when, can tell a role.", "Show what waits for an answer")


@game_page("to-answer", gate=_GATE)
def waiting(opened: OpenGame) -> ResponseReturnValue:
    found, problem = passed_on.still_waiting(opened), None
    try:
        found += _not_passed_on(opened)
    except ModtoolError as error:
        problem = error
    if posted() and not typed("change"):
        return _tell(opened) if typed("do") == "tell" else _settle(opened, found)
    view = {"question": open_question(opened), "is_running": is_running(opened.records), "problem": problem}
    return render_template("waiting.html", game=opened.game, asked=sorted(found, key=lambda one: one.time), **view)


def _not_passed_on(opened: OpenGame) -> list[PassedOn]:
    """The requests in the thread that no host has seen, and no moderator has answered there."""
    game = opened.game
    if not (game.thread and game.players) or is_running(opened.records):
        return []
    seen = {(one.sender, one.post) for one in passed_on.all_passed_on(opened)}
    requests = unanswered(load_what_there_is(opened, Scope(recheck=False)).chronicle)
    new = (one for one in requests if (one.post.author, one.post.number) not in seen)
    return passed_on.numbered(opened, (passed_on.of_requests(opened, [one], thread_in_play(game)) for one in new))


def _settle(opened: OpenGame, found: list[PassedOn]) -> ResponseReturnValue:
    asked = next((one for one in found if one.number == number("asked")), None)
    if asked is None:
        raise Stale("That has been answered meanwhile, so nothing was sent.")
    if typed("do") == "drop":
        passed_on.store(opened, [replace(asked, needs_no_answer=True)])
        return go(here("to-answer", secrets=True), "It is off the list.")
    words = required(f"words-{asked.number}")
    passed_on.store(opened, [asked])
    plan = sending(opened, [passed_on.answer(opened, asked, words, once="")])
    title = f"Answer {asked.sender}"
    return previewed(plan, opened, title, then=here("to-answer", secrets=True))


def _tell(opened: OpenGame) -> ResponseReturnValue:
    name, words = opened.game.state.seat_named(required("player")).name, required("words")
    plan = sending(opened, [passed_on.to_a_player(opened, name, words, [], once=len(opened.game.events))])
    return previewed(plan, opened, f"Write to {name}", then=here("to-answer", secrets=True))
