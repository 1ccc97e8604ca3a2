"""Plays a day's ballots and events in order, under the house rules."""

import sys
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from modtool.day.outcome import Outcome, at_deadline, thresholds
from modtool.day.privileges import seats_named, survives_lynch, weighed
from modtool.day.tally import Motion, Motions, Tally, Vote
from modtool.game.events.seats import Death
from modtool.game.events.votes import Lock, Reset, SecondVote, Tiebreak
from modtool.game.schedule import voting_opens
from modtool.game.state import END_DAY, EXTEND, NO_LYNCH, Seat
from modtool.game.timeline import Step, Timeline, is_lynch
from modtool.order import When, order
from modtool.settings import Rules
from modtool.votes.ballot import Ballot, Verdict


def unit_of(rules: Rules) -> str:
    """What a vote's number counts: posts, or the lines of a ballots file."""
    return "line" if rules.voting == "private" else "post"


class PlayedDay:
    """A day played through, ballot by ballot. `ballots` gain the verdicts that only the state of the count can give."""

    def __init__(self, day: Timeline, ballots: Iterable[Ballot], late_from: int | None, time_is_up: bool) -> None:
        self.day, self._rules, self._late_from = day, day.game.rules, late_from
        # From the first deadline, so that an extension does not make early the votes already cast.
        self._opens = voting_opens(self._rules, day.opening.deadline)
        self._lynches = 0
        self._frozen = False
        self._tiebreak: str | None = None
        self._lock: Lock | None = None
        self.state = day.opening
        self.motions = Motions()
        self.secret_votes: dict[str, str] = {}  # by voter; they stay out of the tally, which players may see
        self.tally = Tally()
        self.outcome: Outcome | None = None
        self.ballots: list[Ballot] = []
        self.closest = sys.maxsize  # the fewest votes that a wagon has been from its hammer

        self._take_seats()
        steps = deque(day.steps)
        for ballot in ballots:
            while steps and steps[0].post <= ballot.post.number:
                self._step(steps.popleft())
            self.ballots.append(self._cast(ballot))
        for step in steps:
            self._step(step)
        if time_is_up and not self.outcome:
            self.outcome = self._at_deadline()
        elif self.outcome and self.outcome.early:  # the moderator may have broken its tie since
            self.outcome = replace(self._at_deadline(), post=self.outcome.post, early=True)
        if self.outcome:
            self.outcome = replace(self.outcome, spared=self._spared(self.outcome))

    @property
    def locked(self) -> bool:
        return not self._lock.off if self._lock else self._rules.locked_votes

    @property
    def open_motions(self) -> tuple[Motion, ...]:
        return self.motions.open(self._rules, len(self.state.living))

    def _at_deadline(self) -> Outcome:
        unseen = sorted(self.secret_votes.values())
        return at_deadline(self.day.game, self.state, self.tally.wagons(), self._tiebreak, unseen)

    def _spared(self, outcome: Outcome) -> tuple[str, ...]:
        seats = (self._seats[key] for key in outcome.targets if key != NO_LYNCH)
        return tuple(seat.key for seat in seats if survives_lynch(self.day.game, self.state, seat))

    def _take_seats(self) -> None:
        self._as_recorded = self.state.seats
        seats = tuple(weighed(seat, self.day.game) for seat in self.state.seats)
        self.state = replace(self.state, seats=seats)
        self._seats = {seat.key: seat for seat in seats}
        self._rules = self.day.game.rules_at(self.state)
        self._two_votes = seats_named(self.day.game, self._rules.two_votes)
        self.thresholds = thresholds(len(self.state.living), self._rules)
        self.tally.weigh({seat.key: seat.vote_weight for seat in self.state.seats})

    def _is_late(self, post: int) -> bool:
        return self._late_from is not None and post >= self._late_from

    def _comes_late(self, step: Step) -> bool:
        """Whether the step is after the deadline. One recorded in time is not, though the next post may be late."""
        deadline = self.day.deadline
        between_posts = all(
            event.after_id and event.time and deadline and order(When.at(event.time), deadline) == "before"
            for event in step.events
        )
        return self._is_late(step.post - between_posts)

    def _step(self, step: Step) -> None:
        for event in step.events:
            if isinstance(event, Tiebreak):
                is_no_lynch = event.target.upper() == NO_LYNCH
                self._tiebreak = NO_LYNCH if is_no_lynch else step.state.seat_named(event.target).key
        lynch = any(map(is_lynch, step.events))
        self._lynches += lynch
        pardon = not self._lynches and any(isinstance(event, Reset) and event.pardon for event in step.events)
        if pardon or (lynch and self._lynches < self._rules.lynches_per_day):
            self.outcome, self._frozen = None, False
        elif lynch or self._frozen or self.outcome:
            self._frozen = True
            return
        elif self._comes_late(step) and any(isinstance(event, Death | Reset) for event in step.events):
            self._frozen = True  # what happens after the deadline is not part of the vote
            return
        if step.state.seats != self._as_recorded:
            self.state = step.state
            self._take_seats()
        self._clear_votes(step.post, reset=lynch or any(isinstance(event, Reset) for event in step.events))
        if self._comes_late(step):
            return
        for event in step.events:
            if isinstance(event, Lock):
                self._lock = event
            elif isinstance(event, SecondVote):
                self._cast_in_secret(event)
        for target in (*(wagon.target for wagon in self.tally.wagons()), *self.secret_votes.values()):
            if not self.outcome:
                self._check_hammer(target, step.post, None)
        self._carry_motions(step.post)

    def _cast_in_secret(self, vote: SecondVote) -> None:
        voter = self.state.seat_named(vote.player)
        if self.locked and voter.key in self.secret_votes:
            return
        if vote.target is None:
            self.secret_votes.pop(voter.key, None)
            return
        target = NO_LYNCH if vote.target.upper() == NO_LYNCH else self.state.seat_named(vote.target).key
        if voter.alive and not self._barred(voter, target):
            self.secret_votes[voter.key] = target

    def _clear_votes(self, post: int, reset: bool) -> None:
        """Clears every vote on a reset; else those by or on the dead, and those of the voteless."""
        gone = {seat.key for seat in self.state.seats if not seat.alive}
        for vote in self.tally.standing():
            if reset or vote.voter in gone or vote.target in gone or not self._seats[vote.voter].vote_weight:
                self.tally.cast(Vote(post, vote.voter, None, cleared=True, second=vote.second))
        for key in self._seats.keys() - self._two_votes:
            if self.tally.target_of(key, second=True):  # a change of rules has left them one vote
                self._keep_latest_vote(key, post)
        secret = {} if reset else self.secret_votes
        self.secret_votes = {voter: target for voter, target in secret.items() if gone.isdisjoint((voter, target))}
        self.motions.keep_only(set() if reset else self._seats.keys() - gone)

    def _keep_latest_vote(self, key: str, post: int) -> None:
        latest = self.tally.votes_of(key)[-1]
        self.tally.cast(Vote(post, key, None, cleared=True, second=True))
        self.tally.cast(Vote(post, key, latest.target))

    def _cast(self, ballot: Ballot) -> Ballot:
        if self.outcome and ballot.may_count:
            how = "by the players' vote" if self.outcome.early else "with the hammer"
            reason = f"the day ended {how} in {unit_of(self._rules)} {self.outcome.post}"
            return replace(ballot, verdict="after-hammer", reason=reason, doubt=False)
        if not ballot.counted or ballot.voter is None:
            return ballot
        if refusal := self._refusal(ballot, ballot.voter):
            return replace(ballot, verdict=refusal[0], reason=refusal[1])
        if ballot.motion:
            self.motions.cast(ballot.motion, ballot.voter, in_favour=bool(ballot.target))
            self._carry_motions(ballot.post.number)
        elif ballot.target:
            self._vote(ballot.post.number, ballot.voter, ballot.target)
        else:
            for vote in self._taken_back(ballot, ballot.voter):
                self.tally.cast(Vote(ballot.post.number, vote.voter, None, second=vote.second))
        return ballot

    def _vote(self, post: int, voter: str, target: str) -> None:
        """Casts a vote. Of two separate votes, a free one is used first, and then the older moves."""
        second = False
        if voter in self._two_votes and (held := self.tally.votes_of(voter)):
            second = held[0].second if len(held) == 2 else not held[0].second
            if len(held) == 2 and held[0].target == target:
                self.tally.renew(held[0])
        self.tally.cast(Vote(post, voter, target, second=second))
        self._check_hammer(target, post, voter)

    def _taken_back(self, unvote: Ballot, voter: str) -> list[Vote]:
        held = self.tally.votes_of(voter)
        if unvote.takes_back and voter in self._two_votes:
            return [vote for vote in held if vote.target == unvote.takes_back]
        return held

    def _carry_motions(self, post: int) -> None:
        carried = [motion.name for motion in self.open_motions if motion.is_carried and not self.outcome]
        if END_DAY in carried:
            self.outcome = replace(self._at_deadline(), post=post, early=True)
        elif EXTEND in carried:
            self.motions.extend(post)

    def _refusal(self, ballot: Ballot, key: str) -> tuple[Verdict, str] | None:
        voter, target = self._seats[key], ballot.target
        if self._is_late(ballot.post.number):
            return "late", "it was posted after the deadline"
        if self._opens and order(ballot.post.when, When.at(self._opens)) == "before":
            return "late", "it was cast before voting opened"
        if self._frozen:
            return "late", "the day's lynch was already recorded"
        if not voter.alive:
            return "dead-voter", f"{voter.name} is dead"
        if ballot.motion:
            return self._out_of_order(ballot.motion)
        if self.locked and self._would_move_a_vote(ballot, key):
            return "locked", f"votes are locked, and {voter.name} has voted"
        return self._barred(voter, target) if target else None

    def _out_of_order(self, motion: str) -> tuple[Verdict, str] | None:
        if motion == EXTEND and self.day.deadline is None:
            return "no-motion", "the day has no deadline to extend"
        if all(other.name != motion for other in self.open_motions):
            return "no-motion", f"the day cannot be {'extended any more' if motion == EXTEND else 'ended early'}"
        return None

    def _would_move_a_vote(self, ballot: Ballot, key: str) -> bool:
        if ballot.target is None:
            return bool(self._taken_back(ballot, key))
        held = self.tally.votes_of(key)
        has_free_vote = len(held) < 1 + (key in self._two_votes)
        return not has_free_vote and any(vote.target != ballot.target for vote in held)

    def _barred(self, voter: Seat, target: str) -> tuple[Verdict, str] | None:
        if not voter.vote_weight:
            return "voteless", f"{voter.name} has no vote"
        if target == NO_LYNCH:
            return None if self._rules.no_lynch else ("no-lynch-banned", "the rules do not allow No Lynch")
        if not self._seats[target].alive:
            return "dead-target", f"{self._seats[target].name} is dead"
        if target == voter.key and not self._rules.self_votes:
            return "self-vote", "the rules do not allow self-votes"
        if target in voter.cannot_vote:
            return "barred", f"{voter.name} may not vote for {self._seats[target].name} today"
        return None

    def _check_hammer(self, target: str, post: int, voter: str | None) -> None:
        needed = self.thresholds.no_lynch if target == NO_LYNCH else self.thresholds.to_lynch(self._seats[target])
        if needed is None:
            return
        votes = self.tally.votes_on(target) + list(self.secret_votes.values()).count(target)
        self.closest = min(self.closest, needed - votes)
        if votes >= needed:
            self.outcome = Outcome("hammer", (target,), "majority", post, voter)
