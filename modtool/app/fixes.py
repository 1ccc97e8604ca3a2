"""Carrying out a fix, for a front that offers it as a button or a numbered choice."""

from collections.abc import Callable
from dataclasses import replace

from modtool.app import record_activity, record_phases, record_players, record_votes, record_whole
from modtool.app.open_game import OpenGame
from modtool.app.plans import Plan
from modtool.notes import Fix

# The jobs that take a fix's arguments as they are, and give a plan.
JOBS: dict[str, Callable[..., Plan]] = {
    "record alias": record_votes.alias,
    "record away": record_activity.away,
    "record day": record_phases.day,
    "record deadline": record_phases.deadline,
    "record death": record_players.death,
    "record lock": record_votes.lock,
    "record night": record_phases.night,
    "record prod": record_activity.prod,
    "record replace": record_players.replacement,
    "record reset": record_votes.reset,
    "record ruling": record_votes.ruling,
    "record shot": record_players.shot,
    "record tiebreak": record_votes.tiebreak,
    "record whole": record_whole.whole,
}


def plan_for(opened: OpenGame, fix: Fix) -> Plan:
    arguments = dict(fix.arguments)
    thread = arguments.pop("thread", opened.thread)
    return JOBS[fix.job](opened if thread == opened.thread else replace(opened, thread=thread), **arguments)
