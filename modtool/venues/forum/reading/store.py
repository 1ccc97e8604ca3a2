"""The posts already fetched, one file a thread. docs/formats.md describes the format."""

import hashlib
import json
import os
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

from platformdirs import user_cache_dir

from modtool.files import write_file
from modtool.venues.forum.addresses import Address, thread_key
from modtool.venues.forum.engines import ENGINES
from modtool.venues.forum.engines.engine import Engine
from modtool.venues.forum.reading.page import PageClock, PagePost, Paging, Reading

FORMAT = 1


@dataclass(frozen=True)
class PostRange:
    """Posts with none missing between them."""

    entries: Sequence[PagePost]
    read_at: float | None  # when its last post was the thread's last; None once it no longer reaches the end


@dataclass(frozen=True)
class StoredThread:
    engine: Engine
    address: Address
    title: str | None
    opener: str | None = None  # the id of the thread's first post
    paging: Paging = field(default_factory=Paging)  # of the last page
    ranges: tuple[PostRange, ...] = ()  # oldest first
    originals: dict[str, PagePost] = field(default_factory=dict)  # edited and deleted posts, as first seen
    deleted: frozenset[str] = frozenset()

    def posts(self) -> Iterator[PagePost]:
        return chain.from_iterable(posts.entries for posts in self.ranges)

    def reaches(self, first: PagePost, reading: Reading) -> bool:
        """Whether posts that begin with `first` reach as far back as the reading asks."""
        return first.number <= self.engine.first_number or reading.starts_by(first.number, first.id)

    def settled(self, latest: PostRange, listed: Sequence[str] | None = None) -> "StoredThread":
        """The thread with `latest` as the truth from its first post on. `listed` is every id, if they are known."""
        current = {entry.id: entry for entry in latest.entries}
        earlier = [self._part_before(old, latest, listed) for old in self.ranges]
        untouched = {entry.id for part in earlier for entry in part}
        originals = dict(self.originals)
        for entry in self.posts():
            html_now = current[entry.id].html if entry.id in current else None
            if entry.id not in untouched and entry.html not in (None, html_now):
                originals.setdefault(entry.id, entry)
        changed = self.deleted | (originals.keys() - untouched)
        deleted = frozenset(post_id for post_id in changed if post_id not in current or current[post_id].html is None)
        ranges = [PostRange(part, None) for part in earlier if part]
        return replace(self, ranges=(*ranges, latest), originals=originals, deleted=deleted)

    def _part_before(self, old: PostRange, latest: PostRange, listed: Sequence[str] | None) -> list[PagePost]:
        """The posts of an older range that `latest` does not reach back to."""
        read_again = {entry.id for entry in latest.entries}
        if listed:
            unread = set(listed) - read_again
            return [entry for entry in old.entries if entry.id in unread]
        start = latest.entries[0]
        if start.number <= self.engine.first_number:
            return []
        leading = takewhile(lambda entry: entry.id not in read_again, old.entries)
        return [entry for entry in leading if int(entry.id) < int(start.id)]

    def changes(self, posts: PostRange) -> list[tuple[PagePost, PagePost | None]]:
        """Each changed post of the range, before and after. A deleted one gets the number of the place it left."""
        if not self.originals:
            return []
        now = {entry.id: entry for entry in posts.entries}
        ids = sorted(map(int, now))
        changes: list[tuple[PagePost, PagePost | None]] = []
        for post_id in sorted(self.originals, key=int):
            before = self.originals[post_id]
            after = now.get(post_id)
            place = bisect_left(ids, int(post_id))
            if post_id not in self.deleted:
                if after and after.html != before.html:
                    changes.append((before._replace(number=after.number), after))
            elif place or posts.entries[0].number <= self.engine.first_number:
                number = now[str(ids[place - 1])].number + 1 if place else self.engine.first_number
                changes.append((before._replace(number=number), None))
        return changes


def folder() -> Path:
    cache = os.environ.get("MODTOOL_CACHE_DIR") or user_cache_dir("modtool", appauthor=False)
    return Path(cache, f"threads-{FORMAT}")


def load(url: str) -> tuple[StoredThread | None, bool]:
    """What is stored of the thread at `url`, and whether a damaged file had to be passed over."""
    try:
        path = _path(thread_key(url), ".json")
        if (link := path.with_suffix(".link")).is_file():
            path = _path(link.read_text(encoding="utf-8"), ".json")
        header, _, body = path.read_bytes().partition(b"\n")
        if json.loads(header) != {"format": FORMAT, "crc32": zlib.crc32(body)}:
            return None, True
        return _stored_thread(json.loads(body)), False
    except (FileNotFoundError, NotADirectoryError):
        return None, False
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None, True


def save(stored: StoredThread) -> None:
    """Stores the thread in one atomic write, so of two runs at once the later wins."""
    body = json.dumps(
        {
            "engine": stored.engine.label,
            "address": asdict(stored.address),
            "title": stored.title,
            "opener": stored.opener,
            "paging": asdict(stored.paging),
            "runs": [{"read_at": posts.read_at, "posts": posts.entries} for posts in stored.ranges],
            "originals": list(stored.originals.values()),
            "deleted": sorted(stored.deleted),
        },
        separators=(",", ":"),
        check_circular=False,
    ).encode()
    header = json.dumps({"format": FORMAT, "crc32": zlib.crc32(body)}).encode()
    write_file(_path(stored.address.key, ".json"), header + b"\n" + body)


def saved_at(stored: StoredThread) -> float:
    """When the forum was last asked, by this computer's clock."""
    return _path(stored.address.key, ".json").stat().st_mtime


def save_link(url: str, address: Address) -> None:
    """Remember the thread of a URL that does not name it, such as a link to one post."""
    if thread_key(url) != address.key:
        write_file(_path(thread_key(url), ".link"), address.key.encode())


def file_stem(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]


def _path(key: str, suffix: str) -> Path:
    return folder() / (file_stem(key) + suffix)


def _stored_thread(data: dict[str, Any]) -> StoredThread:
    return StoredThread(
        {engine.label: engine for engine in ENGINES}[data["engine"]],
        Address(**data["address"]),
        data["title"],
        data["opener"],
        Paging(**data["paging"]),
        tuple(PostRange(list(map(post_from_row, posts["posts"])), posts["read_at"]) for posts in data["runs"]),
        {entry.id: entry for entry in map(post_from_row, data["originals"])},
        frozenset(data["deleted"]),
    )


def post_from_row(row: list[Any]) -> PagePost:
    return PagePost(*row)._replace(clock=PageClock._make(row[6])) if row[6] else PagePost(*row)
