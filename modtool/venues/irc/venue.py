"""An IRC channel as the venue of one game. Its members are the game's seats, and its thread is the transcript."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from html import escape
from pathlib import Path
from uuid import uuid4

from modtool.files import write_file
from modtool.posts import Post, Thread
from modtool.settings.hosting import CHAT
from modtool.venues.forum.reading.jsonl import to_lines
from modtool.venues.irc.members import SeatClaim, SeatHolders
from modtool.venues.irc.speaker import Speaker
from modtool.venues.venue import Absent, InboxRow, Limits, Member, PmText, RecipientRefused, SentCopy, Venue


@dataclass
class Transcript:
    """The channel's lines as a thread file, which every command reads like a forum's."""

    path: Path
    length: int = 0

    @classmethod
    def resumed(cls, path: Path) -> "Transcript":
        """Open a transcript to add to. A line that a crash cut short is dropped."""
        stored = path.read_bytes() if path.exists() else b""
        whole = stored[: stored.rfind(b"\n") + 1]
        if whole != stored:
            write_file(path, whole)
        return cls(path, whole.count(b"\n"))

    def add(self, author: str, text: str, time: datetime) -> None:
        self.length += 1
        post = Post(self.length, str(self.length), author, time, escape(text, quote=False))
        with self.path.open("a", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in to_lines(Thread((post,), "")))


@dataclass(eq=False)
class ChannelVenue(Venue):
    can, engine, is_tried = CHAT, "irc", True
    limits = Limits(post=1_000_000, pm=1_000_000, subject=1_000)  # a text takes as many lines as it needs

    name: str
    speaker: Speaker
    seating: SeatHolders
    transcript: Transcript
    now: Callable[[], datetime]
    read_lines: Callable[[], None]  # hands each unread line to whatever it is for, such as `receive`
    store_claims: Callable[[Iterable[SeatClaim]], None]
    last_post_began: datetime | None = None
    pms_until: datetime | None = None  # later ones wait, so that the game can look at its clock
    _received: dict[InboxRow, str] = field(default_factory=dict)

    def find_member(self, name: str, thread: str | None) -> Member:
        if name not in self.seating.claims:
            raise RecipientRefused(f"{name} has no seat in this game.")
        return Member(name, name)

    def is_within_reach(self, member: Member) -> bool:
        self.follow_seats()
        holder, is_late = self.seating.holder(member.id), self.pms_until and self.now() > self.pms_until
        return bool(holder and not is_late and self.speaker.may_tell(holder))

    def follow_seats(self) -> None:
        """Note the holders' new nicks, and give each seat back to a holder who has returned."""
        before = dict(self.seating.claims)
        self.seating.follow(member for member in self.speaker.connection.members if member.nick != self.name)
        if self.seating.claims != before:
            self.store_claims(self.seating.claims.values())

    def receive(self, seat: str, text: str, time: datetime) -> None:
        """Put a private line in the inbox."""
        self._received[InboxRow(f"irc-{uuid4().hex}", seat, "", time, timedelta(0))] = text

    def inbox(self) -> Iterator[InboxRow]:
        self.read_lines()
        return reversed(self._received)

    def open_pm(self, row: InboxRow) -> PmText:
        return PmText(escape(self._received[row]))

    def catch_up(self) -> None:
        self.speaker.connection.catch_up()

    def reply(self, thread: str, body: str) -> SentCopy:
        self.last_post_began = self.now()
        self.speaker.announce(body, lambda line: self.transcript.add(self.name, line, self.now()))
        return SentCopy(f"line {self.transcript.length}")

    def send_pm(self, to: Member, subject: str, body: str) -> SentCopy:
        if (holder := self.seating.holder(to.id)) and self.speaker.tell(holder, body):
            return SentCopy("in private")
        raise Absent(f"{to.name} has left the channel, or the server refuses messages to them for now.")
