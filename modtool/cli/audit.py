"""modtool audit"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from modtool.cli.common import copy_option, note, now, paste, paste_json
from modtool.cli.counting import Counted, Source, load_count, source_options
from modtool.game.state import NO_LYNCH
from modtool.game.timeline import days_of, find_day, thread_of
from modtool.posts import Post
from modtool.render.words import words_for
from modtool.rules.count import count_day

if TYPE_CHECKING:
    from modtool.infer.audit import Checked, Difference


@click.command()
@click.option("--day", type=click.IntRange(0), metavar="N", help="Check only that day. [default: every day]")
@click.option(
    "--format",
    type=click.Choice(["bbcode", "markdown", "text", "json"], case_sensitive=False),
    default="text",
    help="[default: text]",
)
@copy_option
@source_options(corrections=True)
def audit(source: Source, day: int | None, format: str, copy: bool) -> None:
    """Check the counts that you posted against the thread.

    Lists each difference, with links to the count and to the vote. It works with or without a game file.

    \b
    Examples:
      modtool audit
      modtool audit "https://forum.example/viewtopic.php?t=4" --day 2
    """
    from modtool.infer.audit import audit_day

    counted = load_count(source, day, whole=True)
    checked = list(_every_day(counted)) if day is None else audit_day(counted.count, counted.thread.posts)
    counts = [_count_view(count) for count in checked]
    if format == "json":
        paste_json({"counts": counts})
    else:
        view = {"counts": counts, "words": words_for(counted.game.rules), "no_lynch": NO_LYNCH}
        paste(counted.renderer(format).render("audit", **view), copy)
    counted.tell_assumptions()
    if any(difference.uncounted for count in checked for difference in count.differences):
        note("If a line should have counted, rule on it. To see how: modtool votecount --help")


def _every_day(latest: Counted) -> Iterator["Checked"]:
    from modtool.infer.audit import audit_day

    game, source = latest.game, latest.source
    home = thread_of(game, find_day(game))
    for day in days_of(game):
        if thread_of(game, day) == home:
            yield from audit_day(count_day(game, latest.thread, now(), day.number), latest.thread.posts)
        elif source.thread:
            note(f"Day {day.number} is in another thread, so it was not checked. Leave out THREAD to check it too.")
        else:
            other = load_count(source, day.number)
            yield from audit_day(other.count, other.thread.posts)


def _count_view(count: "Checked") -> dict[str, Any]:
    return {"day": count.day, **_place(count.post), "differences": [_difference_view(d) for d in count.differences]}


def _difference_view(difference: "Difference") -> dict[str, Any]:
    line = difference.uncounted
    return {
        "kind": difference.kind,
        "player": difference.player,
        "posted": difference.posted,
        "counted": difference.counted,
        "vote": _place(difference.vote) if difference.vote else None,
        "uncounted": {**_place(line.post), "text": line.text, "reason": line.reason} if line else None,
    }


def _place(post: Post) -> dict[str, Any]:
    return {"post": post.number, "url": post.url}
