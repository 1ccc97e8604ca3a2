"""The ways in which players shorten and misspell names, from the most telling to the least."""

from collections.abc import Callable
from dataclasses import dataclass

from rapidfuzz.distance import OSA, LCSseq

from modtool.votes.spelling import fold, parts_of


@dataclass(frozen=True)
class NameRule:
    name: str
    says: str  # completes: "Bart" ... Bartholomew
    fits: Callable[[str, str], bool]  # takes the typed text and one name
    sure: bool = True


def _whole(typed: str, name: str) -> bool:
    return fold(typed) == fold(name)


def _word(typed: str, name: str) -> bool:
    return fold(typed) in _stretches(name)


def _start(typed: str, name: str) -> bool:
    return len(fold(typed)) > 1 and fold(name).startswith(fold(typed))


def _initials(typed: str, name: str) -> bool:
    parts = parts_of(name)
    letters = "".join(part[0] for part in parts if not part.isdigit())
    spellings = (letters, "".join(part[0] for part in parts), "".join(p if p.isdigit() else p[0] for p in parts))
    return len(fold(typed)) > 1 and fold(typed) in spellings


def _part(typed: str, name: str) -> bool:
    return len(fold(typed)) > 2 and fold(typed) in fold(name)


def _typo(typed: str, name: str) -> bool:
    text = fold(typed)
    allowed = min(len(text) // 4, 3)
    return any(OSA.distance(text, stretch) <= allowed for stretch in _stretches(name))


def _shortened(typed: str, name: str) -> bool:
    text, whole = fold(typed), fold(name)
    return len(text) > 1 and text[0] == whole[:1] and LCSseq.similarity(text, whole) == len(text)


def _stretches(name: str) -> set[str]:
    parts = parts_of(name)[:12]
    return {"".join(parts[i:j]) for i in range(len(parts)) for j in range(i + 1, len(parts) + 1)}


NAME_RULES = (
    NameRule("name", "is", _whole),
    NameRule("word", "is a word of", _word),
    NameRule("start", "is the start of", _start),
    NameRule("initials", "is the initials of", _initials),
    NameRule("part", "is part of", _part),
    NameRule("typo", "is a slip for", _typo),
    NameRule("shortened", "is short for", _shortened, sure=False),
)
