"""Putting a question to the moderator, and telling which question an answer was written to."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from modtool.app.core.kept import KeptMessage
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind, digest, question_number
from modtool.app.core.submissions import by_pm
from modtool.app.mail import other_copy
from modtool.errors import ModtoolError
from modtool.game.state import same_name
from modtool.host.core.situation import HostMove, Question, Situation, moment
from modtool.order import When, order

# A PM that comes sooner than this after some news may have been written without knowing of it.
TIME_TO_NOTICE = timedelta(minutes=5)
_SAYS_NOTHING = {"yes", "yeah", "ok", "sure", "please", "the", "a", "is", "it", "in", "as", "for", "to", "i", "just"}


class GoneOn(ModtoolError):
    """An answer has come when none is needed."""


def as_it_stands(situation: Situation, question: Question) -> Question:
    """The question under its present key. One that is back after another, or was called closed, is sent anew."""
    question = replace(question, times_answered=situation.times_answered(question.about))
    displaced = {receipt.key for receipt in _asked(situation)[:-1]}
    while question.key in displaced or situation.times_answered(question.key):
        question = replace(question, earlier_keys=(*question.earlier_keys, question.key))
    return question


def asking(situation: Situation, question: Question) -> Iterator[HostMove]:
    """Sends the question once, and tells the players only that the game is held."""
    if question.key in situation.receipts_by_key:
        return
    choices = [f"{number}. {one.label}\n{one.leads_to}".strip() for number, one in enumerate(question.options, 1)]
    how = ["", *choices, "", "Reply to this PM with a number."] if choices else []
    how += ['To go ahead, you can also write "approve".'] if question.can_be_approved and len(choices) > 1 else []
    details = question.details()
    text = "\n".join([details, *how, 'Write "help" to see what else you can tell me.'])
    texts = situation.to_moderators(question.key, _subject(situation, question), text)
    alone = situation.to_moderators(question.key, "", details)[0].body
    labels, needs_a_number = tuple(one.label for one in question.options), not question.can_be_approved
    texts = [replace(text, choices=labels, question=alone, needs_a_number=needs_a_number) for text in texts]
    is_running = situation.game.state.phase in ("day", "night")
    if situation.auto and question.is_hold and is_running and situation.hold_key not in situation.receipts_by_key:
        texts.append(situation.notice(situation.hold_key, "hold"))
    yield situation.sending(f"a question: {question.summary}", texts, is_final=True)


def _subject(situation: Situation, question: Question) -> str:
    """It has the question's number, and says what it is about where there is room."""
    short = f"question {_next_number(situation)}"
    subject, title = f"{short} ({question.summary.rstrip('.')})", situation.game.title
    return subject if len(f"Re: {title}: {subject}") <= situation.opened.logged_in.limits.subject else short


def chosen(situation: Situation, message: KeptMessage, question: Question | None, number: int) -> HostMove:
    """The move for this choice. Raises unless the PM was written to the question that is still open."""
    before = _asked_before(situation, message)
    if question is None:
        why = "That question is no longer open: the game has gone on" if before else "I have no question open"
        raise GoneOn(f"{why}, and I need no answer. Your PM changes nothing.")
    if not question_number(message.subject):
        _require_seen(situation, message, question, before)
    if not is_reply_to(situation, message, question):
        copy = copy_for(situation, message, question)
        other = f"Question {question_number(copy.subject)} is." if copy else "Another follows."
        raise ModtoolError(f"That question is no longer open. {other}")
    if not 1 <= number <= len(question.options):
        raise ModtoolError(f"That question has no choice {number}.")
    move = question.options[number - 1].move()
    return replace(move, settles=(*move.settles, replace(message, answers=digest(question.about))))


def called_closed(situation: Situation, message: KeptMessage) -> KeptMessage:
    """A PM that is told that its question is closed, marked with that question's key."""
    asked = _asked_before(situation, message)
    return replace(message, answers=digest(asked[-1].key)) if asked else message


def is_reply_to(situation: Situation, message: KeptMessage, question: Question) -> bool:
    keys = (question.key, *question.earlier_keys)
    return any(asked.key in keys for asked in _asked_before(situation, message)[-1:])


def choice_named(situation: Situation, message: KeptMessage, line: str) -> int | None:
    """The number of the choice whose label the line is, up to any colon, with or without that number."""
    said = re.findall(r"\w+", line.casefold())
    for asked in _asked_before(situation, message)[-1:]:
        starts = [label.partition(":")[0] for label in asked.choices]
        for number, (label, start) in enumerate(zip(asked.choices, starts, strict=True), 1):
            forms = [
                re.findall(r"\w+", one.casefold()) for one in (label, start if starts.count(start) == 1 else label)
            ]
            if any(said in (form, [str(number), *form]) for form in forms):
                return number
        short = [number for number, label in enumerate(asked.choices, 1) if _is_short_for(said, label)]
        if len(short) == 1 and question_number(message.subject):
            return short[0]
    return None


def choice_nearest(question: Question, line: str) -> int | None:
    """The number of the one choice that shares most words with the line, if it shares enough."""
    said = set(re.findall(r"\w+", line.casefold())) - _SAYS_NOTHING
    shared = [len(said & set(re.findall(r"\w+", one.label.casefold()))) for one in question.options]
    best = max(shared, default=0)
    return shared.index(best) + 1 if shared.count(best) == 1 and 2 * best >= len(said) > 0 else None


def _is_short_for(said: list[str], label: str) -> bool:
    """True if all its words are the label's, from the first on, and it leaves out no name and no denial."""
    words = re.findall(r"\w+", label)
    needed = {word.casefold() for word in words[1:] if word[0].isupper() or word in ("no", "not", "nobody")}
    has_only_its_words = said[:1] == [words[0].casefold()] and set(said) <= set(map(str.casefold, words))
    return len(said) > 1 and has_only_its_words and needed <= set(said)


def copy_for(situation: Situation, message: KeptMessage, question: Question) -> Receipt | None:
    """The question's PM to whoever wrote this one."""
    copies = (one for key, one in situation.receipts_by_key.items() if key.startswith(question.key))
    return next((one for one in copies if same_name(one.recipient or "") == same_name(message.sender)), None)


def _asked_before(situation: Situation, message: KeptMessage) -> list[Receipt]:
    """The questions that a PM may answer: the one in its subject, or else all that were asked before it."""
    before = [one for one in _asked(situation) if order(message.when, moment(one.made - 1)) != "before"]
    named = question_number(message.subject)
    return [one for one in before if named in (None, question_number(one.subject))]


def _require_seen(situation: Situation, message: KeptMessage, question: Question, before: list[Receipt]) -> None:
    """Refuses an answer that names no question, unless it can only be for the last that was asked."""
    copy = copy_for(situation, message, question)
    was_asked = any(one.key == question.key for one in before)
    if copy and was_asked and (not copy.has_left or order(message.when, moment((copy.tried or 1) - 1)) == "before"):
        raise ModtoolError("My question had not reached you. Please read it, and reply to its own PM.")
    if copy and was_asked and _is_reply_to_what_followed(situation, message, copy):
        return
    if len(before) > 1 and _may_be_for_the_earlier(situation, message, *before[-2:]):
        subject = f"question {question_number(copy.subject) if copy else _next_number(situation)}"
        how = f'Reply to my PM "{subject}", or send this again with that as its subject.'
        raise ModtoolError(f"It is not clear which question you are answering. {how}")


def _is_reply_to_what_followed(situation: Situation, message: KeptMessage, asked: Receipt) -> bool:
    """True if it replies to an answer that came after the question, which was then in their inbox to see."""
    theirs = (one for one in situation.standing(Kind.ANSWER) if one.recipient == asked.recipient)
    sent = [one.tried for one in theirs if one.tried and message.subject.endswith(one.subject)]
    return min(sent, default=0) >= (asked.tried or asked.made)


def _may_be_for_the_earlier(situation: Situation, message: KeptMessage, earlier: Receipt, latest: Receipt) -> bool:
    is_approval = re.match(r"(?i)\W*approve", message.own_lines[0])
    if len(latest.choices) == 2 and not latest.needs_a_number and re.fullmatch(r"(?i)\W*no\W*", message.own_lines[0]):
        return False  # at worst it drops an order, and says so
    if earlier.needs_a_number and is_approval and len(earlier.choices) > 1:
        return False
    others = [one for one in situation.kept if one.number < message.number and situation.game.is_moderator(one.sender)]
    since = [one for one in others if order(one.when, When.at(moment(earlier.made))) != "before"]
    if since and since[-1].sender == message.sender and any(one.id == by_pm(since[-1]) for one in situation.kept):
        return False  # the latest shows what their own lines have led to
    if since and since[-1].outcome == "awaits approval":  # the latest is about their last PM
        named, made = question_number(earlier.subject), moment(earlier.made)
        answers = (one for one in since if one.answers)
        if any(question_number(one.subject) == named or order(one.when, made) == "after" for one in answers):
            return False
    return not since or order(message.when, moment(latest.made) + TIME_TO_NOTICE) != "after"


def is_reply_to_this_copy(situation: Situation, message: KeptMessage) -> bool:
    """True if it names a question that no other copy of the game has asked."""
    return (question_number(message.subject) or 0) > other_copy.last_question(situation.opened)


def _next_number(situation: Situation) -> int:
    """The next question's number. None is given twice, even where the records of earlier ones are lost."""
    numbers = (question_number(one.subject) or 0 for one in _asked(situation))
    return max([other_copy.last_question(situation.opened), *numbers]) + 1


def _asked(situation: Situation) -> list[Receipt]:
    return [receipt for receipt in situation.receipts if receipt.kind is Kind.QUESTION]
