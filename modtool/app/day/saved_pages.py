"""Keeping the pages that a moderator has saved from their browser, for a forum that blocks programs."""

import hashlib
import re
import shutil
import time
from collections.abc import Mapping
from pathlib import Path, PurePath

from modtool.app.core.open_game import SAVED_PAGES, OpenGame
from modtool.errors import ModtoolError
from modtool.files import write_file
from modtool.game.timeline import days_of
from modtool.phrasebook import phrase
from modtool.posts import Thread
from modtool.venues import Page, Reading, address_of, is_url, saved

_ARCHIVES = (".mht", ".mhtml", ".json")


def todays_source(opened: OpenGame) -> str:
    return opened.source_of(opened.game, next(reversed(days_of(opened.game)), None))


def folder_for(opened: OpenGame, source: str) -> Path:
    """Where the saved pages of this thread go."""
    if is_url(source):
        return opened.saved_pages_of(source)
    if Path(source) != opened.path.parent / SAVED_PAGES:
        raise ModtoolError(f"This game's thread is read from {source}, so save its pages there.")
    return Path(source)


def add_pages(folder: Path, files: Mapping[str, bytes], url: str | None = None) -> None:
    """Keeps all of the pages, or none. `files` are by their names, and `url` is the thread that they must be of."""
    named = {_file_name(name, data): data for name, data in files.items()}
    pages = [_page_in(name, data) for name, data in files.items()]
    earlier = saved.load_pages(folder).pages.values() if folder.is_dir() else ()
    addresses = [address_of(url) if url else None, *(page.address for page in (*earlier, *pages))]
    threads = {address.id for address in addresses if address and address.id}
    if len(threads) > 1 or len({page.engine.name for page in (*earlier, *pages)}) > 1:
        raise ModtoolError("Some of those pages are from another thread, so none was kept. Choose only this thread's.")
    for name, data in named.items():
        write_file(folder / name, data)


def held_in(folder: Path) -> Thread | None:
    """The thread that the saved pages make, with a note for each page that is missing."""
    return saved.to_thread(saved.load_pages(folder), Reading(allow_gaps=True)) if folder.is_dir() else None


def discard_pages(opened: OpenGame, url: str) -> None:
    """Deletes the saved pages, so that the forum is asked again."""
    if (folder := opened.saved_pages_of(url)).is_dir():
        shutil.rmtree(folder)


def _file_name(name: str, data: bytes) -> str:
    """A name for a saved page from its contents, since browsers give every page of a thread the same one."""
    suffix = PurePath(name).suffix.lower()
    stem = "-".join(re.findall(r"[A-Za-z0-9]+", PurePath(name).stem))[:40]
    return f"{hashlib.sha256(data).hexdigest()[:10]}-{stem}{suffix if suffix in _ARCHIVES else '.html'}"


def _page_in(name: str, data: bytes) -> Page:
    try:
        page = saved.page_of(data, name, time.time())
    except ModtoolError as error:
        raise ModtoolError(phrase("day.no-page-kept", error=error.message)) from None
    if page.is_cut_short:
        raise ModtoolError(f"{name} is cut short. Let the page load fully and save it again. No page was kept.")
    return page
