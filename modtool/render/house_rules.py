"""Public house rules that differ from day to day or from player to player."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from modtool.game.state import State
from modtool.settings import Rules
from modtool.times import show_duration

Stated = tuple[tuple[str, Any], ...]  # settings with their values, for rule-change.j2

# The count's other lines say these.
_SAID_ELSEWHERE = ("hammer", "no_lynch_majority", "quorum", "day_length", "night_length")


@dataclass(frozen=True)
class TodayView:
    rules: Stated
    weekends_count: bool


@dataclass(frozen=True)
class RuleChangeView:
    on_day: int | None
    from_day: int | None
    from_alive: int | None
    rules: Stated


def today_view(state: State, usual: Rules, locked: bool | None = None) -> TodayView:
    """Gives the rules that are unusual today. `locked` comes from a count, which knows of a lock in a post."""
    rules = usual.on(state.number, len(state.living))
    rules = rules if locked is None else replace(rules, locked_votes=locked)
    stated = {key: value for key, value in rules.changed_from(usual).items() if key not in _SAID_ELSEWHERE}
    if rules.locked_votes:
        stated["locked_votes"] = True
    for key in ("two_votes", "lynchproof"):
        stated.pop(key, None)
        if names := [seat.name for seat in state.living if any(map(seat.is_called, getattr(rules, key)))]:
            stated[key] = names
    return TodayView(_spelled(stated), rules.weekends_count)


def change_views(rules: Rules) -> list[RuleChangeView]:
    return [RuleChangeView(one.on_day, one.from_day, one.from_alive, _spelled(one.settings)) for one in rules.changes]


def _spelled(settings: dict[str, Any]) -> Stated:
    return tuple(
        (key, show_duration(value, exact=True) if isinstance(value, timedelta) else value)
        for key, value in settings.items()
    )
