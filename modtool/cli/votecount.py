"""modtool votecount"""

from dataclasses import replace

import click

from modtool.cli.common import copy_option, format_option, note, paste, paste_json
from modtool.cli.counting import Counted, Source, load_count, names_a_thread, source_options
from modtool.cli.doubts import described, review, tell_moderator
from modtool.game.state import same_name
from modtool.render.count_json import count_json
from modtool.rules.count import Count
from modtool.votes.ballot import Ballot
from modtool.votes.names import match_name


@click.command()
@click.option("--day", type=click.IntRange(0), metavar="N", help="Count that day. [default: the latest]")
@click.option("--until", type=click.IntRange(0), metavar="POST", help="The count as it stood just after that post.")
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
@click.option("--review", "reviewing", is_flag=True, help="Go through the doubts, one key each.")
@click.option("--refresh", is_flag=True, help="Read the whole day again, to find edited and deleted votes.")
@source_options(corrections=True)
def votecount(
    source: Source,
    day: int | None,
    until: int | None,
    format: str | None,
    copy: bool,
    changes: bool,
    explain: str | None,
    reviewing: bool,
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
    if explain and not source.thread and names_a_thread(explain):  # "--explain THREAD"
        source, explain = replace(source, thread=explain), ""
    counted = load_count(source, day, until, refresh=refresh)
    if reviewing:
        review(counted)
        counted = load_count(source, day, until)
    count = counted.count
    explained = None if explain is None else _ballots_by(explain, count)
    if format == "json":
        paste_json(count_json(count, explained))
    elif explained is not None:
        lines = [described(ballot, count) for ballot in explained]
        paste("\n".join(lines) or f"{explain or 'Day ' + str(count.day.number)} has no vote-like line today.", copy)
    else:
        paste(_text(counted, format, changes), copy)
    tell_moderator(counted)


def _text(counted: Counted, format: str | None, changes: bool) -> str:
    from modtool.render.count import render_count

    since = None
    if changes:
        from modtool.infer.posted_counts import last_posted_count

        if not (since := last_posted_count(counted.count.day)):
            note("No count has been posted today, so there are no changes to show.")
    return render_count(counted.count, counted.renderer(format), since)


def _ballots_by(player: str, count: Count) -> list[Ballot]:
    """Outsiders ask too, so a name may be an author who holds no seat."""
    if not player:
        return list(count.ballots)
    outsider = [b for b in count.ballots if b.voter is None and same_name(b.post.author) == same_name(player)]
    if outsider:
        return outsider
    seat = match_name(player, count.state.seats).seat or count.state.seat_named(player)
    return [ballot for ballot in count.ballots if ballot.voter == seat.key]
