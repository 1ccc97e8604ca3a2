"""A day against the clock: where its deadline falls once the players' extensions are counted, and what is late."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from modtool.day.lateness import Lateness, lateness
from modtool.day.play import PlayedDay
from modtool.game.events.phases import Deadline
from modtool.game.schedule import after_playing
from modtool.game.state import EXTEND
from modtool.game.timeline import Timeline
from modtool.votes.ballot import Ballot


@dataclass(frozen=True)
class DayClock:
    day: Timeline  # with the deadline that the ledger has
    read_at: datetime | None
    now: datetime | None  # None where nothing says whether the deadline had passed
    close: bool  # end the day without waiting for its deadline
    _known: dict[datetime | None, Lateness] = field(default_factory=dict)

    def late(self, deadline: datetime | None) -> Lateness:
        if deadline not in self._known:
            late, rulings = lateness(self.day.posts, deadline, self.read_at), self.day.rulings
            # To count a vote that may be late is to say that it was not.
            for post in self.day.posts if rulings else ():
                if post.id in rulings and rulings[post.id].counts_as != "nothing" and late.is_unsure_of(post.number):
                    late = late.in_time_up_to(post.number)
            self._known[deadline] = late
        return self._known[deadline]

    def time_is_up(self, deadline: datetime | None) -> bool:
        overdue = deadline is not None and self.now is not None and self.now > deadline
        return self.close or self.day.called or overdue or self.late(deadline).likely is not None

    def play(self, ballots: Sequence[Ballot]) -> PlayedDay:
        deadline = self.deadline(ballots)
        day = replace(self.day, deadline=deadline)
        return PlayedDay(day, ballots, self.late(deadline).likely, self.time_is_up(deadline))

    def deadline(self, ballots: Sequence[Ballot], cut: str = "likely") -> datetime | None:
        """The deadline after the extensions that were carried in time. `cut` names a field of `Lateness`."""
        deadline, granted, rules = self.day.deadline, 0, self.day.game.rules
        if deadline is None or not any(ballot.target == EXTEND and ballot.counted for ballot in ballots):
            return deadline
        while self._extensions(ballots, getattr(self.late(deadline), cut)) > granted:
            deadline = after_playing(rules.extension, deadline, rules)
            granted += 1
        return deadline

    def extension_hangs_on_times(self, ballots: Sequence[Ballot]) -> bool:
        return self.deadline(ballots, "earliest") != self.deadline(ballots, "latest")

    def _extensions(self, ballots: Sequence[Ballot], late_from: int | None) -> int:
        """How many extensions were carried since the moderator last gave a deadline, which replaces earlier ones."""
        given = [step.post for step in self.day.steps if any(isinstance(event, Deadline) for event in step.events)]
        carried = PlayedDay(self.day, ballots, late_from, time_is_up=False).motions.extended_at
        return sum(post >= max(given, default=0) for post in carried)
