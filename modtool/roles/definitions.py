"""Effects, modifiers, roles and teams as the data files and the game file define them, found by any spelling."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from modtool.errors import ModtoolError, did_you_mean
from modtool.game.custom_roles import CustomAbility, CustomRole, CustomTeam, WayToWin
from modtool.game.model import Game
from modtool.phrasebook import phrase
from modtool.schema import shipped_values

T = TypeVar("T")

TOWN, MAFIA, SERIAL_KILLER = "town", "mafia", "serial-killer"
_TEAMS = {
    TOWN: ("town", "village", "villagers"),
    MAFIA: ("mafia", "scum", "wolf", "wolves", "werewolf", "werewolves"),
    SERIAL_KILLER: ("serialkiller", "sk"),
}
JACK = "jack-of-all-trades"
USUAL_POWERS = ("cop", "doctor", "roleblocker", "vigilante")  # those of the jack in roles.toml
KILL_STYLES = ("ninja", "strongman")
_JACK_WITH_POWERS = re.compile(rf"(?:{JACK}|joat) \((.{{1,500}})\)", re.IGNORECASE)
_POWER = re.compile(r"(?:(\d{1,3})-shot )?(.*)")
DECKS = ("one-night",)
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
WEREWOLF_PACK, CULT = "werewolf-pack", "cult"
LIKE_NONE = "none"  # such a team takes nothing from a shipped one, even of its own name


@dataclass(frozen=True, kw_only=True)
class EffectKind:
    name: str
    words: tuple[str, ...]
    text: str
    targets: int = 1
    learns: bool = False


@dataclass(frozen=True, kw_only=True)
class Modifier:
    name: str
    text: str
    binds: str = ""
    hidden: bool = False
    number: int = 0  # the N of "N-shot" or "night-N"
    called: str = ""  # what players call it, where that word is another modifier's name

    @property
    def title(self) -> str:
        return (self.called or self.name).title()


@dataclass(frozen=True, kw_only=True)
class Role(CustomRole):
    """A whole role. `name` goes in a game file, `title` is for players, and `kind` is the shipped role underneath."""

    team: str = TOWN
    title: str = ""
    kind: str = ""
    aliases: tuple[str, ...] = ()
    vanilla: bool = False
    unaware: bool = False  # the holder is told that they have no power
    manual: bool = False  # text alone: the moderator rules on whatever it does
    deck: str | None = None  # the only mechanics that can play it


@lru_cache(maxsize=4096)
def squeezed(name: str) -> str:
    """The form in which names are compared, the same for "Role Cop", "role-cop" and "rolecop"."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def first_called(name: str, among: Iterable[T]) -> T | None:
    """The first with that `name`, in any spelling."""
    return next((one for one in among if squeezed(vars(one)["name"]) == squeezed(name)), None)


def titled(name: str) -> str:
    return name.replace("-", " ").title()


@cache
def shipped_tables(file: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads((Path(__file__).parent / file).read_text(encoding="utf-8"))


def sentence(name: str, **values: object) -> str:
    return str(shipped_tables("readings.toml")["sentences"][name].format(**values))


def load_shipped(file: str, kind: type[T]) -> dict[str, T]:
    tables = shipped_tables(file)
    return {name: kind(**shipped_values(kind, {"name": name, **table})) for name, table in tables.items()}


@cache
def effects() -> dict[str, EffectKind]:
    return load_shipped("effects.toml", EffectKind)


@cache
def shipped_modifiers() -> dict[str, Modifier]:
    return load_shipped("modifiers.toml", Modifier)


@cache
def shipped_roles() -> dict[str, Role]:
    roles: dict[str, Role] = {}
    for name, role in load_shipped("roles.toml", Role).items():
        title = role.title or titled(name)
        whole = _derived(role, roles[role.like], title) if role.like else replace(role, title=title, kind=name)
        roles[name] = replace(whole, aliases=role.aliases)
    return roles


@cache
def deck_of(mechanics: str) -> dict[str, Role]:
    """The cards of a game that has its own, and no others. They have no abilities: its mechanics play them."""
    cards = load_shipped(f"decks/{mechanics}.toml", Role) if mechanics in DECKS else {}
    return {
        name: replace(card, title=titled(name), kind=name, vanilla=True, deck=mechanics) for name, card in cards.items()
    }


def _derived(own: CustomRole, parent: Role, title: str) -> Role:
    abilities: tuple[CustomAbility, ...] = own.abilities or parent.abilities
    if own.verb:
        first, *others = abilities or (CustomAbility(does=("manual",)),)
        abilities = (replace(first, verb=own.verb), *others)
    return Role(
        name=own.name,
        like=own.like,
        title=title,
        kind=parent.kind,
        team=team_named(own.team or parent.team),
        flavour=own.flavour,
        text=own.text or (None if own.abilities else parent.text),
        abilities=abilities,
        modifiers=(*parent.modifiers, *own.modifiers),
        knows=own.knows,
        enables=own.enables or parent.enables,
        gun=parent.gun if own.gun is None else own.gun,
        vanilla=parent.vanilla and not own.abilities and not own.verb,
        manual=not (own.like or abilities or own.modifiers or own.enables) and bool(own.text),
        line=own.line,
    )


def own_role(own: CustomRole) -> Role:
    blank = Role(name=own.name, kind=own.name, vanilla=not (own.text or own.enables))
    return _derived(own, role_named(own.like) if own.like else blank, own.name)


def all_roles(own: Sequence[CustomRole] = ()) -> list[Role]:
    """The game's own roles, then the shipped ones that they do not replace."""
    taken = {squeezed(role.name) for role in own}
    return [*map(own_role, own), *(role for role in shipped_roles().values() if squeezed(role.name) not in taken)]


@cache
def _spellings() -> dict[str, Role]:
    return {squeezed(name): role for role in shipped_roles().values() for name in (role.name, *role.aliases)}


def find_role(name: str, own: Sequence[CustomRole] = ()) -> Role | None:
    wanted = squeezed(name)
    if own and (role := first_called(name, own)):
        return own_role(role)
    if wanted in _spellings():
        return _spellings()[wanted]
    if found := _JACK_WITH_POWERS.fullmatch(name):
        return _jack(found[1].split(","), own)
    for card in (card for deck in DECKS for card in deck_of(deck).values()):
        if wanted in map(squeezed, (card.name, *card.aliases)):
            return card
    stem = wanted.removesuffix("enabler")
    if stem != wanted and not stem.endswith("enabler") and (enabled := find_role(stem, own)):
        name, title = f"{enabled.name}-enabler", f"{enabled.title} Enabler"
        return replace(shipped_roles()["enabler"], name=name, title=title, enables=enabled.name)
    return None


def _jack(powers: Sequence[str], own: Sequence[CustomRole]) -> Role | None:
    """A jack-of-all-trades with powers such as "doctor" or "2-shot cop". None if one is not a single ability."""
    found = [power for typed in powers if (power := _power(typed.strip(), own))]
    if len(found) < len(powers):
        return None
    verbs = [ability.verb or effects()[ability.does[0]].words[0] for _, ability in found]
    abilities = tuple(
        replace(ability, verb=role.title.casefold()) if verbs.count(verb) > 1 else ability
        for verb, (role, ability) in zip(verbs, found, strict=True)
    )
    jack = shipped_roles()[JACK]
    return replace(
        jack,
        name=f"{JACK} ({', '.join(role.name for role, _ in found)})",
        title=f"{jack.title} ({', '.join(role.title for role, _ in found)})",
        abilities=abilities,
        gun=any(role.gun for role, _ in found) or None,
    )


def _power(typed: str, own: Sequence[CustomRole]) -> tuple[Role, CustomAbility] | None:
    shots, name = _POWER.findall(typed)[0]
    if name in KILL_STYLES:
        kill = CustomAbility(does=("kill",), verb=f"{name} kill", team_kill=True)
        role: Role | None = Role(name=name, title=titled(name), abilities=(kill,), modifiers=(name,))
    else:
        role = find_role(name, own)
    if role is None or len(role.abilities) != 1 or not role.abilities[0].does:
        return None
    ability = role.abilities[0]
    ability = replace(ability, modifiers=(*ability.modifiers, *role.modifiers, f"{shots or 1}-shot"))
    if shots:
        role = replace(role, name=f"{shots}-shot {role.name}", title=f"{shots}-Shot {role.title}")
    return role, ability


def role_named(name: str, own: Sequence[CustomRole] = ()) -> Role:
    if role := find_role(name, own):
        return role
    first, _, rest = name.partition(" ")
    if find_modifier(name):
        advice = f' It is a modifier: give a role such as "goon" or "vanilla-townie", and modifiers = ["{name}"].'
    elif find_modifier(first) and find_role(rest, own):
        advice = f' Write role = "{rest}" and modifiers = ["{first}"].'
    elif team_named(first) in _TEAMS and find_role(rest, own):
        advice = f' Write role = "{rest}" and team = "{team_named(first)}".'
    else:
        advice = did_you_mean(name, [*(role.name for role in own), *shipped_roles()])
    raise ModtoolError(f'There is no role "{name}".{advice}' if advice else phrase("setup.no-such-role", name=name))


@cache
def find_modifier(name: str) -> Modifier | None:
    """The modifier of that name, in spellings such as "2-shot", "Two Shot" and "night 3"."""
    spelled = "|".join(_NUMBERS)
    wanted = re.sub(rf"^(?:{spelled})(?=shot)|(?<=^night)(?:{spelled})$", lambda n: _NUMBERS[n[0]], squeezed(name))
    wanted = wanted.replace("neighbour", "neighbor")
    for modifier in shipped_modifiers().values():
        pattern = modifier.name.replace("-", "").replace("N", "([0-9]{1,3})")
        if found := re.fullmatch(pattern, wanted):
            if not found.groups():
                return modifier
            number = int(found[1])
            text = re.sub(r"\bN\b", str(number), modifier.text).replace("(s)", "" if number == 1 else "s")
            return replace(modifier, name=modifier.name.replace("N", str(number)), text=text, number=number)
    return None


def modifier_named(name: str) -> Modifier:
    if modifier := find_modifier(name):
        return modifier
    advice = did_you_mean(name, [known.replace("N", "1") for known in shipped_modifiers()])
    raise ModtoolError(f'There is no modifier "{name}".{advice or " Choose one from the list of roles."}')


def team_named(name: str) -> str:
    """One spelling for each of the usual teams. Any other name is a third party."""
    return next((team for team, names in _TEAMS.items() if squeezed(name) in names), name.casefold())


@dataclass(frozen=True, kw_only=True)
class Team:
    name: str
    title: str
    chat: bool = False
    kill: bool = False
    wins: WayToWin = "ruling"
    plain_role: str | None = None

    @property
    def hostile(self) -> bool:
        """No other team wins while a member lives."""
        return self.wins in ("numbers", "half", "alone")


@cache
def shipped_teams() -> dict[str, Team]:
    tables = shipped_tables("teams.toml")
    return {name: Team(**{"name": name, "title": titled(name), **table}) for name, table in tables.items()}


def shipped_team(name: str) -> Team | None:
    return first_called(name, shipped_teams().values())


def declared_team(name: str, own: Sequence[CustomTeam] = ()) -> Team | None:
    """The game's own team of that name, else the shipped one."""
    written = first_called(name, own)
    return _own_team(written, name) if written else shipped_teams().get(name) or shipped_team(name)


def team_rules(name: str, own: Sequence[CustomTeam] = ()) -> Team:
    """The team of that name. One that nobody has declared has no chat and no kill, and the moderator judges its win."""
    return declared_team(name, own) or Team(name=name, title=titled(name))


def team_in(game: Game, name: str) -> Team:
    return team_rules(name, game.teams)


def _own_team(written: CustomTeam, called: str) -> Team:
    if written.like == LIKE_NONE:
        team = Team(name=called, title=titled(called))
    else:
        name = (shipped_team(written.name) or written).name.casefold()
        title = written.name.title() if written.name.islower() else written.name
        team = replace(team_rules(written.like or written.name), name=name, title=title)
    return replace(
        team,
        chat=team.chat if written.chat is None else written.chat,
        kill=team.kill if written.kill is None else written.kill,
        wins=written.wins or team.wins,
    )
