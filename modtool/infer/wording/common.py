"""Words and readers that every kind of announcement shares."""

import re
from collections.abc import Iterable, Iterator

from modtool.infer.mentions import NAME, MaskedLine
from modtool.times import NUMBER_WORDS


def any_of(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE)


NUMBER = rf"(\d{{1,3}}|{'|'.join(reversed(NUMBER_WORDS))})\b"
DAY = rf"\b(?:day(?: phase)? ?#?|d(?=\d)){NUMBER}"
NIGHT = rf"\b(?:night(?: phase)? ?#?|n(?=\d)){NUMBER}"
VOTED_OUT = r"lynched|eliminated|executed|exed|elimmed|yeeted|exiled|hanged|hung|banished|voted (?:out|off)"
# Not "dead tired" or "the dead thread".
_DEAD = (
    r"dead(?! (?:(?-i:(?!(?:in|at|by|with|this|last|on|from|and|after|as|of|too|now|due|during|near|under|inside"
    r"|outside|behind|today|tonight|overnight|night|day|he|she|they)\b)[a-z])))"
)
KILLED = (
    rf"\w*killed|died|dies|{_DEAD}|shot|murdered|slain|stabbed|poisoned|eaten|mauled|perished|body|corpse"
    r"|removed from the game|rip(?=:? \0)"
)
TEAMS = r"town|townie|towny|villager|mafia|werewolf|serial killer"
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
# A plan, a rule or a question reports nothing.
NOT_YET = any_of(
    r"\b(?:will|would|shall|may|might|can|could|should|must|if|unless|until|when|once|before)\b",
    r"\b(?:going to|about to|or (?:be|get)|risks?|almost|nearly|then|not|never)\b",
    r"\b(?:set|due|slated|poised|likely|scheduled|on track|on course|in line|next|stands?) to (?:be|get|die)\b",
    r"\b(?:currently|(?:danger of|close to|away from) (?:being|getting)|as (?:it stands|things stand))\b",
    r"\?|n['’]t\b|['’]ll\b",
)
_ONLY_SO_FAR = any_of(r",? (?:if|unless|as (?:it stands|things stand)|at this rate)\b")
_NO_NAME = any_of(
    r"(?:he|she|they|it|you|we|i|him|her|them|me|the|an?|no|nobody|none|some\w*|every\w*|any\w*|who|this|that|there"
    r"|and|but|so|now|in|out|by|for|as|at|on|if|is|or|to|with|due|day|night|town|mafia|scum|one|both|also|well)\b"
)
# Where an announcement has a name, even if it is not written in full.
_NAME_PLACES = any_of(
    r"\b(?:replaces|replaced(?: by)?|replacing|replacement for|in for) (?P<after>[^\W_][\w.]*\w)",
    r"^\W*(?P<before>\w[\w.]*(?: \w+){0,2}?)(?=(?:,| -| \() ?[^\0]{0,50}\b(?:"
    + f"{VOTED_OUT}|{KILLED})| (?:(?:was|is|has|been|found) ){{1,3}}(?:{VOTED_OUT}|{KILLED})"
    + rf"| was (?:an? |the )?(?:[\w-]+ ){{0,2}}(?:{TEAMS})\b)",
)


def name_places(text: str) -> Iterator[tuple[int, int]]:
    return (found.span(found.lastgroup or 0) for found in _NAME_PLACES.finditer(text))


def may_be_a_name(typed: str) -> bool:
    return not _NO_NAME.match(typed)


def sentences(line: MaskedLine) -> Iterator[MaskedLine]:
    names = iter(line.names)
    for text in _SENTENCE_END.split(line.text):
        yield MaskedLine(text, tuple(next(names) for _ in range(text.count(NAME))))


def number_in(found: re.Match[str] | None) -> int | None:
    word = next(filter(None, found.groups()), "").lower() if found else ""
    if word in NUMBER_WORDS:
        return NUMBER_WORDS.index(word)
    return int(word) if word.isdecimal() else None


def numbers_in(pattern: re.Pattern[str], texts: Iterable[str]) -> list[int]:
    numbers = (number_in(pattern.search(text)) for text in texts)
    return [number for number in numbers if number is not None]


def reported(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """The match, if the text tells of it as done. It may look ahead later: "Day 2 begins, and will end on Friday"."""
    found = pattern.search(text)
    if not found or NOT_YET.search(text, 0, found.end()) or text.endswith("?"):
        return None
    return None if _ONLY_SO_FAR.match(text, found.end()) else found
