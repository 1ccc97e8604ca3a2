"""The question that the host is waiting on, for a moderator who answers it at the desk and not by PM."""

from dataclasses import dataclass

from modtool.app.core.kept import KeptMessage, keep, kept_messages, period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, receipts
from modtool.host.core.situation import Question

_RECORD = "host-question"


@dataclass(frozen=True)
class _StoredQuestion:
    key: str
    choices: list[str]
    events: int  # how many the game had


@dataclass(frozen=True)
class OpenQuestion:
    """A question that waits. Its PM and its choices are secret."""

    pm: Receipt
    choices: list[str]
    is_answered: bool  # at the desk, and the host has yet to look


def store_question(opened: OpenGame, question: Question | None) -> None:
    stored = []
    if question:
        choices = [f"{one.label}. {one.leads_to}" if one.leads_to else one.label for one in question.options]
        stored = [_StoredQuestion(question.key, choices, len(opened.game.events))]
    if stored != opened.records.read(_RECORD, _StoredQuestion):
        opened.records.write(_RECORD, stored)


def open_question(opened: OpenGame) -> OpenQuestion | None:
    """The question that waits, unless the game has moved on without the host."""
    made = {receipt.key: receipt for receipt in receipts(opened.records)}
    for stored in opened.records.read(_RECORD, _StoredQuestion):
        if stored.key in made and stored.events == len(opened.game.events):
            answers = [one for one in kept_messages(opened) if one.id.startswith(f"desk/{stored.key}/")]
            is_answered = any(one.outcome == "open" for one in answers)
            return OpenQuestion(made[stored.key], stored.choices, is_answered)
    return None


def answer(opened: OpenGame, question: OpenQuestion, choice: int) -> None:
    """Keep a choice as a reply to the question's PM, so that the host checks it as it does any other."""
    reply = KeptMessage(
        id=f"desk/{question.pm.key}/{len(kept_messages(opened))}",
        period=period_of(opened.game),
        sender=question.pm.recipient or "",
        subject=f"Re: {question.pm.subject}",
        text=str(choice),
        time=opened.now().timestamp(),
        outcome="open",
    )
    keep(opened, [reply])
