"""Keeping the pages that the bookmarklet hands over, and saying which are still lacking."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from modtool.app.core.loader import Loaded, reading_from
from modtool.app.core.open_game import OpenGame
from modtool.day.wholeness import outdated
from modtool.errors import ModtoolError
from modtool.files import write_file
from modtool.game.timeline import days_of, thread_of
from modtool.phrasebook import Phrase
from modtool.posts import FRESH
from modtool.venues import Reading, address_of, bookmarklet, is_url, same_site, same_thread, saved


@dataclass(frozen=True)
class Lack:
    stretches: list[tuple[int, int]]  # the first and last page of each
    next: int
    link: str | None  # to that
    is_again: bool  # it has been handed over before


@dataclass(frozen=True)
class Held:
    unit: str  # what the numbers count: "page", or "post" where the thread scrolls without end
    last_post: int
    end_link: str | None
    age: timedelta  # of the last page
    oldest: timedelta  # the age of the oldest page that the count needs
    lack: Lack | None  # of what the count needs
    earlier: Lack | None  # of what only earlier days need

    @property
    def is_stale(self) -> bool:
        return self.age > FRESH


@dataclass(frozen=True)
class Shelf:
    """Where one thread's pages are kept."""

    url: str
    folder: Path
    reading: Reading = Reading()  # what a count needs of it

    def is_for(self, page: bookmarklet.Handed) -> bool:
        if not same_site(self.url, page.url):
            return False
        if same_thread(self.url, page.thread) or same_thread(self.url, page.url):
            return True
        # An address such as a link to one post names no thread, but the pages that were kept for it do.
        kept = saved.load_pages(self.folder).pages.values() if self.folder.is_dir() and not address_of(self.url) else ()
        return any(one.address and same_thread(one.address.home, page.thread) for one in kept)

    def keep(self, page: bookmarklet.Handed) -> None:
        kept = saved.load_pages(self.folder).pages.values() if self.folder.is_dir() else ()
        if any(one.engine.name != page.page.engine.name for one in kept):
            raise bookmarklet.NotKept("That page is not laid out like the kept ones. Discard them to start again.")
        write_file(self.folder / f"handed-{hashlib.sha256(page.file).hexdigest()[:16]}.json", page.file)

    def held(self, now: float) -> Held | None:
        """None until a page has been handed over."""
        kept = saved.load_pages(self.folder) if self.folder.is_dir() else None
        if not (kept and (seen := kept.handed)):
            return None
        given = {page.paging.number for page in kept.pages.values() if seen.size}

        def lack_of(reading: Reading) -> Lack | None:
            if not (holes := seen.needed(reading)):
                return None
            place = seen.way_into(holes[-1])
            stretches = sorted({(hole.first, hole.last) for hole in holes})
            return Lack(stretches, place, seen.link(place), place in given)

        last = seen.entries[-1].number
        end = seen.link(seen.newest.paging.last if seen.size else last)
        age, oldest = (timedelta(seconds=now - at) for at in (seen.end_seen_at, seen.oldest(self.reading)))
        return Held("page" if seen.size else "post", last, end, age, oldest, lack_of(self.reading), lack_of(Reading()))


def wanted_again(loaded: Loaded) -> Lack | None:
    """The pages that are too old for the day's result. One that is secret has only its note."""
    count = loaded.last_count
    old = count and loaded.game.rules.public_votes and outdated(count.for_players, loaded.thread, loaded.opened.now())
    if not old:
        return None
    return Lack([(one.first, one.last) for one in old.stretches], old.next.place, old.next.link, is_again=True)


def shelves_of(opened: OpenGame) -> list[Shelf]:
    """One for each of the game's threads. Of today's, the count needs only today's pages."""
    game = opened.game
    days = days_of(game)
    named = (game.thread, game.vote_thread, *(day.thread for day in days), game.signup_thread)
    readings = {thread_of(game, day): Reading(**reading_from(day)) for day in days[-1:]}
    urls = dict.fromkeys(url for url in named if url and is_url(url))
    return [Shelf(url, opened.saved_pages_of(url), readings.get(url, Reading())) for url in urls]


def is_challenge(error: ModtoolError) -> bool:
    return isinstance(error.message, Phrase) and error.message.code == "forum.challenge"
