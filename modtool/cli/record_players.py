"""modtool record: the events about players."""

from typing import Any, get_args

import click

from modtool import app
from modtool.app.core.open_game import OpenGame
from modtool.cli.options import copy_option, format_option, opens_game, post_option, send_option
from modtool.cli.output import carry_out, switch
from modtool.game.events.seats import Cause


@click.command()
@click.argument("player")
@click.option("--cause", type=click.Choice(get_args(Cause), case_sensitive=False), help="How the post words it.")
@format_option()
@post_option
@send_option
@opens_game("option")
def death(opened: OpenGame, **given: Any) -> None:
    """Record a death, and print its announcement.

    In mid-day it clears the votes by and on that player.

    \b
    Example:
      modtool record death Cat --cause modkill --post 75
    """
    carry_out(opened, app.players.death(opened, **given))


@click.command()
@click.argument("shooter")
@click.argument("target", required=False)
@format_option()
@post_option
@send_option
@opens_game("option")
def shot(opened: OpenGame, **given: Any) -> None:
    """Record a day kill or a vengeful shot.

    It spends the shot. With no TARGET, nobody dies: the shooter passed, or you rule that the shot failed.

    \b
    Example:
      modtool record shot Ann Bob --post 75
    """
    carry_out(opened, app.players.shot(opened, **given))


@click.command()
@click.argument("player")
@click.argument("words", nargs=-1, required=True)
@format_option()
@post_option
@send_option
@opens_game("option")
def action(opened: OpenGame, words: tuple[str, ...], **given: Any) -> None:
    """Resolve an action by day, and print its post or PM.

    WORDS are the player's own. It is for a day cop, a day vigilante, a desperado, a governor, and attacks in the
    thread.

    \b
    Examples:
      modtool record action Ann investigate Bob
      modtool record action Cat attack Dan --post 75
    """
    plan = app.day_actions.day_action(opened, words=" ".join(words), **given)
    carry_out(opened, plan, text="".join(text.body for text in plan.outgoing))


@click.command()
@click.argument("player")
@click.argument("substitute", required=False)
@format_option()
@post_option
@send_option
@opens_game("option")
def replace(opened: OpenGame, **given: Any) -> None:
    """Give a seat to a substitute.

    Votes by and on the seat stand. Without --post, it holds from now on, and the leaver's votes stay.
    Without SUBSTITUTE, the seat goes to the author of --post.

    \b
    Example:
      modtool record replace Bob Uma
    """
    plan = app.players.replacement(opened, **given)
    carry_out(opened, app.pms.with_substitutes_pm(opened, plan) if switch("send") else plan)


@click.command()
@click.argument("player")
@click.option("--add", multiple=True, metavar="MODIFIER", help="Such as hated or loved; each one stacks.")
@click.option("--remove", multiple=True, metavar="MODIFIER")
@click.option("--vote-weight", type=click.IntRange(0, 100), metavar="N", help="What their vote counts; 0 is voteless.")
@post_option
@opens_game("option")
def modifier(opened: OpenGame, **given: Any) -> None:
    """Change a player's modifiers or vote weight.

    \b
    Example:
      modtool record modifier Bob --add hated
    """
    carry_out(opened, app.players.modifier(opened, **given))


@click.command()
@click.argument("player")
@format_option()
@send_option
@opens_game()
def surrender(opened: OpenGame, **given: Any) -> None:
    """Note that a player has given up.

    For games with the setting `surrender`: a team loses once all its living members have.

    \b
    Example:
      modtool record surrender Bob
    """
    carry_out(opened, app.players.surrender(opened, **given))


@click.command()
@click.argument("player")
@click.argument("message")
@format_option()
@send_option
@opens_game()
def howl(opened: OpenGame, **given: Any) -> None:
    """Print a wolf's message without their name.

    For games with the setting `howls`.

    \b
    Example:
      modtool record howl Bob "We know where you sleep."
    """
    carry_out(opened, app.players.howl(opened, **given))


@click.command()
@click.argument("player")
@click.argument("until", nargs=-1, required=True)
@click.option("--from", "start", metavar="WHEN", help="When the absence begins, or began. [default: now]")
@opens_game()
def away(opened: OpenGame, player: str, until: tuple[str, ...], start: str | None) -> None:
    """Note an absence (V/LA), which earns no prod.

    UNTIL is a day, a time or a length of time; or `back`, to end an absence early.

    \b
    Examples:
      modtool record away Ann Monday
      modtool record away Ann 3 days --from "Jan 5"
    """
    carry_out(opened, app.activity.away(opened, player, " ".join(until), start=start))


@click.command()
@click.argument("player")
@format_option()
@copy_option
@send_option
@opens_game()
def prod(opened: OpenGame, player: str, format: str | None, copy: bool) -> None:
    """Note a prod, and print the message to send.

    \b
    Example:
      modtool record prod Bob --copy
    """
    plan = app.activity.prod(opened, player, format=format)
    carry_out(opened, plan, copy, text=plan.outgoing[0].body)


COMMANDS = [death, shot, action, replace, modifier, surrender, howl, away, prod]
