"""Where a channel is: irc://HOST:PORT/CHANNEL, or ircs:// for TLS."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from modtool.errors import WrongUse

_USUAL_PORTS = {"irc": 6667, "ircs": 6697}
_CHANNEL = re.compile(r"[#&][^\x00-\x20,:\x7f]{1,49}")
_NICK = re.compile(r"[A-Za-z\[\]\\`_^{|}][A-Za-z0-9\[\]\\`_^{|}-]{0,29}")


@dataclass(frozen=True)
class ChannelAddress:
    host: str
    port: int
    channel: str
    uses_tls: bool

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'ircs' if self.uses_tls else 'irc'}://{host}:{self.port}/{self.channel}"


def channel_address(url: str) -> ChannelAddress:
    """Read a channel's address. Its "#" may be left out, since a shell can take that for a comment."""
    mistake = WrongUse(f'"{url}" is not the address of a channel. Write it like ircs://irc.example.org:6697/werewolf')
    try:
        parts = urlsplit(url, allow_fragments=False)
        port = parts.port or _USUAL_PORTS[parts.scheme]
        host = (parts.hostname or "").encode("idna").decode()
    except (ValueError, KeyError):
        raise mistake from None
    name = unquote(parts.path.strip("/"))
    channel = name if name.startswith(("#", "&")) else f"#{name}"
    if parts.scheme not in _USUAL_PORTS or not host or parts.username or parts.query or not _CHANNEL.fullmatch(channel):
        raise mistake
    return ChannelAddress(host, port, channel, uses_tls=parts.scheme == "ircs")


def checked_nick(nick: str) -> str:
    if not _NICK.fullmatch(nick):
        raise WrongUse(f'"{nick}" cannot be a nick. Use up to 30 letters, digits, "-" and "_", with a letter first.')
    return nick
