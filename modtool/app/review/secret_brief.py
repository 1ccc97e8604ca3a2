"""What a backup moderator must know of the roles and the nights."""

from collections.abc import Iterator
from pathlib import Path

from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import Section, section, so_many
from modtool.app.core.submissions import submissions_in
from modtool.day.thresholds import thresholds
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import HeldMark, Seat
from modtool.night.history import PastNight, past_nights, uses_left
from modtool.night.report import Report
from modtool.notes import Note, warning
from modtool.roles.catalogue import chats_of, lovers_of, team_title, title_of, vote_weight
from modtool.variants import mechanics_of

NO_ACTIONS_FILE = "Night actions: to see what is missing, add --actions FILE"


def night_actions(
    opened: OpenGame, game: Game, actions: Path | None, secrets: bool
) -> tuple[list[str | Section], list[Note]]:
    """Facts about tonight's actions, and warnings."""
    state = game.state
    if not state.takes_night_actions:
        return [], [warning(f"no night is waiting for actions, so {actions} was not read.")] if actions else []
    if actions is None and not (secrets and state.number):
        return [NO_ACTIONS_FILE] if state.number else [], []
    try:
        report = mechanics_of(game).night(game, submissions_in(opened, actions) if actions else [])
    except ModtoolError as error:
        return ["Night actions: not known"], [warning(str(error), *error.fixes)]
    return list(_missing_and_refused(report, actions, secrets)), []


def _missing_and_refused(report: Report, actions: Path | None, secrets: bool) -> Iterator[str | Section]:
    """Who owes an action, and even how many do, would give roles away."""
    if not report.silent:
        yield "Night actions: none is missing"
    elif secrets:
        yield f"Night actions {'missing from' if actions else 'expected from'}: {', '.join(report.silent)}"
    else:
        yield "Night actions: some are missing (add --secrets to see whose)"
    refused = [verdict for verdict in report.verdicts if verdict.status == "refused"]
    if secrets:
        yield section("Refused", (f"line {verdict.line}: {verdict.reason}" for verdict in refused))
    elif refused:
        yield f"Refused: {so_many(len(refused), 'line')} of {actions}"


def secret_brief(game: Game) -> Iterator[Section]:
    yield section("Roles", (_seat(game, seat) for seat in game.state.seats))
    for night in past_nights(game):
        yield section(f"Night {night.number}", _night(night))


def _seat(game: Game, seat: Seat) -> str:
    title = title_of(game, seat) or team_title(game, seat.team or "") or "no role recorded"
    facts = _facts(game, seat) if seat.alive else ["dead"]
    earlier = f" (replaced {', '.join(seat.names[1:])})" if seat.names[1:] else ""
    return f"{seat.name}{earlier}: {'; '.join([title, *facts])}"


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


def _night(night: PastNight) -> Iterator[str]:
    for deed in night.dawn.actions:
        outcome = "" if deed.worked else f" (failed{f': {deed.why}' if deed.why else ''})"
        yield f"{deed.player}: {deed.verb} {' and '.join(deed.targets)}".rstrip() + outcome
    for told in night.dawn.results:
        learned = told.result if isinstance(told.result, str) else ", ".join(told.result) or "nothing"
        yield f"{told.player} learned{f' of {told.target}' if told.target else ''}: {learned}"
    yield from (f"Ruled: {ruling}" for ruling in night.dawn.rulings)
    yield f"Died: {', '.join(night.state[key].name for key in night.deaths) or 'nobody'}"
