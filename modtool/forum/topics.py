"""Discourse's JSON: a topic, or a batch of its posts."""

import json
from datetime import datetime
from typing import Any

from modtool.errors import ModtoolError
from modtool.forum.addresses import Address
from modtool.forum.engines.discourse import DISCOURSE
from modtool.forum.page import Entry, Page

_WHISPER = 4  # seen by staff alone


def topic_page(text: str, name: str, address: Address | None) -> Page:
    try:
        topic = json.loads(text)
        stream = topic["post_stream"].get("stream")
        return Page(
            DISCOURSE,
            tuple(sorted(map(_entry, topic["post_stream"]["posts"]), key=lambda entry: entry.number)),
            address or (Address(f"t/{topic['id']}", "", str(topic["id"])) if "id" in topic else None),
            str(topic.get("title") or "") or None,
            stream=None if stream is None else tuple(str(int(post_id)) for post_id in stream),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ModtoolError(f"{name} is not a whole Discourse topic. Check the address, or save it again.") from None


def preloaded_topic(data: str) -> str | None:
    """The topic's JSON from the data that a page hands to the browser."""
    try:
        found = [text for key, text in json.loads(data).items() if key.removeprefix("topic_").isdecimal()]
    except (ValueError, AttributeError, RecursionError):
        return None
    return found[0] if found and isinstance(found[0], str) else None


def _entry(post: dict[str, Any]) -> Entry:
    gone = post.get("post_type") == _WHISPER or post.get("deleted_at")
    time = datetime.fromisoformat(post["created_at"])
    return Entry(
        int(post["post_number"]),
        str(int(post["id"])),
        str(post.get("username") or "(deleted user)"),
        None if gone else str(post.get("cooked") or ""),
        time.isoformat() if time.tzinfo else None,
        int(post.get("version") or 1) > 1,
    )
