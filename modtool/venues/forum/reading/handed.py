"""A page that the bookmarklet has handed over: unpacking it, trusting none of it, and the file that keeps its posts.

docs/formats.md describes that file.
"""

import base64
import json
import re
import zlib
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from modtool.errors import ModtoolError
from modtool.times import show_duration
from modtool.venues.forum import login_walls
from modtool.venues.forum.addresses import Address, address_of, checked, is_url, same_site
from modtool.venues.forum.engines import ENGINES
from modtool.venues.forum.lookups import values
from modtool.venues.forum.reading.page import Page, PageClock, PagePost, Paging
from modtool.venues.forum.reading.parse import MAX_PAGE_BYTES, parse_page, soup_of
from modtool.venues.forum.reading.store import post_from_row

FORMAT = 1
FILE_START = b'{"handed_page":'
FRESH_SECONDS = 600
MAX_PACKED = 1_000_000  # the longest address that Firefox opens
# The bookmarklet leaves from this path. Only a script of the forum's own site can, and no link in a post.
LEAVING_PATH = "/modtool-hands-over"

_NAME = "That page"
_FIELDS = {"url": str, "html": str, "loaded": int, "is_loading": bool, "is_cached": bool}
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
    if _FILTERED.search(url):
        raise NotKept("That page shows only some of the posts, or shows them in another order.", thread)
    if _TRANSLATED.search(html):
        raise NotKept("Your browser has translated that page. Have it show the original.", url)
    if sent["is_cached"] or loaded > now + 60:
        raise NotKept("Your browser showed a copy of that page from earlier, which may lack posts or edits.", url)
    if now - loaded > FRESH_SECONDS:
        age = show_duration(timedelta(seconds=now - loaded))
        raise NotKept(f"That page was loaded {age} ago, so it may lack newer posts or edits.", url)
    is_vouched_for = referrer == urlsplit(url)._replace(path=LEAVING_PATH, query="").geturl()
    return Handed(url, _only_posts(page, url, loaded), thread, is_vouched_for)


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
    if not page.entries:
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


def _only_posts(page: Page, url: str, loaded: float) -> Page:
    entries = tuple(one._replace(html=one.html and _FORM_FIELD.sub("", one.html)) for one in page.entries)
    sample = page.paging.sample_url
    paging = replace(page.paging, first_url=None, sample_url=sample if sample and same_site(sample, url) else None)
    return replace(page, entries=entries, paging=paging, read_at=loaded)


def to_file(page: Page) -> bytes:
    kept = {
        "handed_page": FORMAT,
        "loaded_at": page.read_at,
        "engine": page.engine.label,
        "address": page.address and asdict(page.address),
        "title": page.title,
        "paging": asdict(page.paging),
        "stream": page.stream,
        "least_posts": page.least_posts,
        "posts": page.entries,
    }
    return json.dumps(kept, separators=(",", ":")).encode()


def from_file(data: bytes, name: str) -> Page:
    try:
        kept = json.loads(data)
        if kept["handed_page"] != FORMAT:
            raise ModtoolError(f"{name} was kept by a newer modtool. Update this one.")
        entries: tuple[PagePost, ...] = tuple(map(post_from_row, kept["posts"]))
        return Page(
            {engine.label: engine for engine in ENGINES}[kept["engine"]],
            entries,
            Address(**kept["address"]),
            kept["title"],
            Paging(**kept["paging"]),
            tuple(kept["stream"]) if kept["stream"] else None,
            least_posts=int(kept["least_posts"]),
            read_at=float(kept["loaded_at"]),
            is_handed=True,
        )
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ModtoolError(f"{name} is damaged. Delete it, and hand that page to the desk again.") from None
