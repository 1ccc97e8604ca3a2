"""The bookmarklet: offering it for a thread, and taking the pages that it brings."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote, urljoin

from flask import jsonify, render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.loader import Loaded, Scope, load
from modtool.app.core.open_game import OpenGame
from modtool.app.day.handed_pages import Held, Lack, Shelf, shelves_of, wanted_again
from modtool.app.day.saved_pages import discard_pages, todays_source
from modtool.desk.core.flow import ask_first, go, tell
from modtool.desk.core.forms import mistake, posted, typed
from modtool.desk.core.games import game_files, open_game
from modtool.desk.core.guard import LANDING
from modtool.desk.core.routes import address, desk_page, here
from modtool.desk.core.state import desk
from modtool.desk.core.work import is_live_update, progress
from modtool.errors import ModtoolError
from modtool.files import read_text
from modtool.game.timeline import days_of, thread_of
from modtool.notes import Note
from modtool.posts import FRESH
from modtool.times import show_duration
from modtool.venues import bookmarklet

_FORGOTTEN = "The desk no longer has that page. Open the thread, and click the bookmark again."


@dataclass(frozen=True)
class Handing:
    url: str
    bookmarklet: str
    held: Held | None
    again: Lack | None = None  # the pages that are too old for the day's result

    @property
    def age(self) -> str:
        return show_duration(self.held.age) if self.held else ""

    @property
    def oldest(self) -> str:
        """The age of the oldest page, if that is worth saying."""
        return show_duration(self.held.oldest) if self.held and self.held.oldest - self.held.age > FRESH else ""


@dataclass(frozen=True)
class _Destination:
    """A shelf, and the pages of the desk that show what it lacks and what it is for."""

    shelf: Shelf
    lacks: str
    count: str
    counted: OpenGame | None  # whose votes are in this thread

    @property
    def wants_pages_again(self) -> bool:
        with suppress(ModtoolError):  # the count says what is wrong
            return bool(self.counted and wanted_again(load(self.counted, Scope(recheck=False))))
        return False

    @property
    def is_confirmed(self) -> bool:
        """Whether the moderator has chosen to count this thread from its pages. A stray click must not do that."""
        return self.shelf.folder.is_dir() or desk().offered.get(str(self.shelf.folder)) is not None


def with_no_game(thread: str | None = None) -> OpenGame:
    """For a thread that is only counted. Its pages are kept in the desk's own folder, and nothing else is."""
    nowhere, state = desk().folder / "no game", desk()
    return OpenGame(
        nowhere, state.now, thread, progress=progress(), sleep=state.sleep, is_bare=True, uses_saved_pages=True
    )


def loose_shelf(url: str) -> Shelf:
    return Shelf(url, with_no_game().saved_pages_of(url))


def offer(shelf: Shelf, loaded: Loaded | None = None) -> Handing:
    """What a page needs to offer the bookmarklet for a thread that the moderator has named, and so confirmed."""
    desk().offered.put(str(shelf.folder), shelf.url)
    again = wanted_again(loaded) if loaded else None
    return Handing(shelf.url, _bookmarklet(urljoin(request.host_url, LANDING)), shelf.held(time.time()), again)


def catching_up(opened: OpenGame, loaded: Loaded) -> Handing | None:
    """For a game whose thread of today comes from its pages."""
    kept = [shelf for shelf in shelves_of(opened) if opened.has_saved_pages(shelf.url)]
    with suppress(ModtoolError):  # the count says what is wrong with them
        return next((offer(shelf, loaded) for shelf in kept if shelf.url == todays_source(opened)), None)
    return None


def unsaid(notes: list[Note], shown: Handing | None) -> list[Note]:
    """A count's notes, without those that the offer beside it says better."""
    said = ("game.from-saved-pages", "forum.handed-when") if shown and shown.held else ()
    return [note for note in notes if note.code not in said]


def discard(opened: OpenGame, url: str) -> None:
    loss = "To count from them again, you would have to give them to the desk again."
    ask_first(opened, "Discard the saved pages?", loss, "Discard them")
    discard_pages(opened, url)
    desk().offered.take(str(opened.saved_pages_of(url)))


@cache
def _bookmarklet(landing: str) -> str:
    lines = map(str.strip, read_text(Path(__file__).parents[1] / "static" / "bookmarklet.js").splitlines())
    code = " ".join(line for line in lines if not line.startswith("//"))
    arguments = json.dumps([landing, bookmarklet.LEAVING_PATH, bookmarklet.MAX_PACKED])[1:-1]
    return "javascript:" + quote(f"void({code})({arguments})", safe="(){}[]=,;:.?!+/*")


@desk_page("handed")
def handed_page() -> ResponseReturnValue:
    if is_live_update():  # the script of the page where the bookmarklet lands
        return jsonify(next=_take()) if posted() else jsonify(token=desk().token)
    waiting = desk().handed.get(typed("ticket") or "") or bookmarklet.NotKept(_FORGOTTEN)
    if error := mistake() or (isinstance(waiting, ModtoolError) and waiting):
        return render_template("not_kept.html", error=error, again=getattr(error, "again", None))
    places = _places_for(waiting)
    if posted():
        desk().handed.take(typed("ticket") or "")
        return go(_keep(waiting, places or [_loose_place(waiting.thread)]))
    is_confirmed = any(place.is_confirmed for place in places)
    return render_template("handed.html", handed=waiting, is_named=bool(places), is_confirmed=is_confirmed)


def _take() -> str:
    """Keeps the page that was sent, or sets it aside to ask about. Gives the address that says which."""
    waiting: bookmarklet.Handed | ModtoolError
    try:
        waiting = bookmarklet.unpack(typed("page") or "", typed("referrer") or "", time.time())
        places = _places_for(waiting)
        if waiting.is_vouched_for and any(place.is_confirmed for place in places):
            return _keep(waiting, places)
    except ModtoolError as error:
        waiting = error.with_traceback(None)
    desk().handed.put(ticket := desk().ticket(), waiting)
    return address("/handed", ticket=ticket)


def _keep(page: bookmarklet.Handed, places: list[_Destination]) -> str:
    for place in places:
        place.shelf.keep(page)
    held = places[0].shelf.held(time.time())
    kept = f"Page {page.page.paging.number} is kept." if held and held.unit == "page" else "Those posts are kept."
    if held and (held.lack or held.is_stale):
        tell(kept)
        return places[0].lacks
    tell(kept if places[0].wants_pages_again else f"{kept} The desk has all that it needs.")
    return places[0].count


def _places_for(page: bookmarklet.Handed) -> list[_Destination]:
    """Each game that has the page's thread, and then the count of it that has no game."""
    places = []
    for name, path in game_files().items():
        with suppress(ModtoolError):  # a faulty game file is its own pages' to explain
            places += _game_places(name, open_game(path), page)
    offered = (url for folder, url in desk().offered.items() if folder == str(loose_shelf(url).folder))
    loose = [_loose_place(url) for url in (*offered, page.thread)]
    places += [place for place in loose if place.is_confirmed and place.shelf.is_for(page)][:1]
    return places


def _game_places(name: str, opened: OpenGame, page: bookmarklet.Handed) -> list[_Destination]:
    game, places = opened.game, []
    today = next((thread_of(game, day) for day in reversed(days_of(game))), game.thread)
    for shelf in shelves_of(opened):
        if shelf.is_for(page):
            lacks = here("day/saved", game=name, thread=shelf.url)
            is_for_signups = game.state.phase == "setup" and shelf.url == game.signup_thread
            use = "signups" if is_for_signups else "day" if shelf.url == today and days_of(game) else ""
            places.append(_Destination(shelf, lacks, here(use, game=name), opened if use == "day" else None))
    return places


def _loose_place(url: str) -> _Destination:
    count = address("/count", thread=url)
    return _Destination(loose_shelf(url), count, count, with_no_game(url))
