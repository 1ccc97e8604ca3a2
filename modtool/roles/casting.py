"""Which seat has which character, and what a flip shows of it. Characters are no part of the deal or its commitment."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from modtool.errors import ModtoolError
from modtool.game.draws import Draws
from modtool.game.events.deal import Deal
from modtool.game.model import Game, once_per_game
from modtool.game.state import Seat
from modtool.game.theme import Character
from modtool.phrasebook import Words
from modtool.roles.definitions import WEREWOLF_PACK, find_role
from modtool.roles.knowledge import flip_of, title_of
from modtool.roles.seats import has_team, modifiers_of, role_of, team_called, team_of
from modtool.roles.typed_roles import find_team, local_words, names_a_team, parse_card


@dataclass(frozen=True)
class CastingCall:
    """The seats that a character may go to. An empty one fits them all."""

    team: str | None = None
    role: str | None = None
    modifiers: frozenset[str] = frozenset()
    usual_team: str | None = None  # where the role was named without one

    @property
    def narrowness(self) -> int:
        return 2 * bool(self.role) + bool(self.team) + 2 * len(self.modifiers)

    def fits(self, game: Game, seat: Seat) -> bool:
        role = role_of(game, seat)
        is_its_role = self.role in (None, role and role.name)
        return is_its_role and self.team in (None, team_of(game, seat)) and self.modifiers <= _modifiers(game, seat)

    def distance(self, game: Game, seat: Seat) -> tuple[bool, bool]:
        """Of the seats that it fits, "cop" means a town cop before a mafia one, and a plain one before a 1-shot."""
        if not self.role:
            return False, False
        return self.usual_team not in (None, team_of(game, seat)), not self.modifiers.issuperset(seat.modifiers)


def _modifiers(game: Game, seat: Seat) -> set[str]:
    return {modifier.name for modifier in modifiers_of(game, seat)}


def part_of(game: Game, character: Character) -> CastingCall:
    """Raises if the character names no role or team."""
    if not (typed := character.role):
        return CastingCall()
    local = local_words(game).in_setup(game.setup or "")
    local = replace(local, wolves=WEREWOLF_PACK) if has_team(game, WEREWOLF_PACK) else local
    if (team := find_team(typed, game.roles, local)) and not find_role(typed, game.roles):
        return CastingCall(team_called(game, team))
    card = parse_card(typed, game.roles, local)
    seat = card.seat()
    role, team = role_of(game, seat), team_of(game, seat)
    is_given = names_a_team(typed, game.roles, local)
    return CastingCall(
        team if is_given else None, role.name if role else None, frozenset(card.modifiers), None if is_given else team
    )


def casting_problems(game: Game) -> Iterator[tuple[int, Words]]:
    """The line and the message for each role or team that a character or a story names, and the game cannot have."""
    for character in game.characters:
        try:
            part_of(game, character)
        except ModtoolError as error:
            yield character.line, error.message
    written = {team_called(game, seat.team) for seat in game.state.seats if seat.team}
    for story in game.stories:
        team = story.team
        if team and not (find_team(team, game.roles, local_words(game)) or team_called(game, team) in written):
            yield story.line, f'there is no team "{team}". Name one such as town or mafia.'


@once_per_game
def cast_of(game: Game) -> dict[str, Character]:
    """Each seat's character, by its key. They go by the roles as dealt, so a later change of role moves none."""
    if not game.characters:
        return {}
    cast = {one.player: one for one in game.characters if one.player}
    seats = next((state for _, state in reversed(game.replay_of(Deal))), game.start).seats
    if not all(seat.role or seat.team for seat in seats):
        return cast
    by_lot = sorted(seats, key=lambda seat: Draws(game.seed or "", f"character of {seat.key}").below(2**64))
    parts = [(one, part_of(game, one)) for one in game.characters if not one.player]
    kept = {one.drawn for one, _ in parts}
    for _, group in groupby(sorted(parts, key=lambda pair: -pair[1].narrowness), lambda pair: pair[1].narrowness):
        waiting = []
        for one, part in group:
            if held := next(
                (s for s in seats if s.key == one.drawn and s.key not in cast and part.fits(game, s)), None
            ):
                cast[held.key] = one
            else:
                waiting.append((one, part))
        for one, part in waiting:
            if free := [seat for seat in by_lot if seat.key not in cast and part.fits(game, seat)]:
                cast[min(free, key=lambda seat: (part.distance(game, seat), seat.key in kept)).key] = one
    return cast


def seat_of(game: Game, character: Character) -> Seat | None:
    return next((game.state[key] for key, one in cast_of(game).items() if one is character), None)


def shows_role(game: Game, seat: Seat, flip: str | None) -> bool:
    """Whether a flip, as it was announced, names the seat's role."""
    usual = flip_of(game, seat)
    return bool(flip) and flip in (title_of(game, seat), usual.role and usual.text)


def shown_character(game: Game, seat: Seat, flip: str | None) -> Character | None:
    """The character that a flip names. It is as secret as the role, since either may give the other away."""
    character = cast_of(game).get(seat.key)
    return character if character and game.rules.character_flip != "none" and shows_role(game, seat, flip) else None


def in_character(character: Character | None, title: str) -> str:
    """A role's title with the character's name, as in "Miss Marple, Town Cop"."""
    return ", ".join(filter(None, [character.name if character else "", title]))
