"""The posts already fetched, one file a thread. docs/forums.md describes the format."""

import hashlib
import json
import os
import zlib
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from modtool.files import write_file
from modtool.forum.addresses import Address, address_of
from modtool.forum.engines import ENGINES
from modtool.forum.engines.engine import Engine
from modtool.forum.page import Clock, Entry, Paging

FORMAT = 1


@dataclass(frozen=True)
class Run:
    """Posts with none missing between them."""

    entries: Sequence[Entry]
    read_at: float | None  # when its last post was the thread's last; None once it no longer reaches the end


@dataclass(frozen=True)
class Kept:
    engine: Engine
    address: Address
    title: str | None
    opener: str | None = None  # the id of the thread's first post
    paging: Paging = field(default_factory=Paging)  # of the last page
    runs: tuple[Run, ...] = ()  # oldest first
    originals: dict[str, Entry] = field(default_factory=dict)  # edited and deleted posts, as first seen
    deleted: frozenset[str] = frozenset()

    def settled(self, run: Run, listed: Sequence[str] | None = None) -> "Kept":
        """With `run` as the truth from its first post on. `listed` is every id, where the engine lists them."""
        now = {entry.id: entry for entry in run.entries}
        whole, start = run.entries[0].number <= self.engine.first_number, int(run.entries[0].id)
        originals, deleted, earlier = dict(self.originals), set(self.deleted), []
        alive = set(listed or ())
        for old in self.runs:
            before, inside = [], whole
            for entry in old.entries:
                current = now.get(entry.id)
                if current is entry:
                    inside = True
                    continue
                inside = inside or current is not None
                if not current and (entry.id in alive if listed else not inside and int(entry.id) < start):
                    before.append(entry)
                elif entry.html is not None and (not current or current.html != entry.html):
                    originals.setdefault(entry.id, entry)
                    deleted.add(entry.id)
            earlier += [Run(before, None)] if before else []
        deleted -= {post_id for post_id in deleted if post_id in now and now[post_id].html is not None}
        return replace(self, runs=(*earlier, run), originals=originals, deleted=frozenset(deleted))

    def changes(self, run: Run) -> list[tuple[Entry, Entry | None]]:
        """Each changed post of the run, before and after. A deleted one gets the number of the place it left."""
        if not self.originals:
            return []
        now = {entry.id: entry for entry in run.entries}
        ids = sorted(map(int, now))
        changes: list[tuple[Entry, Entry | None]] = []
        for post_id, before in sorted(self.originals.items(), key=lambda item: int(item[0])):
            after, place = now.get(post_id), bisect_left(ids, int(post_id))
            if post_id not in self.deleted:
                if after and after.html != before.html:
                    changes.append((before._replace(number=after.number), after))
            elif place or run.entries[0].number <= self.engine.first_number:
                number = now[str(ids[place - 1])].number + 1 if place else self.engine.first_number
                changes.append((before._replace(number=number), None))
        return changes


def folder() -> Path:
    if not (cache := os.environ.get("MODTOOL_CACHE_DIR")):
        from platformdirs import user_cache_dir

        cache = user_cache_dir("modtool", appauthor=False)
    return Path(cache, f"threads-{FORMAT}")


def load(url: str) -> tuple[Kept | None, bool]:
    """What is kept of the thread at `url`, and whether a damaged file had to be passed over."""
    try:
        path = _path(_key(url), ".json")
        if (link := path.with_suffix(".link")).is_file():
            path = _path(link.read_text(encoding="utf-8"), ".json")
        header, _, body = path.read_bytes().partition(b"\n")
        if json.loads(header) != {"format": FORMAT, "crc32": zlib.crc32(body)}:
            return None, True
        return _kept(json.loads(body)), False
    except (FileNotFoundError, NotADirectoryError):
        return None, False
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None, True


def save(kept: Kept) -> None:
    """One atomic write, so of two runs at once the later simply wins."""
    body = json.dumps(
        {
            "engine": kept.engine.label,
            "address": asdict(kept.address),
            "title": kept.title,
            "opener": kept.opener,
            "paging": asdict(kept.paging),
            "runs": [{"read_at": run.read_at, "posts": run.entries} for run in kept.runs],
            "originals": list(kept.originals.values()),
            "deleted": sorted(kept.deleted),
        },
        separators=(",", ":"),
        check_circular=False,
    ).encode()
    header = json.dumps({"format": FORMAT, "crc32": zlib.crc32(body)}).encode()
    write_file(_path(kept.address.key, ".json"), header + b"\n" + body)


def save_link(url: str, address: Address) -> None:
    """Remember the thread of a URL that does not name it, such as a link to one post."""
    if _key(url) != address.key:
        write_file(_path(_key(url), ".link"), address.key.encode())


def _key(url: str) -> str:
    return (address_of(url) or Address(url, "")).key


def _path(key: str, suffix: str) -> Path:
    return folder() / (hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32] + suffix)


def _kept(data: dict[str, Any]) -> Kept:
    return Kept(
        {engine.label: engine for engine in ENGINES}[data["engine"]],
        Address(**data["address"]),
        data["title"],
        data["opener"],
        Paging(**data["paging"]),
        tuple(Run(list(map(_entry, run["posts"])), run["read_at"]) for run in data["runs"]),
        {entry.id: entry for entry in map(_entry, data["originals"])},
        frozenset(data["deleted"]),
    )


def _entry(row: list[Any]) -> Entry:
    return Entry._make((*row[:6], Clock._make(row[6])) if row[6] else row)
