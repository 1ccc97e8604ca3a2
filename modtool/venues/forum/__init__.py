"""A URL or a file in, a thread's posts out."""

from modtool.posts import Thread
from modtool.venues.forum.addresses import compose_page, is_loopback, is_url, same_thread
from modtool.venues.forum.reading.reader import ThreadReader
from modtool.venues.forum.reading.wanted import Reading

__all__ = [
    "Reading",
    "ThreadReader",
    "blank_compose_url",
    "compose_url",
    "is_loopback",
    "is_url",
    "known_engine",
    "read_thread",
    "same_thread",
]


def read_thread(source: str, reading: Reading = Reading()) -> Thread:
    return ThreadReader().read(source, reading)


def known_engine(source: str) -> str | None:
    return ThreadReader().known_engine(source)


def compose_url(engine: str | None, thread_url: str, recipient: str) -> str | None:
    """The forum's page for a new PM to `recipient`; None where the engine cannot address one by name."""
    return compose_page(engine, thread_url, recipient)


def blank_compose_url(engine: str | None, thread_url: str) -> str | None:
    """The forum's page for a new PM, addressed to nobody."""
    return compose_page(engine, thread_url, None)
