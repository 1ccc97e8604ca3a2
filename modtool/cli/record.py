"""modtool record: the group, and the events about votes."""

from pathlib import Path

import click

from modtool.cli import record_activity, record_phases, record_players
from modtool.cli.common import game_option, open_ledger
from modtool.cli.counting import reading_from
from modtool.cli.doubts import ruling_on
from modtool.cli.recording import Recorder, post_option, recorded, recording
from modtool.errors import ModtoolError
from modtool.game.events.votes import Alias, Reset, Tiebreak
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH
from modtool.game.timeline import find_day
from modtool.votes.names import is_no_lynch


@click.group(commands=[*record_phases.COMMANDS, *record_players.COMMANDS, *record_activity.COMMANDS])
def record() -> None:
    """Add what happened to the game file.

    An event takes effect at --post, or else after the thread's latest post. `modtool undo` takes it back.

    \b
    Examples:
      modtool record day --post 64 --deadline "Friday 8pm EST"
      modtool record replace Bob Uma
    """


@record.command()
@click.option("--pardon", is_flag=True, help="Also set aside a hammer, so that the day goes on.")
@post_option
@recording
def reset(recorder: Recorder, pardon: bool) -> None:
    """Clear all votes.

    \b
    Example:
      modtool record reset --post 75
    """
    recorder.write([Reset(pardon=pardon)], "the votes are cleared")


@record.command()
@click.argument("post", type=click.IntRange(0))
@click.option("--vote", metavar="PLAYER", help='Count it as a vote for that player, or "no lynch".')
@click.option("--unvote", is_flag=True, help="Count it as an unvote.")
@click.option("--ignore", is_flag=True, help="Count nothing in it.")
@click.option("--day", type=click.IntRange(0), metavar="N", help="The day that it is in, if not the latest.")
@recording
def ruling(recorder: Recorder, post: int, vote: str | None, unvote: bool, ignore: bool, day: int | None) -> None:
    """Say how a post counts, whatever it says.

    \b
    Example:
      modtool record ruling 17 --vote Bob
    """
    if (vote is not None) + unvote + ignore != 1:
        raise click.UsageError("Give one of --vote PLAYER, --unvote and --ignore.")
    game, source = recorder.game, recorder.source
    its_day = find_day(game, day, None if day else post)
    thread = source.read(source.place_of(game, its_day), game.rules, until_number=post, **reading_from(its_day))
    found = next((candidate for candidate in thread.posts if candidate.number == post), None)
    if found is None:
        raise ModtoolError(f"Day {its_day.number} has no post {post}. Give the number that the count shows.")
    if not ignore and game.is_moderator(found.author):
        raise ModtoolError(f"Post {post} is by {found.author}, a moderator, so it holds no vote. Check the number.")
    target = None if vote is None else _target(game, vote)
    shown = target and (NO_LYNCH if target == NO_LYNCH else game.state[target].name)
    event, summary = ruling_on(found, target, unvote=unvote, shown=shown)
    recorded(recorder.ledger, [event], summary)


@record.command()
@click.argument("nickname")
@click.argument("player")
@game_option
def alias(nickname: str, player: str, game_path: Path) -> None:
    """Teach the count a nickname.

    It holds for earlier posts too.

    \b
    Example:
      modtool record alias Tugboat Bob
    """
    ledger = open_ledger(game_path)
    seat = ledger.game.state.seat_named(player)
    recorded(ledger, [Alias(alias=nickname, player=seat.name)], f'"{nickname}" means {seat.name}')


@record.command()
@click.argument("player")
@game_option
def tiebreak(player: str, game_path: Path) -> None:
    """Break today's tie yourself.

    This overrides the rule for ties, a random draw too. It has no effect unless PLAYER is one of those tied.

    \b
    Example:
      modtool record tiebreak Bob
    """
    ledger = open_ledger(game_path)
    target = _target(ledger.game, player)
    name = target if target == NO_LYNCH else ledger.game.state[target].name
    recorded(ledger, [Tiebreak(target=name)], f"a tie today falls on {name}")


def _target(game: Game, typed: str) -> str:
    try:
        return game.state.seat_named(typed).key
    except ModtoolError:
        if is_no_lynch(typed, game.rules):
            return NO_LYNCH
        raise
