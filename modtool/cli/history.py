"""modtool history"""

import click

from modtool.cli.chronicles import Wanted, load_chronicle, secrets_option
from modtool.cli.common import copy_option, format_option, note, paste
from modtool.cli.counting import Source, source_options
from modtool.errors import ModtoolError
from modtool.render.history import history_csv, render_history
from modtool.votes.names import match_name


@click.command()
@click.option("--by", type=click.Choice(["day", "player"], case_sensitive=False), default="day", show_default=True)
@click.option("--day", type=click.IntRange(0), metavar="N", help="Only that day.")
@click.option("--player", metavar="NAME", help="Only that player's votes.")
@format_option("csv")
@copy_option
@secrets_option
@source_options(corrections=True)
def history(
    source: Source, by: str, day: int | None, player: str | None, format: str | None, copy: bool, secrets: bool
) -> None:
    """List every vote, by day or by player.

    \b
    Examples:
      modtool history --by player --copy
      modtool history --format csv > votes.csv
    """
    loaded = load_chronicle(source, Wanted(secrets, day)).confirmed()
    game, chapters = loaded.chronicle.game, loaded.chronicle.chapters
    if not loaded.shows_votes:
        raise ModtoolError("Votes are secret until this game is over. For your own eyes, add --secrets.")
    if game.rules.voting == "thread":
        loaded.require_thread()
    if not chapters:
        raise ModtoolError("No day has begun yet, so there are no votes. Start one with: modtool record day")
    if player:
        seats = [(match_name(player, game.state.seats).seat or game.state.seat_named(player)).key]
    else:
        seats = [seat.key for seat in chapters[0].day.opening.living]
    if format == "csv":
        paste(history_csv(chapters, seats, by), copy)
    else:
        paste(render_history(chapters, seats, by, loaded.renderer(format)), copy)
    loaded.tell_assumptions()
    loaded.tell_doubts()
    if game.rules.voting == "private" and loaded.chronicle.today:
        note("Today's private votes are recorded only when the day ends, so they are not listed yet.")
