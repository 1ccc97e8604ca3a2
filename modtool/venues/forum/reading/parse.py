"""A page's HTML in, its posts and paging out, for any engine."""

import re
import warnings
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import webencodings
from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector

from modtool.errors import ModtoolError
from modtool.venues.forum import login_walls
from modtool.venues.forum.addresses import Address, address_of, same_site, without_session
from modtool.venues.forum.engines import marked_engines
from modtool.venues.forum.engines.discourse import DISCOURSE
from modtool.venues.forum.engines.engine import Engine
from modtool.venues.forum.lookups import member_id, text_of, value, values
from modtool.venues.forum.reading.page import UNKNOWN_AUTHOR, UNNUMBERED, Page, PageClock, PagePost, Paging
from modtool.venues.forum.reading.paging import read_paging, resolve
from modtool.venues.forum.reading.topics import least_posts, preloaded_page, topic_page, with_drawn

MAX_PAGE_BYTES = 20_000_000
MAX_NESTING = 1000
MAX_TAGS = 300_000

_NUMBER = re.compile(r"(?:^(?=[\d,.]+$)|# ?|^post_)(\d{1,3}(?:[,. ]\d{3}){1,2}|\d{1,9})(?!\d)")
_ZONE = re.compile(
    r"(?i:times|zeit|heure|hora|orari|tijd|tider|czas|врем|пояс)[^.!?]{0,40}?\b(?:UTC|GMT|WEZ)"
    r"(?: ?([+-]) ?(\d\d?)(?::(\d\d)|[.,](\d\d?))?)?(?: \w+)?( ?\[ ?\w+ ?\])?"
)
_BODY_START = re.compile(r"(?i)<body\b")
# Comments, scripts and a frame's own text may speak of a body too.
_BODY_TAGS = re.compile(r'(?is)<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)|srcdoc="[^"]*|(</?body)\b')


class _Soup(BeautifulSoup):
    """Stops at once on nesting that would make every later step slow."""

    def pushTag(self, tag: Tag) -> None:
        if len(self.tagStack) > MAX_NESTING:
            raise RecursionError
        super().pushTag(tag)


def page_text(data: bytes, charset: str | None = None) -> str:
    """Decodes a page as a browser does, by the header's `charset` or its own word; else as UTF-8 if it holds any.

    A stray byte spoils only itself. bs4's own conversion would give up on the declared encoding, and garble every name.
    """
    labels = (charset, EncodingDetector.find_declared_encoding(data, is_html=True))
    declared = [one for one in labels if one and webencodings.lookup(one) and not one.lower().startswith("utf-16")]
    label = declared[0] if declared else "cp1252" if data.decode("utf-8", "ignore").isascii() else "utf-8"
    text: str = webencodings.decode(data, label)[0]
    return text


def is_cut_short(text: str) -> bool:
    if text.lstrip().startswith("{"):
        return not text.rstrip().endswith("}")
    return not re.search(r"(?i)</(?:body|html)\s*>", text) or _runs_into_another_page(text)


def _runs_into_another_page(html: str) -> bool:
    """Whether a second page begins inside it, as when a server adds its error page to one that broke off."""
    if len(_BODY_START.findall(html)) < 2:
        return False
    tags = [found[1].lower() for found in _BODY_TAGS.finditer(html) if found[1]]
    return tags.count("<body") > max(1, tags.count("</body"))


def parse_page(html: str, name: str, url: str | None, clock: PageClock) -> Page:
    """Reads a page's posts and paging. `url` is None for a saved page, and `name` is what messages call it."""
    if html.lstrip().startswith("{"):
        return topic_page(html, name, address_of(url, [DISCOURSE]) if url else None)
    soup = soup_of(html, name)
    for engine in marked_engines(html):
        if page := _read(engine, soup, html, name, url, clock):
            return page
    raise login_walls.no_thread(soup, html, name)


def soup_of(html: str, name: str) -> Tag:
    if html.count("<") > MAX_TAGS:
        raise ModtoolError(f"{name} is over the limit of {MAX_TAGS:,} tags a page. Is it a thread?")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about XHTML, and about text that looks like a file's name
            # The parser would stop reading at the first of these.
            return _Soup(re.sub(r"(?i)</(?:body|html)\s*>|\0", "", html), "lxml")
    except RecursionError:
        raise ModtoolError(
            f"{name} nests its tags past the limit of {MAX_NESTING} deep. Ask for the post that does so to be mended."
        ) from None


def _read(engine: Engine, soup: Tag, html: str, name: str, url: str | None, clock: PageClock) -> Page | None:
    found = list(engine.posts(soup))
    if engine is not DISCOURSE and not any(_body(engine, post) for _, post in found):
        return None
    is_cut = bool(found) and _ends_among_the_posts(html, found[-1][1])
    # Taking the posts out leaves a frame that no player can write in. Last first, since a post may hold its replies.
    entries = [_take_entry(engine, post_id, post) for post_id, post in reversed(found)][::-1]
    base, own = _locations(engine, soup, html, url)
    paging = read_paging(engine, soup, base, own, name, live=url is not None)
    address = _address(engine, [soup, *(post for _, post in found)], base, own, paging)
    if engine is DISCOURSE and (topic := preloaded_page(soup, name, address)):
        is_drawn = any(post.has_attr("data-post-id") for _, post in found)
        return replace(with_drawn(topic, entries) if is_drawn else topic, least_posts=least_posts(soup, topic))
    if not entries:
        return None
    title, is_guest_view = value(soup, engine.title), login_walls.is_guest_view(soup)
    if any(entry.clock for entry in entries):
        clock = _clock(engine, soup, clock)
        entries = [entry._replace(clock=clock) if entry.clock else entry for entry in entries]
    page = Page(engine, _checked(engine, entries, name), address, title, paging)
    least = least_posts(soup, page) if engine is DISCOURSE else 0
    return replace(page, is_cut_short=is_cut, is_guest_view=is_guest_view, least_posts=least)


def _ends_among_the_posts(html: str, last_post: Tag) -> bool:
    """Whether the page was cut and then closed: it has no footer with links, and leaves its boxes open."""
    later = (tag for holder in (last_post, *last_post.parents) for tag in holder.find_next_siblings(True))
    has_footer = any(tag.name == "a" or tag.find("a") for tag in later)
    return not has_footer and html.count("<div") > html.count("</div")


def _body(engine: Engine, post: Tag) -> Tag | None:
    return next(filter(None, (post.select_one(selector) for selector in engine.body)), None)


def _take_entry(engine: Engine, post_id: str, post: Tag) -> PagePost:
    """Takes the post out of the page. Marks are looked for once its words are out, so no player can forge one."""
    edited = bool(engine.edited and text_of(post.select_one(engine.edited)))
    if body := _body(engine, post):
        body.extract()
    if signature := post.select_one(engine.signature):
        signature.extract()
    is_removed, is_withheld = _bears(post, engine.removed), _bears(post, engine.withheld)
    post.extract()
    author = value(post, engine.author) or ""
    shown = next(filter(None, map(_NUMBER.search, values(post, engine.number))), None)
    number = int(re.sub(r"\D", "", shown[1])) + engine.number_shift if shown else UNNUMBERED
    text = value(post, engine.time) or (engine.written_time(post).strip() if engine.written_time else "")
    time = _machine_time(text)
    waiting = PageClock(0, False) if text and not time else None  # filled in once the frame has been read
    entry = PagePost(
        number, post_id, author, None, time or text or None, edited, waiting, member_id(post, engine.author_id)
    )
    if is_removed:
        return entry._replace(author="")
    if is_withheld or not body:
        return entry._replace(author=author or UNKNOWN_AUTHOR)
    return entry._replace(html=_words(engine, body))


def _bears(post: Tag, mark: str) -> bool:
    return bool(mark and (post.css.match(mark) or post.select_one(mark)))


def _words(engine: Engine, body: Tag) -> str:
    clutter = [tag for tag in body.find_all(True) if _is_machinery(tag)]
    for tag in (*clutter, *(body.select(engine.clutter) if engine.clutter else ())):
        tag.extract()
    return without_session(body.decode_contents()).strip()


def _is_machinery(tag: Tag) -> bool:
    advert = "adsbygoogle" in tag.get_attribute_list("class") or str(tag.get("id")).startswith("div-gpt-ad")
    return advert or tag.name in ("script", "style")


def _machine_time(text: str) -> str | None:
    try:
        if re.fullmatch(r"\d{9,13}", text):
            return datetime.fromtimestamp(int(text) / (1000 if len(text) > 11 else 1), UTC).isoformat()
        time = datetime.fromisoformat(text)
    except (ValueError, OverflowError, OSError):
        return None
    return time.isoformat() if time.tzinfo and 1 < time.year < 9999 else None


def _checked(engine: Engine, entries: list[PagePost], name: str) -> tuple[PagePost, ...]:
    """Each post once, with an author, oldest first."""
    posts: dict[str, PagePost] = {}
    author = ""
    for entry in entries:
        author = entry.author or (author if engine.merges_authors else "")
        if entry.html is not None and not author:
            raise ModtoolError(f"{name}: cannot tell who wrote the post with id {entry.id}. Try the default theme.")
        if entry.id not in posts or posts[entry.id].html is None:
            posts[entry.id] = entry if entry.html is None else entry._replace(author=author)
    ids = [int(post_id) for post_id in posts]
    if len(ids) > 2 and ids == sorted(ids, reverse=True):
        raise ModtoolError(f"{name} shows the newest post first. Set the forum to show the oldest first.")
    return tuple(posts.values())


def _locations(engine: Engine, frame: Tag, html: str, url: str | None) -> tuple[str, list[str]]:
    """What the page's links are relative to, and its own URLs, the most trusted first."""
    saved_from = re.search(r"<!-- saved from url=\(\d+\)(http\S+)", html[:2000])
    stated = [str(tag["href"]) for tag in frame.find_all("link", rel="canonical", href=True)]
    stated += [str(tag["content"]) for tag in frame.find_all("meta", property="og:url", content=True)]
    here = url or (saved_from[1] if saved_from else "") or next(iter(stated), "")
    base = resolve(here or (engine.root and engine.root(html)) or "", value(frame, ("base@href",)) or "")
    own = [resolve(base, link) for link in (here, *stated) if link]
    return base, [link for link in own if url is None or same_site(link, url)]


def _address(engine: Engine, parts: list[Tag], base: str, own: list[str], paging: Paging) -> Address | None:
    for url in (*own, paging.first_url, paging.sample_url):
        if url and (address := address_of(url, [engine])):
            return address
    if home := paging.first_url or (own[-1] if own and paging.number == 1 and len(own) > 1 else None):
        return Address(home, resolve(base, "."))
    # A link to one post names no thread, but most of the links around the posts do.
    links = (resolve(base, link) for part in parts for link in values(part, ("a@href",)))
    named = Counter(address_of(link, [engine]) for link in links if not own or same_site(link, own[0]))
    if address := next((address for address, _ in named.most_common() if address), None):
        return address
    return Address(own[0], resolve(base, ".")) if own and paging.number == 1 else None


def _clock(engine: Engine, frame: Tag, clock: PageClock) -> PageClock:
    known: dict[str, Any] = {"language": value(frame, ("html@lang", "html@xml:lang"))}
    for selector in engine.clock:
        tag = frame.select_one(selector)
        text = text_of(tag)
        if tag and re.search(r"\d:\d\d", text):
            known["shown"] = re.sub(r"^[^\d:]*:", "", text).strip()
            if now := _machine_time(str(tag.get("datetime"))):
                known |= {"now": datetime.fromisoformat(now).timestamp(), "exact": True}
            break
    return clock._replace(zone=_footer_zone(frame) if engine.names_zone else None, **known)


def _footer_zone(frame: Tag) -> str | None:
    for span in frame.select("span[title*='/'], span[title=UTC]"):
        if text_of(span).startswith("UTC"):
            return str(span["title"])
    for title in frame.select("title, h1, h2, a"):  # players write these
        title.extract()
    if not (found := _ZONE.findall(" ".join(frame.get_text(" ").split()))):
        return None
    sign, hours, minutes, fraction, summer = found[-1]
    length = int(hours or 0) * 60 + int(minutes or 0) + round(float(f"0.{fraction}0") * 60)
    offset = (-length if sign == "-" else length) + (60 if summer else 0)
    return f"UTC{'-' if offset < 0 else '+'}{abs(offset) // 60:02}:{abs(offset) % 60:02}"
