"""A member's requests: paced, on the forum's own host, and each made once."""

import json
import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

import requests
from bs4 import Tag
from urllib3.exceptions import HTTPError

from modtool.errors import ModtoolError, Outage
from modtool.venues.forum import client, login_walls
from modtool.venues.forum.accounts.sessions import ForumSession
from modtool.venues.forum.addresses import is_loopback
from modtool.venues.forum.clock import ForumClock, computer_time, http_seconds
from modtool.venues.forum.lookups import text_of
from modtool.venues.forum.reading.parse import MAX_PAGE_BYTES, _soup, is_cut_short, page_text

PASTE_ROUTE = "You can still post and send by hand: leave out --send, and paste the texts that modtool writes."
MAX_QUOTED = 300


@dataclass(frozen=True, repr=False)
class WebPage:
    url: str
    status: int
    text: str
    date: datetime  # by the forum's clock
    location: str | None = None  # where a redirect that was not followed leads

    @cached_property
    def soup(self) -> Tag:
        return _soup(self.text, "The forum's page")

    @cached_property
    def data(self) -> dict[str, Any]:
        """The answer as JSON; empty if it is anything else."""
        try:
            return dict(json.loads(self.text))
        except (ValueError, TypeError, RecursionError):
            return {}

    @property
    def leads_to(self) -> str | None:
        """By a redirect, or by a notice that moves on after a moment."""
        refresh = self.soup.select_one("head meta[http-equiv=refresh i]")
        found = refresh and re.search(r"(?i)url=\s*(\S+)", str(refresh.get("content")))
        return self.location or (self.resolve(found[1]) if found else None)

    def resolve(self, link: str) -> str:
        try:
            return urljoin(self.url, link)
        except ValueError:
            return ""

    def link(self, selector: str) -> str | None:
        tag = self.soup.select_one(selector)
        return self.resolve(str(tag.get("href", ""))) if tag else None

    def says(self, *selectors: str) -> str:
        """The first visible text at one of these, fit to be quoted in a message."""
        tags = (tag for selector in selectors for tag in self.soup.select(selector))
        shown = (tag for tag in tags if not re.search(r"display: ?none", str(tag.get("style"))))
        texts = (" ".join(tag.get_text(" ").split()) for tag in shown if text_of(tag))
        return quotable(next(texts, ""))


@dataclass
class Connection:
    session: ForumSession
    clock: ForumClock = field(default_factory=lambda: ForumClock(computer_time))
    posts_made: int = 0
    forum_time: datetime | None = None  # of the last answer
    before_posting: Callable[[], None] | None = None  # called after every wait, and may raise
    _asked: float = float("-inf")
    _http: requests.Session = field(default_factory=client._Session)

    @property
    def root(self) -> str:
        return self.session.login.root

    def get(self, link: str, headers: Mapping[str, str] | None = None) -> WebPage:
        """`link` may be relative to the forum's front."""
        return self.follow(self._ask("GET", urljoin(self.root, link), None, headers), headers)

    def post(
        self,
        link: str,
        fields: Sequence[tuple[str, str]],
        headers: Mapping[str, str] | None = None,
        method: str = "POST",
    ) -> WebPage:
        """A redirect is not followed, so that nothing is ever sent a second time or anywhere else."""
        return self._ask(method, urljoin(self.root, link), fields, headers)

    def follow(self, page: WebPage, headers: Mapping[str, str] | None = None) -> WebPage:
        for _ in range(client.MAX_REDIRECTS):
            if page.location is None:
                return page
            page = self._ask("GET", page.location, None, headers)
        raise ModtoolError(f"{self.root} redirects in a loop. {PASTE_ROUTE}")

    def _ask(
        self, method: str, url: str, fields: Sequence[tuple[str, str]] | None, headers: Mapping[str, str] | None
    ) -> WebPage:
        if self.root.startswith("https:"):
            url = re.sub(r"^http:", "https:", url)
        if not self.session.may_go_to(url):
            raise ModtoolError(
                f"{self.root} leads to another host, where modtool takes no password and no session. "
                f"If the forum has moved, log in at its new address. {PASTE_ROUTE}"
            )
        self._keep_pace()
        if method != "GET" and self.before_posting:
            self.before_posting()
        self.posts_made += method != "GET"
        sent_headers = {"User-Agent": client.USER_AGENT, "Cache-Control": "no-cache", **(headers or {})}
        try:
            with self.session.lent_to(self._http, url), self._http:
                asked = self.clock.computer()
                response = self._http.request(
                    method,
                    url,
                    data=list(fields or ()),
                    headers=sent_headers,
                    stream=True,
                    allow_redirects=False,
                    timeout=client.MAX_SILENCE_SECONDS if method == "GET" else client.MAX_PAGE_SECONDS,
                )
                with response:
                    self.clock.hear(url, asked, response.status_code, response.headers, is_public=False)
                    data = self._body(response)
        # The libraries' own messages can hold a session id or a cookie, so none is shown.
        except requests.exceptions.SSLError:
            raise ModtoolError(f"There is no secure connection to {self.root}. Does a browser warn too?") from None
        except (OSError, HTTPError, ValueError):
            raise Outage(f"{self.root} cannot be reached, or did not answer. Try again in a moment.") from None
        return self._page(url, response, data)

    def _keep_pace(self) -> None:
        self._http.trust_env = not is_loopback(self.root)
        if not is_loopback(self.root):
            time.sleep(max(0, self._asked + client.PACE_SECONDS - time.monotonic()))
        self._asked = time.monotonic()

    def _body(self, response: requests.Response) -> bytes:
        data = bytearray()
        while not response.is_redirect and (chunk := response.raw.read1(1 << 16, decode_content=True)):
            data += chunk
            if len(data) > MAX_PAGE_BYTES or time.monotonic() - self._asked > client.MAX_PAGE_SECONDS:
                raise Outage(f"A page of {self.root} is too large or too slow. Try again later.")
        return bytes(data)

    def _page(self, url: str, response: requests.Response, data: bytes) -> WebPage:
        status, text = response.status_code, page_text(data, client._charset(response))
        date = http_seconds(response.headers.get("Date", ""))
        self.forum_time = datetime.fromtimestamp(date, UTC) if date else self.clock.computer()
        page = WebPage(url, status, text, self.forum_time)
        if response.is_redirect:
            return WebPage(url, status, "", page.date, page.resolve(response.headers["Location"]))
        if response.headers.get("cf-mitigated") == "challenge" or (status != 200 and login_walls.is_challenge(text)):
            raise challenge(self.root)
        if status >= 500 or (status in (408, 429) and not page.data):
            raise Outage(f"{self.root} is busy or broken (HTTP {status}). Try again in a moment.")
        # Half a list would pass for a list without the PM that is looked for.
        if status == 200 and not text.lstrip().startswith(("[", "<?xml")) and is_cut_short(text):
            raise Outage(f"A page of {self.root} arrived cut short. Try again in a moment.")
        return page


def challenge(root: str) -> ModtoolError:
    return ModtoolError(f"{root} is behind a bot challenge, which only a browser can pass. {PASTE_ROUTE}")


def quotable(text: str) -> str:
    return "".join(filter(str.isprintable, text[:MAX_QUOTED]))
