"""Carrying out a job that a moderator orders by PM. One that cannot be taken back waits for their approval."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from modtool.app.core.identity import name_in_the_game
from modtool.app.core.kept import KeptMessage
from modtool.app.core.links import post_number
from modtool.app.record import Job, all_jobs
from modtool.app.record.effects import changes_outcome, outcome_notes, with_its_effect
from modtool.errors import ModtoolError
from modtool.game.events.phases import Day, Night
from modtool.game.events.seats import Death, Replace, SeatOffer
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.host.core import clock, ways_on
from modtool.host.core.day_threads import in_next_days_thread
from modtool.host.core.phase_ends import with_new_roles
from modtool.host.core.situation import HostMove, Situation
from modtool.host.mail.order_words import JobOrder, as_order, read_order
from modtool.host.mail.wordings import in_other_words
from modtool.order import order as time_order
from modtool.phrasebook import Phrase
from modtool.words.courtesy import HELLO, MODERATOR, PLEASE, THANKS, without_asking

REPLACEMENT = re.compile(r"(?i)\W*replace (.+?) (?:with|by) (.+)")

_LONGEST_ORDER = 1_000
_BEFORE = re.compile(rf"(?i)^(?:(?:{HELLO}(?: {MODERATOR}| bot)?|{PLEASE}|ok(?:ay)?|just|btw)\b\W+){{1,5}}")
_AFTER = re.compile(rf"(?i)(?:[ ,.!]{{1,5}}(?:{PLEASE}|{THANKS}|for me|btw)){{1,5}}[ .!]*$")
_UNSURE = re.compile(
    r"(?i)\?(?![\w-]{1,30}[=/])|[¿\uff1f…]|\.\.\.|^\W*(?:if|unless|or|wait)\b|\b(?:maybe|perhaps|probably|possibly|might"
    r"|(?:should|shall) (?:i|we)|i (?:guess|think|suppose|wonder)|not sure|unsure|idk|or not|hm+|jk|kidding)\b"
)
_OTHERS_WORDS = re.compile(r'(?i)["“][^"“”]*["”]|\b(?:message|tell|result) [^:]{1,60}:.*')


class WaitingOrder(NamedTuple):
    """An order that waits for approval."""

    move: HostMove
    details: Callable[[], str]
    shown: object  # an approval holds only while this stays the same
    may_decide: bool  # so it holds the game


def is_unsure(line: str, game: Game) -> bool:
    """True if the line asks, wonders or hedges. A polite request does not, nor do a name and words to pass on."""
    line = _OTHERS_WORDS.sub("_", bare(line))
    for name in filter(_UNSURE.search, game.state.names):
        line = re.sub(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", "_", line)
    return bool(_UNSURE.search(line))


def bare(line: str) -> str:
    """An order without the courtesies around it."""
    line = without_asking(" ".join(line.split())[:_LONGEST_ORDER])
    return _AFTER.sub("", _BEFORE.sub("", line)) or line


def order_in(line: str, game: Game) -> JobOrder | None:
    if found := REPLACEMENT.fullmatch(bare(line)):
        return JobOrder(all_jobs()["replace"], {"player": found[1], "substitute": found[2]}, is_sure=True)
    if len(line) > _LONGEST_ORDER:
        return None
    reworded = filter(None, (read_order(other, game) for other in in_other_words(bare(line))))
    meant = next((one for one in reworded if one.is_sure or not one.arguments), None)
    order = meant._replace(is_sure=False) if meant else read_order(bare(line), game)
    if order and order.job.event_class is Replace and list(order.arguments) == ["player"]:
        order = order._replace(job=all_jobs()["offer"])
    return order._replace(is_sure=False) if order and order.job.event_class is SeatOffer else order


def listed(game: Game) -> list[str]:
    """The simplest example of each order that this game takes."""
    jobs = (job for job in all_jobs().values() if job.is_allowed(game.rules))
    return [f"{job.title}: {as_order(job, _simplest(job))}" for job in jobs]


def _simplest(job: Job) -> dict[str, object]:
    needed = [one.name for one in job.parameters if one.word is None or one.kind in ("ballot", "modifiers")]
    return {name: value for name, value in job.examples[0].items() if name in needed}


def move_for(situation: Situation, message: KeptMessage, order: JobOrder, format: str | None = None) -> HostMove:
    """The job's move, with what it does to the count. The host fills in what it would for a step of its own."""
    _require_fitting(situation.game, message, order)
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


def _require_fitting(game: Game, message: KeptMessage, order: JobOrder) -> None:
    """Refuses an order for a game that is not running, or about somebody who has left their seat."""
    state, job = game.state, order.job
    if state.phase == "over":
        raise ModtoolError("The game is over.")
    needs_a_day = job.is_about_a_count and job.reads
    if state.phase == "setup" and (needs_a_day or (job.event_class in (Day, Night) and not order.arguments)):
        raise ModtoolError('The game has not begun. To begin it, write "start".')
    later = (one for one in game.events_of(Replace) if one.time and time_order(message.when, one.time) != "after")
    handed_over = {state.seat_named(one.player).key for one in later}  # since the PM, and nicknames stay with a seat
    for name in (name for name in order.names if same_name(name) in state.known_names):
        seat = state.seat_named(name)
        own = (seat.name, *seat.formerly, *(() if seat.key in handed_over else seat.present_names))
        if same_name(name) not in map(same_name, own):
            raise ModtoolError(f"{name} no longer holds that seat. {seat.name} does.")


def needs_approval(message: KeptMessage, order: JobOrder, move: HostMove) -> bool:
    """True if the step cannot be taken back, or the PM may not have meant it."""
    if _is_plain_replacement(message):
        return changes_outcome(move.plan)
    if message.is_approved:
        return may_decide(order, move)
    if not move.plan.events:
        return bool(move.plan.outgoing)
    is_in_doubt = not order.is_sure or len(message.own_lines) > 1 or move.plan.objections
    return bool(is_in_doubt or move.plan.outgoing) or may_decide(order, move)


def remarks_on(move: HostMove) -> list[str]:
    """What a step does to the count, and what the rules have against it."""
    notes = [*move.plan.notes, *(note for note in move.plan.once_committed if note.level == "warning")]
    return [words[:1].upper() + words[1:] for words in map(str, notes)]


def reason(error: ModtoolError) -> str:
    """Why an order is refused, for an answer that has said already that nothing was done."""
    if isinstance(said := error.message, Phrase) and said.code == "file.not-recorded":
        return " ".join(map(str, said.values["mistakes"]))
    return str(error)


def what_it_would_do(situation: Situation, line: str) -> str:
    """For an order that the host suggests. Raises if it cannot be done."""
    now = situation.now.timestamp()
    message = KeptMessage(id="", period=situation.period, sender="", text=line, time=now)
    move = move_for(situation, message, _order_in(message, situation.game), "text")
    return " ".join([f"{move.what}.", *remarks_on(move)])


def preview(situation: Situation, message: KeptMessage) -> WaitingOrder:
    if message.period != situation.period:
        raise ModtoolError("The phase in which you wrote it is over.")
    order = _order_in(message, situation.game)
    move = move_for(situation, message, order)

    def details() -> str:
        shown = move_for(situation, message, order, "text")
        texts = (replace(one, body="Their role.") if one.states == "role" else one for one in shown.plan.outgoing)
        told = "\n".join(
            [f'{message.sender} wrote "{message.typed_lines[0]}". I would record: {shown.what}.', *remarks_on(shown)]
        )
        return "\n\n".join([told, *map(situation.as_shown, texts)])

    plan = move.plan
    shown = [plan.decision, list(map(str, outcome_notes(plan))), [(one.key, one.recipient) for one in plan.outgoing]]
    return WaitingOrder(move, details, shown, may_decide(order, move))


def _order_in(message: KeptMessage, game: Game) -> JobOrder:
    if (order := order_in(message.own_lines[0], game)) is None:
        raise ModtoolError("A name in it no longer fits the game.")
    return order


def may_decide(order: JobOrder, move: HostMove) -> bool:
    kills = any(isinstance(event, Death) for event in move.plan.events)
    return kills or changes_outcome(move.plan) or order.job.may_decide


def _is_plain_replacement(message: KeptMessage) -> bool:
    """True for "replace OLD with NEW", which is done at once unless it changes how the day ends."""
    return bool(REPLACEMENT.fullmatch(bare(message.own_lines[0])))
