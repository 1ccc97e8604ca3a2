"""modtool record: the group, and the events about days, nights and votes."""

from typing import Any

import click

from modtool import app
from modtool.app.core.open_game import OpenGame
from modtool.cli import record_players
from modtool.cli.options import (
    NUMBER,
    POST,
    copy_option,
    deadline_option,
    format_option,
    inbox_option,
    opens_game,
    post_option,
    send_option,
    story_option,
)
from modtool.cli.output import carry_out, say

_number_option = click.option("--number", type=click.IntRange(0, 1000), metavar="N", help="[default: the next]")


@click.group(commands=record_players.COMMANDS)
def record() -> None:
    """Add what happened to the game file.

    An event takes effect at --post, or else after the thread's latest post. `modtool undo` takes it back.

    \b
    Examples:
      modtool record day --post 64 --deadline "Friday 8pm ET"
      modtool record replace Bob Uma
    """


@record.command()
@_number_option
@deadline_option
@story_option
@format_option()
@copy_option
@post_option
@send_option
@opens_game("option")
def day(opened: OpenGame, copy: bool, **given: Any) -> None:
    """Start a day, and print its opening post.

    With --thread, this day's votes are in that thread.

    \b
    Example:
      modtool record day --post 64 --deadline "Friday 8pm ET"
    """
    carry_out(opened, app.phases.day(opened, **given), copy)


@record.command()
@_number_option
@deadline_option
@story_option
@format_option()
@copy_option
@post_option
@send_option
@opens_game("option")
def night(opened: OpenGame, copy: bool, **given: Any) -> None:
    """Start a night, and print its opening post.

    After a vote, `modtool end-day` does this for you.

    \b
    Example:
      modtool record night --deadline "in 24 hours"
    """
    carry_out(opened, app.phases.night(opened, **given), copy)


@record.command()
@click.argument("when", nargs=-1, required=True)
@post_option
@opens_game("option")
def deadline(opened: OpenGame, when: tuple[str, ...], post: int | None) -> None:
    """Set, move, pause or remove the deadline.

    WHEN is a time; or +LENGTH to extend the deadline; or `pause`, `resume` or `none`.

    \b
    Examples:
      modtool record deadline Jan 5 8pm EST
      modtool record deadline +24h
    """
    carry_out(opened, app.phases.deadline(opened, " ".join(when), post=post))


@record.command()
@click.argument("players", nargs=-1)
@inbox_option
@opens_game()
def done(opened: OpenGame, players: tuple[str, ...]) -> None:
    """Note who has confirmed the phase.

    For games with the setting `confirmations`: the phase ends once all the living have.

    \b
    Example:
      modtool record done Ann Bob
    """
    if not (players or opened.inbox):
        raise click.UsageError("Name the players, or add --inbox.")
    if names := app.confirmations.newly_done(opened, players) or players:
        carry_out(opened, app.phases.done(opened, names))
    else:
        say("Nobody else has confirmed by PM.")


@record.command()
@click.option("--pardon", is_flag=True, help="Also set aside a hammer, so that the day goes on.")
@post_option
@opens_game("option")
def reset(opened: OpenGame, **given: Any) -> None:
    """Clear all votes.

    \b
    Example:
      modtool record reset --post 75
    """
    carry_out(opened, app.votes.reset(opened, **given))


@record.command()
@click.option("--off", is_flag=True, help="Let votes move again.")
@post_option
@opens_game("option")
def lock(opened: OpenGame, **given: Any) -> None:
    """Make votes final for the rest of the day.

    The votes that stand can be neither moved nor taken back. Whoever has not voted may still vote once.

    \b
    Example:
      modtool record lock --post 75
    """
    carry_out(opened, app.votes.lock(opened, **given))


@record.command("second-vote")
@click.argument("player")
@click.argument("target", required=False)
@post_option
@opens_game("option")
def second_vote(opened: OpenGame, **given: Any) -> None:
    """Place a player's secret second vote.

    It counts toward the hammer and at the deadline, and no count shows it. Leave out TARGET to take it back.

    \b
    Example:
      modtool record second-vote Ann Bob
    """
    carry_out(opened, app.votes.second_vote(opened, **given))


@record.command()
@click.argument("post", type=POST)
@click.option("--vote", metavar="PLAYER", help='Count it as a vote for that player, "no lynch", "end day" or "extend".')
@click.option("--also", metavar="PLAYER", help="Count a further vote in it, after that.")
@click.option("--unvote", is_flag=True, help="Count it as an unvote.")
@click.option("--take-back", metavar="TARGET", help="Count it as an unvote of one of two votes, or of a motion.")
@click.option("--ignore", is_flag=True, help="Count nothing in it.")
@click.option("--deleted", metavar="ID", help="Rule on the deleted post with this id, as the count gives it.")
@click.option("--day", type=NUMBER, metavar="N", help="The day that it is in, if not the latest.")
@opens_game("option")
def ruling(opened: OpenGame, **given: Any) -> None:
    """Say how a post counts, whatever it says.

    POST is its number or its link.

    \b
    Example:
      modtool record ruling 17 --vote Bob
    """
    carry_out(opened, app.votes.ruling(opened, **given))


@record.command()
@opens_game("option")
def whole(opened: OpenGame) -> None:
    """Say that today's thread lacks no vote.

    A count is not settled while posts are missing or hidden, or while a saved thread stops before the deadline.
    Check on the forum, and then overrule it with this.

    \b
    Example:
      modtool record whole --thread day-2
    """
    carry_out(opened, app.whole.whole(opened))


@record.command()
@click.argument("nickname")
@click.argument("player")
@opens_game()
def alias(opened: OpenGame, nickname: str, player: str) -> None:
    """Teach the count a nickname.

    It holds for earlier posts too.

    \b
    Example:
      modtool record alias Tugboat Bob
    """
    carry_out(opened, app.votes.alias(opened, nickname, player))


@record.command()
@click.argument("player")
@opens_game()
def tiebreak(opened: OpenGame, player: str) -> None:
    """Break today's tie yourself.

    This overrides the rule for ties, a random draw too. It has no effect unless PLAYER is one of those tied.

    \b
    Example:
      modtool record tiebreak Bob
    """
    carry_out(opened, app.votes.tiebreak(opened, player))
