"""An inbox of conversations, as one list of the messages in them."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from modtool.forum.accounts.account import InboxRow

Conversation = tuple[datetime, Callable[[], list[InboxRow]]]  # the time of its last message, and how to get them all


def newest_first(conversations: Iterable[Conversation]) -> Iterator[InboxRow]:
    """`conversations` come latest first. None is asked for its messages until one of them may be the next."""
    waiting: list[InboxRow] = []
    for last_time, messages in conversations:
        while waiting and waiting[-1].time > last_time:
            yield waiting.pop()
        waiting = sorted([*messages(), *waiting], key=lambda row: row.time)
    yield from reversed(waiting)
