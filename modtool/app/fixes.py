"""Carrying out a fix, for a front that offers it as a button or a numbered choice."""

from collections.abc import Callable
from dataclasses import replace

from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan
from modtool.app.record import activity, phases, players, votes, whole
from modtool.notes import Fix

# The jobs that take a fix's arguments as they are, and give a plan.
JOBS: dict[str, Callable[..., Plan]] = {
    "record alias": votes.alias,
    "record away": activity.away,
    "record day": phases.day,
    "record deadline": phases.deadline,
    "record death": players.death,
    "record lock": votes.lock,
    "record night": phases.night,
    "record prod": activity.prod,
    "record replace": players.replacement,
    "record reset": votes.reset,
    "record ruling": votes.ruling,
    "record shot": players.shot,
    "record tiebreak": votes.tiebreak,
    "record whole": whole.whole,
}


def plan_for(opened: OpenGame, fix: Fix) -> Plan:
    arguments = dict(fix.arguments)
    thread = arguments.pop("thread", opened.thread)
    return JOBS[fix.job](opened if thread == opened.thread else replace(opened, thread=thread), **arguments)
