"""Which page this is, how many there are, and where the others are."""

import re
from dataclasses import dataclass
from urllib.parse import urljoin

from bs4 import Tag

from modtool.errors import ModtoolError
from modtool.venues.forum.addresses import address_of, same_site, without_session
from modtool.venues.forum.engines.engine import Engine
from modtool.venues.forum.lookups import integer, text_of, values
from modtool.venues.forum.reading.page import Paging

MAX_PAGES = 10_000


@dataclass(frozen=True)
class _Link:
    url: str
    label: int | None  # the page number that it shows
    mark: int | None  # the page number or offset in its URL
    rel: str

    @property
    def is_first(self) -> bool:
        return self.label == 1 or self.rel in ("start", "first")


def resolve(base: str, link: str) -> str:
    try:
        return without_session(urljoin(base, link.strip()).partition("#")[0])
    except ValueError:
        return ""


def read_paging(engine: Engine, frame: Tag, base: str, own: list[str], name: str, *, live: bool) -> Paging:
    pagers = frame.select(engine.pager)
    links = _links(engine, frame, pagers, base, own)
    if live and any(link.mark and not same_site(link.url, own[0]) for link in links):
        raise ModtoolError(
            f"{name} links its other pages to another host, where modtool does not follow. "
            "If the forum has moved, give the thread's new URL."
        )
    last, size = engine.stated_paging(frame) if engine.stated_paging else (None, None)
    marks = _marks(engine, own)
    # The URL asked for may be past the end; only the one that the page states says where it starts.
    stated = [mark for mark in _marks(engine, own[1:] if live else own[::-1]) if mark]
    if engine.offsets:
        size = _size(links)
    shown = (integer(text) for pager in pagers for text in values(pager, engine.current_page))
    number = next(filter(None, shown), None) or _unshown_number(engine, links, marks, size)
    first_url = next((link.url for link in links if link.is_first), None)
    later = [link for link in links if link.mark and link.url != first_url]
    later = [link for link in later if link.label or "prev" not in link.rel or engine.offsets]
    if engine.offsets and not size and number > 1:  # page 2 of 2 links to no offset
        size = next((mark // (number - 1) for mark in stated), None)
    last = _last_number(engine, later, number, last, size)
    if not later and _links_onward(engine, pagers, base, own, number):
        raise ModtoolError(
            f"{name} has more pages, at addresses that modtool does not understand. Try the forum's default theme."
        )
    if last > MAX_PAGES:
        raise ModtoolError(f"{name} says that the thread has {last:,} pages, which is over the limit of {MAX_PAGES:,}.")
    offset = next((mark for mark in stated if engine.offsets and _page_at(engine, mark, size) == number), 0)
    sample = next((link.url for link in later), None) or next((url for url in own if _mark(engine, url)), None)
    return Paging(number, last, size, offset if size else None, first_url, sample if last > 1 else None)


def _links_onward(engine: Engine, pagers: list[Tag], base: str, own: list[str], number: int) -> bool:
    """Whether a pager links to the next page by number. One that belongs to another thread does not count."""
    anchors = (anchor for pager in pagers for anchor in pager.find_all("a", href=True))
    links = [str(anchor["href"]) for anchor in anchors if integer(text_of(anchor)) == number + 1]
    ours = {address.id for url in own if (address := address_of(url, [engine]))}
    named = (address_of(resolve(base, link), [engine]) for link in links)
    return any(address is None or address.id in ours for address in named)


def _last_number(engine: Engine, later: list[_Link], number: int, stated: int | None, size: int | None) -> int:
    if stated:  # then a "next" link may be a disabled one
        return max(number, stated, *(link.label or 1 for link in later))
    has_next = any("next" in link.rel for link in later)
    linked = [link.label or _page_at(engine, link.mark or 0, size) for link in later]
    return max(1, number + has_next, *linked)


def _marks(engine: Engine, urls: list[str]) -> list[int]:
    marks = (_mark(engine, url) for url in urls)
    return [mark for mark in marks if mark is not None]


def _links(engine: Engine, frame: Tag, pagers: list[Tag], base: str, own: list[str]) -> list[_Link]:
    """The links to this thread's pages. A theme with no pager that we know still links to them."""
    thread = next(filter(None, (address_of(url, [engine]) for url in own)), None)
    anchors = [anchor for pager in pagers for anchor in pager.find_all("a")]
    links = []
    for tag in (*(anchors if pagers else frame.find_all("a")), *frame.find_all("link", rel="next")):
        href, rel = str(tag.get("href", "#")), " ".join(tag.get_attribute_list("rel"))
        if not href or href.startswith(("#", "javascript:")):
            continue
        url = resolve(own[0] if own and href.startswith("?") else base, href)
        link = _Link(url, integer(text_of(tag)), _mark(engine, url), rel)
        if not link.is_first and not link.mark:
            continue
        named = address_of(url, [engine])
        if named and thread and named.id != thread.id:
            continue
        if pagers or named or "next" in rel:
            links.append(link)
    return links


def _mark(engine: Engine, url: str) -> int | None:
    found = re.search(engine.page_mark, url)
    return int(found[1][:12]) if found else None


def _size(links: list[_Link]) -> int | None:
    sizes = (link.mark // (link.label - 1) for link in links if link.mark and link.label and link.label > 1)
    return next(sizes, None)


def _page_at(engine: Engine, mark: int, size: int | None) -> int:
    if not engine.offsets:
        return mark
    return mark // size + 1 if size else 1


def _unshown_number(engine: Engine, links: list[_Link], marks: list[int], size: int | None) -> int:
    """The page's number where none is marked as current: by the link to the next, else by its own URL."""
    if following := next((link.mark for link in links if "next" in link.rel and link.mark), None):
        return max(1, _page_at(engine, following, size) - 1)
    if not links and engine.current_page:  # no pager, so one page, whatever was asked for
        return 1
    if engine.offsets and not size:
        return 2 if any(marks) else 1
    return max(1, _page_at(engine, marks[-1], size)) if marks else 1
