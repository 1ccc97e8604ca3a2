"""The recorded steps of a game, as they may be listed where others can see."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from modtool.app.core.public_game import public_types
from modtool.game.ledger import RecordedStep, steps_in
from modtool.settings import Rules

_TYPE = re.compile(r'^type = "([\w-]+)"', re.MULTILINE)
# A step with one of these has a public summary, whatever else it holds.
_SUMMED_UP_OPENLY = {"dawn", "dusk", "deal", "round", "howl"}


@dataclass(frozen=True)
class ListedStep:
    heading: str
    time: str
    summary: str
    types: frozenset[str]  # of its events

    def is_public(self, rules: Rules) -> bool:
        return has_public_summary(self.types, rules)


def listed_steps(game_text: str) -> list[ListedStep]:
    """Oldest first. They are found in a faulty file too."""
    return [listed(step) for step in steps_in(game_text)]


def listed(step: RecordedStep) -> ListedStep:
    time = step.heading.removesuffix(f": {step.summary}")
    return ListedStep(step.heading, time, step.summary, frozenset(_TYPE.findall(step.text)))


def has_public_summary(event_types: Collection[str], rules: Rules) -> bool:
    """A step with no event adds players."""
    return not event_types or not (public_types(rules) | _SUMMED_UP_OPENLY).isdisjoint(event_types)
