"""Pages saved from a browser: one file, or a folder of them in any order."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from modtool.errors import ModtoolError
from modtool.files import read_bytes
from modtool.forum.assemble import to_posts
from modtool.forum.decoding import MAX_PAGE_BYTES, is_cut_short, page_text
from modtool.forum.jsonl import gap_notes
from modtool.forum.page import Clock, Entry, Page, joined
from modtool.forum.paging import MAX_PAGES
from modtool.forum.parse import parse_page
from modtool.forum.reading import Reading
from modtool.forum.walls import NoThread
from modtool.posts import Thread

_PAGE_SUFFIXES = re.compile(r"(?i)|\.([sx]?html?|mht(ml)?|php.*|json|txt|\d.*)")


@dataclass(frozen=True)
class _Gap:
    at: int  # how many entries come before it
    what: str


def read_saved(path: Path, reading: Reading) -> Thread:
    notes: list[str] = []
    pages = _folder(path, reading, notes) if path.is_dir() else [_file(path, reading, notes)]
    address = next((page.address for page in pages if page.address and "://" in page.address.home), None)
    entries, gaps = _by_stream(pages) if any(page.stream for page in pages) else _by_pages(pages)
    if len(pages) == 1 and pages[0].is_adrift:
        notes.append(f"{path} does not show its posts' numbers, so they may be wrong. Save the page before it too.")
    if reading.allow_gaps:
        notes += [f"{path} is not the whole thread: {gap.what}." for gap in gaps]
    else:
        entries = _needed(entries, gaps, reading, path)
    posts, advice = to_posts(entries, pages[0].engine, address, reading)
    if not posts:
        raise ModtoolError(f"{path} holds no posts. Save the thread again.")
    if not (reading.allow_gaps and gaps):
        notes += gap_notes(post.number for post in posts)
    return Thread(posts, str(path), pages[0].engine.name, pages[0].title, time_advice=advice, notes=tuple(notes))


def _file(path: Path, reading: Reading, notes: list[str]) -> Page:
    data = read_bytes(path, MAX_PAGE_BYTES)
    text = _archived(data) if re.match(rb"(From|MIME-Version|Subject):", data) else page_text(data)
    page = parse_page(text, str(path), None, Clock(path.stat().st_mtime, exact=False))
    if not page.entries:
        raise NoThread(f"{path} holds no posts. Save the thread again.")
    if is_cut_short(text):
        complaint = f"{path} is cut short, so posts may be missing. Let the page load fully and save it again."
        if not reading.allow_gaps:
            raise ModtoolError(complaint)
        notes.append(complaint)
    return page


def _archived(data: bytes) -> str:
    """The page inside what a browser calls a "single file" (MHTML)."""
    from email import message_from_bytes

    for part in message_from_bytes(data).walk():
        if part.get_content_type() == "text/html" and isinstance(body := part.get_payload(decode=True), bytes):
            return page_text(body, str(part["Content-Type"]))
    return ""


def _folder(folder: Path, reading: Reading, notes: list[str]) -> list[Page]:
    """Its pages, the oldest file first."""
    try:
        files = [file for file in folder.iterdir() if _PAGE_SUFFIXES.fullmatch(file.suffix) and file.is_file()]
        files = sorted((file for file in files if file.name[0] != "."), key=lambda file: (file.stat().st_mtime, file))
    except OSError as error:
        raise ModtoolError(f"Cannot read {folder}: {error.strerror}. Give a folder that you can open.") from None
    if len(files) > MAX_PAGES:
        raise ModtoolError(f"{folder} holds more than the limit of {MAX_PAGES:,} pages. Is it the right folder?")
    pages: dict[Path, Page] = {}
    refused = []
    for file in files:
        try:
            pages[file] = _file(file, reading, notes)
        except NoThread as error:
            refused.append(error)
            notes.append(f"Skipped {file}, which holds no posts.")
    if not pages:
        raise refused[0] if refused else ModtoolError(f"{folder} holds no saved pages (.html, .mhtml or .json).")
    threads = {page.address.id: file for file, page in pages.items() if page.address and page.address.id}
    for kinds in (threads, {page.engine.name: file for file, page in pages.items()}):
        if len(kinds) > 1:
            one, other = list(kinds.values())[:2]
            raise ModtoolError(f"{one} and {other} are from different threads. Keep each in a folder of its own.")
    return list(pages.values())


def _by_pages(saved: list[Page]) -> tuple[list[Entry], list[_Gap]]:
    # Of two copies, the one that knows of more of the thread is the later; failing that, the newer file.
    ranked = sorted(saved, key=lambda page: (page.paging.last, max(int(entry.id) for entry in page.entries)))
    pages = dict(sorted({page.paging.number: page for page in ranked}.items()))
    leader, led = Counter(page.entries[0].id for page in pages.values()).most_common(1)[0]
    opener = pages[1].entries[0].id if 1 in pages else leader if led > 1 else None
    full = [len(page.entries) for page in pages.values() if page.paging.number < page.paging.last]
    entries: list[Entry] = []
    gaps: list[_Gap] = []
    previous, moved = 0, 0
    for number, page in pages.items():
        first = page.engine.first_number
        found = page.numbered(opener, len(pages[1].entries) if 1 in pages and full else max(full, default=None))
        if number > 1 and found[0].number == first:
            entries, found = entries or found[:1], found[1:] or found
        found = [entry._replace(number=entry.number + moved) for entry in found]
        skips = found[0].number > (entries[-1].number + 1 if entries else first)
        if skips and number > previous + 1:
            gaps.append(_Gap(len(entries), _missing(previous + 1, number - 1)))
        elif not previous and found[0].number > first + 1:
            gaps.append(_Gap(0, f"the page before post {found[0].number} is missing"))
        elif skips and previous and (not page.engine.hides_posts or pages[previous].paging.last == previous):
            gaps.append(_Gap(len(entries), f"page {previous} was saved before it was full"))
        tail = entries[-len(found) :]
        entries[len(entries) - len(tail) :] = joined(tail, found)
        previous, moved = number, moved + min(0, entries[-1].number - found[-1].number)
    last, size = max(page.paging.last for page in saved), pages[previous].paging.size
    shows_all = size and len(pages[previous].entries) > max(size + 1, (last - 1) * size)
    if last > previous and not shows_all:
        gaps.append(_Gap(len(entries), _missing(previous + 1, last)))
    if len({entry.id for entry in entries}) < len(entries):
        raise ModtoolError("The saved pages overlap, as if the thread changed while they were saved. Save them again.")
    return entries, gaps


def _missing(first: int, last: int) -> str:
    return f"page {first} is missing" if first == last else f"everything from page {first} to page {last} is missing"


def _by_stream(pages: list[Page]) -> tuple[list[Entry], list[_Gap]]:
    found = {entry.id: entry for page in pages for entry in page.entries}
    stream = max((page.stream for page in reversed(pages) if page.stream), key=lambda ids: int(ids[-1]))
    entries: list[Entry] = []
    gaps: list[_Gap] = []
    for post_id in dict.fromkeys((*stream, *(post_id for post_id in found if int(post_id) > int(stream[-1])))):
        if post_id in found:
            entries.append(found[post_id])
        elif not gaps or gaps[-1].at < len(entries):
            where = f"after post {entries[-1].number}" if entries else "at the start"
            gaps.append(_Gap(len(entries), f"the page {where} is missing"))
    return entries, gaps


def _needed(entries: list[Entry], gaps: list[_Gap], reading: Reading, path: Path) -> list[Entry]:
    """The unbroken stretch that holds the posts wanted."""
    start, end = 0, len(entries)
    for gap in gaps:
        if gap.at < len(entries) and reading.starts_by(entries[gap.at].number, entries[gap.at].id):
            start = gap.at
        elif gap.at and reading.until_number is not None and entries[gap.at - 1].number >= reading.until_number:
            end = min(end, gap.at)
        else:
            raise ModtoolError(
                f"{path} is not the whole thread: {gap.what}. "
                "Save every page of the day into one folder and give that folder, or give the thread's URL."
            )
    return entries[start:end] or entries[start:]
