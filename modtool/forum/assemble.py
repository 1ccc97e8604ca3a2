"""Entries, from the store or from saved pages, as the thread that the rest of modtool reads."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from modtool.forum.addresses import Address
from modtool.forum.engines.engine import Engine
from modtool.forum.page import Entry
from modtool.forum.reading import Reading
from modtool.posts import Post


def to_posts(
    entries: Sequence[Entry], engine: Engine, address: Address | None, reading: Reading
) -> tuple[tuple[Post, ...], str | None]:
    """The posts that have a body, and advice on any doubt about their times."""
    shown = [entry for entry in entries if entry.html is not None]
    times, advice = _times(shown, reading)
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


def _times(entries: list[Entry], reading: Reading) -> tuple[list[tuple[datetime | None, timedelta]], str | None]:
    written: list[tuple[datetime | None, timedelta]] = []
    advice = None
    if any(entry.clock for entry in entries):
        from modtool.forum.timing import read_times

        written, advice = read_times([(entry.time or "", entry.clock) for entry in entries if entry.clock], reading)
    read, exact = iter(written), timedelta(0)
    return [
        next(read) if entry.clock else (datetime.fromisoformat(entry.time) if entry.time else None, exact)
        for entry in entries
    ], advice
