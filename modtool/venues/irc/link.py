"""The link to a server: dialling, registering, and lines in and out."""

import socket
import ssl
import time
from collections.abc import Callable
from typing import Any

from irc.client import Reactor, ServerConnection, ServerConnectionError
from irc.features import FeatureSet
from jaraco.stream.buffer import LenientDecodingLineBuffer

from modtool.errors import ModtoolError, Outage
from modtool.venues.irc.address import ChannelAddress
from modtool.venues.irc.lines import plain_line
from modtool.venues.irc.refusals import refusal_in
from modtool.venues.irc.sasl import SaslLogin

ANSWER_SECONDS = 30.0  # that the server has for anything

_CAPABILITIES = ("multi-prefix", "account-notify", "extended-join", "account-tag", "echo-message")
_NO_CAPABILITIES = ("unknowncommand", "notregistered", "410")  # how an old server answers CAP
_ADVICE = {
    "erroneusnickname": " The nick may be too long for this network, or reserved.",
    "saslfail": " Check the account's name and its password.",
}


class _Server(ServerConnection):  # type: ignore[misc]
    buffer_class = LenientDecodingLineBuffer

    def _process_line(self, line: str) -> None:
        """Pass over a line that the library cannot take apart, or whoever caused it could cut the host off."""
        try:
            super()._process_line(line)
        except (LookupError, ValueError, AttributeError, TypeError):
            return


class ServerLink:
    """It listens whenever it waits, hands each event to `on_event`, and raises Outage once cut."""

    def __init__(self, address: ChannelAddress, login: SaslLogin | None, on_event: Callable[[Any], None]) -> None:
        self._address, self._login, self._hand_on = address, login, on_event
        self._reactor = Reactor()
        self._reactor.connection_class = _Server
        self._reactor.add_global_handler("all_events", self._on_event)
        self._server = self._reactor.server()
        self._offered: set[str] = set()
        self.capabilities: set[str] = set()
        self.seen: set[str] = set()  # the kinds of event that have come
        self._trouble: str | None = None  # why the link is of no more use
        self.last_heard = 0.0

    @property
    def nick(self) -> str:
        return str(self._server.get_nickname())

    def feature(self, name: str, usual: Any) -> Any:
        """What the server's ISUPPORT says of something, or else what is usual."""
        value = getattr(self._server.features, name.lower(), usual)
        return value if isinstance(value, type(usual)) and value is not True else usual

    def open(self, nick: str) -> None:
        """Connect and register. With a login, it never goes on without the account."""
        self.seen, self._offered, self.capabilities, self._trouble = set(), set(), set(), None
        self._server.features, self.last_heard = FeatureSet(), time.monotonic()
        try:
            address = self._address
            self._server.connect(address.host, address.port, nick, username="modtool", connect_factory=self._dial)
        except ServerConnectionError as error:
            raise self._unreachable(error.__cause__) from None
        self.await_event("cap-ls", "welcome")
        wanted = [name for name in (*_CAPABILITIES, *(["sasl"] if self._login else [])) if name in self._offered]
        if wanted:
            self.send(f"CAP REQ :{' '.join(wanted)}")
            self.await_event("cap-ack", "cap-nak")
        if self._login:
            self._log_in(self._login)
        if "cap-ls" in self.seen:
            self.send("CAP END")
        self.await_event("welcome")

    def close(self) -> None:
        self._server.disconnect("The host has stopped.")

    def send(self, command: str) -> None:
        self.take_in(0)
        self._server.send_raw(command)

    def catch_up(self) -> None:
        """Wait until the server has taken all that we sent, and we have all that it sent before that."""
        self.seen.discard("pong")
        self.send("PING :modtool")
        self.await_event("pong")

    def await_event(self, *kinds: str) -> None:
        if not self.wait(ANSWER_SECONDS, lambda: not self.seen.isdisjoint(kinds)):
            raise Outage(f"{self._address} does not answer.")

    def wait(self, seconds: float, until: Callable[[], object] = bool) -> bool:
        """Listen for that long, or until something holds. Says whether it does."""
        limit = time.monotonic() + seconds
        while not until() and (left := limit - time.monotonic()) > 0:
            self.take_in(min(left, 1))
        return bool(until())

    def take_in(self, seconds: float) -> None:
        if self._server.is_connected():
            self._reactor.process_once(seconds)
        if self._trouble:
            raise Outage(self._trouble)
        if not self._server.is_connected():
            raise Outage(f"The connection to {self._address} was lost.")

    def give_up(self, words: str, advice: str = "") -> None:
        """End the link for what the server has said."""
        self._trouble = self._trouble or f"{self._address} says: {plain_line(words).rstrip('.')}.{advice}"

    def _log_in(self, login: SaslLogin) -> None:
        if "sasl" not in self.capabilities:
            raise Outage(f"{self._address} offers no SASL, so the host cannot log in. Its services may be down.")
        self.send("AUTHENTICATE PLAIN")
        self.await_event("authenticate")
        self._server.socket.sendall(_wire(*login.commands()))  # past the library, which logs what it sends
        self.await_event("saslsuccess")

    def _dial(self, where: tuple[str, int]) -> socket.socket:
        dialled = socket.create_connection(where, ANSWER_SECONDS)
        if self._address.uses_tls:
            dialled = ssl.create_default_context().wrap_socket(dialled, server_hostname=self._address.host)
        dialled.sendall(_wire("CAP LS 302"))  # before the library's NICK and USER, so that registering waits for us
        return dialled

    def _unreachable(self, cause: BaseException | None) -> ModtoolError:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return Outage(
                f"The certificate of {self._address.host} is not trusted: {cause.verify_message.rstrip('.')}. "
                "If the server has an authority of its own, name that one's file in SSL_CERT_FILE."
            )
        return Outage(f"Cannot reach {self._address}: {cause}. Check the host, the port, and irc:// or ircs://.")

    def _on_event(self, server: Any, event: Any) -> None:
        self.seen.add(event.type)
        self.last_heard = time.monotonic()
        if event.type == "cap":
            self._follow_capabilities(*event.arguments)
        elif event.type == "error":
            self.give_up(event.target or "goodbye")
        if "welcome" in self.seen:
            self._hand_on(event)
        elif event.type not in _NO_CAPABILITIES and (refusal := refusal_in(event)):
            self.give_up(refusal.words, _ADVICE.get(event.type, ""))

    def _follow_capabilities(self, answer: str, *words: str) -> None:
        names = {word.partition("=")[0] for word in "".join(words[-1:]).split()}
        if answer == "LS":
            self._offered |= names
        elif answer == "ACK":
            self.capabilities |= names
        elif answer == "DEL":
            self.capabilities -= names
        if words[:1] != ("*",):  # which says that the list goes on
            self.seen.add(f"cap-{answer.lower()}")


def _wire(*commands: str) -> bytes:
    return "".join(f"{command}\r\n" for command in commands).encode()
