"""Bringing a paged thread up to date.

Pages are read from the last to the first. A deletion moves later posts toward the front, so a reader going forward
would step over one and never know; going backward, it meets the post twice.
"""

from collections import deque
from dataclasses import replace

from modtool.errors import ModtoolError
from modtool.forum.client import NotFound
from modtool.forum.page import Entry, Page, joined
from modtool.forum.reading import Reading
from modtool.forum.store import Kept, Run
from modtool.forum.visit import Visit
from modtool.forum.walls import NoThread

MAX_PASSES = 4


class _Muddle(Exception):
    """The pages do not fit together. The thread may have changed under us, so it is worth starting again."""


def walk(visit: Visit, kept: Kept, reading: Reading, first: tuple[Page, float] | None) -> Kept:
    """`first` is the thread's first page, if it has just been read."""
    fault, from_home = "", False
    for _ in range(MAX_PASSES):
        one_pass = _Pass(visit, kept, reading)
        try:
            run = one_pass.read(first, from_home=from_home)
        except _Muddle as muddle:
            fault, first, from_home = str(muddle), None, True
            visit.save(kept)  # takes back what this pass saved on its way
            continue
        kept = one_pass.kept.settled(run)
        visit.save(kept)
        # After a long pass, a short one proves that the posts read first still stand where they did.
        if one_pass.pages_read <= 2 and not one_pass.shifted:
            return kept
        fault, first, from_home = "the thread kept changing while it was read", None, False
        reading = replace(reading, refresh=False)
    raise ModtoolError(f"Cannot read {kept.address.home} whole: {fault}. Try again, or save its pages from a browser.")


class _Pass:
    def __init__(self, visit: Visit, kept: Kept, reading: Reading) -> None:
        self.visit, self.kept, self.reading = visit, kept, reading
        self.pages_read = 0
        self.shifted = False
        self._entries: deque[Entry] = deque()
        self._ids: set[str] = set()
        self._front: set[str] = set()  # the ids on page 1, if it was read
        self._places = [{entry.id: at for at, entry in enumerate(run.entries)} for run in kept.runs]

    def read(self, first: tuple[Page, float] | None, *, from_home: bool) -> Run:
        page, read_at = self._last_page(first or (self._get(1) if from_home else self._probe()))
        try:
            self._add(page)
            number = page.paging.number
            while (number := self._next_number(number)) > 0:
                if self.visit.save_is_due:
                    self._save_so_far(read_at)
                self.visit.progress(number - self._page_of(self.reading.since_number or 0) + 1)
                self._add(self._get(number)[0])
        except (ModtoolError, KeyboardInterrupt):
            self._save_so_far(read_at)
            raise
        return Run(list(self._entries), read_at)

    def _save_so_far(self, read_at: float) -> None:
        if self._entries:
            self.visit.save(replace(self.kept, runs=(*self.kept.runs, Run(list(self._entries), read_at))))

    def _probe(self) -> tuple[Page, float]:
        """Asks for the page after the last one known: it is either the new last page, or the forum sends the old."""
        last, size = self.kept.paging.last, self.kept.paging.size
        if url := self.kept.paging.url(self.kept.engine, last + 1):
            try:
                page, read_at = self._fetch(url, name=self.kept.address.home)
            except (NotFound, NoThread):
                page = None
            if page and page.paging.number > 1 and page.paging.size in (None, size):
                return page, read_at
            try:
                return self._get(min(last, page.paging.last) if page else last, exactly=False)
            except (NotFound, NoThread):
                pass  # the thread may have shrunk
        return self._get(1)

    def _last_page(self, start: tuple[Page, float]) -> tuple[Page, float]:
        page, read_at = start
        self._learn(page)
        while page.paging.last > page.paging.number:
            seen = {entry.id for entry in page.entries}
            page, read_at = self._get(page.paging.last)
            if seen.issuperset(entry.id for entry in page.entries):
                raise _Muddle(f"page {page.paging.number} repeats an earlier page")
        self.kept = replace(
            self.kept, paging=replace(self.kept.paging, number=page.paging.number, last=page.paging.last)
        )
        return page, read_at

    def _get(self, number: int, *, exactly: bool = True) -> tuple[Page, float]:
        home = self.kept.address.home
        url = home if number == 1 else self.kept.paging.url(self.kept.engine, number)
        if not url:
            raise _Muddle(f"there is no link to page {number}")
        page, read_at = self._fetch(url, name=home if number == 1 else f"page {number} of {home}")
        if exactly and page.paging.number != number:
            raise _Muddle(f"asked for page {number}, the forum sent page {page.paging.number}")
        return page, read_at

    def _fetch(self, url: str, name: str) -> tuple[Page, float]:
        page, read_at = self.visit.page(url, name)
        ours, theirs = self.kept.address.id, page.address and page.address.id
        if not page.entries or (ours and theirs and ours != theirs):
            raise NoThread(f"{name} now leads to another thread. If the thread was merged, give its new URL.")
        self._learn(page)
        return page, read_at

    def _learn(self, page: Page) -> None:
        old, new = self.kept.paging, page.paging
        size = new.size or old.size
        if new.number == 1:
            self._front = {entry.id for entry in page.entries}
            self.kept = replace(self.kept, opener=page.entries[0].id, title=page.title or self.kept.title)
            size = new.size or (len(page.entries) if new.last > 1 else None)
        sample = new.sample_url or (old.sample_url if new.last > 1 else None)
        self.kept = replace(self.kept, paging=replace(old, size=size, sample_url=sample))

    def _add(self, page: Page) -> None:
        """Puts a page in front of those already read."""
        number, engine, later = page.paging.number, self.kept.engine, self._entries
        found = page.numbered(self.kept.opener, self.kept.paging.size)
        found = [entry for entry in found if number == 1 or entry.number > engine.first_number]
        ids = {entry.id for entry in found}
        if ids <= self._ids or (number > 1 and ids <= self._front):
            raise _Muddle(f"page {number} repeats another page")
        if number == 1 and found[0].number > engine.first_number + 1:
            raise _Muddle(f"page 1 begins at post {found[0].number}")
        if later and ids & self._ids:
            if found[0].id in self._ids or found[-1].id not in self._ids:
                raise _Muddle(f"page {number} repeats posts of another page")
            self._entries, self.shifted = deque(joined(found, list(later))), True
        else:
            skipped = later[0].number - found[-1].number - 1 if later else 0
            if skipped < -1 or skipped > (len(found) if engine.hides_posts else 0):
                raise _Muddle(f"posts are missing or out of place between page {number} and the next")
            later.extendleft(reversed(found))
        self.pages_read += 1
        self._ids |= ids
        self.visit.fresh |= ids

    def _next_number(self, number: int) -> int:
        """The page to read after page `number`; 0 when enough has been read."""
        if (self._is_enough() or not self.reading.refresh) and self._join_stored():
            first = self._entries[0].number
            number = self._page_of(first) if first > self.kept.engine.first_number else 1
        return 0 if self._is_enough() else number - 1

    def _is_enough(self) -> bool:
        first = self._entries[0]
        return first.number <= self.kept.engine.first_number or self.reading.starts_by(first.number, first.id)

    def _join_stored(self) -> bool:
        """A post that has kept its number has lost none before it, so the stored ones still hold."""
        joined_any = False
        for run, places in zip(reversed(self.kept.runs), reversed(self._places), strict=True):
            first = self._entries[0]
            if (at := places.get(first.id)) and run.entries[at].number == first.number:
                self._entries.extendleft(reversed(run.entries[:at]))
                self._ids.update(entry.id for entry in run.entries[:at])
                joined_any = True
        return joined_any

    def _page_of(self, post_number: int) -> int:
        """The first page that holds no post before this one."""
        size = self.kept.paging.size or self.kept.engine.usual_size
        return -(-max(0, post_number - self.kept.engine.first_number) // size) + 1
