"""What a seat's role means: its team, modifiers and abilities."""

from dataclasses import dataclass, replace

from modtool.errors import ModtoolError
from modtool.game.custom_roles import CustomAbility
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.roles.definitions import (
    MAFIA,
    PLAIN_ROLES,
    SERIAL_KILLER,
    Modifier,
    Role,
    deck_of,
    effects,
    find_modifier,
    find_role,
    modifier_named,
    role_named,
    shipped_roles,
    team_named,
)

TEAM_KILL = "team-kill"
_TEAM_KILL = CustomAbility(does=("kill",), text="One of your team may attack a player each night.")
_PASSIVES = ("bulletproof", "paranoid", "bribing")
VOTE_MODIFIERS = ("loved", "hated")


@dataclass(frozen=True, kw_only=True)
class Ability:
    """One thing that a seat can do, with the modifiers that bear on it."""

    name: str  # unique among the seat's abilities; a `use` event names it
    verb: str  # what the player writes
    words: tuple[str, ...] = ()  # other verbs that mean it
    does: tuple[str, ...] = ()
    targets: int = 0
    text: str = ""
    reads: str = "team"
    tells: str = "nothing"
    default: str = "nothing"
    modifiers: tuple[Modifier, ...] = ()

    @property
    def team_kill(self) -> bool:
        return self.name == TEAM_KILL

    @property
    def shots(self) -> int | None:
        return min((modifier.number for modifier in self.modifiers if "-shot" in modifier.name), default=None)

    def has(self, modifier: str) -> bool:
        return any(own.name == modifier for own in self.modifiers)


def role_of(game: Game, seat: Seat) -> Role | None:
    """None before the deal. A seat with a team and no role is vanilla."""
    if seat.role:
        try:
            role = role_named(seat.role, game.roles)
            return deck_of(game.rules.mechanics).get(role.name, role)
        except ModtoolError as error:
            raise ModtoolError(f"{seat.name}: {error}") from None
    plain = PLAIN_ROLES.get(team_named(seat.team or ""))
    return shipped_roles()[plain] if plain else None


def team_of(game: Game, seat: Seat) -> str | None:
    if seat.team:
        return team_named(seat.team)
    return role.team if (role := role_of(game, seat)) else None


def modifiers_of(game: Game, seat: Seat) -> tuple[Modifier, ...]:
    """The role's and the seat's own. Only `loved` and `hated` can stand more than once."""
    role = role_of(game, seat)
    own = [modifier for name in seat.modifiers if (modifier := find_modifier(name))]
    names = {modifier.name for modifier in own}
    built_in = [] if not role or "disabled" in names else [m for name in role.modifiers if (m := find_modifier(name))]
    ended = {"backup"} if "activated" in names else set()
    ended |= {"traitor"} if "recruited" in names else set()
    found = [modifier for modifier in (*built_in, *own) if modifier.name not in ended]
    return tuple(m for place, m in enumerate(found) if m.name in VOTE_MODIFIERS or m not in found[:place])


def has(game: Game, seat: Seat, modifier: str) -> bool:
    return any(own.name == modifier for own in modifiers_of(game, seat))


def in_the_pack(game: Game, seat: Seat) -> bool:
    """Whether the seat shares the mafia's chat and kill."""
    role = role_of(game, seat)
    return team_of(game, seat) == MAFIA and not has(game, seat, "traitor") and not (role and role.deck)


def abilities_of(game: Game, seat: Seat) -> tuple[Ability, ...]:
    """What the seat can submit, by night or (with `day`) by day. The team kill comes last."""
    role, modifiers = role_of(game, seat), modifiers_of(game, seat)
    own = role.abilities if role and not has(game, seat, "disabled") else ()
    if team_of(game, seat) == SERIAL_KILLER and not any("kill" in ability.does for ability in own):
        own = (*own, CustomAbility(does=("kill",)))
    kills = in_the_pack(game, seat)
    found: list[Ability] = []
    for written in own:
        binds = ("limit", "ability", "kill") if "kill" in written.does else ("limit", "ability")
        ability = _ability(written, tuple(modifier for modifier in modifiers if modifier.binds in binds))
        if kills and ability.verb == "kill":
            ability = replace(ability, verb="shoot")
        found.append(replace(ability, name=ability.verb) if ability.name in (a.name for a in found) else ability)
    if kills:
        bearing = tuple(m for m in modifiers if m.binds == "kill" or (m.name == "compulsive" and not own))
        found.append(replace(_ability(_TEAM_KILL, bearing), name=TEAM_KILL))
    return tuple(found)


def _ability(written: CustomAbility, modifiers: tuple[Modifier, ...]) -> Ability:
    kinds = [effects()[effect] for effect in written.does or ("manual",)]
    free = kinds[0].name == "manual"
    return Ability(
        name=(written.verb or "use").casefold() if free else kinds[0].name,
        verb=written.verb or kinds[0].words[0],
        words=tuple(word for kind in kinds for word in kind.words),
        does=tuple(kind.name for kind in kinds),
        targets=written.targets if free and written.targets is not None else max(kind.targets for kind in kinds),
        text=written.text or " ".join(kind.text for kind in kinds),
        reads=written.reads,
        tells=written.tells,
        default=written.default,
        modifiers=(*(found for name in written.modifiers if (found := find_modifier(name))), *modifiers),
    )


def passives_of(game: Game, seat: Seat) -> tuple[Ability, ...]:
    """What works by itself. A seat's limits bind these only where the role has nothing else to limit."""
    role, modifiers = role_of(game, seat), modifiers_of(game, seat)
    limits = () if role and role.abilities else tuple(m for m in modifiers if m.binds == "limit")
    return tuple(
        Ability(name=name, verb=name, text=modifier.text, modifiers=(modifier, *limits))
        for modifier in modifiers
        for name in _PASSIVES
        if modifier.name.endswith(name)
    )


def day_abilities(game: Game, seat: Seat) -> tuple[Ability, ...]:
    """Those with `day`, and one named "vengeful" for the shot on being voted out."""
    found = tuple(ability for ability in abilities_of(game, seat) if ability.has("day"))
    if not has(game, seat, "vengeful"):
        return found
    revenge = CustomAbility(does=("kill",), text=modifier_named("vengeful").text, modifiers=("1-shot",))
    return (*found, replace(_ability(revenge, ()), name="vengeful"))


def vote_weight(game: Game, seat: Seat) -> int:
    """A weight written in the game file wins over the role's. An unknown role does not stop a count."""
    if seat.vote_weight != 1 or (seat.role and not find_role(seat.role, game.roles)):
        return seat.vote_weight
    return 2 if has(game, seat, "double-voter") else 1


def lovers_of(game: Game, seat: Seat) -> tuple[Seat, ...]:
    """Those whose death kills this seat: its partner, else whoever names it, else the other unpaired lovers."""
    if not has(game, seat, "lover"):
        return ()
    others = [other for other in game.state.seats if other.key != seat.key]
    if seat.partner:
        return tuple(other for other in others if other.key == seat.partner)
    lovers = [other for other in others if has(game, other, "lover")]
    if named := tuple(other for other in lovers if other.partner == seat.key):
        return named
    return tuple(other for other in lovers if not other.partner and all(third.partner != other.key for third in lovers))
