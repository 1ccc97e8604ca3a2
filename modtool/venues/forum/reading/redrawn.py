"""The parts of a post that the forum draws anew for every view, so that a change in them is no edit."""

from functools import lru_cache

from bs4 import BeautifulSoup

_REDRAWN = ", ".join(
    [
        ".countdown",  # MafiaScum
        "time",
        "blockquote cite",  # "5 minutes ago" or "Today" above a quote: MyBB, phpBB, SMF 2.1
        ".quoteheader",  # SMF 2.0
        ".ipsQuote_citation",
        ".inline-attachment dd",  # phpBB's "Viewed 12 times"
    ]
)


def is_edit(before: str, after: str) -> bool:
    return _as_written(before) != _as_written(after)


@lru_cache(maxsize=64)  # the host compares each version of the first post anew at every read
def _as_written(html: str) -> str:
    soup = BeautifulSoup(f"<div>{html.encode(errors='backslashreplace').decode()}</div>", "lxml")
    for tag in soup.select(_REDRAWN):
        tag.clear(decompose=False)
        tag.attrs = {}
    return soup.decode()
