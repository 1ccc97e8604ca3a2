"""The clauses around a sign-up or a confirmation, and which of them plainly change nothing.

What is not listed here is asked about, so a gap costs a question.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from modtool.words.courtesy import (
    CHEER,
    DENIAL,
    FACE,
    HEDGE,
    HELLO,
    INTERJECTION,
    MODERATOR,
    PLEASANTRY,
    PLEASE,
    THANKS,
)
from modtool.words.endings import word_set
from modtool.words.signs import SIGN, is_signed, undressed

MAX_CLAUSE = 300  # characters; no longer one is accounted for

_ADDRESS = re.compile(r"\b(?:https?://|www\.)\S*")
_TO_THE_MODERATOR = re.compile(rf"^@{MODERATOR}\b")
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!\.\.) (?![?!])")
_CLAUSE_GAP = re.compile(r"[,;:()…–—]|\.\.+| -+ | (?=(?:so|but|because|and) )")
_BEFORE_A_SIGN = re.compile(rf"(?<=\s)(?=\S\S)(?={SIGN})")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_IN_QUOTES = re.compile(r"[\"“‘].*[\"”’]|(?<!\w)'.*'(?!\w)")

_GREETING = re.compile(rf"\b(?:{HELLO}|good luck|{THANKS})\b")
_ADDRESSING = re.compile(rf"{_GREETING.pattern} (?P<name>.+)")
# Harmless as wholes, though each has a word that need not be.
_SAYINGS = re.compile(
    rf"\b(?:{HELLO}|{THANKS}|{PLEASE}|{PLEASANTRY}|{INTERJECTION}"
    r"|cant wait(?: to play)?|why not|for sure|of course|as well|as always|long time no see"
    r"|havent played(?: mafia)?(?: in (?:years|ages|forever|a (?:while|long time))| before)?"
    r"|(?:my )?first (?:game|time)(?: here)?|(?:im )?new here|good to be back|lets (?:go|do this)"
    r"|(?:one|\d|two|three) more(?: to go)?|how many more|my role(?: pm)?"
    r"|(?:who|whos)(?: else)?(?: is)? playing|who else|(?:excited|ready|happy|glad) to play|forward to playing)\b"
)
_HARMLESS = CHEER | word_set(
    "there here again best much very so really too also just already finally "
    "yes yeah yep yup sure definitely absolutely totally bump like hf ready looking forward "
    "sounds looks seems hope should will be is are am its thats im i we you all everyone everybody guys "
    "folks people a an the this that it to for and of on with have has what when whens how long who whos does do "
    "game setup theme flavor flavour list lineup one players start starts starting begin begins soon "
    "day days night nights deadline deadlines roles rules nearly almost full then now"
)
# One of these must be there too, or "I was" and "that will be all" would pass.
_FILLING = word_set(
    "a an the this that it to for and of on with have has is are am be will should its thats im i we you all one "
    "do does like game day days night nights now then just already almost nearly"
)
_CONTINUING = re.compile(r"(?:for|to|of|on|with) (?!sure|course)")  # it goes on with the clause before


@dataclass(frozen=True)
class PlainClause:
    words: str  # in lower case and single spaces, with no sign, tag, stop or apostrophe
    is_signed: bool = False
    is_asked: bool = False
    is_cited: bool = False  # it has quotation marks
    runs_on: bool = False  # into a signed word, with no stop between
    follows_greeting: bool = False


def sentences_in(text: str) -> Iterator[list[PlainClause]]:
    """Each sentence's clauses. A sign such as "/" begins a clause."""
    for line in unicodedata.normalize("NFKC", text).casefold().splitlines():
        spaced = " ".join(re.sub(FACE, ",", _ADDRESS.sub("link", _TO_THE_MODERATOR.sub("", line))).split())
        for sentence in _SENTENCE_END.split(spaced):
            if clauses := list(_clauses(sentence)):
                yield clauses


def _clauses(sentence: str) -> Iterator[PlainClause]:
    pieces = _CLAUSE_GAP.split(undressed(f", {sentence}"))  # after a comma, it keeps its sign
    parts = [(part, piece) for piece in pieces for part in _BEFORE_A_SIGN.split(piece) if _WORD.search(undressed(part))]
    for place, (part, piece) in enumerate(parts, 1):
        yield PlainClause(
            words_of(undressed(part)),
            is_signed(part),
            is_asked="?" in part or (place == len(parts) and "?" in sentence),
            is_cited=bool(_IN_QUOTES.search(part[:MAX_CLAUSE])),
            runs_on=not piece.endswith(part),
            follows_greeting=place > 1 and bool(_GREETING.fullmatch(words_of(parts[place - 2][0]))),
        )


def words_of(text: str) -> str:
    return " ".join(_WORD.findall(re.sub("['’`]", "", text.casefold())))


def is_small_talk(clause: PlainClause, names: Collection[str] = ()) -> bool:
    """Whether it greets, thanks, cheers or asks about the start. `names` may be greeted, as `words_of` has them."""
    words = clause.words
    if clause.is_signed or len(words) > MAX_CLAUSE or _CONTINUING.match(words):
        return False
    words = f"hello {words}" if clause.follows_greeting else words
    greeted = _ADDRESSING.search(words)
    if greeted and (greeted["name"] in names or re.fullmatch(MODERATOR, greeted["name"])):
        words = words[: greeted.start("name")]
    rest, sayings = _SAYINGS.subn(" ", words)
    return set(rest.split()) <= _HARMLESS and bool(sayings or set(rest.split()) - _FILLING)


def has_reservation(clause: PlainClause) -> bool:
    """Whether it may deny, put off or take back what stands beside it."""
    rest = _SAYINGS.sub(" ", clause.words)
    return bool(HEDGE.search(rest) or DENIAL.search(rest) or {"but", "actually", "wait"}.intersection(rest.split()))
