"""Who may know what of a role: its holder, those in their chats and, after a death, everyone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from modtool.errors import ModtoolError
from modtool.game.events.night import Dawn
from modtool.game.model import Game, once_per_game
from modtool.game.state import Seat
from modtool.roles.definitions import CULT, MAFIA, TOWN, Modifier, Role, find_role, role_named, team_in, titled
from modtool.roles.facts import Fact, facts_for
from modtool.roles.seats import (
    SANITIES,
    VOTE_MODIFIERS,
    Ability,
    abilities_of,
    has,
    joined_team,
    lovers_of,
    modifiers_of,
    role_of,
    team_called,
    team_of,
)
from modtool.roles.setups import setup_of

_UNTITLED = (*VOTE_MODIFIERS, "self-aware", "activated", "disabled", "recruited")
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("men", "man"))
_ENTRY = re.compile(r"(.{1,200}?) ?[:=] ?(https?://\S+)", re.IGNORECASE)
GROUPS = ("mason", "neighbor")  # the chats that are no team's
DEAD, SPECTATORS = "dead", "spectators"
_KINDS = (MAFIA, CULT, *GROUPS)
_ONLOOKERS = {
    "dead": DEAD,
    "graveyard": DEAD,
    "dead and spectators": DEAD,
    "spectator": SPECTATORS,
    SPECTATORS: SPECTATORS,
}

Group = tuple[str, frozenset[str]]  # a chat's kind, and all its members


@dataclass(frozen=True)
class Chat:
    kind: str  # a team's name, mason or neighbor
    members: tuple[str, ...]  # the names of the others in it, living or dead
    seats: tuple[str, ...]  # their keys
    by_day: bool = False  # an encryptor keeps it open


class LinkedChat(NamedTuple):
    kind: str
    members: Sequence[Seat]
    url: str


class ReadLink(str):
    """The link of a chat that is read for orders."""


@dataclass(frozen=True, kw_only=True)
class KnownRole:
    """A role as its holder is told it. Nothing in here is a secret from them."""

    title: str  # "Town 1-Shot Cop"
    role: str  # "Cop"
    team: str
    team_title: str
    wins: str  # the team's way to win
    target: str | None  # whom a lyncher wants voted out
    facts: tuple[Fact, ...]  # what they are told of the rest of the game
    flavour: str | None
    text: str | None
    abilities: tuple[Ability, ...]  # each with the modifiers that bear on it
    modifiers: tuple[Modifier, ...]  # the rest
    chats: tuple[Chat, ...]
    lovers: tuple[str, ...]


@dataclass(frozen=True)
class Flip:
    """What everyone learns of a dead player. `text` is empty where that is nothing."""

    text: str = ""
    team: str | None = None
    role: str | None = None


def team_title(game: Game, team: str) -> str:
    renamed = {TOWN: game.rules.town_name, MAFIA: game.rules.mafia_name}
    return titled(renamed[team]) if team in renamed else team_in(game, team).title


def _title(game: Game, role: Role, team: str, modifiers: Sequence[Modifier]) -> str:
    added = [m.title for m in modifiers if m.name not in (*_UNTITLED, *role.modifiers)]
    says_team = role.vanilla and role.team == team and role.name == role.kind
    name = role.title.removeprefix("Mafia ") if added or not says_team else role.title
    plain = says_team and name == role.title
    side = team_title(game, team)
    if team not in (TOWN, MAFIA) and _names_its_team(name, side):
        return " ".join([*added, name])  # a Jester on the team "jester", or a Cult Leader
    return " ".join([*([] if plain else [side]), *added, name])


def _names_its_team(role: str, team: str) -> bool:
    """Whether the role's name has the team's in it, as a Grey Wolf has the Wolves and a Spy the Spies."""
    role, team = role.casefold(), team.casefold().removeprefix("the ")
    singulars = {team.removesuffix(plural) + one for plural, one in _PLURALS if team.endswith(plural)}
    return role.startswith(team) or any(f" {singular} " in f" {role} " for singular in singulars)


def title_of(game: Game, seat: Seat) -> str:
    """The true role in full, such as "Mafia 1-Shot Roleblocker". Empty before the deal."""
    role = role_of(game, seat)
    return _title(game, role, team_of(game, seat) or role.team, modifiers_of(game, seat)) if role else ""


def flip_of(game: Game, seat: Seat) -> Flip:
    role, team = role_of(game, seat), team_of(game, seat)
    if game.rules.flip == "none" or team is None:
        return Flip()
    if game.rules.flip == "team" or role is None:
        return Flip(team_title(game, team), team)
    shown = [m for m in modifiers_of(game, seat) if game.rules.flip_sanity or m.name not in SANITIES]
    return Flip(_title(game, role, team, shown), team, role.title)


def plain_role(game: Game) -> str:
    """What this game calls a townie without a power. A character that only one player has is that player's secret."""
    setup = setup_of(game)
    tables = [[card.role for card in cards] for cards in setup.variants] if setup else []
    tables.append([seat.role for seat in game.state.seats if seat.role])
    held = [(role_named(name, game.roles), count) for names in tables for name, count in Counter(names).items()]
    shared = (role for role, count in held if count > 1 or find_role(role.name))
    plain = (role.name for role in shared if role.vanilla and role.team == TOWN and not role.modifiers)
    return min(plain, default="vanilla-townie")


@once_per_game
def known_to_holder(game: Game, seat: Seat) -> KnownRole | None:
    """The role as its holder is told it; None before the deal. A miller and a secret Loved or Hated are left out."""
    role, aware = role_of(game, seat), has(game, seat, "self-aware")
    if role is None:
        return None
    team, abilities = team_of(game, seat) or role.team, abilities_of(game, seat)
    secret = ("self-aware", *(VOTE_MODIFIERS if game.rules.loved_hated == "secret" else ()))
    modifiers = [m for m in modifiers_of(game, seat) if m.name not in secret and (aware or not m.hidden)]
    if role.unaware and not aware:
        role = role_named("goon" if team_in(game, team).kill else plain_role(game), game.roles)
    has_power = any(modifier.binds in ("power", "kill") for modifier in modifiers)
    return KnownRole(
        title=_title(game, role, team, modifiers),
        role=role.title,
        team=team,
        team_title=team_title(game, team),
        wins=team_in(game, team).wins,
        target=game.state[seat.target].name if seat.target else None,
        facts=tuple(facts_for(game, seat)),
        flavour=role.flavour,
        text=None if has_power and role.vanilla and not role.abilities and not role.line else role.text,
        abilities=abilities,
        modifiers=tuple(m for m in modifiers if not any(m in ability.modifiers for ability in abilities)),
        chats=chats_of(game, seat),
        lovers=tuple(other.name for other in lovers_of(game, seat)),
    )


def chats_of(game: Game, seat: Seat) -> tuple[Chat, ...]:
    """The private chats that the seat is in. A traitor and the mafia do not know each other."""
    return tuple(
        Chat(
            kind,
            tuple(member.name for member in members if member.key != seat.key),
            tuple(member.key for member in members if member.key != seat.key),
            any(member.alive and has(game, member, "encryptor") for member in members),
        )
        for kind, members in _chats(game)
        if any(member.key == seat.key for member in members)
    )


@once_per_game
def _chats(game: Game) -> list[tuple[str, list[Seat]]]:
    """The kind and the members of each private chat."""
    return [(kind, members) for kind, members in _groups(game) if len(members) > 1]


def _groups(game: Game) -> Iterator[tuple[str, list[Seat]]]:
    state = game.state
    teams: dict[str, list[Seat]] = {}
    for seat in state.seats:
        if (team := joined_team(game, seat)) and team.chat:
            teams.setdefault(team.name, []).append(seat)
    yield from teams.items()
    for kind in GROUPS:
        members = {seat.key: seat for seat in state.seats if has(game, seat, kind)}
        # Partners who both have the modifier form a pair of their own.
        pairs = {tuple(sorted((key, seat.partner))) for key, seat in members.items() if seat.partner in members}
        yield from ((kind, [members[key] for key in pair]) for pair in sorted(pairs))
        yield kind, [seat for key, seat in members.items() if not any(key in pair for pair in pairs)]
    gathered: dict[str, set[str]] = {}
    for event, then in game.replay_of(Dawn):
        for notice in event.notices:
            if notice.kind == "neighbor" and notice.about:
                host = then.seat_named(notice.about).key
                gathered.setdefault(host, {host}).add(then.seat_named(notice.player).key)
    yield from (("neighbor", [seat for seat in state.seats if seat.key in keys]) for keys in gathered.values())


def group_of(seat: Seat, chat: Chat) -> Group:
    return chat.kind, frozenset((seat.name, *chat.members))


def all_groups(game: Game) -> set[Group]:
    return {(kind, frozenset(seat.name for seat in members)) for kind, members in _chats(game)}


def chat_links(game: Game) -> dict[Group, str]:
    """Each chat's link in the `chats` setting. Raises for one that could reach the wrong chat."""
    shared = (chat for chat in linked_chats(game) if len(chat.members) > 1)
    return {(chat.kind, frozenset(seat.name for seat in chat.members)): chat.url for chat in shared}


@once_per_game
def linked_chats(game: Game) -> list[LinkedChat]:
    """The living's chats that have a link. A team of one has a chat too, where the moderator has made one."""
    groups = [one for one in _groups(game) if len(one[1]) > (one[0] in GROUPS)] if game.rules.chats else []
    chats: list[LinkedChat] = []
    for_onlookers = [url for name, url in chat_entries(game) if name.casefold() in _ONLOOKERS]
    for name, url in (entry for entry in chat_entries(game) if entry[0].casefold() not in _ONLOOKERS):
        kind, member = _meant_by(game, name, url)
        meant = [seats for its, seats in groups if its == kind and member in (None, *(seat.name for seat in seats))]
        if len(meant) > 1:
            raise ModtoolError(f'chats: there are several {kind} chats. Name a member of each: "{kind} Ann: {url}".')
        for seats in meant:
            if url in for_onlookers or any(url == one.url or (kind, seats) == one[:2] for one in chats):
                raise ModtoolError(
                    f'chats: "{name}: {url}" repeats a chat or a link. Give each chat one link of its own.'
                )
            chats.append(LinkedChat(kind, seats, url))
    return chats


def onlookers_link(game: Game, kind: str) -> str | None:
    """The link for the DEAD, or for SPECTATORS."""
    return next((url for name, url in chat_entries(game) if _ONLOOKERS.get(name.casefold()) == kind), None)


def chat_entries(game: Game) -> Iterator[tuple[str, str]]:
    """Whose each chat is, as the moderator wrote it, and its link."""
    for entry in game.rules.chats:
        if not (found := _ENTRY.fullmatch(" ".join(entry.split()))):
            raise _bad_entry(entry)
        yield found[1], found[2]


def _meant_by(game: Game, name: str, url: str) -> tuple[str, str | None]:
    words = name.split()
    kinds = {*_KINDS, *(team_of(game, seat) for seat in game.state.seats)} - {"town"}
    for length in range(len(words), 0, -1):
        named = team_called(game, " ".join(words[:length])).replace("neighbour", "neighbor")
        member = " ".join(words[length:])
        for kind in (named, named.removesuffix("s")):
            if kind in kinds:
                return kind, game.state.seat_named(member).name if member else None
    raise _bad_entry(f"{name}: {url}")


def _bad_entry(entry: str) -> ModtoolError:
    whose = "a team, masons, neighbors, dead or spectators"
    return ModtoolError(f'chats: write "{entry[:80]}" like "mafia: https://...", with {whose}.')
