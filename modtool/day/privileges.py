"""What sets a seat apart in a vote: a second vote, a weight, being lynchproof. And the day as players know it.

The rules name the public privileges. A secret one comes with a role or a modifier.
"""

from dataclasses import replace

from modtool.game.events.night import DayAction
from modtool.game.events.phases import Dusk
from modtool.game.events.seats import ModifierChange
from modtool.game.events.votes import SecondVote
from modtool.game.model import Game
from modtool.game.state import Seat, State
from modtool.game.timeline import Step, Timeline
from modtool.roles.definitions import Modifier, find_role
from modtool.roles.seats import modifiers_of, vote_weight

_STANDINGS = ("loved", "hated")


def seats_named(game: Game, names: tuple[str, ...]) -> set[str]:
    """The keys of the named players' seats, so that a substitute inherits what the rules gave to the seat."""
    return {game.first_seat_of(name).key for name in names}


def ever_two_votes(game: Game) -> set[str]:
    lists = [game.rules.two_votes, *(change.two_votes or () for change in game.rules.changes)]
    return {key for names in lists for key in seats_named(game, names)}


def has_secret_vote(game: Game, seat: Seat) -> bool:
    return any(modifier.name == "second-vote" for modifier in _modifiers(game, seat))


def is_openly_lynchproof(game: Game, state: State, key: str) -> bool:
    return key in seats_named(game, game.rules_at(state).lynchproof)


def is_known_to_survive(game: Game, state: State, key: str) -> bool:
    """Do the players know that today's vote cannot kill that seat?"""
    ends = (event for event, then in game.replay() if isinstance(event, Dusk) and then.number == state.number)
    return is_openly_lynchproof(game, state, key) or any(key in dusk.spared for dusk in ends)


def announced_pardons(game: Game, day: int) -> list[str]:
    """The keys of those whom a governor saved that day. Players hear of it only once the day has ended."""
    that_day = [(event, state) for event, state in game.replay() if state.number == day]
    if not any(isinstance(event, Dusk) for event, _ in that_day):
        return []
    actions = ((event, state) for event, state in that_day if isinstance(event, DayAction))
    return [state.seat_named(action.target).key for action, state in actions if action.outcome == "pardoned"]


def survives_lynch(game: Game, state: State, seat: Seat) -> bool:
    if is_openly_lynchproof(game, state, seat.key):
        return True
    used = sum(
        seat.key in event.spared and not is_openly_lynchproof(game, then, seat.key)
        for event, then in game.replay()
        if isinstance(event, Dusk) and then.number < state.number
    )
    held = [modifier for modifier in _modifiers(game, seat) if modifier.name.endswith("lynchproof")]
    return any(modifier.name == "lynchproof" or used < (modifier.number or 0) for modifier in held)


def _modifiers(game: Game, seat: Seat) -> tuple[Modifier, ...]:
    """The seat's modifiers, or none if its role is unknown, which must not stop a count."""
    return () if seat.role and not find_role(seat.role, game.roles) else modifiers_of(game, seat)


def weighed(seat: Seat, game: Game) -> Seat:
    """The seat with the vote weight that its role gives."""
    if not seat.role and not seat.modifiers:
        return seat
    return replace(seat, vote_weight=vote_weight(game, seat))


def shown_weight(game: Game, seat: Seat) -> int:
    """What players may know a seat's vote to weigh. The seat is the ledger's, not a count's."""
    if game.rules.shown_weights == "none":
        return 1
    return weighed(seat, game).vote_weight if game.rules.shown_weights == "all" else seat.vote_weight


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
