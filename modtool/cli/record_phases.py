"""modtool record: days, nights and their clock."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import click

from modtool.cli.common import as_stored, copy_option, format_option, game_option, note, now, open_ledger, paste, warn
from modtool.cli.flow import deadline_option, phase_events, typed_deadline
from modtool.cli.recording import Recorder, post_option, recorded, recording
from modtool.errors import ModtoolError
from modtool.game.events.phases import Day, Deadline, Done, Pause, Phase
from modtool.game.schedule import PhaseName, paused
from modtool.game.timeline import days_of, is_lynch, thread_of
from modtool.render.announcements import render_phase
from modtool.rules.wins import shots_owed
from modtool.times import parse_duration, show_duration, show_time
from modtool.variants import mechanics_of

_number_option = click.option("--number", type=click.IntRange(0, 1000), metavar="N", help="[default: the next]")


@click.command()
@_number_option
@deadline_option
@format_option()
@copy_option
@post_option
@recording
def day(recorder: Recorder, number: int | None, deadline: str | None, format: str | None, copy: bool) -> None:
    """Start a day, and print its opening post.

    With --thread, this day's votes are in that thread.

    \b
    Example:
      modtool record day --post 64 --deadline "Friday 8pm EST"
    """
    game, given = recorder.game, recorder.source.thread
    days = days_of(game)
    own = given and as_stored(given, recorder.ledger.path)
    if own == (game.vote_thread or game.thread):
        own = None if own or not days else days[-1].thread  # a game that names no thread stays in yesterday's
    if not days or thread_of(game, days[-1]) != thread_of(game, Day(number=0, thread=own)):
        recorder = replace(recorder, day=Day(number=0, thread=own))
    _begin(recorder, "day", number, deadline, format, copy, own)
    last = recorder.posts[-1] if recorder.posts else None
    if recorder.post is None and last and not game.is_moderator(last.author):
        warn(
            f"votes up to post {last.number} will not count. If the day began earlier: modtool undo, then add --post N"
        )


@click.command()
@_number_option
@deadline_option
@format_option()
@copy_option
@post_option
@recording
def night(recorder: Recorder, number: int | None, deadline: str | None, format: str | None, copy: bool) -> None:
    """Start a night, and print its opening post.

    After a vote, `modtool end-day` does this for you.

    \b
    Example:
      modtool record night --deadline "in 24 hours"
    """
    _begin(recorder, "night", number, deadline, format, copy)


def _begin(
    recorder: Recorder,
    phase: PhaseName,
    number: int | None,
    deadline: str | None,
    format: str | None,
    copy: bool,
    thread: str | None = None,
) -> None:
    events = phase_events(recorder.game, phase, recorder.place.time, deadline, number, thread)
    # A broken template must stop the command before anything is written.
    text = render_phase(recorder.ledger.preview(recorder.place.holding(events)), recorder.renderer(format), now())
    begun = next(event for event in events if isinstance(event, Phase))
    skipped = _skipped(recorder, phase)
    recorder.write(events, f"{phase} {begun.number} runs")
    if begun.deadline:
        note(f"The deadline is {show_time(begun.deadline, recorder.game.rules.zone)}.")
    paste(text, copy)
    if skipped:
        warn(f"{skipped[0]} If this is a slip, do not post it: run `modtool undo`, then `modtool {skipped[1]}`.")


def _skipped(recorder: Recorder, phase: PhaseName) -> tuple[str, str] | None:
    """What starting this phase passes over, and the command for that. A moderator who only counts votes may skip."""
    game, state = recorder.game, recorder.game.state
    has_roles = any(seat.role for seat in state.seats)
    if doomed := recorder.doomed():
        return f"{' and '.join(seat.name for seat in doomed)} was voted out, but is not recorded as dead.", "end-day"
    if owed := shots_owed(game):
        return f"{owed[0].name} has neither taken their vengeful shot nor passed.", "record shot"
    if has_roles and state.phase != "setup" and (win := mechanics_of(game).win(game)):
        return f"the game is already decided: {win.reason}.", "end-game"
    lynched = any(is_lynch(event) and then.number == state.number for event, then in game.replay())
    if has_roles and state.number and not state.ended and not (state.phase == "day" and phase == "night" and lynched):
        return f"{state.phase} {state.number} was never resolved.", "night" if state.phase == "night" else "end-day"
    return None


@click.command()
@click.argument("when", nargs=-1, required=True)
@post_option
@recording
def deadline(recorder: Recorder, when: tuple[str, ...]) -> None:
    """Set, move, pause or remove the deadline.

    WHEN is a time; or +LENGTH to extend the deadline; or `pause`, `resume` or `none`.

    \b
    Examples:
      modtool record deadline Jan 5 8pm EST
      modtool record deadline +24h
    """
    game, typed, moment = recorder.game, " ".join(when).strip(), now()
    current, pause, zone = game.state.deadline, paused(game), game.rules.zone
    extension = parse_duration(typed[1:]) if typed.startswith("+") else None
    if typed.lower() == "pause":
        if current is None or current <= moment:
            raise ModtoolError("No clock is running, so there is nothing to pause.")
        left = timedelta(seconds=int((current - moment).total_seconds()))
        recorder.write([Pause(left=left)], f"the clock is paused with {show_duration(left)} left")
        return
    if typed.lower() == "resume":
        if pause is None:
            raise ModtoolError("The clock is not paused.")
        due = moment + pause.left
    elif extension is not None:
        if current is None:
            raise ModtoolError("There is no deadline to extend. Give a time, such as: in 24 hours")
        due = current + extension
    elif (typed_due := typed_deadline(typed, game.rules)) is None:
        recorder.write([Deadline()], "there is no deadline")
        return
    else:
        due = typed_due
    recorder.write([Deadline(deadline=due)], f"the deadline is {show_time(due, zone)}")


@click.command()
@click.argument("players", nargs=-1, required=True)
@game_option
def done(players: tuple[str, ...], game_path: Path) -> None:
    """Note who has confirmed the phase.

    For games with the setting `confirmations`: the phase ends once all the living have.

    \b
    Example:
      modtool record done Ann Bob
    """
    ledger = open_ledger(game_path)
    if ledger.game.rules.confirmations == "off":
        raise ModtoolError('This game has no confirmations. To use them, set under [rules]: confirmations = "private"')
    names = [ledger.game.state.living_seat(player).name for player in players]
    state = recorded(
        ledger, [Done(player=name, time=now()) for name in names], f"{', '.join(names)} confirmed"
    ).game.state
    if state.all_done:
        note(f"Everyone is done. End the {state.phase} with: modtool {'end-day' if state.phase == 'day' else 'night'}")
    else:
        note(f"Waiting for: {', '.join(seat.name for seat in state.living if seat.key not in state.done)}")


COMMANDS = [day, night, deadline, done]
