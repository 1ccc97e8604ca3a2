"""When the votes of each edited or merged post were first seen, kept beside the game file.

A forum does not say when a vote was added to a post. A look that saw it before the deadline proves it in time.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from modtool.app.core.open_game import OpenGame
from modtool.day.edits import has_rule, lines_of
from modtool.errors import ModtoolError
from modtool.posts import Post, Sighting, Thread

_SIGHTINGS = "sightings"


@dataclass(frozen=True, kw_only=True)
class _KeptSighting:
    thread: str
    post: str  # its id
    html: str
    seen_by: float  # seconds since 1970, by the forum's clock


def with_sightings(opened: OpenGame, thread: Thread) -> Thread:
    """The thread, which has just been read, with every look that found new votes in one of its changed posts."""
    revised = {revision.before.id for revision in thread.revisions}
    changed = [post for post in thread.posts if post.edited or post.id in revised or has_rule(post)]
    changed = [post for post in changed if not opened.game.is_moderator(post.author)]
    if not changed or thread.read_at is None:  # a file says nothing of what the forum held, or when
        return thread
    kept = opened.records.read(_SIGHTINGS, _KeptSighting)
    if new := list(_not_seen_yet(opened, thread, changed, kept)):
        kept += new
        # Without the record, the worst that can come is a question.
        with suppress(ModtoolError), opened.records.locked(seconds=2):
            opened.records.write(_SIGHTINGS, [*opened.records.read(_SIGHTINGS, _KeptSighting), *new])
    sightings: dict[str, list[Sighting]] = {}
    for one in kept:
        if one.thread == thread.source:
            sightings.setdefault(one.post, []).append(Sighting(one.html, datetime.fromtimestamp(one.seen_by, UTC)))
    return replace(thread, sightings=sightings)


def _not_seen_yet(
    opened: OpenGame, thread: Thread, changed: list[Post], kept: list[_KeptSighting]
) -> Iterator[_KeptSighting]:
    rules, now = opened.game.rules, opened.now().timestamp()
    latest = {one.post: one.html for one in kept if one.thread == thread.source}
    had_votes = {revision.before.id for revision in thread.revisions if lines_of(revision.before, rules)}
    for post in changed:
        known = latest.get(post.id, "")
        has_news = known != post.html and lines_of(replace(post, html=known), rules) != lines_of(post, rules)
        if has_news or (post.id in had_votes and post.id not in latest):
            yield _KeptSighting(thread=thread.source, post=post.id, html=post.html, seen_by=now)
