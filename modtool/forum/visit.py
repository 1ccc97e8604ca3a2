"""One command's dealings with one thread: requests, progress, and saving as it goes."""

import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import click

from modtool.errors import ModtoolError
from modtool.forum import store
from modtool.forum.addresses import Address
from modtool.forum.client import Client
from modtool.forum.page import Clock, Page
from modtool.forum.parse import parse_page
from modtool.forum.store import Kept

_LONG_FETCH = 4  # requests


@dataclass
class Visit:
    client: Client
    fresh: set[str] = field(default_factory=set)  # ids of the posts that this command has fetched
    notes: list[str] = field(default_factory=list)
    _next_save: float = 0.0
    _bar: Any = None
    _open: ExitStack = field(default_factory=ExitStack)

    def page(self, url: str, name: str) -> tuple[Page, float]:
        """The page, and the forum's time when it was read."""
        answer = self.client.get(url, name)
        self._next_save = self._next_save or time.monotonic() + 1
        return parse_page(answer.text, name, answer.url, Clock(answer.date, exact=True)), answer.date

    def progress(self, left: int) -> None:
        """One more request is done, and about `left` remain."""
        if self._bar:
            self._bar.length = self._bar.pos + 1 + left
            self._bar.update(1)
        elif left >= _LONG_FETCH and sys.stderr.isatty():
            bar = click.progressbar(length=left, label="Reading the thread", file=sys.stderr, show_pos=True)
            self._bar = self._open.enter_context(bar)

    @property
    def save_is_due(self) -> bool:
        return time.monotonic() > self._next_save

    def save(self, kept: Kept) -> None:
        started = time.monotonic()
        try:
            store.save(kept)
        except ModtoolError:
            self._cannot_store()
        # However long the thread, saving takes a small share of the time.
        self._next_save = time.monotonic() + max(1, 30 * (time.monotonic() - started))

    def save_link(self, url: str, address: Address) -> None:
        try:
            store.save_link(url, address)
        except ModtoolError:
            self._cannot_store()

    def _cannot_store(self) -> None:
        self.notes.append(
            f"Cannot keep the posts in {store.folder()}, so the next count will fetch them again and miss edits. "
            "Set MODTOOL_CACHE_DIR to a folder that you can write in."
        )

    def close(self) -> None:
        self._open.close()
        self._bar = None
        self.client.close()
