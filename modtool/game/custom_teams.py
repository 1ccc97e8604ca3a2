"""A team as a [[teams]] table defines it. The shipped teams are written the same way."""

from dataclasses import dataclass, field
from typing import Literal

WayToWin = Literal["numbers", "half", "alone", "voted-out", "target-voted-out", "survival", "ruling"]


@dataclass(frozen=True, kw_only=True)
class CustomTeam:
    name: str
    like: str | None = None  # a shipped team that gives whatever this one leaves out, or "none"
    chat: bool | None = None  # its members know each other, and talk in private
    kill: bool | None = None  # they share one kill a night
    wins: WayToWin | None = None
    line: int = field(default=0, compare=False)
