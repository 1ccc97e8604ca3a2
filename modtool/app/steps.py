"""The recorded steps of a game, as they may be listed where others can see."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from modtool.game.ledger import RecordedStep, steps_in

_TYPE = re.compile(r'^type = "([\w-]+)"', re.MULTILINE)
# A step's summary names who did these.
_PRIVATE = {"day-action", "second-vote", "modifier", "surrender", "tiebreak", "use"}
# These steps have a public summary whatever else they hold, or hiding it would itself tell something.
_ANNOUNCED = {"dawn", "dusk", "death", "deal", "day", "night", "round"}


@dataclass(frozen=True)
class ListedStep:
    heading: str
    time: str
    summary: str
    is_secret: bool

    @property
    def public_summary(self) -> str:
        return "a secret step" if self.is_secret else self.summary


def listed_steps(game_text: str) -> list[ListedStep]:
    """Oldest first. They are found in a faulty file too."""
    return [listed(step) for step in steps_in(game_text)]


def listed(step: RecordedStep) -> ListedStep:
    time = step.heading.removesuffix(f": {step.summary}")
    return ListedStep(step.heading, time, step.summary, has_secret_summary(_TYPE.findall(step.text)))


def has_secret_summary(event_types: Collection[str]) -> bool:
    return not _PRIVATE.isdisjoint(event_types) and _ANNOUNCED.isdisjoint(event_types)
