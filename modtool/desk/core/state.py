"""What one running desk knows: its folder, its keys, and the little that it remembers between requests."""

import hmac
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any, Generic, TypeVar

from flask import current_app

from modtool.desk.core.hosting import DeskHost
from modtool.notes import Note
from modtool.venues import ForumClock

T = TypeVar("T")


class Recent(Generic[T]):
    """The values that were stored last, so that a desk left open for weeks does not grow."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, threading.Lock()
        self._values: OrderedDict[str, T] = OrderedDict()

    def put(self, key: str, value: T) -> None:
        with self._lock:
            self._values[key] = value
            self._values.move_to_end(key)
            if len(self._values) > self._most:
                self._values.popitem(last=False)

    def get(self, key: str) -> T | None:
        return self._values.get(key)

    def items(self) -> list[tuple[str, T]]:
        with self._lock:
            return list(self._values.items())

    def take(self, key: str) -> T | None:
        with self._lock:
            return self._values.pop(key, None)


@dataclass
class Desk:
    folder: Path
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    sleep: Callable[[float], None] = time.sleep
    key: str = field(default_factory=secrets.token_urlsafe)  # in the printed address
    cookie: str = field(default_factory=secrets.token_urlsafe)  # what the key is exchanged for
    token: str = field(default_factory=secrets.token_urlsafe)  # in every form
    closed: threading.Event = field(default_factory=threading.Event)
    showing: int = 1  # the number that asks for secrets. Hiding them moves it on.
    told: list[Note] = field(default_factory=list)  # for the top of the next page
    told_in_secret: Recent[list[Note]] = field(default_factory=lambda: Recent(100))  # by the page that was told
    hidden: Recent[str] = field(default_factory=lambda: Recent(1000))  # secret parts of pages
    opened: Recent[bool] = field(default_factory=lambda: Recent(1000))  # by the addresses of those that were shown
    versions: Recent[tuple[str, int]] = field(default_factory=lambda: Recent(100))  # game files, and bytes undone
    changes: dict[Path, list[tuple[int, str]]] = field(default_factory=dict)  # each version, from which look on
    previews: Recent[Any] = field(default_factory=lambda: Recent(30))
    looks: Recent[Any] = field(default_factory=lambda: Recent(3))  # each holds a thread's posts
    work: Recent[Any] = field(default_factory=lambda: Recent(30))
    reports: Recent[str] = field(default_factory=lambda: Recent(3))
    offered: Recent[str] = field(default_factory=lambda: Recent(100))  # threads' addresses, by their pages' folders
    handed: Recent[Any] = field(default_factory=lambda: Recent(10))  # pages that wait for a word, or why not kept
    hosts: dict[Path, DeskHost] = field(default_factory=dict)  # by game file
    unchecked: dict[tuple[Path, str, float], bool] = field(default_factory=dict)  # by dawn: may its results wait?
    _editions: dict[str, dict[str, int]] = field(default_factory=dict)
    _numbers: Iterator[int] = field(default_factory=count)

    def __post_init__(self) -> None:
        self.now = ForumClock.of(self.now)  # one for all pages, or each would have to ask the forum for the time

    def digest(self, text: str) -> str:
        """A name for a text. It differs as the text does, so one that stands in a page is never made of a secret."""
        return hmac.new(self.cookie.encode(), text.encode(errors="replace"), "sha256").hexdigest()[:32]

    def next_number(self) -> int:
        return next(self._numbers)

    def ticket(self) -> str:
        """A name that has not been given before."""
        return self.digest(f"ticket {self.next_number()}")

    def edition(self, place: str, content: object) -> str:
        """A name for what is now at a place. It tells only how many other things have been seen there."""
        seen = self._editions.setdefault(place, {})
        return self.digest(f"{place} {seen.setdefault(self.digest(repr(content)), len(seen))}")


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found
