"""What the night, or a private vote, makes of the players' PMs. It is worked out once for all that are open."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from modtool.app.core.kept import KeptMessage, takes_submissions
from modtool.app.core.loader import Scope, load_count
from modtool.app.core.submissions import submissions_in, submissions_of
from modtool.app.night.resolve import night_report
from modtool.app.texts.replies import Acknowledgements, answered_ids, other_words, worded
from modtool.day.count import Count
from modtool.day.private_ballots import count_ballots
from modtool.day.privileges import ever_two_votes
from modtool.errors import ModtoolError
from modtool.game.state import Seat
from modtool.host.core.situation import Situation
from modtool.submissions.submission import names_a_player
from modtool.submissions.verdicts import NOT_ACCEPTED, PASSED_ON, SubmissionVerdict
from modtool.submissions.wording import without_title
from modtool.votes.ballot import Ballot

# The sentence of host-pm.j2 for each refusal. A ballot's own reason is the moderator's.
_REFUSALS = {
    "not-a-vote": "no-vote",
    "dead-target": "vote-for-the-dead",
    "locked": "vote-locked",
    "voteless": "voteless",
    **dict.fromkeys(("late", "after-hammer"), "vote-not-open"),
    **dict.fromkeys(("self-vote", "no-lynch-banned", "barred"), "vote-not-allowed"),
}


@dataclass(frozen=True)
class PmReading:
    reply: str | None  # None where the answer to another PM of theirs names what has taken this one's place
    has_more: bool  # it holds words that were not read as an action or a vote


class Readings:
    def __init__(self, situation: Situation, mail: Sequence[KeptMessage]) -> None:
        self._situation, self._game = situation, situation.game
        self._open = [str(message.number) for message in mail]

    def of(self, message: KeptMessage, seat: Seat) -> PmReading | None:
        """What the PM counts as. None while no action or ballot is taken."""
        if not takes_submissions(self._game):
            return None
        text = message.subject if message.is_request else "\n".join(message.own_lines)
        read = self._ballot if self._game.state.phase == "day" else self._action
        return read(message, seat, text)

    def reply_to_action(self, message: KeptMessage) -> str | None:
        """What the night now makes of a PM. None unless it is a living player's try at an action."""
        id, seat = str(message.number), self._game.state.seat_held_by(message.sender)
        verdict = self._night.verdicts.get(id)
        return self._night.text(id) if verdict and verdict.status != "ignored" and seat and seat.alive else None

    def verdict_on(self, message: KeptMessage) -> SubmissionVerdict | None:
        return self._night.verdicts.get(str(message.number))

    def said_of(self, order: KeptMessage) -> str:
        """What a team is told of an order in its chat."""
        return self._night.text(str(order.number))

    def no_longer(self, order: KeptMessage) -> str:
        """What a team is told once such an order has ceased to count without a word in its chat. Else empty."""
        if order.changed_to is not None:
            return worded(self._situation.opened, "changed", "chats")
        return self._night.no_longer(str(order.number)) if order.team else ""

    @cached_property
    def _night(self) -> Acknowledgements:
        opened = self._situation.opened
        submissions = submissions_in(opened, None)
        return Acknowledgements(opened, night_report(opened, submissions), submissions)

    @cached_property
    def _worth_answering(self) -> set[str]:
        return set(self._night.worth_answering(self._open, answered_ids(self._situation.opened)))

    def _action(self, message: KeptMessage, seat: Seat, text: str) -> PmReading:
        id = str(message.number)
        verdict = self._night.verdicts.get(id)
        if not self._game.rules.venue.has_moderator:
            return PmReading(self._night.text(id, passed_on=NOT_ACCEPTED), has_more=False)
        is_for_the_moderator = verdict is not None and verdict.reply == PASSED_ON
        has_more = is_for_the_moderator or bool(other_words(self._game, seat, text, verdict.words if verdict else ""))
        return PmReading(self._night.text(id, passed_on=None) if id in self._worth_answering else None, has_more)

    @cached_property
    def _count(self) -> Count:
        return load_count(self._situation.opened, Scope()).count

    def _ballot(self, message: KeptMessage, seat: Seat, text: str) -> PmReading:
        own = [ballot for ballot in self._count.ballots if ballot.voter == seat.key]
        ballot = next((one for one in own if is_ballot_of(one, message)), None)
        is_vote = ballot is not None and not ballot.doubt and ballot.verdict != "not-a-vote"
        has_more = len(other_words(self._game, seat, text)) > is_vote
        words = self._situation.words
        if not seat.alive:
            return PmReading(words("dead"), has_more)
        if ballot is None:
            return PmReading(words("no-vote", "how-to-vote"), has_more)
        if not ballot.counted or ballot.doubt:
            why, name = _REFUSALS.get(ballot.verdict, "vote-unclear"), ballot.target and self._count.name(ballot.target)
            return PmReading(words(why, "how-to-vote", name=name), has_more)
        last = [one for one in own if one.counted and not one.doubt][-1]
        if self._game.rules.venue.is_timed_to_the_second or ever_two_votes(self._game):
            last = ballot
        elif last is not ballot and any(is_ballot_of(last, one) for one in self._situation.open_mail):
            return PmReading(None, has_more)
        reply = words("voted", name=self._count.name(last.target)) if last.target else words("unvoted")
        return PmReading(reply, has_more)


def is_ballot_of(ballot: Ballot, message: KeptMessage) -> bool:
    """Whether the ballot was read from that PM. The time is compared too, since a typed line may have its number."""
    return (ballot.post.number, ballot.post.time) == (message.number, message.sent)


def subject_may_count(situation: Situation, request: KeptMessage) -> bool:
    """Whether the subject above a request to the host is an action or a ballot, or may be meant as one."""
    opened, game = situation.opened, situation.game
    if request.said_as or not takes_submissions(game):
        return False
    [(_, subject)] = submissions_of(opened, [request])
    if not (subject.text and subject.seat and subject.seat.alive):
        return False
    try:
        if game.state.phase == "day":
            return "not-a-vote" not in (one.verdict for one in count_ballots(game, [subject], situation.now).ballots)
        return "ignored" not in (verdict.status for verdict in night_report(opened, [subject]).verdicts)
    except ModtoolError:  # the game cannot be resolved as it stands, and the moderator will be told why
        return True


def subject_names_a_player(situation: Situation, message: KeptMessage, seat: Seat) -> bool:
    return names_a_player(without_title(message.subject, situation.game), situation.game, besides=seat)
