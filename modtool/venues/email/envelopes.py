"""What the headers of an e-mail say of it: who wrote, to whom, in answer to what, and whether a machine did."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime
from email.parser import HeaderParser
from email.policy import default
from email.utils import getaddresses
from functools import cached_property

from modtool.venues.headers import header_seconds, one_line

FIELDS = (
    "FROM TO CC SUBJECT DATE MESSAGE-ID IN-REPLY-TO REFERENCES RETURN-PATH CONTENT-TYPE "
    "AUTO-SUBMITTED PRECEDENCE X-AUTOREPLY X-AUTORESPOND X-FAILED-RECIPIENTS"
)
MAX_HEADER = 20_000  # characters of one header that are read
MAX_SUBJECT = 300

_MAIL_SYSTEM = re.compile(r"(?i)(?:mailer-?daemon|postmaster)(?:@|$)")
# With the colon, since "Out of office next week" is a player's own notice.
_AUTOMATIC_SUBJECT = re.compile(
    r"(?i)\W*(?:auto(?:mat\w+)?[ -]?(?:reply|response|antwort)?|out of (?:the )?office(?: auto ?reply| reply| re)?"
    r"|r[ée]ponse automatique|respuesta autom[áa]tica|abwesenheitsnotiz)\s*[:\]]"
)


@dataclass(frozen=True)
class Envelope:
    """An e-mail that has not been opened."""

    folder: str
    uid: int
    received: datetime  # by the server, since a sender can write any date
    raw: bytes
    names_the_tag: bool = False  # the server has found the game's tag somewhere in it

    @cached_property
    def _headers(self) -> dict[str, str]:
        parsed = HeaderParser().parsestr(self.raw.decode(errors="replace"))
        return {name.lower(): " ".join(value[:MAX_HEADER].split()) for name, value in reversed(parsed.items())}

    def header(self, name: str) -> str:
        return self._headers.get(name, "")

    @cached_property
    def id(self) -> str:
        """The same in any folder, and for a mail that was delivered twice."""
        own = self.header("message-id") or f"{self.received.timestamp()}/{self.uid}"
        parts = [own, *map(self.header, ("from", "date", "subject"))]
        return f"mail-{hashlib.sha256(repr(parts).encode()).hexdigest()[:16]}"

    @cached_property
    def place(self) -> tuple[datetime, int, int]:
        """Its turn. Of mails that came within one second, as from a phone that is back online, the date tells it."""
        return self.received, header_seconds(self.header("date")) or 0, self.uid

    @cached_property
    def subject(self) -> str:
        return _decoded(self.header("subject")[: 10 * MAX_SUBJECT])[:MAX_SUBJECT]

    @cached_property
    def _from(self) -> tuple[str, str]:
        return next(iter(_people(self.header("from"))), ("", ""))

    @property
    def sender(self) -> str:
        """The address that it claims to be from."""
        return self._from[1]

    @property
    def shown_name(self) -> str:
        return _decoded(self._from[0])

    @cached_property
    def recipients(self) -> list[str]:
        return [address for name in ("to", "cc") for _, address in _people(self.header(name))]

    @property
    def answers(self) -> str:
        """The ids of the mails that it replies to, the nearest first."""
        return f"{self.header('in-reply-to')} {' '.join(reversed(self.header('references').split()))}".strip()

    @property
    def is_from_the_mail_system(self) -> bool:
        is_report = "delivery-status" in self.header("content-type").lower() or self.header("x-failed-recipients")
        return bool(is_report or _MAIL_SYSTEM.match(self.sender))

    @property
    def is_automatic(self) -> bool:
        """True for an out-of-office reply or a read receipt (RFC 3834, and what servers do instead)."""
        return bool(
            self.header("auto-submitted").lower().partition(";")[0].strip() not in ("", "no")
            or self.header("x-autoreply")
            or self.header("x-autorespond")
            or self.header("precedence").lower() in ("auto_reply", "bulk", "junk")
            or self.header("return-path") == "<>"
            or self.header("content-type").lower().startswith("multipart/report")
            or _AUTOMATIC_SUBJECT.match(self.subject)
        )


def _decoded(header: str) -> str:
    return one_line(str(default.header_factory("subject", header)).encode(errors="replace").decode())


def _people(header: str) -> list[tuple[str, str]]:
    """The names and addresses in a header. The library recurses at each bracket."""
    people = getaddresses([header]) if header.count("(") + header.count(":") < 100 else []
    return [(name, "".join(filter(str.isprintable, address.casefold()))[:100]) for name, address in people if address]
