"""Carrying out a job that a moderator orders by PM. One that cannot be taken back waits for their approval."""

import re
from dataclasses import replace
from functools import partial

from modtool.app.core.identity import name_in_the_game
from modtool.app.core.kept import KeptMessage
from modtool.app.core.links import post_number
from modtool.app.record import all_jobs
from modtool.app.record.effects import changes_outcome, outcome_notes, with_its_effect
from modtool.errors import ModtoolError, Outage
from modtool.game.events.phases import Day, Night
from modtool.game.events.seats import Death, Replace
from modtool.game.model import Game
from modtool.host.core import clock, ways_on
from modtool.host.core.day_threads import in_next_days_thread
from modtool.host.core.phase_ends import with_new_roles
from modtool.host.core.situation import HostMove, Option, Question, Situation
from modtool.host.mail.order_words import JobOrder, as_order, read_order
from modtool.words.courtesy import HELLO, MODERATOR, PLEASE, THANKS, without_asking

REPLACEMENT = re.compile(r"(?i)\W*replace (.+?) (?:with|by) (.+)")

_LONGEST_ORDER = 1_000
_BEFORE = re.compile(rf"(?i)^(?:(?:{HELLO}(?: {MODERATOR}| bot)?|{PLEASE}|ok(?:ay)?)\b\W+){{1,5}}")
_AFTER = re.compile(rf"(?i)(?:[ ,.!]{{1,5}}(?:{PLEASE}|{THANKS}|for me)){{1,5}}[ .!]*$")


def bare(line: str) -> str:
    """An order without the courtesies around it."""
    line = without_asking(" ".join(line.split())[:_LONGEST_ORDER])
    return _AFTER.sub("", _BEFORE.sub("", line)) or line


def order_in(line: str, game: Game) -> JobOrder | None:
    if found := REPLACEMENT.fullmatch(bare(line)):
        return JobOrder(all_jobs()["replace"], {"player": found[1], "substitute": found[2]}, is_sure=True)
    return read_order(bare(line), game) if len(line) <= _LONGEST_ORDER else None


def listed(game: Game) -> list[str]:
    """An example of each order that this game takes."""
    jobs = (job for job in all_jobs().values() if job.is_allowed(game.rules))
    return [f"{job.title}: {as_order(job, job.examples[0])}" for job in jobs]


def move_for(situation: Situation, message: KeptMessage, order: JobOrder, format: str | None = None) -> HostMove:
    """The job's move, with what it does to the count. The host fills in what it would for a step of its own."""
    opened, given, event = situation.opened, dict(order.arguments), order.job.event_class
    if event is Replace and opened.venue and "substitute" in given:  # a slip must not hand a seat to nobody
        given["substitute"] = name_in_the_game(opened, given["substitute"].strip())
    if event in (Day, Night):
        given.setdefault("deadline", clock.deadline_for(opened.game, "day" if event is Day else "night"))
        opened = in_next_days_thread(opened) if event is Day else opened
    if isinstance(given.get("post"), str):
        given["post"] = post_number(opened, given["post"], given.get("day"), opens_a_day=event is Day)
    if format and order.job.texts:
        given["format"] = format
    move = ways_on.job_move(situation, order.job, given, opened)
    plan = move.plan if _is_plain_replacement(message) else with_its_effect(opened, move.plan, must_know=True)
    return replace(move, plan=with_new_roles(opened, plan))


def needs_approval(message: KeptMessage, order: JobOrder, move: HostMove) -> bool:
    """True if the step cannot be taken back, or the PM may not have meant it."""
    if _is_plain_replacement(message):
        return changes_outcome(move.plan)
    if not move.plan.events:
        return bool(move.plan.outgoing)
    is_in_doubt = not order.is_sure or len(message.own_lines) > 1 or move.plan.objections
    return bool(is_in_doubt or move.plan.outgoing) or _may_decide(order, move)


def remarks_on(move: HostMove) -> list[str]:
    """What a step does to the count, and what the rules have against it."""
    notes = [*move.plan.notes, *(note for note in move.plan.once_committed if note.level == "warning")]
    return [words[:1].upper() + words[1:] for words in map(str, notes)]


def awaiting_approval(situation: Situation) -> Question | None:
    """The preview of this phase's latest order that waits.

    Unless one of them may decide something, it is an aside: the game, and the game's own questions, come first.
    """
    asked = [_preview(situation, one) for one in situation.messages if one.outcome == "awaits approval"]
    return replace(asked[-1], is_aside=all(one.is_aside for one in asked)) if asked else None


def _preview(situation: Situation, message: KeptMessage) -> Question:
    """Works the order out anew, so that an approval holds only for what it was shown."""
    closed, line = (replace(message, outcome="answered"),), message.own_lines[0]
    leave = situation.option("Leave it", "that order is dropped", messages_to_store=closed)
    asking = partial(Question, summary="an order needs your approval.", is_hold=False, is_preview=True)
    try:
        if (order := order_in(line, situation.game)) is None:
            raise ModtoolError("A name in it no longer fits the game.")
        move = move_for(situation, message, order)
    except Outage:
        raise
    except ModtoolError as error:
        text = f'"{line}" can no longer be done. {error}'
        return asking(f"order/{message.id}", details=lambda: text, options=(leave,), is_aside=True)

    def details() -> str:
        shown = move_for(situation, message, order, "text")
        texts = (
            f"{f'PM to {one.recipient}' if one.recipient else 'Post'}:\n"
            + ("Their role." if one.states == "role" else one.body.strip())
            for one in shown.plan.outgoing
        )
        told = "\n".join([f'You wrote "{line}". I would record: {shown.what}.', *remarks_on(shown)])
        return "\n\n".join([told, *texts])

    plan = move.plan
    previewed = [
        plan.decision,
        list(map(str, outcome_notes(plan))),
        [(one.key, one.recipient) for one in plan.outgoing],
    ]
    options = (Option("Approve it", lambda: replace(move, settles=closed)), leave)
    return asking(
        f"order/{message.id}/{previewed}", details=details, options=options, is_aside=not _may_decide(order, move)
    )


def _may_decide(order: JobOrder, move: HostMove) -> bool:
    kills = any(isinstance(event, Death) for event in move.plan.events)
    return kills or changes_outcome(move.plan) or order.job.may_decide


def _is_plain_replacement(message: KeptMessage) -> bool:
    """True for "replace OLD with NEW", which is done at once unless it changes how the day ends."""
    return bool(REPLACEMENT.fullmatch(bare(message.own_lines[0])))
