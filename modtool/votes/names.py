"""Which seat a typed name means."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Indel, LCSseq

from modtool.game.model import Game, once_per_game
from modtool.game.state import Seat, same_name
from modtool.votes.english import COMMON
from modtool.votes.name_rules import EXACT, Fit, NameRule, rule_that_fits, slips_from
from modtool.votes.spelling import fold, is_no_lynch, parts_of

__all__ = ["Match", "fold", "is_no_lynch", "match_name"]

MAX_NAME_LENGTH = 200

# How many grades of fit a name loses when its bearer is not at the table.
_GONE = 0.5
_DEAD = 0.6
_YET_TO_COME = 3.25
_RIVAL_WITHIN = 1.25  # grades behind the best fit


@dataclass(frozen=True)
class Match:
    seat: Seat | None  # None unless there is exactly one clear reading; it may be a dead player's
    candidates: tuple[Seat, ...]  # that seat first, then whoever else could be meant
    rule: str | None
    reason: str
    sure: bool = False  # False when a person should confirm it
    fit: Fit | None = None
    guessed: bool = False  # a joke or another word could fit as well as this


@dataclass(frozen=True)
class _Reading:
    seat: Seat
    name: str
    rule: NameRule
    distance: float

    @property
    def who(self) -> str:
        return self.seat.name if self.name == self.seat.name else f"{self.name} ({self.seat.name})"


def match_name(typed: str, seats: Sequence[Seat], gone: Collection[str] = (), to_come: Collection[str] = ()) -> Match:
    """The seat that fits best. Of two that fit alike, someone at the table beats someone dead or replaced.

    `gone` and `to_come` name holders of a seat whose turn in it is over, or has not begun.
    """
    typed = typed.strip()
    wanted = same_name(typed)
    namesakes = [seat for seat in seats if wanted in seat.known_as]
    exact = _reading(typed, namesakes[0], Fit.WHOLE, gone, to_come) if len(namesakes) == 1 else None
    if exact and exact.distance == Fit.EXACT and len(typed) <= MAX_NAME_LENGTH:  # nobody else can fit as well
        return _choose(typed, exact, [])
    readings: list[_Reading] = []
    # The weaker rules are slow, so they are tried only when the answer could depend on them.
    for weakest in (Fit.WHOLE, Fit.LOOSE, Fit.GUESS) if len(typed) <= MAX_NAME_LENGTH else ():
        found = (_reading(typed, seat, weakest, gone, to_come) for seat in seats)
        readings = sorted(filter(None, found), key=lambda reading: (reading.distance, reading.seat.key))
        if readings and readings[0].seat.alive and readings[0].distance < min(weakest + 1, Fit.LOOSE):
            break
    if not readings:
        return Match(None, (), None, f'"{typed[:MAX_NAME_LENGTH]}" fits no player')
    return _with_equally_near(_choose(typed, readings[0], readings[1:]), typed, seats)


@once_per_game
def match_in(game: Game, typed: str) -> Match:
    """The seat of the game as it stands that fits best."""
    return match_name(typed, game.state.seats)


def _choose(typed: str, best: _Reading, others: list[_Reading]) -> Match:
    if tied := [other for other in others if other.distance == best.distance]:
        reason = f'"{typed}" could be {" or ".join(reading.who for reading in (best, *tied))}'
        return Match(None, tuple(reading.seat for reading in (best, *tied)), best.rule.name, reason, fit=best.rule.fit)
    rivals = [other for other in others if _is_rival(other, best, typed)]
    reason = f'"{typed}" {best.rule.says} {best.who}' + "".join(f", but could be {rival.who}" for rival in rivals)
    sure = not rivals and best.rule.fit <= Fit.LIKELY
    guessed = best.rule.fit == Fit.GUESS and not _is_no_accident(typed, best)
    seats = tuple(reading.seat for reading in (best, *rivals))
    return Match(best.seat, seats, best.rule.name, reason, sure, best.rule.fit, guessed)


def _with_equally_near(match: Match, typed: str, seats: Sequence[Seat]) -> Match:
    """Makes a misspelt name unsure if another player's takes as few slips to reach."""
    if match.seat is None or match.fit is None or match.fit < Fit.LIKELY:
        return match
    folded = fold(typed)
    most = min(slips_from(folded, match.seat.all_names), max(len(folded) // 3, 1))
    others = (seat for seat in seats if seat.alive and seat not in match.candidates)
    near = [seat for seat in others if len(folded) > 2 and slips_from(folded, seat.present_names) <= most]
    if not near:
        return match
    reason = match.reason + "".join(f", but is as near to {seat.name}" for seat in near)
    return replace(match, candidates=(*match.candidates, *near), reason=reason, sure=False)


def _is_no_accident(typed: str, reading: _Reading) -> bool:
    """Whether it is hidden initials, or a name's start with a letter dropped or astray. Jokes are neither."""
    folded, rule = fold(typed), reading.rule.name
    if folded in COMMON or len(folded) < 2:
        return False
    # A long name without spaces or capitals does not show where its words start.
    hides_words = sum(map(str.isalpha, parts_of(reading.name))) == 1 and len(reading.name) >= 3 * len(folded)
    in_capitals = sum(map(str.isupper, typed)) > len(folded) / 2
    if rule == "start" or (rule == "letters" and hides_words and in_capitals):
        return True
    drops_a_letter = LCSseq.similarity(folded, fold(reading.name)[: len(folded) + 1]) == len(folded)
    return len(folded) > 3 and (rule == "jumbled" or (rule == "letters" and drops_a_letter))


def _reading(typed: str, seat: Seat, weakest: Fit, gone: Collection[str], to_come: Collection[str]) -> _Reading | None:
    """The best fit among the seat's names."""
    best = None
    for spelling in seat.spellings:
        name, holder = spelling.typed, spelling.means
        if rule := _rule(typed, name, weakest):
            absence = _GONE if holder in gone or holder in seat.replaced else 0
            if not seat.alive:
                absence = _DEAD
            if holder in to_come:
                absence += _YET_TO_COME if rule.fit > Fit.WHOLE else _GONE
            distance = rule.fit + absence + _unlikeness(typed, name, rule)
            if best is None or distance < best.distance:
                best = _Reading(seat, name, rule, distance)
    return best


def _unlikeness(typed: str, name: str, rule: NameRule) -> float:
    """Ranks guesses among themselves, within half a grade. Two capitals as the start of a name come last."""
    if rule.fit != Fit.GUESS:
        return 0
    return (Indel.normalized_distance(fold(typed), fold(name)) + (rule.name == "start")) / 4


def _rule(typed: str, name: str, weakest: Fit) -> NameRule | None:
    folded = fold(typed)
    if folded == fold(name) and same_name(typed) == same_name(name):
        return EXACT
    rule = rule_that_fits(folded, name, weakest)
    if rule is None or rule.fit == Fit.WHOLE:
        return rule
    two_capitals = typed.isupper() and len(folded) == 2
    if two_capitals and rule.name == "start" and not name.startswith(typed):
        return None if folded in COMMON else replace(rule, fit=Fit.GUESS)  # more likely someone's initials
    if folded in COMMON and not (two_capitals and rule.name != "word"):
        return replace(rule, fit=Fit.GUESS) if rule.name == "word" else None
    return rule


def _is_rival(other: _Reading, best: _Reading, typed: str) -> bool:
    """Whether that is a living player who fits nearly as well. Nobody is a rival to a living player's full name."""
    if not other.seat.alive:
        return False
    if best.rule.fit <= Fit.WHOLE:
        return not best.seat.alive and other.distance == Fit.CLEAR
    if other.rule.fit < best.rule.fit:
        return other.distance - other.rule.fit < _YET_TO_COME
    if best.rule.name == "initials" and other.distance == Fit.LOOSE:
        return len(fold(typed)) == 2  # a name in one case hides its initials
    near = other.rule.fit < Fit.GUESS or best.rule.fit == Fit.GUESS or other.rule.name == "start"
    return near and other.distance - best.distance <= _RIVAL_WITHIN
