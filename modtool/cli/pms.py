"""modtool pms, modtool opening"""

from pathlib import Path

import click

from modtool.cli.common import (
    command_line,
    copy_option,
    format_option,
    game_option,
    note,
    paste,
    renderer_for,
    warn,
)
from modtool.cli.deal import ledger_with_players
from modtool.cli.flow import require_playable
from modtool.cli.outbox import ROLE_PM, ROLE_PMS, deliver, message_renderer
from modtool.errors import ModtoolError
from modtool.game.ledger import Ledger
from modtool.game.state import Seat, same_name
from modtool.render.opening import opening_post
from modtool.render.role_pm import role_message
from modtool.roles.catalogue import chats_of
from modtool.roles.chat_links import chat_links, group_of
from modtool.roles.deal import setup_problems, unmet_settings
from modtool.roles.setups import last_deal, setup_of


@click.command()
@click.argument("player", required=False)
@game_option
@format_option()
@copy_option
def pms(player: str | None, game_path: Path, format: str | None, copy: bool) -> None:
    """Write the role PMs, and a sheet to send them from.

    With PLAYER it prints that one PM. A substitute's has their uses left and their seat's earlier results.

    \b
    Examples:
      modtool pms
      modtool pms Uma --copy
    """
    if copy and player is None:
        raise click.UsageError("--copy takes one PM. Name the player, or use the sheet's buttons.")
    ledger = _sound_ledger(game_path)
    game = ledger.game
    seats = game.state.living if player is None else (_holder(ledger, player),)
    renderer, plain, links = message_renderer(ledger, format), message_renderer(ledger, "text"), chat_links(game)
    messages = [role_message(game, seat, renderer, plain, links) for seat in seats]
    unlinked = {chat.kind for seat in seats for chat in chats_of(game, seat) if group_of(seat, chat) not in links}
    if unlinked and game.rules.messages_by != "email":
        entries = ", ".join(f'"{kind}: https://..."' for kind in sorted(unlinked))
        warn(f"a private chat has no link. To put it in the PMs, add under [rules]: chats = [{entries}]")
    deliver(messages, ROLE_PMS if player is None else ROLE_PM, ledger)
    if player is not None:
        note(f"This is for {seats[0].name} alone:")
        paste(messages[0].body, copy)


def _holder(ledger: Ledger, name: str) -> Seat:
    seat = ledger.game.state.seat_named(name)
    if same_name(name) in map(same_name, (*seat.replaced, *seat.formerly)):
        command = command_line(ledger.path, "pms", seat.name)
        raise ModtoolError(f"{name} has been replaced by {seat.name}. For their PM: {command}")
    if not seat.alive:
        warn(f"{seat.name} is dead.")
    return seat


def _sound_ledger(path: Path) -> Ledger:
    """What is sent cannot be taken back, so mistakes in the roles stop it."""
    ledger = ledger_with_players(path)
    game = ledger.game
    problems = setup_problems(game)
    if not problems:
        require_playable(game)
    if problems and game.state.phase == "setup":
        raise ModtoolError("\n".join(problems))
    for problem in problems:
        warn(problem)
    return ledger


@click.command()
@game_option
@format_option()
@copy_option
def opening(game_path: Path, format: str | None, copy: bool) -> None:
    """Write the opening post: players, setup, rules and sample PMs.

    The rules are written from the settings in force, and the deal's commitment comes last.

    \b
    Example:
      modtool opening --copy
    """
    game = _sound_ledger(game_path).game
    text = opening_post(game, renderer_for(game, game_path, format))
    if setup := setup_of(game):
        if game.rules.open_setup and not setup.title:
            note("This post shows the setup. To keep it secret, add under [rules]: open_setup = false")
        if not last_deal(game):
            later = "".join(f", and {line} is not yet in force" for line in unmet_settings(game, setup))
            warn(f"the roles are not dealt, so this post has no commitment{later}. Deal with: modtool deal")
    paste(text, copy)
