"""The orders in what a player writes to their team. Only marked words count, and talk is talk."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, repeat

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.markup import Run, styled_lines
from modtool.night.actors import actors_of, killers
from modtool.night.carriers import TeamOrders, takes_it_on
from modtool.night.history import with_roles_passed_on
from modtool.night.orders import grammar_of
from modtool.submissions.clauses import Clause, ClauseReader, HiddenNames
from modtool.submissions.messages import MAX_MESSAGE, sorted_words
from modtool.submissions.submission import Origin, Submission
from modtool.submissions.wording import MAX_OWN_WORDS, wording_of
from modtool.votes.marks import is_marked
from modtool.words.courtesy import DENIAL, HEDGE
from modtool.words.signs import SIGN

MAX_SENTENCES = 200  # of one message, that have a mark or an order's verb
MAX_WORDS_OF_A_LABEL = 4  # as in "Target for tonight: Cat"

_ON, _OFF = "\x02", "\x03"  # around marked words. No post's own text holds them.
_MARKED = re.compile(f"{_ON}([^{_ON}{_OFF}]*){_OFF}")
_TYPED = re.compile(r"\*\*([^*\n]{1,200})\*\*|\[b\]([^\[\n]{1,200})\[/b\]", re.IGNORECASE)
_SIGNED = re.compile(rf"(?:^ ?(?!\.)(?:{SIGN})|(?<= )(?:## ?|/)(?=[^\W\d]))([^{_ON}{_OFF}]+)$")
_SENTENCE = re.compile(
    rf"(?:{_ON}[^{_OFF}]*{_OFF}(?<![.!?]{_OFF})|[^{_ON}.!?]|[.!?](?=\w))*+(?:{_ON}[^{_OFF}]*{_OFF})?[.!?]*"
)
# After a marked order, with no mark of its own.
_GOING_BACK = re.compile(
    r"(?i)^\W*(?:(?:lol|ha(?:ha)+|hm+|oh|ok|um+|or) )*"
    r"(?:no\b(?! \w)|nope|nah|actually|wait\b(?! (?:for|until|till))|oops|not really)"
    r"|\b(?:jk|j/k|kidding|joking|nvm|never ?mind|second thoughts?|i meant?|changed my mind|instead"
    r"|(?:scratch|forget|cancel|ignore|make) that|take (?:it|that) back)\b"
)
_YOU_DO_IT = re.compile(r"(?i)^@?(.+?),? (?:can )?you (?:do|make|take|carry) (?:it|the kill)\W*$")
_CONDITION = re.compile(r"\W*(?:(?:but|only) )*(?:if|unless|or|maybe|tomorrow|next)\b", re.IGNORECASE)


@dataclass(frozen=True)
class ChatWords:
    order: str = ""  # the marked words that are an order, or a try at one
    lookalike: str = ""  # words that do not count, though their author may think so
    problem: str | None = None


def orders_in(html: str, game: Game, seat: Seat, *, is_pm: bool = False) -> ChatWords:
    """What a post or a PM orders. A PM that holds nothing but an order needs no mark."""
    lines = ("".join(_with_marks(line.runs, game)) for line in styled_lines(html))
    text = _TYPED.sub(lambda typed: f"{_ON}{typed[1] or typed[2]}{_OFF}", "\n".join(lines)[:MAX_MESSAGE])
    words, reader = sorted_words(text, game.is_moderator), _OrderReader(with_roles_passed_on(game), seat)
    said = [one[:MAX_OWN_WORDS] for line in words.own.split("\n") for one in _sentences(line)]
    places = [place for place, one in enumerate(said) if _ON in one or reader.has_verb(one)][-MAX_SENTENCES:]
    sentences = [said[place] for place in places]
    if marked := {place: order for place in places if (order := reader.marked_order(said[place]))}:
        last = max(marked)
        rest = "" if marked[last] == _bare(said[last]) else said[last].rpartition(_OFF)[2]
        following = [_bare(one).strip(" ,;-–") for one in (rest, *said[last + 1 : last + MAX_SENTENCES])]
        if going_back := next(filter(_GOING_BACK.search, following), None):
            problem = f'it goes on with "{going_back[:200]}", which may take it back'
            return ChatWords("\n".join(marked.values()), problem=words.problem or problem)
        carrier = [
            one for one in map(_YOU_DO_IT.sub, repeat(r"\1 makes the kill"), following) if reader.names_a_carrier(one)
        ]
        return ChatWords("\n".join([*marked.values(), *carrier[-1:]]), problem=words.problem)
    if is_pm and sentences and reader.is_only_an_order(_bare(words.own)):
        return ChatWords(_bare(words.own), problem=words.problem)
    lookalikes = (one for one in reversed(sentences) if reader.looks_like_one(one) or _GOING_BACK.search(_bare(one)))
    return ChatWords(lookalike=_bare(next(lookalikes, "")) if reader.can_act else "")


def _with_marks(runs: tuple[Run, ...], game: Game) -> Iterator[str]:
    def has_mark(run: Run) -> bool:
        return run.style.bold or run.style.vote_tag or is_marked(run.style, game.rules)

    for marked, alike in groupby(runs, has_mark):
        text = "".join(run.text if run.style.spoken else " " for run in alike)
        yield f"{_ON}{text}{_OFF}" if marked and text.strip() else text


def _sentences(line: str) -> list[str]:
    """A stretch of marked words is never cut, and a sign such as ## marks the rest of its line."""
    line = _SIGNED.sub(rf"{_ON}\1{_OFF}", re.sub(f"{_OFF}( ?){_ON}", r"\1", line[:MAX_OWN_WORDS]))
    return [sentence.strip() for sentence in _SENTENCE.findall(line) if sentence.strip()]


def _bare(text: str) -> str:
    return text.replace(_ON, "").replace(_OFF, "").strip()


class _OrderReader:
    def __init__(self, game: Game, seat: Seat) -> None:
        actors = actors_of(game)
        actor = actors[seat.key]
        self.game, self.seat, self.names = game, seat, HiddenNames(game, seat)
        team = TeamOrders(actor, actors, game)
        self.grammar, self.can_act, self._carrier_in = team.grammar, bool(actor.abilities), team.carrier_in
        partners = killers(actors, actor.team) if actor.shares_kill and game.rules.partner_roles else []
        self.partners = [grammar_of(partner, actors, game) for partner in partners]

    def names_a_carrier(self, text: str) -> bool:
        return takes_it_on(text) or self._carrier_in(text) is not None

    def has_verb(self, text: str) -> bool:
        return self.grammar.has_verb(re.sub(r"(?i)^un-?", "", _bare(text)))

    def marked_order(self, sentence: str) -> str:
        """The marked words, or the whole sentence where the rest belongs to the order or may undo it."""
        marks, whole = list(_MARKED.finditer(sentence)), _bare(sentence)
        if not (marks and self.can_act):
            return ""
        if self.has_verb(whole) and self.is_only_an_order(whole):
            return whole
        before, after = sentence[: marks[0].start()], sentence[marks[-1].end() :]
        marked = _bare(sentence[marks[0].start() : marks[-1].end()])
        is_alone = not re.search(r"\w", before + after)
        if not self._is_a_try(marked, is_alone):
            return ""
        lead = re.split(r"[,;]", before)[-1]
        is_qualified = HEDGE.search(before) or DENIAL.search(lead) or "?" in after or _CONDITION.match(after)
        return whole if is_qualified else marked

    def _is_a_try(self, marked: str, is_alone: bool) -> bool:
        if not self.has_verb(marked):
            return is_alone and bool(self._clauses(marked))
        is_command = is_alone and self.has_verb(marked.split()[0].strip(":"))
        return bool(is_command or takes_it_on(marked) or self._names_a_player(marked) or self._clauses(marked))

    def is_only_an_order(self, text: str) -> bool:
        own = Submission(
            id="", sender=self.seat.name, seat=self.seat, time=None, text=text, origin=Origin(0, text, "message")
        )
        with suppress(ModtoolError):
            return any(map(self.grammar.has_verb, wording_of(own, 1, self.grammar, self.game).orders))
        return False

    def looks_like_one(self, sentence: str) -> bool:
        """True for a plain order with no mark, for a marked name or label, and for a partner's marked action."""
        whole, marked = _bare(sentence), " ".join(_MARKED.findall(sentence))
        if "?" in whole or not self.can_act:
            return False
        if marked and self._names_a_player(whole):
            is_label = marked.strip(" .!") == whole.strip(" .!") or ":" in whole
            if is_label and len(whole.split()) <= MAX_WORDS_OF_A_LABEL:
                return True
            if any(grammar.has_verb(marked) for grammar in self.partners):
                return True
        return any(one.kind == "order" and self.has_verb(self.names.show(one.order)) for one in self._clauses(whole))

    def _clauses(self, text: str) -> list[Clause]:
        """Those that ask for something, and are more than a name."""
        clauses = ClauseReader(self.grammar, self.names).clauses(text)
        return [
            one
            for one in clauses
            if one.kind in ("order", "take-back", "withdrawal") and (one.changes or not one.is_name)
        ]

    def _names_a_player(self, text: str) -> bool:
        return bool(self.names.players_in(self.names.hide(text)))
