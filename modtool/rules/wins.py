"""Has anyone won?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from modtool.game.events.night import Use
from modtool.game.events.phases import Phase
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.roles.catalogue import MAFIA, SERIAL_KILLER, TOWN, abilities_of, has, role_of, team_named, team_of
from modtool.roles.setups import setup_of


@dataclass(frozen=True)
class Win:
    teams: tuple[str, ...]  # none for a draw
    players: tuple[str, ...]  # seats' keys
    reason: str


def win_of(game: Game) -> Win | None:
    """None while the game goes on, or where roles are not recorded."""
    state = game.state
    if not state.seats or not all(team_of(game, seat) for seat in state.seats) or shots_owed(game):
        return None
    if not state.living:
        return Win((), (), "nobody is left alive, so it is a draw")
    sides = {seat.key: _side(game, seat) for seat in state.seats}
    given_up = {
        side for side in sides.values() if all(s.key in state.surrendered for s in state.living if sides[s.key] == side)
    }
    standing = Counter(side for seat in state.living if (side := sides[seat.key]) not in given_up)
    decided = _by_setup(game, standing) or _by_numbers(game, standing, bool(state.surrendered))
    if decided is None:
        return None
    winner, reason = decided
    return Win(winner[:1] if winner else (), tuple(key for key in sides if sides[key] == winner), reason)


def declared_win(game: Game, names: Sequence[str]) -> Win:
    """The moderator's own ruling. Each name is a team or a player; "nobody" is a draw."""
    seats = game.state.seats
    teams: list[str] = []
    players: list[str] = []
    known = {team_of(game, seat) for seat in seats} | {TOWN, MAFIA}
    for name in names:
        if team_named(name) in known:
            teams.append(team_named(name))
            players += [seat.key for seat in seats if team_of(game, seat) == team_named(name)]
        elif name.casefold() not in ("nobody", "draw"):
            players.append(game.state.seat_named(name).key)
    return Win(tuple(teams), tuple(players), "the moderator has ruled so")


Side = tuple[str, str]  # a team, and for a serial killer the seat, since each plays alone
_TOWN, _MAFIA = (TOWN, ""), (MAFIA, "")


def _side(game: Game, seat: Seat) -> Side:
    team = team_of(game, seat) or TOWN
    return team, seat.key if team == SERIAL_KILLER else ""


def _is_threat(game: Game, side: Side) -> bool:
    """A third party that cannot kill stops nobody from winning. Its own win is for the moderator to judge."""
    members = [seat for seat in game.state.seats if _side(game, seat) == side]
    kills = any("kill" in ability.does for seat in members for ability in abilities_of(game, seat))
    return side[0] in (MAFIA, SERIAL_KILLER) or (side != _TOWN and kills)


def _by_numbers(game: Game, standing: Counter[Side], surrenders: bool) -> tuple[Side | None, str] | None:
    threats = [side for side in standing if _is_threat(game, side)]
    gone = "dead or has surrendered" if surrenders else "dead"
    if not threats:
        return (_TOWN, f"every threat to the town is {gone}") if standing[_TOWN] else (None, "no side is left to win")
    if len(threats) > 1:
        return None
    side = threats[0]
    members, others = standing[side], standing.total() - standing[side]
    name = f"the {side[0].replace('-', ' ')}"
    if members > others or not standing[_TOWN]:
        return side, f"{name} outnumbers the rest" if standing[_TOWN] else f"everyone against {name} is {gone}"
    if members == others and game.rules.mafia_wins == "parity":
        return side, f"{name} is half of the living"
    return None


def _by_setup(game: Game, standing: Counter[Side]) -> tuple[Side | None, str] | None:
    setup = setup_of(game)
    if setup is None:
        return None
    if 0 < standing[_MAFIA] <= setup.town_wins_with_mafia_left:
        return _TOWN, f"the mafia is down to {standing[_MAFIA]}"
    for seat in _lynched(game):
        role = role_of(game, seat)
        if role and role.kind == setup.town_wins_on_lynch_of:
            return _TOWN, f"the {role.title} was voted out"
    return None


def _lynched(game: Game) -> list[Seat]:
    return [game.state.seat_named(death.player) for death in game.events_of(Death) if death.cause == "lynch"]


def shots_owed(game: Game) -> list[Seat]:
    """The vengeful who were voted out today, and have neither shot nor passed."""
    owed: dict[str, Seat] = {}
    for event, state in game.replay():
        if isinstance(event, Death) and event.cause == "lynch":
            seat = state.seat_named(event.player)
            if _is_vengeful(game, seat, state.number):
                owed[seat.key] = seat
        elif isinstance(event, Use) and event.ability == "vengeful":
            owed.pop(state.seat_named(event.player).key, None)
        elif isinstance(event, Phase):
            owed.clear()
    return list(owed.values())


def _is_vengeful(game: Game, seat: Seat, day: int) -> bool:
    setup = setup_of(game)
    by_setup = setup is not None and setup.lynched_townie_shoots_on_day == day and team_of(game, seat) == TOWN
    return by_setup or has(game, seat, "vengeful")
