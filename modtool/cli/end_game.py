"""modtool end-game"""

from pathlib import Path

import click

from modtool.cli.common import (
    commit_option,
    copy_option,
    format_option,
    game_option,
    now,
    open_ledger,
    paste,
    renderer_for,
)
from modtool.cli.flow import note_preview
from modtool.cli.recording import recorded
from modtool.errors import ModtoolError
from modtool.game.events.phases import GameOver
from modtool.render.game_over import render_game_over
from modtool.rules.wins import Win, declared_win
from modtool.variants import mechanics_of


@click.command("end-game")
@click.option(
    "--winner", "winners", multiple=True, metavar="TEAM", help="Your own ruling: a team, a lone player, or nobody."
)
@commit_option
@format_option()
@copy_option
@game_option
def end_game(winners: tuple[str, ...], commit: bool, format: str | None, copy: bool, game_path: Path) -> None:
    """Print the last post: winners, roles, nights and the seed.

    It refuses until someone has won, because the post gives away every secret. --commit marks the game as over.

    \b
    Examples:
      modtool end-game --commit --copy
      modtool end-game --winner town --commit
    """
    ledger = open_ledger(game_path)
    game = ledger.game
    ended = game.events_of(GameOver)
    if ended and winners:
        raise ModtoolError("The game is already over. To name other winners, first run: modtool undo")
    if ended:
        win: Win | None = Win(ended[-1].teams, ended[-1].players, "it is recorded")
    else:
        win = declared_win(game, winners) if winners else mechanics_of(game).win(game)
    if win is None:
        raise ModtoolError("Nobody has won yet, and this post reveals every role. To end it anyway, add --winner TEAM.")
    paste(render_game_over(game, win, renderer_for(game, game_path, format)), copy and (commit or bool(ended)))
    if commit and not ended:
        recorded(ledger, [GameOver(teams=win.teams, players=win.players, time=now())], "the game is over")
    elif not ended:
        note_preview()
