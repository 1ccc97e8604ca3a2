"""The file that keeps the posts of a page from the bookmarklet. docs/formats.md describes it."""

import json
from dataclasses import asdict

from modtool.errors import ModtoolError
from modtool.venues.forum import login_walls
from modtool.venues.forum.addresses import Address
from modtool.venues.forum.engines import ENGINES
from modtool.venues.forum.reading.page import Page, PagePost, Paging
from modtool.venues.forum.reading.store import post_from_row

FORMAT = 1
FILE_START = b'{"handed_page":'


def to_file(page: Page) -> bytes:
    kept = {
        "handed_page": FORMAT,
        "loaded_at": page.read_at,
        "engine": page.engine.label,
        "address": page.address and asdict(page.address),
        "title": page.title,
        "paging": asdict(page.paging),
        "stream": page.stream,
        "least_posts": page.least_posts,
        "posts": page.entries,
    }
    return json.dumps(kept, separators=(",", ":")).encode()


def from_file(data: bytes, name: str) -> Page:
    try:
        kept = json.loads(data)
        if kept["handed_page"] != FORMAT:
            raise ModtoolError(f"{name} was kept by a newer modtool. Update this one.")
        entries: tuple[PagePost, ...] = tuple(map(post_from_row, kept["posts"]))
        if min(int(post.id) for post in entries) < 0:
            raise ValueError
        return Page(
            {engine.label: engine for engine in ENGINES}[kept["engine"]],
            entries,
            Address(**kept["address"]),
            kept["title"],
            Paging(**kept["paging"]),
            tuple(kept["stream"]) if kept["stream"] else None,
            least_posts=int(kept["least_posts"]),
            read_at=float(kept["loaded_at"]),
            is_handed=True,
        )
    except (ValueError, LookupError, TypeError, RecursionError):
        raise login_walls.NoThread(f"{name} is damaged. Delete it, and hand that page to the desk again.") from None
