"""An IRC channel as the venue of one game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from modtool.app.core import outbox
from modtool.app.core.kept import KeptMessage, keep, kept_messages, period_of
from modtool.app.core.open_game import OpenGame
from modtool.game.state import same_name
from modtool.host.timetable import SendingPace
from modtool.notes import Note
from modtool.venues.irc.connection import ChannelConnection
from modtool.venues.irc.lines import chat_lines, room_for_text
from modtool.venues.irc.members import ChannelMember, ChatLine
from modtool.venues.irc.seats import SeatClaim, SeatHolders
from modtool.venues.irc.transcript import Transcript

SEATS = "irc-seats"
_LONGEST_NICK = "n" * 32  # a player may take a longer one between two lines of a text


@dataclass
class ChannelVenue:
    connection: ChannelConnection
    seating: SeatHolders
    transcript: Transcript
    read_lines: Callable[[], None]  # the lobby's: it hands each unread line to whatever it is for
    last_post_began: datetime | None = None

    @property
    def name(self) -> str:
        return self.connection.nick

    def pace(self) -> SendingPace:
        """A chat is timed to the second, so its PMs take no turns."""
        return SendingPace(0, 0)

    def collect(self, opened: OpenGame, *, thorough: bool) -> list[Note]:
        """No phase ends on a connection that has died unnoticed, since votes may have been lost with it."""
        if thorough:
            self.connection.catch_up()
        self.read_lines()
        return []

    def shows_another_copy(self, opened: OpenGame) -> bool:
        """A server keeps nothing."""
        return False

    def deliver(self, opened: OpenGame, keys: Sequence[str]) -> list[Note]:
        """A PM stays in the outbox until its seat's holder is here. What an outage cut short is said again."""
        for receipt in (one for one in outbox.unsent(opened) if one.key in keys):
            self.follow_seats(opened)
            holder = self.seating.holder(receipt.recipient) if receipt.recipient else None
            if not receipt.recipient:
                self.last_post_began = opened.now()
            if (holder or not receipt.recipient) and self.say(opened, receipt.body, holder):
                self.connection.catch_up()
                if holder is None or holder.is_present:
                    outbox.update(opened, receipt, "sent", tried=opened.now().timestamp())
        return []

    def say(self, opened: OpenGame, text: str, to: ChannelMember | None = None) -> bool:
        return say_text(self.connection, text, to, lambda line: self.transcript.add(self.name, line, opened.now()))

    def follow_seats(self, opened: OpenGame) -> None:
        before = dict(self.seating.claims)
        self.seating.follow(member for member in self.connection.members if member.nick != self.name)
        if self.seating.claims != before:
            opened.records.write(SEATS, self.seating.claims.values())

    def author_of(self, line: ChatLine) -> str:
        """Whoever only has a player's nick does not post as that player."""
        is_borrowed = same_name(line.nick) in map(same_name, self.seating.claims)
        return self.seating.seat_of(line.member) or (f"{line.nick} (guest)" if is_borrowed else line.nick)

    def keep_command(self, opened: OpenGame, seat: str, line: ChatLine) -> None:
        message = KeptMessage(
            id=f"irc-{len(kept_messages(opened)) + 1}",
            period=period_of(opened.game),
            sender=seat,
            text=self._with_seat_names(line.text),
            time=line.time.timestamp(),
            outcome="open",
        )
        keep(opened, [message])

    def _with_seat_names(self, command: str) -> str:
        """A player may be named by a new nick too, unless that is the name of a seat."""
        seats = {
            same_name(claim.nick): name for name, claim in self.seating.claims.items() if self.seating.holder(name)
        }
        seats |= {same_name(name): name for name in self.seating.claims}
        verb, *names = command.split() or [""]
        return " ".join([verb, *(seats.get(same_name(name), name) for name in names)])


def stored_seating(opened: OpenGame) -> SeatHolders:
    return SeatHolders(opened.records.read(SEATS, SeatClaim))


def say_text(
    connection: ChannelConnection, text: str, to: ChannelMember | None, once_public: Callable[[str], None]
) -> bool:
    """Says whether all of it went. `once_public` is handed each line that was said in the channel."""
    room = room_for_text(connection.nick, _LONGEST_NICK if to else connection.address.channel)
    for line in chat_lines(text, room):
        if not connection.say(line, to):
            return False
        if to is None:
            once_public(line)
    return True
