"""What each part of a sentence is: an order, a change of mind, a courtesy or some other remark."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from modtool.errors import ModtoolError
from modtool.submissions import phrases
from modtool.submissions.phrases import MARKS, after_lead, without_tail
from modtool.submissions.sentences import HiddenNames, beyond_courtesy, clauses_of, is_courtesy, sentences_of
from modtool.words.passing import is_pass
from modtool.words.remarks import is_news

MAX_CLAUSES = 8  # in one order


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
