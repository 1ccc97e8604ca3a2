"""The first version of every post, kept beside the game file, since the forum cannot give it again.

Every post is kept, and not only the changed ones: the cache may be deleted before a post is edited.
SQLite writes atomically, makes a second process wait, and lets a long thread be compared without loading it.
docs/formats.md describes the format.
"""

import json
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from bs4 import BeautifulSoup

from modtool.venues.forum.reading.page import PagePost
from modtool.venues.forum.reading.store import PostRange, StoredThread, file_stem, post_from_row

FORMAT = 1
_LOCK_SECONDS = 30
_CREATE = "CREATE TABLE IF NOT EXISTS posts (id TEXT PRIMARY KEY, seen_at REAL, details TEXT, html BLOB)"
# The parts of a post that the forum draws anew for every view, so that a change in them is no edit.
_REDRAWN = ", ".join(
    [
        ".countdown",  # MafiaScum
        "time",
        "blockquote cite",  # "5 minutes ago" or "Today" above a quote: MyBB, phpBB, SMF 2.1
        ".quoteheader",  # SMF 2.0
        ".ipsQuote_citation",
        ".inline-attachment dd",  # phpBB's "Viewed 12 times"
    ]
)


def path_of(folder: Path, stored: StoredThread) -> Path:
    return folder / f"{file_stem(stored.address.key)}.v{FORMAT}.sqlite"


def record(path: Path, stored: StoredThread) -> None:
    """Adds the posts that the file does not have. A post that it has is never changed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _connect(path) as database, database:
        database.execute(_CREATE)
        known = {post_id for (post_id,) in database.execute("SELECT id FROM posts")}
        oldest_first = [*stored.originals.values(), *stored.posts()]
        unknown = [post for post in oldest_first if post.id not in known and post.html is not None]
        database.executemany("INSERT OR IGNORE INTO posts VALUES (?, ?, ?, ?)", map(_row, unknown))


def with_first_versions(path: Path, stored: StoredThread, wanted: PostRange, looked_at: float) -> StoredThread:
    """The thread, with the changes that the file proves. `looked_at` is when the forum was asked for its last page."""
    current = {post.id: post for post in stored.posts()}
    originals = dict(stored.originals)
    deleted = set(stored.deleted)
    first, last = wanted.entries[0], wanted.entries[-1]
    least_id = int(first.id) if first.number > stored.engine.first_number else 0
    with _connect(path) as database:
        for post_id, seen_at, details, html in database.execute("SELECT id, seen_at, details, html FROM posts"):
            post = current.get(post_id)
            is_newer = seen_at > looked_at and int(post_id) > int(last.id)  # another moderator has looked since
            if post is None and (is_newer or int(post_id) < least_id):
                continue
            if post is None or post.html is None:
                deleted.add(post_id)
            elif html == _html_bytes(post) and post_id not in originals:
                continue
            originals[post_id] = _post(details, html)
    return replace(stored, originals=originals, deleted=frozenset(deleted))


def _connect(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, timeout=_LOCK_SECONDS))


def _html_bytes(post: PagePost) -> bytes:
    """The post's HTML as bytes, since a forum's JSON may hold half of an emoji, which SQLite refuses as text."""
    return (post.html or "").encode(errors="surrogatepass")


def _row(post: PagePost) -> tuple[str, float, str, bytes]:
    details = json.dumps(post._replace(html=None))
    return post.id, time.time(), details, _html_bytes(post)


def _post(details: str, html: bytes) -> PagePost:
    post = post_from_row(json.loads(details))
    return post._replace(html=html.decode(errors="surrogatepass"))


def is_edit(before: PagePost, after: PagePost) -> bool:
    return _as_written(before.html or "") != _as_written(after.html or "")


@lru_cache(maxsize=64)  # the host compares each version of the first post anew at every read
def _as_written(html: str) -> str:
    soup = BeautifulSoup(f"<div>{html.encode(errors='backslashreplace').decode()}</div>", "lxml")
    for tag in soup.select(_REDRAWN):
        tag.clear(decompose=False)
        tag.attrs = {}
    return soup.decode()
