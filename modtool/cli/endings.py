"""The commands that end a day or the game."""

import click

from modtool.app.core.open_game import OpenGame
from modtool.app.day import end_day as day_ending
from modtool.app.review import end_game as game_ending
from modtool.cli.options import commit_option, opens_game, phase_end_options, story_option, text_options
from modtool.cli.output import conclude, show


@click.command("end-day")
@commit_option
@click.option("--now", "early", is_flag=True, help="End the day as its deadline would, without waiting for it.")
@phase_end_options()
@opens_game("argument")
def end_day(
    opened: OpenGame, commit: bool, early: bool, deadline: str | None, story: str | None, format: str | None, copy: bool
) -> None:
    """Close the vote: final count, flip and next deadline.

    It shows the post and changes nothing, until you add --commit. It refuses while the count is not settled.
    Where votes are sent in private, give the ballots file as THREAD.

    \b
    Examples:
      modtool end-day
      modtool end-day --commit --copy
    """
    plan = day_ending.end_day(opened, early=early, deadline=deadline, format=format, story=story)
    conclude(opened, plan, commit, copy)


@click.command("end-game")
@click.option(
    "--winner", "winners", multiple=True, metavar="TEAM", help="Your own ruling: a team, a lone player, or nobody."
)
@commit_option
@story_option
@text_options()
@opens_game("option")
def end_game(
    opened: OpenGame, winners: tuple[str, ...], commit: bool, story: str | None, format: str | None, copy: bool
) -> None:
    """Print the last post: winners, roles, nights, votes and seed.

    It refuses until someone has won, because the post gives away every secret. --commit marks the game as over.

    \b
    Examples:
      modtool end-game --commit --copy
      modtool end-game --winner town --commit
    """
    plan = game_ending.end_game(opened, winners, format, story=story)
    if plan.events:
        conclude(opened, plan, commit, copy)
    else:
        show(opened, plan, copy)
