"""The clock of a game whose weekends do not count. A weekend is Saturday and Sunday in the game's time zone."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta

from modtool.settings import Rules

_SATURDAY = 5


def weekends_from(start: datetime, rules: Rules) -> Iterator[tuple[datetime, datetime]]:
    """The start and end of the weekend of that week, and of every later one. None where weekends count."""
    today = start.astimezone(rules.zone).date()
    saturday = today + timedelta(days=_SATURDAY - today.weekday())
    while not rules.weekends_count:
        monday = saturday + timedelta(days=2)
        begins, ends = (datetime.combine(day, time(), rules.zone).astimezone(UTC) for day in (saturday, monday))
        yield begins, ends
        saturday += timedelta(days=7)


def after_playing(length: timedelta, start: datetime, rules: Rules) -> datetime:
    """The moment at which the clock has run for that long."""
    end = start.astimezone(UTC) + length
    for begins, ends in weekends_from(start, rules):
        if end <= begins:
            break
        end += ends - max(begins, start)
    return end


def time_played(start: datetime, end: datetime, rules: Rules) -> timedelta:
    played = end.astimezone(UTC) - start.astimezone(UTC)
    for begins, ends in weekends_from(start, rules):
        if end <= begins:
            break
        played -= min(ends, end) - max(begins, start)
    return played


def before_playing(length: timedelta, end: datetime, rules: Rules) -> datetime:
    """The moment at which the clock had that long left to run."""
    start = end - length
    while missing := length - time_played(start, end, rules):
        start = start.astimezone(UTC) - missing
    return start
