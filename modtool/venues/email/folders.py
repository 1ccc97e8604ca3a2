"""The mailbox's folders, by IMAP. They are only examined, so no mail is marked, and only headers are listed."""

import re
import ssl
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, TypeVar

from imapclient import IMAPClient
from imapclient.exceptions import CapabilityError, IMAPClientError, LoginError

from modtool.errors import ModtoolError, Outage
from modtool.notes import fix
from modtool.phrasebook import phrase
from modtool.venues.email.envelopes import FIELDS, Envelope
from modtool.venues.email.kept import MailboxLogin
from modtool.venues.email.servers import TIMEOUT_SECONDS, Server, said
from modtool.venues.venue import SessionExpired

MAX_FOLDERS = 500
MAX_MAIL_BYTES = 1_000_000  # of one mail are read. Its words come before its attachments.
_AT_ONCE = 500  # mails in one request

Use = Literal["sent", "drafts", "trash", "view", "other"]
_BY_FLAG: dict[bytes, Use] = {
    b"\\sent": "sent", b"\\drafts": "drafts", b"\\trash": "trash",
    b"\\all": "view", b"\\flagged": "view", b"\\important": "view",
}  # fmt: skip
_BY_NAME: dict[Use, str] = {"sent": "sent(?: items| mail| messages)?", "drafts": "drafts?", "trash": "trash|deleted.*"}

T = TypeVar("T")


@dataclass
class Folder:
    name: str
    use: Use  # a "view" shows mail of other folders too, drafts among it
    version: tuple[int, int, int] | None = None  # when it was last listed
    listed_from: datetime | None = None
    envelopes: dict[int, Envelope] = field(default_factory=dict)


def password_for(login: MailboxLogin, password: Callable[[], str | None]) -> str:
    if found := password():
        return found
    again = fix("Log in, and keep it", "login", url=login.address, keep_password=True)
    raise SessionExpired(phrase("email.needs-password", address=login.address), again)


def refused(login: MailboxLogin, server: Server, why: object) -> SessionExpired:
    words = phrase("email.login-refused", host=server.host, address=login.address, why=said(why))
    return SessionExpired(words, fix("Log in again", "login", url=login.address))


class Folders:
    def __init__(self, login: MailboxLogin, password: Callable[[], str | None], tag: str = "") -> None:
        self._login, self._password, self._tag = login, password, tag
        self._server = Server.of(login.imap, "imap")
        self._client: Any = None
        self._hang_up: Callable[[], object] = lambda: None
        self._selected: str | None = None
        self._folders: dict[str, Folder] = {}

    def connect(self) -> None:
        server, password = self._server, password_for(self._login, self._password)
        user, tls = server.user or self._login.address, ssl.create_default_context()
        try:
            client = IMAPClient(
                server.host, server.port, ssl=server.begins_with_tls, ssl_context=tls, timeout=TIMEOUT_SECONDS
            )
            self._hang_up = weakref.finalize(self, _shut_down, client)
            client.normalise_times = False
            if server.needs_starttls:
                client.starttls(tls)
            client.login(user, password) if f"{user}{password}".isascii() else client.plain_login(user, password)
        except CapabilityError:
            raise Outage(phrase("email.no-tls", host=server.host, port=server.port)) from None
        except LoginError as error:
            if re.search(r"\[(?:UNAVAILABLE|INUSE|LIMIT)\]|socket error", str(error)):
                raise server.failure(error) from None
            raise refused(self._login, server, error) from None
        except (OSError, IMAPClientError) as error:
            raise server.failure(error) from None
        self._client, self._selected = client, None

    def close(self) -> None:
        self._hang_up()
        self._client = None

    def all(self) -> list[Folder]:
        """The folders as they are now. A player's mail may be in any: filtered, archived, or taken for spam."""
        listed = self._ask(lambda client: client.list_folders())
        if len(listed) > MAX_FOLDERS:
            raise ModtoolError(phrase("email.too-many-folders", most=MAX_FOLDERS))
        uses = {name: _use(flags, divider, name) for flags, divider, name in listed if _can_be_opened(flags)}
        self._folders = {name: self._folders.get(name) or Folder(name, use) for name, use in uses.items()}
        return list(self._folders.values())

    def of_sent_mail(self) -> list[Folder]:
        return [folder for folder in self._folders.values() or self.all() if folder.use == "sent"]

    def since(self, folder: Folder, moment: datetime, *, is_fresh: bool = False) -> list[Envelope]:
        """What the folder has had since then. An unchanged one costs a request, unless it has just been listed."""
        is_covered = folder.listed_from is not None and folder.listed_from <= moment
        if not (is_covered and (is_fresh or self._is_unchanged(folder))):
            self._ask(lambda client: self._list(client, folder, moment))
        return [one for one in folder.envelopes.values() if one.received >= moment]

    def newest_first(self, folders: Sequence[Folder], moment: datetime) -> list[tuple[Envelope, Folder]]:
        """Each mail since then, once, from the first folder that has it."""
        found: dict[str, tuple[Envelope, Folder]] = {}
        for folder in folders:
            for one in sorted(self.since(folder, moment), key=lambda one: one.received):
                found.setdefault(one.id, (one, folder))
        return sorted(found.values(), key=lambda one: one[0].place, reverse=True)

    def opened(self, envelope: Envelope) -> bytes:
        """The mail itself. It stays unread in the mailbox."""

        def fetch(client: Any) -> bytes:
            self._select(client, envelope.folder)
            return _section(client.fetch([envelope.uid], [f"BODY.PEEK[]<0.{MAX_MAIL_BYTES}>"]).get(envelope.uid, {}))

        if not (whole := self._ask(fetch)):
            self._folders[envelope.folder].version = None
            raise Outage(phrase("email.moved"))
        return whole

    def sent_under(self, message_id: str) -> list[Envelope]:
        """The sent mail with that Message-ID, whenever it was sent."""

        def find(client: Any) -> list[Envelope]:
            found: list[Envelope] = []
            for folder in folders:
                self._select(client, folder.name, anew=True)
                found += _envelopes(client, folder.name, client.search(["HEADER", "Message-ID", message_id]))
            return [one for one in found if one.header("message-id") == message_id]

        folders = self.of_sent_mail()
        return self._ask(find) if re.fullmatch(r"<[\w.@+=$%/-]{1,250}>", message_id, re.ASCII) else []

    def keep_copy(self, message_id: str, mail: bytes) -> None:
        """Put a sent mail among the sent ones, unless the provider has."""
        if not self.of_sent_mail():
            self._ask(lambda client: client.create_folder(f"{_prefix(client)}Sent"))
            self.all()
        if (folders := self.of_sent_mail()) and not self.sent_under(message_id):
            self._ask(lambda client: client.append(folders[0].name, mail, [b"\\Seen"]))

    def _ask(self, request: Callable[[Any], T]) -> T:
        """Servers drop a connection that has been idle, so one that was open before gets a second try."""
        if is_new := self._client is None:
            self.connect()
        try:
            return request(self._client)
        except (OSError, IMAPClientError) as error:
            self.close()
            if is_new:
                raise self._server.failure(error) from None
        return self._ask(request)

    def _is_unchanged(self, folder: Folder) -> bool:
        if self._selected == folder.name:  # a server need not give the status of the open folder afresh
            return False
        status = self._ask(lambda client: client.folder_status(folder.name, ["UIDVALIDITY", "UIDNEXT", "MESSAGES"]))
        return folder.version is not None and folder.version == _version(status, b"MESSAGES")

    def _select(self, client: Any, name: str, *, anew: bool = False) -> Any:
        if anew or self._selected != name:
            self._selected, status = None, client.select_folder(name, readonly=True)
            self._selected = name
            return status
        return None

    def _list(self, client: Any, folder: Folder, moment: datetime) -> None:
        status = self._select(client, folder.name, anew=True)
        version, start = _version(status, b"EXISTS"), min(moment, folder.listed_from or moment)
        if version and version == folder.version and start == folder.listed_from:
            return
        known = folder.envelopes if version and folder.version and version[0] == folder.version[0] else {}
        # SINCE compares dates in the server's own zone.
        uids = client.search(["SINCE", (start - timedelta(days=1)).date()]) if status.get(b"EXISTS") else []
        new = [uid for uid in uids if uid not in known]
        tag = self._tag if folder.use != "sent" else ""
        found = known | {one.uid: one for one in _envelopes(client, folder.name, new, tag)}
        folder.envelopes = {uid: found[uid] for uid in uids if uid in found}
        folder.version, folder.listed_from = version, start


def _envelopes(client: Any, folder: str, uids: Sequence[int], tag: str = "") -> Iterator[Envelope]:
    """The headers of these mails. The server itself looks for the game's tag, so that no other mail is opened."""
    for place in range(0, len(uids), _AT_ONCE):
        some = uids[place : place + _AT_ONCE]
        tagged = set(client.search(["UID", ",".join(map(str, some)), "TEXT", tag])) if tag else set()
        for uid, data in client.fetch(some, ["INTERNALDATE", f"BODY.PEEK[HEADER.FIELDS ({FIELDS})]"]).items():
            if received := data.get(b"INTERNALDATE"):
                yield Envelope(folder, uid, received.astimezone(UTC), _section(data), uid in tagged)


def _section(data: dict[bytes, Any]) -> bytes:
    return next((value for key, value in data.items() if key.startswith(b"BODY[")), b"") or b""


def _version(status: dict[bytes, int], count: bytes) -> tuple[int, int, int] | None:
    """What changes whenever a mail comes or goes. None if the server does not say."""
    has_all = all(key in status for key in (b"UIDVALIDITY", b"UIDNEXT", count))
    return (status[b"UIDVALIDITY"], status[b"UIDNEXT"], status[count]) if has_all else None


def _can_be_opened(flags: Sequence[bytes]) -> bool:
    return not {b"\\noselect", b"\\nonexistent"} & {flag.lower() for flag in flags}


def _use(flags: Sequence[bytes], divider: bytes | None, name: str) -> Use:
    last = str(name).rpartition((divider or b"/").decode())[2].lower()
    by_flag = (_BY_FLAG[flag.lower()] for flag in flags if flag.lower() in _BY_FLAG)
    by_name = (use for use, pattern in _BY_NAME.items() if re.fullmatch(pattern, last))
    return next(by_flag, None) or next(by_name, "other")


def _prefix(client: Any) -> str:
    """What the server wants before the name of a new folder, such as "INBOX."."""
    own = client.namespace().personal if client.has_capability("NAMESPACE") else None
    return str(own[0][0]) if own else ""


def _shut_down(client: Any) -> None:
    with suppress(OSError):
        client.shutdown()
