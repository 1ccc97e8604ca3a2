"""What the moderator is told beside a result, and what they can do about it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from modtool.phrasebook import Phrase

Level = Literal["info", "secret", "warning", "question"]

NEXT = "Next"  # the label of the fix that simply comes next


class Blank(str):
    """An argument that the moderator must fill in, such as Blank("PLAYER")."""


@dataclass(frozen=True)
class Fix:
    """A job with its arguments. The command line prints it as a command, and a page can draw it as a button."""

    label: str
    job: str  # named as its command is: "undo", "record ruling"
    arguments: Mapping[str, Any]
    choice: str = ""  # its label in a numbered list, if that differs; {player} is whom that choice puts in its blank

    @property
    def blanks(self) -> list[str]:
        """The names of the arguments that the moderator must still fill in."""
        return [name for name, value in self.arguments.items() if isinstance(value, Blank)]

    def as_choice(self, label: str) -> "Fix":
        return Fix(self.label, self.job, self.arguments, label)


@dataclass(frozen=True)
class Note(Phrase):
    """A code with its values, which each front words from its phrasebook."""

    level: Level
    fixes: tuple[Fix, ...] = ()  # those of a question are its possible answers


class Objection(Note):
    """A reason to think that a step is a slip. The moderator sees it before the step is recorded, and is asked."""


def fix(label: str, job: str, /, **arguments: Any) -> Fix:
    return Fix(label, job, {name: value for name, value in arguments.items() if value is not None})


def info(said: str | Phrase, /, *fixes: Fix, **values: Any) -> Note:
    return _note(Note, "info", said, fixes, values)


def secret(said: str | Phrase, /, *fixes: Fix, **values: Any) -> Note:
    return _note(Note, "secret", said, fixes, values)


def warning(said: str | Phrase, /, *fixes: Fix, **values: Any) -> Note:
    return _note(Note, "warning", said, fixes, values)


def question(said: str | Phrase, /, *fixes: Fix, **values: Any) -> Note:
    return _note(Note, "question", said, fixes, values)


def objection(said: str | Phrase, /, *fixes: Fix, **values: Any) -> Note:
    return _note(Objection, "warning", said, fixes, values)


def secret_objection(said: str | Phrase, /, *fixes: Fix, **values: Any) -> Note:
    return _note(Objection, "secret", said, fixes, values)


def _note(kind: type[Note], level: Level, said: str | Phrase, fixes: tuple[Fix, ...], values: dict[str, Any]) -> Note:
    """`said` is a code, or a phrase that has its values already."""
    return kind(said, values, level, fixes) if isinstance(said, str) else kind(said.code, said.values, level, fixes)
