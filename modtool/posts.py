"""A thread's posts, as every layer above the forum reader sees them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TypeVar

from modtool.order import REST_OF_THE_MINUTE, When
from modtool.phrasebook import Phrase

MAX_GAPS_LISTED = 8
MAX_CACHE_AGE = timedelta(minutes=1)
FRESH = timedelta(minutes=10)  # for so long, a page from the moderator's browser passes for the forum's own

Key = TypeVar("Key")
Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Post:
    number: int
    id: str
    author: str
    time: datetime | None
    html: str
    url: str | None = None
    edited: bool = False  # the forum shows an edit mark
    time_slack: timedelta = timedelta(0)  # how far off `time` may be: an unknown zone, "3 hours ago"
    author_id: str = ""  # the forum's id of the author's account, where the page shows it
    to_the_minute: bool = False  # the forum shows no seconds
    generated: tuple[str, ...] = field(default=(), compare=False)  # the texts of modtool's own that it may hold
    taken_back: tuple[str, ...] = field(default=(), compare=False)  # those that a later post has corrected

    @property
    def when(self) -> When:
        """When it was first posted."""
        when = When.around(self.time, self.time_slack)
        return When(when.earliest, when.latest + REST_OF_THE_MINUTE) if self.to_the_minute else when


@dataclass(frozen=True)
class Revision:
    """A post that changed after it was first seen. `after` is None when it was deleted."""

    before: Post
    after: Post | None


@dataclass(frozen=True)
class Sighting:
    """What an edited or merged post said at the first look that found those votes in it."""

    html: str
    seen_by: datetime


@dataclass(frozen=True)
class Loading:
    """When the moderator's browser loaded a post, and where it can do so again."""

    first: datetime
    latest: datetime
    unit: str  # "page", or "post" where the thread scrolls without end
    place: int  # the number of that page or post
    link: str | None


@dataclass(frozen=True)
class Gap:
    """The numbers of posts that could not be read, though the players may see them."""

    first: int
    last: int

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"


def listed(gaps: Sequence[Gap]) -> str:
    more = f" and {len(gaps) - MAX_GAPS_LISTED} more" if len(gaps) > MAX_GAPS_LISTED else ""
    return ", ".join(map(str, gaps[:MAX_GAPS_LISTED])) + more


@dataclass(frozen=True)
class Thread:
    posts: tuple[Post, ...]  # in order, with no page missing between the first and the last
    source: str  # the thread's first page without a session id, or the file or folder
    engine: str | None = None  # None for a .jsonl file
    title: str | None = None
    read_at: datetime | None = None  # when the forum was last known to hold just these posts; None for files
    revisions: tuple[Revision, ...] = ()
    time_advice: Phrase | None = None  # why times have slack, and the setting that removes it
    notes: tuple[Phrase, ...] = ()  # warnings for the moderator
    gaps: tuple[Gap, ...] = ()
    cache_age: timedelta = timedelta(0)  # how old the oldest page may be, where a cache answered for the forum
    is_offline: bool = False  # the forum was not asked
    stored_until: int | None = None  # the last post that was taken from the store and not read again
    sightings: Mapping[str, Sequence[Sighting]] = field(default_factory=dict)  # by post id, oldest first
    is_saved: bool = False  # it is made of pages from a browser
    loadings: Mapping[str, Loading] = field(default_factory=dict)  # by post id, where the bookmarklet brought pages

    @property
    def may_have_gone_on(self) -> bool:
        """Whether the forum may have later posts than these."""
        return self.is_saved or self.is_offline or self.cache_age > MAX_CACHE_AGE


def grouped(pairs: Iterable[tuple[Key, Item]]) -> dict[Key, list[Item]]:
    """The items under each key, in order: posts by their author, say."""
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return dict(groups)
