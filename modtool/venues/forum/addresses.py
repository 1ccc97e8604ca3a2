"""URLs: which thread or post one names, whether it stays on the forum, and links made from it."""

import ipaddress
import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, urlsplit, urlunsplit

from modtool.errors import ModtoolError
from modtool.phrasebook import phrase
from modtool.posts import Post, Thread
from modtool.venues.forum.engines import ENGINES
from modtool.venues.forum.engines.engine import Engine

MAX_URL_LENGTH = 2000
_SESSION = re.compile(r"([?&;])(?:amp;)?(?:sid|s|PHPSESSID|csrfKey|modtool)=[\w,-]{16,}(&amp;|[&;])?")

# The anchor comes first: it is where the browser lands, whatever post the page was opened by.
_IDS = (
    r"#(?:p|pid|msg|post[-_]?|(?:find)?comment-|entry)?(\d+)$",
    r"[?&;](?:p|pid|msg|comment|scrollTo)=(\d+)",
    r"[.=]msg(\d+)",
    r"goto/post[?&]id=(\d+)",
    r"(?:[/?]posts?/|[/-]post-|/node/|/p/)(\d+)(?!\w)",
)
# These engines put a post's number in its link, and not its id.
_NUMBERS = {"discourse": r"/t/(?:[^/?#]+/)?\d+/(\d+)/?(?:[?#]|$)", "nodebb": r"/topic/\d+/[^/?#]+/(\d+)/?(?:[?#]|$)"}


@dataclass(frozen=True)
class Address:
    home: str  # the thread's first page
    root: str  # the board's front, ending in "/" or "?"
    id: str | None = None  # None where the URL has a shape of the site's own

    @property
    def key(self) -> str:
        """A name that is the same for every URL of the thread, whatever its title has become."""
        named = f"{self.root.removesuffix('index.php?')}#{self.id}" if self.id else self.home
        return re.sub(r"^https?://(www\.)?", "", named)

    def link(self, engine: Engine, post_id: str, number: int) -> str | None:
        if "://" not in self.home:  # a saved page whose links are all relative
            return None
        joint = "&" if "?" in self.home else "?"
        pattern = engine.post_url if self.id or "{thread}" not in engine.post_url else "{home}"
        return pattern.format(home=self.home, root=self.root, thread=self.id, id=post_id, number=number, joint=joint)


def without_session(text: str) -> str:
    """A URL, or HTML, with no session ids, nor the mark that takes a request past caches."""
    return _SESSION.sub(lambda found: found[1] if found[2] else "", text)


def with_parameter(url: str, parameter: str) -> str:
    """The URL with `parameter`, such as "ppp=200", at the end of the query, in place of any other of that name."""
    name = re.escape(parameter.partition("=")[0])
    url = re.sub(rf"([?&]){name}=[^&]*(&)?", lambda found: found[1] if found[2] else "", url)
    return f"{url}{'&' if '?' in url else '?'}{parameter}"


def at_its_largest(url: str, engine: Engine | None) -> str:
    """A page's URL, asking for as many posts as the forum lets a guest have."""
    return with_parameter(url, engine.largest_page) if engine and engine.largest_page else url


def is_url(source: str) -> bool:
    return source.lstrip().lower().startswith(("http://", "https://"))


def is_loopback(url: str) -> bool:
    """Whether the address is on this computer, where requests need no pacing."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def checked(typed: str) -> str:
    """The URL that a moderator gave, fit to be asked for, stored and shown."""
    try:
        parts = urlsplit(typed.strip())
        sound = parts.hostname and parts.port != 0 and len(typed) <= MAX_URL_LENGTH
    except ValueError:
        sound = False
    if not sound:
        raise ModtoolError("The thread's URL is not a web address. Copy it again from the browser's address bar.")
    if "@" in parts.netloc:
        raise ModtoolError(phrase("forum.password-in-url"))
    return without_session(urlunsplit((parts.scheme, parts.netloc.lower(), parts.path or "/", parts.query, "")))


def same_thread(one: str, other: str) -> bool:
    """Whether two URLs name one thread, as far as their shapes tell."""
    return thread_key(one.strip()) == thread_key(other.strip())


def thread_key(url: str) -> str:
    return (address_of(url) or Address(url, "")).key


def same_site(one: str, other: str) -> bool:
    """Whether two URLs are on one host and port, give or take "www." and "https"."""
    return _site(one) is not None and _site(one) == _site(other)


def site_of(url: str) -> str:
    """The host and port, as a name for the site."""
    return "{}:{}".format(*_site(url.strip()) or (url, None))


def forum_of(url: str) -> str:
    """A name that a forum's front and all its threads share. One site may hold several, each in a folder."""
    address = address_of(url.strip())
    root = (address.root if address else url).partition("?")[0].partition("index.php")[0]
    return site_of(url) + "/" + root.partition("//")[2].partition("/")[2].rpartition("/")[0]


def _site(url: str) -> tuple[str, int | None] | None:
    try:
        parts = urlsplit(url)
        port = None if parts.port in (80, 443) else parts.port
    except ValueError:
        return None
    # Libraries disagree about where the host is in a URL with "@" or a backslash.
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"[@\\]", parts.netloc):
        return None
    return parts.hostname.removeprefix("www."), port


def address_of(url: str, engines: Iterable[Engine] = ENGINES) -> Address | None:
    """The thread that a URL names by its shape alone. A link to one post often names none."""
    for engine in engines:
        for pattern, home in engine.threads:
            if found := re.match(f"(?P<root>(?:[^?#]*?/)??(?:index\\.php\\?/?)?){pattern}", url[:MAX_URL_LENGTH]):
                return Address(found["root"] + home.format_map(found.groupdict("")), found["root"], found["id"])
    return None


def engine_by_shape(url: str) -> Engine | None:
    return next((engine for engine in ENGINES if re.search(engine.site, url) and address_of(url, [engine])), None)


def compose_url(name: str | None, thread_url: str, recipient: str | None = None) -> str | None:
    """The page for a new PM on the engine of that name. None if it has none, or cannot address one by a link."""
    engines = [engine for engine in ENGINES if engine.name == name]
    address = address_of(thread_url.strip(), engines)
    if not address or not address.root.startswith(("http://", "https://")) or not (path := engines[0].compose):
        return None
    url = address.root + path
    if recipient is None:
        return url
    if not engines[0].compose_to or "," in recipient:  # a comma would make it two people
        return None
    return f"{url}{'&' if '?' in url else '?'}{engines[0].compose_to}={quote(recipient, safe='')}"


def names_a_post(link: str) -> bool:
    return any(re.search(pattern, link[:MAX_URL_LENGTH], re.IGNORECASE) for pattern in (*_IDS, *_NUMBERS.values()))


def linked_post(link: str, thread: Thread) -> Post | None:
    link = link.strip()[:MAX_URL_LENGTH]
    home = thread.source if is_url(thread.source) else next((post.url for post in thread.posts if post.url), None)
    if home and not same_site(link, home):
        return None
    numbered = re.search(_NUMBERS[thread.engine], link) if thread.engine in _NUMBERS else None
    if numbered:
        is_here = home is not None and same_thread(link, home)
        return next((post for post in thread.posts if is_here and str(post.number) == numbered[1]), None)
    named = next(filter(None, (re.search(pattern, link, re.IGNORECASE) for pattern in _IDS)), None)
    return next((post for post in thread.posts if named and post.id == named[1]), None)
