"""The failures that a moderator can mend."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from modtool.notes import Fix, Note
from modtool.phrasebook import Phrase, Words, phrase


class ModtoolError(Exception):
    """Says what went wrong, where, and what to do. The command line prints it and exits with 1."""

    def __init__(self, message: Words, *fixes: Fix, notes: Iterable[Note] = ()) -> None:
        super().__init__(message)
        self.message = message  # a phrase wherever the advice depends on the front
        self.fixes = fixes
        self.notes = tuple(notes)  # what led up to it


class WrongUse(ModtoolError):
    """The options given do not go together. The command line exits with 2."""


class NoAccounts(ModtoolError):
    """The forum's engine is not one that modtool can log in to."""


class Outage(ModtoolError):
    """A forum did not answer properly, or a file could not be written, which may pass by itself."""


@dataclass(frozen=True)
class Problem:
    """One mistake in a file, for readers that list them all at once."""

    file: str
    line: int
    message: Words
    fixes: tuple[Fix, ...] = field(default=(), compare=False)

    @property
    def placed(self) -> Phrase:
        code = "core.at-line" if self.line else "core.in-file"
        return phrase(code, file=self.file, line=self.line, message=self.message)

    def __str__(self) -> str:
        return str(self.placed)


class FileProblems(ModtoolError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(set(problems), key=lambda problem: (problem.file, problem.line, str(problem)))
        fixes = {(fix.label, fix.job): fix for problem in self.problems for fix in problem.fixes}
        super().__init__(phrase("core.problems", problems=[one.placed for one in self.problems]), *fixes.values())


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence to add to an error, with a leading space; empty when nothing is close."""
    from difflib import get_close_matches

    spelled = {name.casefold(): name for name in known}
    close = get_close_matches(typed[:100].casefold(), spelled, n=1)
    return f' Did you mean "{spelled[close[0]]}"?' if close else ""
