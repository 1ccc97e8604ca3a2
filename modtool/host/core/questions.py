"""Putting a question to the moderator, and telling which question an answer was written to."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from modtool.app.core.kept import KeptMessage
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind, digest, question_number
from modtool.app.mail import other_copy
from modtool.errors import ModtoolError
from modtool.host.core.situation import HostMove, Question, Situation, moment
from modtool.order import When, order

# A PM that comes sooner than this after some news may have been written without knowing of it.
TIME_TO_NOTICE = timedelta(minutes=5)


def as_it_stands(situation: Situation, question: Question) -> Question:
    """The question under its present key. One that is back after another gets a new key, and so is sent again."""
    question = replace(question, times_answered=situation.times_answered(question.about))
    displaced = {receipt.key for receipt in _asked(situation)[:-1]}
    while question.key in displaced:
        question = replace(question, earlier_keys=(*question.earlier_keys, question.key))
    return question


def asking(situation: Situation, question: Question) -> Iterator[HostMove]:
    """Sends the question once, and tells the players only that the game is held."""
    if question.key in situation.receipts_by_key:
        return
    choices = [f"{number}. {option.label}" for number, option in enumerate(question.options, 1)]
    how = ["", *choices, "", "Reply to this PM with a number."] if choices else []
    how += ['To go ahead, you can also write "approve".'] if question.is_preview and len(choices) > 1 else []
    text = "\n".join([question.details(), *how, 'Write "help" to see what else you can tell me.'])
    texts = situation.to_moderators(question.key, f"question {_next_number(situation)}", text, question.link)
    texts = [replace(text, choices=tuple(option.label for option in question.options)) for text in texts]
    is_running = situation.game.state.phase in ("day", "night")
    if situation.auto and question.is_hold and is_running and situation.hold_key not in situation.receipts_by_key:
        texts.append(situation.notice(situation.hold_key, "hold"))
    yield situation.sending(f"a question: {question.summary}", texts, is_final=True)


def chosen(situation: Situation, message: KeptMessage, question: Question | None, number: int) -> HostMove:
    """The move for this choice. Raises unless the PM was written to the question that is still open."""
    answered = _written_to(situation, message)
    if question is None or answered is None or answered.key not in (question.key, *question.earlier_keys):
        numbers = [question_number(one.subject) for one in _asked(situation) if question and one.key == question.key]
        other = f"Question {numbers[-1]} is." if numbers else "Another follows." if question else "No other is."
        raise ModtoolError(f"That question is no longer open. {other}")
    if not 1 <= number <= len(question.options):
        raise ModtoolError(f"That question has no choice {number}.")
    move = question.options[number - 1].move()
    return replace(move, settles=(*move.settles, replace(message, answers=digest(question.about))))


def _written_to(situation: Situation, message: KeptMessage) -> Receipt | None:
    """The question that a PM answers: the one in its subject, or else the last that was asked before it."""
    before = [one for one in _asked(situation) if order(message.when, moment(one.made - 1)) != "before"]
    if named := question_number(message.subject):
        return next((one for one in reversed(before) if question_number(one.subject) == named), None)
    if len(before) > 1 and _may_be_for_the_earlier(situation, message, *before[-2:]):
        raise ModtoolError("It is not clear which question you are answering. Reply to that question's own PM.")
    return before[-1] if before else None


def _may_be_for_the_earlier(situation: Situation, message: KeptMessage, earlier: Receipt, latest: Receipt) -> bool:
    others = [one for one in situation.kept if one.number < message.number and situation.game.is_moderator(one.sender)]
    has_written_since = any(order(one.when, When.at(moment(earlier.made))) != "before" for one in others)
    return not has_written_since or order(message.when, moment(latest.made) + TIME_TO_NOTICE) != "after"


def is_reply_to_this_copy(situation: Situation, message: KeptMessage) -> bool:
    """True if it names a question that no other copy of the game has asked."""
    return (question_number(message.subject) or 0) > other_copy.last_question(situation.opened)


def _next_number(situation: Situation) -> int:
    """The next question's number. None is given twice, even where the records of earlier ones are lost."""
    numbers = (question_number(one.subject) or 0 for one in _asked(situation))
    return max([other_copy.last_question(situation.opened), *numbers]) + 1


def _asked(situation: Situation) -> list[Receipt]:
    return [receipt for receipt in situation.receipts if receipt.kind is Kind.QUESTION]
