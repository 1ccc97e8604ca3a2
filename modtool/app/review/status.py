"""Where the game stands, what waits for the moderator, and what a backup must know of the roles and the nights."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from modtool.activity.prods import PlayerActivity, activity_of_players
from modtool.activity.requests import unanswered
from modtool.app.core.loader import Loaded, Scope, load_what_there_is
from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import Section, ending, overdue, quoted, section, standing
from modtool.app.core.submissions import submissions_in
from modtool.app.day.activity import limits_of_times
from modtool.app.review.next_step import next_step, stuck_texts
from modtool.day.count import Count
from modtool.day.outcome import Outcome, thresholds
from modtool.errors import FileProblems, ModtoolError
from modtool.game.model import Game
from modtool.game.schedule import paused, voting_opens
from modtool.game.state import HeldMark, Seat, State
from modtool.night.history import PastNight, past_nights, uses_left
from modtool.night.report import Report
from modtool.notes import NEXT, Blank, Note, fix, info, warning
from modtool.phrasebook import Phrase, phrase
from modtool.render.count import count_view, deadline_view
from modtool.render.news import in_words
from modtool.roles.casting import cast_of, in_character
from modtool.roles.knowledge import chats_of, team_title, title_of
from modtool.roles.seats import lovers_of, vote_weight
from modtool.times import show_duration, show_time
from modtool.variants import mechanics_of
from modtool.votes.commands import vote_lines


@dataclass(frozen=True)
class Status:
    facts: tuple[Phrase | Section, ...]
    next_step: Note
    secrets: tuple[Section, ...] = ()
    notes: tuple[Note, ...] = ()
    # What the facts were worded from, for a front that draws them.
    loaded: Loaded | None = None
    count: Count | None = None
    waiting: tuple[Section, ...] = ()
    needs_prod: bool = False


def status(
    opened: OpenGame, *, secrets: bool = False, actions: Path | None = None, checked: Outcome | None = None
) -> Status:
    """The game's overview. `actions` is tonight's file, to say what it lacks. `checked` is as in a `Scope`."""
    if not opened.has_file and not opened.thread:
        return _no_game()
    game, loaded, notes = _what_is_known(opened, Scope(secrets=secrets, checked=checked))
    today = loaded.chronicle.today if loaded else None
    count = today.count.shown(secrets) if today and today.count else None
    if game.state.phase == "setup" and not (count and count.votes and game.rules.start == "day"):
        loaded, count = None, None
    state = loaded.chronicle.state if loaded else game.state
    players = activity_of_players(loaded.chronicle) if loaded and loaded.chronicle.posts else []

    phase = phase_title(game, state)
    facts: list[Phrase | Section] = [phrase("review.titled", title=game.title, phase=phase) if game.title else phase]
    facts += _clock(game, state, opened.now())
    for label, seats in seat_lists(game, state, secrets).items():
        facts.append(phrase("review.seats", label=label, number=len(seats), players=[seat.name for seat in seats]))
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
    brief = tuple(secret_brief(game, opened)) if secrets else ()
    return Status(
        (*facts, *waiting, *stuck_texts(opened)), following, brief, tuple(notes), loaded, count, waiting, needs_prod
    )


def _no_game() -> Status:
    count = info("core.only-fixes", fix("Count a game that is already running", "votecount", thread=Blank("URL")))
    start = info("review.how-to-start", fix(NEXT, "new", given=[Blank("URL")]))
    return Status((phrase("review.no-game"), count), start)


def _what_is_known(opened: OpenGame, scope: Scope) -> tuple[Game, Loaded | None, list[Note]]:
    """The game with its thread, or with a warning where the thread cannot be read."""
    if not opened.has_file:
        loaded = load_what_there_is(opened, Scope())
        return loaded.game, loaded, []
    try:
        game = opened.game
    except FileProblems as problems:
        raise ModtoolError(phrase("review.mend-that", problems=problems.message), fix(NEXT, "check")) from None
    if not game.players or game.state.phase == "over":
        return game, None, []
    try:
        return game, load_what_there_is(opened, scope), []
    except ModtoolError as error:
        return game, None, [warning("review.only-the-file", *error.fixes, error=error.message)]


def phase_title(game: Game, state: State) -> Phrase:
    if state.phase in ("setup", "over"):
        return phrase("review.game-over" if state.phase == "over" else "review.not-begun")
    stage = mechanics_of(game).stage(game)
    code = "review.phase-over" if state.ended else "review.phase-at-stage" if stage else "review.phase"
    return phrase(code, phase=state.phase.title(), number=state.number, stage=stage)


def _clock(game: Game, state: State, now: datetime) -> Iterator[Phrase]:
    if state.phase in ("setup", "over") or state.ended:
        return
    if pause := paused(game):
        yield phrase("review.clock-paused", left=show_duration(pause.left))
    elif due := deadline_view(state.deadline, now, game.rules):
        yield phrase("review.deadline" if due.left else "review.deadline-passed", time=due.time, left=due.left)
    else:
        yield phrase("review.no-deadline")
    opens = voting_opens(game.rules, state.deadline) if state.phase == "day" else None
    if opens and opens > now:
        yield phrase("review.voting-opens", time=show_time(opens, game.rules.zone))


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


def _votes(game: Game, count: Count | None) -> Iterator[Phrase | Section]:
    if count is None:
        yield phrase("review.private-votes" if game.rules.voting == "private" else "review.votes-unknown")
        return
    view = count_view(count)
    as_of = view.last_post and phrase("review.as-of", post=view.last_post.number)
    if view.secret:
        yield phrase("review.secret-votes")
    else:
        leaders = [standing(wagon, view) for wagon in view.wagons if wagon.votes == view.wagons[0].votes]
        yield phrase("review.leading" if leaders else "review.nobody-leads", wagons=leaders, as_of=as_of)
    if ended := ending(view):
        yield phrase("review.result", ending=ended)
    if count.doubts and view.secret:
        yield phrase("review.secret-doubts", number=len(count.doubts))
    elif count.doubts:
        yield section("review.doubts", (quoted(one.post, one.text) for one in count.doubts), number=len(count.doubts))
    if count.edits:
        yield phrase("review.changed-votes", votes=len(count.edits))


def _waiting(loaded: Loaded, players: list[PlayerActivity]) -> Iterator[Section]:
    away = {one.seat.name: show_time(one.away_until, loaded.game.rules.zone) for one in players if one.away_until}
    yield section("review.prods", (overdue(player) for player in players if player.needs_moderator))
    yield section("review.stray-votes", _stray_votes(loaded))
    yield section("review.away", (phrase("review.away-until", player=name, time=time) for name, time in away.items()))
    yield section("review.requests", (quoted(ask.post, ask.text) for ask in unanswered(loaded.chronicle)))


def _stray_votes(loaded: Loaded) -> Iterator[Phrase]:
    """Today's votes in the thread for talk, where their author has not voted in the right one since."""
    today = loaded.chronicle.today
    if not (loaded.talk and today and today.count):
        return
    talk = {id(post) for post in loaded.talk.posts}
    latest: dict[str, Phrase | None] = {}
    for post in (entry.post for entry in today.posts if entry.seat and entry.seat.alive):
        if lines := vote_lines(post.html, loaded.game.rules):
            latest[post.author] = quoted(post, lines[-1]) if id(post) in talk else None
    yield from filter(None, latest.values())


def night_actions(
    opened: OpenGame, game: Game, actions: Path | None, secrets: bool
) -> tuple[list[Phrase | Section], list[Note]]:
    """Facts about tonight's actions, and warnings."""
    state = game.state
    if not state.takes_night_actions:
        return [], [warning("review.actions-not-read", file=actions)] if actions else []
    if actions is None and not (secrets and state.number):
        return [phrase("review.no-actions-file")] if state.number else [], []
    try:
        report = mechanics_of(game).night(game, submissions_in(opened, actions) if actions else [])
    except ModtoolError as error:
        return [phrase("review.actions-unknown")], [warning("core.error", *error.fixes, error=error.message)]
    return list(_missing_and_refused(report, actions, secrets)), []


def _missing_and_refused(report: Report, actions: Path | None, secrets: bool) -> Iterator[Phrase | Section]:
    """Whether actions are missing or refused. Who owes one, and even how many do, would give roles away."""
    if report.silent and secrets:
        yield phrase(
            "review.actions-missing-from" if actions else "review.actions-expected-from", players=report.silent
        )
    else:
        yield phrase("review.actions-missing" if report.silent else "review.no-action-missing")
    refused = [verdict for verdict in report.verdicts if verdict.status == "refused"]
    if secrets:
        lines = (phrase("review.refused-line", line=one.line, reason=one.reason) for one in refused)
        yield section("review.refused", lines)
    elif refused:
        yield phrase("review.refused-lines", lines=len(refused), file=actions)


def secret_brief(game: Game, opened: OpenGame) -> Iterator[Section]:
    yield section("review.roles", (_seat(game, seat) for seat in game.state.seats))
    for night in past_nights(game):
        worded = replace(night, dawn=in_words(night.dawn, game, opened.renderer("text", game=game)))
        yield section("review.phase", _night(worded), phase="Night", number=night.number)


def _seat(game: Game, seat: Seat) -> Phrase:
    title = title_of(game, seat) or team_title(game, seat.team or "") or "no role recorded"
    facts = "; ".join(
        [in_character(cast_of(game).get(seat.key), title), *(_facts(game, seat) if seat.alive else ["dead"])]
    )
    code = "review.seat-of-substitute" if seat.names[1:] else "review.seat"
    return phrase(code, player=seat.name, earlier=seat.names[1:], facts=facts)


def _facts(game: Game, seat: Seat) -> Iterator[str]:
    state = game.state
    yield from (f"{name}: {left} left" for name, left in uses_left(game, seat).items())
    yield from (f"{chat.kind} chat" for chat in chats_of(game, seat))
    yield from map(_mark, seat.marks)
    yield from (f"lover of {lover.name}" for lover in lovers_of(game, seat))
    yield from (f"{name} x{times}" for name, times in (("Hated", seat.hated), ("Loved", seat.loved)) if times)
    if seat.hated != seat.loved and (needed := thresholds(len(state.living), game.rules_at(state)).to_lynch(seat)):
        yield f"hammered at {needed}"
    if (weight := vote_weight(game, seat)) != 1:
        yield f"vote counts {weight}"
    yield from (f"may not vote for {state[key].name}" for key in seat.cannot_vote)


def _mark(held: HeldMark) -> str:
    if held.gives:
        return f"holds one use of {held.gives}"
    return f"marked with {held.name}" + ("" if held.kills_on is None else f", dies on night {held.kills_on}")


def _night(night: PastNight) -> Iterator[Phrase]:
    for deed in night.dawn.actions:
        code = "review.deed" if deed.worked else "review.deed-failed-because" if deed.why else "review.deed-failed"
        action = f"{deed.verb} {' and '.join(deed.targets)}".rstrip()
        yield phrase(code, player=deed.player, action=action, why=deed.why)
    for told in night.dawn.results:
        code = "review.learned-of" if told.target else "review.learned"
        yield phrase(code, player=told.player, target=told.target, result=told.result or phrase("core.nothing"))
    yield from (phrase("review.ruled", ruling=ruling) for ruling in night.dawn.rulings)
    yield phrase("review.died", players=[night.state[key].name for key in night.deaths] or phrase("core.nobody"))
