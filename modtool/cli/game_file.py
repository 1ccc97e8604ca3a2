"""modtool check, modtool undo"""

from collections.abc import Iterator
from pathlib import Path

import click

from modtool.cli.common import game_option, note, require_game_file, warn
from modtool.cli.outbox import ROLE_PM, ROLE_PMS, discard
from modtool.errors import FileProblems, ModtoolError, Problem
from modtool.files import read_text
from modtool.game import ledger
from modtool.game.events.deal import Deal
from modtool.game.events.phases import Settings
from modtool.game.events.seats import Replace
from modtool.game.lines import Lines
from modtool.game.model import Game
from modtool.game.new import settings_lines
from modtool.game.reader import inspect_game
from modtool.night.history import past_nights
from modtool.roles.catalogue import role_problems
from modtool.roles.chat_links import chat_links
from modtool.roles.deal import setup_problems
from modtool.variants import mechanics_of


@click.command()
@game_option
def check(game_path: Path) -> None:
    """List every mistake in the game file.

    \b
    Example:
      modtool check
    """
    require_game_file(game_path)
    text, file = read_text(game_path), str(game_path)
    game, problems = inspect_game(text, file)
    problems += [Problem(file, line, message) for line, message in role_problems(game)]
    problems += [Problem(file, Lines(text)["setup",], message) for message in setup_problems(game)]
    if not problems:
        problems += [Problem(file, 0, message) for message in mechanics_of(game).problems(game)]
        try:
            chat_links(game)
        except ModtoolError as error:
            problems.append(Problem(file, Lines(text)["rules", "chats"], str(error)))
    for warning in _warnings(game):
        warn(warning)
    if problems:
        raise FileProblems(problems)
    state = game.state
    phase = {"setup": "not begun", "over": "over"}.get(state.phase, f"in {state.phase} {state.number}")
    note(f"{game_path} has no mistakes. The game is {phase}, with {len(state.living)} of {len(state.seats)} alive.")


def _warnings(game: Game) -> Iterator[str]:
    if not game.moderators:
        yield 'no moderator is named. Write your forum name: moderators = ["Your name"]'
    for name in ("howls", "dead_may_post"):
        if getattr(game.rules, name) and not game.rules.public_talk:
            yield f"{name} needs a thread that players may talk in. Set {name} = false, or public_talk = true."
    for then in game.events_of(Settings)[:1]:
        before, after = set(then.lines), set(settings_lines(game.rules))
        for key in sorted({line.split(" = ")[0] for line in before ^ after}):
            was = next((line for line in before if line.startswith(f"{key} = ")), "the preset's value")
            yield f"{key} has changed since the game began, and this game's settings are fixed. It was: {was}"


def _message_folders(game_path: Path) -> set[tuple[str, int]]:
    """Each folder of messages with its night, deal or replacement. Undoing that makes them unsafe to send."""
    try:
        game = ledger.Ledger.open(game_path).game
        bulletin = mechanics_of(game).bulletin(game)
    except ModtoolError:
        return set()
    nights = {(f"night-{night.number}", night.number) for night in past_nights(game)}
    nights |= {(bulletin.folder, 1)} if bulletin else set()
    nights |= {(ROLE_PM, -place) for place, _ in enumerate(game.events_of(Replace), 1)}
    return nights | {(name, deal.number) for deal in game.events_of(Deal) for name in (ROLE_PMS, ROLE_PM)}


@click.command()
@game_option
def undo(game_path: Path) -> None:
    """Take back the last thing recorded.

    Run it again to go further back. What you typed into the game file yourself stays.

    \b
    Example:
      modtool undo
    """
    require_game_file(game_path)
    before = _message_folders(game_path)
    note(f"Taken back: {ledger.undo(game_path)}.")
    for name, _ in before - _message_folders(game_path):
        discard(game_path.parent / name)
    note(f"The lines removed are in {game_path}.undone. Anything already posted or sent is not taken back.")
