"""The connection to one channel. This is the only module that uses the `irc` library."""

import socket
import ssl
import time
from collections import deque
from collections.abc import Callable
from datetime import datetime
from typing import Any

from irc.client import NickMask, Reactor, ServerConnectionError
from jaraco.stream.buffer import LenientDecodingLineBuffer

from modtool.errors import ModtoolError, Outage
from modtool.venues.forum.addresses import is_loopback
from modtool.venues.irc.address import ChannelAddress
from modtool.venues.irc.lines import plain_line
from modtool.venues.irc.members import ChannelMember, ChannelMembers, ChatLine

ANSWER_SECONDS = 30.0  # that the server has for anything
QUIET_SECONDS = 60.0  # then we ask whether it is still there
BURST_LINES = 5
SECONDS_PER_LINE = 1.0  # after the burst
MAX_UNREAD_LINES = 5_000

_CAPABILITIES = ("multi-prefix", "account-notify", "extended-join", "account-tag")
_USUAL_MODE_KINDS = ("beI", "k", "l")
_REFUSALS = {
    "erroneusnickname", "nicknameinuse", "unavailresource", "passwdmismatch", "yourebannedcreep", "nosuchchannel",
    "toomanychannels", "channelisfull", "inviteonlychan", "bannedfromchan", "badchannelkey", "badchanmask",
    "nochanmodes", "cannotsendtochan", "error",
}  # fmt: skip


class Pace:
    """Spaces out lines, since a server drops a client that sends too fast."""

    def __init__(self, seconds_per_line: float) -> None:
        self._each, self._busy_until = seconds_per_line, 0.0

    def turn(self, now: float) -> float:
        """When one more line may go."""
        self._busy_until = max(self._busy_until, now) + self._each
        return max(now, self._busy_until - BURST_LINES * self._each)


class ChannelConnection:
    """A client in one channel. It listens whenever it waits, so `members` is current. It raises Outage once cut."""

    def __init__(self, address: ChannelAddress, nick: str, now: Callable[[], datetime]) -> None:
        self.address, self.nick, self._now = address, nick, now
        self.members = ChannelMembers()
        self.unread: deque[ChatLine] = deque(maxlen=MAX_UNREAD_LINES)
        self._pace = Pace(0 if is_loopback(str(address)) else SECONDS_PER_LINE)
        self._reactor = Reactor()
        self._reactor.add_global_handler("all_events", self._on_event)
        self._server = self._reactor.server()
        self._server.buffer_class = LenientDecodingLineBuffer
        self._seen: set[str] = set()  # the kinds of event that have come
        self._refusal: str | None = None
        self._last_heard = 0.0
        self._lists_accounts = False

    def open(self) -> None:
        """Connect, join, and learn who is there."""
        self.close()
        self._seen, self._refusal, self._last_heard = set(), None, time.monotonic()
        try:
            address = self.address
            self._server.connect(address.host, address.port, self.nick, username="modtool", connect_factory=self._dial)
        except ServerConnectionError as error:
            raise self._unreachable(error.__cause__) from None
        self._await("welcome")
        for capability in _CAPABILITIES:  # one at a time, since a server refuses a request as a whole
            self._send(f"CAP REQ :{capability}")
        self._send(f"JOIN {address.channel}")
        self._await("endofnames")
        self._send(f"WHO {address.channel}" + (" %cuhnfa" if self._lists_accounts else ""))
        self._await("endofwho")

    def close(self) -> None:
        self._server.disconnect("The host has stopped.")
        self.members.forget_all()

    def listen(self, seconds: float) -> None:
        """Wait that long for something to come."""
        self._take_in(seconds)
        if time.monotonic() - self._last_heard > QUIET_SECONDS:
            self.catch_up()

    def catch_up(self) -> None:
        """Wait until the server has taken all that we sent, and we have all that it sent before that."""
        self._seen.discard("pong")
        self._send("PING :modtool")
        self._await("pong")

    def say(self, line: str, to: ChannelMember | None = None) -> bool:
        """Say a line in the channel, or to a member. False if they have left, since their nick may be another's."""
        self._wait_for_turn()
        if to and not to.is_present:
            return False
        self._server.privmsg(to.nick if to else self.address.channel, plain_line(line))
        return True

    def set_modes(self, change: str) -> None:
        self._send(f"MODE {self.address.channel} {change}")

    def _dial(self, where: tuple[str, int]) -> socket.socket:
        plain = socket.create_connection(where, ANSWER_SECONDS)
        if not self.address.uses_tls:
            return plain
        return ssl.create_default_context().wrap_socket(plain, server_hostname=self.address.host)

    def _unreachable(self, cause: BaseException | None) -> ModtoolError:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return Outage(
                f"The certificate of {self.address.host} is not trusted: {cause.verify_message.rstrip('.')}. "
                "If the server has an authority of its own, name that one's file in SSL_CERT_FILE."
            )
        return Outage(f"Cannot reach {self.address}: {cause}. Check the host, the port, and irc:// or ircs://.")

    def _send(self, command: str) -> None:
        self._wait_for_turn()
        self._server.send_raw(command)

    def _wait_for_turn(self) -> None:
        turn = self._pace.turn(time.monotonic())
        self._take_in(0)
        while (left := turn - time.monotonic()) > 0:
            self._take_in(left)

    def _await(self, kind: str) -> None:
        limit = time.monotonic() + ANSWER_SECONDS
        while kind not in self._seen:
            if time.monotonic() > limit:
                raise Outage(f"{self.address} does not answer.")
            self._take_in(1)

    def _take_in(self, seconds: float) -> None:
        try:
            if self._server.is_connected():
                self._reactor.process_once(seconds)
        except (LookupError, ValueError, AttributeError, TypeError):
            raise Outage(f"{self.address} sent something that is not IRC.") from None
        if self._refusal:
            raise Outage(f"{self.address} says: {plain_line(self._refusal).rstrip('.')}.")
        if not self._server.is_connected():
            raise Outage(f"The connection to {self.address} was lost.")

    def _on_event(self, server: Any, event: Any) -> None:
        self._seen.add(event.type)
        self._last_heard = time.monotonic()
        source, words = NickMask(event.source or ""), event.arguments
        if event.type in ("pubmsg", "privmsg", "action"):
            self._hear(source, event)
        elif event.type in _REFUSALS:
            self._refusal = ": ".join(words or [event.target])
        elif event.type == "featurelist":
            self._lists_accounts |= "WHOX" in words
        else:
            self._follow_members(source, event)
        # From outside the channel we would not see nicks change hands.
        if "endofnames" in self._seen and not self.members.named(self.nick):
            self._refusal = self._refusal or f"{self.nick} has been put out of the channel, or given another nick"

    def _hear(self, source: Any, event: Any) -> None:
        is_private = event.target.casefold() == self._server.get_nickname().casefold()
        if not (source.userhost and event.arguments) or (is_private and event.type == "action"):
            return
        member = self.members.named(source.nick) or ChannelMember(source.nick, source.userhost, is_present=False)
        member.account = next((tag["value"] for tag in event.tags if tag["key"] == "account"), member.account)
        text = plain_line(event.arguments[0])
        text = f"* {source.nick} {text}" if event.type == "action" else text
        self.unread.append(ChatLine(member, source.nick, text, self._now(), is_private, member.is_operator))

    def _follow_members(self, source: Any, event: Any) -> None:
        members, words, features = self.members, event.arguments, self._server.features
        if event.type == "join":
            members.enter(source.nick, source.userhost).account = _account(words[0]) if words else None
        elif event.type in ("part", "quit", "kick"):
            members.leave(words[0] if event.type == "kick" else source.nick)
        elif event.type == "nick":
            members.rename(source.nick, event.target)
        elif event.type == "account" and (member := members.named(source.nick)):
            member.account = _account(event.target)
        elif event.type == "mode":
            members.change_modes(words, features.prefix, getattr(features, "chanmodes", _USUAL_MODE_KINDS))
        elif event.type == "whoreply":
            _, user, host, _, nick, flags, *_ = words
            self._list_member(nick, f"{user}@{host}", flags)
        elif event.type == "whospcrpl":
            _, user, host, nick, flags, account = words
            self._list_member(nick, f"{user}@{host}", flags).account = _account(account)

    def _list_member(self, nick: str, mask: str, flags: str) -> ChannelMember:
        member = self.members.enter(nick, mask)
        member.modes = {mode for sign, mode in self._server.features.prefix.items() if sign in flags}
        return member


def _account(word: str) -> str | None:
    """The account that a word names. For none, a JOIN says "*" and a WHO says "0"."""
    return None if word in ("*", "0") else word
