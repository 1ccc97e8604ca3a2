"""Which phase comes next, and when it ends. A weekend is Saturday and Sunday in the game's time zone."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from typing import Literal

from modtool.game.events.phases import Deadline, Night, Pause, Phase
from modtool.game.model import Game
from modtool.settings import Rules

PhaseName = Literal["day", "night"]
_SATURDAY = 5


def next_phase(game: Game) -> PhaseName:
    if game.state.phase == "setup":
        return game.rules.start
    return "night" if game.state.phase == "day" and game.rules.nights else "day"


def next_number(game: Game, phase: PhaseName) -> int:
    """Day 1, Night 1, Day 2; or, for a start at night, Night 1, Day 1, Night 2. Night 0 comes before either."""
    state = game.state
    night_leads = game.rules.start == "night" and all(night.number for night in game.events_of(Night))
    leads = (phase == "night") == night_leads
    return max(state.number + (leads or state.phase == phase), phase == "day")


def rules_of_next(game: Game, phase: PhaseName, number: int | None = None) -> Rules:
    return game.rules.on(next_number(game, phase) if number is None else number, len(game.state.living))


def usual_deadline(rules: Rules, phase: PhaseName, start: datetime) -> datetime | None:
    length = rules.day_length if phase == "day" else rules.night_length
    if length is None:
        return None
    if phase == "day" and rules.vote_length:
        length += rules.vote_length
    exact = after_playing(length, start, rules)
    if rules.venue.is_timed_to_the_second:
        return (exact + timedelta(microseconds=999_999)).replace(microsecond=0)
    end = exact.replace(second=0, microsecond=0)
    if end < exact and length < timedelta(hours=1):
        end += timedelta(minutes=1)  # a deadline is given to the minute, and a short phase cannot spare the seconds
    if rules.phase_hour is not None:
        hours = [datetime.combine(end.date() + timedelta(step), rules.phase_hour, UTC) for step in (-1, 0, 1)]
        ahead = [hour for hour in hours if hour > start]
        on_weekdays = [hour for hour in ahead if time_played(hour - timedelta(minutes=1), hour, rules)]
        end = min(on_weekdays or ahead, key=lambda hour: abs(hour - end))
    return end


def voting_opens(rules: Rules, deadline: datetime | None) -> datetime | None:
    return before_playing(rules.vote_length, deadline, rules) if deadline and rules.vote_length else None


def paused(game: Game) -> Pause | None:
    last = next((event for event in reversed(game.events) if isinstance(event, Deadline | Phase)), None)
    return last if isinstance(last, Pause) else None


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
