"""A card is one seat's worth of a setup. It is typed ("mafia 1-shot cop") and has a code ("mafia/cop/1-shot")."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote_plus

from modtool.errors import ModtoolError, did_you_mean
from modtool.game.custom_roles import CustomRole
from modtool.game.state import Seat
from modtool.roles.definitions import (
    DECKS,
    PLAIN_ROLES,
    TOWN,
    Role,
    all_roles,
    deck_of,
    find_modifier,
    find_role,
    shipped_modifiers,
    team_named,
)

MAX_WORDS = 20


@dataclass(frozen=True)
class Card:
    team: str
    role: str
    modifiers: tuple[str, ...] = ()

    @property
    def code(self) -> str:
        return "/".join(map(coded, (self.team, self.role, *self.modifiers)))

    @property
    def typed(self) -> str:
        return " ".join((self.team, *self.modifiers, self.role))

    def seat(self, name: str = "") -> Seat:
        return Seat(name, name, role=self.role, team=self.team, modifiers=self.modifiers)


def coded(text: str) -> str:
    """Text in characters that no forum acts on. docs/fairness.md fixes this, so it must never change."""
    unsafe = re.compile(r"[^A-Za-z0-9 -]|(?<=-)-")
    escaped = unsafe.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode(errors="replace")), text)
    return escaped.replace(" ", "+")


def decoded(code: str) -> str:
    return unquote_plus(code)


def card_of(code: str) -> Card:
    team, role, *modifiers = map(decoded, code.split("/") if "/" in code else (code, ""))
    return Card(team, role, tuple(modifiers))


def find_team(typed: str, own: Sequence[CustomRole] = ()) -> str | None:
    teams = {*PLAIN_ROLES, *(team_named(role.team) for role in own if role.team)}
    return team if (team := team_named(typed)) in teams else None


def parse_card(typed: str, own: Sequence[CustomRole] = ()) -> Card:
    """A role with any team and modifiers around it. Without a role, the team's plain one."""
    words = re.findall(r"[^\s()-]+", typed)
    if not 0 < len(words) <= MAX_WORDS:
        raise ModtoolError(f'"{typed[:60]}" is not a role. Put commas between roles.')
    if find_modifier(typed) and not _role(typed, own) and (card := _card(None, words, own)):
        return card  # "1-shot bulletproof" is one modifier, though it ends in a role's name
    # The longest name first, so that a "vanilla cop" is not a vanilla; then the last, as in "mason doctor".
    for length in range(len(words), 0, -1):
        for start in range(len(words) - length, -1, -1):
            role = _role(" ".join(words[start : start + length]), own)
            if role and (card := _card(role, [*words[:start], *words[start + length :]], own)):
                return card
    if card := _card(None, words, own):
        return card
    known = [*(role.name for role in all_roles(own)), *(name.replace("N", "1") for name in shipped_modifiers())]
    known += [name for deck in DECKS for name in deck_of(deck)]
    strange = [word for word in typed.split() if not (_role(word, own) or find_modifier(word) or find_team(word, own))]
    advice = did_you_mean(typed, known) if len(strange) > 1 else ""
    advice = advice or (did_you_mean(strange[0], known) if strange else " Put commas between roles.")
    raise ModtoolError(
        f'There is no role "{typed[:60]}".{advice or " See `modtool roles`, or define it in [[roles]]."}'
    )


def _role(name: str, own: Sequence[CustomRole]) -> Role | None:
    singulars = (re.sub(f"(?i){ending}$", to, name) for ending, to in (("s", ""), ("ies", "y"), ("ves", "f")))
    return next((role for form in (name, *singulars) if form and (role := find_role(form, own))), None)


def _card(role: Role | None, words: list[str], own: Sequence[CustomRole]) -> Card | None:
    """None unless every word is a modifier or the one team."""
    teams, modifiers = [], []
    while words:
        for length in range(min(len(words), 3), 0, -1):
            phrase = " ".join(words[:length])
            if modifier := find_modifier(phrase) or find_modifier(phrase.removesuffix("s")):
                modifiers.append(modifier.name)
                break
            if team := find_team(phrase, own):
                teams.append(team)
                break
        else:
            return None
        words = words[length:]
    team = teams[0] if teams else role.team if role else TOWN
    name = role.name if role and role.name != PLAIN_ROLES[TOWN] else PLAIN_ROLES.get(team)
    return Card(team, name, tuple(sorted(modifiers))) if name and len(teams) < 2 else None
