"""The address at which the moderator is alerted. It may hold a token, so no message here quotes it."""

import json
import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from modtool.errors import ModtoolError
from modtool.files import without_invisible, write_file
from modtool.notes import Note, info
from modtool.phrasebook import phrase
from modtool.venues.forum.accounts import sessions

if TYPE_CHECKING:
    from apprise import Apprise

FORMAT = 1
MAX_ADDRESS = 2_000  # characters

# From what people copy to what apprise takes.
_AS_COPIED = (
    (r"^(?=(?:www\.)?ntfy\.sh/|(?:\w+\.)?discord(?:app)?\.com/|hooks\.slack\.com/)", "https://"),
    (r"^https?://(?:www\.)?ntfy\.sh/", "https://ntfy.sh/"),
    (r"^https?://(?:\w+\.)?discord(?:app)?\.com/api/(?:v\d+/)?", "https://discord.com/api/"),
    (r"^https://api\.telegram\.org/bot([^/]+)/sendMessage\?chat_id=(-?\w+).*", r"tgram://\1/\2"),
)


class AlertAddress(NamedTuple):
    url: str
    service: str  # such as "Discord", which may be shown

    def __repr__(self) -> str:
        return f"<an address at {self.service}>"


def set_alerts(typed: str) -> Note:
    """Keep an address in place of any other, once a test alert has gone there."""
    address = address_from(typed)
    _require_test(address, "alerts.not-kept")
    write_file(_path(), json.dumps({"format": FORMAT, **address._asdict()}).encode())
    return info("alerts.kept", service=address.service)


def try_alerts() -> Note:
    if (address := kept_address()) is None:
        raise ModtoolError(phrase("alerts.none"))
    _require_test(address, "alerts.test-failed")
    return info("alerts.tested", service=address.service)


def remove_alerts() -> Note:
    try:
        _path().unlink()
    except FileNotFoundError:
        return info("alerts.none")
    except OSError as error:
        raise ModtoolError(f"Cannot delete {_path()}: {error.strerror}. Try again.") from None
    return info("alerts.removed")


def kept_address() -> AlertAddress | None:
    """None also if its file is damaged. Giving the address again replaces that."""
    try:
        fields = dict(json.loads(_path().read_bytes()))
        return AlertAddress(**fields) if fields.pop("format", None) == FORMAT else None
    except (OSError, ValueError, TypeError):
        return None


def address_from(typed: str) -> AlertAddress:
    """Read an address as it was copied. Nothing is sent."""
    url = without_invisible(typed).strip().strip("\"'<>“”`").strip()
    if len(url) > MAX_ADDRESS:
        raise ModtoolError(phrase("alerts.too-long", most=MAX_ADDRESS))
    for copied, meant in _AS_COPIED:
        url = re.sub(copied, meant, url, flags=re.IGNORECASE)
    if "@" in url and "://" not in url:
        raise ModtoolError(phrase("alerts.plain-email"))
    services = _services(url)
    if not services:
        raise ModtoolError(phrase("alerts.not-an-address"))
    return AlertAddress(url, " and ".join(dict.fromkeys(str(one.service_name) for one in services)))


def send_alert(address: AlertAddress, title: str, text: str) -> bool:
    """Says whether the service took it. That may take some seconds."""
    return bool(_services(address.url).notify(text, title))


def _require_test(address: AlertAddress, failure: str) -> None:
    if not send_alert(address, "modtool", str(phrase("alerts.test"))):
        raise ModtoolError(phrase(failure, service=address.service))


def _services(url: str) -> "Apprise":
    from apprise import Apprise, AppriseAsset  # late: it is slow to load

    logging.getLogger("apprise").disabled = True  # its warnings quote the address
    services = Apprise(asset=AppriseAsset(app_id="modtool", app_desc="modtool", async_mode=False))
    return services if services.add(url) else Apprise()


def _path() -> Path:
    return sessions.folder().with_name("alerts.json")
