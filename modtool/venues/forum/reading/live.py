"""A thread on a forum: the store, brought up to date."""

import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from pathlib import Path

from modtool.errors import ModtoolError
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Post, Revision, Thread
from modtool.progress import Progress
from modtool.times import show_duration, show_time
from modtool.venues.forum.accounts.sessions import session_for
from modtool.venues.forum.addresses import address_of, at_its_largest, engine_by_shape
from modtool.venues.forum.client import Client, NobodyThere
from modtool.venues.forum.clock import ForumClock
from modtool.venues.forum.cookies import read_cookies
from modtool.venues.forum.engines.discourse import DISCOURSE
from modtool.venues.forum.reading import evidence, store
from modtool.venues.forum.reading.assemble import gap_notes, gaps_among, to_posts
from modtool.venues.forum.reading.page import Page, Reading
from modtool.venues.forum.reading.store import PostRange, StoredThread
from modtool.venues.forum.reading.stream import follow_stream
from modtool.venues.forum.reading.visit import Visit
from modtool.venues.forum.reading.walk import walk


class LiveThread:
    """One thread, for the length of one job."""

    def __init__(self, url: str, progress: Progress, evidence_folder: Path | None, clock: ForumClock) -> None:
        self._clock = clock
        self._url = url
        self._progress = progress
        self._evidence_folder = evidence_folder
        self._visit: Visit | None = None
        self._updated: StoredThread | None = None
        self._looked_at = 0.0
        self._threads: dict[tuple[str | None, ...], Thread] = {}  # `_updated`, in each way of reading its dates
        self._notes: list[Phrase] = []

    def read(self, reading: Reading) -> Thread:
        if reading.offline:
            return self._read_offline(reading)
        if self._visit is None:
            cookies = read_cookies(reading.cookies, self._url) if reading.cookies else ()
            client = Client(self._url, self._clock, None if cookies else session_for(self._url), cookies)
            self._visit = Visit(client, self._progress, self._notes, reading.cookies)
        if not (self._updated and _is_fresh(self._updated, self._visit, reading)):
            self._looked_at, self._threads = time.time(), {}
            with closing(self._visit):
                self._updated = self._update(self._visit, reading)
        latest = self._updated.ranges[-1]
        dates = (reading.timezone, reading.date_order, reading.language)
        if (thread := self._threads.get(dates)) is None:
            thread = self._threads[dates] = self._thread(self._updated, latest, reading, self._looked_at)
        trusted = (entry.number for entry in reversed(latest.entries) if entry.id not in self._visit.fresh)
        return replace(thread, cache_age=timedelta(seconds=self._visit.cache_age), stored_until=next(trusted, None))

    def _update(self, visit: Visit, reading: Reading) -> StoredThread:
        stored, damaged = (self._updated, False) if self._updated else store.load(self._url)
        if damaged:
            self._notes.append(phrase("forum.store-mended" if self._evidence_folder else "forum.store-lost"))
        first_page = None
        if not stored:
            stored, first_page = _first_look(visit, self._url)
        bring_up_to_date = follow_stream if stored.engine is DISCOURSE else walk
        return bring_up_to_date(visit, stored, reading, first_page)

    def _read_offline(self, reading: Reading) -> Thread:
        stored, damaged = store.load(self._url)
        if not stored:
            raise ModtoolError(phrase("forum.stored-damaged" if damaged else "forum.stored-none", thread=self._url))
        covering = [posts for posts in stored.ranges if posts.read_at and stored.reaches(posts.entries[0], reading)]
        if not covering:
            raise ModtoolError(phrase("forum.stored-too-few", thread=self._url))
        thread = self._thread(stored, covering[-1], reading, store.saved_at(stored))
        now = replace(self._clock, may_ask=False)()
        return replace(thread, is_offline=True, notes=(_offline_note(covering[-1], now), *thread.notes))

    def _thread(self, stored: StoredThread, wanted: PostRange, reading: Reading, looked_at: float) -> Thread:
        stored = self._with_evidence(stored, wanted, looked_at)
        posts, advice = to_posts(wanted.entries, stored.engine, stored.address, reading)
        return Thread(
            posts,
            stored.address.home,
            stored.engine.name,
            stored.title,
            read_at=datetime.fromtimestamp(wanted.read_at or 0, UTC),
            revisions=revisions_in(stored, wanted, posts, reading),
            time_advice=advice,
            notes=(*dict.fromkeys(self._notes), *gap_notes(posts)),
            gaps=gaps_among(wanted.entries, all_listed=stored.engine is DISCOURSE),
        )

    def _with_evidence(self, stored: StoredThread, wanted: PostRange, looked_at: float) -> StoredThread:
        if self._evidence_folder is None:
            return stored
        path = evidence.path_of(self._evidence_folder, stored)
        try:
            evidence.record(path, stored)
        except (OSError, sqlite3.Error):
            self._notes.append(phrase("forum.cannot-write-evidence", file=path))
        try:
            return evidence.with_first_versions(path, stored, wanted, looked_at)
        except (sqlite3.Error, ValueError, TypeError, LookupError):
            self._notes.append(phrase("forum.cannot-read-evidence", file=path))
            return stored


def _offline_note(posts: PostRange, now: datetime) -> Phrase:
    read_at = datetime.fromtimestamp(posts.read_at or 0, UTC)
    return phrase("forum.offline", age=show_duration(max(now, read_at) - read_at), time=show_time(read_at))


def _is_fresh(stored: StoredThread, visit: Visit, reading: Reading) -> bool:
    """Whether this job has already fetched all that the reading asks for."""
    latest = stored.ranges[-1]
    known = latest.entries
    if reading.refresh:
        known = list(takewhile(lambda entry: entry.id in visit.fresh, reversed(known)))[::-1]
    return bool(known and latest.read_at) and stored.reaches(known[0], reading)


def _first_look(visit: Visit, url: str) -> tuple[StoredThread, Page | None]:
    """Finds the engine and the thread. The URL as given may be of a later page, or sorted, or filtered."""
    named = address_of(url)
    asked = named.home if named else url
    likely = engine_by_shape(url)
    try:
        page = visit.page(f"{asked}.json" if likely is DISCOURSE else at_its_largest(asked, likely), asked)
    except NobodyThere as error:
        # Not an outage to wait out, since nothing shows that a forum has ever been there.
        raise ModtoolError(f"{error} modtool has never read a thread at this address, so it may be mistyped.") from None
    if not page.address:
        raise ModtoolError(f"Cannot tell which thread {url} belongs to. Give the URL of the thread's first page.")
    visit.save_link(url, page.address)
    stored = store.load(page.address.home)[0] or StoredThread(page.engine, page.address, page.title)
    is_first = page.paging.number == 1 and (named or asked == page.address.home)
    is_largest = page.paging.last == 1 or page.engine.largest_page == (likely.largest_page if likely else "")
    return stored, page if is_first and is_largest else None


def revisions_in(
    stored: StoredThread, wanted: PostRange, posts: tuple[Post, ...], reading: Reading
) -> tuple[Revision, ...]:
    changes = [(old, new) for old, new in stored.changes(wanted) if not new or evidence.is_edit(old, new)]
    if not changes:
        return ()
    # First versions are read among the others, whose dates may settle the order of day and month.
    originals = [before for before, _ in changes]
    together = sorted([*originals, *wanted.entries], key=lambda entry: entry.number)
    all_versions, _ = to_posts(together, stored.engine, stored.address, reading, only={one.id for one in originals})
    first = {post.id: post for post in reversed(all_versions)}
    current = {post.id: post for post in posts}
    return tuple(Revision(first[before.id], after and current[after.id]) for before, after in changes)
