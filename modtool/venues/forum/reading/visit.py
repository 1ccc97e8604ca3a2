"""One job's dealings with one thread: requests, progress, and saving as it goes."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from modtool.errors import ModtoolError, Outage
from modtool.phrasebook import Phrase, phrase
from modtool.progress import Progress
from modtool.venues.forum import caches, login_walls
from modtool.venues.forum.accounts import renew_session
from modtool.venues.forum.addresses import Address, without_session
from modtool.venues.forum.cookies import passes_a_challenge
from modtool.venues.forum.reading import store
from modtool.venues.forum.reading.fetcher import Fetcher
from modtool.venues.forum.reading.page import Page, PageClock
from modtool.venues.forum.reading.parse import parse_page
from modtool.venues.forum.reading.store import StoredThread

_CLOCK_SLACK_SECONDS = 60  # between the servers of one forum


@dataclass
class Visit:
    fetcher: Fetcher
    progress: Progress
    notes: list[Phrase]
    cookies: Path | None = None
    fresh: set[str] = field(default_factory=set)  # ids of the posts that this job has fetched
    _has_renewed: bool = False
    _next_save: float = 0.0
    _oldest: int = 0  # the greatest age that a page has admitted
    _clocks: list[float] = field(default_factory=list)  # each page's date, less our own time

    def page(self, url: str, name: str, *, may_be_missing: bool = False) -> tuple[Page, float]:
        """The page, and the forum's time when it was read."""
        try:
            answer = self.fetcher.get(url, name, may_be_missing)
            date, age = answer.date.timestamp(), caches.age_of(answer.headers)
            page = parse_page(answer.text, name, without_session(answer.url), PageClock(date, age < 60))
        except login_walls.LoginWall:
            if self.cookies:
                raise login_walls.turned_down(name, self.cookies) from None
            if self._has_renewed or not renew_session(url):
                raise
            self._has_renewed = True
            return self.page(url, name, may_be_missing=may_be_missing)
        if page.is_cut_short:
            raise Outage(f"Cannot read {name}: the page arrives cut short. Try again in a moment.")
        if self.cookies and page.is_guest_view:
            self._as_a_guest(self.cookies, url, name)
        self._note_age(date, age)
        self._next_save = self._next_save or time.monotonic() + 1
        return page, date

    def _as_a_guest(self, cookies: Path, url: str, name: str) -> None:
        if not passes_a_challenge(cookies, url):
            raise login_walls.turned_down(name, cookies)
        self.notes.append(phrase("forum.read-as-guest", file=cookies))

    def _note_age(self, date: float, age: int) -> None:
        self._oldest = max(self._oldest, age)
        clocks = [*self._clocks, date - time.monotonic()]
        self._clocks = [min(clocks), max(clocks)]

    @property
    def cache_age(self) -> float:
        """How old the oldest page may be. A cache that sends no Age still gives itself away by an old Date."""
        behind = self._clocks[1] - self._clocks[0] if self._clocks else 0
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

    def save_link(self, url: str, address: Address) -> None:
        try:
            store.save_link(url, address)
        except ModtoolError:
            self.notes.append(phrase("forum.cannot-store", folder=store.folder()))

    def close(self) -> None:
        self.progress.finish()
        self.fetcher.client.close()
