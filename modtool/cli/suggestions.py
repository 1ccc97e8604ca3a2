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
    """The fix's command, safe to paste into cmd, PowerShell or a Unix shell."""
    flags = _flags_for(fix)
    arguments = {name: value for name, value in fix.arguments.items() if not _is_left_to_the_post(name, fix)}
    if game_path != DEFAULT_GAME and "game_path" in flags:
        arguments["game_path"] = game_path
    options = [word for name, value in arguments.items() if flags[name] for word in _words(flags[name], name, value)]
    places = [word for name, value in arguments.items() if not flags[name] for word in _words(None, name, value)]
    looks_like_an_option = any(word.startswith('"-') for word in places)
    words = [*options, "--", *places] if looks_like_an_option else [*places, *options]
    return " ".join(["modtool", fix.job, *words])


def _flags_for(fix: Fix) -> dict[str, str | None]:
    """The flag for each argument that its job takes, or None for one that goes by its place."""
    if fix.job.startswith("record "):
        from modtool.app.record import job_of  # here, since most recounts suggest nothing

        if job := job_of(fix):
            shared = {"thread": "--thread", "game_path": "--game", "send": "--send", "inbox": "--inbox"}
            return shared | {one.name: one.word and f"--{one.word}" for one in job.parameters}
    parameters = main.get_command(None, fix.job).params  # type: ignore[union-attr]
    return {one.name or "": one.opts[0] if isinstance(one, click.Option) else None for one in parameters}


def _is_left_to_the_post(name: str, fix: Fix) -> bool:
    """True for a substitute whose name cannot be quoted. One who is not named is the author of the post."""
    return name == "substitute" and "post" in fix.arguments and not _can_be_quoted(fix.arguments[name], name)


def _words(flag: str | None, name: str, value: Any) -> Iterator[str]:
    for one in value if isinstance(value, list | tuple) else [value]:
        if flag and one is not False:
            yield flag
        if not isinstance(one, bool):
            yield _quoted(str(one), name)


def _quoted(word: str, argument: str) -> str:
    """The word as a shell must get it. If no quoting makes it safe, a blank for the moderator to fill in."""
    if _PLAIN.fullmatch(word):
        return word
    return f'"{word}"' if _can_be_quoted(word, argument) else argument.upper()


def _can_be_quoted(word: str, argument: str) -> bool:
    if not word or not word.isprintable() or _LIVE_IN_QUOTES.search(word):
        return False
    return argument in _TYPED_BY_THE_MODERATOR or not _LIVE_FROM_A_PLAYER.search(word)
