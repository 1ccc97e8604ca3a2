"""modtool record: what happens to players."""

from collections.abc import Sequence
from dataclasses import replace as changed
from pathlib import Path
from typing import get_args

import click

from modtool.cli.common import (
    command_line,
    format_option,
    game_option,
    note,
    now,
    open_ledger,
    paste,
    renderer_for,
    warn,
)
from modtool.cli.flow import note_new_roles, note_win
from modtool.cli.recording import Recorder, post_option, recorded, recording
from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.night import Use
from modtool.game.events.seats import Cause, Death, Howl, Modifier, Replace, Surrender
from modtool.game.state import same_name
from modtool.game.timeline import days_of
from modtool.night.history import day_shot, follow_on
from modtool.render.announcements import render_deaths
from modtool.roles.catalogue import MAFIA, modifier_named, team_of
from modtool.rules.wins import shots_owed


@click.command()
@click.argument("player")
@click.option("--cause", type=click.Choice(get_args(Cause), case_sensitive=False), help="How the post words it.")
@format_option()
@post_option
@recording
def death(recorder: Recorder, player: str, cause: Cause | None, format: str | None) -> None:
    """Record a death, and print its announcement.

    In mid-day it clears the votes by and on that player.

    \b
    Example:
      modtool record death Cat --cause modkill --post 75
    """
    seat = recorder.game.state.seat_named(player)
    if cause == "left" and not seat.alive:
        paste(render_deaths(recorder.game, [Death(player=seat.name, cause=cause)], recorder.renderer(format)))
        note(f"{seat.name} was already dead, so there is nothing to record.")
        return
    if cause is None and seat in recorder.doomed():
        cause = "lynch"
    _kill(recorder, [], Death(player=recorder.game.state.living_seat(player).name, cause=cause), format)


@click.command()
@click.argument("shooter")
@click.argument("target", required=False)
@format_option()
@post_option
@recording
def shot(recorder: Recorder, shooter: str, target: str | None, format: str | None) -> None:
    """Record a day kill or a vengeful shot.

    It spends the shot. With no TARGET, nobody dies: the shooter passed, or you rule that the shot failed.

    \b
    Example:
      modtool record shot Ann Bob --post 75
    """
    game = recorder.game
    seat = game.state.seat_named(shooter)
    if seat.key in (owed.key for owed in shots_owed(game)):
        use = Use(player=seat.name, ability="vengeful")
    elif not seat.alive or game.state.phase != "day":
        raise ModtoolError(f"{seat.name} cannot shoot now: a day kill needs a living player and a running day.")
    else:
        use = day_shot(game, seat)
    if target is None:
        note_win(recorder.write([use], f"{seat.name}'s shot is spent on nobody"))
    else:
        _kill(recorder, [use], Death(player=game.state.living_seat(target).name, cause="shot"), format)


def _kill(recorder: Recorder, before: Sequence[Event], first: Death, format: str | None) -> None:
    events = [*before, first, *follow_on(recorder.game, [first])]
    text = render_deaths(recorder.game, events, recorder.renderer(format))
    dead = [event.player for event in events if isinstance(event, Death)]
    ledger = recorder.write(events, f"{' and '.join(dead)} {'is' if len(dead) == 1 else 'are'} dead")
    paste(text)
    last = recorder.posts[-1] if recorder.posts else None
    mid_day = recorder.game.state.phase == "day" and first.cause != "lynch"
    if mid_day and recorder.post is None and last and not recorder.game.is_moderator(last.author):
        warn(f"votes up to post {last.number} stand. If it happened earlier: modtool undo, then add --post N")
    note_new_roles(ledger, events)
    note_win(ledger)


@click.command()
@click.argument("player")
@click.argument("substitute")
@format_option()
@post_option
@recording
def replace(recorder: Recorder, player: str, substitute: str, format: str | None) -> None:
    """Give a seat to a substitute.

    Votes by and on the seat stand. Without --post, it holds from the substitute's first post today.

    \b
    Example:
      modtool record replace Bob Uma
    """
    seat, substitute = recorder.game.state.living_seat(player), substitute.strip()
    if recorder.game.is_moderator(substitute):
        raise ModtoolError(f"{substitute} is a moderator, so cannot take a seat.")
    if same_name(substitute) == same_name(seat.name):
        raise ModtoolError(f"{seat.name} already holds that seat.")
    if recorder.post is None and recorder.game.state.phase == "day":
        start = days_of(recorder.game)[-1].post or 0
        theirs = [p.number for p in recorder.posts if p.number > start and same_name(p.author) == same_name(substitute)]
        recorder = changed(recorder, post=theirs[0]) if theirs else recorder
    text = recorder.renderer(format).render("replacement", player=seat.name, substitute=substitute)
    recorder.write([Replace(player=seat.name, by=substitute)], f"{substitute} replaces {seat.name}")
    paste(text)
    others = [other for other in recorder.game.state.seats if other.key != seat.key]
    if any(same_name(substitute) in map(same_name, other.names) for other in others):
        warn(f"{substitute} has held another seat in this game, and knows its secrets. If that is a slip: modtool undo")
    if seat.role:
        note(f"Send their role with: {command_line(recorder.ledger.path, 'pms', substitute)}")


@click.command()
@click.argument("player")
@click.option("--add", multiple=True, metavar="MODIFIER", help="Such as hated or loved; each one stacks.")
@click.option("--remove", multiple=True, metavar="MODIFIER")
@click.option("--vote-weight", type=click.IntRange(0, 100), metavar="N", help="What their vote counts; 0 is voteless.")
@post_option
@recording
def modifier(
    recorder: Recorder, player: str, add: tuple[str, ...], remove: tuple[str, ...], vote_weight: int | None
) -> None:
    """Change a player's modifiers or vote weight.

    \b
    Example:
      modtool record modifier Bob --add hated
    """
    if not (add or remove or vote_weight is not None):
        raise click.UsageError("Give --add, --remove or --vote-weight.")
    seat = recorder.game.state.living_seat(player)
    add, remove = (tuple(modifier_named(name).name for name in names) for names in (add, remove))
    changes = [*(f"gains {name}" for name in add), *(f"loses {name}" for name in remove)]
    changes += [] if vote_weight is None else [f"has a vote that counts {vote_weight}"]
    event = Modifier(player=seat.name, add=add, remove=remove, vote_weight=vote_weight)
    recorder.write([event], f"{seat.name} {' and '.join(changes)}")


@click.command()
@click.argument("player")
@format_option()
@game_option
def surrender(player: str, format: str | None, game_path: Path) -> None:
    """Note that a player has given up.

    For games with the setting `surrender`: a team loses once all its living members have.

    \b
    Example:
      modtool record surrender Bob
    """
    ledger = open_ledger(game_path)
    game = ledger.game
    if game.rules.surrender == "off":
        raise ModtoolError('This game has no surrender. To allow it, set under [rules]: surrender = "private"')
    seat = game.state.living_seat(player)
    text = renderer_for(game, game_path, format).render("surrender", player=seat.name)
    ledger = recorded(ledger, [Surrender(player=seat.name, time=now())], f"{seat.name} has surrendered")
    if game.rules.surrender == "public":
        paste(text)
    note_win(ledger)


@click.command()
@click.argument("player")
@click.argument("message")
@format_option()
@game_option
def howl(player: str, message: str, format: str | None, game_path: Path) -> None:
    """Print a wolf's message without their name.

    For games with the setting `howls`.

    \b
    Example:
      modtool record howl Bob "We know where you sleep."
    """
    ledger = open_ledger(game_path)
    game = ledger.game
    if not game.rules.howls:
        raise ModtoolError("This game has no howls. To allow them, set under [rules]: howls = true")
    seat = game.state.living_seat(player)
    if team_of(game, seat) != MAFIA:
        raise ModtoolError(f"{seat.name} is no wolf, so cannot howl.")
    text = renderer_for(game, game_path, format).render("howl", text=" ".join(message.split()))
    recorded(ledger, [Howl(player=seat.name, text=message, time=now())], "a howl")
    paste(text)


COMMANDS = [death, shot, replace, modifier, surrender, howl]
