"""A message cut into sentences and clauses. Names are hidden first, since they may hold stops, commas and any word."""

import re
from collections.abc import Iterator
from functools import lru_cache

from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.submissions.phrases import CHANGE, COURTESY, HOST, MARKS, NAME, TAKE_BACK
from modtool.votes.english import COMMON
from modtool.votes.names import fold, match_name
from modtool.words.courtesy import FACE, HEDGE, POSTSCRIPT, without_asking
from modtool.words.remarks import PLAYER
from modtool.words.small_talk import words_of

_FIRST_MASK = 0xE000
_FACE = re.compile(rf"{FACE}|[:;]-?[()]|[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]", re.IGNORECASE)
_RUNS_ON = re.compile(r"(?<=:)\n|\n(?:targets?|on|who) ?:", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|(?<=\.\.)(?=\w)|\n")
_CLAUSE_GAP = re.compile(
    r" ?[,;:()] ?| [-–—]+ |[–—]| (?=(?:because|since|as|cause|cuz|bc|but|so) )"
    r"(?!so (?:much|far|late|sorry|fun|close|long))",
    re.IGNORECASE,
)
_BULLET = re.compile(r"^(?:[-*•~–—_#/]+|\d{1,2}[.)] ) ?", re.MULTILINE)
# The forum has left it as typed, and it is no formatting, so its name is a word: "[kill]Dan[/kill]", "[kill=Dan]".
_TAG = re.compile(r"\[/[a-z]{1,20}\]|\[([a-z]{1,20})(?:=([^\[\]\n]{0,60}))?\]", re.IGNORECASE)


class HiddenNames:
    """Swaps each name in a sender's words for one character, and back."""

    def __init__(self, game: Game, sender: Seat | None) -> None:
        self.game, self.sender = game, sender
        named = [(name, seat) for seat in game.state.seats for name in seat.all_names]
        self._names = sorted(((_tidy(name), seat) for name, seat in named), key=lambda pair: -len(pair[0]))
        self._spelt = {_tidy(name): name for name, _ in named}

    def hide(self, text: str) -> str:
        text = re.sub(f"{NAME}|{HOST}", "", _tidy(text))
        for index, (name, _) in enumerate(self._names):
            text = _whole(name).sub(chr(_FIRST_MASK + index), text)
        for name in self.game.moderators:
            text = _whole(_tidy(name)).sub(HOST, text)
        return text

    def show(self, text: str) -> str:
        return re.sub(NAME, lambda mask: self._spelt[self._behind(mask[0])[0]], text).replace(HOST, "mod")

    def players_in(self, text: str) -> set[str]:
        """The keys of all whom the text may name, by a nickname too."""
        keys = {self._behind(mask)[1].key for mask in re.findall(NAME, text)}
        for word in re.findall(r"\w{2,}", text):
            if fold(word) not in COMMON and not (match := match_name(word, self.game.state.seats)).guessed:
                keys |= {seat.key for seat in match.candidates}
        return keys

    def plain(self, text: str) -> str:
        """The bare words, with one and the same in the place of each player's name. A question keeps its mark."""
        words = words_of(re.sub(NAME, f" {PLAYER} ", text.replace(HOST, "mod"))).split()
        return " ".join(PLAYER if self.players_in(word) else word for word in words) + " ?" * ("?" in text)

    def is_sender(self, text: str) -> bool:
        """Whether it is the sender's name, or a short one that fits nobody else and is no word about the order."""
        is_name = re.fullmatch(rf"{NAME}|\w+", text) and not any(one.match(text) for one in (HEDGE, CHANGE, TAKE_BACK))
        return bool(is_name and self.sender and self.players_in(text) == {self.sender.key})

    def _behind(self, mask: str) -> tuple[str, Seat]:
        return self._names[ord(mask) - _FIRST_MASK]


@lru_cache(maxsize=1024)
def _tidy(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", text.replace("’", "'").replace("“", '"').replace("”", '"'))


@lru_cache(maxsize=1024)
def _whole(name: str) -> re.Pattern[str]:
    # The "will" of "I will" is not the player Will.
    flags = re.NOFLAG if fold(name) in COMMON else re.IGNORECASE
    return re.compile(rf"@?(?<!\w){re.escape(name)}(?!\w)", flags)


def sentences_of(hidden: str) -> list[str]:
    text = without_asking(_TAG.sub(r" \1 \2 ", hidden))
    text = _RUNS_ON.sub(" ", _BULLET.sub("", POSTSCRIPT.sub("", _FACE.sub(". ", text))))
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := " ".join(part.split())).strip(MARKS)]


def clauses_of(sentence: str) -> Iterator[tuple[int, int]]:
    """Where each clause starts and ends."""
    start = 0
    for end, following in [*(gap.span() for gap in _CLAUSE_GAP.finditer(sentence)), (len(sentence), 0)]:
        if sentence[start:end].strip(MARKS):
            yield start, end
        start = following


def is_courtesy(clause: str, names: HiddenNames) -> bool:
    """Whether the clause is a greeting, thanks, a signature or the like."""
    clause = re.sub(r"(?i)^(?:and|&) ", "", clause.strip(MARKS))
    is_signature = names.is_sender(re.sub(r"(?i)^(?:this is|it'?s|from|i'?m|i am) | here$", "", clause))
    parts = re.split(r"(?i) (?:and|&) ", clause)
    return is_signature or bool(COURTESY.fullmatch(clause)) or all(map(COURTESY.fullmatch, parts))


def beyond_courtesy(hidden: str, names: HiddenNames) -> list[str]:
    """The clauses that are more than courtesy."""
    clauses = (one[start:end] for one in sentences_of(hidden) for start, end in clauses_of(one))
    return [clause.strip(MARKS) for clause in clauses if not is_courtesy(clause, names)]
