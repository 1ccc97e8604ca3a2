"""Who has two votes, and who cannot be lynched. The rules name the public ones; a secret one has a modifier."""

from modtool.game.events.night import DayAction
from modtool.game.events.phases import Dusk
from modtool.game.model import Game
from modtool.game.state import Seat, State
from modtool.roles.definitions import Modifier, find_role
from modtool.roles.seats import modifiers_of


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
