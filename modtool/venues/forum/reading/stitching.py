"""One thread from pages that were loaded at different times, while posts came, changed and went.

The pages are laid down in the order in which they were loaded, each over what it shows anew. A deletion moves every
later post up, so that one can fall between two pages. Two posts therefore count as neighbours only if that was seen.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from modtool.venues.forum.engines.discourse import DISCOURSE
from modtool.venues.forum.reading.page import Page, PagePost, Reading

SITTING_SECONDS = 300  # a page that is loaded so soon after the one before it is taken to follow that
_MEGA_TOPIC = 10_000  # of a topic with so many posts, Discourse gives no list
_DISCOURSE_LEAD = 5  # a link to a post also loads this many before it


class Hole(NamedTuple):
    """A place where posts may be missing, and the pages that would show them."""

    at: int  # how many entries come before it
    first: int
    last: int


@dataclass(frozen=True)
class Stitched:
    entries: list[PagePost]
    holes: list[Hole]
    newest: Page
    is_listed: bool  # the forum has listed every post, so a skipped number is a deleted one
    end_seen_at: float  # when the page with the last of the entries was loaded
    size: int | None  # posts a page. None where the thread scrolls without end, and holes are in posts' numbers
    originals: dict[str, PagePost]  # each post as it was first seen
    loaded: dict[str, tuple[float, float]]  # when each post was first and last loaded
    on_page: dict[str, int] = field(default_factory=dict)  # of the posts whose numbers do not tell their page

    def needed(self, reading: Reading) -> list[Hole]:
        """The holes that could hide a post that is wanted, without their pages from before the first such post."""
        lowest = self.page_with(reading.since_number or 0)
        starts = (hole.at for hole in self.holes if hole.at < len(self.entries))
        start = max(
            (at for at in starts if reading.starts_by(self.entries[at].number, self.entries[at].id)), default=-1
        )
        return [hole._replace(first=max(hole.first, min(lowest, hole.last))) for hole in self.holes if hole.at > start]

    def oldest(self, reading: Reading) -> float:
        """When the oldest of the pages with a wanted post was loaded."""
        start = max((at for at, post in enumerate(self.entries) if reading.starts_by(post.number, post.id)), default=0)
        return min((self.loaded[post.id][1] for post in self.entries[start:]), default=self.end_seen_at)

    def page_with(self, number: int) -> int:
        return number if self.size is None else max(0, number - self.newest.engine.first_number) // self.size + 1

    def place_of(self, post: PagePost) -> int:
        """The page that shows it now, or its own number where there are no pages."""
        place = self.on_page.get(post.id) or self.page_with(post.number)
        return min(place, self.newest.paging.last) if self.size else place

    def link(self, place: int) -> str | None:
        """The address of a page by its number, or of a post where there are no pages."""
        engine, address = self.newest.engine, self.newest.address
        if address is None or place <= 1:
            return address.home if address else None
        if self.size is None:
            return address.link(engine, "", place)
        return self.newest.paging.url(engine, place) or address.home

    def way_into(self, hole: Hole) -> int:
        """Where to go on. Pages go from last to first, so that a deletion meanwhile repeats a post and hides none."""
        return hole.last if self.size else min(hole.first + _DISCOURSE_LEAD, hole.last)


@dataclass(frozen=True, eq=False)
class _Copy:
    page: Page
    posts: list[PagePost]  # numbered, without an opening post that is repeated above them
    size: int | None

    @property
    def is_last(self) -> bool:
        return self.page.paging.number >= self.page.paging.last

    def runs_into(self, later: "_Copy") -> bool:
        """Whether the other is the next page, going by their numbers."""
        step = later.posts[0].number - self.posts[-1].number
        is_next = self.page.engine.hides_posts and later.page.paging.number == self.page.paging.number + 1
        return not self.is_last and (step == 1 or (step > 1 and is_next and later.size in (None, self.size)))


@dataclass
class _Quilt:
    posts: list[PagePost] = field(default_factory=list)
    looks: dict[str, _Copy] = field(default_factory=dict)  # the latest that showed each post, by its id
    neighbours: set[tuple[str, str]] = field(default_factory=set)

    def lay(self, look: _Copy) -> None:
        start, end = self._covered_by(look)
        if start:
            before = self.posts[start - 1]
            earlier = self.looks[before.id]
            is_soon = look.page.read_at - earlier.page.read_at <= SITTING_SECONDS
            if is_soon and earlier.posts[-1] is before and earlier.runs_into(look):
                self.neighbours.add((before.id, look.posts[0].id))
        if (following := self._next_page(look, end)) is not None:
            end = following
            self.neighbours.add((look.posts[-1].id, self.posts[end].id))
        self.posts[start:end] = look.posts
        self.looks.update((post.id, look) for post in look.posts)
        self.neighbours.update(pairwise(post.id for post in look.posts))

    def _covered_by(self, look: _Copy) -> tuple[int, int]:
        known = {post.id for post in look.posts if post.id in self.looks}
        shared = [at for at, post in enumerate(self.posts) if post.id in known] if known else []
        if shared:
            start, end = shared[0], shared[-1] + 1
        else:
            start = end = bisect_left(self.posts, int(look.posts[0].id), key=lambda post: int(post.id))
        is_first = look.page.paging.number == 1 and look.posts[0].number == look.page.engine.first_number
        # Nothing says how old a saved file is, so it does not show that later posts are gone.
        return 0 if is_first else start, len(self.posts) if look.is_last and look.page.is_handed else end

    def _next_page(self, look: _Copy, end: int) -> int | None:
        """Where the page after this one starts, if it was loaded earlier. Older posts in between are gone."""
        found, latest = None, 0.0
        for at in range(end, len(self.posts)):
            later = self.looks[self.posts[at].id]
            if later.posts[0] is self.posts[at] and look.runs_into(later) and later.page.read_at >= latest:
                found = at
            latest = max(latest, later.page.read_at)
        return found


def stitched(pages: Sequence[Page]) -> Stitched:
    pages = sorted(pages, key=lambda page: page.read_at)
    if pages[0].engine is DISCOURSE and any(page.stream or not _is_for_crawlers(page) for page in pages):
        return _without_pages(pages)
    looks, quilt = _looks(pages), _Quilt()
    for look in looks:
        quilt.lay(look)
    size = next((look.size for look in reversed(looks) if look.size), pages[0].engine.usual_size)
    originals = _first_seen([look.posts for look in looks])
    loaded = _when_loaded([(look.page, look.posts) for look in looks])
    thread = Stitched(quilt.posts, [], pages[-1], False, loaded[quilt.posts[-1].id][1], size, originals, loaded)
    if pages[0].engine.hides_posts:
        alike = ((key, look) for key, look in quilt.looks.items() if look.size in (None, size))
        thread.on_page.update((key, look.page.paging.number) for key, look in alike)
    thread.holes.extend(_holes(quilt, thread))
    return thread


def _is_for_crawlers(page: Page) -> bool:
    """That view of Discourse has pages, and its numbers stand in for ids."""
    return all(post.id == str(post.number) for post in page.entries)


def _first_seen(pages: Sequence[Sequence[PagePost]]) -> dict[str, PagePost]:
    return {post.id: post for posts in reversed(pages) for post in posts if post.html is not None}


def _when_loaded(pages: Sequence[tuple[Page, Sequence[PagePost]]]) -> dict[str, tuple[float, float]]:
    first = {post.id: page.read_at for page, posts in reversed(pages) for post in posts}
    return {post.id: (first[post.id], page.read_at) for page, posts in pages for post in posts}


def _looks(pages: Sequence[Page]) -> list[_Copy]:
    """The pages with their posts numbered. One that does not tell its size has that of the nearest in time."""
    openers = [page.entries[0].id for page in pages if page.paging.number == 1]
    leaders = {(page.entries[0].id, page.paging.number) for page in pages if len(page.entries) > 1}
    lowest = min(int(post.id) for page in pages for post in page.entries)
    is_repeated = sum(int(leader) == lowest for leader, _ in leaders) > 1
    opener = openers[-1] if openers else str(lowest) if is_repeated else None

    def own_posts(page: Page, size: int | None) -> list[PagePost]:
        posts = page.numbered(opener, size)
        is_pinned = page.paging.number > 1 and posts[0].number == page.engine.first_number
        return (posts[1:] if is_pinned else posts) or posts

    def size_of(page: Page) -> int | None:
        paging, posts = page.paging, own_posts(page, None)
        if paging.size or paging.number < paging.last:
            return paging.size or len(posts)
        if paging.number == 1 or page.is_adrift or page.engine.hides_posts:
            return None
        return (posts[0].number - page.engine.first_number) // (paging.number - 1) or None

    sizes = [size_of(page) for page in pages]
    told = [(page.read_at, size) for page, size in zip(pages, sizes, strict=True) if size]
    looks = []
    for page, size in zip(pages, sizes, strict=True):
        likely = size or min(((abs(at - page.read_at), one) for at, one in told), default=(0, None))[1]
        looks.append(_Copy(page, own_posts(page, likely), size))
    return looks


def _holes(quilt: _Quilt, thread: Stitched) -> Iterator[Hole]:
    posts, engine, last_page = quilt.posts, thread.newest.engine, thread.newest.paging.last

    def page_beside(post: PagePost, step: int) -> int:
        """The page with the post just before or after this one."""
        look = quilt.looks[post.id]
        is_at_the_edge = post is look.posts[-1 if step > 0 else 0] and not (step > 0 and look.is_last)
        if engine.hides_posts and is_at_the_edge and look.size in (None, thread.size):
            return max(1, min(look.page.paging.number + step, last_page))
        return min(thread.page_with(post.number + step), last_page)

    if posts[0].number > engine.first_number + (quilt.looks[posts[0].id].page.paging.number == 1):
        yield Hole(0, 1, page_beside(posts[0], -1))
    for at, (before, after) in enumerate(pairwise(posts), 1):
        earlier, later = quilt.looks[before.id], quilt.looks[after.id]
        step, is_seen = after.number - before.number, (before.id, after.id) in quilt.neighbours
        if earlier is later or (is_seen and (step == 1 or (step > 1 and earlier.runs_into(later)))):
            continue
        first, last = page_beside(before, 1), page_beside(after, -1)
        if earlier.page.read_at > later.page.read_at and (is_seen or step < 2):  # the later numbers are out of date
            last = first
        yield Hole(at, min(first, last), last)
    end = quilt.looks[posts[-1].id]
    if not end.is_last or _has_moved(end, thread):
        yield Hole(len(posts), page_beside(posts[-1], 1), last_page)


def _has_moved(end: _Copy, thread: Stitched) -> bool:
    """Whether a later page shows that the thread no longer ends on that one, or no longer has such pages."""
    newest, last = thread.newest, thread.entries[-1].number
    is_paged_anew = newest.paging.last != end.page.paging.last or end.size not in (None, thread.size)
    has_grown = newest.paging.last > thread.page_with(last) or newest.least_posts > last
    return end.page is not newest and (is_paged_anew or has_grown)


def _without_pages(pages: Sequence[Page]) -> Stitched:
    """Discourse, whose numbers never move. The latest list of its posts says which there are."""
    found = {post.id: post for page in pages for post in page.entries}
    listing = next((page for page in reversed(pages) if page.stream), None)
    if listing and listing.stream:
        later = (post for page in pages if page.read_at >= listing.read_at for post in page.entries)
        drawn = sorted({post.id for post in later if int(post.id) > int(listing.stream[-1])}, key=int)
        places = [found.get(post_id) for post_id in dict.fromkeys((*listing.stream, *drawn))]
        listed = len(places) - len(drawn)
    else:
        places, listed = [*sorted(found.values(), key=lambda post: post.number)], 0
    is_mega = max(page.least_posts for page in pages) >= _MEGA_TOPIC
    follows = {post.id for page in pages if is_mega for post in page.entries[1:]}  # what a page skips is a gap
    entries: list[PagePost] = []
    holes, lacking = [], 0
    for at, post in enumerate(places):
        if post is None:
            lacking += 1
            continue
        previous = entries[-1].number if entries else 0
        if lacking or (at >= listed and post.number > previous + 1 and post.id not in follows):
            holes.append(Hole(len(entries), previous + 1, post.number - 1))
        entries.append(post)
        lacking = 0
    last = entries[-1].number if entries else 0
    # A tab that came to the topic from another page has no list. One that is loaded afresh has.
    if lacking := max(lacking, pages[-1].least_posts - last, not (listed or is_mega)):
        holes.append(Hole(len(entries), last + 1, last + lacking))
    originals = _first_seen([page.entries for page in pages])
    loaded = _when_loaded([(page, page.entries) for page in pages])
    return Stitched(entries, holes, pages[-1], bool(listed), (listing or pages[-1]).read_at, None, originals, loaded)
