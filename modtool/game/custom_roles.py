"""A role that the moderator defines in a [[roles]] table."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class CustomRole:
    name: str
    line: int = field(default=0, compare=False)
