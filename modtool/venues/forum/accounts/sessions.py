"""A login as it is kept between commands. No message here may quote the file: it is as good as a password."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, field
from http.cookiejar import Cookie
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import requests
from platformdirs import user_config_dir
from requests.cookies import RequestsCookieJar, create_cookie

from modtool.errors import Outage
from modtool.files import once_free, write_file
from modtool.venues.forum.addresses import same_site

if TYPE_CHECKING:
    from modtool.venues.venue import Measure

FORMAT = 2  # 1 had no limits
MAX_LOCK_SECONDS = 120


@dataclass
class Login:
    """What is kept of a login. The fields are the stored format."""

    root: str  # the forum's front, ending in "/"
    engine: str = ""
    user: str = ""  # what the login form takes
    name: str = ""  # what the forum shows
    called: str = ""  # what it has shown since, if the account has been renamed
    has_password: bool = False  # in the keyring
    is_password_on_trial: bool = False  # it has been sent, and is not known to have worked
    zone: str | None = None
    date_order: str | None = None
    date_order_seen: float = 0
    floods: dict[str, dict[str, Any]] = field(default_factory=dict)  # the FloodTimer of posts, and of PMs
    limits: dict[str, dict["Measure", tuple[int, float]]] = field(default_factory=dict)  # each with when it was learned
    cookies: list[dict[str, Any]] = field(default_factory=list, repr=False)


class ForumSession:
    """One forum's login, shared with every other modtool that is running. It is on disk once `keep` is called."""

    def __init__(self, login: Login, *, is_kept: bool = False) -> None:
        from filelock import FileLock  # late: most counts use no session

        self.login = login
        self._is_kept = is_kept
        place = login.root.partition("//")[2].removeprefix("www.")
        self._path = folder() / f"{hashlib.sha256(place.encode()).hexdigest()[:20]}.json"
        self._lock = FileLock(self._path.with_suffix(".lock"), timeout=MAX_LOCK_SECONDS, mode=0o600)

    def keep(self) -> None:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._locked():
            self._write()
        self._is_kept = True

    def forget(self) -> None:
        with self._locked():
            self._path.unlink(missing_ok=True)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Bring `login` up to date, keep other processes out, and store what changes."""
        with self._locked() if self._is_kept else nullcontext():
            stored = _read(self._path) if self._is_kept else None
            if self._is_kept:
                self.login = stored or Login(self.login.root, self.login.engine)  # logged out meanwhile
            before = asdict(self.login)
            try:
                yield
            finally:
                if stored and asdict(self.login) != before:
                    self._write()

    @contextmanager
    def lent_to(self, http: requests.Session, url: str) -> Iterator[None]:
        """Lends the cookies for one request. Forums replace a cookie as it is used, so no two may overlap."""
        if not self.may_go_to(url):
            yield
            return
        with self.changing():
            own, http.cookies = http.cookies, RequestsCookieJar()
            for cookie in self.login.cookies:
                http.cookies.set_cookie(create_cookie(**cookie))  # type: ignore[no-untyped-call]
            try:
                yield
            finally:
                self.login.cookies = [_stored(cookie) for cookie in http.cookies]
                http.cookies = own

    def may_go_to(self, url: str) -> bool:
        """Whether the cookies may go there: on the forum's own host, and never back from HTTPS to plain HTTP."""
        root = self.login.root
        return same_site(url, root) and (url.startswith("https:") or root.startswith("http:"))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except TimeoutError:
            raise Outage(f"Another modtool is busy with {self.login.root}. Try again when it has finished.") from None

    def _write(self) -> None:
        write_file(self._path, json.dumps({"format": FORMAT, **asdict(self.login)}, indent=1).encode())


def folder() -> Path:
    config = os.environ.get("MODTOOL_CONFIG_DIR") or user_config_dir("modtool", appauthor=False)
    return Path(config, "sessions")


def kept_logins() -> list[Login]:
    return sorted(filter(None, map(_read, folder().glob("*.json"))), key=lambda login: login.root)


def session_for(url: str) -> ForumSession | None:
    """The kept session of the forum at this URL. One host may hold several forums, each in a folder of its own."""
    holding = [login for login in kept_logins() if _holds(login.root, url.strip())]
    if not holding:
        return None
    return ForumSession(max(holding, key=lambda login: len(login.root)), is_kept=True)


def _holds(root: str, url: str) -> bool:
    return same_site(root, url) and f"{urlsplit(url).path}/".startswith(urlsplit(root).path)


def _read(path: Path) -> Login | None:
    """The login in the file, or None if that is damaged. Logging in again replaces it."""
    try:
        fields = dict(json.loads(once_free(path.read_bytes)))
        fields.pop("own_copies", None)  # which earlier releases wrote
        return Login(**fields) if fields.pop("format", None) in (1, FORMAT) else None
    except (OSError, ValueError, TypeError):
        return None


def _stored(cookie: Cookie) -> dict[str, Any]:
    return {key: getattr(cookie, key) for key in ("name", "value", "domain", "path", "secure", "expires")}
