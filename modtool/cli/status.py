"""The commands that give an overview: status and activity."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import click

from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import Section, section
from modtool.app.day import activity as posting
from modtool.app.review import status as standing
from modtool.cli.options import FILE, POST, opens_game, secrets_option
from modtool.cli.output import PHRASEBOOK, paste, tell, worded
from modtool.notes import Note, info
from modtool.phrasebook import Phrase, verbatim

MAX_BREACHES_SHOWN = 30


@click.command()
@secrets_option
@click.option("--actions", type=FILE, metavar="FILE", help="Tonight's actions, to see what is missing.")
@opens_game("argument", corrections=True)
def status(opened: OpenGame, secrets: bool, actions: Path | None) -> None:
    """Show where the game stands, and what to run next.

    It gives the phase, the time left, who is alive, the leading wagon, and whatever waits for you. With --secrets
    it is the brief for a backup moderator.

    \b
    Examples:
      modtool status
      modtool status --secrets --actions night.txt
    """
    found = standing.status(opened, secrets=secrets, actions=actions)
    lines = [line for fact in found.facts for line in _lines(fact)]
    if found.secrets:
        lines += ["", "SECRETS, for moderators only", *(line for part in found.secrets for line in _lines(part))]
    *others, step = found.next_step.fixes
    tell(found.notes)
    paste("\n".join([*lines, "", worded(info(found.next_step, *others)), worded(info("core.only-fixes", step))]))


@click.command()
@click.option("--until", type=POST, help="As it stood just after that post.")
@click.option("--all", "everything", is_flag=True, help=f"List every breach, not the latest {MAX_BREACHES_SHOWN}.")
@click.option("--refresh", is_flag=True, help="Read the whole thread again, to find edited and deleted posts.")
@opens_game("argument", corrections=True)
def activity(opened: OpenGame, until: int | None, everything: bool, refresh: bool) -> None:
    """Show who posts, who is due a prod, and breaches of the rules.

    Silence is counted by day only: nights, pauses and recorded absences are left out. A breach is listed for you
    to judge, and changes nothing.

    \b
    Examples:
      modtool activity
      modtool activity "https://forum.example/viewtopic.php?t=4"
    """
    found = posting.activity(opened, until=until, refresh=refresh)
    shown = list(found.breaches if everything else found.breaches[-MAX_BREACHES_SHOWN:])
    if left_out := len(found.breaches) - len(shown):
        shown.append(verbatim(f"To see {left_out} earlier ones, add --all."))
    breaches = _lines(section("day.breaches", shown)) or ["No breaches found."]
    parts = [_lines(found.title), _columns(found.table), *map(_lines, found.sections), breaches]
    paste("\n\n".join("\n".join(part) for part in parts if part))
    tell(found.notes)


def _lines(fact: Phrase | Section) -> list[str]:
    if not isinstance(fact, Section):
        return [worded(fact) if isinstance(fact, Note) else PHRASEBOOK.words(fact)]
    lines = [f"  {line}" for entry in fact.entries for line in worded(entry).split("\n")]
    return [f"{fact.title}:", *lines] if lines else []


def _columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    padded = ([cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows)
    return ["  ".join(cells).rstrip() for cells in padded]


def _width(text: str) -> int:
    """How many of a terminal's columns the text takes."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") - bool(unicodedata.combining(c)) for c in text)
