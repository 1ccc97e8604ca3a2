"""When something happened, as far as that is known, and the one way to tell which of two things came first."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

Order = Literal["before", "after", "unknown"]

REST_OF_THE_MINUTE = timedelta(seconds=59)
_LONG_AGO, _FAR_AHEAD = datetime(1000, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class When:
    """The interval in which something may have happened, both ends included. `When()` is any time at all.

    A time to the minute, an unnamed zone, the hour that autumn repeats and an edit all just make it wider.
    """

    earliest: datetime = _LONG_AGO
    latest: datetime = _FAR_AHEAD
    stream: str | None = None  # a list that keeps its own order, such as one inbox
    place: int = 0  # in that list: the higher, the later

    @classmethod
    def at(cls, moment: datetime, slack: timedelta = timedelta(0)) -> "When":
        """At that moment, or up to `slack` later."""
        start = moment.astimezone(UTC)  # within one zone, Python compares and adds by the wall clock
        return cls(start, start + slack)

    @classmethod
    def around(cls, moment: datetime | None, slack: timedelta) -> "When":
        """Up to `slack` off either way. Without a moment, any time."""
        return cls.at(moment.astimezone(UTC) - slack, 2 * slack) if moment else cls()

    @classmethod
    def shown(cls, moment: datetime, *, to_the_minute: bool | None = None) -> "When":
        """As a clock in that zone showed it: perhaps without its seconds, or in the hour that autumn repeats."""
        first, last = sorted(moment.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
        lacks_seconds = moment.second == 0 if to_the_minute is None else to_the_minute
        return cls(first, last + REST_OF_THE_MINUTE if lacks_seconds else last)

    def placed(self, stream: str, place: int) -> "When":
        return replace(self, stream=stream, place=place)

    def seen_by(self, moment: datetime) -> "When":
        """Narrowed by a look at which it had already happened."""
        return replace(self, earliest=min(self.earliest, moment), latest=min(self.latest, moment))

    def not_before(self, moment: datetime) -> "When":
        """Narrowed by a look at which it had not happened yet. A look that contradicts the rest is ignored."""
        return replace(self, earliest=max(self.earliest, moment)) if moment <= self.latest else self


ANY_TIME = When()


def is_repeated(moment: datetime) -> bool:
    """Whether the clocks of its zone show that time twice."""
    return moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()


def order(one: When, other: When | datetime) -> Order:
    """Whether `one` came before or after `other`. Where their intervals meet, only a stream that has both can tell.

    A plain moment is a line, such as a deadline. What happens at that very moment is in time, and so before it.
    """
    if isinstance(other, datetime):
        return "before" if one.latest <= other else "after" if one.earliest > other else "unknown"
    if one.latest < other.earliest:
        return "before"
    if one.earliest > other.latest:
        return "after"
    if one.stream is None or one.stream != other.stream or one.place == other.place:
        return "unknown"
    return "before" if one.place < other.place else "after"
