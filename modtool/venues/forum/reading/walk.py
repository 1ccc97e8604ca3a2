"""Bringing a paged thread up to date.

Pages are read from the last to the first. A deletion moves later posts toward the front, so a reader going forward
would step over one and never know; going backward, it meets the post twice.
"""

from collections import deque
from dataclasses import replace

from modtool.errors import ModtoolError
from modtool.venues.forum.addresses import at_its_largest
from modtool.venues.forum.login_walls import NoThread
from modtool.venues.forum.reading.page import Page, PagePost, Reading, joined
from modtool.venues.forum.reading.store import PostRange, StoredThread
from modtool.venues.forum.reading.visit import NotFound, Visit

MAX_PASSES = 4


class PagesDoNotFit(Exception):
    """The pages do not fit together. The thread may have changed under us, so it is worth starting again."""


def walk(visit: Visit, stored: StoredThread, reading: Reading, first: Page | None) -> StoredThread:
    """Brings the stored thread up to date. `first` is its first page, if that has just been read."""
    fault, from_home = "", False
    for _ in range(MAX_PASSES):
        one_pass = _Pass(visit, stored, reading)
        try:
            posts = one_pass.read(first, from_home=from_home)
        except PagesDoNotFit as misfit:
            fault, first, from_home = str(misfit), None, True
            visit.save(stored)  # takes back what this pass saved on its way
            continue
        stored = one_pass.stored.settled(posts)
        visit.save(stored)
        # After a long pass, a short one proves that the posts read first still stand where they did.
        if one_pass.pages_read <= 2 and not one_pass.shifted:
            return stored
        fault, first, from_home = "the thread kept changing while it was read", None, False
        reading = replace(reading, refresh=False)
    raise ModtoolError(
        f"Cannot read {stored.address.home} whole: {fault}. Try again, or save its pages from a browser."
    )


class _Pass:
    def __init__(self, visit: Visit, stored: StoredThread, reading: Reading) -> None:
        self.visit, self.stored, self.reading = visit, stored, reading
        self.pages_read = 0
        self.shifted = False
        self._entries: deque[PagePost] = deque()
        self._ids: set[str] = set()
        self._front: set[str] = set()  # the ids on page 1, if it was read
        self._places = [{entry.id: at for at, entry in enumerate(posts.entries)} for posts in stored.ranges]

    def read(self, first: Page | None, *, from_home: bool) -> PostRange:
        page = self._last_page(first or (self._get(1) if from_home else self._probe()))
        try:
            self._add(page)
            number = page.paging.number
            while (number := self._next_number(number)) > 0:
                if self.visit.save_is_due:
                    self.visit.save_part(self.stored, self._so_far(page))
                self.visit.step(number - self._page_of(self.reading.since_number or 0) + 1)
                self._add(self._get(number))
        except (ModtoolError, KeyboardInterrupt):
            self.visit.save_part(self.stored, self._so_far(page))
            raise
        return self._so_far(page)

    def _so_far(self, last_page: Page) -> PostRange:
        return PostRange(list(self._entries), last_page.read_at)

    def _probe(self) -> Page:
        """Asks for the page after the last one known: it is either the new last page, or the forum sends the old."""
        last, size = self.stored.paging.last, self.stored.paging.size
        if url := self.stored.paging.url(self.stored.engine, last + 1):
            try:
                page = self._fetch(url, name=self.stored.address.home, may_be_missing=True)
            except (NotFound, NoThread):
                page = None
            if page and page.paging.number > 1 and page.paging.size in (None, size):
                return page
            try:
                return self._get(min(last, page.paging.last) if page else last, exactly=False)
            except (NotFound, NoThread):
                pass  # the thread may have shrunk
        return self._get(1)

    def _last_page(self, page: Page) -> Page:
        self._learn(page)
        while page.paging.last > page.paging.number:
            seen = {entry.id for entry in page.entries}
            page = self._get(page.paging.last)
            if seen.issuperset(entry.id for entry in page.entries):
                raise PagesDoNotFit(f"page {page.paging.number} repeats an earlier page")
        paging = replace(self.stored.paging, number=page.paging.number, last=page.paging.last)
        self.stored = replace(self.stored, paging=paging)
        return page

    def _get(self, number: int, *, exactly: bool = True) -> Page:
        home = self.stored.address.home
        url = home if number == 1 else self.stored.paging.url(self.stored.engine, number)
        if not url:
            raise PagesDoNotFit(f"there is no link to page {number}")
        page = self._fetch(url, name=home if number == 1 else f"page {number} of {home}")
        if exactly and page.paging.number != number:
            raise PagesDoNotFit(f"asked for page {number}, the forum sent page {page.paging.number}")
        return page

    def _fetch(self, url: str, name: str, *, may_be_missing: bool = False) -> Page:
        page = self.visit.page(at_its_largest(url, self.stored.engine), name, may_be_missing=may_be_missing)
        ours, theirs = self.stored.address.id, page.address and page.address.id
        if not page.entries or (ours and theirs and ours != theirs):
            raise NoThread(f"{name} now leads to another thread. If the thread was merged, give its new URL.")
        self._learn(page)
        return page

    def _learn(self, page: Page) -> None:
        old, new = self.stored.paging, page.paging
        size = new.size or old.size
        if new.number == 1:
            self._front = {entry.id for entry in page.entries}
            self.stored = replace(self.stored, opener=page.entries[0].id, title=page.title or self.stored.title)
            size = new.size or (len(page.entries) if new.last > 1 else None)
        sample = new.sample_url or (old.sample_url if new.last > 1 else None)
        self.stored = replace(self.stored, paging=replace(old, size=size, sample_url=sample))

    def _add(self, page: Page) -> None:
        """Puts a page in front of those already read."""
        number, engine, later = page.paging.number, self.stored.engine, self._entries
        found = page.numbered(self.stored.opener, self.stored.paging.size)
        found = [entry for entry in found if number == 1 or entry.number > engine.first_number]
        ids = {entry.id for entry in found}
        if ids <= self._ids or (number > 1 and ids <= self._front):
            raise PagesDoNotFit(f"page {number} repeats another page")
        if number == 1 and found[0].number > engine.first_number + 1:
            raise PagesDoNotFit(f"page 1 begins at post {found[0].number}")
        if later and ids & self._ids:
            if found[0].id in self._ids or found[-1].id not in self._ids:
                raise PagesDoNotFit(f"page {number} repeats posts of another page")
            self._entries, self.shifted = deque(joined(found, list(later))), True
        else:
            skipped = later[0].number - found[-1].number - 1 if later else 0
            if skipped < -1 or skipped > (len(found) if engine.hides_posts else 0):
                raise PagesDoNotFit(f"posts are missing or out of place between page {number} and the next")
            later.extendleft(reversed(found))
        self.pages_read += 1
        self._ids |= ids
        self.visit.fresh |= ids

    def _next_number(self, number: int) -> int:
        """The page to read after page `number`; 0 when enough has been read."""
        if (self.stored.reaches(self._entries[0], self.reading) or not self.reading.refresh) and self._join_stored():
            first = self._entries[0].number
            number = self._page_of(first) if first > self.stored.engine.first_number else 1
        return 0 if self.stored.reaches(self._entries[0], self.reading) else number - 1

    def _join_stored(self) -> bool:
        """Puts the stored posts in front, if they still hold: a post that has kept its number lost none before it."""
        joined_any = False
        for posts, places in zip(reversed(self.stored.ranges), reversed(self._places), strict=True):
            first = self._entries[0]
            if (at := places.get(first.id)) and posts.entries[at].number == first.number:
                self._entries.extendleft(reversed(posts.entries[:at]))
                self._ids.update(entry.id for entry in posts.entries[:at])
                joined_any = True
        return joined_any

    def _page_of(self, post_number: int) -> int:
        """The first page that holds no post before this one."""
        size = self.stored.paging.size or self.stored.engine.usual_size
        return -(-max(0, post_number - self.stored.engine.first_number) // size) + 1
