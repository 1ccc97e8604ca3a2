"""A message cut into sentences and clauses, and what each is: an order, a change of mind, a courtesy or a remark.

Names are hidden first, since they may hold stops, commas and any word.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from modtool.errors import ModtoolError
from modtool.game.model import Game, once_per_game
from modtool.game.state import Seat
from modtool.submissions import phrases
from modtool.submissions.phrases import CHANGE, COURTESY, HOST, MARKS, NAME, TAKE_BACK, after_lead, without_tail
from modtool.votes.english import COMMON
from modtool.votes.names import fold, match_in
from modtool.words.courtesy import FACE, HEDGE, POSTSCRIPT, without_asking
from modtool.words.passing import is_pass
from modtool.words.remarks import PLAYER, is_news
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
MAX_CLAUSES = 8  # in one order


class HiddenNames:
    """Swaps each name in a sender's words for one character, and back."""

    def __init__(self, game: Game, sender: Seat | None) -> None:
        self.game, self.sender = game, sender
        self._names, self._spelt = _names_in(game)

    def hide(self, text: str) -> str:
        text = re.sub(f"{NAME}|{HOST}", "", _tidy(text))
        letters = fold(text)
        for index, (name, _) in enumerate(self._names):
            if fold(name) in letters:  # far quicker than its pattern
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
            if fold(word) not in COMMON and not (match := match_in(self.game, word)).guessed:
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


@once_per_game
def _names_in(game: Game) -> tuple[list[tuple[str, Seat]], dict[str, str]]:
    """Each tidied name with its seat, longest first; and how each is really spelt."""
    named = [(name, seat) for seat in game.state.seats for name in seat.all_names]
    longest_first = sorted(((_tidy(name), seat) for name, seat in named), key=lambda pair: -len(pair[0]))
    return longest_first, {_tidy(name): name for name, _ in named}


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


@dataclass(frozen=True)
class Grammar:
    """What one player may order in one kind of game."""

    read: Callable[[str], object]  # the meaning of a plain order; raises ModtoolError for any other words
    has_verb: Callable[[str], bool]
    nothing: str = "no action"  # the plain order that takes back all others
    is_verbatim: Callable[[str], bool] = lambda order: False  # it carries free text, which must not be cut


@dataclass(frozen=True)
class Clause:
    kind: Literal["order", "take-back", "withdrawal", "change", "remark", "chat"]
    words: str  # as written, with the names hidden
    sentence: int
    order: str = ""  # in its plain form
    changes: bool = False  # it takes the place of what came before
    is_name: bool = False  # a target, with no word to say that it is one
    leads_on: bool = False  # it is about what comes next, as "Old plan:" and "actually," are


class ClauseReader:
    def __init__(self, grammar: Grammar, names: HiddenNames) -> None:
        self.grammar, self.names = grammar, names

    def clauses(self, text: str) -> Iterator[Clause]:
        """The text's clauses, without courtesies. An order may run over several, as "swap Ann, Bob" does.

        A name alone is a target only where nothing else can be said of it, as "Sorry," or ", good game" would be.
        """
        is_opening = True
        for number, sentence in enumerate(sentences_of(self.names.hide(text))):
            spans, said = list(clauses_of(sentence)), " ".join(beyond_courtesy(sentence, self.names))
            if is_news(self.names.plain(said)) and not self.grammar.has_verb(sentence):
                spans, is_opening = [], False
                yield Clause("chat", sentence, number)
            while spans:
                clause, length = self._first(sentence, spans[:MAX_CLAUSES], number) if said else (None, 1)
                (start, end), spans = spans[0], spans[length:]
                if clause and clause.is_name and not clause.changes and (spans or not is_opening):
                    clause = Clause("remark", clause.words, number)
                if clause:
                    is_opening = clause.leads_on and clause.kind != "remark"
                    yield clause
                else:
                    is_opening = is_opening and self._opens(sentence[start:end].strip(MARKS), ends=not spans)

    def _opens(self, courtesy: str, ends: bool) -> bool:
        """Whether it is the sender's own name, or a greeting that cannot be meant for whoever is named next."""
        greeting = phrases.OPENING.fullmatch(courtesy)
        return self.names.is_sender(courtesy) or bool(greeting and (ends or greeting["addressed"]))

    def _first(self, sentence: str, spans: list[tuple[int, int]], number: int) -> tuple[Clause | None, int]:
        start = spans[0][0]
        first = sentence[start : spans[0][1]].strip(MARKS)
        if is_courtesy(first, self.names) and not phrases.CHOOSING.match(sentence, start):
            return None, 1
        # "Cancel: protect Bob" takes back what follows it, and "Scratch that: protect Bob" what came before.
        is_label = sentence[spans[0][1] :].lstrip().startswith(":")
        points_ahead = is_label and not re.search(r"(?i)\b(?:that|mind)$", first)
        if (turn := _turn(first, number)) and (turn.kind == "change" or not points_ahead):
            return turn, 1
        for length in range(len(spans), 0, -1):
            words = sentence[start : spans[length - 1][1]].strip(MARKS)
            if order := self._order(words, number):
                return order, length
        return (None if is_courtesy(first, self.names) else Clause("remark", first, number, leads_on=is_label)), 1

    def _order(self, words: str, number: int) -> Clause | None:
        if phrases.PAST.search(words) or "?" in words:
            return None
        return next((form for form in self._forms(words, number) if self.is_plain(form.order)), None)

    def _forms(self, words: str, number: int) -> Iterator[Clause]:
        """Ever plainer forms of the words, each with one more lead-in taken off.

        Lead-ins lead up to a verb or a pass. So the "Cat" of "I'm sorry Cat" is no form of it.
        """
        text, tails = without_tail(words)
        changes, is_chosen, is_led = "change" in tails, False, False
        for _ in range(phrases.MAX_LEADS):
            if moving := phrases.MOVING.match(text):
                text, changes, is_chosen = f"{moving['verb'] or ''} {text[moving.end() :]}".strip(), True, True
            for plain in (text, *self._rewritten(text)):
                is_name = not (is_chosen or self.grammar.has_verb(plain) or is_pass(plain))
                if not (is_name and (is_led or "aside" in tails)):
                    yield Clause("order", words, number, plain, changes, is_name)
            change, choosing = phrases.CHANGE.match(text), phrases.CHOOSING.match(text)
            rests = [text[lead.end() :].lstrip(MARKS) for lead in (change, choosing) if lead]
            led = text[2:] if self.names.is_sender(text[:1]) and text[1:2] == " " else after_lead(text)
            if not rests and led is None:
                return
            text = min([*rests, text if led is None else led], key=len)
            changes, is_chosen = changes or bool(change), is_chosen or bool(choosing)
            is_led = text not in rests or bool(change and change["cry"])

    def _rewritten(self, text: str) -> Iterator[str]:
        if (declining := phrases.DECLINING.fullmatch(text)) and self.grammar.has_verb(declining["verb"]):
            yield f"no {declining['verb']}"
        if (noun := phrases.VERB_AS_NOUN.match(text)) and self.grammar.has_verb(noun["verb"]):
            yield f"{noun['verb']} {text[noun.end() :]}"

    def is_plain(self, order: str) -> bool:
        try:
            self.grammar.read(self.names.show(order))
        except ModtoolError:
            return False
        return bool(order)


def _turn(words: str, number: int) -> Clause | None:
    """The clause, if its words take back or change something and name nothing new."""
    text, changes = without_tail(words)[0], words.casefold() == "no"
    leads_on = False
    while text and not phrases.TAKE_BACK.fullmatch(text) and not phrases.WITHDRAWAL.fullmatch(text):
        change = phrases.CHANGE.match(text)
        if not (lead := change or phrases.LEAD.match(text) or re.fullmatch("(?i)no", text)):
            return None
        text, changes = text[lead.end() :].lstrip(MARKS), changes or bool(change)
        leads_on = not change["cry"] if change else lead[0].casefold() == "no"
    if text:
        return Clause("withdrawal" if phrases.WITHDRAWAL.fullmatch(text) else "take-back", words, number, leads_on=True)
    return Clause("change", words, number, leads_on=leads_on) if changes else None
