"""`modtool fetch`: a thread's posts as JSON Lines."""

from dataclasses import replace
from pathlib import Path

import click

from modtool.cli.common import cookies_option, game_option, located, offline_option, optional_ledger, warn
from modtool.forum import Reading, read_thread
from modtool.forum.jsonl import to_lines


@click.command()
@click.argument("thread", required=False)
@click.option("--refresh", is_flag=True, help="Read every page again, to catch edits.")
@offline_option
@cookies_option
@game_option
def fetch(thread: str | None, refresh: bool, offline: bool, cookies: Path | None, game_path: Path) -> None:
    """Print a thread's posts as JSON Lines.

    THREAD is a URL, a saved page, a folder of saved pages or a .jsonl file; it defaults to the game's. Any command
    that takes a thread can read the output.

    \b
    Example:
      modtool fetch "https://forum.example/viewtopic.php?t=4" > thread.jsonl
    """
    reading = Reading(allow_gaps=True, refresh=refresh, offline=offline, cookies=cookies)
    if ledger := optional_ledger(game_path):
        game, rules = ledger.game, ledger.game.rules
        reading = replace(reading, timezone=rules.timezone, date_order=rules.date_order, language=rules.language)
        thread = thread or (game.thread and located(game.thread, game_path))
    if not thread:
        raise click.UsageError("Name the thread: a URL, a saved page or a folder of saved pages.")
    found = read_thread(thread, reading)
    for warning in filter(None, (*found.notes, found.time_advice)):
        warn(warning)
    for line in to_lines(found):
        click.echo(line)
