"""Posts as JSON Lines: what `modtool fetch` prints, and what any other tool may write."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from modtool.errors import ModtoolError
from modtool.files import read_bytes, read_text
from modtool.phrasebook import Phrase, SettingKey, phrase
from modtool.posts import Post, Thread
from modtool.times import zone_named
from modtool.venues.forum.reading.assemble import gap_notes, skipped_numbers
from modtool.venues.forum.reading.timing import UNKNOWN_ZONE

MAX_FILE_BYTES = 200_000_000
_NO_SLACK = timedelta(0)


def holds_lines(path: Path) -> bool:
    """Whether a file of any name and encoding holds posts as JSON, and not a forum's page."""
    if os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises on a name that is too long)
        return False
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        return True
    data = read_bytes(path, MAX_FILE_BYTES)
    start = data[:4000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return start.startswith((b"{", b"[")) and not re.search(rb'(?<!\\)"post_stream"', data.replace(b"\0", b""))


def to_lines(thread: Thread) -> Iterator[str]:
    for post in thread.posts:
        time = post.time and post.time.isoformat()
        fixed = {"number": post.number, "id": post.id, "author": post.author, "time": time, "html": post.html}
        slack = int(post.time_slack.total_seconds())
        extra = {"url": post.url, "engine": thread.engine, "edited": post.edited, "time_slack": slack}
        extra |= {"author_id": post.author_id, "to_the_minute": post.to_the_minute}
        # ASCII survives any console, and any shell's redirection.
        yield json.dumps(fixed | {key: value for key, value in extra.items() if value})


def read_lines(path: Path, timezone: str | None) -> Thread:
    posts: dict[str, Post] = {}
    engine = None
    for place, row in _rows(read_text(path, MAX_FILE_BYTES), path):
        try:
            post = _post(row, timezone)
        except (ValueError, OverflowError) as error:
            raise ModtoolError(f"{path}, {place}: {error}. Mend it, or fetch the thread again.") from None
        if (earlier := posts.get(post.id)) and earlier.author != post.author:
            raise ModtoolError(f"{path}, {place}: id {post.id} is also that of post {earlier.number}. Mend one.")
        posts[post.id] = replace(post, number=earlier.number) if earlier else post
        engine = engine or row.get("engine")
    if not posts:
        raise ModtoolError(f"{path} holds no posts. Fetch the thread again.")
    ordered = tuple(sorted(posts.values(), key=lambda post: post.number))
    return Thread(
        ordered,
        str(path),
        engine=engine.strip().lower() if isinstance(engine, str) else None,
        time_advice=_time_advice(ordered),
        notes=gap_notes(ordered),
        gaps=skipped_numbers(ordered),
    )


def _time_advice(posts: tuple[Post, ...]) -> Phrase | None:
    if not any(post.time_slack for post in posts):
        return None
    return phrase("forum.times-uncertain", keys=[SettingKey("timezone"), SettingKey("date_order")])


def _rows(text: str, path: Path) -> Iterator[tuple[str, Any]]:
    """One JSON value after another, so an indented file or a plain array reads too."""
    decode, between = json.JSONDecoder().raw_decode, re.compile(r"[\s,\[\]\ufeff]*").match
    position, counted, line = 0, 0, 1
    while (skipped := between(text, position)) and (start := skipped.end()) < len(text):
        line += text.count("\n", counted, start)
        counted = start
        try:
            row, position = decode(text, start)
        except (ValueError, RecursionError):
            raise ModtoolError(
                f"{path}, line {line}: this is not a whole post in JSON. Mend it, or fetch the thread again."
            ) from None
        yield f"line {line}", row


def _post(row: Any, timezone: str | None) -> Post:
    if not isinstance(row, dict):
        raise ValueError('a post is written {"number": ..., "id": ..., "author": ..., "time": ..., "html": ...}')
    number, author, html = row.get("number"), row.get("author"), row.get("html")
    if type(number) is not int:
        if not re.fullmatch(r"\d{1,9}(\.0)?", str(number)):
            raise ValueError('"number" must be a whole number')
        number = int(float(str(number)))
    if not isinstance(author, str) or not isinstance(html, str):
        raise ValueError(f'"{"html" if isinstance(author, str) else "author"}" must be there, as text in quotes')
    time, slack = _time(row, timezone)
    url, post_id = row.get("url"), row.get("id")
    link = url if isinstance(url, str) and url.startswith(("http://", "https://")) else None
    return Post(
        number,
        str(number if post_id is None else post_id),
        author,
        time,
        html,
        link,
        edited=row.get("edited") is True,
        time_slack=slack,
        author_id=str(row.get("author_id") or ""),
        to_the_minute=row.get("to_the_minute") is True,
    )


def _time(row: dict[str, Any], timezone: str | None) -> tuple[datetime | None, timedelta]:
    if not (text := row.get("time")):
        return None, _NO_SLACK
    try:
        time = datetime.fromisoformat(text)
        slack = timedelta(seconds=abs(row["time_slack"])) if "time_slack" in row else _NO_SLACK
    except (ValueError, TypeError):
        raise ValueError('"time" must be null or like "2026-01-02T19:48:00+00:00"') from None
    if not 1 < time.year < 9999:
        raise ValueError(f"{time.year} is not a likely year")
    if time.tzinfo:
        return time, slack
    if timezone:
        return time.replace(tzinfo=zone_named(timezone)).astimezone(UTC), slack
    return time.replace(tzinfo=UTC), slack + UNKNOWN_ZONE
