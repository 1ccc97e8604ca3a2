"""The deadlines that the host sets, moves and announces."""

from dataclasses import replace
from datetime import timedelta

from modtool.app.core.outbox import Receipt
from modtool.app.plans import Plan, recording
from modtool.app.record import phases
from modtool.app.record.taken_back import taken_back_like
from modtool.game.events.phases import Deadline, Pause
from modtool.game.model import Game
from modtool.game.schedule import PhaseName, paused, rules_of_next
from modtool.game.timeline import latest_start
from modtool.host.core.keys import Key
from modtool.host.core.situation import HostMove, Situation, moment
from modtool.render.live import in_seconds
from modtool.times import show_time

USUAL_LENGTH: dict[PhaseName, str] = {"day": "in 48 hours", "night": "in 24 hours"}
LEAST_DELAY = timedelta(minutes=1)
LEAST_LIVE_DELAY = timedelta(seconds=3)
LEAST_DELAY_OF_A_PM = timedelta(minutes=15)
LONGEST_TURN = timedelta(minutes=1)


def deadline_for(game: Game, phase: PhaseName) -> str | None:
    """The usual length, for a phase that only a clock can end and that the rules give no length. Otherwise None."""
    is_running = game.state.phase == phase and not game.state.ended
    rules = game.rules_at(game.state) if is_running else rules_of_next(game, phase)
    if phase == "night":
        return None if rules.night_length else USUAL_LENGTH[phase]
    return None if rules.day_length or (rules.hammer and rules.voting == "thread") else USUAL_LENGTH[phase]


def changed(situation: Situation, when: str) -> HostMove:
    """Moves the deadline, and tells the players. `when` is a time, a length, "pause" or "resume"."""
    pause = paused(situation.game)
    running = phases.running_deadline(situation.opened) if when == "pause" else None
    if when == "pause" and not (running and running > situation.now):
        plan = recording(situation.opened, [Pause(left=timedelta(0), time=situation.now)], "the game is paused")
    elif when == "resume" and pause and not pause.left:
        plan = recording(situation.opened, [Deadline(time=situation.now)], "the game goes on")
    else:
        plan = phases.deadline(situation.opened, when)
    return announced(situation, plan, "pause" if when == "pause" else "deadline")


def announced(situation: Situation, plan: Plan, kind: str, key: str | None = None) -> HostMove:
    due = situation.opened.ledger.preview(plan.events).state.deadline
    key = key or situation.key(Key.CLOCK, len(situation.game.events))
    left = due and in_seconds(due - situation.now)
    notice = situation.notice(key, kind, deadline=due and show_time(due, situation.game.rules.zone), left=left)
    return HostMove(plan.summary, replace(plan, outgoing=(notice,)))


def make_up_for_delay(situation: Situation) -> HostMove | None:
    """Moves the deadline by as long as an outage kept the phase's opening from the players."""
    game, key = situation.game, situation.key(Key.DELAY)
    begun = latest_start(game)
    if not (begun and begun.time and game.state.deadline) or game.state.ended or key in situation.keys:
        return None
    is_to_the_second = game.rules.venue.is_timed_to_the_second
    least = LEAST_LIVE_DELAY if is_to_the_second else LEAST_DELAY
    of_steps = (one for one in situation.receipts_by_key.values() if one.step)
    delay = _delay_of(situation, [one for one in of_steps if abs(moment(one.made) - begun.time) < least])
    if delay <= max(least, (game.state.deadline - begun.time) / 20):
        return None
    due = game.state.deadline + delay
    if not is_to_the_second:  # players are told the minute
        due = (due + timedelta(seconds=59)).replace(second=0, microsecond=0)
    later = Deadline(deadline=due, time=situation.now)
    move = announced(situation, recording(situation.opened, [later], "the deadline moves by a delay"), "delay", key)
    return None if taken_back_like(situation.opened, move.plan) else move


def _delay_of(situation: Situation, opening: list[Receipt]) -> timedelta:
    """How late these texts arrived. Of PMs only the first counts, since the others may only have waited their turn."""
    sent = [one for one in opening if one.tried and not one.offered and one.has_arrived]
    delays = {one.key: timedelta(seconds=(one.tried or 0) - one.made) for one in sent}
    posts = [delays[one.key] for one in sent if one.recipient is None]
    pms = min((delays[one.key] for one in sent if one.recipient), default=timedelta(0))
    turns = LONGEST_TURN * len(situation.game.state.seats)
    asks_by_pm = situation.game.state.phase == "night" and pms > LEAST_DELAY_OF_A_PM + turns
    return max([*posts, pms if asks_by_pm else timedelta(0)])
