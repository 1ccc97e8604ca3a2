"""Where games are played. Nothing above this package knows a protocol.

`venue` has the interface, and `logins` logs in. What is named here works on an address or a file, with no login.
"""

from modtool.venues.forum.accounts import account_for, sessions
from modtool.venues.forum.addresses import (
    address_of,
    checked,
    compose_url,
    forum_of,
    is_loopback,
    is_url,
    linked_post,
    names_a_post,
    same_site,
    same_thread,
    thread_key,
)
from modtool.venues.forum.clock import ForumClock
from modtool.venues.forum.reading import saved
from modtool.venues.forum.reading.guest import guest_can_read
from modtool.venues.forum.reading.jsonl import to_lines
from modtool.venues.forum.reading.page import Page, Reading
from modtool.venues.forum.reading.reader import ThreadReader
from modtool.venues.forum.reading.store import file_stem

__all__ = [
    "ForumClock", "Page", "Reading", "ThreadReader", "account_for", "address_of", "checked",
    "compose_url", "file_stem", "forum_of", "guest_can_read", "is_loopback", "is_remote", "is_url",
    "linked_post", "names_a_post", "same_site", "same_thread", "saved", "sessions", "thread_key", "to_lines",
]  # fmt: skip


def is_remote(source: str | None) -> bool:
    """True for an address on another computer, where requests are paced."""
    return source is not None and is_url(source) and not is_loopback(source)
