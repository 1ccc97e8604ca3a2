"""One job's dealings with one thread: requests past any cache, further tries, progress, and saving as it goes."""

import time
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from modtool.errors import ModtoolError, Outage
from modtool.phrasebook import Phrase, phrase
from modtool.progress import Progress
from modtool.venues.forum import caches, login_walls
from modtool.venues.forum.accounts import renew_session
from modtool.venues.forum.addresses import Address, is_loopback, without_session
from modtool.venues.forum.client import Client, PassingFault
from modtool.venues.forum.cookies import passes_a_challenge
from modtool.venues.forum.engines import marked_engines
from modtool.venues.forum.reading import store
from modtool.venues.forum.reading.page import Page, PageClock
from modtool.venues.forum.reading.parse import is_cut_short, parse_page
from modtool.venues.forum.reading.store import PostRange, StoredThread
from modtool.venues.forum.web_page import WebPage

_CLOCK_SLACK_SECONDS = 60  # between the servers of one forum
MAX_WAIT_SECONDS = 60.0
_PAUSES = (0, 4, 8)  # seconds before each further try
_NOTICEABLE_SECONDS = 5
_REFUSALS = (400, 403, 404)  # how a server may answer a parameter that it does not know


class NotFound(ModtoolError):
    pass


@dataclass
class Visit:
    client: Client
    progress: Progress
    notes: list[Phrase]
    cookies: Path | None = None
    fresh: set[str] = field(default_factory=set)  # ids of the posts that this job has fetched
    _takes_new_urls: bool = True
    may_log_in: bool = True
    _has_renewed: bool = False
    _next_save: float = 0.0
    _oldest: int = 0  # the greatest age that a page has admitted
    _clocks: list[float] = field(default_factory=list)  # each page's date, less our own time

    def page(self, url: str, name: str, *, may_be_missing: bool = False) -> Page:
        """The page at that URL. `name` is what messages call it."""
        try:
            answer = self._fetch(url, name, may_be_missing)
            date, age = answer.date.timestamp(), caches.age_of(answer.headers)
            page = parse_page(answer.text, name, without_session(answer.url), PageClock(date, age < 60))
        except login_walls.LoginWall:
            if self.cookies:
                raise login_walls.turned_down(name, self.cookies) from None
            if self._has_renewed or not self.may_log_in or not renew_session(url):
                raise
            self._has_renewed = True
            return self.page(url, name, may_be_missing=may_be_missing)
        if page.is_cut_short:
            raise Outage(f"Cannot read {name}: the page arrives cut short. Try again in a moment.")
        if self.cookies and page.is_guest_view:
            if not passes_a_challenge(self.cookies, url):
                raise login_walls.turned_down(name, self.cookies)
            self.notes.append(phrase("forum.read-as-guest", file=self.cookies))
        self._oldest = max(self._oldest, age)
        self._clocks.append(date - time.monotonic())
        self._next_save = self._next_save or time.monotonic() + 1
        return replace(page, read_at=date)

    def _fetch(self, url: str, name: str, may_be_missing: bool) -> WebPage:
        self.client.begin(name)
        for pause in _PAUSES:
            try:
                return self._try(url, name, may_be_missing)
            except PassingFault as fault:
                if fault.wait > MAX_WAIT_SECONDS:
                    raise
                if fault.wait > _NOTICEABLE_SECONDS:
                    self.progress.wait(f"The forum asks for a pause of {fault.wait:.0f} seconds.")
                time.sleep(fault.wait or (pause / 200 if is_loopback(url) else pause))
        return self._try(url, name, may_be_missing)

    def _try(self, url: str, name: str, may_be_missing: bool) -> WebPage:
        page = self.client.follow(url, partial(self._ask_past_caches, set(), may_be_missing))
        self.client.check(page)
        status, text = page.status, page.text
        if status in (401, 403) or page.headers.get("Discourse-Logged-Out"):
            raise login_walls.login_wall(name if status == 200 else f"{name} (HTTP {status})")
        if status in (404, 410):
            raise NotFound(phrase("forum.not-found", page=name, status=status))
        if status != 200:
            raise ModtoolError(f"Cannot read {name}: the forum answered HTTP {status}. Check the address.")
        # A cut page comes with a good status when it is the forum's own script that died.
        if is_cut_short(text) and (not text.strip() or text.lstrip()[0] == "{" or any(marked_engines(text))):
            raise PassingFault(f"Cannot read {name}: the page arrives cut short")
        return page

    def _ask_past_caches(self, asked: set[str], may_be_missing: bool, url: str) -> WebPage:
        if url in asked or not self._takes_new_urls:  # a forum may redirect only to take our parameter off
            return self.client.ask(url)
        asked.add(url)
        page = self.client.ask(caches.never_asked(url))
        if page.status in _REFUSALS and not (may_be_missing and page.status == 404):
            page = self.client.ask(url)
            self._takes_new_urls = page.status in _REFUSALS
        return page

    @property
    def cache_age(self) -> float:
        """How old the oldest page may be. A cache that sends no Age still gives itself away by an old Date."""
        behind = max(self._clocks) - min(self._clocks) if self._clocks else 0
        return max(self._oldest, behind if behind > _CLOCK_SLACK_SECONDS else 0)

    def step(self, left: int) -> None:
        """Reports that one more request is done, and about `left` remain."""
        self.progress.step("Reading the thread", left)

    @property
    def save_is_due(self) -> bool:
        return time.monotonic() > self._next_save

    def save(self, stored: StoredThread) -> None:
        if self.cache_age:  # a post can fall between an old page and a new one, and a recount would never find it
            return
        started = time.monotonic()
        try:
            store.save(stored)
        except ModtoolError:
            self.notes.append(phrase("forum.cannot-store", folder=store.folder()))
        # However long the thread, saving takes a small share of the time.
        self._next_save = time.monotonic() + max(1, 30 * (time.monotonic() - started))

    def save_part(self, stored: StoredThread, part: PostRange) -> None:
        """Keeps what has been read so far, in case the job is cut short."""
        if part.entries:
            self.save(replace(stored, ranges=(*stored.ranges, part)))

    def save_link(self, url: str, address: Address) -> None:
        try:
            store.save_link(url, address)
        except ModtoolError:
            self.notes.append(phrase("forum.cannot-store", folder=store.folder()))

    def close(self) -> None:
        self.progress.finish()
        self.client.close()
