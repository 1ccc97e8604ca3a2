"""The values of reading a thread: how much of it is wanted, and what one page says before its times are worked out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from modtool.venues.forum.addresses import Address
from modtool.venues.forum.engines.engine import Engine

UNNUMBERED = -1
UNKNOWN_AUTHOR = "(unknown)"


@dataclass(frozen=True)
class Reading:
    since_number: int | None = None  # the day's first post: earlier pages are not needed
    since_id: str | None = None  # wins over the number; the post may have been deleted
    until_number: int | None = None  # later pages of a saved thread are not needed
    allow_gaps: bool = False  # a missing saved page is a note, not an error
    refresh: bool = False  # read every page again, from `since`
    offline: bool = False
    cookies: Path | None = None
    timezone: str | None = None
    date_order: str | None = None
    language: str | None = None

    def starts_by(self, number: int, post_id: str) -> bool:
        """Whether this post is at or before the first one wanted."""
        if self.since_id == post_id:
            return True
        by_number = self.since_number is not None and number <= self.since_number
        if self.since_id and self.since_id.isdecimal() and post_id.isdecimal():
            # Ids rise with time, which places a deleted post too.
            return int(post_id) < int(self.since_id) and (by_number or self.since_number is None)
        return by_number


class PageClock(NamedTuple):
    """What a page's written times are read against."""

    now: float  # when the page was made, in seconds since 1970
    exact: bool  # false when `now` is only the date of a saved file
    shown: str | None = None  # the forum's own clock, as text
    zone: str | None = None  # "Europe/Berlin" or "UTC+01:00"
    language: str | None = None


class PagePost(NamedTuple):
    """A post as the page gave it. A tuple, since the store loads thousands; its fields are the stored format."""

    number: int
    id: str
    author: str
    html: str | None  # None where the forum shows only that a post was here
    time: str | None  # ISO 8601 with an offset, or the text shown when there is a `clock`
    edited: bool = False
    clock: PageClock | None = None
    author_id: str = ""  # of the author's account, where the page shows it

    @property
    def is_withheld(self) -> bool:
        """Whether the players may see it though we do not. A post that is gone for them too keeps no author."""
        return self.html is None and bool(self.author)


@dataclass(frozen=True)
class Paging:
    number: int = 1
    last: int = 1
    size: int | None = None  # posts a page
    offset: int | None = None  # posts before this page, where its address says
    first_url: str | None = None
    sample_url: str | None = None  # a link to some later page, from which the others are made

    def url(self, engine: Engine, number: int) -> str | None:
        if not self.sample_url or not (mark := re.search(engine.page_mark, self.sample_url)):
            return None
        value = (number - 1) * (self.size or 0) if engine.offsets else number
        return f"{self.sample_url[: mark.start(1)]}{value}{self.sample_url[mark.end(1) :]}"


@dataclass(frozen=True)
class Page:
    engine: Engine
    entries: tuple[PagePost, ...]
    address: Address | None
    title: str | None
    paging: Paging = Paging()
    stream: tuple[str, ...] | None = None  # every post id of the thread, where the engine lists them
    is_cut_short: bool = False
    is_guest_view: bool = False
    least_posts: int = 0  # how many the thread is known to have, where there is no pager or list to say so
    read_at: float = 0  # by the forum's clock, if it has come from there
    is_handed: bool = False  # by the bookmarklet, and then `read_at` is when the browser loaded it

    @property
    def is_adrift(self) -> bool:
        """Whether nothing on the page says how many posts come before it."""
        paging = self.paging
        return 1 < paging.number == paging.last and not paging.size and self.entries[-1].number == UNNUMBERED

    def numbered(self, opener: str | None, size: int | None) -> list[PagePost]:
        """The entries with their numbers. An opening post repeated above a later page keeps the first number."""
        first, entries = self.engine.first_number, list(self.entries)
        size = self.paging.size or size or self.engine.usual_size
        pinned = []
        if self.paging.number > 1 and _is_pinned(entries, opener, size):
            pinned = [entries.pop(0)._replace(number=first)]
        if shown := next(((at, entry) for at, entry in enumerate(entries) if entry.number != UNNUMBERED), None):
            number = shown[1].number - shown[0]
        else:
            number = first + (self.paging.offset or (self.paging.number - 1) * size)
        for at, entry in enumerate(entries):
            entries[at] = entry if entry.number != UNNUMBERED else entry._replace(number=number)
            number = entries[at].number + 1
        return pinned + sorted(entries, key=lambda entry: entry.number)


def _is_pinned(entries: Sequence[PagePost], opener: str | None, size: int) -> bool:
    return entries[0].id == opener if opener else len(entries) == size + 1 and entries[0].number == UNNUMBERED


def joined(earlier: Sequence[PagePost], later: Sequence[PagePost]) -> list[PagePost]:
    """Two stretches of a thread as one. A post in both shows how far a deletion has moved the later numbers."""
    numbers = {entry.id: entry.number for entry in earlier}
    shared = [at for at, entry in enumerate(later) if entry.id in numbers]
    if not shared:
        return [*earlier, *later]
    last = later[shared[-1]]
    shift = numbers[last.id] - last.number
    return [*earlier, *(entry._replace(number=entry.number + shift) for entry in later[shared[-1] + 1 :])]
