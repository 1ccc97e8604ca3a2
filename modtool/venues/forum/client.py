"""Asking a forum for a page: politely, on its own host, and for a bounded time."""

import time
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urljoin

import requests
from urllib3.exceptions import HTTPError, MaxRetryError, NewConnectionError
from urllib3.util import Retry

from modtool import __version__
from modtool.errors import ModtoolError, Outage
from modtool.progress import Progress
from modtool.venues.forum import caches, login_walls
from modtool.venues.forum.accounts.sessions import session_for
from modtool.venues.forum.addresses import is_loopback, same_site, without_session
from modtool.venues.forum.clock import ForumClock, http_seconds
from modtool.venues.forum.cookies import read_cookies
from modtool.venues.forum.engines import marked_engines
from modtool.venues.forum.reading.parse import MAX_PAGE_BYTES, is_cut_short, page_text
from modtool.venues.forum.time_limit import TimeIsUp, finish_by

USER_AGENT = f"modtool/{__version__} (a vote counter for forum Mafia, run by a game's moderator)"
PACE_SECONDS = 1.0
MAX_TRIES = 4
MAX_REDIRECTS = 8
MAX_SILENCE_SECONDS = 15.0
MAX_PAGE_SECONDS = 60.0  # for all of a page's tries and redirects, without the pauses between them
MAX_WAIT_SECONDS = 60.0
_NOTICEABLE_SECONDS = 5
_REFUSALS = (400, 403, 404)  # how a server may answer a parameter that it does not know


@dataclass(frozen=True)
class Answer:
    url: str  # after redirects
    text: str
    date: float  # by the forum's clock
    age: int  # how many seconds old it may be, if a cache sent it


class NotFound(ModtoolError):
    pass


class NobodyThere(Outage):
    """No computer has that name, or nothing listens there."""


class _PassingFault(Exception):
    """A fault that may be gone in a moment."""

    def __init__(self, reason: str, wait: float = 0, kind: type[Outage] = Outage) -> None:
        super().__init__(reason)
        self.wait = wait
        self.kind = kind

    def outage(self, name: str) -> Outage:
        when = f"in {self.wait:.0f} seconds" if self.wait else "in a moment"
        advice = f"Check the address and your connection, and try again {when}."
        return self.kind(f"Cannot read {name}: {self}. {advice}")


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """None, or requests would read a redirect's body, however long, before we could judge it."""


class Client:
    def __init__(self, url: str, cookies: Path | None, progress: Progress, clock: ForumClock) -> None:
        self._home = url
        self._clock = clock
        self._loopback = is_loopback(url)
        self._progress = progress
        self._asked = float("-inf")
        self._seconds_left = MAX_PAGE_SECONDS
        self._takes_new_urls = True
        self._session = _Session()
        self._session.trust_env = not self._loopback
        self._session.headers.update({"User-Agent": USER_AGENT, "Cache-Control": "no-cache"})
        self._login = None if cookies else session_for(url)
        if cookies:
            for cookie in read_cookies(cookies, url):
                self._session.cookies.set_cookie(cookie)

    def close(self) -> None:
        """Hang up. Asking again reconnects, with the same cookies and pace."""
        self._session.close()

    def get(self, url: str, name: str, *, may_be_missing: bool = False) -> Answer:
        """The page, from behind any cache that can be passed. `name` is what messages call it."""
        self._seconds_left = MAX_PAGE_SECONDS
        # Not mounted on the session: a page cut short needs another try too, and a bot challenge's 503 does not.
        retry = Retry(total=MAX_TRIES - 1, backoff_factor=0.01 if self._loopback else 2)
        while True:
            try:
                return self._follow(url, name, may_be_missing)
            except _PassingFault as fault:
                if fault.wait > MAX_WAIT_SECONDS:
                    raise fault.outage(name) from None
                try:
                    retry = retry.increment("GET")
                except MaxRetryError:
                    raise fault.outage(name) from None
                if fault.wait > _NOTICEABLE_SECONDS:
                    self._progress.wait(f"The forum asks for a pause of {fault.wait:.0f} seconds.")
                time.sleep(fault.wait or retry.get_backoff_time())

    def _follow(self, url: str, name: str, may_be_missing: bool) -> Answer:
        asked: set[str] = set()
        for _ in range(MAX_REDIRECTS + 1):
            if not same_site(url, self._home):
                raise ModtoolError(
                    f"{name} leads to another host, where modtool does not follow: {_host(url)}. "
                    "If the forum has moved, give the thread's new URL. If that is a login page, use --cookies."
                )
            if self._home.startswith("https:"):  # cookies never go back to plain HTTP
                url = "https:" + url.partition(":")[2]
            # A forum may redirect only to take our parameter off.
            if self._takes_new_urls and url not in asked:
                response, data = self._ask_past_caches(url, name, may_be_missing)
            else:
                response, data = self._ask(url, name)
            asked.add(url)
            if not response.is_redirect:
                return _answer(response, data, without_session(url), name)
            try:
                url = caches.as_linked(urljoin(url, response.headers["Location"]).partition("#")[0])
            except ValueError:
                url = ""
        raise ModtoolError(f"{name} redirects in a loop. Open it in a browser; if it works there, use --cookies.")

    def _ask_past_caches(self, url: str, name: str, may_be_missing: bool) -> tuple[requests.Response, bytes]:
        response, data = self._ask(caches.never_asked(url), name)
        if response.status_code in _REFUSALS and not (may_be_missing and response.status_code == 404):
            response, data = self._ask(url, name)
            self._takes_new_urls = response.status_code in _REFUSALS
        return response, data

    def _ask(self, url: str, name: str) -> tuple[requests.Response, bytes]:
        if not self._loopback:
            time.sleep(max(0, self._asked + PACE_SECONDS - time.monotonic()))
        self._asked = time.monotonic()
        end = self._asked + self._seconds_left
        try:
            return finish_by(end, partial(self._download, url, name, end))
        except TimeIsUp:
            raise Outage(f"{name} took over {MAX_PAGE_SECONDS:.0f} seconds. Try again later.") from None
        finally:
            self._seconds_left = end - time.monotonic()

    def _download(self, url: str, name: str, end: float) -> tuple[requests.Response, bytes]:
        data, asked = bytearray(), self._clock.computer()
        try:
            with (
                self._login.lent_to(self._session, url) if self._login else nullcontext(),
                self._session.get(url, stream=True, allow_redirects=False, timeout=MAX_SILENCE_SECONDS) as response,
            ):
                self._clock.hear(url, asked, response.status_code, response.headers, is_public=True)
                while not response.is_redirect and (chunk := response.raw.read1(1 << 16, decode_content=True)):
                    data += chunk
                    if len(data) > MAX_PAGE_BYTES:
                        raise ModtoolError(f"{name} is over the limit of {MAX_PAGE_BYTES // 10**6} MB a page.")
                    if time.monotonic() > end:
                        raise TimeIsUp
        # The libraries' own messages can hold a URL's session id or a cookie, so none is shown.
        except requests.exceptions.SSLError:
            raise ModtoolError(f"Cannot read {name}: no secure connection. Does a browser warn of it too?") from None
        except requests.Timeout:
            raise _PassingFault("the forum did not answer in time") from None
        except ValueError:
            raise ModtoolError(f"Cannot read {name}: it is not a usable web address.") from None
        except (OSError, HTTPError) as error:
            if error.args and isinstance(getattr(error.args[0], "reason", None), NewConnectionError):
                raise _PassingFault("the forum cannot be reached", kind=NobodyThere) from None
            raise _PassingFault("the forum cannot be reached, or dropped the connection") from None
        return response, bytes(data)


def ask_the_time(url: str, clock: ForumClock) -> None:
    """One short try, as a guest. Any answer has a Date, so the page itself is not fetched."""
    with _Session() as http, suppress(OSError, HTTPError, ValueError, TimeIsUp):
        http.trust_env = not is_loopback(url)
        http.headers.update({"User-Agent": USER_AGENT, "Cache-Control": "no-cache"})
        fresh, asked = caches.never_asked(url.strip().partition("#")[0]), clock.computer()
        ask = partial(http.get, fresh, stream=True, allow_redirects=False, timeout=_NOTICEABLE_SECONDS)
        with finish_by(time.monotonic() + _NOTICEABLE_SECONDS, ask) as response:
            clock.hear(url, asked, response.status_code, response.headers, is_public=True)


def _answer(response: requests.Response, data: bytes, url: str, name: str) -> Answer:
    status, headers = response.status_code, response.headers
    text = page_text(data, _charset(response))
    date = http_seconds(headers.get("Date", "")) or time.time()
    if headers.get("cf-mitigated") == "challenge" or (status != 200 and login_walls.is_challenge(text)):
        raise login_walls.challenge(name)
    if status in (401, 403):
        raise login_walls.login_wall(f"{name} (HTTP {status})")
    if headers.get("Discourse-Logged-Out"):
        raise login_walls.login_wall(name)
    if status in (404, 410):
        raise NotFound(
            f"{name} was not found (HTTP {status}). Check the address; a members-only thread may need --cookies."
        )
    if status in (408, 429) or status >= 500:
        after = headers.get("Retry-After", "").strip()
        wait = float(after[:9]) if after.isdecimal() else max(0, (http_seconds(after) or 0) - date)
        raise _PassingFault(f"the forum is busy or broken (HTTP {status})", wait)
    if status != 200:
        raise ModtoolError(f"Cannot read {name}: the forum answered HTTP {status}. Check the address.")
    # A cut page comes with a good status when it is the forum's own script that died.
    if is_cut_short(text) and (not text.strip() or text.lstrip()[0] == "{" or any(marked_engines(text))):
        raise _PassingFault("the page arrives cut short")
    return Answer(url, text, date, caches.age_of(headers))


def _charset(response: requests.Response) -> str | None:
    """Where the header names none, requests assumes Latin-1, which would overrule the page's own word."""
    return response.encoding if "charset" in response.headers.get("Content-Type", "").lower() else None


def _host(url: str) -> str:
    return "".join(filter(str.isprintable, url.partition("//")[2].partition("/")[0].partition("?")[0][:100]))
