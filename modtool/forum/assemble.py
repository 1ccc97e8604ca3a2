"""Entries, from the store or from saved pages, as the thread that the rest of modtool reads."""

from collections.abc import Sequence

from modtool.forum.addresses import Address
from modtool.forum.engines.engine import Engine
from modtool.forum.page import Entry
from modtool.forum.reading import Reading
from modtool.forum.timing import read_times
from modtool.posts import Post


def to_posts(
    entries: Sequence[Entry], engine: Engine, address: Address | None, reading: Reading
) -> tuple[tuple[Post, ...], str | None]:
    """The posts that have a body, and advice on any doubt about their times."""
    shown = [entry for entry in entries if entry.html is not None]
    times, advice = read_times(shown, reading)
    posts = tuple(
        Post(
            entry.number,
            entry.id,
            entry.author,
            time,
            entry.html or "",
            address.link(engine, entry.id, entry.number) if address else None,
            entry.edited,
            slack,
        )
        for entry, (time, slack) in zip(shown, times, strict=True)
    )
    return posts, advice
