"""Asking a forum for a page: politely, on its own host, and for a bounded time."""

import ipaddress
import time
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import click
import requests
from urllib3.exceptions import HTTPError

from modtool import __version__
from modtool.errors import ModtoolError, Outage
from modtool.forum import walls
from modtool.forum.addresses import same_site, without_session
from modtool.forum.decoding import MAX_PAGE_BYTES, is_cut_short, page_text
from modtool.forum.engines import marked_engines

USER_AGENT = f"modtool/{__version__} (a vote counter for forum Mafia, run by a game's moderator)"
PACE_SECONDS = 1.0
MAX_TRIES = 4
MAX_REDIRECTS = 8
MAX_SILENCE_SECONDS = 15.0
MAX_PAGE_SECONDS = 60.0
MAX_WAIT_SECONDS = 60.0


@dataclass(frozen=True)
class Answer:
    url: str  # after redirects
    text: str
    date: float  # by the forum's clock


class NotFound(ModtoolError):
    pass


class _Passing(Exception):
    """A fault that may be gone in a moment."""

    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """None, or requests would read a redirect's body, however long, before we could judge it."""


class Client:
    def __init__(self, url: str, cookies: Path | None) -> None:
        self._home = url
        self._loopback = _is_loopback(urlsplit(url).hostname or "")
        self._asked = float("-inf")
        self._session = _Session()
        self._session.trust_env = not self._loopback
        self._session.headers.update({"User-Agent": USER_AGENT, "Cache-Control": "no-cache"})
        if cookies:
            from modtool.forum.cookies import read_cookies

            for cookie in read_cookies(cookies, url):
                self._session.cookies.set_cookie(cookie)

    def close(self) -> None:
        """Hang up. Asking again reconnects, with the same cookies and pace."""
        self._session.close()

    def get(self, url: str, name: str) -> Answer:
        """`name` is what messages call the page."""
        tries = 0
        while True:
            try:
                return self._follow(url, name)
            except _Passing as fault:
                tries += 1
                if tries == MAX_TRIES or (fault.wait or 0) > MAX_WAIT_SECONDS:
                    when = f"in {fault.wait:.0f} seconds" if fault.wait else "in a moment"
                    raise Outage(
                        f"Cannot read {name}: {fault}. Check the address and your connection, and try again {when}."
                    ) from None
                if fault.wait and fault.wait > 5:
                    click.echo(f"The forum asks for a pause of {fault.wait:.0f} seconds.", err=True)
                time.sleep(fault.wait or 2**tries * (0.01 if self._loopback else 1))

    def _follow(self, url: str, name: str) -> Answer:
        for _ in range(MAX_REDIRECTS + 1):
            if not same_site(url, self._home):
                raise ModtoolError(
                    f"{name} leads to another host, where modtool does not follow: {_host(url)}. "
                    "If the forum has moved, give the thread's new URL. If that is a login page, use --cookies."
                )
            if self._home.startswith("https:"):  # cookies never go back to plain HTTP
                url = "https:" + url.partition(":")[2]
            response, data = self._ask(url, name)
            if not response.is_redirect:
                return _answer(response, data, without_session(url), name)
            try:
                url = urljoin(url, response.headers["Location"]).partition("#")[0]
            except ValueError:
                url = ""
        raise ModtoolError(f"{name} redirects in a loop. Open it in a browser; if it works there, use --cookies.")

    def _ask(self, url: str, name: str) -> tuple[requests.Response, bytes]:
        if not self._loopback:
            time.sleep(max(0, self._asked + PACE_SECONDS - time.monotonic()))
        self._asked = time.monotonic()
        data = bytearray()
        try:
            with self._session.get(url, stream=True, allow_redirects=False, timeout=MAX_SILENCE_SECONDS) as response:
                while not response.is_redirect and (chunk := response.raw.read1(1 << 16, decode_content=True)):
                    data += chunk
                    if len(data) > MAX_PAGE_BYTES:
                        raise ModtoolError(f"{name} is over the limit of {MAX_PAGE_BYTES // 10**6} MB a page.")
                    if time.monotonic() - self._asked > MAX_PAGE_SECONDS:
                        raise Outage(f"{name} took over {MAX_PAGE_SECONDS:.0f} seconds. Try again later.")
        # The libraries' own messages can hold a URL's session id or a cookie, so none is shown.
        except requests.exceptions.SSLError:
            raise ModtoolError(f"Cannot read {name}: no secure connection. Does a browser warn of it too?") from None
        except requests.Timeout:
            raise _Passing("the forum did not answer in time") from None
        except ValueError:
            raise ModtoolError(f"Cannot read {name}: it is not a usable web address.") from None
        except (OSError, HTTPError):
            raise _Passing("the forum cannot be reached, or dropped the connection") from None
        return response, bytes(data)


def _answer(response: requests.Response, data: bytes, url: str, name: str) -> Answer:
    status, headers = response.status_code, response.headers
    text = page_text(data, headers.get("Content-Type", ""))
    date = _seconds(headers.get("Date", "")) or time.time()
    if headers.get("cf-mitigated") == "challenge" or (status != 200 and walls.is_challenge(text)):
        raise walls.challenge(name)
    if status in (401, 403):
        raise walls.login_wall(f"{name} (HTTP {status})")
    if status in (404, 410):
        raise NotFound(
            f"{name} was not found (HTTP {status}). Check the address; a members-only thread may need --cookies."
        )
    if status in (408, 429) or status >= 500:
        after = headers.get("Retry-After", "").strip()
        wait = float(after[:9]) if after.isdecimal() else max(0, (_seconds(after) or 0) - date)
        raise _Passing(f"the forum is busy or broken (HTTP {status})", wait)
    if status != 200:
        raise ModtoolError(f"Cannot read {name}: the forum answered HTTP {status}. Check the address.")
    # A cut page comes with a good status when it is the forum's own script that died.
    if is_cut_short(text) and (not text.strip() or text.lstrip()[0] == "{" or any(marked_engines(text))):
        raise _Passing("the page arrives cut short")
    return Answer(url, text, date)


def _seconds(http_date: str) -> float | None:
    parsed = parsedate_tz(http_date)
    return mktime_tz(parsed) if parsed and 1970 < parsed[0] < 3000 else None


def _host(url: str) -> str:
    return "".join(filter(str.isprintable, url.partition("//")[2].partition("/")[0].partition("?")[0][:100]))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
