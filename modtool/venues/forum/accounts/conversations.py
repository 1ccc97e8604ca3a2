"""A folder of conversations, as one list of the messages in them."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import TypeVar

from modtool.venues.venue import InboxRow, SentPm

Row = TypeVar("Row", bound=InboxRow | SentPm)


def newest_first(conversations: Iterable[tuple[datetime, Callable[[], list[Row]]]]) -> Iterator[Row]:
    """Merges the conversations' messages, newest first. None is fetched until one of its messages may be the next.

    The conversations come latest first, each as the time of its last message and a way to get them all.
    """
    waiting: list[Row] = []
    for last_time, messages in conversations:
        while waiting and waiting[-1].time > last_time:
            yield waiting.pop()
        waiting = sorted([*messages(), *waiting], key=lambda row: row.time)
    yield from reversed(waiting)
