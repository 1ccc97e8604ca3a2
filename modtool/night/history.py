"""What the recorded nights say of a seat, and what follows from a death."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.night import Become, Dawn, Notice, Result, Use
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.state import Seat, State
from modtool.roles.catalogue import (
    Ability,
    Role,
    abilities_of,
    day_abilities,
    has,
    lovers_of,
    modifiers_of,
    passives_of,
    role_named,
    role_of,
    team_of,
)

_PERSONAL = ("lover", "loved", "hated", "recruited")  # modifiers that stay with a player when roles pass on


@dataclass(frozen=True)
class PastNight:
    number: int
    dawn: Dawn  # its `actions` name players as they were called that night
    deaths: tuple[str, ...]  # seats' keys
    changes: tuple[Become, ...]
    state: State  # just after it


@dataclass(frozen=True)
class Heard:
    """What one player was sent after one night."""

    night: int
    results: tuple[Result, ...]
    notices: tuple[Notice, ...]


def past_nights(game: Game) -> list[PastNight]:
    nights: list[PastNight] = []
    deaths: list[str] = []
    changes: list[Become] = []
    before = game.start
    for event, state in game.replay():
        if (state.phase, state.number) != (before.phase, before.number):
            deaths, changes = [], []
        if isinstance(event, Death) and event.cause == "night":
            deaths.append(before.seat_named(event.player).key)
        elif isinstance(event, Become):
            changes.append(event)
        elif isinstance(event, Dawn):
            nights.append(PastNight(state.number, event, tuple(deaths), tuple(changes), state))
        before = state
    return nights


def heard_on(night: PastNight, seat: Seat) -> Heard:
    def theirs(entry: Result | Notice) -> bool:
        return entry.sent and night.state.seat_named(entry.player).key == seat.key

    dawn = night.dawn
    return Heard(night.number, tuple(filter(theirs, dawn.results)), tuple(filter(theirs, dawn.notices)))


def earlier_results(game: Game, seat: Seat) -> list[Heard]:
    """Everything that the seat has been told, for a substitute."""
    return [heard for night in past_nights(game) if (heard := heard_on(night, seat)).results or heard.notices]


def uses_spent(game: Game, seat: Seat) -> Counter[str]:
    spent: Counter[str] = Counter()
    for event, state in game.replay():
        if isinstance(event, Use | Become) and state.seat_named(event.player).key == seat.key:
            if isinstance(event, Use):
                spent[event.ability.casefold()] += 1
            else:
                spent = Counter(event.spent)
    return spent


def uses_left(game: Game, seat: Seat) -> dict[str, int]:
    """By ability name, for those that are limited. A vest is "bulletproof"."""
    spent = uses_spent(game, seat)
    abilities = (*abilities_of(game, seat), *day_abilities(game, seat), *passives_of(game, seat))
    return {a.name: max(0, a.shots - spent[a.name]) for a in abilities if a.shots is not None}


def used_on(game: Game, seat: Seat, night: int) -> dict[str, tuple[str, ...]]:
    """The abilities that the seat used that night, with the keys of their submitted targets."""
    used: dict[str, tuple[str, ...]] = {}
    for event, state in game.replay():
        if (state.phase, state.number) != ("night", night):
            continue
        if isinstance(event, Use) and state.seat_named(event.player).key == seat.key:
            used.setdefault(event.ability.casefold(), ())
        for deed in event.actions if isinstance(event, Dawn) else ():
            if state.seat_named(deed.player).key == seat.key:
                used[deed.ability] = tuple(state.seat_named(target).key for target in deed.targets)
    return used


def starting_seat(game: Game, seat: Seat) -> Seat:
    """The seat before its role first changed."""
    before = game.start
    for event, state in game.replay():
        if isinstance(event, Become) and state.seat_named(event.player).key == seat.key:
            return before[seat.key]
        before = state
    return seat


def day_shot(game: Game, seat: Seat) -> Use:
    """The event that spends the seat's day kill, or its vengeful shot once it is dead."""
    left = uses_left(game, seat)
    kills = [a for a in day_abilities(game, seat) if "kill" in a.does and (a.name == "vengeful") != seat.alive]
    if ready := [ability for ability in kills if left.get(ability.name, 1) and not ability.has("backup")]:
        return Use(player=seat.name, ability=ready[0].name)
    raise ModtoolError(f"{seat.name} has no shot left." if kills else f"{seat.name} has no kill to use by day.")


def with_events(game: Game, events: Sequence[Event]) -> Game:
    return replace(game, events=(*game.events, *events))


def follow_on(game: Game, deaths: Sequence[Death]) -> list[Event]:
    """The events to record after these deaths, which are not in `game` yet: lovers die, and roles change."""
    found: list[Event] = []
    while deaths:
        fallen = {game.state.seat_named(death.player).key for death in deaths}
        game = with_events(game, deaths)
        grieving = [seat for seat in game.state.living if any(lover.key in fallen for lover in lovers_of(game, seat))]
        deaths = [replace(deaths[-1], player=seat.name, cause=None) for seat in grieving]
        found += deaths
    return [*found, *role_changes(game)]


def role_changes(game: Game) -> list[Become]:
    """The changes that the deaths so far call for and the game does not have yet."""
    dead = [seat for seat in _in_order_of_death(game) if role_of(game, seat)]
    changes: list[Become] = []
    for step in (_inherited, _woken, _disabled):
        found = [change for seat in game.state.living if (change := step(game, seat, dead))] if dead else []
        game = with_events(game, found)
        changes += found
    return changes


def _in_order_of_death(game: Game) -> list[Seat]:
    return [game.state[state.seat_named(e.player).key] for e, state in game.replay() if isinstance(e, Death)]


def heirlooms(game: Game, heir: Seat, dead: Sequence[Seat]) -> list[Seat]:
    """Those of the dead whose role a universal backup could take."""
    if not has(game, heir, "universal-backup"):
        return []
    return [
        seat
        for seat in dead
        if team_of(game, seat) == team_of(game, heir)
        and not has(game, seat, "universal-backup")
        and (_own_abilities(game, seat) or passives_of(game, seat) or _is_power_role(game, seat))
    ]


def _own_abilities(game: Game, seat: Seat) -> list[Ability]:
    return [ability for ability in abilities_of(game, seat) if not ability.team_kill]


def _is_power_role(game: Game, seat: Seat) -> bool:
    """A miller or a traitor has a handicap and a mason a chat: neither is a power to hand on."""
    role = role_of(game, seat)
    others = ("miller", "traitor", "mason", "neighbor", "macho", "innocent-child")
    powers = [m for m in modifiers_of(game, seat) if m.binds in ("power", "kill") and m.name not in others]
    return bool(powers or (role and role.manual))


def inherit(game: Game, heir: Seat, source: Seat) -> Become:
    role = role_of(game, source)
    kept = [name for name in heir.modifiers if name in _PERSONAL]
    return Become(
        player=heir.name,
        role=role.name if role else "",
        team=None if heir.team else team_of(game, heir),
        modifiers=(*(name for name in source.modifiers if name not in _PERSONAL), *kept),
        spent=tuple(sorted(uses_spent(game, source).elements())),
        cause="backup",
    )


def _inherited(game: Game, seat: Seat, dead: list[Seat]) -> Become | None:
    sources = heirlooms(game, seat, dead)
    return inherit(game, seat, sources[0]) if sources else None


def gaining(game: Game, seat: Seat, modifier: str) -> Become:
    """The same role with one more modifier."""
    role = role_of(game, seat)
    spent = tuple(sorted(uses_spent(game, seat).elements()))
    return Become(player=seat.name, role=role.name if role else "", modifiers=(*seat.modifiers, modifier), spent=spent)


def _is_a(role: Role | None, wanted: Role) -> bool:
    return role is not None and wanted.name in (role.name, role.kind)


def _woken(game: Game, seat: Seat, dead: list[Seat]) -> Become | None:
    role = role_of(game, seat)
    if role and has(game, seat, "backup"):
        wanted = role_named(role.kind, game.roles)
        if any(_is_a(role_of(game, other), wanted) and not has(game, other, "backup") for other in dead):
            return replace(gaining(game, seat, "activated"), cause="backup")
    return None


def _disabled(game: Game, seat: Seat, dead: list[Seat]) -> Become | None:
    lost = [role_named(role.enables, game.roles) for other in dead if (role := role_of(game, other)) and role.enables]
    if not has(game, seat, "disabled") and any(_is_a(role_of(game, seat), role) for role in lost):
        return replace(gaining(game, seat, "disabled"), cause="enabler")
    return None
