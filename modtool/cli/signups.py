"""modtool signups"""

from dataclasses import replace
from pathlib import Path

import click

from modtool.cli.common import (
    command_line,
    copy_option,
    format_option,
    note,
    optional_ledger,
    paste,
    paste_json,
    renderer_for,
    warn,
)
from modtool.cli.counting import Source, source_options
from modtool.errors import ModtoolError
from modtool.files import write_file
from modtool.game.ledger import Ledger
from modtool.game.model import Game, Player
from modtool.game.roster import parse_roster, read_roster, roster_text
from modtool.game.state import same_name
from modtool.roles.setups import setup_of
from modtool.signups import Signups, read_signups


@click.command()
@source_options()
@click.option(
    "--places", type=click.IntRange(1), help="How many can play; the rest are reserves. [default: the setup's]"
)
@click.option("--mod", "hosts", multiple=True, metavar="NAME", help="A moderator. [default: the game's, or the opener]")
@click.option("--roster", type=click.Path(path_type=Path), metavar="FILE", help="Write the players to this file.")
@click.option("--commit", is_flag=True, help="Add the players to the game file.")
@format_option("json")
@copy_option
def signups(
    source: Source,
    places: int | None,
    hosts: tuple[str, ...],
    roster: Path | None,
    commit: bool,
    format: str | None,
    copy: bool,
) -> None:
    """List who has signed up, and who has yet to /confirm.

    Once roles are dealt, the players are the game's, and only /confirm is read.

    \b
    Examples:
      modtool signups "https://forum.example/viewtopic.php?t=3" --places 9
      modtool signups "https://forum.example/viewtopic.php?t=3" --roster players.txt
    """
    ledger = optional_ledger(source.game_path)
    game = ledger.game if ledger else Game()
    if not (source.thread or ledger):
        raise click.UsageError("Give the sign-up thread's URL.")
    thread = source.read(source.place_of(game), game.rules)
    for warning in thread.notes:
        warn(warning)
    if not (moderators := (*game.moderators, *hosts)):
        moderators = tuple(post.author for post in thread.posts[:1])
        note(f"{', '.join(moderators)} opened the thread, so is taken for the moderator. If not, use --mod NAME.")
    if places is None and (setup := setup_of(game)):
        places = game.rules.max_players if setup.fits_roster else setup.players
    found = read_signups(thread.posts, moderators, places)
    dealt = any(seat.role for seat in game.state.seats)
    if dealt or (game.players and not found.players):
        found = replace(found, players=tuple(s.name for s in game.state.living), reserves=(), spectators=())
    for query in found.queries:
        verdict = f"taken as /{query.taken_as}" if query.taken_as else "not counted"
        note(f'Check post {query.post.number}, by {query.post.author}: "{query.text}" is {verdict}.')

    view = _view(found, places, confirming=dealt or bool(found.confirmed))
    text = (
        ""
        if format == "json"
        else renderer_for(game, source.game_path, format, thread.engine).render("signups", **view)
    )
    if (roster or commit) and not found.players:
        raise ModtoolError("Nobody has signed up in that thread, so nothing was written.")
    if commit:
        _add_players(ledger, found.players, dealt)
    if roster:
        _write_roster(roster, found.players)
    paste_json(view) if format == "json" else paste(text, copy)


def _view(found: Signups, places: int | None, confirming: bool) -> dict[str, object]:
    waiting = [name for name in found.players if same_name(name) not in found.confirmed]
    lists = {"players": found.players, "reserves": found.reserves, "spectators": found.spectators}
    return {**lists, "places": places, "unconfirmed": waiting if confirming else None}


def _write_roster(path: Path, names: tuple[str, ...]) -> None:
    text = roster_text(names)
    if misread := set(names) - {player.name for player in parse_roster(text, str(path))}:
        raise ModtoolError(f'A roster file cannot hold the name "{min(misread)}". Use `modtool new`, then --commit.')
    if path.exists() and not _is_plain_roster(path):
        raise ModtoolError(f"{path} exists and holds more than a list of names. Choose another file.")
    write_file(path, text.encode())
    note(f"Wrote {len(names)} players to {path}. Start the game with: modtool new {path} --mod YOUR_NAME")


def _is_plain_roster(path: Path) -> bool:
    """Only a file as this command writes it is written over."""
    try:
        return roster_text([player.name for player in read_roster(path)]).encode() == path.read_bytes()
    except ModtoolError:
        return False


def _add_players(ledger: Ledger | None, names: tuple[str, ...], dealt: bool) -> None:
    if ledger is None:
        raise ModtoolError("There is no game file to add them to. Start one with `modtool new`, or use --roster FILE.")
    if dealt:
        raise ModtoolError("Roles are dealt, so the roster is closed. For a substitute, use: modtool record replace")
    seats = ledger.game.state.seats
    if gone := [seat.name for seat in seats if same_name(seat.name) not in map(same_name, names)]:
        raise ModtoolError(f"{ledger.path} has players who are not signed up: {', '.join(gone)}. Remove them first.")
    known = {same_name(seat.name) for seat in seats}
    if added := [Player(name=name) for name in names if same_name(name) not in known]:
        ledger.append(added, "sign-ups")
    note(f"Added {len(added)} players to {ledger.path}. Next: {command_line(ledger.path, 'deal')}")
