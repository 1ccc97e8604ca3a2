"""Where the game stands, and what waits for the moderator."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from modtool.activity.prods import PlayerActivity, activity_of_players
from modtool.activity.requests import unanswered
from modtool.app.core.loader import Loaded, Scope, load_what_there_is
from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import Section, ending, overdue, quoted, section, so_many, standing
from modtool.app.day.activity import limits_of_times
from modtool.app.review.next_step import next_step
from modtool.app.review.secret_brief import night_actions, secret_brief
from modtool.day.count import Count
from modtool.day.outcome import Outcome
from modtool.errors import FileProblems, ModtoolError
from modtool.game.model import Game
from modtool.game.schedule import paused, voting_opens
from modtool.game.state import Seat, State
from modtool.notes import NEXT, Blank, Note, fix, info, warning
from modtool.render.count import count_view, deadline_view
from modtool.times import show_duration, show_time
from modtool.variants import mechanics_of
from modtool.votes.commands import vote_lines

SECRET_VOTES = "Votes: secret (add --secrets)"


@dataclass(frozen=True)
class Status:
    facts: tuple[str | Section | Note, ...]
    next_step: Note
    secrets: tuple[Section, ...] = ()
    notes: tuple[Note, ...] = ()
    # What the facts were worded from, for a front that draws them.
    loaded: Loaded | None = None
    count: Count | None = None
    waiting: tuple[Section, ...] = ()


def status(
    opened: OpenGame, *, secrets: bool = False, actions: Path | None = None, checked: Outcome | None = None
) -> Status:
    """`actions` is tonight's file, to say what is missing from it. `checked` is as in a `Scope`."""
    if not opened.has_file and not opened.thread:
        return _no_game()
    game, loaded, notes = _what_is_known(opened, Scope(secrets=secrets, checked=checked))
    today = loaded.chronicle.today if loaded else None
    count = today.count.shown(secrets) if today and today.count else None
    if game.state.phase == "setup" and not (count and count.votes and game.rules.start == "day"):
        loaded, count = None, None
    state = loaded.chronicle.state if loaded else game.state
    players = activity_of_players(loaded.chronicle) if loaded and loaded.chronicle.posts else []

    facts: list[str | Section | Note] = [*_phase(game, state, opened.now()), *_players(game, state, secrets)]
    if state.phase == "day" and not state.ended:
        facts += _votes(game, count)
    night_facts, night_notes = night_actions(opened, game, actions, secrets)
    facts += night_facts
    notes += night_notes
    waiting: tuple[Section, ...] = ()
    if loaded and state.phase != "over":
        waiting = tuple(_waiting(loaded, players))
        notes += [*loaded.notes(), *limits_of_times(loaded.chronicle, players)]
    needs_prod = any(player.needs_moderator for player in players)
    following = next_step(opened, game, count, actions, needs_prod=needs_prod, secrets=secrets)
    brief = tuple(secret_brief(game)) if secrets else ()
    return Status((*facts, *waiting), following, brief, tuple(notes), loaded, count, waiting)


def _no_game() -> Status:
    count = info("", fix("Count a game that is already running", "votecount", thread=Blank("URL")))
    start = info("To start one, give its thread or its players' names.", fix(NEXT, "new", given=[Blank("URL")]))
    return Status(("There is no game in this folder.", count), start)


def _what_is_known(opened: OpenGame, scope: Scope) -> tuple[Game, Loaded | None, list[Note]]:
    """What the game file knows is worth saying even when the thread cannot be read."""
    if not opened.has_file:
        loaded = load_what_there_is(opened, Scope())
        return loaded.game, loaded, []
    try:
        game = opened.game
    except FileProblems as problems:
        raise ModtoolError(f"{problems}\nMend that.", fix(NEXT, "check")) from None
    if not game.players or game.state.phase == "over":
        return game, None, []
    try:
        return game, load_what_there_is(opened, scope), []
    except ModtoolError as error:
        limit = "So this is only what the game file knows: no votes, prods or requests."
        return game, None, [warning(f"{error}\n{limit}", *error.fixes)]


def _phase(game: Game, state: State, now: datetime) -> Iterator[str]:
    title = f"{game.title}: " if game.title else ""
    if state.phase in ("setup", "over"):
        yield title + ("The game is over." if state.phase == "over" else "The game has not begun.")
        return
    stage = mechanics_of(game).stage(game)
    yield f"{title}{state.phase.title()} {state.number}{' is over' if state.ended else f', {stage}' if stage else ''}"
    deadline = deadline_view(state.deadline, now, game.rules)
    if state.ended:
        return
    if pause := paused(game):
        yield f"Deadline: the clock is paused with {show_duration(pause.left)} left"
    elif deadline:
        yield f"Deadline: {deadline.time} ({f'{deadline.left} left' if deadline.left else 'it has passed'})"
    else:
        yield "Deadline: none"
    opens = voting_opens(game.rules, state.deadline) if state.phase == "day" else None
    if opens and opens > now:
        yield f"Voting opens: {show_time(opens, game.rules.zone)}"


def _players(game: Game, state: State, secrets: bool) -> Iterator[str]:
    for label, seats in seat_lists(game, state, secrets).items():
        yield f"{label} ({len(seats)}): {', '.join(seat.name for seat in seats)}"


def seat_lists(game: Game, state: State, secrets: bool) -> dict[str, tuple[Seat, ...]]:
    """The living, the dead and so on, by their titles. None is empty."""
    lists = {
        "Players" if state.phase == "setup" else "Alive": state.living,
        "Dead": tuple(seat for seat in state.seats if not seat.alive),
    }
    if state.phase in ("day", "night"):
        if game.rules.confirmations == "public" or (secrets and game.rules.confirmations != "off"):
            lists["Confirmed"] = tuple(seat for seat in state.living if seat.key in state.done)
            lists["Yet to confirm"] = tuple(seat for seat in state.living if seat.key not in state.done)
        if game.rules.surrender == "public" or secrets:
            lists["Surrendered"] = tuple(seat for seat in state.living if seat.key in state.surrendered)
    return {label: seats for label, seats in lists.items() if seats}


def _votes(game: Game, count: Count | None) -> Iterator[str | Section]:
    if count is None:
        yield "Votes: sent in private" if game.rules.voting == "private" else "Votes: not known without the thread"
        return
    view = count_view(count)
    as_of = f", as of post {view.last_post.number}" if view.last_post else ""
    if view.secret:
        yield SECRET_VOTES
    elif view.wagons:
        leaders = [standing(wagon, view) for wagon in view.wagons if wagon.votes == view.wagons[0].votes]
        yield f"Leading: {' and '.join(leaders)}{as_of}"
    else:
        yield f"Leading: nobody has a vote{as_of}"
    if ended := ending(view):
        yield f"Result: {ended}"
    if count.doubts and view.secret:
        yield f"Open doubts: {len(count.doubts)}"
    elif count.doubts:
        yield section(f"Open doubts ({len(count.doubts)})", (quoted(b.post, b.text) for b in count.doubts))
    if count.edits:
        yield f"Changed after posting: {so_many(len(count.edits), 'vote')} (votecount shows how)"


def _waiting(loaded: Loaded, players: list[PlayerActivity]) -> Iterator[Section]:
    zone = loaded.game.rules.zone
    away = (f"{one.seat.name}, until {show_time(one.away_until, zone)}" for one in players if one.away_until)
    yield section("Prods", (overdue(player) for player in players if player.needs_moderator))
    yield section("Votes outside the voting thread, not counted", _stray_votes(loaded))
    yield section("Away", away)
    yield section("Requests without an answer", (quoted(ask.post, ask.text) for ask in unanswered(loaded.chronicle)))


def _stray_votes(loaded: Loaded) -> Iterator[str]:
    """Today's votes in the thread for talk, where their author has not voted in the right one since."""
    today = loaded.chronicle.today
    if not (loaded.talk and today and today.count):
        return
    talk = {id(post) for post in loaded.talk.posts}
    latest: dict[str, str] = {}
    for post in (entry.post for entry in today.posts if entry.seat and entry.seat.alive):
        if lines := vote_lines(post.html, loaded.game.rules):
            latest[post.author] = quoted(post, lines[-1]) if id(post) in talk else ""
    yield from filter(None, latest.values())
