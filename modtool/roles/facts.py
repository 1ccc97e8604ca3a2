"""What a role PM tells of the rest of the game: an informed player's fact, a traitor's team, a role's house rules."""

from collections.abc import Iterator, Sequence

from modtool.game.events.draws import Draw
from modtool.game.events.night import Become
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.roles.cults import FATES, is_cultist
from modtool.roles.definitions import TOWN
from modtool.roles.seats import abilities_of, has, joined_team, modifiers_of, role_of, team_of

# A closed game's rules are silent on these settings, so their holders are told: by effect or modifier, setting, value.
_HOUSE_RULES: dict[tuple[str, str, object], str] = {
    ("hide", "hider", "unreachable"): "While you hide, no action reaches you.",
    ("hide", "hider", "classic"): "While you hide, no action reaches you, but you die behind anyone who is not town.",
    ("protect", "doctor_capacity", "every"): "Your protection stops every kill on your target.",
    ("guard", "guard_capacity", "every"): "You take every kill on your target.",
    ("guard", "doctor_vs_guard", "guard"): "You take the kill even if a doctor protects the same player.",
    ("guard", "guard_healable", False): "A doctor cannot save you from the kill that you take.",
    ("jail", "jail_capacity", "one"): "Your jail keeps out only one kill.",
    ("jail", "jail_scope", "all"): "Your jail keeps every action away from the prisoner.",
    ("track", "tracked_target", "submitted"): "You see where an action was aimed, even if it was moved.",
    **{
        (effect, "loop_order", "redirect"): "Where a block and a redirect would each stop the other, the redirect wins."
        for effect in ("block", "jail", "redirect")
    },
    **{
        (effect, "block_vs_jail", "jail"): "Where a block and a jail would each stop the other, the jail wins."
        for effect in ("block", "jail")
    },
    ("strongman", "strongman", "protection"): "A strongman's kill beats protection, but can be blocked.",
    ("bulletproof", "vest_order", "vest"): "Your vest takes a kill even if a doctor protects you.",
    ("weak", "weak_test", "cop"): "You die on reaching anyone whom a cop would see as not town.",
    ("ninja", "ninja", "all"): "Unless your uses as a ninja are limited, none of your actions can be seen.",
}
_SHOT_BY_THE_TEAM = {
    "fails": "If your own team's kill is aimed at you, it fails.",
    "recruits": "If your own team's kill is aimed at you, you survive it and join them.",
}


def facts_for(game: Game, seat: Seat) -> Iterator[str]:
    role = role_of(game, seat)
    written = next((player.knows for player in game.players if player.name == seat.key), None)
    if fact := written or (role and role.knows):
        yield fact
    elif has(game, seat, "informed"):
        threats = sum(team_of(game, other) != TOWN for other in _as_dealt(game))
        yield f"The number of players who began the game on a team other than the town is {threats}."
    if has(game, seat, "traitor"):
        yield from _of_a_traitor(game, seat)
    if game.rules.leaderless_cult in FATES and is_cultist(game, seat):
        yield FATES[game.rules.leaderless_cult]
    does = {effect for ability in abilities_of(game, seat) for effect in ability.does}
    modifiers = [*modifiers_of(game, seat), *(one for ability in abilities_of(game, seat) for one in ability.modifiers)]
    does |= {modifier.name.rpartition("-shot-")[2] for modifier in modifiers if not modifier.hidden}
    yield from dict.fromkeys(
        rule
        for (trait, setting, value), rule in _HOUSE_RULES.items()
        if trait in does and getattr(game.rules, setting) == value
    )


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
    """Whom each traitor was told of, where that was left to chance."""
    traitors = [seat for seat in _as_dealt(game) if has(game, seat, "traitor") and _team_of_traitor(game, seat)]
    return [_one_known(game, traitor) for traitor in traitors if game.rules.traitor_knows == "one"]


def _of_a_traitor(game: Game, traitor: Seat) -> Iterator[str]:
    keys = _team_of_traitor(game, traitor)
    if keys and game.rules.traitor_knows == "one":
        key = _one_known(game, traitor).result
        yield f"{game.state[key].name} is on your team, and does not know you."
    elif keys and game.rules.traitor_knows == "team":
        yield f"Your team, which does not know you: {', '.join(game.state[key].name for key in keys)}."
    if game.rules.traitor_shot in _SHOT_BY_THE_TEAM:
        yield _SHOT_BY_THE_TEAM[game.rules.traitor_shot]
    if game.rules.lone_traitor == "dies":
        yield "You die once the rest of your team is dead."


def abandoned_traitors(game: Game, also_dead: Sequence[str] = ()) -> list[Seat]:
    """The traitors who die for want of a team, once the seats with these keys are dead too."""
    if game.rules.lone_traitor != "dies":
        return []
    living = [seat for seat in game.state.living if seat.key not in also_dead]
    teams = {team.name for seat in living if (team := joined_team(game, seat))}
    return [seat for seat in living if has(game, seat, "traitor") and team_of(game, seat) not in teams]
