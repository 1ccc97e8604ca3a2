"""modtool votecount"""

from dataclasses import replace

import click

from modtool.app.core.loader import Scope, load_count
from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import described
from modtool.app.day.doubts import ballots_by, count_notes
from modtool.cli.options import (
    NUMBER,
    POST,
    copy_option,
    format_option,
    inbox_option,
    names_a_thread,
    opens_game,
    send_option,
)
from modtool.cli.output import paste, paste_json, show, switch, tell
from modtool.render.count_json import count_json


@click.command()
@click.option("--day", type=NUMBER, metavar="N", help="Count that day. [default: the latest]")
@click.option("--until", type=POST, help="The count as it stood just after that post.")
@format_option("json")
@copy_option
@click.option("--changes", is_flag=True, help="Add the changes since the last count that you posted.")
@click.option(
    "--explain",
    is_flag=False,
    flag_value="",
    metavar="[PLAYER]",
    help="In place of the count, say what became of each vote-like line.",
)
@click.option("--review", is_flag=True, help="Go through the doubts, one key each.")
@click.option("--refresh", is_flag=True, help="Read the whole day again, to find edited and deleted votes.")
@send_option
@inbox_option
@opens_game("argument", corrections=True)
def votecount(
    opened: OpenGame,
    day: int | None,
    until: int | None,
    format: str | None,
    copy: bool,
    changes: bool,
    explain: str | None,
    review: bool,
    refresh: bool,
) -> None:
    """Count the day's votes, ready to paste.

    THREAD is any URL of the thread, a saved page, a folder of saved pages or a .jsonl file. It defaults to the
    game's thread. With no game file, the players and the day are worked out from the thread.

    \b
    Examples:
      modtool votecount "https://forum.example/viewtopic.php?t=4"
      modtool votecount --copy
      modtool votecount --explain Ann
    """
    if switch("send") and explain is not None:
        raise click.UsageError("--explain is for you alone, so it cannot be sent.")
    if explain and not opened.thread and names_a_thread(explain):  # "--explain THREAD"
        opened, explain = replace(opened, thread=explain), ""
    loaded = load_count(opened, Scope(day=day, until=until, refresh=refresh))
    if review:
        from modtool.cli.review import review_doubts  # here, so that a recount does not load the jobs

        review_doubts(loaded)
        loaded = load_count(opened.reopened(), Scope(day=day, until=until))
    if format != "json" and explain is None:
        from modtool.app.day import votecount as counting  # here, since only a post needs the templates

        show(opened, counting.votecount(loaded, format, changes=changes), copy)
        return
    count = loaded.count
    explained = None if explain is None else ballots_by(explain, count)
    if format == "json":
        paste_json(count_json(count, explained))
    else:
        lines = [str(described(ballot, count)) for ballot in explained or ()]
        paste("\n".join(lines) or f"{explain or f'Day {count.day.number}'} has no vote-like line today.", copy)
    tell(count_notes(loaded))
