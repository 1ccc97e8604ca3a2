"""Reading a role as a moderator types it: "Mafia 1-Shot Roleblocker", or "Town JOAT (Cop/Doctor)"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from modtool.errors import ModtoolError, did_you_mean
from modtool.game.custom_roles import CustomRole, CustomTeam
from modtool.game.model import Game
from modtool.notes import fix
from modtool.phrasebook import phrase
from modtool.roles.cards import Card
from modtool.roles.definitions import (
    DECKS,
    JACK,
    KILL_STYLES,
    MAFIA,
    TOWN,
    USUAL_POWERS,
    WEREWOLF_PACK,
    Role,
    all_roles,
    deck_of,
    declared_team,
    effects,
    find_modifier,
    find_role,
    shipped_modifiers,
    squeezed,
    team_named,
    team_rules,
)
from modtool.settings import setting_phrase

WOLF_WORD = re.compile(r"\b(?:were ?)?wol(?:f|ves)\b", re.IGNORECASE)
MAFIA_WORD = re.compile(r"\bmafi(?:a|osos?)\b|(?:^|[,;+|\n])[\s\dx]*goons?\s*(?:$|[,;+|\n])", re.IGNORECASE)
MAX_WORDS = 20

_WORD = re.compile(r"[^\s()-]+")
_JACK_WORDS = r"(?:joat|jack[ -]of[ -]all[ -]trades)s?"
_POWERS = re.compile(rf"\b({_JACK_WORDS}) ?\(([^()]*)\)", re.IGNORECASE)
_THIRD_PARTY = re.compile(r"\b(?:(?:third|3rd)[ -]party|neutral|self[ -]aligned)\b", re.IGNORECASE)
_DETECTIVE = re.compile(r"\bdetectives?\b", re.IGNORECASE)
_SPELLINGS = {
    "bullet[ -]proof|bp": "bulletproof",
    "dayvig(?:ilante)?s?": "day vigilante",
    "daycops?": "day cop",
    "poison doc": "poison doctor",
    "unlynchable": "lynchproof",
}


@dataclass(frozen=True)
class LocalWords:
    teams: tuple[CustomTeam, ...] = ()
    detective: str = "cop"  # a role, or "ask"
    joat_powers: tuple[str, ...] = USUAL_POWERS
    may_have_pack: bool = False
    wolves: str = MAFIA  # the team that "werewolf" means

    def in_setup(self, text: str) -> "LocalWords":
        """The words as this setup means them. Werewolves are a team of their own only beside a mafia."""
        both = WOLF_WORD.search(text) and MAFIA_WORD.search(text)
        return replace(self, wolves=WEREWOLF_PACK) if both and self.may_have_pack else self


_USUAL = LocalWords()


def local_words(game: Game) -> LocalWords:
    rules = game.rules
    # Under [[players]] a detective is a cop, and a setup that only describes such a roster must agree.
    is_written = bool(game.players) and all(player.role or player.team for player in game.players)
    detective = "cop" if is_written and rules.detective == "ask" else rules.detective
    return LocalWords(game.teams, detective, rules.joat_powers, rules.werewolves == "own-team")


def find_team(typed: str, own: Sequence[CustomRole] = (), local: LocalWords = _USUAL) -> str | None:
    name = local.wolves if WOLF_WORD.fullmatch(typed) else team_named(typed)
    if team := declared_team(name, local.teams):
        return team.name
    return name if name in {team_named(role.team) for role in own if role.team} else None


def names_a_team(typed: str, own: Sequence[CustomRole], local: LocalWords) -> bool:
    words = typed.split()
    parts = (" ".join(words[start:end]) for start, end in combinations(range(len(words) + 1), 2))
    return any(find_team(part, own, local) for part in parts)


def parse_card(typed: str, own: Sequence[CustomRole] = (), local: LocalWords = _USUAL) -> Card:
    """Reads a role with any team and modifiers around it. A team alone means its plain role."""
    if not 0 < len(_WORD.findall(_POWERS.sub(r"\1", typed))) <= MAX_WORDS:
        raise ModtoolError(f'"{typed[:60]}" is not a role. Put commas between roles.')
    spelled = typed if any(squeezed(role.name) in squeezed(typed) for role in own) else respelled(typed)
    # The game may have a team or a role of its own that is called "neutral".
    third_party = _THIRD_PARTY.search(spelled) and not _read(spelled, own, local)
    if third_party:
        spelled = _THIRD_PARTY.sub(" ", spelled)
    spelled, powers = _without_powers(spelled, own, local)
    card = _read(spelled, own, local)
    if card is None:
        raise _no_such_role(typed, own)
    if third_party and card.team in (TOWN, MAFIA):
        raise ModtoolError(f'"{typed[:60]}" does not say how it wins. Name its team, such as "survivor {card.role}".')
    if "paranoid" in card.modifiers and _has_sanity_elsewhere(find_role(card.role, own)):
        raise ModtoolError(phrase("setup.not-a-sanity", name=typed[:60]))
    if card.role == "cop" and _DETECTIVE.search(spelled):
        card = replace(card, role=_detective(typed, local))
    if card.role == JACK:
        card = _with_powers(card, powers or local.joat_powers, typed, own)
    return card


def _has_sanity_elsewhere(role: Role | None) -> bool:
    """Whether "paranoid" is a sanity of this role on some forums, as it is of a doctor or a gunsmith."""
    return role is not None and any({"investigate", "protect"} & {*ability.does} for ability in role.abilities)


def respelled(typed: str) -> str:
    for pattern, usual in _SPELLINGS.items():
        typed = re.sub(rf"(?i)\b(?:{pattern})\b", usual, typed)
    return typed


def has_bare_jack(typed: str) -> bool:
    return len(re.findall(rf"(?i)\b{_JACK_WORDS}", typed)) > len(_POWERS.findall(typed))


def _without_powers(typed: str, own: Sequence[CustomRole], local: LocalWords) -> tuple[str, list[str]]:
    """Takes the brackets off "JOAT (Cop/Doctor)", but not off "JOAT (Mafia)"."""
    found = _POWERS.search(typed)
    if not found or _card(find_role(JACK), _WORD.findall(found[2]), own, local):
        return typed, []
    powers = re.split(r"[,/;+&]| and ", found[2])
    return _POWERS.sub(r"\1", typed, count=1), [power.strip() for power in powers if power.strip()]


def _with_powers(card: Card, powers: Sequence[str], typed: str, own: Sequence[CustomRole]) -> Card:
    """Gives a jack-of-all-trades these powers. A limit on its shots becomes that of each power."""
    if not powers:
        raise ModtoolError(f'"{typed[:60]}" does not say what it can do. List its powers: "JOAT (cop, doctor)".')
    limits = [name for name in card.modifiers if name.endswith("-shot")]
    names = [_power_name(power, limits, typed, own) for power in powers]
    if len(set(names)) < len(names):
        raise ModtoolError(f'"{typed[:60]}" lists a power twice. Write it once, like "2-shot cop".')
    role = JACK if sorted(names) == sorted(USUAL_POWERS) else f"{JACK} ({', '.join(names)})"
    return Card(card.team, role, tuple(name for name in card.modifiers if name not in limits))


def _power_name(power: str, limits: Sequence[str], typed: str, own: Sequence[CustomRole]) -> str:
    counted = re.fullmatch(r"(?i)(\w+[ -]?shot)[ -](.+)", re.sub(r"(?i)^(\d+)x ", r"\1-shot ", power))
    limit = find_modifier(counted[1]) if counted else None
    word = counted[2] if counted and limit else power
    role = _role(word, own) or _role_with_verb(word)
    name = role.name if role else squeezed(word)
    if _DETECTIVE.fullmatch(word) and name == "cop":
        raise ModtoolError(f'In "{typed[:60]}", write "cop" or "kill-detective" in place of "{word}".')
    if not find_role(f"{JACK} ({name})", own):
        raise ModtoolError(f'"{power[:60]}" cannot be a power of "{typed[:60]}". Name a role with one ability.')
    shots = limit.name if limit else next(iter(limits), "1-shot")
    return name if shots == "1-shot" else f"{shots} {name}"


def _role_with_verb(verb: str) -> Role | None:
    """The plainest role that does this. Powers are often listed by their verbs, as in "JOAT (Track/Roleblock)"."""
    plain = (role for role in all_roles() if len(role.abilities) == 1 and role.team == TOWN and not role.modifiers)
    nightly = (role for role in plain if not role.abilities[0].modifiers)
    return next((role for role in nightly if verb.casefold() in effects()[role.abilities[0].does[0]].words), None)


def _detective(typed: str, local: LocalWords) -> str:
    if local.detective == "ask":
        example = setting_phrase('detective = "cop"')
        raise ModtoolError(phrase("setup.which-detective", name=typed[:60], example=example))
    return local.detective


def _read(typed: str, own: Sequence[CustomRole], local: LocalWords) -> Card | None:
    words = _WORD.findall(typed)
    if find_modifier(typed) and not _role(typed, own) and (card := _card(None, words, own, local)):
        return card  # "1-shot bulletproof" is one modifier, though it ends in a role's name
    # The longest name first, so that a "vanilla cop" is not a vanilla; then the last, as in "mason doctor".
    for length in range(len(words), 0, -1):
        for start in range(len(words) - length, -1, -1):
            role = _role(" ".join(words[start : start + length]), own)
            if role and (card := _card(role, [*words[:start], *words[start + length :]], own, local)):
                return card
    return _card(None, words, own, local)


def _no_such_role(typed: str, own: Sequence[CustomRole]) -> ModtoolError:
    known = [*(role.name for role in all_roles(own)), *(name.replace("N", "1") for name in shipped_modifiers())]
    known += [name for deck in DECKS for name in deck_of(deck)]
    strange = [word for word in typed.split() if not (_role(word, own) or find_modifier(word) or find_team(word, own))]
    advice = did_you_mean(typed, known) if len(strange) > 1 else ""
    advice = advice or (did_you_mean(strange[0], known) if strange else " Put commas between roles.")
    said = (
        f'There is no role "{typed[:60]}".{advice}' if advice else phrase("setup.no-such-typed-role", name=typed[:60])
    )
    return ModtoolError(said, fix("List the roles", "roles"))


def _role(name: str, own: Sequence[CustomRole]) -> Role | None:
    singulars = (re.sub(f"(?i){ending}$", to, name) for ending, to in (("s", ""), ("ies", "y"), ("ves", "f")))
    return next(filter(None, (find_role(form, own) for form in (name, *singulars) if form)), None)


def _card(role: Role | None, words: list[str], own: Sequence[CustomRole], local: LocalWords) -> Card | None:
    """The card for a role and the words around it. None unless each word is a modifier or the one team."""
    teams, modifiers = [], []
    while words:
        for length in range(min(len(words), 3), 0, -1):
            said = " ".join(words[:length])
            if modifier := find_modifier(said) or find_modifier(said.removesuffix("s")):
                modifiers.append(modifier.name)
                break
            if named := find_team(said, own, local):
                teams.append(named)
                break
        else:
            return None
        words = words[length:]
    usual_team = role.team if role else TOWN
    if usual_team == TOWN and _are_mafias(modifiers, role):
        usual_team = MAFIA
    if role and role.kind == "werewolf" and usual_team == MAFIA:
        usual_team = local.wolves
    team = team_rules(teams[0] if teams else usual_team, local.teams)
    name = role.name if role and role.name != "vanilla-townie" else team.plain_role
    return Card(team.name, name, tuple(sorted(_as_players_mean(modifiers, role)))) if name and len(teams) < 2 else None


def _are_mafias(modifiers: list[str], role: Role | None) -> bool:
    """Whether the modifiers imply the mafia, as in "Traitor Roleblocker" or "1-Shot Strongman"."""
    styles = KILL_STYLES if role is None else ()
    return any(name.endswith(("traitor", "godfather", *styles)) for name in modifiers)


def _as_players_mean(modifiers: list[str], role: Role | None) -> list[str]:
    """Renames "paranoid" and "activated" where they do not mean a gun owner and a woken backup."""
    senses = {}
    if role and any("investigate" in a.does and a.reads in ("team", "werewolf") for a in role.abilities):
        senses["paranoid"] = "suspicious"
    if "backup" not in (*modifiers, *(role.modifiers if role else ())):
        senses["activated"] = "switched"
    return [part for name in modifiers for part in _parts(senses.get(name, name), role)]


def _parts(modifier: str, role: Role | None) -> list[str]:
    """Splits "1-shot-strongman" in two, unless the role has another ability that the shot must not bind."""
    limit, _, style = modifier.rpartition("-")
    has_other_ability = role is not None and any("kill" not in ability.does for ability in role.abilities)
    return [limit, style] if limit and style in KILL_STYLES and not has_other_ability else [modifier]
