"""The commands that look back over a game: audit, history, report, verify and fetch."""

import sys
from pathlib import Path

import click

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import listing
from modtool.app.plans import sending
from modtool.app.review import audit as auditing
from modtool.app.review import fetch as fetching
from modtool.app.review import verify as verifying
from modtool.app.review.history import load_votes, write_report
from modtool.cli.options import FILE, NUMBER, copy_option, format_option, opens_game, secrets_option, send_option
from modtool.cli.output import carry_out, paste, paste_json, switch, tell
from modtool.files import MAX_TYPED_BYTES, decode, read_text
from modtool.notes import warning
from modtool.venues import to_lines


@click.command()
@click.option("--day", type=NUMBER, metavar="N", help="Check only that day. [default: every day]")
@click.option(
    "--format",
    type=click.Choice(["bbcode", "markdown", "text", "json"], case_sensitive=False),
    default="text",
    help="[default: text]",
)
@copy_option
@opens_game("argument", corrections=True)
def audit(opened: OpenGame, day: int | None, format: str, copy: bool) -> None:
    """Check the counts that you posted against the thread.

    Lists each difference, with links to the count and to the vote. It works with or without a game file.

    \b
    Examples:
      modtool audit
      modtool audit "https://forum.example/viewtopic.php?t=4" --day 2
    """
    found = auditing.audit(opened, day)
    if format == "json":
        paste_json({"counts": found.counts})
    else:
        paste(found.text(format), copy)
    tell(found.notes)


@click.command()
@click.option("--by", type=click.Choice(["day", "player"], case_sensitive=False), default="day", show_default=True)
@click.option("--day", type=NUMBER, metavar="N", help="Only that day.")
@click.option("--player", metavar="NAME", help="Only that player's votes.")
@format_option("csv")
@copy_option
@secrets_option
@send_option
@opens_game("argument", corrections=True)
def history(
    opened: OpenGame, by: str, day: int | None, player: str | None, format: str | None, copy: bool, secrets: bool
) -> None:
    """List every vote, by day or by player.

    \b
    Examples:
      modtool history --by player --copy
      modtool history --format csv > votes.csv
    """
    if secrets and switch("send"):
        raise click.UsageError("--secrets is for you alone, so it cannot be sent.")
    votes = load_votes(opened, day=day, player=player, secrets=secrets)
    text, notes = votes.text(by, format), votes.notes
    if switch("send"):
        carry_out(opened, sending(opened, [listing("history", text, opened)], notes))
        return
    paste(text, copy)
    tell(notes)


@click.command()
@click.option(
    "--out",
    type=FILE,
    metavar="FILE",
    help="[default: report.html beside the game file; with --secrets, report-secrets.html]",
)
@secrets_option
@opens_game("argument", corrections=True)
def report(opened: OpenGame, out: Path | None, secrets: bool) -> None:
    """Write the game as one web page, with charts of the wagons.

    The page loads nothing from anywhere, and is safe to share: it has roles and nights only once the game is
    over, or with --secrets.

    \b
    Examples:
      modtool report
      modtool report "https://forum.example/viewtopic.php?t=4" --out game.html
    """
    tell(write_report(opened, out, secrets=secrets))


@click.command()
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--commitment", metavar="CODE", help="The commitment that was posted before the game.")
def verify(file: Path, commitment: str | None) -> None:
    """Check that a game's deal and draws followed from its seed.

    FILE holds the moderator's closing post, or just its block from BEGIN MODTOOL REVEAL on. No game file is needed.

    \b
    Example:
      modtool verify reveal.txt --commitment 5d41402abc4b2a76...
    """
    name = "the text given" if str(file) == "-" else str(file)
    text = decode(sys.stdin.buffer.read(MAX_TYPED_BYTES), name).text if str(file) == "-" else read_text(file)
    paste("\n".join(verifying.verify(text, name, commitment)))


@click.command()
@click.option("--refresh", is_flag=True, help="Read every page again, to catch edits.")
@opens_game("argument")
def fetch(opened: OpenGame, refresh: bool) -> None:
    """Print a thread's posts as JSON Lines.

    THREAD is a URL, a saved page, a folder of saved pages or a .jsonl file; it defaults to the game's. Any command
    that takes a thread can read the output.

    \b
    Example:
      modtool fetch "https://forum.example/viewtopic.php?t=4" > thread.jsonl
    """
    thread = fetching.fetch(opened, refresh=refresh)
    tell(warning(text) for text in (*thread.notes, thread.time_advice) if text)
    for line in to_lines(thread):
        click.echo(line)
