"""Logging in to a services account, by SASL's PLAIN mechanism."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field

from modtool.errors import WrongUse
from modtool.venues.forum.addresses import is_loopback
from modtool.venues.irc.address import ChannelAddress

_CHUNK = 400  # bytes in one AUTHENTICATE


@dataclass(frozen=True)
class SaslLogin:
    account: str
    password: str = field(repr=False)

    @classmethod
    def at(cls, address: ChannelAddress, account: str, ask_password: Callable[[], str]) -> "SaslLogin":
        """The login for that address. The password is not even asked for where it would travel in clear."""
        if not (address.uses_tls or is_loopback(str(address))):
            raise WrongUse(
                "With irc://, anyone on the way could read the account's password. Use ircs://, usually on port 6697."
            )
        if not (account.strip() and account.isprintable()):
            raise WrongUse("Give the name of the host's account on that network.")
        return cls(account.strip(), ask_password())

    def commands(self) -> list[str]:
        """The answer to the server's challenge. A last chunk that is full needs an empty one after it."""
        secret = b64encode(f"\0{self.account}\0{self.password}".encode(errors="surrogateescape")).decode()
        return [f"AUTHENTICATE {secret[start : start + _CHUNK] or '+'}" for start in range(0, len(secret) + 1, _CHUNK)]
