"""The host's answer to a moderator's PM."""

from textwrap import shorten

from modtool.app.core.kept import KeptMessage
from modtool.app.core.outgoing import Outgoing
from modtool.errors import ModtoolError
from modtool.host.core.situation import HostMove, Question, Situation

_LATER = "Nothing is done yet. Once you have answered my open question, I ask you to approve this."
_QUOTED = 200  # characters


def saying(situation: Situation, message: KeptMessage, text: str, about: str | None = None) -> HostMove:
    answer = reply(situation, message, text, about)
    return situation.sending("an answer to the moderator", [answer]).for_message(message)


def reply(situation: Situation, message: KeptMessage, text: str, about: str | None = None) -> Outgoing:
    return situation.answer(message, f'You wrote "{quoted(message)}".\n{text}', about)


def quoted(message: KeptMessage) -> str:
    return shorten(" / ".join(message.typed_lines), _QUOTED)


def if_it_must_wait(question: Question | None, may_decide: bool) -> list[str]:
    """The word for an order whose preview cannot come before the question that is open."""
    if question is None or question.is_preview or question.gives_way_to == "any order":
        return []
    return [] if may_decide and question.gives_way_to == "one that decides" else [_LATER]


def left_for_approval(situation: Situation, message: KeptMessage, said: list[str]) -> HostMove:
    if not situation.game.rules.venue.has_moderator:
        raise ModtoolError("That needs an approval, and this game has nobody to ask.")
    answer = [reply(situation, message, "\n".join(said))] if said else []  # or else its preview is the answer
    return situation.sending("an order waits for approval", answer).for_message(message, "awaits approval")
