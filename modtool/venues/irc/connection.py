"""The connection to one channel: who is there, what they say, and whether the server took what we said."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from irc.client import NickMask

from modtool.errors import Outage
from modtool.venues.forum.addresses import is_loopback
from modtool.venues.irc.address import ChannelAddress
from modtool.venues.irc.lines import MAX_LINE_BYTES, plain_line, room_for_text
from modtool.venues.irc.link import ServerLink
from modtool.venues.irc.members import ChannelMember, ChannelMembers, ChatLine
from modtool.venues.irc.pace import Pace
from modtool.venues.irc.refusals import Refusal, refusal_in
from modtool.venues.irc.sasl import SaslLogin

QUIET_SECONDS = 60.0  # then we ask whether the server is still there
BURST_LINES = 4
SECONDS_PER_LINE = 2.0  # after the burst, as in RFC 1459
ECHO_SECONDS = 3.0  # for a line to come back from the server of its reader
LATE_REFUSAL_SECONDS = 1.0  # for that server to refuse it, where lines do not come back
FLOOD_PAUSES = (2.0, 4.0)  # before a line is said again to a target that is being flooded
MAX_UNREAD_LINES = 5_000

_USUAL_NICK_LENGTH = 32
_GONE = Refusal("blocked", "They have left the channel")


@dataclass
class _Underway:
    """A line that the server has yet to answer for."""

    target: str
    is_echoed: bool = False
    refusal: Refusal | None = None


class ChannelConnection:
    """A client in one channel. It listens whenever it waits, so `members` is current. It raises Outage once cut."""

    def __init__(
        self, address: ChannelAddress, nick: str, now: Callable[[], datetime], login: SaslLogin | None = None
    ) -> None:
        self.address, self.nick, self._now = address, nick, now
        self.members = ChannelMembers()
        self.unread: deque[ChatLine] = deque(maxlen=MAX_UNREAD_LINES)
        self.mode_changes = 0  # in the channel; each may have let the host speak
        self._link = ServerLink(address, login, self._on_event)
        self._pace = Pace(0 if is_loopback(str(address)) else SECONDS_PER_LINE, BURST_LINES)
        self._underway: _Underway | None = None
        self._lists_accounts = False
        self._is_line_heard = False

    @property
    def seconds_per_line(self) -> float:
        return self._pace.seconds_per_line

    @property
    def has_time_to_spare(self) -> bool:
        """True if one more line would leave nearly the whole burst for whatever comes next."""
        return self._pace.has_room(time.monotonic(), BURST_LINES - 1)

    @property
    def is_voiced(self) -> bool:
        """True if the host has a voice or a higher rank, which lifts most of a server's limits."""
        return bool((host := self.members.named(self.nick)) and host.modes)

    @property
    def modes_per_command(self) -> int:
        return min(max(int(self._link.feature("MODES", 3)), 1), 6)

    @property
    def _ranks(self) -> dict[str, str]:
        return dict(self._link.feature("PREFIX", {}))

    def room(self, *, private: bool) -> int:
        """The bytes of text that fit in a line. A player may take a longer nick between two lines of a text."""
        longest = max(self._link.feature("NICKLEN", _USUAL_NICK_LENGTH), self._link.feature("MAXNICKLEN", 0))
        limit = min(self._link.feature("LINELEN", MAX_LINE_BYTES), MAX_LINE_BYTES)
        return room_for_text(self.nick, "n" * longest if private else self.address.channel, limit)

    def open(self) -> None:
        """Connect, join, and learn who is there."""
        self.close()
        self._link.open(self.nick)
        if not self.nick.lower().startswith(self._link.nick.lower()):
            raise Outage(f"{self.address} has given the host the nick {self._link.nick} in place of {self.nick}.")
        self.nick = self._link.nick  # cut to the network's length
        self._send(f"JOIN {self.address.channel}")
        self._link.await_event("endofnames")
        self._send(f"MODE {self.address.channel}")
        self._send(f"WHO {self.address.channel}" + (" %cuhnfa" if self._lists_accounts else ""))
        self._link.await_event("endofwho")

    def close(self) -> None:
        self._link.close()
        self.members.forget_all()

    def listen(self, seconds: float) -> None:
        """Wait that long for something to come."""
        self._link.take_in(seconds)
        if time.monotonic() - self._link.last_heard > QUIET_SECONDS:
            self.catch_up()

    def catch_up(self) -> None:
        self._link.catch_up()

    def say(self, line: str, to: ChannelMember | None = None) -> Refusal | None:
        """Say a line in the channel, or to one member. None means that the server has taken it."""
        refusal = self._say_once(line, to)
        for pause in FLOOD_PAUSES:
            if refusal and refusal.cause == "flood":
                self._link.wait(pause)
                refusal = self._say_once(line, to)
        return refusal

    def set_modes(self, change: str) -> None:
        self._send(f"MODE {self.address.channel} {change}")
        self.catch_up()

    def _say_once(self, line: str, to: ChannelMember | None) -> Refusal | None:
        if to is None and {"m", "z"} <= self.members.channel_modes and not self.is_voiced:
            return Refusal("blocked", "The channel is moderated")  # Solanum would show it to the operators alone
        if to is None or to.is_present:
            self._wait_for_turn()
        if to and not to.is_present:  # their nick may be another's
            return _GONE
        self._underway = underway = _Underway(to.nick if to else self.address.channel)
        try:
            self._link.send(f"PRIVMSG {underway.target} :{plain_line(line)}")
            self._await_verdict(underway, is_private=to is not None)
        finally:
            self._underway = None
        if to and not (to.is_present and to.nick == underway.target):  # before it arrived, for all that we know
            return underway.refusal or _GONE
        return underway.refusal

    def _await_verdict(self, underway: _Underway, *, is_private: bool) -> None:
        """Only one line is ever underway, so a refusal that names no other target is about that line."""
        link = self._link

        def is_answered() -> bool:
            return underway.is_echoed or underway.refusal is not None

        if "echo-message" not in link.capabilities:
            link.catch_up()
            link.wait(LATE_REFUSAL_SECONDS if is_private and self.seconds_per_line else 0, is_answered)
        elif not link.wait(ECHO_SECONDS, is_answered) or underway.refusal:
            link.catch_up()  # the server may only be slow, or have more to say of its refusal
            if not link.wait(ECHO_SECONDS, is_answered):
                underway.refusal = Refusal("blocked", "The message was dropped without a word")

    def _send(self, command: str) -> None:
        self._wait_for_turn()
        self._link.send(command)

    def _wait_for_turn(self) -> None:
        self._link.take_in(0)
        self._link.wait(self._pace.turn(time.monotonic()) - time.monotonic())

    def _on_event(self, event: Any) -> None:
        source, has_joined = NickMask(event.source or ""), "endofnames" in self._link.seen
        if event.type == "all_raw_messages":
            self._is_line_heard = False
        elif event.type in ("pubmsg", "privmsg", "action"):
            self._hear(source, event)
        elif event.type == "error" and "flood" in event.target.lower():  # even on loopback, then, keep the pace
            self._pace.seconds_per_line = SECONDS_PER_LINE
        elif refusal := refusal_in(event):
            self._refused(refusal, has_joined=has_joined)
        elif event.type == "featurelist":
            self._lists_accounts |= "WHOX" in event.arguments
            self.members.casemapping = self._link.feature("CASEMAPPING", "rfc1459")
        else:
            self._follow_members(source, event)
        # From outside the channel we would not see nicks change hands.
        if has_joined and not self.members.named(self.nick):
            self._link.give_up(f"{self.nick} has been put out of the channel, or given another nick")

    def _refused(self, refusal: Refusal, *, has_joined: bool) -> None:
        is_same = self.members.is_same
        is_for_the_channel = is_same(refusal.about, self.address.channel)
        if is_for_the_channel and not has_joined:
            self._link.give_up(refusal.words)
        elif self._underway and not self._underway.refusal:
            names_a_player = self.members.named(refusal.about) and not is_same(refusal.about, self.nick)
            if is_same(refusal.about, self._underway.target) or not (is_for_the_channel or names_a_player):
                self._underway.refusal = refusal

    def _hear(self, source: Any, event: Any) -> None:
        if self.members.is_same(source.nick, self.nick):
            if self._underway and self.members.is_same(event.target, self._underway.target):
                self._underway.is_echoed = True
            return
        member, is_private = self.members.named(source.nick), self.members.is_same(event.target, self.nick)
        # Whoever is not in the channel is not heard. With CTCP marks, one line would make many events.
        if not (member and event.arguments) or (is_private and event.type == "action") or self._is_line_heard:
            return
        self._is_line_heard = True
        member.account = next((tag["value"] for tag in event.tags if tag["key"] == "account"), member.account)
        text = plain_line(event.arguments[0])
        text = f"* {source.nick} {text}" if event.type == "action" else text
        self.unread.append(ChatLine(member, source.nick, text, self._now(), is_private, member.is_operator))

    def _follow_members(self, source: Any, event: Any) -> None:
        members, words = self.members, event.arguments
        if event.type == "join":
            members.enter(source.nick, source.userhost).account = _account(words[0]) if words else None
        elif event.type in ("part", "quit", "kick"):
            members.leave(words[0] if event.type == "kick" else source.nick)
        elif event.type == "nick":
            members.rename(source.nick, event.target)
        elif event.type == "account" and (member := members.named(source.nick)):
            member.account = _account(event.target)
        elif event.type in ("mode", "channelmodeis"):
            change = words if event.type == "mode" else words[1:]
            members.change_modes(change, self._ranks, self._link.feature("CHANMODES", ["beI", "k", "l"]))
            self.mode_changes += 1
        elif event.type == "whoreply":
            _, user, host, _, nick, flags, *_ = words
            self._list_member(nick, f"{user}@{host}", flags)
        elif event.type == "whospcrpl":
            _, user, host, nick, flags, account = words
            self._list_member(nick, f"{user}@{host}", flags).account = _account(account)

    def _list_member(self, nick: str, mask: str, flags: str) -> ChannelMember:
        member = self.members.enter(nick, mask)
        member.modes = {mode for sign, mode in self._ranks.items() if sign in flags}
        return member


def _account(word: str) -> str | None:
    """The account that a word names. For none, a JOIN says "*" and a WHO says "0"."""
    return None if word in ("*", "0") else word
