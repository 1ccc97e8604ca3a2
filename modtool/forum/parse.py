"""A page's HTML in, its posts and paging out, for any engine."""

import re
import warnings
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from modtool.errors import ModtoolError
from modtool.forum import walls
from modtool.forum.addresses import Address, address_of, same_site, without_session
from modtool.forum.engines import marked_engines
from modtool.forum.engines.discourse import DISCOURSE
from modtool.forum.engines.engine import Engine
from modtool.forum.page import UNNUMBERED, Clock, Entry, Page, Paging
from modtool.forum.paging import read_paging, resolve
from modtool.forum.selecting import select, select_one, text_of, value, values
from modtool.forum.soup import BeautifulSoup, Tag
from modtool.forum.topics import preloaded_topic, topic_page

MAX_NESTING = 1000
MAX_TAGS = 300_000

_NUMBER = re.compile(r"(?:^(?=[\d,.]+$)|# ?|^post_)(\d{1,3}(?:[,. ]\d{3}){1,2}|\d{1,9})(?!\d)")
_ZONE = re.compile(
    r"(?i:times|zeit|heure|hora|orari|tijd|tider|czas|врем|пояс)[^.!?]{0,40}?\b(?:UTC|GMT|WEZ)"
    r"(?: ?([+-]) ?(\d\d?)(?::(\d\d)|[.,](\d\d?))?)?(?: \w+)?( ?\[ ?\w+ ?\])?"
)


class _Soup(BeautifulSoup):
    """Stops at once on nesting that would make every later step slow."""

    def pushTag(self, tag: Tag) -> None:
        if len(self.tagStack) > MAX_NESTING:
            raise RecursionError
        super().pushTag(tag)


def parse_page(html: str, name: str, url: str | None, clock: Clock) -> Page:
    """`url` is where the page came from, None for a saved one; `name` is what messages call it."""
    if html.lstrip().startswith("{"):
        return topic_page(html, name, address_of(url, [DISCOURSE]) if url else None)
    soup = _soup(html, name)
    for engine in marked_engines(html):
        if page := _read(engine, soup, html, name, url, clock):
            return page
    raise walls.no_thread(soup, html, name)


def _soup(html: str, name: str) -> Tag:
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


def _read(engine: Engine, soup: Tag, html: str, name: str, url: str | None, clock: Clock) -> Page | None:
    found = list(engine.posts(soup))
    if engine is not DISCOURSE and not any(_body(engine, post) for _, post in found):
        return None
    # Taking the posts out leaves a frame that no player can write in. Last first, since a post may hold its replies.
    entries = [_entry(engine, post_id, post.extract()) for post_id, post in reversed(found)][::-1]
    base, own = _locations(engine, soup, html, url)
    paging = read_paging(engine, soup, base, own, name, live=url is not None)
    address = _address(engine, [soup, *(post for _, post in found)], base, own, paging)
    if engine is DISCOURSE and (topic := _preloaded(soup)):
        page = topic_page(topic, name, address)
        drawn = {entry.number: entry for entry in entries if entry.id in (page.stream or ())}
        merged = drawn | {entry.number: entry for entry in page.entries}
        return Page(engine, tuple(merged[number] for number in sorted(merged)), address, page.title, stream=page.stream)
    if not entries:
        return None
    title = value(soup, engine.title)
    if any(entry.clock for entry in entries):
        clock = _clock(engine, soup, clock)
        entries = [entry._replace(clock=clock) if entry.clock else entry for entry in entries]
    return Page(engine, _checked(engine, entries, name), address, title, paging)


def _preloaded(frame: Tag) -> str | None:
    if not (holder := select_one(frame, "#data-preloaded")):
        return None
    return preloaded_topic(str(holder.get("data-preloaded") or holder.string or ""))


def _body(engine: Engine, post: Tag) -> Tag | None:
    return next(filter(None, (select_one(post, selector) for selector in engine.body)), None)


def _entry(engine: Engine, post_id: str, post: Tag) -> Entry:
    edited = bool(engine.edited and text_of(select_one(post, engine.edited)))
    if body := _body(engine, post):
        body.extract()
    if signature := select_one(post, engine.signature):
        signature.extract()
    author = value(post, engine.author) or ""
    shown = next(filter(None, map(_NUMBER.search, values(post, engine.number))), None)
    number = int(re.sub(r"\D", "", shown[1])) + engine.number_shift if shown else UNNUMBERED
    text = value(post, engine.time) or (engine.written_time(post).strip() if engine.written_time else "")
    time = _machine_time(text)
    waiting = Clock(0, False) if text and not time else None  # filled in once the frame has been read
    return Entry(number, post_id, author, _words(engine, body) if body else None, time or text or None, edited, waiting)


def _words(engine: Engine, body: Tag) -> str:
    clutter = [tag for tag in body.find_all(True) if _is_machinery(tag)]
    for tag in (*clutter, *(select(body, engine.clutter) if engine.clutter else ())):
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


def _checked(engine: Engine, entries: list[Entry], name: str) -> tuple[Entry, ...]:
    """Each post once, with an author, oldest first."""
    posts: dict[str, Entry] = {}
    author = ""
    for entry in entries:
        author = entry.author or (author if engine.merges_authors else "")
        if entry.html is not None and not author:
            raise ModtoolError(f"{name}: cannot tell who wrote the post with id {entry.id}. Try the default theme.")
        if entry.id not in posts or posts[entry.id].html is None:
            posts[entry.id] = entry._replace(author=author)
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


def _clock(engine: Engine, frame: Tag, clock: Clock) -> Clock:
    known: dict[str, Any] = {"language": value(frame, ("html@lang", "html@xml:lang"))}
    for selector in engine.clock:
        if (tag := select_one(frame, selector)) and re.search(r"\d:\d\d", text := text_of(tag)):
            known["shown"] = re.sub(r"^[^\d:]*:", "", text).strip()
            if now := _machine_time(str(tag.get("datetime"))):
                known |= {"now": datetime.fromisoformat(now).timestamp(), "exact": True}
            break
    return clock._replace(zone=_footer_zone(frame) if engine.names_zone else None, **known)


def _footer_zone(frame: Tag) -> str | None:
    for span in select(frame, "span[title*='/'], span[title=UTC]"):
        if text_of(span).startswith("UTC"):
            return str(span["title"])
    for title in list(select(frame, "title, h1, h2, a")):  # players write these
        title.extract()
    if not (found := _ZONE.findall(" ".join(frame.get_text(" ").split()))):
        return None
    sign, hours, minutes, fraction, summer = found[-1]
    length = int(hours or 0) * 60 + int(minutes or 0) + round(float(f"0.{fraction}0") * 60)
    offset = (-length if sign == "-" else length) + (60 if summer else 0)
    return f"UTC{'-' if offset < 0 else '+'}{abs(offset) // 60:02}:{abs(offset) % 60:02}"
