"""What a seat's role means: its team, modifiers and abilities."""

from dataclasses import dataclass, replace

from modtool.errors import ModtoolError
from modtool.game.custom_roles import CustomAbility
from modtool.game.model import Game
from modtool.game.state import HeldMark, Seat, same_name
from modtool.phrasebook import phrase
from modtool.roles.definitions import (
    JACK,
    KILL_STYLES,
    MAFIA,
    SERIAL_KILLER,
    WEREWOLF_PACK,
    Modifier,
    Role,
    Team,
    deck_of,
    effects,
    find_modifier,
    find_role,
    modifier_named,
    role_named,
    sentence,
    shipped_roles,
    shipped_tables,
    squeezed,
    team_in,
    team_named,
)

TEAM_KILL = "team-kill"
_KILL = CustomAbility(does=("kill",))
_PASSIVES = ("bulletproof", "paranoid", "bribing")
SWITCHABLE = (*_PASSIVES, "ascetic", "godfather")
SANITIES = ("sane", "insane", "naive", "suspicious")
VOTE_MODIFIERS = ("loved", "hated")
DAY_EFFECTS = ("kill", "investigate", "challenge", "pardon", "unmark")  # those that can be resolved by day
MARK_EFFECTS = ("mark", "ward", "unmark", "trigger")
POISON = "poison"
_ON_A_LONE_TEAM_KILL = ("compulsive", "disloyal", "indecisive", "loud")  # where the role has no other ability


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
    team_kill: bool = False
    mark: str = ""
    kills_after: int | None = None
    gives: tuple[str, ...] = ()
    becomes: str | None = None
    gift: HeldMark | None = None  # the mark that using it spends

    @property
    def lethal(self) -> bool:
        return "kill" in self.does or "trigger" in self.does or self.kills_after is not None

    @property
    def blanks(self) -> str:
        """What the player writes after the verb."""
        players = ("", " PLAYER", " PLAYER, PLAYER")[self.targets]
        if self.gives:
            return f"{players}, {' or '.join(self.gives).replace('-', ' ')}"
        return f"{players}: YOUR TEXT" if self.tells == "message" else players

    @property
    def shots(self) -> int | None:
        return min((modifier.number for modifier in self.modifiers if "-shot" in modifier.name), default=None)

    def has(self, modifier: str) -> bool:
        return any(own.name == modifier for own in self.modifiers)


def role_of(game: Game, seat: Seat) -> Role | None:
    """The seat's role; None before the deal. A seat with a team and no role is vanilla."""
    if seat.role:
        try:
            role = role_named(seat.role, game.roles)
            return deck_of(game.rules.mechanics).get(role.name, role)
        except ModtoolError as error:
            raise ModtoolError(phrase("setup.about-player", player=seat.name, message=error.message)) from None
    plain = team_in(game, team_named(seat.team)).plain_role if seat.team else None
    return shipped_roles()[plain] if plain else None


def team_of(game: Game, seat: Seat) -> str | None:
    role = None if seat.team else role_of(game, seat)
    written = role.team if role else seat.team
    return team_in(game, team_named(written)).name if written else None


def team_called(game: Game, typed: str) -> str:
    """The team that the moderator means. Werewolves are the mafia, unless this game has a pack of their own."""
    if "wol" in squeezed(typed) and team_named(typed) == MAFIA and has_team(game, WEREWOLF_PACK):
        return WEREWOLF_PACK
    return team_in(game, team_named(typed)).name


def has_team(game: Game, team: str) -> bool:
    return any(team_of(game, seat) == team for seat in game.state.one_of_each_role)


def modifiers_of(game: Game, seat: Seat) -> tuple[Modifier, ...]:
    """The role's modifiers and the seat's own. Only `loved` and `hated` can stand more than once."""
    role = role_of(game, seat)
    own = _known_modifiers(seat.modifiers)
    names = {modifier.name for modifier in own}
    built_in = _known_modifiers(role.modifiers) if role and "disabled" not in names else []
    ended = {"backup"} if "activated" in names else set()
    ended |= {"traitor"} if "recruited" in names else set()
    found = [modifier for modifier in (*built_in, *own) if modifier.name not in ended]
    return tuple(m for place, m in enumerate(found) if m.name in VOTE_MODIFIERS or m not in found[:place])


def _known_modifiers(names: tuple[str, ...]) -> list[Modifier]:
    return list(filter(None, map(find_modifier, names)))


def has(game: Game, seat: Seat, modifier: str) -> bool:
    return any(own.name == modifier for own in modifiers_of(game, seat))


def joined_team(game: Game, seat: Seat) -> Team | None:
    """The team whose chat and kill the seat shares, if it has them. A traitor stands outside."""
    role, team = role_of(game, seat), team_of(game, seat)
    if team is None or has(game, seat, "traitor") or (role and role.deck):
        return None
    return team_in(game, team)


def abilities_of(game: Game, seat: Seat) -> tuple[Ability, ...]:
    """What the seat can submit, by night or (with `day`) by day. The team kill comes last."""
    role, modifiers = role_of(game, seat), modifiers_of(game, seat)
    own = role.abilities if role and not has(game, seat, "disabled") else ()
    if team_of(game, seat) == SERIAL_KILLER and not any(_ability(ability, ()).lethal for ability in own):
        own = (*own, _KILL)
    team = joined_team(game, seat)
    kills = team is not None and team.kill
    can_kill = kills or any("kill" in ability.does for ability in own)
    limits_power = game.rules.limits == "power"
    rationed = _rationed(role, modifiers) if can_kill and limits_power else ()
    modifiers = tuple(modifier for modifier in modifiers if modifier not in rationed)
    found: list[Ability] = []
    for written in own:
        binds: tuple[str, ...] = ("limit", "ability", "kill") if "kill" in written.does else ("limit", "ability")
        if written is _KILL and len(own) > 1 and limits_power:
            binds = ("kill",)  # a 1-shot commuter who is a serial killer kills every night
        ability = _ability(_sought(game, written), tuple(m for m in modifiers if m.binds in binds))
        if kills_by_day(game, written):
            ability = replace(ability, text=sentence("day-poison"))
        if written.team_kill:
            ability = replace(ability, name=ability.verb, words=(), team_kill=kills)
        if kills and ability.verb == "kill":
            ability = replace(ability, verb="shoot")
        found.append(replace(ability, name=ability.verb) if ability.name in (a.name for a in found) else ability)
    if role and role.kind == JACK and role.name != JACK:
        found = _without_shared_words(found)
    found += _switch(role, modifiers_of(game, seat))
    found += _special_kills(rationed, kills)
    found += [kill for own_limit in _counted_styles(modifiers) if can_kill for kill in _special_kills(own_limit, kills)]
    found += _gifts(game, seat, {ability.verb for ability in found}, kills)
    if kills:
        bearing = tuple(m for m in modifiers if m.binds == "kill" or (m.name in _ON_A_LONE_TEAM_KILL and not own))
        found.append(replace(_ability(_KILL, bearing), name=TEAM_KILL, text=sentence("team-kill"), team_kill=True))
    return tuple(found)


def _sought(game: Game, written: CustomAbility) -> CustomAbility:
    """Narrows an investigation beside a werewolf pack: a seer's to the pack, and then a cop's to the mafia."""
    if "investigate" not in written.does or game.rules.cop_and_seer == "alike" or not has_team(game, WEREWOLF_PACK):
        return written
    if written.reads == "werewolf":
        return replace(written, reads="pack")
    roles = filter(None, (role_of(game, seat) for seat in game.state.one_of_each_role))
    has_seer = any(ability.reads == "werewolf" for role in roles for ability in role.abilities)
    return replace(written, reads="mafia") if written.reads == "team" and has_seer else written


def kills_by_day(game: Game, ability: Ability | CustomAbility) -> bool:
    return game.rules.poison_kills == "next-day" and ability.mark == POISON and ability.kills_after == 1


def _without_shared_words(abilities: list[Ability]) -> list[Ability]:
    """Drops each word that several abilities share. For a cop and gunsmith, "check Bob" could be either."""
    words = [word for ability in abilities for word in ability.words]
    return [replace(a, words=tuple(word for word in a.words if words.count(word) == 1)) for a in abilities]


def _rationed(role: Role | None, modifiers: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
    """A strongman or ninja and the limits on it, where the role has no ability of its own for them to bind."""
    styles = tuple(modifier for modifier in modifiers if modifier.binds == "kill")
    limits = tuple(modifier for modifier in modifiers if modifier.binds == "limit")
    return (*styles, *limits) if role and (role.vanilla or not role.abilities) and styles and limits else ()


def _counted_styles(modifiers: tuple[Modifier, ...]) -> list[tuple[Modifier, ...]]:
    """Each modifier such as "1-shot-strongman", as its style and its limit."""
    parts = (modifier.name.rpartition("-") for modifier in modifiers)
    return [
        (modifier_named(style), modifier_named(limit)) for limit, _, style in parts if limit and style in KILL_STYLES
    ]


def _special_kills(rationed: tuple[Modifier, ...], team_kill: bool) -> list[Ability]:
    """The second way to kill of a limited strongman or ninja, by which the player says which kill uses it."""
    limits = [modifier for modifier in rationed if modifier.binds == "limit"]
    kill = replace(_ability(_KILL, ()), text=sentence("special-kill"), team_kill=team_kill)
    return [
        replace(kill, name=style.name, verb=f"{style.name} kill", words=(style.name,), modifiers=(style, *limits))
        for style in rationed
        if style.binds == "kill"
    ]


def _switch(role: Role | None, modifiers: tuple[Modifier, ...]) -> list[Ability]:
    """The action that turns a passive power on. The power's limits bind it, so a shot goes each time."""
    if not any(modifier.name == "switched" for modifier in modifiers):
        return []
    counted = tuple(modifier for modifier in modifiers if "-shot-" in modifier.name)
    return [_ability(CustomAbility(does=("activate",)), (*counted, *_limits_on_passives(role, modifiers)))]


def _gifts(game: Game, seat: Seat, verbs: set[str], shares_kill: bool) -> list[Ability]:
    """One ability for each kind of gift that the seat holds, with a verb that no other has."""
    gifts: list[Ability] = []
    for given, held in {held.gives: held for held in seat.marks if held.gives}.items():
        role = role_named(given, game.roles)
        bearing = tuple(m for m in _known_modifiers(role.modifiers) if m.binds in ("ability", "kill"))
        for ability in (_ability(written, bearing) for written in role.abilities[:1]):
            verb = "shoot" if shares_kill and ability.verb == "kill" else ability.verb
            verb = f"gift {role.name.replace('-', ' ')}" if verb in {*verbs, *(gift.verb for gift in gifts)} else verb
            text = sentence("gift", text=ability.text)
            gifts.append(replace(ability, name=f"gift-{role.name}", verb=verb, text=text, gift=held))
    return gifts


def _ability(written: CustomAbility, modifiers: tuple[Modifier, ...]) -> Ability:
    kinds = [effects()[effect] for effect in written.does or ("manual",)]
    free = kinds[0].name == "manual"
    by_verb = free or kinds[0].name in MARK_EFFECTS
    readings = shipped_tables("readings.toml")
    texts = [readings.get(kind.name, {}).get(written.reads, kind.text) for kind in kinds]
    texts += [sentence("kills-later", nights=written.kills_after)] if written.kills_after else []
    return Ability(
        name=(written.verb or kinds[0].words[0]).casefold() if by_verb else kinds[0].name,
        verb=written.verb or kinds[0].words[0],
        words=tuple(word for kind in kinds for word in kind.words),
        does=tuple(kind.name for kind in kinds),
        targets=written.targets if free and written.targets is not None else max(kind.targets for kind in kinds),
        text=written.text or " ".join(texts),
        reads=written.reads,
        tells=written.tells,
        default=written.default,
        modifiers=(*_known_modifiers(written.modifiers), *modifiers),
        mark=same_name(written.mark or ""),
        kills_after=written.kills_after,
        gives=written.gives,
        becomes=written.becomes,
    )


def passives_of(game: Game, seat: Seat) -> tuple[Ability, ...]:
    """The powers that work by themselves. A seat's limits bind these only where the role has nothing else to limit."""
    role, modifiers = role_of(game, seat), modifiers_of(game, seat)
    limits, switched = _limits_on_passives(role, modifiers), has(game, seat, "switched")
    return tuple(
        Ability(name=name, verb=name, text=modifier.text, modifiers=() if switched else (modifier, *limits))
        for modifier in modifiers
        for name in _PASSIVES
        if modifier.name.endswith(name)
    )


def _limits_on_passives(role: Role | None, modifiers: tuple[Modifier, ...]) -> tuple[Modifier, ...]:
    return () if role and role.abilities else tuple(modifier for modifier in modifiers if modifier.binds == "limit")


def day_abilities(game: Game, seat: Seat) -> tuple[Ability, ...]:
    """The abilities with `day`, and one named "vengeful" for the shot on being voted out."""
    found = tuple(ability for ability in abilities_of(game, seat) if ability.has("day"))
    if not has(game, seat, "vengeful"):
        return found
    revenge = CustomAbility(does=("kill",), text=modifier_named("vengeful").text, modifiers=("1-shot",))
    return (*found, replace(_ability(revenge, ()), name="vengeful"))


def vote_weight(game: Game, seat: Seat) -> int:
    """The weight of the seat's vote: the one written, else the role's. An unknown role does not stop a count."""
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
