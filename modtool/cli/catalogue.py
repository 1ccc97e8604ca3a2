"""The commands that list what is on offer: setups, roles and template."""

import click

from modtool.app.core.open_game import OpenGame
from modtool.app.setup.catalogue import RATE, describe_role, describe_setup, modifier_rows, role_rows, setup_rows
from modtool.app.setup.templates import copy_template, templates_by_name
from modtool.cli.options import opens_game
from modtool.cli.output import paste, tell


@click.command()
@click.argument("setup", nargs=-1)
@opens_game()
def setups(opened: OpenGame, setup: tuple[str, ...]) -> None:
    """List the open setups, or show one, with its odds.

    The odds are exact for random play without powers: a random player is lynched each day and a townie is killed
    each night. They are a baseline, and no forecast of a real game.

    \b
    Examples:
      modtool setups
      modtool setups matrix6
      modtool setups "2 goon, cop, 1-shot vigilante, 5 vanilla-townie"
    """
    if setup:
        lines = describe_setup(opened.game_or_blank, " ".join(setup))
    else:
        rows = [("Setup", "Players", RATE), *setup_rows()]
        lines = [f"{name:16}{players:>7}  {rate or f'see: modtool setups {name}'}" for name, players, rate in rows]
    paste("\n".join(lines))


@click.command()
@click.argument("role", nargs=-1)
@opens_game()
def roles(opened: OpenGame, role: tuple[str, ...]) -> None:
    """List the roles and modifiers, or explain one.

    Your game's own roles come first.

    \b
    Examples:
      modtool roles
      modtool roles mafia 1-shot roleblocker
    """
    if role:
        lines = describe_role(opened.game_or_blank, " ".join(role))
    else:
        lines = ["Roles", *(f"  {name:20} {team:14} {text}" for name, team, text in role_rows(opened.game_or_blank))]
        lines += ["", "Modifiers", *(f"  {name:20} {text}" for name, text in modifier_rows())]
    paste("\n".join(lines))


@click.command()
@click.argument("name", required=False)
@opens_game()
def template(opened: OpenGame, name: str | None) -> None:
    """Copy a template beside the game file, to reword it.

    The copy is used from then on; delete it to go back. With no NAME, list the templates.

    \b
    Example:
      modtool template votecount.bbcode
    """
    if name is None:
        paste("\n".join(templates_by_name()))
    else:
        tell(copy_template(opened, name))
