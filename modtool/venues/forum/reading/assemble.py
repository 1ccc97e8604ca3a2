"""Posts, from the store or from saved pages, as the thread that the rest of modtool reads."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from modtool.phrasebook import Phrase, phrase
from modtool.posts import Gap, Post, listed
from modtool.venues.forum.addresses import Address
from modtool.venues.forum.engines.engine import Engine
from modtool.venues.forum.reading.page import PagePost, Reading
from modtool.venues.forum.reading.timing import read_times

_SECONDS = re.compile(r"\d:\d\d:\d\d")


def to_posts(
    entries: Sequence[PagePost],
    engine: Engine,
    address: Address | None,
    reading: Reading,
    only: Container[str] | None = None,
) -> tuple[tuple[Post, ...], Phrase | None]:
    """The posts that have a body, and advice on any doubt about their times. `only` has the ids that are wanted."""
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
            to_the_minute=bool(entry.clock) and not _SECONDS.search(entry.time or ""),
            author_id=entry.author_id,
        )
        for entry, (time, slack) in zip(shown, times, strict=True)
        if only is None or entry.id in only
    )
    return posts, advice


def gaps_among(entries: Sequence[PagePost], *, all_listed: bool) -> tuple[Gap, ...]:
    """The posts that could not be read. Where the forum has listed them all, a skipped number is a deleted post."""
    withheld = [Gap(entry.number, entry.number) for entry in entries if entry.is_withheld]
    skipped = () if all_listed else skipped_numbers(entries)
    return tuple(sorted([*withheld, *skipped], key=lambda gap: gap.first))


def skipped_numbers(posts: Sequence[Post] | Sequence[PagePost]) -> tuple[Gap, ...]:
    numbers = (post.number for post in posts)
    return tuple(Gap(before + 1, after - 1) for before, after in pairwise(numbers) if after > before + 1)


def gap_notes(posts: Sequence[Post]) -> tuple[Phrase, ...]:
    gaps = skipped_numbers(posts)
    return (phrase("forum.gap", posts=listed(gaps)),) if gaps else ()
