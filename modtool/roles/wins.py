"""Has anyone won?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from modtool.game.events.night import Use
from modtool.game.events.phases import Phase
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.state import Seat, State
from modtool.phrasebook import Phrase, Words, phrase
from modtool.roles.definitions import MAFIA, TOWN, shipped_team, team_in
from modtool.roles.seats import abilities_of, has, role_of, team_called, team_of
from modtool.roles.setups import setup_of


@dataclass(frozen=True)
class Win:
    teams: tuple[str, ...]  # none for a draw
    players: tuple[str, ...]  # seats' keys
    reason: Words


def win_of(game: Game) -> Win | None:
    """Who has won. None while the game goes on, where roles are not recorded, and while only the moderator can tell."""
    return None if unjudged(game) else _by_the_rules(game)


def unsure_win_of(game: Game) -> Win | None:
    """The win that there would be, if the teams that only the moderator can judge are what they seem."""
    return _by_the_rules(game) if unjudged(game) else None


def unjudged(game: Game) -> list[Seat]:
    """The seats in play whose team has no way to win that modtool knows."""
    standing = (seat for seat in game.state.living if seat.key not in game.state.surrendered)
    teams = ((seat, team_in(game, team_of(game, seat) or TOWN)) for seat in standing)
    return [seat for seat, team in teams if team.name != TOWN and team.wins == "ruling"]


def _by_the_rules(game: Game) -> Win | None:
    state = game.state
    if not state.seats or not all(team_of(game, seat) for seat in state.seats) or shots_owed(game):
        return None
    sides = {seat.key: _side(game, seat) for seat in state.seats}
    standing_seats = [seat for seat in state.living if seat.key not in state.surrendered]
    in_play = {sides[seat.key] for seat in standing_seats}
    standing = Counter(sides[seat.key] for seat in state.living if sides[seat.key] in in_play)
    decided = _by_setup(game, standing) or _by_numbers(game, standing)
    if decided is None:
        return None
    winner, reason = decided
    winners = [seat for seat in state.seats if sides[seat.key] == winner]
    sharing = [seat for seat in state.seats if has_own_win(game, seat)]
    teams = dict.fromkeys([*(winner[:1] if winner else ()), *(sides[seat.key][0] for seat in sharing)])
    return Win(tuple(teams), tuple(seat.key for seat in (*winners, *sharing)), reason)


def has_own_win(game: Game, seat: Seat) -> bool:
    """Whether the seat would share the win if the game ended as it stands, whichever team has won."""
    wins = team_in(game, team_of(game, seat) or TOWN).wins
    if wins == "survival":
        return seat.alive and seat.key not in game.state.surrendered
    if wins == "voted-out":
        return any(lynched.key == seat.key for lynched, _ in _lynchings(game))
    saw_it = (then[seat.key].alive for lynched, then in _lynchings(game) if lynched.key == seat.target)
    return wins == "target-voted-out" and next(saw_it, False)


def declared_win(game: Game, names: Sequence[str]) -> Win:
    """The moderator's own ruling. Each name is a team or a player; "nobody" is a draw."""
    seats = game.state.seats
    teams: list[str] = []
    players: list[str] = []
    known = {team_of(game, seat) for seat in seats} | {TOWN, MAFIA}
    for name in names:
        if (team := team_called(game, name)) in known:
            teams.append(team)
            players += [seat.key for seat in seats if team_of(game, seat) == team]
        elif name.casefold() not in ("nobody", "draw"):
            players.append(game.state.seat_named(name).key)
    return Win(tuple(teams), tuple(players), phrase("setup.won-by-ruling"))


Side = tuple[str, str]  # a team, and the seat of one who plays alone
_TOWN, _MAFIA = (TOWN, ""), (MAFIA, "")


def _side(game: Game, seat: Seat) -> Side:
    team = team_in(game, team_of(game, seat) or TOWN)
    return team.name, seat.key if team.wins == "alone" else ""


def is_hostile(game: Game, team: str) -> bool:
    """Whether the team keeps every other from winning. One that wins by a ruling seems to, if it kills or recruits."""
    rules = team_in(game, team)
    if team == TOWN or rules.wins != "ruling":
        return rules.hostile
    members = [seat for seat in game.state.seats if team_of(game, seat) == team]
    abilities = [ability for seat in members for ability in abilities_of(game, seat)]
    return any(ability.lethal or {"recruit", "challenge"} & {*ability.does} for ability in abilities)


def _by_numbers(game: Game, standing: Counter[Side]) -> tuple[Side | None, Phrase] | None:
    if not game.state.living:
        return None, phrase("setup.nobody-alive")
    threats = [side for side in standing if is_hostile(game, side[0])]
    gone = phrase("setup.dead-or-surrendered" if game.state.surrendered else "setup.dead")
    if not threats:
        return (_TOWN, phrase("setup.town-safe", gone=gone)) if standing[_TOWN] else (None, phrase("setup.no-side"))
    if len(threats) > 1:
        return None
    side = threats[0]
    members, others = standing[side], standing.total() - standing[side]
    # A name of the moderator's own may be a plural.
    own = team_in(game, side[0]).title.removeprefix("The ")
    name = side[0].replace("-", " ") if shipped_team(side[0]) else phrase("setup.own-team", name=own)
    if members > others or not standing[_TOWN]:
        return side, phrase("setup.outnumbers" if standing[_TOWN] else "setup.unopposed", team=name, gone=gone)
    half_will_do = game.rules.mafia_wins == "parity" or team_in(game, side[0]).wins == "half"
    if members == others and half_will_do:
        return side, phrase("setup.is-half", team=name)
    return None


def _by_setup(game: Game, standing: Counter[Side]) -> tuple[Side | None, Phrase] | None:
    setup = setup_of(game)
    if setup is None:
        return None
    if 0 < standing[_MAFIA] <= setup.town_wins_with_mafia_left:
        return _TOWN, phrase("setup.mafia-down-to", count=standing[_MAFIA])
    for seat, _ in _lynchings(game):
        role = role_of(game, game.state[seat.key])
        if role and role.kind == setup.town_wins_on_lynch_of:
            return _TOWN, phrase("setup.role-voted-out", role=role.title)
    return None


def _lynchings(game: Game) -> list[tuple[Seat, State]]:
    """Each seat that was voted out, with the state just after."""
    return [(then.seat_named(death.player), then) for death, then in game.replay_of(Death) if death.cause == "lynch"]


def shots_owed(game: Game) -> list[Seat]:
    """The vengeful who were voted out today, and have neither shot nor passed."""
    lynched: dict[str, Seat] = {}
    for event, state in game.replay():
        if isinstance(event, Death) and event.cause == "lynch":
            seat = state.seat_named(event.player)
            lynched[seat.key] = seat
        elif isinstance(event, Use) and event.ability == "vengeful":
            lynched.pop(state.seat_named(event.player).key, None)
        elif isinstance(event, Phase):
            lynched.clear()
    setup = setup_of(game) if lynched else None
    townies_shoot = setup is not None and setup.lynched_townie_shoots_on_day == game.state.number
    return [s for s in lynched.values() if (townies_shoot and team_of(game, s) == TOWN) or has(game, s, "vengeful")]
