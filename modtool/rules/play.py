"""Plays a day's ballots and events in order, under the house rules."""

import sys
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from modtool.game.events.seats import Death
from modtool.game.events.votes import Reset, Tiebreak
from modtool.game.model import Game
from modtool.game.schedule import voting_opens
from modtool.game.state import NO_LYNCH, Seat
from modtool.game.timeline import Step, Timeline, is_lynch
from modtool.rules.outcome import Outcome, at_deadline
from modtool.rules.tally import Tally, Vote
from modtool.rules.thresholds import thresholds
from modtool.settings import Rules
from modtool.votes.ballot import Ballot, Verdict


def unit_of(rules: Rules) -> str:
    """What a vote's number counts."""
    return "line" if rules.voting == "private" else "post"


def _weighed(seat: Seat, game: Game) -> Seat:
    """With the vote weight that its role gives. A game without roles is spared loading them."""
    if not seat.role and not seat.modifiers:
        return seat
    from modtool.roles.seats import vote_weight

    return replace(seat, vote_weight=vote_weight(game, seat))


def shown_weight(game: Game, seat: Seat) -> int:
    """What players may know a seat's vote to weigh. The seat is the ledger's, not a count's."""
    shown = game.rules.shown_weights
    return 1 if shown == "none" else _weighed(seat, game).vote_weight if shown == "all" else seat.vote_weight


class PlayedDay:
    """`ballots` are the ones given, with the verdicts that only the state of the count can give."""

    def __init__(self, day: Timeline, ballots: Iterable[Ballot], late_from: int | None, time_is_up: bool) -> None:
        self._day, self._rules, self._late_from = day, day.game.rules, late_from
        # From the first deadline, so that an extension does not make early the votes already cast.
        self._opens = voting_opens(self._rules, day.opening.deadline)
        self._lynches = 0
        self._frozen = False
        self._tiebreak: str | None = None
        self.state = day.opening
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
            self.outcome = at_deadline(day.game, self.state, self.tally.wagons(), self._tiebreak)

    def _take_seats(self) -> None:
        self._as_recorded = self.state.seats
        seats = tuple(_weighed(seat, self._day.game) for seat in self.state.seats)
        self.state = replace(self.state, seats=seats)
        self._seats = {seat.key: seat for seat in seats}
        self.thresholds = thresholds(len(self.state.living), self._rules)
        self.tally.weigh({seat.key: seat.vote_weight for seat in self.state.seats})

    def _is_late(self, post: int) -> bool:
        return self._late_from is not None and post >= self._late_from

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
        elif self._is_late(step.post) and any(isinstance(event, Death | Reset) for event in step.events):
            self._frozen = True  # what happens after the deadline is not part of the vote
            return
        if step.state.seats != self._as_recorded:
            self.state = step.state
            self._take_seats()
        reset = lynch or any(isinstance(event, Reset) for event in step.events)
        gone = {seat.key for seat in self.state.seats if not seat.alive}
        for vote in self.tally.standing():
            if reset or vote.voter in gone or vote.target in gone or not self._seats[vote.voter].vote_weight:
                self.tally.cast(Vote(step.post, vote.voter, None, cleared=True))
        for wagon in self.tally.wagons():
            if not self.outcome and not self._is_late(step.post):
                self._check_hammer(wagon.target, step.post, None)

    def _cast(self, ballot: Ballot) -> Ballot:
        if self.outcome and (ballot.counted or ballot.doubt):
            reason = f"the day ended with the hammer in {unit_of(self._rules)} {self.outcome.post}"
            return replace(ballot, verdict="after-hammer", reason=reason, doubt=False)
        if not ballot.counted or ballot.voter is None:
            return ballot
        if refusal := self._refusal(ballot, ballot.voter):
            return replace(ballot, verdict=refusal[0], reason=refusal[1])
        self.tally.cast(Vote(ballot.post.number, ballot.voter, ballot.target))
        if ballot.target:
            self._check_hammer(ballot.target, ballot.post.number, ballot.voter)
        return ballot

    def _refusal(self, ballot: Ballot, key: str) -> tuple[Verdict, str] | None:
        voter, target = self._seats[key], ballot.target
        if self._is_late(ballot.post.number):
            return "late", "it was posted after the deadline"
        if self._opens and ballot.post.time and ballot.post.time + ballot.post.time_slack < self._opens:
            return "late", "it was cast before voting opened"
        if self._frozen:
            return "late", "the day's lynch was already recorded"
        if not voter.alive:
            return "dead-voter", f"{voter.name} is dead"
        if target is None:
            return None
        if not voter.vote_weight:
            return "voteless", f"{voter.name} has no vote"
        if target == NO_LYNCH:
            return None if self._rules.no_lynch else ("no-lynch-banned", "the rules do not allow No Lynch")
        if not self._seats[target].alive:
            return "dead-target", f"{self._seats[target].name} is dead"
        if target == key and not self._rules.self_votes:
            return "self-vote", "the rules do not allow self-votes"
        if target in voter.cannot_vote:
            return "barred", f"{voter.name} may not vote for {self._seats[target].name} today"
        return None

    def _check_hammer(self, target: str, post: int, voter: str | None) -> None:
        needed = self.thresholds.no_lynch if target == NO_LYNCH else self.thresholds.to_lynch(self._seats[target])
        if needed is None:
            return
        self.closest = min(self.closest, needed - self.tally.votes_on(target))
        if self.tally.votes_on(target) >= needed:
            self.outcome = Outcome("hammer", (target,), "majority", post, voter)
