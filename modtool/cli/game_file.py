"""The commands that look after the game file: check and undo."""

import click

from modtool.app.core.open_game import OpenGame
from modtool.app.review import game_file
from modtool.cli.options import opens_game
from modtool.cli.output import tell


@click.command()
@click.option(
    "--lost",
    type=click.Choice(["restore", "forget"], case_sensitive=False),
    help="What to do about recorded steps that have gone from the file.",
)
@opens_game()
def check(opened: OpenGame, lost: str | None) -> None:
    """List every mistake in the game file and your templates.

    \b
    Example:
      modtool check
    """
    if lost:
        tell(game_file.restore_lost_steps(opened) if lost == "restore" else game_file.forget_lost_steps(opened))
    tell(game_file.check(opened))


@click.command()
@opens_game()
def undo(opened: OpenGame) -> None:
    """Take back the last thing recorded.

    Run it again to go further back. What you typed into the game file yourself stays.

    \b
    Example:
      modtool undo
    """
    tell(game_file.undo(opened))
