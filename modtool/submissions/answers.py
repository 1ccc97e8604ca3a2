"""The fixes that answer a question about what was sent. No command does them: each front offers them its own way."""

from collections.abc import Iterable

from modtool.notes import Fix, Note
from modtool.phrasebook import Phrase, phrase
from modtool.submissions.submission import Submission

ENTER, RULE, WITHDRAW = "enter", "rule", "withdraw"

_RULINGS = {
    "allow": "Accept {}'s action",
    "force": "Let {}'s action go ahead",
    "cancel": "Cancel {}'s action",
    "first": "Take {}'s role first",
    "result": "Give a result to {}",
}


def entering(label: str, line: str) -> Fix:
    return Fix(label, ENTER, {"line": line})


def rulings_on(players: Iterable[str], *kinds: str) -> list[Fix]:
    """Each of these rulings on each of these players."""
    return [Fix(_RULINGS[kind].format(one), RULE, {"kind": kind, "player": one}) for one in players for kind in kinds]


def withdrawing(submission: Submission) -> Fix:
    return Fix(f"Withdraw {submission.origin}", WITHDRAW, {"entry": submission.id})


def withdrawn_by(questions: Iterable[Note]) -> set[str]:
    """The ids of the submissions that these questions are about."""
    return {fix.arguments["entry"] for question in questions for fix in question.fixes if fix.job == WITHDRAW}


def with_lines(question: Note) -> Phrase:
    """A question about times, followed by the line to type for each answer."""
    answers = [phrase("night.answer-line", answer=fix.label, line=fix.arguments["line"]) for fix in question.fixes]
    return phrase("night.with-answers", question=question, answers=answers)
