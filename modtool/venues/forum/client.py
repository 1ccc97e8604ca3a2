"""Every request to a forum, as a guest or a member: paced, on the forum's own host, and bounded in time and size."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, nullcontext, suppress
from datetime import UTC, datetime
from functools import partial
from http.cookiejar import Cookie
from threading import Thread
from urllib.parse import urljoin

import requests
from urllib3.exceptions import HTTPError, NewConnectionError

from modtool import __version__
from modtool.errors import ModtoolError, Outage
from modtool.phrasebook import phrase
from modtool.venues.forum import caches, login_walls
from modtool.venues.forum.accounts.sessions import ForumSession
from modtool.venues.forum.addresses import is_loopback, same_site
from modtool.venues.forum.clock import ForumClock
from modtool.venues.forum.reading.parse import MAX_PAGE_BYTES, is_cut_short, page_text
from modtool.venues.forum.web_page import WebPage
from modtool.venues.headers import header_seconds

USER_AGENT = f"modtool/{__version__} (a vote counter for forum Mafia, run by a game's moderator)"
PACE_SECONDS = 1.0
MAX_REDIRECTS = 8
MAX_SILENCE_SECONDS = 15.0
MAX_PAGE_SECONDS = 60.0  # for all of a page's tries and redirects, without the pauses between them
_CLOCK_SECONDS = 5  # for asking the time
_LOOK_SECONDS = 0.2  # on Windows, Ctrl-C is not noticed during a wait

Headers = Mapping[str, str] | None
Fields = Sequence[tuple[str, str]]


class PassingFault(Outage):
    """A fault that may be gone in a moment, or after the `wait` that the forum asks for."""

    def __init__(self, fault: str, wait: float = 0) -> None:
        super().__init__(f"{fault}. Try again {f'in {wait:.0f} seconds' if wait else 'in a moment'}.")
        self.wait = wait


class NobodyThere(PassingFault):
    """No computer has that name, or nothing listens there."""


class TimeIsUp(Exception):
    pass


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """None, or requests would read a redirect's body, however long, before we could judge it."""


class Client:
    """Makes each request once. An account `is_acting`; a reader of threads is not, though it may have a `login`."""

    def __init__(
        self,
        home: str,
        clock: ForumClock,
        login: ForumSession | None = None,
        cookies: Iterable[Cookie] = (),
        *,
        is_acting: bool = False,
    ) -> None:
        self.home, self.clock = home, clock
        self.posts_made = 0
        self.forum_time: datetime | None = None  # of the last answer
        self.before_posting: Callable[[], None] | None = None  # called after every wait, and may raise
        self._login, self._is_acting = login, is_acting
        self._asked = float("-inf")
        self._http = _Session()
        self._http.trust_env = not is_loopback(home)
        self._http.headers.update({"User-Agent": USER_AGENT, "Cache-Control": "no-cache"})
        for cookie in cookies:
            self._http.cookies.set_cookie(cookie)
        self.begin(home)

    def close(self) -> None:
        """Hangs up. Asking again reconnects, with the same cookies and pace."""
        self._http.close()

    def get(self, link: str, headers: Headers = None) -> WebPage:
        """A whole page, after any redirects. `link` may be relative to the forum's front."""
        self.begin(self.home)
        return self._whole(self.follow(urljoin(self.home, link), partial(self.ask, headers=headers)))

    def post(self, link: str, fields: Fields, headers: Headers = None, method: str = "POST") -> WebPage:
        """Sends the fields. A redirect is not followed, so that nothing is ever sent a second time or anywhere else."""
        self.begin(self.home)
        return self._whole(self.ask(urljoin(self.home, link), headers, method, fields))

    def begin(self, name: str, seconds: float | None = None) -> None:
        """Starts the time limit of one page. `name` is what messages call it."""
        self._name, self._seconds_left = name, seconds or MAX_PAGE_SECONDS

    def follow(self, url: str, ask: Callable[[str], WebPage]) -> WebPage:
        """Asks for the URL, and for those that it redirects to."""
        for _ in range(MAX_REDIRECTS + 1):
            page = ask(url)
            if page.location is None:
                return page
            url = caches.as_linked(page.location.partition("#")[0])
        raise ModtoolError(phrase("forum.loop-acting" if self._is_acting else "forum.loop", page=self._name))

    def ask(
        self, url: str, headers: Headers = None, method: str = "GET", fields: Fields = (), *, with_body: bool = True
    ) -> WebPage:
        """Makes one request, and gives its answer whatever the status."""
        if not same_site(url, self.home):
            code = "forum.other-host-acting" if self._is_acting else "forum.other-host"
            raise ModtoolError(phrase(code, page=self._name, host=_host(url)))
        if self.home.startswith("https:"):  # cookies never go back to plain HTTP
            url = "https:" + url.partition(":")[2]
        if not is_loopback(self.home):
            time.sleep(max(0, self._asked + PACE_SECONDS - time.monotonic()))
        self._asked = time.monotonic()
        if is_writing := method != "GET":
            if self.before_posting:
                self.before_posting()
            self.posts_made += 1
        silence = MAX_PAGE_SECONDS if is_writing else MAX_SILENCE_SECONDS
        request = partial(self._http.request, method, url, data=list(fields), headers=headers, timeout=silence)
        with self._login.lent_to(self._http, url) if self._login else nullcontext():
            end = time.monotonic() + self._seconds_left
            exchange = partial(self._exchange, request, url, end, with_body)
            try:
                # A write is never left behind in a thread, where it could go out after it had been given up.
                return exchange() if is_writing else finish_by(end, exchange)
            except TimeIsUp:
                raise Outage(f"{self._name} took over {MAX_PAGE_SECONDS:.0f} seconds. Try again later.") from None
            finally:
                self._seconds_left = end - time.monotonic()
                if self._is_acting:  # an idle connection may be dropped, and a write gets no second try
                    self.close()

    def _exchange(self, request: Callable[..., requests.Response], url: str, end: float, with_body: bool) -> WebPage:
        name, asked = self._name, self.clock.computer()
        try:
            with request(stream=True, allow_redirects=False) as response:
                self.clock.hear(url, asked, response.status_code, response.headers, is_public=not self._is_acting)
                text = self._text(response, end) if with_body and not response.is_redirect else ""
        # The libraries' own messages can hold a URL's session id or a cookie, so none is shown.
        except requests.exceptions.SSLError:
            raise ModtoolError(f"There is no secure connection to {name}. Does a browser warn of it too?") from None
        except requests.Timeout:
            raise PassingFault(f"{name} did not answer in time") from None
        except ValueError:
            raise self._unusable(f"{name} is not a usable web address.") from None
        except (OSError, HTTPError) as error:
            if error.args and isinstance(getattr(error.args[0], "reason", None), NewConnectionError):
                raise NobodyThere(f"{name} cannot be reached. Check the address and your connection") from None
            raise PassingFault(f"{name} cannot be reached, or dropped the connection") from None
        date = header_seconds(response.headers.get("Date", ""))
        self.forum_time = datetime.fromtimestamp(date, UTC) if date else self.clock.computer()
        return WebPage(url, response.status_code, text, self.forum_time, response.headers)

    def _text(self, response: requests.Response, end: float) -> str:
        data = bytearray()
        while chunk := response.raw.read1(1 << 16, decode_content=True):
            data += chunk
            if len(data) > MAX_PAGE_BYTES:
                raise self._unusable(f"{self._name} is over the limit of {MAX_PAGE_BYTES // 10**6} MB a page.")
            if time.monotonic() > end:
                raise TimeIsUp
        # Where the header names none, requests assumes Latin-1, which would overrule the page's own word.
        names_charset = "charset" in response.headers.get("Content-Type", "").lower()
        return page_text(bytes(data), response.encoding if names_charset else None)

    def _unusable(self, message: str) -> ModtoolError:
        """A reader has been given a wrong address. An account's forum has worked before, so it is waited for."""
        return Outage(message) if self._is_acting else ModtoolError(message)

    def check(self, page: WebPage) -> None:
        """Raises if the answer is a bot challenge, or says that the forum is busy or broken."""
        status = page.status
        if page.headers.get("cf-mitigated") == "challenge" or (status != 200 and login_walls.is_challenge(page.text)):
            raise login_walls.challenge(self._name, is_acting=self._is_acting)
        if status >= 500 or (status in (408, 429) and not (self._is_acting and page.data)):  # JSON is a flood limit
            after = page.headers.get("Retry-After", "").strip()
            wait = (
                float(after[:9]) if after.isdecimal() else max(0, (header_seconds(after) or 0) - page.date.timestamp())
            )
            raise PassingFault(f"{self._name} is busy or broken (HTTP {status})", wait)

    def _whole(self, page: WebPage) -> WebPage:
        self.check(page)
        # Half a list would pass for a list without the PM that is looked for.
        if page.status == 200 and not page.text.lstrip().startswith(("[", "<?xml")) and is_cut_short(page.text):
            raise PassingFault(f"A page of {self.home} arrived cut short")
        return page


def ask_the_time(url: str, clock: ForumClock) -> None:
    """Lets the clock hear the forum's Date, in one short try as a guest. The page itself is not fetched."""
    with closing(Client(url.strip(), clock)) as client, suppress(ModtoolError):
        client.begin(url, _CLOCK_SECONDS)
        client.ask(caches.never_asked(client.home.partition("#")[0]), with_body=False)


def _host(url: str) -> str:
    return "".join(filter(str.isprintable, url.partition("//")[2].partition("/")[0].partition("?")[0][:100]))


def finish_by(end: float, work: Callable[[], WebPage]) -> WebPage:
    """Gives the work's result, or raises TimeIsUp at `end` (by `time.monotonic`) and leaves the work behind."""
    # A socket's own timeout is no such limit, since it starts again with every byte.
    future: Future[WebPage] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()  # an executor's thread would keep the program from ending
    while not future.done():
        if time.monotonic() > end:
            raise TimeIsUp
        wait([future], _LOOK_SECONDS)
    return future.result()
