"""The host: what it did and will do next, its question, and starting and stopping it."""

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import receipts
from modtool.app.plans import Stale
from modtool.desk.core.flow import go, require_fresh
from modtool.desk.core.forms import number, posted, typed
from modtool.desk.core.hosting import DeskHost
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.state import desk
from modtool.host.log import ask_to_stop, is_asked_to_stop, is_running, log_lines, outlook_of
from modtool.host.open_question import answer, open_question

_SHOWN_LINES, _SHOWN_POSTS = 300, 12


@game_page("host", jobs=["host"], knows_secrets=True)
def host(opened: OpenGame) -> ResponseReturnValue:
    if posted():
        doing = {"start": _start, "answer": _answer}.get(typed("do") or "", _stop)
        return go(here("host"), doing(opened))
    own, lines = desk().hosts.get(opened.path), log_lines(opened.records)[::-1]
    posts = [one for one in receipts(opened.records) if one.audience == "thread" and one.links]
    return render_template(
        "host.html",
        game=opened.game,
        is_running=is_running(opened.records),
        own=own if own and own.is_alive else None,
        has_crashed=own and own.has_crashed,
        is_stopping=is_asked_to_stop(opened.records) or (own and own.is_alive and own.is_stopping),
        outlook=outlook_of(opened.records),
        question=open_question(opened),
        lines=lines[:_SHOWN_LINES],
        posts=posts[::-1][:_SHOWN_POSTS],
        live_seconds=3,
    )


def _start(opened: OpenGame) -> str:
    require_fresh(opened)
    desk().hosts[opened.path] = DeskHost(opened, auto=typed("auto") == "1")
    return "The host has started. Leave the desk open and this computer awake."


def _stop(opened: OpenGame) -> str:
    if (own := desk().hosts.get(opened.path)) and own.is_alive:
        own.stop(seconds=1)
    elif is_running(opened.records):
        ask_to_stop(opened.records)
    return "When you start it again, it carries on with nothing lost or sent twice."


def _answer(opened: OpenGame) -> str:
    question, choice = open_question(opened), number("choice")
    if not (question and choice) or question.is_answered or question.pm.key != typed("question"):
        raise Stale("That question is no longer open, so your answer was not passed on.")
    answer(opened, question, choice)
    if own := desk().hosts.get(opened.path):
        own.wake()
    return "Your answer is with the host."
