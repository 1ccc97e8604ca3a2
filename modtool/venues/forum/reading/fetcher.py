"""Fetching a thread's page: past any cache, with further tries after a passing fault."""

import time
from functools import partial

from modtool.errors import ModtoolError
from modtool.phrasebook import phrase
from modtool.progress import Progress
from modtool.venues.forum import caches, login_walls
from modtool.venues.forum.addresses import is_loopback
from modtool.venues.forum.client import Client, PassingFault
from modtool.venues.forum.engines import marked_engines
from modtool.venues.forum.reading.parse import is_cut_short
from modtool.venues.forum.web_page import WebPage

MAX_WAIT_SECONDS = 60.0
_PAUSES = (0, 4, 8)  # seconds before each further try
_NOTICEABLE_SECONDS = 5
_REFUSALS = (400, 403, 404)  # how a server may answer a parameter that it does not know


class NotFound(ModtoolError):
    pass


class Fetcher:
    def __init__(self, client: Client, progress: Progress) -> None:
        self.client = client
        self._progress = progress
        self._takes_new_urls = True

    def get(self, url: str, name: str, may_be_missing: bool) -> WebPage:
        """The whole page, or an error. `name` is what messages call it."""
        self.client.begin(name)
        for pause in _PAUSES:
            try:
                return self._try(url, name, may_be_missing)
            except PassingFault as fault:
                if fault.wait > MAX_WAIT_SECONDS:
                    raise
                if fault.wait > _NOTICEABLE_SECONDS:
                    self._progress.wait(f"The forum asks for a pause of {fault.wait:.0f} seconds.")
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
