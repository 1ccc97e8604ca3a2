"""Where a game is played. The host knows only this interface; a forum account is one venue."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from modtool.app.core.open_game import OpenGame
from modtool.app.mail import other_copy
from modtool.app.mail.inbox import read_inbox
from modtool.app.mail.sending import send
from modtool.host.timetable import SendingPace
from modtool.notes import Note
from modtool.venues import venue

REQUEST_SECONDS = 5  # for the requests that send one text and read it back


class Venue(Protocol):
    """Its public posts reach the host as the game's thread, and its private messages as the kept PMs."""

    @property
    def name(self) -> str:
        """Who the host is there."""

    def pace(self) -> SendingPace:
        """How quickly one text can follow another."""

    def collect(self, opened: OpenGame, *, thorough: bool) -> list[Note]:
        """Keep whatever has been sent in private since the last time."""

    def shows_another_copy(self, opened: OpenGame) -> bool:
        """Look for what another copy of the game has done there. Says whether it has ever found any such thing."""

    def deliver(self, opened: OpenGame, keys: Sequence[str]) -> list[Note]:
        """Send these texts from the outbox, and mark their receipts. Raises if the venue cannot be reached."""


@dataclass(frozen=True)
class ForumVenue:
    account: venue.Venue
    is_on_this_computer: bool

    @property
    def name(self) -> str:
        return self.account.name

    def pace(self) -> SendingPace:
        return SendingPace(self.account.pace(), 0 if self.is_on_this_computer else REQUEST_SECONDS)

    def collect(self, opened: OpenGame, *, thorough: bool) -> list[Note]:
        return read_inbox(opened, thorough=thorough, as_host=True)

    def shows_another_copy(self, opened: OpenGame) -> bool:
        return bool(other_copy.look(opened) or other_copy.last_acted(opened))

    def deliver(self, opened: OpenGame, keys: Sequence[str]) -> list[Note]:
        report = send(opened, keys, has_looked=True)
        if report.stopped_by:
            report.stopped_by.notes = tuple(report.notes)
            raise report.stopped_by
        return report.notes
