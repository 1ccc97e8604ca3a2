"""Moving a game on: the next phase, and whether someone has won."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import click

from modtool.cli.common import command_line, note, now, warn
from modtool.errors import FileProblems, ModtoolError, Problem
from modtool.game.events import Event
from modtool.game.events.night import Become
from modtool.game.events.phases import Day, Night, Phase, Settings
from modtool.game.ledger import Ledger
from modtool.game.model import Game
from modtool.game.new import settings_lines
from modtool.game.schedule import PhaseName, next_number, next_phase, usual_deadline
from modtool.roles.catalogue import role_problems
from modtool.rules.wins import shots_owed
from modtool.settings import Rules
from modtool.times import parse_moment, show_duration, show_time
from modtool.variants import mechanics_of

deadline_option = click.option(
    "--deadline", metavar="WHEN", help='Such as "Friday 8pm EST", "in 4 days" or "none". [default: by the rules]'
)


def typed_deadline(typed: str, rules: Rules) -> datetime | None:
    if typed.strip().lower() == "none":
        return None
    due = parse_moment(typed, rules.zone, now(), rules.date_order)
    if due < now():
        warn(f"{show_time(due, rules.zone)} has already passed.")
    if rules.longest_phase and due > now() + rules.longest_phase:
        raise ModtoolError(
            f"A phase lasts at most {show_duration(rules.longest_phase)} (the setting is longest_phase)."
        )
    if rules.shortest_phase and now() <= due < now() + rules.shortest_phase - timedelta(minutes=1):
        warn(f"that leaves less than the {show_duration(rules.shortest_phase)} that a phase must last.")
    return due


def phase_events(
    game: Game,
    phase: PhaseName,
    start: datetime,
    deadline: str | None = None,
    number: int | None = None,
    thread: str | None = None,
) -> list[Event]:
    rules = game.rules
    if phase == "night" and not rules.nights:
        raise ModtoolError("This game is nightless. Start the next day with: modtool record day")
    due = usual_deadline(rules, phase, start) if deadline is None else typed_deadline(deadline, rules)
    number = next_number(game, phase) if number is None else number
    begun = (Day if phase == "day" else Night)(number=number, deadline=due, thread=thread)
    is_first = rules.fixed_settings and not game.events_of(Phase)
    return [Settings(lines=settings_lines(rules)), begun] if is_first else [begun]


def require_sound_roles(ledger: Ledger) -> None:
    if mistakes := role_problems(ledger.game):
        raise FileProblems(Problem(str(ledger.path), line, message) for line, message in mistakes)


def require_playable(game: Game) -> None:
    if problems := mechanics_of(game).problems(game):
        raise ModtoolError("\n".join(problems))


def note_preview() -> None:
    note("This is a preview: nothing is recorded, so do not post it yet. If it is right, add --commit.")


def note_new_roles(ledger: Ledger, events: Sequence[Event]) -> None:
    for event in events:
        if isinstance(event, Become):
            note(f"{event.player}'s role has changed. Tell them with: {command_line(ledger.path, 'pms', event.player)}")


def note_win(ledger: Ledger, game: Game | None = None) -> None:
    """Tell the moderator if the game is decided; `game` is a preview that is not recorded yet."""
    shown = game or ledger.game
    for seat in shots_owed(shown):
        command = command_line(ledger.path, "record", "shot", seat.name, "TARGET")
        note(f"{seat.name} may take someone with them. Record it with: {command} (no TARGET if they pass)")
    if win := mechanics_of(shown).win(shown):
        following = "" if game else f" Close the game with: {command_line(ledger.path, 'end-game')}"
        note(f"{'This would end the game' if game else 'The game is over'}: {win.reason}.{following}")
    elif shown.state.ended and not game and not shots_owed(shown):
        note(f"Next: {command_line(ledger.path, 'record', next_phase(shown))}")
