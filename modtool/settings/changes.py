"""Rules that change in the course of a game."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Literal

from modtool.settings.counting import AtDeadline, NoLynchAtDeadline, Share, Tie

CONDITIONS = ("on_day", "from_day", "from_alive")


@dataclass(frozen=True, kw_only=True)
class RuleChange:
    """A [[rules.changes]] table: when it holds, and the settings that are different then."""

    on_day: int | None = field(default=None, metadata={"least": 1})
    from_day: int | None = field(default=None, metadata={"least": 1})
    from_alive: int | None = field(default=None, metadata={"least": 1})  # with this many alive, or fewer

    hammer: bool | None = None
    no_lynch: bool | None = None
    no_lynch_majority: Literal["majority", "half"] | None = None
    self_votes: bool | None = None
    locked_votes: bool | None = None
    at_deadline: AtDeadline | None = None
    quorum: int | None = field(default=None, metadata={"least": 1, "most": 100})
    no_lynch_at_deadline: NoLynchAtDeadline | None = None
    tie: Tie | None = None
    two_votes: tuple[str, ...] | None = None
    lynchproof: tuple[str, ...] | None = None
    end_day_votes: Share | None = None
    extend_votes: Share | None = None
    lynches_per_day: int | None = field(default=None, metadata={"least": 1})
    day_length: timedelta | None = None
    night_length: timedelta | None = None

    @property
    def settings(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None and key not in CONDITIONS}

    @property
    def has_condition(self) -> bool:
        return any(getattr(self, key) is not None for key in CONDITIONS)

    def holds(self, day: int, alive: int) -> bool:
        """Whether every condition that it has is met."""
        is_its_day = self.on_day in (None, day) and day >= (self.from_day or 0)
        return is_its_day and (self.from_alive is None or alive <= self.from_alive)
