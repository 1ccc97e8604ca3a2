"""The recorded steps of a game, as they may be listed where others can see."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from modtool.game.events import event_type
from modtool.game.ledger import RecordedStep, steps_in
from modtool.settings import Rules

_TYPE = re.compile(r'^type = "([\w-]+)"', re.MULTILINE)


@dataclass(frozen=True)
class ListedStep:
    heading: str
    time: str
    summary: str
    types: frozenset[str]  # of its events

    @property
    def ends_a_phase(self) -> bool:
        return bool(self.types & {"dusk", "dawn", "round", "game-over"})

    def is_public(self, rules: Rules) -> bool:
        return has_public_summary(self.types, rules)


def listed_steps(game_text: str) -> list[ListedStep]:
    """The steps in a game file, oldest first. They are found in a faulty file too."""
    return [listed(step) for step in steps_in(game_text)]


def listed(step: RecordedStep) -> ListedStep:
    time = step.heading.removesuffix(f": {step.summary}")
    return ListedStep(step.heading, time, step.summary, frozenset(_TYPE.findall(step.text)))


def has_public_summary(event_types: Collection[str], rules: Rules) -> bool:
    """True if the players know of one of a step's events, or it has none, as when it adds players."""
    kinds = filter(None, map(event_type, event_types))
    return not event_types or any(kind.secrecy == "summary" or kind.is_public(rules) for kind in kinds)
