"""Which changes of nick the channel has yet to hear of. A seat keeps its name through them all."""

from collections.abc import Collection
from datetime import datetime, timedelta

from modtool.venues.irc.members import SeatHolders

PAUSE = timedelta(seconds=30)  # for one seat, so that nobody can keep the host talking


class NewNicks:
    def __init__(self, seating: SeatHolders) -> None:
        self._seating = seating
        self._known = {name: claim.nick for name, claim in seating.claims.items()}
        self._told: dict[str, datetime] = {}

    def take(self, seats: Collection[str], now: datetime) -> tuple[str, str] | None:
        """One of these seats whose holder has a new nick, with that nick. It then counts as told."""
        for name, known in self._known.items():
            holder = self._seating.holder(name) if name in seats else None
            if holder and holder.nick != known and now - self._told.get(name, now - PAUSE) >= PAUSE:
                self._known[name], self._told[name] = holder.nick, now
                return name, holder.nick
        return None
