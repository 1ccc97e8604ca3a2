"""A day's count: its wagons, doubts and chart, the post to copy or send, and saved pages to count from."""

from dataclasses import replace

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.loader import ForumRefusal, Loaded, Scope, load_count
from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import verdict_on
from modtool.app.day.doubts import ballots_by, count_notes
from modtool.app.day.handed_pages import shelves_of
from modtool.app.day.saved_pages import add_pages, folder_for, held_in, todays_source
from modtool.app.day.votecount import votecount
from modtool.desk.core.counting import as_asked, count_parts, keeping_options, typed_post, uploaded_pages
from modtool.desk.core.flow import go, in_secret, previewed, require_unposted
from modtool.desk.core.forms import beside, number, posted, ticked, typed
from modtool.desk.core.looks import Look, looking
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import Gate, secrets_asked
from modtool.desk.core.work import is_live_update
from modtool.desk.day.handing import catching_up, discard, offer, unsaid
from modtool.game.timeline import days_of
from modtool.notes import Note, fix
from modtool.venues import is_url, saved

LINES_A_PAGE = 200
_SECRET_VOTES = Gate(
    "The votes",
    "This game's votes are secret, and so are the doubts about them.",
    "Show the votes",
    "day_base.html",
    when=lambda game: game.rules.voting == "thread" and not game.rules.public_votes,
)


@game_page("day", jobs=["votecount", "watch"], gate=_SECRET_VOTES, knows_secrets=True)
@keeping_options
def day(opened: OpenGame) -> ResponseReturnValue:
    if opened.game.rules.voting == "private":
        return go(here("votes", day=typed("day")) if typed("day") else here("ballots"))
    opened, look = looking(as_asked(opened))
    if posted():
        loaded = load_count(opened, _scope(opened))
        plan = votecount(loaded, changes=ticked("changes"))
        require_unposted(opened, plan)
        warnings = tuple(note for note in _public_notes(loaded) if note.level == "warning")
        return previewed(replace(plan, notes=warnings), opened, "Post the count", then=_address(), is_public=True)
    if ticked("refresh") and not is_live_update():
        if opened.has_saved_pages(todays_source(opened)):
            return go(
                here("day/saved"), "The forum is not asked. To have a page read again, give it to the desk again."
            )
        load_count(opened, replace(_scope(opened), refresh=True))
        return go(_address(), "The whole day has been read again.")
    loaded = _loaded(opened, look)
    is_running = _is_running(loaded.opened, loaded.scope)
    handing = catching_up(opened, loaded) if is_running else None
    return render_template(
        "day.html",
        count=loaded.count.for_players,
        days=[one.number for one in days_of(opened.game)],
        **count_parts(loaded, unsaid(_public_notes(loaded), handing)),
        is_running=is_running,
        handing=handing,
        live_seconds=look.poll_seconds if is_running else 0,
    )


@game_page("day/lines", gate=_SECRET_VOTES, knows_secrets=True)
def lines(opened: OpenGame) -> ResponseReturnValue:
    """What became of each vote-like line, the newest first."""
    if opened.game.rules.voting == "private":
        return go(here("ballots"))
    opened, look = looking(as_asked(opened))
    count = _loaded(opened, look).count.for_players
    with beside("player"):
        ballots = ballots_by(typed("player") or "", count)[::-1]
    skipped = number("skip") or 0
    return render_template(
        "day_lines.html",
        count=count,
        days=[one.number for one in days_of(opened.game)],
        lines=[(ballot, verdict_on(ballot, count)) for ballot in ballots[skipped : skipped + LINES_A_PAGE]],
        earlier=skipped + LINES_A_PAGE if len(ballots) > skipped + LINES_A_PAGE else None,
    )


def _public_notes(loaded: Loaded) -> list[Note]:
    """The count's notes, without its doubts. One that only a secret brings about is a secret note."""
    notes = list(count_notes(loaded, with_doubts=False))
    if loaded.count.for_players is loaded.count:
        return notes
    plain = list(count_notes(replace(loaded, last_count=loaded.count.for_players), with_doubts=False))
    return [*plain, *(in_secret(note) for note in notes if note not in plain)]


def _address() -> str:
    asked = {name: typed(name) for name in ("day", "until", "thread", "changes")}
    return here("day", secrets=secrets_asked(), **asked)


def _scope(opened: OpenGame) -> Scope:
    return Scope(day=number("day"), until=typed_post(opened, "until"))


def _is_running(opened: OpenGame, scope: Scope) -> bool:
    """Whether the count is of today as it now stands."""
    state = opened.game.state
    is_today = scope.day in (None, state.number or 1) and scope.until is None
    return is_today and state.phase in ("setup", "day") and not state.ended


def _loaded(opened: OpenGame, look: Look) -> Loaded:
    scope = _scope(opened)
    is_running = _is_running(opened, scope)
    try:
        loaded = load_count(opened, replace(scope, checked=look.checked, recheck=is_running))
    except ForumRefusal as error:
        error.fixes += (fix("Count from pages in your browser", "fetch"),)
        raise
    except saved.PagesMissing as error:
        error.fixes += (fix("Add the missing pages", "fetch"),)
        raise
    if is_running:
        look.remember(loaded)
    return loaded


@game_page("day/saved", jobs=["fetch"])
def saved_pages(opened: OpenGame) -> ResponseReturnValue:
    shelves = {shelf.url: shelf for shelf in shelves_of(opened)}
    asked = typed("thread") or ""
    source = asked if asked in shelves else todays_source(opened)
    folder, url = folder_for(opened, source), source if is_url(source) else None
    if posted() and ticked("discard") and url:
        discard(opened, url)
        return go(here("day"), "The saved pages are gone, and the forum is asked again.")
    if posted():
        with beside("pages"):
            add_pages(folder, uploaded_pages(), url)
        return go(here("day"), "The pages are kept.")
    handing = offer(shelves[source]) if source in shelves else None
    held = None if handing and handing.held else held_in(folder)
    return render_template("saved_pages.html", held=held, handing=handing, url=url, others=[*shelves.keys() - {url}])
