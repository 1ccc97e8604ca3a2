"""Mistakes in the roles of a game file."""

from collections.abc import Callable, Iterator

from modtool.errors import ModtoolError, did_you_mean
from modtool.game.custom_roles import CustomAbility, CustomRole
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.roles.definitions import (
    MAFIA,
    SERIAL_KILLER,
    TOWN,
    effects,
    modifier_named,
    role_named,
    squeezed,
    team_named,
)

_MOVING = {"swap", "redirect", "deflect", "commute", "count"}


def role_problems(game: Game) -> list[tuple[int, str]]:
    """Each mistake's line and message, including roles and modifiers that events gave."""
    found = [(role.line, problem) for role in game.roles for problem in _in_role(game, role)]
    if found:  # players' roles cannot be looked up until these are mended
        return found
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
    return seat.role, seat.team, seat.modifiers


def _failure(look_up: Callable[[str], object], *names: str | None) -> Iterator[str]:
    for name in filter(None, names):
        try:
            look_up(name)
        except ModtoolError as error:
            yield str(error)


def _in_team(team: str | None) -> Iterator[str]:
    """Any name can be a third party, so only a near miss of a usual team is a mistake."""
    usual = (TOWN, MAFIA, SERIAL_KILLER)
    if team and team_named(team) not in usual and (advice := did_you_mean(team, usual)):
        yield f'the team "{team}" would be a third party.{advice} If it is one, give it a more distinct name.'


def _in_seat(game: Game, seat: Seat) -> Iterator[str]:
    wrong_role = list(_failure(lambda name: role_named(name, game.roles), seat.role))
    yield from (*wrong_role, *_in_team(seat.team), *_failure(modifier_named, *seat.modifiers))
    role = role_named(seat.role, game.roles) if seat.role and not wrong_role else None
    if role and role.deck not in (None, game.rules.mechanics):
        yield f'"{seat.role}" is a card for mechanics = "{role.deck}". For this game, define it under [[roles]].'
    if role and role.kind == "enabler" and not role.enables:
        yield 'an enabler needs the role that it enables. Write it like role = "cop-enabler".'


def _in_role(game: Game, role: CustomRole) -> Iterator[str]:
    first = next(other for other in game.roles if squeezed(other.name) == squeezed(role.name))
    if first is not role:
        yield f'the role "{role.name}" is already defined, on line {first.line}.'
    if not role.name:
        yield "a role needs a name."
    if not (role.like or role.abilities or role.modifiers or role.text or role.enables or role.verb):
        yield f'"{role.name}" does nothing. Add like = "vanilla-townie" or another role, abilities, or text.'
    yield from _failure(role_named, role.like)
    if not any(squeezed(other.name) == squeezed(role.enables or "") for other in game.roles):
        yield from _failure(role_named, role.enables)
    yield from _in_team(role.team)
    yield from _failure(modifier_named, *role.modifiers)
    for ability in role.abilities:
        yield from _in_ability(ability)
    verbs = [squeezed(a.verb or effects()[a.does[0]].words[0]) for a in role.abilities if a.does]
    if len(set(verbs)) < len(verbs):
        yield f'two abilities of "{role.name}" have the same verb. Give one a verb of its own.'


def _in_ability(ability: CustomAbility) -> Iterator[str]:
    yield from _failure(modifier_named, *ability.modifiers)
    if not ability.does:
        yield 'an ability needs an effect, such as does = "block".'
    if len(ability.does) > 1 and (alone := sorted({*_MOVING, "manual"}.intersection(ability.does))):
        yield f'"{alone[0]}" cannot share an ability with another effect. Make it an ability of its own.'
    if ability.targets is not None and ability.does != ("manual",):
        yield 'only a "manual" ability takes "targets"; other effects have their own number. Remove it.'
