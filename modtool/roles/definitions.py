"""Effects, modifiers and roles as the data files and the game file define them, found by any spelling."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from modtool.errors import ModtoolError, did_you_mean
from modtool.game.custom_roles import CustomAbility, CustomRole
from modtool.schema import Mistake, build

T = TypeVar("T")

TOWN, MAFIA, SERIAL_KILLER = "town", "mafia", "serial-killer"
_TEAMS = {
    TOWN: ("town", "village", "villagers"),
    MAFIA: ("mafia", "scum", "wolf", "wolves", "werewolf", "werewolves"),
    SERIAL_KILLER: ("serialkiller", "sk"),
}
PLAIN_ROLES = {TOWN: "vanilla-townie", MAFIA: "goon", SERIAL_KILLER: "serial-killer"}
DECKS = ("one-night",)
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}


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

    @property
    def title(self) -> str:
        return self.name.title()


@dataclass(frozen=True, kw_only=True)
class Role(CustomRole):
    """`name` goes in a game file, `title` is what players read, and `kind` is the shipped role underneath."""

    team: str = TOWN
    title: str = ""
    kind: str = ""
    aliases: tuple[str, ...] = ()
    vanilla: bool = False
    unaware: bool = False  # the holder is told that they have no power
    manual: bool = False  # text alone: the moderator rules on whatever it does
    deck: str | None = None  # the only mechanics that can play it


def squeezed(name: str) -> str:
    """The same for "Role Cop", "role-cop" and "rolecop"."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def _load(file: str, kind: type[T]) -> dict[str, T]:
    tables: dict[str, Any] = tomllib.loads((Path(__file__).parent / file).read_text(encoding="utf-8"))
    mistakes: list[Mistake] = []
    records = {name: build(kind, {"name": name, **table}, (name,), mistakes) for name, table in tables.items()}
    if mistakes:
        raise ValueError(f"{file}: {mistakes}")
    return {name: record for name, record in records.items() if record}


@cache
def effects() -> dict[str, EffectKind]:
    return _load("effects.toml", EffectKind)


@cache
def shipped_modifiers() -> dict[str, Modifier]:
    return _load("modifiers.toml", Modifier)


@cache
def shipped_roles() -> dict[str, Role]:
    roles: dict[str, Role] = {}
    for name, role in _load("roles.toml", Role).items():
        title = role.title or name.replace("-", " ").title()
        roles[name] = _derived(role, roles[role.like], title) if role.like else replace(role, title=title, kind=name)
    return roles


@cache
def deck_of(mechanics: str) -> dict[str, Role]:
    """The cards of a game that has its own, and no others. They have no abilities: its mechanics play them."""
    cards = _load(f"decks/{mechanics}.toml", Role) if mechanics in DECKS else {}
    return {
        name: replace(card, title=name.replace("-", " ").title(), kind=name, vanilla=True, deck=mechanics)
        for name, card in cards.items()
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
    for role in own:
        if squeezed(role.name) == wanted:
            return own_role(role)
    if wanted in _spellings():
        return _spellings()[wanted]
    for card in (card for deck in DECKS for card in deck_of(deck).values()):
        if wanted in map(squeezed, (card.name, *card.aliases)):
            return card
    stem = wanted.removesuffix("enabler")
    if stem != wanted and not stem.endswith("enabler") and (enabled := find_role(stem, own)):
        name, title = f"{enabled.name}-enabler", f"{enabled.title} Enabler"
        return replace(shipped_roles()["enabler"], name=name, title=title, enables=enabled.name)
    return None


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
    raise ModtoolError(f'there is no role "{name}".{advice or " See `modtool roles`, or define it under [[roles]]."}')


@cache
def find_modifier(name: str) -> Modifier | None:
    """Understands "2-shot", "Two Shot" and "night 3"."""
    wanted = re.sub(rf"^({'|'.join(_NUMBERS)})(?=shot)", lambda found: _NUMBERS[found[1]], squeezed(name))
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
    raise ModtoolError(f'there is no modifier "{name}".{advice or " See `modtool roles`."}')


def team_named(name: str) -> str:
    """One spelling for each of the usual teams. Any other name is a third party."""
    return next((team for team, names in _TEAMS.items() if squeezed(name) in names), name.casefold())
