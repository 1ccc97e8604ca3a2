"""A mailbox's login as it is kept between commands. Its password is never in the file."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from modtool.files import write_file
from modtool.venues.forum.accounts import sessions

FORMAT = 1

_typed: dict[str, str] = {}  # by address, for as long as this program runs


@dataclass(frozen=True)
class MailboxLogin:
    """The fields are the stored format."""

    address: str
    imap: str
    smtp: str
    time: float  # of the login
    secret: str = field(repr=False)  # from which each game's key is made
    has_password: bool = False  # in the keyring

    @property
    def path(self) -> Path:
        return folder() / f"{hashlib.sha256(self.address.lower().encode()).hexdigest()[:20]}.json"

    @property
    def keyring_entry(self) -> sessions.Login:
        return sessions.Login(root=self.imap, user=self.address)

    def keep(self) -> None:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_file(self.path, json.dumps({"format": FORMAT, **asdict(self)}, indent=1).encode())

    def forget(self) -> None:
        self.path.unlink(missing_ok=True)
        _typed.pop(str(self.path), None)

    def hold_password(self, password: str) -> None:
        """Use this password until the program ends."""
        _typed[str(self.path)] = password

    def password(self) -> str | None:
        """A mailbox has no session, so each connection needs the password."""
        from modtool.venues.forum.accounts.passwords import kept_password  # late: it loads the HTTP client

        if typed := _typed.get(str(self.path)):
            return typed
        return (kept_password(self.keyring_entry) if self.has_password else None) or os.environ.get("MODTOOL_PASSWORD")


def folder() -> Path:
    return sessions.folder().with_name("mailboxes")


def kept_mailboxes() -> list[MailboxLogin]:
    """The latest login comes first."""
    return sorted(filter(None, map(_read, folder().glob("*.json"))), key=lambda login: -login.time)


def kept_mailbox(address: str) -> MailboxLogin | None:
    return next((one for one in kept_mailboxes() if one.address.lower() == address.lower()), None)


def _read(path: Path) -> MailboxLogin | None:
    """None if the file is damaged. Logging in again replaces it."""
    try:
        fields = dict(json.loads(path.read_bytes()))
        return MailboxLogin(**fields) if fields.pop("format", None) == FORMAT else None
    except (OSError, ValueError, TypeError):
        return None
