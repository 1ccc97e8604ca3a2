"""What became of each submission of a night, and the fixes that answer a question about one.

No command does those fixes: each front offers them its own way.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.notes import Fix, Note, question
from modtool.phrasebook import Phrase, Words, phrase
from modtool.submissions.clauses import Grammar
from modtool.submissions.submission import Origin, Submission
from modtool.submissions.wording import NoOrder, OrdersFound, wording_of

Status = Literal["counted", "replaced", "refused", "ignored"]
ENTER, RULE, WITHDRAW = "enter", "rule", "withdraw"

_RULINGS = {
    "allow": "Accept {}'s action",
    "force": "Let {}'s action go ahead",
    "cancel": "Cancel {}'s action",
    "first": "Take {}'s role first",
    "result": "Give a result to {}",
}


@dataclass(frozen=True)
class Reply:
    """A sentence of action-answer.j2, with its values. A player is told this, since a reason may hold a secret."""

    kind: str
    action: str = ""
    player: str = ""
    template: str = "action-answer"  # or another that has its sentence


NOT_ACCEPTED, PASSED_ON = Reply("not-accepted"), Reply("passed-on")


class Disallowed(ModtoolError):
    """The refusal of a submission that is clear, but late or against the rules."""

    def __init__(self, reason: Words, *fixes: Fix, reply: Reply = NOT_ACCEPTED) -> None:
        super().__init__(reason, *fixes)
        self.reply = reply


class Clash(ModtoolError):
    """The refusal of a submission that is clear, but does not fit with a partner's. Its sender is told why."""

    def __init__(self, reason: Words, reply: Reply) -> None:
        super().__init__(reason)
        self.reply = reply


class NeedsRuling(ModtoolError):
    """The refusal of a submission that is clear, until the moderator says whether it was in time."""


def as_late(submission: Submission, game: Game, reason: Words, *fixes: Fix) -> Disallowed:
    """The refusal of a late submission. A player is told that they were late only if that is certain."""
    if submission.against_deadline(game) == "after":
        return Disallowed(reason, *fixes, reply=Reply("too-late"))
    return Disallowed(phrase("night.looks-late"), reply=PASSED_ON)


@dataclass(frozen=True)
class SubmissionVerdict:
    id: str  # the submission's
    origin: Origin
    sender: str
    status: Status
    words: str  # those that its order was read from
    is_interpreted: bool  # it is a message, or a line with more in it than its order
    reason: Words = ""  # for the moderator
    fixes: tuple[Fix, ...] = ()  # the rulings that would make it count
    is_unclear: bool = False  # it is refused, but may have been meant to count
    understood: str = ""  # such as "protect Bob"
    reply: Reply | None = None
    replaced_by: str | None = None  # the id of the submission that has taken its place, if one has

    @property
    def line(self) -> int:
        return self.origin.number


class Verdicts:
    def __init__(
        self, submissions: Sequence[Submission], require_in_time: Callable[[Submission, Seat | None], None]
    ) -> None:
        self._require_in_time = require_in_time
        self.submissions = [submission for submission in submissions if not submission.by_moderator]
        self.places = {submission.id: place for place, submission in enumerate(self.submissions)}
        self.by_id: dict[str, SubmissionVerdict] = {}
        self.moot: set[str] = set()  # the ids of those that a partner's later order settles, whatever they meant
        self._words: dict[str, str] = {}
        self._by_seat: dict[str | None, list[str]] = {}  # the ids of each player's submissions
        for submission in self.submissions:
            self._by_seat.setdefault(_seat_key(submission), []).append(submission.id)

    def take_each(self, take: Callable[[Submission, Seat], None], can_act: Callable[[Seat], bool]) -> None:
        """Hands `take` each living player's submissions, oldest first. It refuses one by raising ModtoolError.

        A message that cannot be read holds nothing up if its sender has nothing to choose tonight.
        """
        for submission in self.submissions:
            try:
                take(submission, _living_sender(submission))
            except NoOrder as why:
                self._give(submission, "ignored", reason=why.message)
            except ModtoolError as refusal:
                seat = submission.seat if submission.is_message or not submission.problem else None
                if seat and not isinstance(refusal, Disallowed) and not can_act(seat):
                    refusal = Disallowed(refusal.message, *refusal.fixes, reply=PASSED_ON)
                self.refuse(submission, refusal)

    def wording(self, submission: Submission, grammar: Grammar, game: Game) -> OrdersFound:
        earlier = sum(self._status(other) != "ignored" for other in self._around(submission)[0])
        wording = wording_of(submission, earlier, grammar, game)
        self._words[submission.id] = wording.words
        return wording

    def count(self, submission: Submission, replacing: Iterable[Submission] = (), understood: str = "") -> None:
        """Accepts a submission. `understood` follows "you", and must hold nothing but what the sender asked for."""
        for earlier in replacing:
            self.supersede(earlier, phrase("night.replaced", origin=str(submission.origin)))
        # A messenger's text may end with a stop of its own.
        reply = Reply("understood", action=understood.removesuffix(".")) if understood else PASSED_ON
        self._give(submission, "counted", understood=understood, reply=reply)

    def supersede(self, submission: Submission, reason: Words, by: Submission | None = None) -> None:
        """Marks it as replaced. Its reply stays, since a change would tell of what a partner has sent."""
        before = self.by_id.get(submission.id) or self._give(submission, "replaced")
        self.by_id[submission.id] = replace(before, status="replaced", reason=reason, replaced_by=by.id if by else None)

    def refuse(self, submission: Submission, refusal: ModtoolError) -> None:
        """Marks it as refused. What came too late holds nothing up, however unclear it is."""
        if not isinstance(refusal, Disallowed):
            try:
                self._require_in_time(submission, submission.seat)
            except Disallowed as late:
                refusal = late
        why = {"reason": refusal.message, "fixes": refusal.fixes}
        if isinstance(refusal, Disallowed):
            self._give(submission, "refused", **why, reply=refusal.reply)
        else:
            reply = PASSED_ON if isinstance(refusal, NeedsRuling) else Reply("not-understood")
            reply = refusal.reply if isinstance(refusal, Clash) else reply
            self._give(submission, "refused", **why, reply=reply, is_unclear=True)

    def questions(self, anyone_silent: bool) -> list[Note]:
        """One for each unread line that may be a change of mind, and so must not pass for silence."""
        asked = [question(one.question, withdrawing(one)) for one in self.submissions if one.question]
        return asked + [
            question("night.unclear", withdrawing(one), *self.by_id[one.id].fixes, origin=one.origin.title)
            for one in self.submissions
            if self._is_unclear(one.id) and not one.question and one.id not in self.moot
            if (not self._is_overtaken(one) if one.seat else anyone_silent or one.is_misnamed)
        ]

    def in_order(self) -> tuple[SubmissionVerdict, ...]:
        return tuple(sorted(self.by_id.values(), key=lambda verdict: verdict.line))

    def _is_overtaken(self, unclear: Submission) -> bool:
        """Whether its sender has spoken since, and nothing stands that it might have changed."""
        before, after = self._around(unclear)
        has_spoken = any(self._status(one) in ("counted", "replaced", None) or self._is_unclear(one) for one in after)
        return has_spoken and not any(self._status(one) == "counted" for one in before)

    def _around(self, submission: Submission) -> tuple[list[str], list[str]]:
        """The ids of what the same player sent before it, and after."""
        own = self._by_seat[_seat_key(submission)]
        place = own.index(submission.id)
        return own[:place], own[place + 1 :]

    def _status(self, id: str) -> Status | None:
        return self.by_id[id].status if id in self.by_id else None

    def _is_unclear(self, id: str) -> bool:
        return id in self.by_id and self.by_id[id].is_unclear

    def _give(self, one: Submission, status: Status, **more: Any) -> SubmissionVerdict:
        sender, words = one.seat.name if one.seat else one.sender, self._words.get(one.id, "")
        is_interpreted = one.is_message or words != one.text
        self.by_id[one.id] = SubmissionVerdict(one.id, one.origin, sender, status, words, is_interpreted, **more)
        return self.by_id[one.id]


def _seat_key(submission: Submission) -> str | None:
    return submission.seat.key if submission.seat else None


def _living_sender(submission: Submission) -> Seat:
    if submission.from_outsider:
        raise NoOrder(f"{submission.sender} is not playing")
    if submission.is_unproven and not submission.question:
        raise NoOrder(submission.problem or "")
    if submission.seat and not submission.seat.alive:
        raise Disallowed(phrase("night.dead", players=submission.seat.name, count=1), reply=Reply("sender-dead"))
    if submission.problem or submission.seat is None:
        raise ModtoolError(submission.problem or "it names no player")
    return submission.seat


def entering(label: str, line: str) -> Fix:
    return Fix(label, ENTER, {"line": line})


def rulings_on(players: Iterable[str], *kinds: str) -> list[Fix]:
    """Each of these rulings on each of these players."""
    return [Fix(_RULINGS[kind].format(one), RULE, {"kind": kind, "player": one}) for one in players for kind in kinds]


def withdrawing(submission: Submission) -> Fix:
    return Fix(f"Withdraw {submission.origin}", WITHDRAW, {"entry": submission.id})


def withdrawn_by(questions: Iterable[Note]) -> set[str]:
    """The ids of the submissions that these questions are about."""
    return {fix.arguments["entry"] for question in questions for fix in question.fixes if fix.job == WITHDRAW}


def with_lines(question: Note) -> Phrase:
    """A question about times, followed by the line to type for each answer."""
    answers = [phrase("night.answer-line", answer=fix.label, line=fix.arguments["line"]) for fix in question.fixes]
    return phrase("night.with-answers", question=question, answers=answers)
