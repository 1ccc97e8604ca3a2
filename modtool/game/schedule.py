"""Which phase comes next, and when it ends."""

from datetime import UTC, datetime, timedelta
from typing import Literal

from modtool.game.events.phases import Deadline, Night, Pause, Phase
from modtool.game.model import Game
from modtool.game.weekends import after_playing, before_playing, time_played
from modtool.settings import Rules

PhaseName = Literal["day", "night"]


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
