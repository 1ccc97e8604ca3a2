"""What the recorded nights say of a seat, and what follows from a death for lovers, traitors, cults and backups."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.night import Become, Dawn, Notice, Result, Use
from modtool.game.events.phases import Phase
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.state import Seat, State
from modtool.roles.definitions import Role, role_named
from modtool.roles.facts import is_cultist
from modtool.roles.seats import (
    Ability,
    abilities_of,
    day_abilities,
    has,
    joined_team,
    lovers_of,
    modifiers_of,
    passives_of,
    role_of,
    team_of,
)

STAY_WITH_PLAYER = ("lover", "loved", "hated", "recruited")  # modifiers that stay with a player when roles pass on
CANCELLED = "the moderator cancelled it"  # a stored dawn has no other sign of that, so it must never change


@dataclass(frozen=True)
class PastNight:
    number: int
    dawn: Dawn  # its `actions` name players as they were called that night
    deaths: tuple[str, ...]  # seats' keys
    changes: tuple[Become, ...]
    state: State  # just after it

    @cached_property
    def sent_to(self) -> dict[str, list[Result | Notice]]:
        """What was sent to each seat, by its key."""
        found = defaultdict(list)
        for entry in self.dawn.results + self.dawn.notices:
            if entry.sent:
                found[self.state.seat_named(entry.player).key].append(entry)
        return found


@dataclass(frozen=True)
class NightMessages:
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


def heard_on(night: PastNight, seat: Seat) -> NightMessages:
    sent = night.sent_to[seat.key]
    results = tuple(entry for entry in sent if isinstance(entry, Result))
    return NightMessages(night.number, results, tuple(entry for entry in sent if isinstance(entry, Notice)))


def earlier_results(game: Game, seat: Seat) -> list[NightMessages]:
    """Everything that the seat has been told, for a substitute."""
    nights = [heard_on(night, seat) for night in past_nights(game)]
    return [heard for heard in nights if heard.results or heard.notices]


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
    """The uses left of each limited ability, by its name. A vest is "bulletproof"."""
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


def past_kills(game: Game, seat: Seat) -> list[Ability]:
    """The abilities with which the seat has tried to kill, by night or by day, whatever its role was then."""
    versions = {game.start[seat.key], *(state[seat.key] for _, state in game.replay())}
    held = (a for version in versions for a in (*abilities_of(game, version), *day_abilities(game, version)))
    lethal = {ability.name: ability for ability in held if ability.lethal}
    tried = []
    for event, state in game.replay():
        deeds = [deed for deed in event.actions if deed.why != CANCELLED] if isinstance(event, Dawn) else []
        for entry in [event] if isinstance(event, Use) else deeds:
            if entry.ability in lethal and state.seat_named(entry.player).key == seat.key:
                tried.append(lethal[entry.ability])
    return tried


def alive_as_phase_began(game: Game) -> tuple[Seat, ...]:
    return [game.start, *(state for _, state in game.replay_of(Phase))][-1].living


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
    return replace(game, events=(*game.events, *events)) if events else game


def follow_on(game: Game, deaths: Sequence[Death]) -> list[Event]:
    """The events to record after these deaths, which are not in `game` yet: lovers die, and roles change."""
    found: list[Event] = []
    while deaths:
        fallen = {game.state.seat_named(death.player).key for death in deaths}
        game = with_events(game, deaths)
        grieving = [seat for seat in game.state.living if any(lover.key in fallen for lover in lovers_of(game, seat))]
        following = dict.fromkeys((*grieving, *abandoned_traitors(game), *doomed_cultists(game)))
        deaths = [replace(deaths[-1], player=seat.name, cause=None) for seat in following]
        found += deaths
    return [*found, *role_changes(game)]


def role_changes(game: Game) -> list[Become]:
    """The changes that the deaths so far call for and the game does not have yet."""
    fallen = (game.state[then.seat_named(death.player).key] for death, then in game.replay_of(Death))
    dead = [seat for seat in fallen if role_of(game, seat)]
    changes: list[Become] = []
    for step in (_inherited, _woken, _disabled, _promoted):
        found = list(filter(None, (step(game, seat, dead) for seat in game.state.living))) if dead else []
        game = with_events(game, found)
        changes += found
    return changes


def with_roles_passed_on(game: Game) -> Game:
    return with_events(game, role_changes(game))


def inheritable_seats(game: Game, heir: Seat, dead: Sequence[Seat]) -> list[Seat]:
    """Those of the dead whose role a universal backup could take."""
    if not has(game, heir, "universal-backup"):
        return []
    return [
        seat
        for seat in dead
        if team_of(game, seat) == team_of(game, heir)
        and not has(game, seat, "universal-backup")
        and _is_power_role(game, seat)
    ]


def _is_power_role(game: Game, seat: Seat) -> bool:
    """Whether the role has a power to hand on. A miller's handicap and a mason's chat are none."""
    role = role_of(game, seat)
    others = ("miller", "traitor", "mason", "neighbor", "macho", "innocent-child")
    powers = [m for m in modifiers_of(game, seat) if m.binds in ("power", "kill") and m.name not in others]
    abilities = [ability for ability in abilities_of(game, seat) if not (ability.team_kill or ability.gift)]
    return bool(abilities or passives_of(game, seat) or powers or (role and role.manual))


def _inherited(game: Game, heir: Seat, dead: list[Seat]) -> Become | None:
    sources = inheritable_seats(game, heir, dead)
    return _taken_over(game, heir, sources[0]) if sources else None


def _taken_over(game: Game, heir: Seat, source: Seat) -> Become:
    passed_on = [name for name in source.modifiers if name not in STAY_WITH_PLAYER]
    kept = [name for name in heir.modifiers if name in STAY_WITH_PLAYER]
    change = same_role(game, source, (*passed_on, *kept))
    return replace(change, player=heir.name, team=None if heir.team else team_of(game, heir), cause="backup")


def with_modifier(game: Game, seat: Seat, modifier: str) -> Become:
    return same_role(game, seat, (*seat.modifiers, modifier))


def same_role(game: Game, seat: Seat, modifiers: tuple[str, ...]) -> Become:
    """The seat's role, with the uses that it has spent."""
    role = role_of(game, seat)
    spent = tuple(sorted(uses_spent(game, seat).elements()))
    return Become(player=seat.name, role=role.name if role else "", modifiers=modifiers, spent=spent)


def _is_a(role: Role | None, wanted: Role) -> bool:
    return role is not None and wanted.name in (role.name, role.kind)


def _woken(game: Game, seat: Seat, dead: list[Seat]) -> Become | None:
    role = role_of(game, seat)
    if role and has(game, seat, "backup"):
        wanted = role_named(role.kind, game.roles)
        if any(_is_a(role_of(game, other), wanted) and not has(game, other, "backup") for other in dead):
            return replace(with_modifier(game, seat, "activated"), cause="backup")
    return None


def _disabled(game: Game, seat: Seat, dead: list[Seat]) -> Become | None:
    dead_roles = [role_of(game, other) for other in dead]
    lost = [role_named(role.enables, game.roles) for role in dead_roles if role and role.enables]
    if not has(game, seat, "disabled") and any(_is_a(role_of(game, seat), role) for role in lost):
        return replace(with_modifier(game, seat, "disabled"), cause="enabler")
    return None


def _promoted(game: Game, seat: Seat, dead: list[Seat]) -> Become | None:
    leader = lost_leader(game, seat) if game.rules.leaderless_cult == "heir" else None
    return _taken_over(game, seat, leader) if leader and is_heir(game, seat) else None


def lost_leader(game: Game, seat: Seat, also_dead: Sequence[str] = ()) -> Seat | None:
    """The leader of the seat's cult, if it had one and has none alive."""
    if not is_cultist(game, seat):
        return None
    leaders = [
        member
        for member in game.state.seats
        if team_of(game, member) == team_of(game, seat) and any("recruit" in a.does for a in abilities_of(game, member))
    ]
    if any(leader.alive and leader.key not in also_dead for leader in leaders):
        return None
    return next(iter(leaders), None)


def doomed_cultists(game: Game, also_dead: Sequence[str] = ()) -> list[Seat]:
    """The cultists who die with their leader, once the seats with these keys are dead too."""
    if game.rules.leaderless_cult != "dies":
        return []
    return [seat for seat in game.state.living if seat.key not in also_dead and lost_leader(game, seat, also_dead)]


def is_heir(game: Game, seat: Seat) -> bool:
    """Whether no living member joined before the seat. Of those who began in the cult, the roster's first."""
    converts = (then.seat_named(one.player).key for one, then in game.replay_of(Become) if one.cause == "converted")
    joined = {key: place for place, key in enumerate(converts)}
    members = [member for member in game.state.living if team_of(game, member) == team_of(game, seat)]
    return min(members, key=lambda member: joined.get(member.key, -1)).key == seat.key


def abandoned_traitors(game: Game, also_dead: Sequence[str] = ()) -> list[Seat]:
    """The traitors who die for want of a team, once the seats with these keys are dead too."""
    if game.rules.lone_traitor != "dies":
        return []
    living = [seat for seat in game.state.living if seat.key not in also_dead]
    teams = {team.name for seat in living if (team := joined_team(game, seat))}
    return [seat for seat in living if has(game, seat, "traitor") and team_of(game, seat) not in teams]
