"""Bringing a Discourse topic up to date. It lists every post id, so only unknown posts are asked for."""

from dataclasses import replace

from modtool.errors import ModtoolError
from modtool.forum.page import Entry, Page
from modtool.forum.paging import MAX_PAGES
from modtool.forum.reading import Reading
from modtool.forum.store import Kept, Run
from modtool.forum.visit import Visit

BATCH = 20
MAX_PASSES = 3


def follow_stream(visit: Visit, kept: Kept, reading: Reading, first: tuple[Page, float] | None) -> Kept:
    """`first` is the topic, if it has just been read."""
    home = kept.address.home
    for _ in range(MAX_PASSES):
        topic, read_at = first if first and first[0].stream else visit.page(f"{home}.json", home)
        if not topic.stream or len(topic.stream) > MAX_PAGES * BATCH:
            raise ModtoolError(f"{home} is too long for the forum to list its posts. Go on in a new thread.")
        kept = replace(kept, title=topic.title)
        if entries := _posts(visit, kept, reading, topic):
            kept = kept.settled(Run(entries, read_at), topic.stream)
            visit.save(kept)
            return kept
        first = None
    raise ModtoolError(f"Cannot read {home} whole: the forum lists posts that it does not send. Try again.")


def _posts(visit: Visit, kept: Kept, reading: Reading, topic: Page) -> list[Entry] | None:
    """From the last back to the first one wanted; None if a listed post has vanished meanwhile."""
    stream = list(dict.fromkeys(topic.stream or ()))
    stored = {entry.id: entry for run in kept.runs for entry in run.entries}
    fetched = {entry.id: entry for entry in topic.entries}
    entries: list[Entry] = []
    enough = False
    try:
        for at in reversed(range(len(stream))):
            known = stored if enough or not reading.refresh else {}
            if stream[at] not in fetched and stream[at] not in known:
                if enough:
                    break
                batch = stream[max(0, at + 1 - BATCH) : at + 1]
                fetched |= _batch(visit, kept, [one for one in batch if one not in fetched and one not in known])
                visit.progress(max(0, at - (reading.since_number or 0)) // BATCH)
                if stream[at] not in fetched:
                    return None
                if visit.save_is_due:
                    _save_so_far(visit, kept, fetched)
            entries.append(fetched.get(stream[at]) or known[stream[at]])
            enough = enough or reading.starts_by(entries[-1].number, entries[-1].id)
    except (ModtoolError, KeyboardInterrupt):
        _save_so_far(visit, kept, fetched)
        raise
    visit.fresh.update(fetched)
    return entries[::-1]


def _batch(visit: Visit, kept: Kept, ids: list[str]) -> dict[str, Entry]:
    address = kept.address
    query = "&".join(f"post_ids[]={post_id}" for post_id in ids)
    page, _ = visit.page(f"{address.root}t/{address.id}/posts.json?{query}", f"a batch of posts of {address.home}")
    return {entry.id: entry for entry in page.entries}


def _save_so_far(visit: Visit, kept: Kept, fetched: dict[str, Entry]) -> None:
    visit.save(replace(kept, runs=(*kept.runs, Run(list(fetched.values()), None))))
