"""The day's count as a post."""

from modtool.app.core.loader import Loaded
from modtool.app.core.outbox import listing, post
from modtool.app.day.doubts import count_notes
from modtool.app.plans import Plan, sending
from modtool.notes import info
from modtool.render.count import render_count


def votecount(loaded: Loaded, format: str | None = None, *, changes: bool = False) -> Plan:
    """The count as a post. `changes` adds what has changed since the last count that the moderator posted."""
    count, since, notes = loaded.count, None, []
    if changes:
        from modtool.infer.posted_counts import last_posted_count

        since = last_posted_count(count.day)
        notes = [] if since else [info("day.no-earlier-count")]
    kind, as_of = f"day-{count.day.number}/count", count.last_post.number if count.last_post else 0
    text = render_count(count, loaded.renderer(format), since)
    # A count of private votes reaches no post, so only its words tell it from the last.
    is_private = loaded.game.rules.voting == "private"
    outgoing = listing(kind, text, loaded.opened) if is_private else post(f"{kind}/{as_of}", text, loaded.game)
    return sending(loaded.opened, [outgoing], [*notes, *count_notes(loaded)])
