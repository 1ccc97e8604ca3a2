"""Discourse's JSON: a topic, or a batch of its posts."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from bs4 import Tag

from modtool.errors import ModtoolError
from modtool.venues.forum.addresses import Address
from modtool.venues.forum.engines.discourse import DISCOURSE
from modtool.venues.forum.lookups import integer, value
from modtool.venues.forum.reading.page import Page, PagePost

_WHISPER = 4  # seen by staff alone
_TIME_TO_SAVE = timedelta(seconds=1)
_LONGEST_GRACE = timedelta(hours=1)  # five minutes by default. A later change with no version is not of the text


def topic_page(text: str, name: str, address: Address | None) -> Page:
    try:
        topic = json.loads(text)
        stream = _every_id(topic["post_stream"])
        return Page(
            DISCOURSE,
            tuple(sorted(map(_entry, topic["post_stream"]["posts"]), key=lambda entry: entry.number)),
            address or (Address(f"t/{topic['id']}", "", str(topic["id"])) if "id" in topic else None),
            str(topic.get("title") or "") or None,
            stream=stream,
            least_posts=int(topic.get("posts_count") or 0) if topic["post_stream"].get("isMegaTopic") else 0,
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ModtoolError(f"{name} is not a whole Discourse topic. Check the address, or save it again.") from None


def _every_id(post_stream: dict[str, Any]) -> tuple[str, ...] | None:
    """Every post's id, in order. Those by members whom the reader ignores are listed apart from the stream."""
    if post_stream.get("stream") is None:
        return None
    gaps = post_stream.get("gaps") or {}
    before, after = gaps.get("before") or {}, gaps.get("after") or {}
    groups = ((*before.get(str(one), ()), one, *after.get(str(one), ())) for one in post_stream["stream"])
    return tuple(str(int(post_id)) for group in groups for post_id in group)


def preloaded_page(frame: Tag, name: str, address: Address | None) -> Page | None:
    """The topic from the data that a page hands to the browser, unless the tab first opened another."""
    holder = frame.select_one("#data-preloaded")
    if not holder:
        return None
    shown = value(frame, ("#topic@data-topic-id",)) or (address.id if address else None)
    text = _topic_in(str(holder.get("data-preloaded") or holder.string or ""), shown)
    return topic_page(text, name, address) if text else None


def with_drawn(topic: Page, drawn: Sequence[PagePost]) -> Page:
    """The topic, brought up to date by the posts on the screen. Its data is as old as the tab."""
    entries = {entry.id: entry for entry in topic.entries}
    for entry in drawn:
        known = entries.get(entry.id)
        if known is None or entry.html is None:
            entries[entry.id] = entry
        elif known.html is not None:
            entries[entry.id] = known._replace(html=entry.html)
    return replace(topic, entries=tuple(sorted(entries.values(), key=lambda entry: entry.number)))


def least_posts(frame: Tag, page: Page) -> int:
    """How many posts the topic is known to have. A browser draws only a few, beside a timeline: "3 / 40"."""
    timeline = value(frame, (".timeline-replies",)) or ""
    return max(page.least_posts, integer(timeline.rpartition("/")[2].strip()) or 0)


def _topic_in(data: str, topic_id: str | None) -> str | None:
    wanted = re.compile(f"topic_{re.escape(topic_id)}" if topic_id else r"topic_\d+")
    try:
        found = [text for key, text in json.loads(data).items() if wanted.fullmatch(key)]
    except (ValueError, AttributeError, RecursionError):
        return None
    return found[0] if found and isinstance(found[0], str) else None


def is_edited(post: dict[str, Any]) -> bool:
    """A small edit in a post's first minutes makes no new version, and shows only in its time of change."""
    if int(post.get("version") or 1) > 1:
        return True
    made, changed = post.get("created_at"), post.get("updated_at")
    later = datetime.fromisoformat(changed) - datetime.fromisoformat(made) if made and changed else timedelta(0)
    return _TIME_TO_SAVE < later <= _LONGEST_GRACE


def _entry(post: dict[str, Any]) -> PagePost:
    gone = post.get("post_type") == _WHISPER or post.get("deleted_at")
    is_hidden = post.get("hidden") or post.get("cooked_hidden")  # by flags; its text is a stock sentence
    time = datetime.fromisoformat(post["created_at"])
    return PagePost(
        int(post["post_number"]),
        str(int(post["id"])),
        "" if gone else str(post.get("username") or "(deleted user)"),
        None if gone or is_hidden else str(post.get("cooked") or ""),
        time.isoformat() if time.tzinfo else None,
        is_edited(post),
        author_id=str(post.get("user_id") or ""),
    )
