"""A thread's posts, as every layer above the forum reader sees them."""

from dataclasses import dataclass
from datetime import datetime, timedelta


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


@dataclass(frozen=True)
class Revision:
    """A post that changed after it was first seen. `after` is None when it was deleted."""

    before: Post
    after: Post | None


@dataclass(frozen=True)
class Thread:
    posts: tuple[Post, ...]  # in order, with no page missing between the first and the last
    source: str  # the thread's first page without a session id, or the file or folder
    engine: str | None = None  # None for a .jsonl file
    title: str | None = None
    read_at: datetime | None = None  # when the forum was last known to hold just these posts; None for files
    revisions: tuple[Revision, ...] = ()
    time_advice: str | None = None  # why times have slack, and the setting that removes it
    notes: tuple[str, ...] = ()  # warnings for the moderator
