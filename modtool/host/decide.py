"""The one decision: from the ledger, the posts, the PMs, the receipts and the time to what happens next."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from modtool.app.core.outbox import Receipt
from modtool.app.mail import other_copy
from modtool.app.record.taken_back import taken_back_like
from modtool.app.texts.owed import require_followed
from modtool.errors import ModtoolError, Outage
from modtool.game.schedule import paused
from modtool.host.core import chat_upkeep, clock, mistakes, phase_ends, questions, ways_on
from modtool.host.core.situation import HostMove, NextAction, Question, Situation, Waiting
from modtool.host.day import by_day, chores, unclear_votes
from modtool.host.mail import answering, approvals, notices, room, steering
from modtool.host.night import by_night, reminders
from modtool.host.setup import before_game, cautions, offers
from modtool.phrasebook import phrase


@dataclass(frozen=True)
class Decision:
    move: HostMove | None  # None when there is nothing to do now
    outlook: str  # what the host will do next; it gives away no secret
    look_again: datetime | None = None  # at the latest
    is_held: bool = False  # the game goes no further without the moderator
    question: Question | None = None


def decide(situation: Situation) -> Decision:
    """Choose the next move. It writes and sends nothing, so a restart is only another look."""
    if situation.settled_elsewhere:
        return Decision(situation.sending("", settles=situation.settled_elsewhere), "Answering the players.")
    if other := other_copy.found(situation.opened):
        return _with_another_copy(situation, other)
    if move := next(answering.moves(situation), None):
        return Decision(move, "Answering the players.")
    upcoming = _next_action(situation)
    if isinstance(upcoming, Question):
        upcoming = questions.as_it_stands(situation, upcoming)
    question = upcoming if isinstance(upcoming, Question) else None
    if question and not situation.game.rules.venue.has_moderator:
        return _with_nobody_to_ask(question)
    move = steering.move(situation, upcoming) or next(_moves(situation, upcoming), None)
    if isinstance(upcoming, Question):
        return Decision(move, f"Waiting for your answer: {upcoming.summary}", is_held=True, question=upcoming)
    return Decision(move, upcoming.what, upcoming.until if isinstance(upcoming, Waiting) else None)


def _with_another_copy(situation: Situation, other: other_copy.OtherCopy) -> Decision:
    """Only ask the moderators what to do, and answer them."""
    option = situation.option("Go on from this folder", "I go on", job=other_copy.go_on)
    about, summary = f"other-copy/{other.key}", "the forum is further on than this folder."
    question = Question(about, summary, lambda: other.text, (option,), is_hold=False)
    question = questions.as_it_stands(situation, question)
    move = steering.move(situation, question) or next(questions.asking(situation, question), None)
    return Decision(move, f"Waiting for your answer: {summary}", is_held=True, question=question)


def _with_nobody_to_ask(question: Question) -> Decision:
    """Take the first option, which lets the matter drop: an unclear PM is ignored, and a missing action is a pass."""
    if question.options:
        return Decision(question.options[0].move(), "Going on without a ruling.")
    return Decision(None, question.details(), is_held=True)


def _moves(situation: Situation, upcoming: NextAction) -> Iterator[HostMove]:
    yield from before_game.keeping_the_list(situation) if not _underway(situation) else ()
    if isinstance(upcoming, HostMove):
        yield upcoming
    elif isinstance(upcoming, Question):
        yield from _unasked(situation, upcoming) or questions.asking(situation, upcoming)
    is_unheld = isinstance(upcoming, Waiting) or (isinstance(upcoming, Question) and upcoming.is_aside)
    if is_running := is_unheld and not paused(situation.game) and not _underway(situation):
        yield from chores.moves(situation)
        yield from reminders.moves(situation)
    if situation.game.rules.venue.has_moderator and not _underway(situation):
        yield from offers.moves(situation, may_replace=is_unheld or situation.game.state.phase == "setup")
        yield from before_game.after_the_deal(situation)
    yield from unclear_votes.moves(situation)
    yield from notices.moves(situation)
    yield from chat_upkeep.moves(situation, is_running=is_running)


def _unasked(situation: Situation, question: Question) -> list[HostMove]:
    """The question's fallback, in a game that is unattended."""
    if not (question.fallback and situation.auto and situation.game.rules.unattended):
        return []
    move = replace(question.fallback.move(), is_final=True)
    return [] if taken_back_like(situation.opened, move.plan) else [move]


def _next_action(situation: Situation) -> NextAction:
    if lost := situation.opened.notes():
        return ways_on.lost_steps(situation, str(lost[0]))
    try:
        upcoming = _in_the_way(situation) or _by_phase(situation)
    except Outage:
        raise
    except ModtoolError as error:
        upcoming = ways_on.mending(situation, error)
    if mistake := mistakes.in_place_of(situation, upcoming, partial(steering.ended_now, situation)):
        gives_way = isinstance(mistake, Question) and mistake.gives_way_to == "any order"
        return (approvals.awaiting(situation, holds=True) if gives_way else None) or mistake
    aside = (approvals.awaiting(situation) or room.question(situation)) if isinstance(upcoming, Waiting) else None
    return aside or upcoming


def _in_the_way(situation: Situation) -> NextAction | None:
    require_followed(situation.opened)
    if stuck := [receipt for receipt in _underway(situation) if receipt.is_stuck]:
        return _stuck(situation, stuck)
    if _underway(situation):
        return Waiting("Sending what is in the outbox.")
    if held := [receipt for receipt in situation.receipts_by_key.values() if receipt.state == "held by the forum"]:
        return _stuck(situation, held)
    if (order := approvals.awaiting(situation)) and not (isinstance(order, Question) and order.is_aside):
        return order
    if paused(situation.game):
        return Waiting("The game is paused until you resume it.")
    return clock.make_up_for_delay(situation)


def _underway(situation: Situation) -> list[Receipt]:
    """What the players must have before the game goes on."""
    waiting = [receipt for receipt in situation.unsent if is_ours_to_send(receipt)]
    if not situation.game.rules.venue.keeps_messages:  # a PM waits for a player who has left, and the game does not
        return [receipt for receipt in waiting if receipt.recipient is None]
    return [one for one in waiting if (notices.holds_the_game(one) if one.is_stuck else one.urgency == "needed")]


def is_ours_to_send(receipt: Receipt) -> bool:
    """False for what the moderator was given to paste, and for a correction that they have yet to approve."""
    return not (receipt.needs_approval or (receipt.offered and receipt.state == "waiting"))


def _stuck(situation: Situation, stuck: list[Receipt]) -> Question:
    """Ask about all the texts that share the first one's trouble, as role PMs do while one player is not found."""
    first, is_queued = stuck[0], stuck[0].state == "held by the forum"
    alike = [receipt for receipt in stuck if receipt.problem == first.problem]
    if first.recipient is None and not situation.opened.can_post:
        words = str(phrase("email.please-paste", post="\n\n".join(one.body.strip() for one in alike)))
        pasted = (ways_on.ticking(situation, alike, "Pasted: it is in the thread"),)
        return Question(
            first.key, "a post is yours to paste.", lambda: words, pasted, is_hold=False, gives_way_to="none"
        )
    why = "It waits in the forum's moderation queue." if is_queued else first.problem
    text = f"The host could not deliver {', '.join(str(one.title) for one in alike)}.\n{why}"
    text += '\nTo give an address, write such as "email Ann ann@example.org".' if situation.opened.by_email else ""
    options = [ways_on.ticking(situation, alike, "That has arrived, or I have sent it myself")]
    options += [] if is_queued else [ways_on.ticking(situation, alike, "Try again", is_sent=False)]
    return Question(
        first.key, "a text could not be sent.", lambda: text, tuple(options), is_hold=False, gives_way_to="none"
    )


def _by_phase(situation: Situation) -> NextAction:
    state = situation.game.state
    if state.phase == "over":
        return Waiting("The game is over.")
    if question := cautions.open_caution(situation):
        return question
    if state.phase == "setup":
        return before_game.next_action(situation)
    running = by_day if state.phase == "day" else by_night
    upcoming = phase_ends.between_phases(situation) or phase_ends.unless_won(situation, running.next_action(situation))
    is_waiting = isinstance(upcoming, Waiting)
    return (by_night.early_question(situation, steering.closings(situation)) if is_waiting else None) or upcoming
