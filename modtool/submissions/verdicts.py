"""What became of each submission of a night: it counts, a later one replaced it, or it was refused."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.submissions.clauses import Grammar
from modtool.submissions.submission import Origin, Submission
from modtool.submissions.wording import NoOrder, OrdersFound, wording_of

# A reason is written for the moderator, and may hold a secret. These are what a player is told in its place.
NOT_UNDERSTOOD = "I could not tell for sure what you want to do: please send only your action, with names in full."
NOT_ACCEPTED = "Your action cannot be taken as it stands, and does not count: please check it against your role."
TOO_LATE = "Your message came after the deadline, so it does not count."
PASSED_ON = "Your message has been passed on to the moderator."


class Disallowed(ModtoolError):
    """The refusal of a submission that is clear, but late or against the rules."""

    def __init__(self, reason: str, reply: str = NOT_ACCEPTED) -> None:
        super().__init__(reason)
        self.reply = reply


def as_late(submission: Submission, game: Game, reason: str) -> Disallowed:
    """A player is told that they were late only if that is certain."""
    if submission.against_deadline(game) == "after":
        return Disallowed(reason, TOO_LATE)
    return Disallowed("it looks late, but the zone of its time is not known", PASSED_ON)


class NeedsRuling(ModtoolError):
    """The refusal of a submission that is clear, until the moderator says whether it was in time."""


@dataclass(frozen=True)
class SubmissionVerdict:
    origin: Origin
    status: Literal["counted", "replaced", "refused", "ignored"]
    reason: str = ""
    id: str = ""  # the submission's
    sender: str = ""
    words: str = ""  # those that its order was read from
    is_interpreted: bool = False  # it is a message, or a line with more in it than its order
    understood: str = ""  # such as "protect Bob"
    reply: str | None = None  # a sentence that its sender may be sent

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
        self._words: dict[str, str] = {}
        self._unclear: dict[str, Submission] = {}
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
                self._give(submission, "ignored", str(why))
            except ModtoolError as refusal:
                seat = submission.seat if submission.is_message or not submission.problem else None
                is_harmless = seat and not isinstance(refusal, Disallowed) and not can_act(seat)
                self.refuse(submission, Disallowed(str(refusal), PASSED_ON) if is_harmless else refusal)

    def wording(self, submission: Submission, grammar: Grammar, game: Game) -> OrdersFound:
        earlier = sum(self._status(other) != "ignored" for other in self._around(submission)[0])
        wording = wording_of(submission, earlier, grammar, game)
        self._words[submission.id] = wording.words
        return wording

    def count(self, submission: Submission, replacing: Iterable[Submission] = (), understood: str = "") -> None:
        """`understood` follows "you". It must hold nothing but what the sender asked for."""
        for earlier in replacing:
            self.supersede(earlier, f"it is replaced by {submission.origin}")
        reply = f"Understood: you {understood.removesuffix('.')}." if understood else PASSED_ON
        self._give(submission, "counted", understood=understood, reply=reply)

    def supersede(self, submission: Submission, reason: str) -> None:
        """The reply stays as it was, since a change would tell of what a partner has sent."""
        before = self.by_id.get(submission.id) or self._give(submission, "replaced")
        self.by_id[submission.id] = replace(before, status="replaced", reason=reason)

    def refuse(self, submission: Submission, refusal: ModtoolError) -> None:
        """What came too late holds nothing up, however unclear it is."""
        if not isinstance(refusal, Disallowed):
            try:
                self._require_in_time(submission, submission.seat)
            except Disallowed as late:
                refusal = late
        reply = PASSED_ON if isinstance(refusal, NeedsRuling) else NOT_UNDERSTOOD
        self._give(submission, "refused", str(refusal), refusal.reply if isinstance(refusal, Disallowed) else reply)
        if not isinstance(refusal, Disallowed):
            self._unclear[submission.id] = submission

    def questions(self, anyone_silent: bool) -> list[str]:
        """A line that could not be read may be a change of mind, so it must not pass for silence."""
        unclear = [
            f"{one.origin.title} is not clear, and could change the night. Correct it or remove it."
            for one in self._unclear.values()
            if not one.question and (not self._is_overtaken(one) if one.seat else anyone_silent or one.is_misnamed)
        ]
        return [*(one.question for one in self.submissions if one.question), *unclear]

    def in_order(self) -> tuple[SubmissionVerdict, ...]:
        return tuple(sorted(self.by_id.values(), key=lambda verdict: verdict.line))

    def _is_overtaken(self, unclear: Submission) -> bool:
        """Whether its sender has spoken since, and nothing stands that it might have changed."""
        before, after = self._around(unclear)
        has_spoken = any(self._status(one) in ("counted", "replaced", None) or one in self._unclear for one in after)
        return has_spoken and not any(self._status(one) == "counted" for one in before)

    def _around(self, submission: Submission) -> tuple[list[str], list[str]]:
        """The ids of what the same player sent before it, and after."""
        own = self._by_seat[_seat_key(submission)]
        place = own.index(submission.id)
        return own[:place], own[place + 1 :]

    def _status(self, id: str) -> str | None:
        return self.by_id[id].status if id in self.by_id else None

    def _give(
        self,
        submission: Submission,
        status: Literal["counted", "replaced", "refused", "ignored"],
        reason: str = "",
        reply: str | None = None,
        understood: str = "",
    ) -> SubmissionVerdict:
        sender = submission.seat.name if submission.seat else submission.sender
        words = self._words.get(submission.id, "")
        is_interpreted = submission.is_message or words != submission.text
        verdict = SubmissionVerdict(
            submission.origin, status, reason, submission.id, sender, words, is_interpreted, understood, reply
        )
        self.by_id[submission.id] = verdict
        return verdict


def _seat_key(submission: Submission) -> str | None:
    return submission.seat.key if submission.seat else None


def _living_sender(submission: Submission) -> Seat:
    if submission.from_outsider:
        raise NoOrder(f"{submission.sender} is not playing")
    if submission.seat and not submission.seat.alive:
        raise Disallowed(f"{submission.seat.name} is dead", "You are out of the game, so your message does not count.")
    if submission.problem or submission.seat is None:
        raise ModtoolError(submission.problem or "it names no player.")
    return submission.seat
