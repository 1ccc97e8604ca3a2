"""A running day: ending it when the vote is settled, and asking when it is not."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from modtool.app.doubts import count_notes
from modtool.app.end_day import end_day
from modtool.app.fixes import JOBS, plan_for
from modtool.app.loader import Loaded, Scope, load_count
from modtool.app.open_game import OpenGame
from modtool.app.outbox import post
from modtool.app.plans import Plan
from modtool.app.remarks import heading
from modtool.game.schedule import next_phase
from modtool.host import clock
from modtool.host.day_actions import made_in_the_thread
from modtool.host.phase_ends import on_approval, with_new_roles
from modtool.host.situation import HostMove, Option, Question, Situation, Turning, Waiting, digest, moment
from modtool.notes import Fix
from modtool.render.count import render_count
from modtool.times import show_time


def turning(situation: Situation) -> Turning:
    game, state = situation.game, situation.game.state
    if situation.auto and state.deadline is None and (usual := clock.deadline_for(game, "day")):
        return clock.changed(situation, usual)
    is_private = game.rules.voting == "private"
    loaded = load_count(situation.opened, Scope()) if is_private else situation.loaded
    count = loaded.count
    if (
        situation.auto
        and situation.game.state.has_roles
        and not is_private
        and (action := next(made_in_the_thread(situation), None))
    ):
        return action
    # A player whose PM was unclear has been told, and has until the deadline to mend it.
    if not count.settled and (count.outcome or not is_private):
        return _unsettled(situation, loaded)
    if count.outcome is None:
        due = count.day.deadline
        until = f" until {show_time(due, game.rules.zone)}" if due else ""
        return Waiting(f"Counting the votes{until}.", due)
    result = (count.outcome.by, count.outcome.targets)
    key = situation.vote_over + digest(result)
    twilight = game.rules.pardon_time
    if (twilight or not situation.auto) and key not in situation.made:
        return _vote_is_over(situation, loaded, key)
    # It lasts as long whether or not anyone could pardon, and whether or not they have.
    if twilight and situation.now <= (dusk := moment(situation.made[key].tried or situation.made[key].made) + twilight):
        return Waiting(f"It is twilight until {show_time(dusk, game.rules.zone)}.", dusk)
    return on_approval(situation, "the end of the day", result, ended_day)


def ended_day(opened: OpenGame, format: str | None = None, *, early: bool = False) -> Plan:
    deadline = clock.deadline_for(opened.game, next_phase(opened.game))
    return with_new_roles(opened, end_day(opened, early=early, deadline=deadline, format=format))


def _vote_is_over(situation: Situation, loaded: Loaded, key: str) -> HostMove:
    final_count = render_count(loaded.count, loaded.renderer(None))
    stop = situation.notice(key, "stop")
    return situation.sending(
        "the vote is over", [post(key, f"{final_count}\n{stop.body}", situation.game)], is_final=True
    )


def _unsettled(situation: Situation, loaded: Loaded) -> Question:
    """One doubt at a time, the latest first, since each answer may settle the count."""
    notes = list(count_notes(loaded))
    asked = [note for note in notes if note.level == "question"][-1:] or [
        one for one in notes if one.level == "warning"
    ]
    text = "\n".join(note.text for note in asked)
    options = [option for note in asked for fix in note.fixes for option in _options(situation, fix)]
    ignore = None
    if situation.game.rules.voting == "private":
        ignore = next(ignoring(situation, [ballot.post.number for ballot in loaded.count.doubts[-1:]]), None)
        options += [ignore] if ignore else []
        text += '\nOr reply with the vote as it should stand, such as "Ann: vote Bob".'
    about = f"{situation.period}/{text}"
    link = next((ballot.post.url for ballot in loaded.count.doubts if heading(ballot.post) + "\n" in text), None)
    return Question(about, "the count is not settled.", lambda: text, tuple(options), fallback=ignore, link=link)


def _options(situation: Situation, fix: Fix) -> Iterator[Option]:
    """A fix that needs a player's name becomes one option for each living player."""

    def move(chosen: Fix) -> HostMove:
        plan = plan_for(situation.opened, chosen)
        return HostMove(plan.summary, plan, is_final=True)

    blanks = fix.blanks
    if fix.job not in JOBS or not fix.arguments or fix.job == "record alias" or len(blanks) > 1:
        return
    if not blanks:
        yield Option(fix.label.capitalize()[0] + fix.label[1:], partial(move, fix))
    for seat in situation.game.state.living if blanks else ():
        named = replace(fix, arguments={**fix.arguments, blanks[0]: seat.name})
        label, someone, _ = fix.label.capitalize().partition(" someone")
        yield Option(f"{label} {seat.name}" if someone else f"{label}: {seat.name}", partial(move, named))


def ignoring(situation: Situation, numbers: list[int]) -> Iterator[Option]:
    """An option to set aside each of these PMs."""
    for message in situation.messages:
        if message.number in numbers and not message.is_typed:
            what = f"Ignore that PM from {message.sender}"
            keeps = (replace(message, is_set_aside=True),)
            yield Option(what, partial(situation.sending, what, keeps=keeps))
