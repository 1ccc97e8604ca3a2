"""The ways in which players shorten and misspell names, from the most telling to the least."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import combinations

from rapidfuzz.distance import OSA, Indel, LCSseq, Prefix

from modtool.votes.spelling import fold, parts_of

_MOST_PARTS = 12
_VOWELS = frozenset("aeiou")
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7"}
_REPEAT = re.compile(r"(.{1,4}?)\1+")
_DIGITS_AS_LETTERS = str.maketrans("0134579", "oieastg")


class Fit(IntEnum):
    """How well a name fits. Rules of one grade tell equally: a name that fits two players by them is ambiguous."""

    EXACT = 0
    WHOLE = 1
    CLEAR = 2
    LIKELY = 3
    LOOSE = 4
    GUESS = 5


@dataclass(frozen=True)
class NameRule:
    name: str
    says: str  # completes: "Wist" ... Wisteria
    fit: Fit
    fits: Callable[[str, str], bool]  # takes the folded text that was typed, and one name


def _whole(typed: str, name: str) -> bool:
    return typed == fold(name)


def _word(typed: str, name: str) -> bool:
    return len(typed) > 1 and (typed in _word_runs(name) or typed == "".join(parts_of(name)[::-1]))


def _start(typed: str, name: str) -> bool:
    return len(typed) > 1 and (fold(name).startswith(typed) or fold(name).startswith(f"the{typed}"))


def _initials(typed: str, name: str) -> bool:
    return len(typed) > 1 and typed in _initials_of(name)


def _part(typed: str, name: str) -> bool:
    return len(typed) > 2 and typed in fold(name)


def _clipped(typed: str, name: str) -> bool:
    """Whether it is the starts of two of the name's words, in order."""
    if len(typed) < 4 or typed[:2] not in fold(name):
        return False
    cuts = [(typed[:place], typed[place:]) for place in range(2, min(len(typed) - 1, 20))]
    pairs = combinations(parts_of(name)[:_MOST_PARTS], 2)
    return any(one.startswith(head) and two.startswith(tail) for one, two in pairs for head, tail in cuts)


def _respelt(typed: str, name: str) -> bool:
    return len(typed) > 3 and _sounded(name).startswith(_sounded(typed)) and len(_sounded(typed)) > 2


def _typo(typed: str, name: str) -> bool:
    if len(typed) == 4:  # change one letter of so few and it is another word
        return any(sorted(typed) == sorted(s) and OSA.distance(typed, s) == 1 for s in _word_runs(name))
    allowed = min(len(typed) // 5, 3) + (len(typed) in (8, 9))
    if LCSseq.similarity(typed, fold(name)) < len(typed) - allowed:
        return False
    return any(len(s) > 3 and OSA.distance(typed, s) <= allowed for s in _word_runs(name))


def _abbreviation(typed: str, name: str) -> bool:
    return len(typed) > 1 and _VOWELS.isdisjoint(typed[1:]) and _letters(typed, name)


def _near(typed: str, name: str) -> bool:
    """Whether it is long enough, and so like the name, that this is no accident."""
    if len(typed) < 5 or (typed.startswith(fold(name)) and len(typed) > len(fold(name)) + 3):  # a longer word
        return False
    pieces = [piece for piece in _word_runs(name) if len(piece) > 4 and piece[0] == typed[0]]
    return any(_likeness(typed, piece) >= 0.75 or sorted(typed) == sorted(piece) for piece in pieces) or (
        Prefix.similarity(typed, fold(name)) >= max(4, len(typed) * 0.6)
    )


def _letters(typed: str, name: str) -> bool:
    return typed[0] == fold(name)[:1] and LCSseq.similarity(typed, fold(name)) == len(typed)


def _jumbled(typed: str, name: str) -> bool:
    if typed[0] not in fold(name):
        return False
    pieces = (*_word_runs(name), fold(name)[: len(typed)])
    return len(typed) > 2 and any(typed[0] == piece[:1] and sorted(typed) == sorted(piece) for piece in pieces)


def _pet_name(typed: str, name: str) -> bool:
    whole = fold(name)
    if len(whole) > 2 and typed.startswith(whole) and len(typed) <= len(whole) + 2:
        return True
    if Prefix.similarity(typed.removeprefix("the"), whole.removeprefix("the")) >= max(4, len(typed) / 4):
        return True
    sound = _sounded(typed)
    return any(Prefix.similarity(sound, _sounded(s)) >= max(4, len(sound) * 0.55) for s in _word_runs(name))


def _wrapped(typed: str, name: str) -> bool:
    """Whether it has the name, or a long word of the name, inside it."""
    whole, words = fold(name), (stretch for stretch in _word_runs(name) if not stretch.isdigit())
    return any(len(s) > (3 if s == whole else 4) and s in typed and len(typed) < len(s) + 10 for s in words)


def _resembles(typed: str, name: str) -> bool:
    sound, whole = _sounded(typed), _sounded(name)
    if len(typed) == 3 and _VOWELS.isdisjoint(typed):  # no word, so hardly a joke
        return len(fold(name)) == 3 and typed[:2] == fold(name)[:2]
    if len(sound) < 4:
        return False
    if any(typed[0] == s[0] and _likeness(typed, s) >= (0.65 if len(sound) > 6 else 0.7) for s in _word_runs(name)):
        return True
    if LCSseq.similarity(sound, whole) < len(sound) - 1:
        return False
    starts = range(len(whole) if len(sound) > 4 else int(sound[0] == whole[:1]))
    pieces = (whole[start : start + len(sound) + extra] for start in starts for extra in (-1, 0, 1))
    return any(OSA.distance(sound, piece) <= 1 for piece in pieces if len(piece) > 3)


def slips_from(typed: str, names: Iterable[str]) -> int:
    """The fewest letters to add, drop, change or swap, to make the folded text one of the names or a word of one."""
    return min(OSA.distance(typed, piece) for name in names for piece in (fold(name), *_word_runs(name)))


def _likeness(typed: str, piece: str) -> float:
    return Indel.normalized_similarity(_sounded(typed), _sounded(piece))


@lru_cache(maxsize=1024)
def _initials_of(name: str) -> tuple[str, ...]:
    parts = parts_of(name)
    return (
        "".join(part[0] for part in parts if not part.isdigit()),
        "".join(part if part.isdigit() else part[0] for part in parts),
        "".join(_NUMBERS.get(part, part[0]) for part in parts),
        fold("".join(filter(str.isupper, name))),
    )


@lru_cache(maxsize=1024)
def _word_runs(name: str) -> frozenset[str]:
    """Every run of neighbouring words in a name."""
    parts = parts_of(name)[:_MOST_PARTS]
    return frozenset("".join(parts[i:j]) for i in range(len(parts)) for j in range(i + 1, len(parts) + 1))


@lru_cache(maxsize=4096)
def _sounded(text: str) -> str:
    """The text with digits read as the letters that they look like, and repeated letters or syllables read once."""
    return _REPEAT.sub(r"\1", fold(text).translate(_DIGITS_AS_LETTERS))


EXACT = NameRule("name", "is", Fit.EXACT, _whole)
NAME_RULES = (
    NameRule("name", "is", Fit.WHOLE, _whole),
    NameRule("word", "is a word of", Fit.CLEAR, _word),
    NameRule("start", "is short for", Fit.CLEAR, _start),
    NameRule("initials", "is the initials of", Fit.CLEAR, _initials),
    NameRule("part", "is part of", Fit.LIKELY, _part),
    NameRule("clipped", "is clipped from", Fit.LIKELY, _clipped),
    NameRule("respelt", "is another spelling of", Fit.LIKELY, _respelt),
    NameRule("typo", "is a slip for", Fit.LIKELY, _typo),
    NameRule("abbreviation", "is an abbreviation of", Fit.LOOSE, _abbreviation),
    NameRule("near", "is nearly", Fit.LOOSE, _near),
    NameRule("letters", "takes its letters from", Fit.GUESS, _letters),
    NameRule("jumbled", "is a jumble of", Fit.GUESS, _jumbled),
    NameRule("pet name", "starts like", Fit.GUESS, _pet_name),
    NameRule("wrapped", "contains all or part of the name", Fit.GUESS, _wrapped),
    NameRule("resembles", "looks like", Fit.GUESS, _resembles),
)
_TRIED_FOR = {fit: [rule for rule in NAME_RULES if rule.fit <= fit] for fit in Fit}
_TRIED_FOR[Fit.GUESS] = [rule for rule in NAME_RULES if rule.fit == Fit.GUESS]


@lru_cache(maxsize=16384)
def rule_that_fits(typed: str, name: str, weakest: Fit) -> NameRule | None:
    """The first rule, down to that grade, by which the folded text can stand for this name."""
    # Guesses are asked for after the other rules, whose answer is then in the cache.
    if weakest == Fit.GUESS and (better := rule_that_fits(typed, name, Fit.LOOSE)):
        return better
    for rule in _TRIED_FOR[weakest] if typed else ():
        if rule.fits(typed, name):
            return rule
    return None
