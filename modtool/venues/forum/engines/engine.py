"""What modtool must know of a forum engine, and the few ways of looking into a page that engines share."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bs4 import Tag

PostFinder = Callable[[Tag], Iterator[tuple[str, Tag]]]


@dataclass(frozen=True, kw_only=True)
class Engine:
    """One forum engine. A tuple of strings lists look-ups (see `lookups.values`); the first to find anything wins."""

    name: str
    version: str = ""  # tells apart engines of one name
    mark: str  # a pattern that its threads match; if it has an account, one that any of its pages match
    account: str = ""  # the class that logs in and writes, as "module:Class". It is imported only when it is needed

    posts: PostFinder  # each post's id and element
    body: tuple[str, ...]  # selectors; the rest are looked up with the body and the signature taken out
    author: tuple[str, ...]
    author_id: tuple[str, ...] = ()  # the number of the author's account, or the link to its profile
    number: tuple[str, ...] = ()
    time: tuple[str, ...] = ()  # an ISO time, seconds or milliseconds since 1970, or text
    written_time: Callable[[Tag], str] | None = None  # for a time with no element of its own
    edited: str = ""
    removed: str = ""  # marks a post that players cannot read: deleted, or not approved yet. Staff get its body
    withheld: str = ""  # marks a post whose body is a stand-in. One with no body needs no mark
    signature: str = ".signature"
    clutter: str = ""  # inside the body, but not the player's words
    first_number: int = 1
    number_shift: int = 0  # added to the number found
    hides_posts: bool = False  # its numbers may skip
    merges_authors: bool = False  # a post with no author continues the one before

    pager: str
    current_page: tuple[str, ...]
    page_mark: str = r"(?:[?&;]page=|/page[-/]?)(\d+)"  # where a URL holds the page
    offsets: bool = False  # that number counts posts, not pages
    usual_size: int = 25
    largest_page: str = ""  # the parameter with which a guest asks for the most posts a page
    stated_paging: Callable[[Tag], tuple[int | None, int | None]] | None = None  # the last page; posts a page

    clock: tuple[str, ...] = ()  # the time now, as the viewer sees it
    names_zone: bool = False  # in the footer
    title: tuple[str, ...] = ('meta[property="og:title"]@content', "title")

    threads: tuple[tuple[str, str], ...]  # a URL's pattern after the board's root, and its first page
    site: str = ""  # what a URL must also match to be taken for this engine unseen
    root: Callable[[str], str | None] | None = None  # the board's root, from a page whose links are all relative
    post_url: str
    compose: str = ""  # the page for a new PM
    compose_to: str = ""  # its parameter for a user name

    @property
    def label(self) -> str:
        return f"{self.name} {self.version}".strip()


def with_id(pattern: str, attribute: str = "id") -> PostFinder:
    """Finds the elements, other than bare anchors, whose attribute matches; the pattern's group is the post's id."""

    def find(page: Tag) -> Iterator[tuple[str, Tag]]:
        return ((post_id, tag) for post_id, tag in _matching(page, pattern, attribute) if tag.find(True))

    return find


def around(pattern: str, holding: str, attribute: str = "id") -> PostFinder:
    """For engines that put the id inside the post: finds the nearest ancestor that is `holding` a selector."""

    def find(page: Tag) -> Iterator[tuple[str, Tag]]:
        for post_id, tag in _matching(page, pattern, attribute):
            yield post_id, next((parent for parent in tag.parents if parent.select_one(holding)), tag)

    return find


def _matching(page: Tag, pattern: str, attribute: str) -> Iterator[tuple[str, Tag]]:
    match = re.compile(pattern).fullmatch
    for tag in page.find_all(True):
        if attribute in tag.attrs and (found := match(str(tag[attribute]))) and len(found[1]) < 19:
            yield found[1], tag
