"""Where a game is played. The host knows only this interface; a forum account is one venue."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from modtool.app.inbox import read_inbox
from modtool.app.open_game import OpenGame
from modtool.app.sending import send
from modtool.forum.accounts.account import Account, InboxRow
from modtool.host.before_game import is_entry
from modtool.notes import Note


class Venue(Protocol):
    """Its public posts reach the host as the game's thread, and its private messages as the kept PMs."""

    @property
    def name(self) -> str:
        """Who the host is there."""

    def collect(self, opened: OpenGame, *, thorough: bool) -> list[Note]:
        """Keep whatever has been sent in private since the last time."""

    def deliver(self, opened: OpenGame, keys: Sequence[str]) -> list[Note]:
        """Send these texts from the outbox, and mark their receipts. Raises if the venue cannot be reached."""


@dataclass(frozen=True)
class ForumVenue:
    account: Account

    @property
    def name(self) -> str:
        return self.account.name

    def collect(self, opened: OpenGame, *, thorough: bool) -> list[Note]:
        game = opened.game

        def is_for_the_host(row: InboxRow) -> bool:
            is_joining = game.state.phase == "setup" and is_entry(game.rules.entry_code, row.subject)
            return is_joining or game.is_moderator(row.sender)

        if game.state.phase == "setup" and not opened.records.has("outbox"):
            return []  # nothing has been said yet that a PM could answer
        return read_inbox(opened, thorough=thorough, also=is_for_the_host)

    def deliver(self, opened: OpenGame, keys: Sequence[str]) -> list[Note]:
        report = send(opened, keys)
        if report.stopped_by:
            report.stopped_by.notes = tuple(report.notes)
            raise report.stopped_by
        return report.notes
