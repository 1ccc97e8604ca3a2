"""Which seat a typed name means."""

from collections.abc import Sequence
from dataclasses import dataclass

from modtool.game.state import Seat, same_name
from modtool.votes.name_rules import NAME_RULES
from modtool.votes.spelling import fold, is_no_lynch

__all__ = ["Match", "fold", "is_no_lynch", "match_name"]

MAX_NAME_LENGTH = 200


@dataclass(frozen=True)
class Match:
    seat: Seat | None  # None unless there is exactly one clear reading; it may be a dead player's
    candidates: tuple[Seat, ...]
    rule: str | None
    reason: str
    sure: bool = False  # False when a person should confirm it


def match_name(typed: str, seats: Sequence[Seat]) -> Match:
    """The first rule that fits anyone decides. Among seats that fit equally well, the living come first."""
    typed = typed[:MAX_NAME_LENGTH].strip()
    exact = [seat for seat in seats if same_name(typed) in map(same_name, (*seat.names, *seat.aliases))]
    if exact:
        return _decide(typed, exact, "name", "is", True)
    for rule in NAME_RULES if fold(typed) else ():
        if fitting := [s for s in seats if any(rule.fits(typed, name) for name in (*s.names, *s.aliases))]:
            return _decide(typed, fitting, rule.name, rule.says, rule.sure)
    return Match(None, (), None, f'"{typed}" fits no player')


def _decide(typed: str, seats: list[Seat], rule: str, says: str, sure: bool) -> Match:
    seats = sorted([seat for seat in seats if seat.alive] or seats, key=lambda seat: seat.key)
    if len(seats) > 1:
        return Match(None, tuple(seats), rule, f'"{typed}" could be {" or ".join(seat.name for seat in seats)}')
    return Match(seats[0], tuple(seats), rule, f'"{typed}" {says} {seats[0].name}', sure)
