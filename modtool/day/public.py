"""A day as its players know it: without the votes, weights, Loved and Hated that are kept from them."""

from dataclasses import replace

from modtool.day.play import shown_weight
from modtool.game.events.seats import ModifierChange
from modtool.game.events.votes import SecondVote
from modtool.game.model import Game
from modtool.game.state import Seat, State
from modtool.game.timeline import Step, Timeline
from modtool.roles.seats import vote_weight

_STANDINGS = ("loved", "hated")


def has_vote_secrets(day: Timeline) -> bool:
    if any(isinstance(event, SecondVote) for step in day.steps for event in step.events):
        return True
    tables = {id(state.seats): state.seats for state in (day.opening, *(step.state for step in day.steps))}
    return any(_known_seat(day.game, seat) != seat for seats in tables.values() for seat in seats)


def as_players_know(day: Timeline) -> Timeline:
    opening = _known_state(day.game, day.opening)
    steps: list[Step] = []
    for step in day.steps:
        events = tuple(event for event in step.events if not isinstance(event, SecondVote | ModifierChange))
        state = _known_state(day.game, step.state)
        if events or state != (steps[-1].state if steps else opening):
            steps.append(Step(step.post, events, state))
    return replace(day, opening=opening, steps=tuple(steps))


def _known_state(game: Game, state: State) -> State:
    return replace(state, seats=tuple(_known_seat(game, seat) for seat in state.seats))


def _known_seat(game: Game, seat: Seat) -> Seat:
    if game.rules.loved_hated != "public":
        seat = replace(seat, modifiers=tuple(name for name in seat.modifiers if name not in _STANDINGS))
    shown = shown_weight(game, seat)
    if shown == vote_weight(game, seat):
        return seat
    # The weight may come from the role or from a modifier, so both must go.
    standings = tuple(name for name in seat.modifiers if name in _STANDINGS)
    return replace(seat, vote_weight=shown, role=None, modifiers=standings)
