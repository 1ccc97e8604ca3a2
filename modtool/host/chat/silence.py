"""The time in which a channel does not let the host speak, as under +m, a ban or a quiet."""

from datetime import datetime, timedelta

from modtool.host.backing_off import backed_off
from modtool.venues.irc.connection import ChannelConnection

FIRST_TRY_SECONDS, MAX_TRY_SECONDS = 2.0, 30.0
MAX_TRIES_OF_A_LINE = 4


class Silence:
    def __init__(self, connection: ChannelConnection) -> None:
        self._connection = connection
        self._next_try: datetime | None = None
        self._tries, self._mode_changes = 0, 0
        self._first_lines: list[str] = []  # that each of the latest silences began with

    @property
    def holds(self) -> bool:
        return self._next_try is not None

    @property
    def is_about_one_line(self) -> bool:
        """True if the same line is refused again and again while others pass, as by a filter of words."""
        return len(self._first_lines) == MAX_TRIES_OF_A_LINE and len(set(self._first_lines)) == 1

    def refused(self, line: str, now: datetime) -> None:
        if not self.holds:
            self._tries, self._first_lines = 0, [*self._first_lines, line][-MAX_TRIES_OF_A_LINE:]
        self._next_try = now + timedelta(seconds=backed_off(FIRST_TRY_SECONDS, self._tries, MAX_TRY_SECONDS))
        self._tries, self._mode_changes = self._tries + 1, self._connection.mode_changes

    def is_worth_a_try(self, now: datetime) -> bool:
        return self._next_try is None or now >= self._next_try or self._mode_changes != self._connection.mode_changes

    def end(self) -> None:
        self._next_try = None

    def forget_lines(self) -> None:
        self._first_lines = []
