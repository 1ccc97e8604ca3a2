"""What a backup moderator must know of the roles and the nights."""

from collections.abc import Iterator
from pathlib import Path

from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import Section, section
from modtool.app.core.submissions import submissions_in
from modtool.day.thresholds import thresholds
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import HeldMark, Seat
from modtool.night.history import PastNight, past_nights, uses_left
from modtool.night.report import Report
from modtool.notes import Note, warning
from modtool.phrasebook import Phrase, phrase
from modtool.roles.knowledge import chats_of, team_title, title_of
from modtool.roles.seats import lovers_of, vote_weight
from modtool.variants import mechanics_of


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


def secret_brief(game: Game) -> Iterator[Section]:
    yield section("review.roles", (_seat(game, seat) for seat in game.state.seats))
    for night in past_nights(game):
        yield section("review.phase", _night(night), phase="Night", number=night.number)


def _seat(game: Game, seat: Seat) -> Phrase:
    title = title_of(game, seat) or team_title(game, seat.team or "") or "no role recorded"
    facts = "; ".join([title, *(_facts(game, seat) if seat.alive else ["dead"])])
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
