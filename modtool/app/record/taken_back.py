"""Which steps the moderator has taken back, so that the host does not simply take them again."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from modtool.app.core.open_game import OpenGame
from modtool.app.plans import Plan
from modtool.files import read_text
from modtool.game.ledger import RecordedStep
from modtool.game.model import Player
from modtool.schema import as_table

_RECORD = "taken-back"
# A step is known by the first of these that it has, whoever dies in it.
_TURNS = ("dusk", "dawn", "round", "game-over", "deal", "night", "day", "day-action")
_PHASE = re.compile(r'(?m)^type *= *"(?:day|night|round)"')


@dataclass(frozen=True)
class TakenBack:
    summary: str
    topic: str
    phases: int  # how many had begun. They are counted in the text, since `undo` works on a faulty file too.
    heading: str = ""
    dead: Sequence[str] = ()  # whom it killed


def note_taken_back(opened: OpenGame, steps: Sequence[RecordedStep]) -> None:
    """Remembers these steps. Call it under the lock, once they have left the game file."""
    phases = len(_PHASE.findall(read_text(opened.path)))
    opened.records.write(_RECORD, [*all_taken_back(opened), *as_taken_back(steps, phases)])


def as_taken_back(steps: Sequence[RecordedStep], phases: int) -> Iterator[TakenBack]:
    for step in steps:
        with suppress(tomllib.TOMLDecodeError):  # then nothing was ever made of it
            events = tomllib.loads(step.text).get("events", [])
            dead = [str(event.get("player")) for event in events if event.get("type") == "death"]
            yield TakenBack(step.summary, _topic(events), phases, step.heading, dead)


def all_taken_back(opened: OpenGame) -> list[TakenBack]:
    return opened.records.read(_RECORD, TakenBack)


def taken_back_like(opened: OpenGame, plan: Plan) -> list[TakenBack]:
    """The steps of this phase that did what the plan would do, and were taken back."""
    known = all_taken_back(opened) if plan.events else []
    if not known:
        return []
    tables = [{"type": event.type, **as_table(event)} for event in plan.events if not isinstance(event, Player)]
    alike = (_topic(tables), len(_PHASE.findall(opened.ledger.content.text)))
    return [one for one in known if (one.topic, one.phases) == alike]


def _topic(events: Sequence[Mapping[str, Any]]) -> str:
    turns = [event for kind in _TURNS for event in events if event.get("type") == kind]
    main = next(iter([*turns, *events]), {})
    return f"{main.get('type')}/{main.get('player', '')}"
