"""What the moderator is told beside a result, and what they can do about it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

NEXT = "Next"  # the label of the fix that simply comes next


class Blank(str):
    """An argument that the moderator must fill in, such as Blank("PLAYER")."""


@dataclass(frozen=True)
class Fix:
    """A job with its arguments. The command line prints it as a command, and a page can draw it as a button."""

    label: str
    job: str  # named as its command is: "undo", "record ruling"
    arguments: Mapping[str, Any]

    @property
    def blanks(self) -> list[str]:
        """The names of the arguments that the moderator must still fill in."""
        return [name for name, value in self.arguments.items() if isinstance(value, Blank)]


@dataclass(frozen=True)
class Note:
    level: Literal["info", "secret", "warning", "question"]  # the fixes of a question are its possible answers
    text: str
    fixes: tuple[Fix, ...] = ()


class Objection(Note):
    """A reason to think that a step is a slip. The moderator sees it before the step is recorded, and is asked."""


def fix(label: str, job: str, /, **arguments: Any) -> Fix:
    return Fix(label, job, {name: value for name, value in arguments.items() if value is not None})


def info(text: str, *fixes: Fix) -> Note:
    return Note("info", text, fixes)


def secret(text: str, *fixes: Fix) -> Note:
    return Note("secret", text, fixes)


def warning(text: str, *fixes: Fix) -> Note:
    return Note("warning", text, fixes)


def objection(text: str, *fixes: Fix) -> Note:
    return Objection("warning", text, fixes)
