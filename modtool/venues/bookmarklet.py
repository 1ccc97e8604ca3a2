"""A page as the bookmarklet sends it: unpacking it, and trusting none of it."""

import base64
import json
import re
import zlib
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from modtool.errors import ModtoolError
from modtool.posts import FRESH
from modtool.times import show_duration
from modtool.venues.forum import login_walls
from modtool.venues.forum.addresses import address_of, checked, is_url, names_a_post, same_site, same_thread
from modtool.venues.forum.engines.nodebb import NODEBB
from modtool.venues.forum.lookups import values
from modtool.venues.forum.reading.handed import to_file
from modtool.venues.forum.reading.page import Page, PageClock
from modtool.venues.forum.reading.parse import MAX_PAGE_BYTES, parse_page, soup_of

FORMAT = 1  # of what the bookmarklet sends. Bookmarks are never updated
MAX_PACKED = 1_000_000  # the longest address that Firefox opens
# The bookmarklet leaves from this path. Only a script of the forum's own site can, and no link in a post.
LEAVING_PATH = "/modtool-hands-over"

_NAME = "That page"
_FIELDS = {"url": str, "first_url": str, "html": str, "loaded": int, "is_loading": bool, "is_cached": bool}
# Views that leave posts out or reorder them, such as one player's posts alone.
_FILTERED = re.compile(
    r"(?i)[?&;](?:(?:user_select|username_filters|filter|replies_to_post_number|userid|u)(?:=|\[|%5B)"
    r"|st=[1-9]|sk=(?!t\b)|sd=d|mode=(?:threaded|hybrid)|(?:order|sort|sortby)=(?!(?:post_)?date\b|oldest))"
)
_TRANSLATED = re.compile(r"<html[^>]*\btranslated-(?:ltr|rtl)|<[^<>]{0,500}\s_msttexthash=")
_FORM_FIELD = re.compile(r"(?s)<input\b[^>]*>|<textarea\b[^>]*>[^<]*</textarea>")


class NotKept(ModtoolError):
    """The page is of no use as it is. Opening `again` afresh would mend that."""

    def __init__(self, why: str, again: str | None = None) -> None:
        super().__init__(why)
        self.again = again


@dataclass(frozen=True)
class Handed:
    url: str
    page: Page
    thread: str  # its first page
    is_vouched_for: bool  # by the browser, as sent by a script on the forum's own site

    @property
    def file(self) -> bytes:
        return to_file(self.page)


def unpack(packed: str, referrer: str, now: float) -> Handed:
    """`referrer` is where the browser says that it came from. All that is `packed` is only a claim."""
    sent = _inflated(packed)
    url, html, loaded = checked(sent["url"]), sent["html"], sent["loaded"] / 1000
    if not same_site(url, url) or (referrer and not same_site(referrer, url)):
        raise NotKept("It claims to be a page of one site, but another site sent it. Do not trust that site.")
    if not html:
        raise NotKept("That page is too large to hand over. Have the forum show fewer posts on a page.")
    if sent["is_loading"]:
        raise NotKept("That page had not finished loading.", url)
    page = _parsed(html, url, loaded)
    thread = _thread_of(page, html, url)
    if _FILTERED.search(url) or (page.stream and _FILTERED.search(sent["first_url"])):
        raise NotKept("That page shows only some of the posts, or shows them in another order.", thread)
    if page.engine is NODEBB and _may_stop_short(page, thread, sent["first_url"]):
        end = f"{thread}?page={page.paging.last}"
        raise NotKept("That page loads its posts as you scroll, and may not have reached the last one.", end)
    if _TRANSLATED.search(html):
        raise NotKept("Your browser has translated that page. Have it show the original.", url)
    if sent["is_cached"] or loaded > now + 60:
        raise NotKept("Your browser showed a copy of that page from earlier, which may lack posts or edits.", url)
    if now - loaded > FRESH.total_seconds():
        age = show_duration(timedelta(seconds=now - loaded))
        raise NotKept(f"That page was loaded {age} ago, so it may lack newer posts or edits.", url)
    is_vouched_for = referrer == urlsplit(url)._replace(path=LEAVING_PATH, query="").geturl()
    return Handed(url, _only_posts(page, thread, loaded), thread, is_vouched_for)


def _inflated(packed: str) -> dict[str, Any]:
    try:
        stream = zlib.decompressobj()
        data = stream.decompress(base64.b64decode(packed[: MAX_PACKED + 1], validate=True), MAX_PAGE_BYTES)
        if stream.unconsumed_tail:
            raise NotKept(f"That page is over the limit of {MAX_PAGE_BYTES // 10**6} MB.")
        sent: dict[str, Any] = json.loads(data)
        is_sound = sent["format"] == FORMAT and all(type(sent[name]) is kind for name, kind in _FIELDS.items())
        if is_sound and is_url(sent["url"]) and 0 < sent["loaded"] < 10**13:
            return sent | {name: sent[name].encode(errors="replace").decode() for name in ("url", "html")}
    except (ValueError, LookupError, TypeError, RecursionError, zlib.error):
        pass
    raise NotKept("What arrived is not a page of a forum. Open the thread, and click the bookmark there.")


def _parsed(html: str, url: str, loaded: float) -> Page:
    try:
        page = parse_page(html, _NAME, url, PageClock(loaded, exact=False))
    except login_walls.LoginWall:
        raise NotKept("That page asks you to log in. Log in to the forum, so that it shows the posts.", url) from None
    except login_walls.NoThread:
        if login_walls.is_challenge(html):
            raise NotKept("That is the forum's check for programs. Pass it, and wait for the posts.", url) from None
        raise NotKept("That page shows no posts of a thread. Open the thread, and click the bookmark there.") from None
    if not page.entries or (page.stream is not None and {post.id for post in page.entries}.isdisjoint(page.stream)):
        raise NotKept("That page shows no posts yet.", url)
    return page


def _thread_of(page: Page, html: str, url: str) -> str:
    """The thread's first page, if the page's address and its own word agree on that."""
    if not (page.address and same_site(page.address.home, url)):
        raise NotKept("That page does not say which thread it belongs to. Open the thread's first page.")
    head = soup_of(html.partition("</head>")[0], _NAME)
    stated = (address_of(link, [page.engine]) for link in values(head, ("link[rel=canonical]@href",)))
    if any(one and page.address.id not in (None, one.id) for one in stated):
        raise NotKept("That page has the address of one thread and the posts of another.", url)
    return page.address.home


def _may_stop_short(page: Page, thread: str, first_url: str) -> bool:
    """Whether it passes for the last page, though the tab came to it by a link to one post or from another page."""
    is_whole_page = same_thread(first_url, thread) and (page.paging.last == 1 or not names_a_post(first_url))
    return page.paging.number == page.paging.last and not is_whole_page


def _only_posts(page: Page, thread: str, loaded: float) -> Page:
    entries = tuple(one._replace(html=one.html and _FORM_FIELD.sub("", one.html)) for one in page.entries)
    # NodeBB's address gains a post's number as one scrolls, and its pager's links are relative to that.
    sample = f"{thread}?page=2" if page.engine is NODEBB else page.paging.sample_url
    paging = replace(page.paging, first_url=None, sample_url=sample if sample and same_site(sample, thread) else None)
    return replace(page, entries=entries, paging=paging, read_at=loaded)
