"""Mistakes in the roles of a game file, and what they leave in doubt."""

import re
from collections.abc import Callable, Iterator

from modtool.errors import ModtoolError, did_you_mean
from modtool.game.custom_roles import CustomAbility, CustomRole, CustomTeam
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.phrasebook import Phrase, Words, phrase
from modtool.roles.definitions import (
    LIKE_NONE,
    MAFIA,
    SERIAL_KILLER,
    TOWN,
    WEREWOLF_PACK,
    declared_team,
    effects,
    first_called,
    modifier_named,
    role_named,
    shipped_tables,
    shipped_team,
    shipped_teams,
    squeezed,
    team_in,
    team_named,
)
from modtool.roles.facts import written_fact
from modtool.roles.seats import MARK_EFFECTS, SANITIES, SWITCHABLE, has, modifiers_of, role_of, team_of
from modtool.roles.typed_roles import MAFIA_WORD, WOLF_WORD
from modtool.settings import setting_phrase

_WINNING = re.compile(r"\b(?:wins?|winn(?:er|ing)s?|wincon|won|victor\w*|goal|objective)\b", re.IGNORECASE)
_SWAYED = ("team", "werewolf", "mafia", "pack")
_MOVING = {"swap", "redirect", "deflect", "commute", "count", "trigger", "activate"}


def role_problems(game: Game) -> list[tuple[int, Words]]:
    """Each mistake's line and message, including roles and modifiers that events gave."""
    found = [(role.line, problem) for role in game.roles for problem in _in_role(game, role)]
    found += [(team.line, problem) for team in game.teams for problem in _in_own_team(game, team)]
    if found:  # players' roles cannot be looked up until these are mended
        return found
    if game.characters or game.stories:
        from modtool.roles.casting import casting_problems  # here, to keep a plain game's recount quick

        found += casting_problems(game)
    before = {seat.key: seat for seat in game.start.seats}
    for player in game.players:
        found += [(player.line, problem) for problem in _in_seat(game, before[player.name])]
    for event, state in game.replay():
        for seat in state.seats:
            if (old := before[seat.key]) is not seat and _dealt(old) != _dealt(seat):
                known = set(_in_seat(game, old))
                found += [(event.line, problem) for problem in _in_seat(game, seat) if problem not in known]
            before[seat.key] = seat
    return found


def _dealt(seat: Seat) -> tuple[object, ...]:
    return seat.role, seat.team, seat.modifiers, seat.marks


def _failure(look_up: Callable[[str], object], *names: str | None) -> Iterator[Words]:
    for name in filter(None, names):
        try:
            look_up(name)
        except ModtoolError as error:
            yield error.message


def _in_own_team(game: Game, team: CustomTeam) -> Iterator[Words]:
    if (first := first_called(team.name, game.teams)) and first is not team:
        yield f'the team "{team.name}" is already defined, on line {first.line}.'
    if team_named(team.name) in (TOWN, MAFIA, SERIAL_KILLER):
        yield f'"{team.name}" means the {team_named(team.name)}. Choose another name, such as "{WEREWOLF_PACK}".'
    if team.like and team.like != LIKE_NONE and (not shipped_team(team.like) or squeezed(team.like) == TOWN):
        yield f'a team cannot be like "{team.like}". Choose from {", ".join(list(shipped_teams())[1:])}.'
    if not (team.like or team.wins or shipped_team(team.name)):
        yield phrase("setup.team-cannot-win", name=team.name)


def _in_team(game: Game, team: str | None) -> Iterator[Words]:
    """Finds a near miss of a usual team's name. Any other name can be a third party."""
    usual = (TOWN, MAFIA, SERIAL_KILLER)
    if team and not declared_team(team_named(team), game.teams) and (advice := did_you_mean(team, usual)):
        yield f'the team "{team}" would be a third party.{advice} If it is one, give it a more distinct name.'


def _in_seat(game: Game, seat: Seat) -> Iterator[Words]:
    wrong_role = list(_failure(lambda name: role_named(name, game.roles), seat.role))
    yield from (*wrong_role, *_in_team(game, seat.team), *_failure(modifier_named, *seat.modifiers))
    yield from (problem for held in seat.marks if held.gives for problem in _in_gift(game, held.gives))
    role = role_named(seat.role, game.roles) if seat.role and not wrong_role else None
    if role and role.deck not in (None, game.rules.mechanics):
        yield phrase("setup.card-of-other-game", name=seat.role, mechanics=setting_phrase(f'mechanics = "{role.deck}"'))
    if role and has(game, seat, "switched") and not any(m.name.endswith(SWITCHABLE) for m in modifiers_of(game, seat)):
        powers = ", ".join(SWITCHABLE)
        yield f'{seat.name} has no power to activate. Remove "activated" ("switched"), or add one of: {powers}.'
    sanities = [modifier.title for modifier in modifiers_of(game, seat) if modifier.name in SANITIES] if role else []
    if sanities and role and not any("investigate" in a.does and a.reads in _SWAYED for a in role.abilities):
        yield f'"{sanities[0]}" would do nothing for {seat.name}: only a cop or a seer has a sanity. Remove it.'
    if role and role.kind == "lyncher" and not role.line and not seat.target:
        yield phrase("setup.lyncher-needs-target")
    if role and role.kind == "enabler" and not role.enables:
        yield 'an enabler needs the role that it enables. Write it like role = "cop-enabler".'


def _in_role(game: Game, role: CustomRole) -> Iterator[Words]:
    if (first := first_called(role.name, game.roles)) and first is not role:
        yield f'the role "{role.name}" is already defined, on line {first.line}.'
    if not role.name:
        yield "a role needs a name."
    if not (role.like or role.abilities or role.modifiers or role.text or role.enables or role.verb):
        yield phrase("setup.role-does-nothing", name=role.name)
    yield from _failure(role_named, role.like)
    if not first_called(role.enables or "", game.roles):
        yield from _failure(role_named, role.enables)
    yield from _in_team(game, role.team)
    yield from _failure(modifier_named, *role.modifiers)
    for ability in role.abilities:
        yield from _in_ability(ability)
        yield from _in_lasting_effects(game, ability)
    verbs = [squeezed(a.verb or effects()[a.does[0]].words[0]) for a in role.abilities if a.does]
    if len(set(verbs)) < len(verbs):
        yield f'two abilities of "{role.name}" have the same verb. Give one a verb of its own.'


def _in_ability(ability: CustomAbility) -> Iterator[Words]:
    yield from _failure(modifier_named, *ability.modifiers)
    if not ability.does:
        yield 'an ability needs an effect, such as does = "block".'
    if len(ability.does) > 1 and (alone := sorted({*_MOVING, "manual"}.intersection(ability.does))):
        yield f'"{alone[0]}" cannot share an ability with another effect. Make it an ability of its own.'
    if (daytime := {"challenge", "pardon"}.intersection(ability.does)) and "day" not in ability.modifiers:
        yield f'"{min(daytime)}" works only by day. Add modifiers = ["day"] to the ability.'
    if ability.targets is not None and ability.does != ("manual",):
        yield 'only a "manual" ability takes "targets"; other effects have their own number. Remove it.'
    if "watch" in ability.does and ability.reads not in ("team", *shipped_tables("readings.toml")["watch"]):
        yield '"watch" learns names, or with reads = "role" roles. Correct "reads" or remove it.'
    if ability.team_kill and (ability.does != ("kill",) or not ability.verb):
        yield 'a team_kill needs does = "kill" and a verb of its own, such as verb = "ninja kill".'


def _in_lasting_effects(game: Game, ability: CustomAbility) -> Iterator[Words]:
    if bool(ability.mark) != any(effect in MARK_EFFECTS for effect in ability.does):
        yield f'the effects {", ".join(MARK_EFFECTS)} need a name such as mark = "poison", and no others take one.'
    if (ability.kills_after or ability.gives) and "mark" not in ability.does:
        yield '"kills_after" and "gives" go with does = "mark". Add that, or remove them.'
    if ability.becomes and "recruit" not in ability.does:
        yield '"becomes" goes with does = "recruit". Add that, or remove it.'
    yield from _failure(lambda name: role_named(name, game.roles), ability.becomes)
    for gift in ability.gives:
        yield from _in_gift(game, gift)


def _in_gift(game: Game, name: str) -> Iterator[Words]:
    try:
        role = role_named(name, game.roles)
    except ModtoolError as error:
        yield error.message
        return
    if len(role.abilities) != 1 or "day" in (*role.modifiers, *role.abilities[0].modifiers):
        yield f'"{name}" cannot be a gift. Give a role that has exactly one ability, used by night.'


def written_doubts(game: Game) -> Iterator[Phrase]:
    """What the roles in the game file leave unsaid, or say in words that may have been meant otherwise."""
    written = [f"{player.team or ''} {player.role or ''}" for player in game.players]
    evil = [words for words, seat in zip(written, game.state.seats, strict=True) if team_of(game, seat) == MAFIA]
    wolves = [words for words in evil if WOLF_WORD.search(words)]
    if game.rules.werewolves == "own-team" and wolves and any(map(MAFIA_WORD.search, set(evil) - set(wolves))):
        yield phrase("setup.wolves-with-mafia", team=WEREWOLF_PACK)
    own = {role.name.casefold() for role in game.roles}
    written_roles = {(player.role or "").casefold() for player in game.players} - own
    if "detective" in written_roles and game.rules.detective != "cop":
        yield phrase("setup.detective-is-cop")
    yield from misread_modifiers(game)
    yield from _untold_wins(game)


def _untold_wins(game: Game) -> Iterator[Phrase]:
    """Finds each team that the moderator judges, and whose roles do not say how it wins."""
    untold: dict[str, dict[str, None]] = {}
    for seat in game.state.living:
        role, team = role_of(game, seat), team_in(game, team_of(game, seat) or TOWN)
        if role and not role.deck and team.name != TOWN and team.wins == "ruling":
            told = filter(None, [role.text, role.flavour, written_fact(game, seat)])
            if not any(map(_WINNING.search, told)):
                untold.setdefault(team.name, {})[role.title] = None
    for name, titles in untold.items():
        yield phrase("setup.win-untold", roles=" and the ".join(titles), team=name)


def misread_modifiers(game: Game) -> Iterator[Phrase]:
    """Modifiers that mean one thing in a setup, and another under [[players]]."""
    for seat in game.state.living:
        role, written = role_of(game, seat), game.start[seat.key].modifiers
        if role and "activated" in written and not role.abilities:
            yield phrase("setup.activated-is-backup", player=seat.name)
        if role and "paranoid" in written and role.kind == "cop":
            yield phrase("setup.paranoid-shoots", player=seat.name)
