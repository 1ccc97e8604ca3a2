"""Bringing a Discourse topic up to date. It lists every post id, so only unknown posts are asked for."""

from dataclasses import replace

from modtool.errors import ModtoolError
from modtool.venues.forum.reading.page import Page, PagePost, Reading
from modtool.venues.forum.reading.paging import MAX_PAGES
from modtool.venues.forum.reading.store import PostRange, StoredThread
from modtool.venues.forum.reading.visit import Visit

BATCH = 20
MAX_PASSES = 3


def follow_stream(visit: Visit, stored: StoredThread, reading: Reading, first: Page | None) -> StoredThread:
    """Brings the stored topic up to date. `first` is the topic's JSON, if it has just been read."""
    home = stored.address.home
    for _ in range(MAX_PASSES):
        topic = first if first and first.stream else visit.page(f"{home}.json", home)
        if not topic.stream or len(topic.stream) > MAX_PAGES * BATCH:
            raise ModtoolError(f"{home} is too long for the forum to list its posts. Go on in a new thread.")
        stored = replace(stored, title=topic.title)
        if entries := _posts(visit, stored, reading, topic):
            stored = stored.settled(PostRange(entries, topic.read_at), topic.stream)
            visit.save(stored)
            return stored
        first = None
    raise ModtoolError(f"Cannot read {home} whole: the forum lists posts that it does not send. Try again.")


def _posts(visit: Visit, stored: StoredThread, reading: Reading, topic: Page) -> list[PagePost] | None:
    """The posts from the first one wanted to the last. None if a listed post has vanished meanwhile."""
    stream = list(dict.fromkeys(topic.stream or ()))
    known_posts = {entry.id: entry for entry in stored.posts()}
    fetched = {entry.id: entry for entry in topic.entries}
    entries: list[PagePost] = []
    enough = False
    try:
        for at in reversed(range(len(stream))):
            known = known_posts if enough or not reading.refresh else {}
            if stream[at] not in fetched and stream[at] not in known:
                if enough:
                    break
                batch = stream[max(0, at + 1 - BATCH) : at + 1]
                fetched |= _batch(visit, stored, [one for one in batch if one not in fetched and one not in known])
                visit.step(max(0, at - (reading.since_number or 0)) // BATCH)
                if stream[at] not in fetched:
                    return None
                if visit.save_is_due:
                    visit.save_part(stored, PostRange(list(fetched.values()), None))
            entries.append(fetched.get(stream[at]) or known[stream[at]])
            enough = enough or reading.starts_by(entries[-1].number, entries[-1].id)
    except (ModtoolError, KeyboardInterrupt):
        visit.save_part(stored, PostRange(list(fetched.values()), None))
        raise
    visit.fresh.update(fetched)
    return entries[::-1]


def _batch(visit: Visit, stored: StoredThread, ids: list[str]) -> dict[str, PagePost]:
    address = stored.address
    query = "&".join(f"post_ids[]={post_id}" for post_id in ids)
    page = visit.page(f"{address.root}t/{address.id}/posts.json?{query}", f"a batch of posts of {address.home}")
    return {entry.id: entry for entry in page.entries}
