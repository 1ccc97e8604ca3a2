"""The wait for the last roles to arrive. Everyone is sent one, so to name who lacks theirs tells nothing."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Literal

Obstacle = Literal["gone", "blocked", "targets"]

PATIENCE = timedelta(seconds=60)
PATIENCE_FOR_TARGETS = timedelta(seconds=150)  # the network's limit is no player's fault, and lifts by itself


class RoleWait:
    def __init__(self, now: datetime) -> None:
        self._last_change = now
        self._named: set[tuple[str, Obstacle]] = set()
        self._lacking: Mapping[str, Obstacle | None] = {}

    def news(self, lacking: Mapping[str, Obstacle | None], now: datetime) -> dict[Obstacle, list[str]]:
        """Take who lacks their role, and what is in its way. Gives those whom the channel has yet to hear of."""
        news: dict[Obstacle, list[str]] = {}
        if None not in lacking.values():  # each has had a try
            for name, obstacle in lacking.items():
                if obstacle and (name, obstacle) not in self._named:
                    self._named.add((name, obstacle))
                    news.setdefault(obstacle, []).append(name)
        if news or len(lacking) != len(self._lacking):  # neither can go on for ever
            self._last_change = now
        self._lacking = lacking
        return news

    def given_up_on(self, now: datetime) -> list[str]:
        patience = PATIENCE_FOR_TARGETS if "targets" in self._lacking.values() else PATIENCE
        return [name for name, obstacle in self._lacking.items() if obstacle and now - self._last_change >= patience]
