"""What the moderator tells the host by PM."""

import re
from dataclasses import replace
from datetime import timedelta

from modtool.app.core.kept import KeptMessage
from modtool.app.core.outbox import Receipt, unannounced
from modtool.app.core.outgoing import question_number
from modtool.app.mail import other_copy
from modtool.app.record import phases
from modtool.app.review.putting_right import wrong_announcement
from modtool.app.texts.replies import other_words
from modtool.errors import ModtoolError, Outage
from modtool.game.events.seats import Replace
from modtool.game.schedule import paused
from modtool.game.state import same_name
from modtool.host.core import clock, day_threads
from modtool.host.core.questions import (
    TIME_TO_NOTICE,
    GoneOn,
    as_it_stands,
    called_closed,
    choice_named,
    chosen,
    copy_for,
    is_reply_to,
    is_reply_to_this_copy,
)
from modtool.host.core.situation import HostMove, NextAction, Question, Situation
from modtool.host.day import by_day
from modtool.host.mail import entries, orders, overviews, restating, room, telling, undoing
from modtool.host.mail.command_words import (
    APPROVAL,
    CHOICE,
    CLOSING,
    COUNT,
    DEADLINE,
    EXTENSION,
    PAUSE,
    REFUSAL,
    TAKING_BACK,
    UNDO,
    entries_among,
    is_choice,
    is_command_or_order,
    is_command_or_tell,
    is_order,
    may_go_back,
)
from modtool.host.mail.nearest import not_understood
from modtool.host.mail.order_words import unknown_names
from modtool.host.mail.orders import REPLACEMENT, bare
from modtool.host.mail.replying import if_it_must_wait, left_for_approval, quoted, reply, saying
from modtool.host.night import by_night
from modtool.host.setup import before_game, game_thread, signup_list
from modtool.order import REST_OF_THE_MINUTE, order

_NOT_DONE = 'Not done: "{}". If you mean it, send it alone, and not as a question.'

# A subject is known by its end: a reply has "Re:" before it, and one that is too long for the forum loses its middle.
_END_OF_A_SUBJECT = 12  # characters
_SECOND = timedelta(seconds=1)


def move(situation: Situation, upcoming: NextAction) -> HostMove | None:
    """The move for the oldest PM from a moderator that has no answer yet."""
    message = next((one for one in _open_orders(situation) if not _waits_for_the_word_to_go_on(situation, one)), None)
    if message is None:
        return None
    if _is_the_hosts_own(situation, message):
        return situation.sending("").for_message(message, "the host's own")
    if message.is_stale:
        return _left_undone(situation, message)
    try:
        done = _obeyed(situation, message, upcoming)
    except Outage:
        raise
    except GoneOn as error:
        done = saying(situation, called_closed(situation, message), str(error))
    except ModtoolError as error:
        done = saying(situation, message, f"Nothing was done. {orders.reason(error)}", "not-done")
    copy = copy_for(situation, message, upcoming) if isinstance(upcoming, Question) else None
    if copy and copy.state == "failed" and not any(one.answers for one in done.settles):
        return replace(done, receipt_updates=(*done.receipt_updates, (copy.key, False)))
    return done


def _open_orders(situation: Situation) -> list[KeptMessage]:
    return [one for one in situation.open_mail if situation.game.is_moderator(one.sender)]


def is_deadline_to_move(situation: Situation) -> bool:
    """True if a moderator's PM that is still open moves the deadline."""
    lines = (bare(line) for one in _open_orders(situation) for line in one.own_lines[:1])
    return any(EXTENSION.fullmatch(line) or DEADLINE.fullmatch(line) for line in lines)


def _is_the_hosts_own(situation: Situation, message: KeptMessage) -> bool:
    """True for a PM that the host sent itself: on a shared account, those to the moderator arrive in its inbox."""
    sent = (one for one in situation.receipts if same_name(one.recipient or "") == same_name(message.sender))
    return same_name(message.sender) == same_name(situation.name) and any(_is_copy_of(one, message) for one in sent)


def _is_copy_of(sent: Receipt, message: KeptMessage) -> bool:
    """True if the PM has that subject and first word. A reply has the subject too, but opens with other words."""
    ours, theirs = (re.findall(r"\w+", text)[:1] for text in (sent.body, " ".join(message.own_lines)))
    return sent.subject[-_END_OF_A_SUBJECT:] in message.subject and ours == theirs


def _left_undone(situation: Situation, message: KeptMessage) -> HostMove:
    """An order that no host was there to take may have been thought better of. Talk from then needs no answer."""
    if not any(is_command_or_order(situation, line) for line in message.own_lines):
        return situation.sending("").for_message(message)
    why = "That is from an earlier phase, before I was first started"
    return saying(situation, message, f"Nothing was done. {why}. If you still mean it, send it again.")


def _obeyed(situation: Situation, message: KeptMessage, upcoming: NextAction) -> HostMove:
    if message.problem:
        raise ModtoolError(f"Your PM was not read, since {message.problem}.")
    if message.text.strip() and not message.own_lines:
        raise ModtoolError("All of your PM is inside a quotation, which I do not read. Write above it, or delete it.")
    question = _question_for(situation, message, upcoming)
    if restated := restating.restated(situation, message, question):
        return situation.sending("", messages_to_store=tuple(restated))
    if told := telling.told_in(situation, message):
        _require_this_copy(situation, message, is_an_answer=False)
        return telling.sending(situation, message, told, question)
    lines = message.own_lines or [""]
    commands, typed = [line for line in lines if is_command_or_tell(line)], entries_among(situation, lines)
    if (undo := UNDO.fullmatch(bare(lines[0]))) and not _is_unsure(situation, message):
        _require_this_copy(situation, message, is_an_answer=False)
        _require_this_phase(situation, message)
        return undoing.ordered(situation, message, undo[1])
    if not typed and any(map(is_command_or_tell, lines[1:])):
        each = " and ".join(f'"{line}"' for line in commands)
        raise ModtoolError(f"I take one order from a PM, on its first line. Send {each} in a PM of its own.")
    if not typed and (shown := overviews.asked_for(situation, message, upcoming)):
        return shown
    if not typed and _is_unsure(situation, message):
        how = "If you mean an order, send it alone and plainly. A name or a message can go in quotation marks."
        return not_understood(
            situation, message, f"Your PM asks or hedges, so it was not understood as an order. {how}", question
        )
    named = choice_named(situation, message, lines[0])
    _require_this_copy(situation, message, is_an_answer=bool(named or is_choice(lines[0])) and not typed)
    if address := day_threads.address_in(situation.game, message):
        _require_this_phase(situation, message)
        if game_thread.is_wanted(situation):
            return _done(situation, message, game_thread.accepted(situation, address))
        return day_threads.accepted(situation, message, address).for_message(message)
    if typed:  # they come first, since a command beside them could end the phase without them
        return _entered(situation, message, typed, [line for line in lines if line not in typed])
    if named and question:
        return _done(situation, message, chosen(situation, message, question, named))
    if done := _commanded(situation, message, lines[0], question):
        replaces = any(isinstance(event, Replace) for event in done.plan.events)
        return _done(situation, message, done, *(orders.remarks_on(done) if replaces else ()))
    return chosen(situation, message, None, named) if named else _ordered(situation, message, question)


def _question_for(situation: Situation, message: KeptMessage, upcoming: NextAction) -> Question | None:
    """The open question. The one about sent PMs bears on no other, so a reply to it is good while another is open."""
    if question_number(message.subject) and (aside := room.unanswered(situation)):
        aside = as_it_stands(situation, aside)
        if is_reply_to(situation, message, aside):
            return aside
    return upcoming if isinstance(upcoming, Question) else None


def _is_unsure(situation: Situation, message: KeptMessage) -> bool:
    """True if any line asks or hedges, or a later one may go back on the first. Closing allows only courtesy."""
    game, (first, *later) = situation.game, message.own_lines or [""]
    if CLOSING.fullmatch(bare(first)) and other_words(game, None, "\n".join(later)):
        return True
    return any(orders.is_unsure(line, game) for line in message.own_lines) or any(map(may_go_back, later))


def _ordered(situation: Situation, message: KeptMessage, question: Question | None) -> HostMove:
    """Does the job that the PM orders, or leaves it to wait for approval."""
    first, *others = message.own_lines or [""]
    if (ordered := orders.order_in(first, situation.game)) is None:
        unknown = "".join(f' "{name}" is not a player.' for name in unknown_names(bare(first), situation.game))
        return not_understood(situation, message, f"Your PM was not understood.{unknown}", question)
    if not REPLACEMENT.fullmatch(bare(first)):
        _require_this_phase(situation, message)
    move = orders.move_for(situation, message, ordered)
    if orders.needs_approval(message, ordered, move):
        later = if_it_must_wait(question, orders.may_decide(ordered, move))
        return left_for_approval(situation, message, [*_not_done(situation, others), *later])
    if not move.plan.events:
        return saying(situation, message, "\n".join(orders.remarks_on(move)))
    return _done(situation, message, move, *orders.remarks_on(move))


def _done(situation: Situation, message: KeptMessage, move: HostMove, *remarks: str) -> HostMove:
    said = "\n".join([f"Done: {move.what}.", *remarks, *_not_done(situation, message.own_lines[1:])])
    return replace(move.adding(reply(situation, message, said)), is_final=True).for_message(message)


def _not_done(situation: Situation, lines: list[str]) -> list[str]:
    return [_NOT_DONE.format(line) for line in lines if is_order(situation, line)]


def _commanded(situation: Situation, message: KeptMessage, line: str, question: Question | None) -> HostMove | None:
    """The move for a choice, or for one of the host's own commands. None if the line is neither."""
    if found := CHOICE.fullmatch(line):
        return chosen(situation, message, question, int(found[1]))
    if found := APPROVAL.fullmatch(line):
        is_meant = found["firm"] or (found["praise"] and question_number(message.subject))
        if question and len(question.options) > 1 and not (question.can_be_approved and is_meant):
            how = 'To go ahead, write "approve".' if question.can_be_approved else ""
            raise ModtoolError(f"That question has several choices. Reply with a number. {how}".strip())
        return chosen(situation, message, question, 1)
    if REFUSAL.fullmatch(line):
        if question and not question.is_preview:
            raise ModtoolError("My question stays open. Reply with a number, or give an order.")
        return chosen(situation, message, question, 2)
    line = bare(line)
    if found := TAKING_BACK.fullmatch(line):
        _require_this_phase(situation, message)
        return entries.taken_back(situation, found[1])
    if found := signup_list.LISTING.fullmatch(line):
        return signup_list.ordered(situation, found[1], found[2])
    if COUNT.fullmatch(line):
        return overviews.count_posted(situation)
    if found := PAUSE.fullmatch(line):
        return clock.changed(situation, found[1].lower())
    if found := EXTENSION.fullmatch(line):
        _require_this_phase(situation, message)
        return _extended(situation, found[1])
    if found := DEADLINE.fullmatch(line):
        _require_this_phase(situation, message)
        return _with_deadline(situation, found[1])
    if found := CLOSING.fullmatch(line.lower()):
        _require_this_phase(situation, message)
        _require_meant(situation, message, found[1], found[2])
        return _closed(situation)
    return None


def _require_this_copy(situation: Situation, message: KeptMessage, is_an_answer: bool) -> None:
    if _may_have_been_carried_out(situation, message):
        again = "If it did not, send it again, under another subject if the forum refuses the same PM twice."
        raise ModtoolError(f'A host whose records I lack may have carried out "{quoted(message)}". {again}')
    if not is_an_answer and other_copy.found(situation.opened):
        raise ModtoolError("The forum is further on than this folder. First answer my question about that.")


def _waits_for_the_word_to_go_on(situation: Situation, message: KeptMessage) -> bool:
    """True for an order that is carried out once the moderator says to go on from this copy of the game."""
    other, lines = other_copy.found(situation.opened), message.own_lines
    if other is None or other.goes_back or _may_have_been_carried_out(situation, message):
        return False
    starts_with_an_order = any(is_command_or_order(situation, one) for one in lines[:1])
    return starts_with_an_order or bool(entries_among(situation, lines))


def _may_have_been_carried_out(situation: Situation, message: KeptMessage) -> bool:
    """True if another copy's host may have done it. It cannot have done a reply to this copy, or what follows."""
    acted = other_copy.last_acted(situation.opened)
    if acted is None or order(message.when, acted) == "after":
        return False
    theirs = (one for one in situation.kept if one.number <= message.number and situation.game.is_moderator(one.sender))
    recent = (one for one in theirs if order(one.when, acted - REST_OF_THE_MINUTE) != "before")
    return not any(is_reply_to_this_copy(situation, one) for one in (message, *recent))


def _require_this_phase(situation: Situation, message: KeptMessage) -> None:
    begun = situation.begun
    if message.period != situation.period or (begun and order(message.when, begun - _SECOND) == "before"):
        raise ModtoolError("The phase in which you wrote that is over. If you mean it for this one, send it again.")


def _require_meant(situation: Situation, message: KeptMessage, verb: str, named: str | None) -> None:
    """Refuses a word of closing that may have been meant for another phase."""
    state, phase, begun = situation.game.state, situation.game.state.phase, situation.begun
    if phase == "setup":
        are_sign_ups = "sign" in (named or "")
        if (verb == "start" and not are_sign_ups) or (verb != "start" and are_sign_ups and not state.has_roles):
            return
        raise ModtoolError('The game has not begun. To begin it, write "start".')
    named = {"round": "night", "phase": None}.get(named or "", named)
    is_too_new = named is None and begun is not None and order(message.when, begun + TIME_TO_NOTICE) != "after"
    if verb == "start" or named not in (None, phase) or is_too_new:
        raise ModtoolError(f'It is {phase} {state.number}. To end it, write "close {phase}".')


def _extended(situation: Situation, length: str) -> HostMove:
    if not paused(situation.game) and phases.running_deadline(situation.opened) is None:
        raise ModtoolError(f'There is no deadline to extend. To set one, write "deadline in {length}".')
    return _with_deadline(situation, f"+{length}")


def _with_deadline(situation: Situation, when: str) -> HostMove:
    """Moves the deadline, but not into the past: a moderator who wakes late may extend it by too little."""
    if paused(situation.game):
        raise ModtoolError('The game is paused. Write "resume" first.')
    change = clock.changed(situation, when)
    due = situation.opened.ledger.preview(change.plan.events).state.deadline
    if due and due <= situation.now:
        raise ModtoolError('That time has passed. To count from now, write such as "deadline in 12 hours".')
    return change


def _closed(situation: Situation) -> HostMove:
    if situation.opened.notes():
        raise ModtoolError("Steps are gone from the game file. First answer my question about that.")
    if waiting := unannounced(situation.opened):
        raise ModtoolError(f"The players have yet to get this post: {waiting[0].public_title}. Settle that first.")
    if wrong_announcement(situation.opened):
        raise ModtoolError("A mistake is being put right. First answer my question about that.")
    phase = situation.game.state.phase
    if phase == "setup":
        return before_game.start_now(situation)
    if by_night.can_ask(situation) and by_night.last_report(situation.opened).questions:
        raise ModtoolError('The night needs a ruling. Answer my question about that, and write "close night" again.')
    return ended_now(situation)


def ended_now(situation: Situation) -> HostMove:
    """The move that ends the running phase, whatever its deadline."""
    is_day = situation.game.state.phase == "day"
    return situation.final(by_day.ended_day, early=True) if is_day else situation.final(by_night.ended_night)


def closings(situation: Situation) -> int:
    """How often a moderator has tried to close this phase."""
    answered = (one for one in situation.messages if one.outcome == "answered" and not one.is_typed)
    theirs = (one for one in answered if situation.game.is_moderator(one.sender))
    firsts = (one.own_lines[:1] for one in theirs if not _is_unsure(situation, one))
    return sum(bool(CLOSING.fullmatch(bare(line))) for lines in firsts for line in lines)


def _entered(situation: Situation, message: KeptMessage, lines: list[str], others: list[str]) -> HostMove:
    """Adds the lines to the night or the vote. The answer names each other line that may be meant for the host."""
    _require_this_phase(situation, message)
    is_closed = any(CLOSING.fullmatch(bare(line)) for one in _open_orders(situation) for line in one.own_lines[:1])
    is_ending = is_closed or situation.is_overdue or situation.game.state.all_done
    said, stored = entries.entered(situation, message, lines, is_ending)
    left = [line for line in others if ":" in line or is_choice(line) or is_command_or_order(situation, line)]
    answer = saying(situation, message, "\n".join([*said, *map(_NOT_DONE.format, left)]))
    return replace(answer, messages_to_store=stored, is_final=True)
