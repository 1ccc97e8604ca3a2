"""A day against the clock: where its deadline falls once the players' extensions are counted, and what is late."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from modtool.day.play import PlayedDay
from modtool.game.events.phases import Deadline
from modtool.game.schedule import after_playing
from modtool.game.state import EXTEND
from modtool.game.timeline import Timeline
from modtool.order import order
from modtool.posts import Post
from modtool.votes.ballot import Ballot


@dataclass(frozen=True)
class Lateness:
    """Numbers of the first late post: at the earliest, by the times as read, and at the latest."""

    earliest: int | None = None
    likely: int | None = None
    latest: int | None = None

    def is_unsure_of(self, number: int) -> bool:
        return self.earliest is not None and self.earliest <= number and (self.latest is None or number < self.latest)

    def in_time_up_to(self, number: int) -> "Lateness":
        """The lateness once the moderator has said that this post was in time."""
        earliest, likely = (first and max(first, number + 1) for first in (self.earliest, self.likely))
        return Lateness(earliest, likely, self.latest)


def lateness(posts: Sequence[Post], deadline: datetime | None, now: datetime | None) -> Lateness:
    """Finds the first late post. Posts are in order, so one with a sure time settles all on its side."""
    if deadline is None:
        return Lateness()
    likely = next((post.number for post in posts if post.time and post.time > deadline), None)
    looks_late = (post for post in posts if likely is not None and post.number >= likely)
    latest = next((post.number for post in looks_late if order(post.when, deadline) == "after"), None)
    if now and now <= deadline and latest is None:
        return Lateness()  # whatever the times seem to say, nothing can be late yet
    earliest = None
    for post in reversed(posts):
        if (likely is None or post.number < likely) and order(post.when, deadline) == "before":
            break
        earliest = post.number
    return Lateness(earliest, likely, latest)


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
