"""A folder of conversations, as one list of the messages in them."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import TypeVar

from modtool.venues.venue import InboxRow, SentPm

Row = TypeVar("Row", bound=InboxRow | SentPm)


def newest_first(conversations: Iterable[tuple[datetime, Callable[[], list[Row]]]]) -> Iterator[Row]:
    """Each conversation is the time of its last message and a way to get them all, and the latest comes first.

    None is asked for its messages until one of them may be the next.
    """
    waiting: list[Row] = []
    for last_time, messages in conversations:
        while waiting and waiting[-1].time > last_time:
            yield waiting.pop()
        waiting = sorted([*messages(), *waiting], key=lambda row: row.time)
    yield from reversed(waiting)
