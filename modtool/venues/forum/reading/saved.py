"""Pages saved from a browser, or handed over by it: one file, or a folder of them in any order."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email import message_from_bytes
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from modtool.errors import ModtoolError
from modtool.files import read_bytes
from modtool.markup import styled_lines
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Loading, Revision, Thread
from modtool.times import show_time, zone_named
from modtool.venues.forum.login_walls import NoThread
from modtool.venues.forum.reading import handed
from modtool.venues.forum.reading.assemble import gap_notes, gaps_among, to_posts
from modtool.venues.forum.reading.live import revisions_in
from modtool.venues.forum.reading.page import Page, PageClock, PagePost, Reading, joined
from modtool.venues.forum.reading.paging import MAX_PAGES
from modtool.venues.forum.reading.parse import MAX_PAGE_BYTES, is_cut_short, page_text, parse_page
from modtool.venues.forum.reading.store import PostRange, StoredThread

if TYPE_CHECKING:
    from modtool.venues.forum.reading.stitching import Hole, Stitched

_PAGE_SUFFIXES = re.compile(r"(?i)|\.([sx]?html?|mht(ml)?|php.*|json|txt|\d.*)")

_MissingPages = tuple[int, Phrase]  # how many entries come before them, and which they are


class PagesMissing(ModtoolError):
    pass


@dataclass(frozen=True)
class SavedPages:
    path: Path
    pages: dict[Path, Page]  # the oldest file first
    skipped: list[Path]  # files that hold no posts

    @cached_property
    def handed(self) -> "Stitched | None":
        """The thread as it was last seen, if any page came by the bookmarklet and so says when it was loaded."""
        from modtool.venues.forum.reading.stitching import stitched  # here, since a recount does not need it

        pages = list(self.pages.values())
        return stitched(pages) if any(page.is_handed for page in pages) else None


def load_pages(path: Path) -> SavedPages:
    return _folder(path) if path.is_dir() else SavedPages(path, {path: _file(path)}, [])


def to_thread(saved: SavedPages, reading: Reading) -> Thread:
    path, pages = saved.path, list(saved.pages.values())
    notes = [phrase("forum.saved-cut-short", file=file) for file, page in saved.pages.items() if page.is_cut_short]
    if notes and not reading.allow_gaps:
        raise ModtoolError(notes[0])
    notes += [phrase("forum.saved-skipped", file=file) for file in saved.skipped]
    address = next((page.address for page in pages if page.address and "://" in page.address.home), None)
    if seen := saved.handed:
        all_listed, entries = seen.is_listed, seen.entries
        gaps = [(hole.at, _lacking(hole, seen)) for hole in seen.holes]
        zone = zone_named(reading.timezone)
        last, oldest = (show_time(_moment(at), zone) for at in (seen.end_seen_at, seen.oldest(reading)))
        notes.append(phrase("forum.handed-when", last=last, oldest=oldest))
    else:
        all_listed = any(page.stream for page in pages)
        entries, gaps = _by_stream(pages) if all_listed else _by_pages(pages)
        if entries and entries[-1].number < max(page.least_posts for page in pages):
            gaps.append((len(entries), phrase("forum.missing-after", post=entries[-1].number)))
    if len(pages) == 1 and pages[0].is_adrift:
        notes.append(phrase("forum.saved-unnumbered", file=path))
    if reading.allow_gaps:
        notes += [phrase("forum.not-whole", file=path, missing=what) for _, what in gaps]
    else:
        entries = _needed(entries, gaps, reading, path)
    posts, advice = to_posts(entries, pages[0].engine, address, reading)
    if not posts:
        raise ModtoolError(f"{path} holds no posts. Save the thread again.")
    if not (reading.allow_gaps and gaps):
        notes += gap_notes(posts)
    thread = Thread(posts, str(path), pages[0].engine.name, pages[0].title, time_advice=advice, notes=tuple(notes))
    revisions = _revisions(seen, entries, thread, reading) if seen else ()
    thread = replace(thread, is_saved=True, loadings=_loadings(seen, entries) if seen else {})
    return replace(thread, gaps=gaps_among(entries, all_listed=all_listed), revisions=revisions)


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _loadings(seen: "Stitched", wanted: list[PagePost]) -> dict[str, Loading]:
    @cache
    def loading(first: float, latest: float, place: int) -> Loading:
        return Loading(_moment(first), _moment(latest), "page" if seen.size else "post", place, seen.link(place))

    return {post.id: loading(*seen.loaded[post.id], seen.place_of(post)) for post in wanted}


def _lacking(hole: "Hole", seen: "Stitched") -> Phrase:
    return _missing(hole.first, hole.last) if seen.size else phrase("forum.missing-from", post=hole.first)


def _revisions(seen: "Stitched", wanted: list[PagePost], thread: Thread, reading: Reading) -> tuple[Revision, ...]:
    """The edits and deletions. The page's scripts change a post's markup too, so only what a reader sees counts."""

    def own_words(html: str | None) -> list[object]:
        return [run for line in styled_lines(html or "") for run in line.runs if not run.style.quoted]

    now = {post.id: post for post in seen.entries}
    changed = {key: post for key, post in seen.originals.items() if key not in now or now[key].html != post.html}
    deleted = frozenset(key for key in changed if key not in now or now[key].html is None)
    changed = {
        key: post for key, post in changed.items() if key in deleted or own_words(post.html) != own_words(now[key].html)
    }
    if not (changed and seen.newest.address):
        return ()
    stored = StoredThread(seen.newest.engine, seen.newest.address, None, originals=changed, deleted=deleted)
    return revisions_in(stored, PostRange(wanted, None), thread.posts, reading)


def _file(path: Path) -> Page:
    return page_of(read_bytes(path, MAX_PAGE_BYTES), str(path), path.stat().st_mtime)


def page_of(data: bytes, name: str, saved_at: float) -> Page:
    """The page in a saved file's bytes. `name` is what errors call the file."""
    if data.startswith(handed.FILE_START):
        return handed.from_file(data, name)
    text = _archived(data) if re.match(rb"(From|MIME-Version|Subject):", data) else page_text(data)
    page = parse_page(text, name, None, PageClock(saved_at, exact=False))
    if not page.entries:
        raise NoThread(f"{name} holds no posts. Save the thread again.")
    return replace(page, is_cut_short=page.is_cut_short or is_cut_short(text), read_at=saved_at)


def _archived(data: bytes) -> str:
    """The page inside what a browser calls a "single file" (MHTML)."""
    for part in message_from_bytes(data).walk():
        body = part.get_payload(decode=True)
        if part.get_content_type() == "text/html" and isinstance(body, bytes):
            return page_text(body, part.get_content_charset())
    return ""


def _folder(folder: Path) -> SavedPages:
    try:
        files = [file for file in folder.iterdir() if _PAGE_SUFFIXES.fullmatch(file.suffix) and file.is_file()]
        files = sorted((file for file in files if file.name[0] != "."), key=lambda file: (file.stat().st_mtime, file))
    except OSError as error:
        raise ModtoolError(f"Cannot read {folder}: {error.strerror}. Give a folder that you can open.") from None
    if len(files) > MAX_PAGES:
        raise ModtoolError(f"{folder} holds more than the limit of {MAX_PAGES:,} pages. Is it the right folder?")
    pages: dict[Path, Page] = {}
    refused: dict[Path, NoThread] = {}
    for file in files:
        try:
            pages[file] = _file(file)
        except NoThread as error:
            refused[file] = error
    if not pages:
        empty = ModtoolError(f"{folder} holds no saved pages (.html, .mhtml or .json).")
        raise next(iter(refused.values()), empty)
    threads = {page.address.id: file for file, page in pages.items() if page.address and page.address.id}
    for kinds in (threads, {page.engine.name: file for file, page in pages.items()}):
        if len(kinds) > 1:
            one, other = list(kinds.values())[:2]
            raise ModtoolError(f"{one} and {other} are from different threads. Keep each in a folder of its own.")
    return SavedPages(folder, pages, list(refused))


def _latest_copies(saved: list[Page]) -> dict[int, Page]:
    """The latest copy of each page, by its number: the one that knows of more of the thread, else the newer file."""
    ranked = sorted(saved, key=lambda page: (page.paging.last, max(int(entry.id) for entry in page.entries)))
    latest = {page.paging.number: page for page in ranked}
    return dict(sorted(latest.items()))


def _opener(pages: dict[int, Page]) -> str | None:
    """The id of the thread's first post, which some forums repeat above every page."""
    if 1 in pages:
        return pages[1].entries[0].id
    leader, times = Counter(page.entries[0].id for page in pages.values()).most_common(1)[0]
    return leader if times > 1 else None


def _page_size(pages: dict[int, Page]) -> int | None:
    full = [len(page.entries) for page in pages.values() if page.paging.number < page.paging.last]
    return len(pages[1].entries) if 1 in pages and full else max(full, default=None)


def _by_pages(saved: list[Page]) -> tuple[list[PagePost], list[_MissingPages]]:
    pages = _latest_copies(saved)
    opener = _opener(pages)
    usual_size = _page_size(pages)
    entries: list[PagePost] = []
    gaps: list[_MissingPages] = []
    previous, moved = 0, 0
    for number, page in pages.items():
        first = page.engine.first_number
        found = page.numbered(opener, usual_size)
        if number > 1 and found[0].number == first:
            entries, found = entries or found[:1], found[1:] or found
        found = [entry._replace(number=entry.number + moved) for entry in found]
        skips = found[0].number > (entries[-1].number + 1 if entries else first)
        if skips and number > previous + 1:
            gaps.append((len(entries), _missing(previous + 1, number - 1)))
        elif not previous and found[0].number > first + 1:
            gaps.append((0, phrase("forum.missing-before", post=found[0].number)))
        elif skips and previous and (not page.engine.hides_posts or pages[previous].paging.last == previous):
            gaps.append((len(entries), phrase("forum.saved-early", page=previous)))
        tail = entries[-len(found) :]
        entries[len(entries) - len(tail) :] = joined(tail, found)
        previous, moved = number, moved + min(0, entries[-1].number - found[-1].number)
    last, size = max(page.paging.last for page in saved), pages[previous].paging.size
    shows_all = size and len(pages[previous].entries) > max(size + 1, (last - 1) * size)
    if last > previous and not shows_all:
        gaps.append((len(entries), _missing(previous + 1, last)))
    if len({entry.id for entry in entries}) < len(entries):
        raise ModtoolError("The saved pages overlap, as if the thread changed while they were saved. Save them again.")
    return entries, gaps


def _missing(first: int, last: int) -> Phrase:
    return phrase("forum.missing-page" if first == last else "forum.missing-pages", first=first, last=last)


def _by_stream(pages: list[Page]) -> tuple[list[PagePost], list[_MissingPages]]:
    found = {entry.id: entry for page in pages for entry in page.entries}
    stream = max((page.stream for page in reversed(pages) if page.stream), key=lambda ids: int(ids[-1]))
    entries: list[PagePost] = []
    gaps: list[_MissingPages] = []
    for post_id in dict.fromkeys((*stream, *(post_id for post_id in found if int(post_id) > int(stream[-1])))):
        if post_id in found:
            entries.append(found[post_id])
        elif not gaps or gaps[-1][0] < len(entries):
            what = phrase("forum.missing-after", post=entries[-1].number) if entries else phrase("forum.missing-start")
            gaps.append((len(entries), what))
    return entries, gaps


def _needed(entries: list[PagePost], gaps: list[_MissingPages], reading: Reading, path: Path) -> list[PagePost]:
    """The unbroken stretch that holds the posts wanted."""
    start, end = 0, len(entries)
    for at, what in gaps:
        if at < len(entries) and reading.starts_by(entries[at].number, entries[at].id):
            start = at
        elif at and reading.until_number is not None and entries[at - 1].number >= reading.until_number:
            end = min(end, at)
        else:
            raise PagesMissing(phrase("forum.pages-needed", file=path, missing=what))
    return entries[start:end] or entries[start:]
