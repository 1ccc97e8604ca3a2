"""Carrying one text to the forum exactly once: mark it, send it, read it back, and only then call it sent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from modtool.app import outbox
from modtool.app.open_game import OpenGame
from modtool.app.outbox import Receipt
from modtool.forum.accounts.account import Account, CannotTell, ForumCopy, Member, NotSent, SessionExpired, TooSoon
from modtool.render.splitting import parts_of, shortened

MAX_FLOOD_WAITS = 30  # for one text
MAX_FLOOD_SECONDS = 3700  # SMF's cap on PMs is by the hour
SETTLING_SECONDS = 10  # a forum may still be storing a text whose reply was lost

T = TypeVar("T")


@dataclass(frozen=True)
class _Part:
    send: Callable[[], ForumCopy | None]
    find: Callable[[datetime, Sequence[str]], ForumCopy | None]


@dataclass(frozen=True)
class Courier:
    opened: OpenGame
    account: Account

    def carry(self, receipt: Receipt, to: Member | None) -> Receipt | None:
        """Gives the receipt as it then stands, or None if the text was taken back. Raises where it did not all go."""
        parts = self._parts(receipt, to)
        if receipt.was_offered and not receipt.has_left and (pasted := self._look_for(parts[0], receipt, receipt.made)):
            return outbox.mark(self.opened, receipt.key, "sent by hand", links=[pasted.link])
        current: Receipt | None = receipt
        while current and len(current.links) < len(parts):
            current = self._carry_part(parts[len(current.links)], current, len(current.links) + 1 == len(parts))
            if current and current.state == "held by the forum" and len(current.links) < len(parts):
                current = outbox.mark(self.opened, receipt.key, "waiting")
        return current

    def patiently(self, action: Callable[[], T]) -> T:
        """Do something that the forum's flood limit may put off."""
        for _ in range(MAX_FLOOD_WAITS):
            try:
                return action()
            except TooSoon as flood:
                self._wait_out(flood)
        return action()

    def _wait_out(self, flood: TooSoon) -> None:
        if flood.seconds > MAX_FLOOD_SECONDS:
            raise flood
        self.opened.progress.wait(f"Waiting {flood.seconds:.0f} seconds for the forum's flood limit.")
        self.opened.sleep(flood.seconds)

    def _parts(self, receipt: Receipt, to: Member | None) -> list[_Part]:
        account, limits = self.account, self.account.limits
        bodies = parts_of(receipt.body.strip(), limits.pm if to else limits.post)
        if to is None:
            thread = receipt.thread or self.opened.game.thread or ""
            return [_Part(partial(account.reply, thread, b), partial(account.find_post, thread, b)) for b in bodies]
        parts = []
        for number, body in enumerate(bodies, 1):
            subject = " ".join(receipt.subject.split()) + (f" ({number}/{len(bodies)})" if len(bodies) > 1 else "")
            message = (to, shortened(subject, limits.subject), body)
            parts.append(_Part(partial(account.send_pm, *message), partial(account.find_pm, *message)))
        return parts

    def _carry_part(self, part: _Part, receipt: Receipt, is_last: bool) -> Receipt | None:
        copy = self._from_last_try(part, receipt) if receipt.state == "sending" else None
        if copy is None:
            started = self.opened.now().timestamp()
            if not outbox.mark(self.opened, receipt.key, "sending", tried=started, problem=None):
                return None
            copy = self._send(part, receipt) or self._look_for(part, receipt, started)
        if copy is None:
            raise CannotTell(f"The forum took {receipt.title}, but shows no copy of it.")
        state: outbox.Delivery = "held by the forum" if copy.is_queued else "sent" if is_last else "waiting"
        return outbox.mark(self.opened, receipt.key, state, links=[*receipt.links, copy.link], problem=None)

    def _send(self, part: _Part, receipt: Receipt) -> ForumCopy | None:
        try:
            copy = self.patiently(partial(self._try, part, receipt))
        except SessionExpired:  # no fault of this text, which goes once the account is logged in again
            outbox.mark(self.opened, receipt.key, "waiting")
            raise
        except NotSent as refusal:
            outbox.mark(self.opened, receipt.key, "failed", problem=str(refusal))
            raise
        # From here on, a missing copy is no proof that nothing arrived.
        outbox.mark(self.opened, receipt.key, "sending", problem=outbox.NOT_READ_BACK)
        return copy

    def _try(self, part: _Part, receipt: Receipt) -> ForumCopy | None:
        outbox.mark(self.opened, receipt.key, "sending", tried=self.opened.now().timestamp())
        try:
            return part.send()
        except TooSoon:
            outbox.mark(self.opened, receipt.key, "waiting")
            raise

    def _from_last_try(self, part: _Part, receipt: Receipt) -> ForumCopy | None:
        """After a crash or a lost reply: the copy if the text arrived, or None if it certainly did not."""
        tried = receipt.tried or receipt.made
        if copy := self._look_for(part, receipt, tried):
            return copy
        if receipt.problem:
            raise CannotTell(f"The forum took {receipt.title}, but shows no copy of it.")
        if (left := tried + SETTLING_SECONDS - self.opened.now().timestamp()) > 0:
            self.opened.sleep(min(left, SETTLING_SECONDS))
            copy = self._look_for(part, receipt, tried)
        if copy is None and self._may_be_queued(receipt):
            raise CannotTell("Your last post there waited for the forum's staff. Ask them whether this one came.")
        return copy

    def _may_be_queued(self, receipt: Receipt) -> bool:
        """Some boards hide a queued post from its author too."""
        posts = [one for one in outbox.receipts(self.opened.records) if not one.recipient and one.has_arrived]
        latest = [one for one in posts if one.thread == receipt.thread and one.tried][-1:]
        return not receipt.recipient and any(one.state == "held by the forum" for one in latest)

    def _look_for(self, part: _Part, receipt: Receipt, since: float) -> ForumCopy | None:
        """The copy of an earlier text is not this one, however alike."""
        earlier = outbox.receipts(self.opened.records)
        return part.find(datetime.fromtimestamp(since, UTC), [link for other in earlier for link in other.links])
