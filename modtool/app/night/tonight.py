"""The running night as it stands: who has acted, what each sent, and what was made of it."""

from dataclasses import dataclass, replace

from modtool.app.core.kept import KeptMessage, kept_messages, period_of
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import unsent
from modtool.app.core.outgoing import Kind, Outgoing
from modtool.app.core.submissions import messages_now, submissions_in, submissions_of
from modtool.app.night.resolve import night_report
from modtool.app.plans import Plan, sending
from modtool.app.texts.replies import Acknowledgements, answer_to, answered_ids, reply_to, worded
from modtool.night.actors import Offer
from modtool.night.history import with_roles_passed_on
from modtool.night.report import Report
from modtool.roles.knowledge import title_of
from modtool.submissions.submission import Submission
from modtool.submissions.verdicts import SubmissionVerdict
from modtool.variants import mechanics_of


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
    report = night_report(opened, submissions_in(replace(opened, inbox=True), None))
    verdicts = {verdict.id: verdict for verdict in report.verdicts}
    entries = [NightEntry(one, verdicts.get(one.id), message) for message, one in kept_tonight(opened)]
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
    return Tonight(report, seats, entries)


def kept_tonight(opened: OpenGame) -> list[tuple[KeptMessage, Submission]]:
    """This phase's submissions, withdrawn ones too, each with the message that holds it."""
    period = period_of(opened.game)
    kept = (message for message in kept_messages(opened) if message.period == period and not message.is_unopened)
    return list(submissions_of(opened, list(kept)))


def answers_due(opened: OpenGame, night: Tonight) -> list[Outgoing]:
    """The answers that tell living players what was understood, where they have not been told."""
    told = Acknowledgements.of(opened, night.report, submissions_in(replace(opened, inbox=True), None))
    answered, texts = answered_ids(opened), []
    for seat in night.seats:
        judged = {entry.submission.id: entry for entry in seat.entries if entry.verdict}
        # Of those that were not accepted, only the last: the others have been mended, or followed by another try.
        accepted = {verdict.id for verdict in told.accepted.get(seat.name, ())}
        ids = [id for id in judged if id in accepted or id == next(reversed(judged))]
        texts += [_answer(opened, seat, judged[id], told.text(id)) for id in told.worth_answering(ids, answered)]
    return texts


def _answer(opened: OpenGame, seat: NightSeat, entry: NightEntry, text: str) -> Outgoing:
    if entry.message.is_typed:
        subject = worded(opened, "subject-if-typed", "action-answer")
        return reply_to(opened, f"answer/{entry.submission.id}", seat.name, subject, text)
    return answer_to(opened, entry.message, text)


def answers(opened: OpenGame, report: Report) -> Plan:
    """Plans an answer to each of tonight's PMs, saying what was understood."""
    sent = {str(one.number): one for one in messages_now(opened) if opened.game.state.seat_held_by(one.sender)}
    told = Acknowledgements.of(opened, report, submissions_in(opened, None))
    waiting = {one.about[0] for one in unsent(opened) if one.kind is Kind.ANSWER}
    due = told.worth_answering(list(sent), answered_ids(opened) - waiting)
    return sending(opened, [answer_to(opened, sent[id], told.text(id)) for id in due])
