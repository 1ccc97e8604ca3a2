"""What each part of a sentence is: an order, a change of mind, a courtesy or some other remark."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from modtool.errors import ModtoolError
from modtool.submissions import phrases
from modtool.submissions.sentences import MARKS, HiddenNames, clauses_of, is_all_courtesy, is_courtesy
from modtool.votes.names import match_name

MAX_CLAUSES = 8  # in one order
_MAX_LEADS = 12
_NOTHING = re.compile(r"^no\b|\bno one\b|\bnot act$|\btakes? no action", re.IGNORECASE)


@dataclass(frozen=True)
class Grammar:
    """What one player may order in one kind of game."""

    read: Callable[[str], object]  # the meaning of a plain order; raises ModtoolError for any other words
    has_verb: Callable[[str], bool]
    nothing: str = "no action"  # the plain order that takes back all others
    is_verbatim: Callable[[str], bool] = lambda order: False  # it carries free text, which must not be cut


@dataclass(frozen=True)
class Clause:
    kind: Literal["order", "take-back", "withdrawal", "change", "remark"]
    words: str  # as written, with the names hidden
    sentence: int
    order: str = ""  # in its plain form
    changes: bool = False  # it takes the place of what came before
    is_name: bool = False  # a name, with no word to say that it is the target


class ClauseReader:
    def __init__(self, grammar: Grammar, names: HiddenNames) -> None:
        self.grammar, self.names = grammar, names

    def clauses(self, sentence: str, number: int) -> Iterator[Clause]:
        """Courtesies are left out. An order may run over several clauses, as "swap Ann, Bob" does."""
        spans = [] if is_all_courtesy(sentence, self.names) else list(clauses_of(sentence))
        while spans:
            clause, length = self._first(sentence, spans[:MAX_CLAUSES], number)
            spans = spans[length:]
            if clause and clause.is_name and phrases.ADDRESSING.match(sentence):
                yield Clause("remark", clause.words, number)
            elif clause:
                yield clause

    def _first(self, sentence: str, spans: list[tuple[int, int]], number: int) -> tuple[Clause | None, int]:
        start = spans[0][0]
        first = sentence[start : spans[0][1]].strip(MARKS)
        if is_courtesy(first, self.names) and not phrases.CHOOSING.match(sentence, start):
            return None, 1
        # "Cancel: protect Bob" takes back what follows it, and "Scratch that: protect Bob" what came before.
        points_ahead = sentence.startswith(":", spans[0][1]) and not re.search(r"(?i)\b(?:that|mind)$", first)
        if (turn := _turn(first, number)) and (turn.kind == "change" or not points_ahead):
            return turn, 1
        for length in range(len(spans), 0, -1):
            words = sentence[start : spans[length - 1][1]].strip(MARKS)
            if order := self._order(words, number):
                return order, length
        return (None if is_courtesy(first, self.names) else Clause("remark", first, number)), 1

    def _order(self, words: str, number: int) -> Clause | None:
        if phrases.PAST.search(words) or "?" in words:
            return None
        for form in self._forms(Clause("order", words, number, order=words)):
            if self.is_plain(form.order):
                is_name = match_name(self.names.show(form.order), self.names.game.state.seats).sure
                return replace(form, is_name=form.is_name and is_name)
        return None

    def _forms(self, clause: Clause) -> Iterator[Clause]:
        """Ever plainer forms of the words, each with one more lead-in taken off."""
        text, changes, is_bare = clause.order, False, True
        while tail := phrases.TAIL.search(text):
            text, changes = text[: tail.start()], changes or bool(tail["change"])
        for _ in range(_MAX_LEADS):
            if moving := phrases.MOVING.match(text):
                text, changes, is_bare = f"{moving['verb'] or ''} {text[moving.end() :]}".strip(), True, False
            for plain in (text, *self._rewritten(text)):
                yield replace(clause, order=plain, changes=changes, is_name=is_bare)
            change, choosing = phrases.CHANGE.match(text), phrases.CHOOSING.match(text)
            leads = [lead.end() for lead in (change, choosing, phrases.LEAD.match(text)) if lead]
            if not leads and not (self.names.is_sender(text[:1]) and text[1:2] == " "):
                return
            text = text[max(leads, default=1) :].lstrip(MARKS)
            changes, is_bare = changes or bool(change), is_bare and not (change or choosing)

    def _rewritten(self, text: str) -> Iterator[str]:
        if phrases.NO_ACTION.fullmatch(text):
            yield "no action"
        if (declining := phrases.DECLINING.fullmatch(text)) and self.grammar.has_verb(declining["verb"]):
            yield f"no {declining['verb']}"
        if (noun := phrases.VERB_AS_NOUN.match(text)) and self.grammar.has_verb(noun["verb"]):
            yield f"{noun['verb']} {text[noun.end() :]}"

    def is_plain(self, order: str) -> bool:
        """The games match names loosely, so no word of doubt may reach them as part of a name."""
        rest = _NOTHING.sub("", order)
        if not order or phrases.DOUBT.search(rest) or phrases.HEDGE.search(rest) or phrases.TAKE_BACK.search(rest):
            return False
        try:
            self.grammar.read(self.names.show(order))
        except ModtoolError:
            return False
        return True


def _turn(words: str, number: int) -> Clause | None:
    """Words that take back or change something, and name nothing new."""
    text, changes = words, words.casefold() == "no"
    while tail := phrases.TAIL.search(text):
        text = text[: tail.start()]
    while text and not phrases.TAKE_BACK.fullmatch(text) and not phrases.WITHDRAWAL.fullmatch(text):
        change = phrases.CHANGE.match(text)
        if not (lead := change or phrases.LEAD.match(text) or re.fullmatch("(?i)no", text)):
            return None
        text, changes = text[lead.end() :].lstrip(MARKS), changes or bool(change)
    if text:
        return Clause("withdrawal" if phrases.WITHDRAWAL.fullmatch(text) else "take-back", words, number)
    return Clause("change", words, number) if changes else None
