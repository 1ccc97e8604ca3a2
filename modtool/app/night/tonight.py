"""The running night or private vote as it is kept: what each has sent, what was made of it, and adding to it.

Each job that changes it takes the `period` that the moderator was looking at, so that nothing lands in a later one.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from modtool.app.core.identity import notice_pasted_senders
from modtool.app.core.kept import KeptMessage, keep, keep_typed, kept_messages, period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import unsent
from modtool.app.core.outgoing import Kind, Outgoing
from modtool.app.core.submissions import messages_now, still_counting, submissions_in, submissions_of
from modtool.app.night.resolve import night_report
from modtool.app.plans import Plan, Stale, sending
from modtool.app.texts.replies import (
    Acknowledgements,
    about_a_lookalike,
    answered_ids,
    answers_to,
    reply_to,
    worded,
)
from modtool.errors import ModtoolError, Outage
from modtool.night.actors import Offer
from modtool.night.history import with_roles_passed_on
from modtool.night.open_night import OpenNight
from modtool.night.report import Report
from modtool.phrasebook import phrase
from modtool.roles.knowledge import title_of
from modtool.submissions.lines import read_submissions
from modtool.submissions.quoted_text import quoted_if_needed
from modtool.submissions.submission import Submission, moderator_line
from modtool.submissions.time_questions import is_time_ruling
from modtool.submissions.verdicts import SubmissionVerdict, withdrawn_by
from modtool.variants import mechanics_of
from modtool.venues.venue import SessionExpired


@dataclass(frozen=True)
class NightEntry:
    """A PM, a line or a ruling. A ruling has no verdict, nor has what is withdrawn or kept for a later round."""

    submission: Submission
    verdict: SubmissionVerdict | None
    message: KeptMessage  # that holds it

    @property
    def is_withdrawn(self) -> bool:
        return self.message.is_set_aside or self.submission.id in self.message.withdrawn

    @property
    def words(self) -> str:
        one = self.submission
        return (one.text or one.subject or one.quoted) if one.is_message else one.origin.typed


@dataclass(frozen=True)
class NightSeat:
    name: str
    role: str
    is_awaited: bool
    entries: list[NightEntry]
    offers: list[Offer]

    @property
    def has_acted(self) -> bool:
        return any(entry.verdict and entry.verdict.status in ("counted", "replaced") for entry in self.entries)


@dataclass(frozen=True)
class Tonight:
    report: Report
    submissions: list[Submission]  # that the report is of
    seats: list[NightSeat]  # the living
    entries: list[NightEntry]  # oldest first

    @property
    def rulings(self) -> list[NightEntry]:
        return [entry for entry in self.entries if entry.submission.by_moderator]

    @property
    def strays(self) -> list[NightEntry]:
        """The entries from the dead, from outsiders, or from nobody that could be made out."""
        spoken = [entry for entry in self.entries if not entry.submission.by_moderator]
        return [entry for entry in spoken if not (entry.submission.seat and entry.submission.seat.alive)]


def tonight(opened: OpenGame) -> Tonight:
    """The night by all that is kept beside the game. It does not look in the inbox."""
    kept = kept_tonight(opened)
    sent = still_counting(kept)
    report = night_report(opened, sent)
    verdicts = {verdict.id: verdict for verdict in report.verdicts}
    entries = [NightEntry(one, verdicts.get(one.id), message) for message, one in kept]
    game = with_roles_passed_on(opened.game)
    offered = mechanics_of(game).offers(game)
    seats = [
        NightSeat(
            name=seat.name,
            role=title_of(game, seat) or "",
            is_awaited=seat.name in report.silent,
            entries=[entry for entry in entries if entry.submission.seat and entry.submission.seat.key == seat.key],
            offers=[offer for offer in offered if offer.player == seat.name],
        )
        for seat in game.state.living
    ]
    return Tonight(report, sent, seats, entries)


def kept_tonight(opened: OpenGame) -> list[tuple[KeptMessage, Submission]]:
    """This phase's submissions, withdrawn ones too, each with the message that holds it."""
    period = period_of(opened.game)
    kept = (message for message in kept_messages(opened) if message.period == period and not message.is_unopened)
    return list(submissions_of(opened, list(kept)))


def answers_due(opened: OpenGame, night: Tonight) -> list[Outgoing]:
    """The answers that tell living players what was understood, where they have not been told."""
    told = Acknowledgements(opened, night.report, night.submissions)
    answered, texts = answered_ids(opened), []
    for seat in night.seats:
        judged = {entry.submission.id: entry for entry in seat.entries if entry.verdict}
        # Of those that were not accepted, only the last: the others have been mended, or followed by another try.
        accepted = {verdict.id for verdict in told.accepted.get(seat.name, ())}
        ids = [id for id in judged if id in accepted or id == next(reversed(judged))]
        for id in told.worth_answering(ids, answered):
            texts += _answers(opened, seat, judged[id], told.text(id))
    return [*texts, *_to_lookalikes(opened, answered)]


def _to_lookalikes(opened: OpenGame, answered: set[str]) -> list[Outgoing]:
    due = [one for one in messages_now(opened) if one.said_as == "lookalike" and str(one.number) not in answered]
    return [text for one in due for text in answers_to(opened, one, about_a_lookalike(opened, one))]


def _answers(opened: OpenGame, seat: NightSeat, entry: NightEntry, text: str) -> list[Outgoing]:
    if entry.message.is_typed:
        subject = worded(opened, "subject-if-typed", "action-answer")
        return [reply_to(opened, f"answer/{entry.submission.id}", seat.name, subject, text)]
    return answers_to(opened, entry.message, text)


def answers(opened: OpenGame, report: Report) -> Plan:
    """Plans an answer to each of tonight's PMs, saying what was understood."""
    seated = (one for one in messages_now(opened) if opened.game.state.seat_held_by(one.claims or one.sender))
    sent = {str(one.number): one for one in seated}
    sent = {id: one for id, one in sent.items() if one.said_as in (None, "order")}
    told = Acknowledgements(opened, report, submissions_in(opened, None))
    waiting = {one.about[0] for one in unsent(opened) if one.kind is Kind.ANSWER}
    due = told.worth_answering(list(sent), answered := answered_ids(opened) - waiting)
    texts = [text for id in due for text in answers_to(opened, sent[id], told.text(id))]
    return sending(opened, [*texts, *_to_lookalikes(opened, answered)])


def keep_picked(opened: OpenGame, period: str, player: str, verb: str, picked: Sequence[str], words: str = "") -> None:
    """Keeps one of a player's offers, filled in, if the night would count it."""
    _require_period(opened, period)
    offers = mechanics_of(opened.game).offers(with_roles_passed_on(opened.game))
    fitting = [one for one in offers if (one.player, one.verb) == (player, verb) and one.allows(picked)]
    if not fitting:
        raise ModtoolError(f"Nothing was entered for {player}. Choose from each list first.")
    line = fitting[0].line(picked, words)
    verdicts = night_report(opened, read_submissions(line, "the action", opened.game, opened.now())).verdicts
    if not any(verdict.status == "counted" for verdict in verdicts):
        reason = verdicts[0].reason if verdicts else "it holds no action"
        raise ModtoolError(phrase("night.not-entered", player=player, reason=reason))
    keep_typed(opened, line)


def keep_pasted(opened: OpenGame, period: str, text: str, source: str = "What you pasted") -> None:
    """Keeps lines, rulings or whole PMs, as a file of actions or ballots would hold them."""
    _require_period(opened, period)
    read = read_submissions(text, source, opened.game, opened.now())
    with suppress(Outage, SessionExpired):  # the next look at the inbox asks again
        if notice_pasted_senders(opened, read):
            read = read_submissions(text, source, opened.game, opened.now())
    is_night = opened.game.state.phase == "night"
    if not any(one.seat or (one.by_moderator if is_night else is_time_ruling(one)) for one in read):
        when, example = ("tonight", "protect") if is_night else ("today", "vote")
        raise ModtoolError(
            f'{source} has nothing from a player for {when}. Write lines such as "Ann: {example} Bob", '
            "or paste each PM with the header that names its sender."
        )
    keep_typed(opened, text)


def keep_ruling(opened: OpenGame, period: str, kind: str, player: str, verb: str = "", words: str = "") -> None:
    """Keeps a ruling, if it can be followed beside tonight's others."""
    _require_period(opened, period)
    game, words = opened.game, " ".join(words.split())
    if bool(words) != (kind in ("result", "tell")):
        raise ModtoolError("Only a result or a message takes words." if words else "Give the words to be read.")
    words = quoted_if_needed(words)
    line = moderator_line(game, f"{kind} {player} {verb}".strip() + (f": {words}" if words else ""))
    read = read_submissions(line, "The ruling", game, opened.now())
    if not read[0].text.endswith(words):
        raise ModtoolError(f'That would be read as "{read[0].text}". Word it another way.')
    questions = OpenNight(game, [*submissions_in(opened, None), *read], mechanics_of(game).rulings).questions
    if read[0].id in withdrawn_by(questions):
        raise ModtoolError(phrase("night.ruling-refused", reason=questions[-1].values["reason"]))
    keep_typed(opened, line)


def withdraw(opened: OpenGame, period: str, id: str, *, withdrawn: bool = True) -> None:
    """Stops one PM, line or ruling from counting. It stays kept, so that it can be put back."""
    _require_period(opened, period)
    message = next((message for message, one in kept_tonight(opened) if one.id == id), None)
    if message is None:
        raise Stale("That is not among tonight's actions, so nothing was changed.")
    if message.is_typed:
        others = [other for other in message.withdrawn if other != id]
        keep(opened, [replace(message, withdrawn=(*others, id) if withdrawn else tuple(others))])
    else:
        keep(opened, [replace(message, is_set_aside=withdrawn)])


def _require_period(opened: OpenGame, period: str) -> None:
    if period != period_of(opened.game) or opened.game.state.ended:
        raise Stale("That night, or that round of it, is over, so nothing was changed.")
