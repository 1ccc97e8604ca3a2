"""A thread on a forum: the store, brought up to date."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile
from typing import TYPE_CHECKING

import click

from modtool.errors import ModtoolError
from modtool.forum import store
from modtool.forum.addresses import address_of, checked, engine_by_shape
from modtool.forum.assemble import to_posts
from modtool.forum.engines.discourse import DISCOURSE
from modtool.forum.jsonl import gap_notes
from modtool.forum.page import Page
from modtool.forum.reading import Reading
from modtool.forum.store import Kept, Run
from modtool.posts import Revision, Thread
from modtool.times import show_duration, show_time

if TYPE_CHECKING:
    from modtool.forum.visit import Visit


def read_live(source: str, reading: Reading) -> Thread:
    url = checked(source)
    kept, damaged = store.load(url)
    if reading.offline:
        return _offline(url, kept, damaged, reading)
    visit = _visit(url, reading)
    if damaged:
        visit.notes.append("The stored posts were damaged and have been fetched again. Earlier edits are forgotten.")
    try:
        if not (kept and kept.runs and reading.refresh and _is_fresh(kept, visit, reading)):
            kept = _update(visit, url, kept, reading)
    finally:
        visit.close()
    return _thread(kept, kept.runs[-1], reading, visit.notes)


def _visit(url: str, reading: Reading) -> Visit:
    """The same one all through a command, which may read a thread twice."""
    from modtool.forum.client import Client
    from modtool.forum.visit import Visit

    context = click.get_current_context(silent=True)
    visits: dict[str, Visit] = context.meta.setdefault(__name__, {}) if context else {}
    if url not in visits:
        visits[url] = Visit(Client(url, reading.cookies))
    return visits[url]


def _covers(kept: Kept, run: Run, reading: Reading) -> bool:
    first = run.entries[0]
    return bool(run.read_at) and (first.number <= kept.engine.first_number or reading.starts_by(first.number, first.id))


def _is_fresh(kept: Kept, visit: Visit, reading: Reading) -> bool:
    run = kept.runs[-1]
    fresh = list(takewhile(lambda entry: entry.id in visit.fresh, reversed(run.entries)))
    return bool(fresh) and _covers(kept, Run(fresh[::-1], run.read_at), reading)


def _update(visit: Visit, url: str, kept: Kept | None, reading: Reading) -> Kept:
    first = None
    if not kept:
        kept, first = _first_look(visit, url)
    if kept.engine is DISCOURSE:
        from modtool.forum.stream import follow_stream

        return follow_stream(visit, kept, reading, first)
    from modtool.forum.walk import walk

    return walk(visit, kept, reading, first)


def _first_look(visit: Visit, url: str) -> tuple[Kept, tuple[Page, float] | None]:
    """Finds the engine and the thread. The URL as given may be of a later page, or sorted, or filtered."""
    named = address_of(url)
    asked = named.home if named else url
    page, read_at = visit.page(f"{asked}.json" if engine_by_shape(url) is DISCOURSE else asked, asked)
    if not page.address:
        raise ModtoolError(f"Cannot tell which thread {url} belongs to. Give the URL of the thread's first page.")
    visit.save_link(url, page.address)
    kept = store.load(page.address.home)[0] or Kept(page.engine, page.address, page.title)
    is_first = page.paging.number == 1 and (named or asked == page.address.home)
    return kept, (page, read_at) if is_first else None


def _offline(url: str, kept: Kept | None, damaged: bool, reading: Reading) -> Thread:
    run = next((run for run in reversed(kept.runs) if _covers(kept, run, reading)), None) if kept else None
    if not kept or not run:
        state = "are damaged" if damaged else "do not reach back far enough" if kept else "are none"
        raise ModtoolError(f"The stored posts of {url} {state}. Run this once without --offline.")
    thread = _thread(kept, run, reading, [])
    read_at = datetime.fromtimestamp(run.read_at or 0, UTC)
    age = show_duration(max(datetime.now(UTC), read_at) - read_at)
    note = f"Offline: these posts are {age} old, read on {show_time(read_at)}. Later posts and edits are not counted."
    return replace(thread, notes=(note, *thread.notes))


def _thread(kept: Kept, run: Run, reading: Reading, notes: list[str]) -> Thread:
    posts, advice = to_posts(run.entries, kept.engine, kept.address, reading)
    revisions = []
    if changes := kept.changes(run):
        # Read among the others, whose dates may settle the order of day and month.
        ordered = sorted([*(before for before, _ in changes), *run.entries], key=lambda entry: entry.number)
        firsts = {post.id: post for post in reversed(to_posts(ordered, kept.engine, kept.address, reading)[0])}
        now = {post.id: post for post in posts}
        revisions = [Revision(firsts[before.id], after and now[after.id]) for before, after in changes]
    return Thread(
        posts,
        kept.address.home,
        kept.engine.name,
        kept.title,
        datetime.fromtimestamp(run.read_at or 0, UTC),
        tuple(revisions),
        advice,
        (*dict.fromkeys(notes), *gap_notes(post.number for post in posts)),
    )
