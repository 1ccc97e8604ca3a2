"""Where a mailbox is: its two servers, the providers whose servers are known, and how a connection can fail."""

import re
import ssl
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from modtool.errors import ModtoolError, Outage
from modtool.phrasebook import phrase
from modtool.venues.forum.addresses import is_loopback
from modtool.venues.headers import one_line

TIMEOUT_SECONDS = 60

_PORTS = {"imaps": 993, "imap": 143, "smtps": 465, "smtp": 587}
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}", re.ASCII)
# By a pattern for the domain. "{user}" is the part of the address before it.
_PROVIDERS = {
    r"gmail\.com|googlemail\.com": ("imaps://imap.gmail.com", "smtps://smtp.gmail.com"),
    r"yahoo\.(?:com|ca|de|es|fr|it|se|co\.(?:in|nz|uk)|com\.(?:ar|au|br|mx))|ymail\.com|rocketmail\.com": (
        "imaps://imap.mail.yahoo.com",
        "smtps://smtp.mail.yahoo.com",
    ),
    r"aol\.(?:com|de|fr|co\.uk)|aim\.com": ("imaps://imap.aol.com", "smtps://smtp.aol.com"),
    r"icloud\.com|me\.com|mac\.com": ("imaps://{user}@imap.mail.me.com", "smtp://smtp.mail.me.com"),
    r"gmx\.(?:net|de|at|ch)": ("imaps://imap.gmx.net", "smtps://mail.gmx.net"),
    r"gmx\.(?:com|us|es|fr|co\.uk)": ("imaps://imap.gmx.com", "smtps://mail.gmx.com"),
    r"web\.de": ("imaps://{user}@imap.web.de", "smtps://{user}@smtp.web.de"),
    r"mail\.com": ("imaps://imap.mail.com", "smtps://smtp.mail.com"),
    r"zoho\.com|zohomail\.com": ("imaps://imap.zoho.com", "smtps://smtp.zoho.com"),
    r"yandex\.(?:com|ru)|ya\.ru": ("imaps://imap.yandex.com", "smtps://smtp.yandex.com"),
    r"posteo\.(?:de|net|org|eu)": ("imaps://posteo.de", "smtps://posteo.de"),
}
_TAKES_NO_PASSWORD = re.compile(r"(?:outlook|hotmail|live|msn)\.(?:com?\.)?[a-z]{2,3}")


class UnknownProvider(ModtoolError):
    """The mailbox's servers must be named."""


@dataclass(frozen=True)
class Server:
    scheme: str
    host: str
    port: int
    user: str = ""  # if it is not the mailbox's address

    @classmethod
    def of(cls, url: str, protocol: str) -> "Server":
        """The server at an address such as imaps://HOST:PORT. A bare host is taken to use TLS from the start."""
        url = url.strip() if "://" in url else f"{protocol}s://{url.strip()}"
        try:
            parts = urlsplit(url)
            is_sound = parts.scheme in (protocol, f"{protocol}s") and not (parts.password or parts.path.strip("/"))
            if is_sound and parts.hostname and re.fullmatch(r"[\w:-]{1,63}(?:\.[\w-]{1,63})*", parts.hostname):
                port = parts.port or _PORTS[parts.scheme]
                return cls(parts.scheme, parts.hostname, port, unquote(parts.username or ""))
        except ValueError:
            pass
        raise ModtoolError(phrase("email.no-server", protocol=protocol, name=protocol.upper()))

    @property
    def begins_with_tls(self) -> bool:
        return self.scheme.endswith("s")

    @property
    def needs_starttls(self) -> bool:
        return not (self.begins_with_tls or is_loopback(f"//[{self.host}]" if ":" in self.host else f"//{self.host}"))

    def failure(self, error: Exception) -> ModtoolError:
        """What to say of a connection that failed."""
        if isinstance(error, ssl.SSLCertVerificationError):
            return Outage(phrase("email.bad-certificate", host=self.host, why=error.verify_message))
        if isinstance(error, ssl.SSLError):
            return Outage(phrase("email.no-tls", host=self.host, port=self.port))
        return Outage(phrase("email.no-answer", host=self.host, port=self.port, why=said(error)))


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text)) and "=?" not in text


def names_a_mailbox(typed: str) -> bool:
    """True for an e-mail address or an IMAP server, as against a forum."""
    return typed.strip().lower().startswith(("imap://", "imaps://")) or is_address(typed.strip())


def servers_of(address: str) -> tuple[str, str]:
    """The IMAP and SMTP servers of an address, where its provider is known."""
    user, _, domain = address.lower().rpartition("@")
    if _TAKES_NO_PASSWORD.fullmatch(domain):
        raise ModtoolError(phrase("email.takes-no-password", domain=domain))
    for pattern, (imap, smtp) in _PROVIDERS.items():
        if re.fullmatch(pattern, domain):
            return imap.format(user=user), smtp.format(user=user)
    raise UnknownProvider(phrase("email.unknown-provider", domain=domain))


def said(words: object) -> str:
    """A server's words, on one short line."""
    text = words.decode(errors="replace") if isinstance(words, bytes) else str(words)
    text = re.sub(r"^b(['\"])(.*)\1$", r"\2", text)  # as imaplib shows bytes
    return one_line(text)[:300] or "it gave no reason"
