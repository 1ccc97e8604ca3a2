"""What a moderator's PM stands for, where that is not its own words: "approve" for an order that was offered."""

import re
from dataclasses import replace
from datetime import timedelta
from itertools import takewhile

from modtool.app.core.kept import KeptMessage
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind, question_number
from modtool.app.mail import passed_on
from modtool.app.mail.passed_on import PassedOn
from modtool.app.texts.replies import other_words
from modtool.errors import ModtoolError
from modtool.game.state import same_name
from modtool.host.core import day_threads
from modtool.host.core.situation import Question, Situation, moment
from modtool.host.mail import forwards
from modtool.host.mail.command_words import APPROVAL, is_command_or_order
from modtool.host.mail.nearest import suggestion
from modtool.host.mail.orders import bare, is_unsure
from modtool.host.mail.telling import replied_to
from modtool.host.setup import game_thread
from modtool.order import order
from modtool.words.courtesy import HELLO, MODERATOR

_APPROVE = re.compile(r"(?i)\bapproved?\b")
_APPROVAL_AND_MORE = re.compile(r"(?i)approved?[,.!] +(?!but\b|if\b|only\b|not\b)(\w.*)")
_CASUAL_YES = re.compile(
    r"(?i)(?:\W*\b(?:y(?:es|eah|ep|up|a)|ok(?:ay)?|k|sure|fine|go ahead|and|do (?:it|that)|no problem|np|noted|granted"
    r"|(?:prod|replace|sub) (?:him|her|them))\b){1,6}\W*"
)
_URL = re.compile(r"https?://\S+|\w+\.php\?\S+")
_SECOND = timedelta(seconds=1)


def restated(situation: Situation, message: KeptMessage, question: Question | None) -> list[KeptMessage]:
    """The PM with what it means, and any rest of it as a PM of its own. Nothing if it means just what it says."""
    if message.means is not None or not message.own_lines:
        return []
    first, *rest = lines = _without_greeting(situation, message)
    asked = replied_to(situation, message)
    if asked and forwards.order_of(asked) and (found := _APPROVAL_AND_MORE.fullmatch(first)):
        first, rest = "approve", [found[1], *rest]
    elif asked and forwards.order_of(asked) and _CASUAL_YES.fullmatch(bare(first)) and not rest:
        # A seat that a reserve takes cannot be called back, so that order is shown first.
        return [replace(message, means=_order_in(situation, asked), is_approved=asked.job in ("away", "prod"))]
    if APPROVAL.fullmatch(first) and not question_number(message.subject):
        if _APPROVE.search(first) and (asked := asked or _only_wish(situation, message, question)):
            meant = replace(message, means=_order_in(situation, asked), is_approved=True)
            has_more = passed_on.number_in(message.subject) and other_words(situation.game, None, "\n".join(rest))
            return [meant, *([message.rest("\n".join(rest), message.period)] if has_more else [])]
        if nearest := _suggested(situation, message, question):
            return [replace(message, means="\n".join([nearest, *rest]))]
    if address := _thread_offered(situation, message, first):
        return [replace(message, means=address)]
    is_an_answer = passed_on.number_in(message.subject) and not APPROVAL.fullmatch(first)
    return [] if lines == message.own_lines or is_an_answer else [replace(message, means="\n".join(lines))]


def _thread_offered(situation: Situation, message: KeptMessage, line: str) -> str | None:
    """The address in a few words such as "here you go", while a thread is wanted."""
    is_wanted = game_thread.is_wanted(situation) or day_threads.is_needed(situation.game)
    if not is_wanted or passed_on.number_in(message.subject) or is_command_or_order(situation, line):
        return None
    addresses = _URL.findall(message.with_addresses(line))
    is_plain = len(addresses) == 1 and len(line.split()) <= 8 and not is_unsure(line, situation.game)
    return addresses[0] if is_plain and addresses[0] != line and not re.search(r"(?i)\bnot\b|n't", line) else None


def _without_greeting(situation: Situation, message: KeptMessage) -> list[str]:
    greeting = rf"(?i){HELLO}(?:,? (?:{MODERATOR}|bot|{re.escape(situation.name)}))?\W*"
    first, *rest = message.own_lines
    return rest if rest and re.fullmatch(greeting, first) else message.own_lines


def _order_in(situation: Situation, asked: PassedOn) -> str:
    if passed_on.is_granted(situation.game, asked):
        raise ModtoolError("That has been recorded already.")
    if line := forwards.order_of(asked):
        return line
    how = f'To answer a question of mine, reply to its own PM. To send that on, write "tell {asked.sender}: ...".'
    raise ModtoolError(f"The PM that you reply to has no order to approve. {how}")


def _only_wish(situation: Situation, message: KeptMessage, question: Question | None) -> PassedOn | None:
    """The wish that an "approve" under any subject must be for, if one has been forwarded since the last question."""
    subjects = [text.subject for text in _since_the_last_question(situation, message)]
    numbers = set(map(passed_on.number_in, subjects))
    offered = (one for one in passed_on.all_passed_on(situation.opened) if one.number in numbers)
    wishes = [one for one in offered if forwards.order_of(one) and not passed_on.is_granted(situation.game, one)]
    if len(wishes) + bool(question and wishes) > 1:
        raise ModtoolError("It is not clear what you approve. Reply to my PM about it, and keep its subject.")
    return next(iter(wishes), None)


def _suggested(situation: Situation, message: KeptMessage, question: Question | None) -> str | None:
    """The order that was suggested in answer to their last PM, if this one can only be agreeing to that."""
    theirs = [one for one in situation.messages if one.sender == message.sender and one.number < message.number]
    if not theirs or passed_on.number_in(message.subject):
        return None
    last = theirs[-1]
    if others := [one for one in _pointed_at(situation, message, theirs) if one != last.nearest]:
        how = f'Send the order itself, such as "{others[0]}", or reply to my question\'s own PM.'
        raise ModtoolError(f"It is not clear what you agree to. {how}")
    if last.nearest is None:
        return None
    texts = _since_the_last_question(situation, message)
    answer = next((one for one in texts if one.kind is Kind.ANSWER and str(last.number) in one.holds), None)
    if answer and question and not message.subject.endswith(answer.subject):
        raise ModtoolError("It is not clear what you agree to. Reply to my PM about it, and keep its subject.")
    return last.nearest if answer else None


def _pointed_at(situation: Situation, message: KeptMessage, theirs: list[KeptMessage]) -> list[str]:
    """The suggestions that it quotes, or else those whose subject it has. The answers of one minute share a subject."""
    suggested = {str(one.number): one.nearest for one in theirs if one.nearest}
    quotation = " ".join(line.lstrip("> ") for line in message.text.split("\n") if line.startswith(">"))
    if quoted := [one for one in suggested.values() if suggestion(one) in quotation]:
        return quoted
    answers = (one for one in situation.standing(Kind.ANSWER) if message.subject.endswith(one.subject))
    numbers = [number for one in answers for number in one.holds]
    if str(theirs[-1].number) in numbers:  # those that they have since followed up are done with
        unanswered = takewhile(lambda one: one.nearest, reversed(theirs))
        return [one.nearest for one in unanswered if one.nearest and str(one.number) in numbers]
    return [suggested[number] for number in numbers if number in suggested]


def _since_the_last_question(situation: Situation, message: KeptMessage) -> list[Receipt]:
    """What its sender had been sent when they wrote it, newest first, back to a question."""
    found = []
    for text in reversed(situation.receipts):
        if text.kind in (Kind.QUESTION, Kind.COPY_OF_A_QUESTION):
            break
        is_theirs = same_name(text.recipient or "") == same_name(message.sender) and text.has_left
        if is_theirs and order(message.when, moment(text.tried or text.made) - _SECOND) != "before":
            found.append(text)
    return found
