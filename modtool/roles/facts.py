"""What a role PM tells of the rest of the game: an informed player's fact, a traitor's team, a role's house rules."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from modtool.game.events.deal import Draw
from modtool.game.events.night import Become
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.roles.definitions import TOWN, team_in
from modtool.roles.seats import abilities_of, has, joined_team, modifiers_of, role_of, team_of
from modtool.settings import Rules

# A closed game's rules are silent on these settings, so the holders of these effects and modifiers are told.
_TOLD_TO = {
    "hider": {"hide"},
    "doctor_capacity": {"protect"},
    "guard_capacity": {"guard"},
    "doctor_vs_guard": {"guard"},
    "guard_healable": {"guard"},
    "jail_capacity": {"jail"},
    "jail_scope": {"jail"},
    "tracked_target": {"track"},
    "loop_order": {"block", "jail", "redirect"},
    "block_vs_jail": {"block", "jail"},
    "strongman": {"strongman"},
    "vest_order": {"bulletproof"},
    "weak_test": {"weak"},
    "ninja": {"ninja"},
}


class Fact(NamedTuple):
    """Something that a role's holder is told. role-fact.j2 has the words for each kind."""

    kind: str  # for a house rule, its setting
    value: object


def written_fact(game: Game, seat: Seat) -> str | None:
    """Gives what the moderator wrote that this player, or their role, knows."""
    role = role_of(game, seat)
    written = next((player.knows for player in game.players if player.name == seat.key), None)
    return written or (role.knows if role else None)


def facts_for(game: Game, seat: Seat) -> Iterator[Fact]:
    if written := written_fact(game, seat):
        yield Fact("written", written)
    elif has(game, seat, "informed"):
        yield Fact("threats", sum(team_of(game, other) != TOWN for other in _as_dealt(game)))
    if has(game, seat, "traitor"):
        yield from _of_a_traitor(game, seat)
    if game.rules.leaderless_cult in ("heir", "dies") and is_cultist(game, seat):
        yield Fact("leaderless_cult", game.rules.leaderless_cult)
    does = {effect for ability in abilities_of(game, seat) for effect in ability.does}
    modifiers = [*modifiers_of(game, seat), *(one for ability in abilities_of(game, seat) for one in ability.modifiers)]
    does |= {modifier.name.rpartition("-shot-")[2] for modifier in modifiers if not modifier.hidden}
    for setting, holders in _TOLD_TO.items():
        if holders & does and (value := getattr(game.rules, setting)) != getattr(Rules, setting):
            yield Fact(setting, value)


def is_cultist(game: Game, seat: Seat) -> bool:
    return team_in(game, team_of(game, seat) or TOWN).wins == "half"


def _as_dealt(game: Game) -> Sequence[Seat]:
    seats = game.start.seats
    for event, state in game.replay():
        if isinstance(event, Become):
            break
        seats = state.seats
    return seats


def _team_of_traitor(game: Game, traitor: Seat) -> list[str]:
    team = team_of(game, traitor)
    return [seat.key for seat in _as_dealt(game) if team_of(game, seat) == team and joined_team(game, seat)]


def _one_known(game: Game, traitor: Seat) -> Draw:
    return Draw.from_seed(game.seed or "", f"known to the traitor {traitor.key}", _team_of_traitor(game, traitor))


def traitor_draws(game: Game) -> list[Draw]:
    """Gives the draws of whom each traitor was told of, where that was left to chance."""
    traitors = [seat for seat in _as_dealt(game) if has(game, seat, "traitor") and _team_of_traitor(game, seat)]
    return [_one_known(game, traitor) for traitor in traitors if game.rules.traitor_knows == "one"]


def _of_a_traitor(game: Game, traitor: Seat) -> Iterator[Fact]:
    keys, rules = _team_of_traitor(game, traitor), game.rules
    if keys and rules.traitor_knows == "one":
        yield Fact("teammate", game.state[_one_known(game, traitor).result].name)
    elif keys and rules.traitor_knows == "team":
        yield Fact("teammates", tuple(game.state[key].name for key in keys))
    if rules.traitor_shot in ("fails", "recruits"):
        yield Fact("traitor_shot", rules.traitor_shot)
    if rules.lone_traitor == "dies":
        yield Fact("lone_traitor", rules.lone_traitor)
