"""What the moderator can ask the host for: the state of the game, the count, and the orders."""

import re
from dataclasses import replace

from modtool.app.core.kept import KeptMessage
from modtool.app.core.loader import Scope, load_count
from modtool.app.core.outgoing import Outgoing
from modtool.app.core.remarks import Section
from modtool.app.day.doubts import count_notes
from modtool.app.day.votecount import votecount
from modtool.app.mail import passed_on
from modtool.app.review.status import status
from modtool.errors import ModtoolError
from modtool.host.core.situation import HostMove, NextAction, Question, Situation, Waiting
from modtool.host.mail import orders
from modtool.host.mail.command_words import ASKING_FOR, COUNT, HELP, STATUS
from modtool.host.mail.orders import bare
from modtool.host.mail.replying import reply, saying
from modtool.host.night import by_night
from modtool.render.count import render_count

COMMANDS = (
    "You can write: a choice's number, approve, pause, resume, extend 12 hours, deadline in 2 days, close day, "
    "close night, start, replace OLD with NEW, replace OLD, tell NAME: your words, undo, count, post the count, "
    "modkill NAME, prod NAME, away NAME 3 days, ruling 17 vote NAME, alias NICKNAME NAME, "
    "reserve NAME, spectator NAME, unlist NAME, status, roles, help."
)
_LINES = 'At night you can send lines such as "Ann: protect Bob" and "mod: kill Cat", and "take back Ann: protect Bob".'
_ORDERS = "You can also have these recorded. What cannot be taken back waits until you approve it."


def _of_the_orders(situation: Situation) -> str:
    return "\n".join([COMMANDS, _LINES, _ORDERS, *orders.listed(situation.game)])


def _of_the_game(situation: Situation, upcoming: NextAction, *, secrets: bool) -> str:
    lines = []
    for fact in status(situation.opened, secrets=secrets).facts:
        if isinstance(fact, Section):
            lines += [f"{fact.title}:", *map(str, fact.entries)] if fact.entries else []
        elif words := str(fact):
            lines.append(words)
    if askers := dict.fromkeys(one.sender for one in passed_on.still_waiting(situation.opened)):
        lines.append(f"These still wait for you: {', '.join(askers)}.")
    if isinstance(upcoming, Question):
        lines.append(f"Waiting for your answer: {upcoming.summary}")
    elif isinstance(upcoming, Waiting):
        lines.append(upcoming.what)
    return "\n".join([*lines, 'Write "help" for the orders.'])


def _of_the_count(situation: Situation) -> tuple[str, str]:
    """Plain words, and a text in the forum's markup to follow them. At night it is the night as it would end now."""
    opened, state = situation.opened, situation.game.state
    if state.takes_night_actions:
        return f"If the night ended now:\n{by_night.account_of(opened, by_night.last_report(opened))}", ""
    if state.phase != "day":
        raise ModtoolError("No day is running, so there is no count.")
    loaded = load_count(opened, Scope(recheck=False))
    how = ['To have it in the thread, write "post the count".'] if situation.has_public_count else []
    return "\n".join([*map(str, count_notes(loaded)), *how]), render_count(loaded.count, opened.pm_renderer())


def _followed_by(answer: Outgoing, text: str) -> Outgoing:
    return replace(answer, body=f"{answer.body}\n{text}") if text else answer


def count_posted(situation: Situation) -> HostMove:
    if situation.game.state.phase != "day" or not situation.has_public_count:
        raise ModtoolError("There is no public count now.")
    (text,) = votecount(situation.loaded).outgoing
    if text.key in situation.receipts_by_key:
        raise ModtoolError("Nothing has been posted since that count.")
    return situation.sending("the count is being posted", [text])


def asked_for(situation: Situation, message: KeptMessage, upcoming: NextAction) -> HostMove | None:
    """The answer, if the PM only asks to see something."""
    line = bare(next(iter(message.own_lines), ""))
    is_alone = len(message.own_lines) == 1 and not re.search(r"(?i)\b(?:and|then|also)\b", line)
    line = next((word for word, asking in ASKING_FOR.items() if is_alone and asking.fullmatch(line)), line)
    if found := STATUS.fullmatch(line):
        return saying(situation, message, _of_the_game(situation, upcoming, secrets=bool(found[1])), "status")
    if HELP.fullmatch(line):
        return saying(situation, message, _of_the_orders(situation), "help")
    if (found := COUNT.fullmatch(line)) and not found[1]:
        words, count = _of_the_count(situation)
        answer = _followed_by(reply(situation, message, words, "count" if count else "status"), count)
        return situation.sending("an answer to the moderator", [answer]).for_message(message)
    return None
