"""Carrying one text to the forum exactly once: mark it, send it, read it back, and only then call it sent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, TextPart
from modtool.app.mail import other_copy, parts
from modtool.app.mail.long_wait import LONG_WAIT_SECONDS, about_a_long_wait
from modtool.app.texts import owed
from modtool.errors import ModtoolError
from modtool.phrasebook import phrase
from modtool.venues.venue import (
    Absent,
    CannotTell,
    Member,
    NotSent,
    OverLimit,
    SentCopy,
    SessionExpired,
    TooSoon,
    Venue,
    Writing,
)

MAX_FLOOD_WAITS = 30  # for one text
MAX_FITTINGS = 12  # for one part. A forum names one limit at a time, and not always its number
MAX_FLOOD_SECONDS = 3700  # SMF's cap on PMs is by the hour
# A forum may still be storing a text whose reply was lost. PHP gives a request 30 seconds, unless it is told otherwise.
SETTLING_SECONDS = 60
LOOK_AGAIN_SECONDS = 10
_SETTLING = "Waiting to see whether the forum has stored a text whose reply was lost."

T = TypeVar("T")


class Overtaken(Exception):
    """The text was changed or withdrawn while it waited for its turn."""


@dataclass(frozen=True)
class _Part:
    subject: str
    body: str
    is_last: bool
    kept: Sequence[TextPart]  # for the receipt, from the moment at which this one leaves
    venue: Venue
    send: Callable[[], SentCopy | None]
    find: Callable[[datetime, Sequence[str]], SentCopy | None]


@dataclass(frozen=True)
class Courier:
    opened: OpenGame

    @property
    def venue(self) -> Venue:
        """That of the threads."""
        return self.opened.thread_account

    def carry(self, receipt: Receipt, to: Member | None) -> Receipt | None:
        """Send a text, part by part, and give its receipt as it then stands. Raises where it did not all go."""
        if receipt.was_offered and not receipt.has_left:
            first = self._next_part(receipt, to)
            if pasted := self._look_for(first, receipt.made):
                found = {"links": [pasted.link], "parts": (), "account": to and to.id}
                return outbox.update(self.opened, receipt, "sent by hand", **found)
        self._let_earlier_texts_land(receipt)
        current: Receipt | None = receipt
        while current and not current.has_arrived:
            current = self._carry_fitted(current, to)
        return current

    def in_one_post(self, words: str, beside: str, story: str = "") -> str:
        """Our words, fitted to a post that also holds what is `beside` them."""
        return parts.fitter_for(self.opened, "post", story).in_one_post(words, beside)

    def editing(self, words: str, beside: str, edit: Callable[[str], T], story: str = "") -> T:
        """Call `edit` with the fitted words, again if a limit is learned. Raises OverLimit if the post has no room."""
        refused: list[str] = []
        while len(f"{beside}{(fitted := self.in_one_post(words, beside, story))}") <= self._longest_post:
            try:
                return self.patiently(partial(edit, fitted))
            except OverLimit:
                refused.append(fitted)
                if len(refused) > MAX_FITTINGS or self.in_one_post(words, beside, story) in refused:
                    raise
        raise OverLimit("The post has no room for that.", "longest")

    @property
    def _longest_post(self) -> int:
        return self.venue.limits_on("post")["longest"]

    def patiently(self, action: Callable[[], T], sending: Receipt | None = None) -> T:
        """Do something that the forum's flood limit may put off, such as `sending` a text."""
        for _ in range(MAX_FLOOD_WAITS):
            try:
                return action()
            except TooSoon as flood:
                self._wait_out(flood, sending)
        return action()

    def require_current(self, receipt: Receipt, *, leaving: _Part | None = None) -> None:
        """Raises unless this is still the text that the game owes. No change can come between check and mark."""
        records = self.opened.records
        with records.locked():
            if problem := owed.follow_ledger_locked(self.opened).get(receipt.key):
                raise NotSent(phrase("mail.unchecked", why=problem.message), *problem.fixes)
            known = outbox.receipts(records)
            place = max((place for place, one in enumerate(known) if one.is_the_same_text_as(receipt)), default=None)
            if place is None or known[place].void or known[place].has_arrived:
                raise Overtaken
            if leaving:
                known[place] = known[place].leaving(self.opened.now().timestamp(), leaving.kept)
                outbox.store(records, known)

    def _let_earlier_texts_land(self, receipt: Receipt) -> None:
        """Wait for any text that was taken back after its reply was lost, so that it cannot follow its correction."""
        known = outbox.receipts(self.opened.records)
        in_the_air = (
            one for one in known if one.void and one.state == "sending" and one.recipient == receipt.recipient
        )
        if (left := max(map(self._settles_in, in_the_air), default=0)) > 0:
            self.opened.progress.wait(_SETTLING)
            self.opened.sleep(left)

    def _settles_in(self, receipt: Receipt) -> float:
        """The seconds for which the forum may still be storing a text whose reply was lost."""
        if not self.opened.logged_in.can.keeps_messages:
            return 0
        since = receipt.given_up or receipt.tried or receipt.made
        return min(since + SETTLING_SECONDS - self.opened.now().timestamp(), SETTLING_SECONDS)

    def _wait_out(self, flood: TooSoon, held: Receipt | None) -> None:
        if flood.seconds > MAX_FLOOD_SECONDS:
            raise flood
        progress = self.opened.progress
        if flood.seconds > LONG_WAIT_SECONDS:
            (progress.wait_to_send if held else progress.wait)(about_a_long_wait(self.opened, flood, held))
        else:
            progress.wait(f"Waiting {flood.seconds:.0f} seconds for the forum's flood limit.")
        self.opened.sleep(flood.seconds)

    def _next_part(self, receipt: Receipt, to: Member | None) -> _Part:
        kind: Writing = "pm" if to else "post"
        venue = self.opened.venue_for(kind)
        try:
            so_far = parts.up_to_the_next(self.opened, receipt, kind)
        except NotSent as refusal:
            outbox.update(self.opened, receipt, "failed", problem=str(refusal))
            raise
        (subject, body, rest), kept = so_far[-1], parts.to_keep(self.opened, receipt, kind, so_far)
        if to is None:
            thread = receipt.thread or self.opened.game.thread or ""
            send, find = partial(venue.reply, thread, body), partial(venue.find_post, thread, body)
        else:
            send, find = partial(venue.send_pm, to, subject, body), partial(venue.find_pm, to, subject, body)
        return _Part(subject, body, not rest, kept, venue, send, find)

    def _carry_fitted(self, receipt: Receipt, to: Member | None) -> Receipt | None:
        """Carry the next part. Each refusal for a limit teaches the venue, and the part is then fitted anew."""
        refused: list[tuple[str, str]] = []
        part = self._next_part(receipt, to)
        while True:
            try:
                return self._carry_part(part, receipt, to)
            except OverLimit as refusal:
                refused.append((part.subject, part.body))
                part = self._next_part(receipt := replace(receipt, state="waiting"), to)
                if (part.subject, part.body) in refused or len(refused) > MAX_FITTINGS:
                    outbox.update(self.opened, receipt, "failed", problem=str(refusal))
                    raise

    def _carry_part(self, part: _Part, receipt: Receipt, to: Member | None) -> Receipt | None:
        copy = self._from_last_try(part, receipt) if receipt.state == "sending" else None
        copy = copy or self._from_another_copy(part, receipt, to)
        if copy is None:
            started = self.opened.now().timestamp()
            copy = self._send(part, receipt) or self._look_for(part, started)
        if copy is None:
            raise CannotTell(phrase("mail.no-copy", text=receipt.title))
        state: outbox.Delivery = "waiting" if not part.is_last else "held by the forum" if copy.is_queued else "sent"
        arrival = {"links": [*receipt.links, copy.link], "parts": part.kept, "account": to and to.id, "problem": None}
        return outbox.update(self.opened, receipt, state, **arrival)

    def _send(self, part: _Part, receipt: Receipt) -> SentCopy | None:
        try:
            copy = self.patiently(partial(self._try, part, receipt), receipt)
        except (SessionExpired, Absent, OverLimit):  # the text goes once that has passed, or it has been fitted
            outbox.update(self.opened, receipt, "waiting")
            raise
        except NotSent as refusal:
            outbox.update(self.opened, receipt, "failed", problem=str(refusal))
            raise
        # From here on, a missing copy is no proof that nothing arrived.
        outbox.update(self.opened, receipt, "sending", problem=outbox.NOT_READ_BACK)
        return copy

    def _try(self, part: _Part, receipt: Receipt) -> SentCopy | None:
        """Send a part once. It is checked and marked at the last moment, since getting a form takes seconds."""
        is_marked = False

        def mark() -> None:
            nonlocal is_marked
            if not is_marked:
                self.require_current(receipt, leaving=part)
                is_marked = True

        try:
            with part.venue.checking_last(mark):
                return part.send()
        except TooSoon:
            if is_marked:
                outbox.update(self.opened, receipt, "waiting")
            raise
        except NotSent:
            raise
        except ModtoolError:
            if is_marked:  # the forum may go on working at it from now
                outbox.update(self.opened, receipt, "sending", given_up=self.opened.now().timestamp())
            raise

    def _from_last_try(self, part: _Part, receipt: Receipt) -> SentCopy | None:
        """Look for a text after a crash or a lost reply. None means that it certainly did not arrive."""
        tried = receipt.tried or receipt.made
        if copy := self._look_for(part, tried):
            return copy
        if receipt.problem:
            raise CannotTell(phrase("mail.no-copy", text=receipt.title))
        left = self._settles_in(receipt)
        while copy is None and left > 0:
            self.opened.progress.wait(_SETTLING)
            self.opened.sleep(min(left, LOOK_AGAIN_SECONDS))
            copy, left = self._look_for(part, tried), left - LOOK_AGAIN_SECONDS
        if copy is None and self._may_be_queued(receipt):
            raise CannotTell("Your last post there waited for the forum's staff. Ask them whether this one came.")
        return copy

    def _from_another_copy(self, part: _Part, receipt: Receipt, to: Member | None) -> SentCopy | None:
        """The copy of a text that was sent with no record of it here."""
        place = other_copy.where_to_look(self.opened, receipt, to, part.subject, part.body)
        if place is None:
            return None
        try:
            copy = self._look_for(part, place.since)
        except CannotTell:
            if place.is_likely:
                raise
            return None
        if copy and place.link not in (None, copy.link):
            copy = None
        if copy is None and place.is_likely and to:
            raise CannotTell(f"The forum has another PM to {to.name} with this subject, which these records lack.")
        return copy

    def _may_be_queued(self, receipt: Receipt) -> bool:
        """True if the last post there waited for the staff. Some boards hide such a post from its author too."""
        posts = [one for one in outbox.receipts(self.opened.records) if not one.recipient and one.has_arrived]
        latest = [one for one in posts if one.thread == receipt.thread and one.tried][-1:]
        return not receipt.recipient and any(one.state == "held by the forum" for one in latest)

    def _look_for(self, part: _Part, since: float) -> SentCopy | None:
        """Find the venue's copy of a part. One that another receipt has is not this one, however alike."""
        earlier = outbox.receipts(self.opened.records)
        return part.find(datetime.fromtimestamp(since, UTC), [link for other in earlier for link in other.links])
