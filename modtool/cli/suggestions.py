"""A fix as a command to paste. This is the only place where a command line is built."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from modtool.app.core.open_game import DEFAULT_GAME
from modtool.cli import main
from modtool.notes import Fix

_PLAIN = re.compile(r"\w[\w./:=+-]*|[./+][\w./:=+-]*")
# Double quotes are the one quoting that sh, cmd and PowerShell share. Between them, one of the three still acts on
# each of these; PowerShell takes typographic quotation marks for plain ones.
_LIVE_IN_QUOTES = re.compile(r'["“”„$`!]|\\$')
# cmd expands %NAME%, and sh halves a doubled backslash. PowerShell drops the quotes of a word with no space in it,
# which matters where modtool is started by a batch file.
_LIVE_FROM_A_PLAYER = re.compile(r"%|\\\\|^[^ ]*[&|<>^][^ ]*$")
_TYPED_BY_THE_MODERATOR = ("thread", "given", "game_path", "actions")  # addresses and files


def command_line(fix: Fix, game_path: Path = DEFAULT_GAME) -> str:
    """Safe to paste into cmd, PowerShell or a Unix shell. A fix names its arguments as the command's function does."""
    parameters = {parameter.name: parameter for parameter in _command(fix.job).params}
    arguments = dict(fix.arguments)
    if game_path != DEFAULT_GAME and "game_path" in parameters:
        arguments["game_path"] = game_path
    given = [(parameters[name], value) for name, value in arguments.items() if not _is_left_to_the_post(name, fix)]
    options = [word for one, value in given if isinstance(one, click.Option) for word in _words(one, value)]
    places = [word for one, value in given if isinstance(one, click.Argument) for word in _words(one, value)]
    looks_like_an_option = any(word.startswith('"-') for word in places)
    words = [*options, "--", *places] if looks_like_an_option else [*places, *options]
    return " ".join(["modtool", fix.job, *words])


def _command(job: str) -> click.Command:
    command: Any = main
    for name in job.split():
        command = command.get_command(None, name)
    found: click.Command = command
    return found


def _is_left_to_the_post(name: str, fix: Fix) -> bool:
    """A substitute who is not named is the author of the post."""
    return name == "substitute" and "post" in fix.arguments and not _can_be_quoted(fix.arguments[name], name)


def _words(parameter: click.Parameter, value: Any) -> Iterator[str]:
    for one in value if isinstance(value, list | tuple) else [value]:
        if isinstance(parameter, click.Option) and one is not False:
            yield parameter.opts[0]
        if not isinstance(one, bool):
            yield _quoted(str(one), parameter.name or "")


def _quoted(word: str, argument: str) -> str:
    """Text that no quoting makes safe is left for the moderator to fill in."""
    if _PLAIN.fullmatch(word):
        return word
    return f'"{word}"' if _can_be_quoted(word, argument) else argument.upper()


def _can_be_quoted(word: str, argument: str) -> bool:
    if not word or not word.isprintable() or _LIVE_IN_QUOTES.search(word):
        return False
    return argument in _TYPED_BY_THE_MODERATOR or not _LIVE_FROM_A_PLAYER.search(word)
