"""The orders among a player's words. All else in the message must be harmless, or the moderator is asked."""

import re
from dataclasses import dataclass, replace

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.submissions import phrases
from modtool.submissions.clauses import Clause, ClauseReader, Grammar, HiddenNames, beyond_courtesy
from modtool.submissions.phrases import MARKS
from modtool.submissions.submission import Submission, names_a_player
from modtool.words.courtesy import HEDGE
from modtool.words.remarks import is_about_a_player, may_follow, may_lead

MAX_OWN_WORDS = 2_000  # characters of the sender's own, in a message that is searched for orders

_SPEAKER = re.compile(rf"^\W*?({phrases.NAME}|{phrases.HOST}|mod|moderator) ?[:：] *\S", re.IGNORECASE | re.MULTILINE)


class NoOrder(ModtoolError):
    """The words ask for nothing, as a mere thank-you does."""


@dataclass(frozen=True)
class OrdersFound:
    orders: tuple[str, ...]  # in their plain forms
    words: str  # those that they were read from
    dropped: tuple[str, ...] = ()  # orders that the same message goes back on
    takes_back: bool = False  # it also cancels something that was sent before
    amends: bool = False  # it adds to an earlier order, or changes a part of one


def wording_of(submission: Submission, earlier: int, grammar: Grammar, game: Game) -> OrdersFound:
    """Finds the orders, or raises ModtoolError for any doubt. `earlier` counts the player's orders before it."""
    if submission.is_message:
        return _WordingReader(submission, earlier, grammar, game).wording()
    # What looks like "Night 2" may be a player's name.
    text = HiddenNames(game, None).hide(submission.text) if phrases.PHASE.search(submission.text) else ""
    if label := phrases.PHASE.match(text):
        _require_this_phase(label, game)
    try:
        grammar.read(submission.text)
    except ModtoolError as refusal:
        try:
            return _WordingReader(submission, earlier, grammar, game).wording()
        except NoOrder:
            raise
        except ModtoolError:
            raise refusal from None
    return OrdersFound((submission.text,), submission.text)


def _require_this_phase(found: re.Match[str], game: Game) -> None:
    state = game.state
    if state.phase.startswith(found["kind"].lower()) and int(found["number"]) != state.number:
        raise ModtoolError(f'it speaks of "{found[0]}", and this is {state.phase} {state.number}')


def other_speaker(submission: Submission, game: Game) -> str | None:
    """The name, not the sender's, that a line of the message starts with, as a line of an actions file would."""
    names = HiddenNames(game, submission.seat)
    speakers = _SPEAKER.findall(names.hide(submission.text))
    return next((names.show(speaker) for speaker in speakers if not names.is_sender(speaker)), None)


def without_title(subject: str, game: Game) -> str:
    """The subject without the game's title, which may hold a verb or a name."""
    return re.sub(re.escape(game.title), " ", subject, flags=re.IGNORECASE) if game.title else subject


class _WordingReader:
    def __init__(self, submission: Submission, earlier: int, grammar: Grammar, game: Game) -> None:
        self.submission, self.earlier, self.grammar, self.game = submission, earlier, grammar, game
        self.names = HiddenNames(game, submission.seat)
        self.reader = ClauseReader(grammar, self.names)

    def wording(self) -> OrdersFound:
        if self.submission.may_be_title:
            self._require_more_than_title()
        if len(self.submission.text) > MAX_OWN_WORDS:
            raise ModtoolError(f"its sender's own words are over {MAX_OWN_WORDS} characters long")
        if not self.submission.is_shared and (speaker := other_speaker(self.submission, self.game)):
            raise ModtoolError(f'a line in it starts with "{speaker}:", but a message speaks for its sender alone')
        if verbatim := self._verbatim():
            return OrdersFound((verbatim,), verbatim)
        body = list(self.reader.clauses(self.submission.text))
        clauses = self._with_subject([clause for clause in body if clause.kind != "chat"])
        if not clauses:
            self._require_plain_thanks()
            chat = self.names.show(" ".join(clause.words for clause in body))
            raise NoOrder(f'it holds no order, but says "{chat[:200]}"' if chat else "it asks for nothing")
        if all(clause.kind in ("remark", "change") for clause in clauses):
            raise self._unreadable(clauses)
        for found in phrases.PHASE.finditer(self.names.hide(f"{self.submission.subject}\n{self.submission.text}")):
            _require_this_phase(found, self.game)
        for place, clause in enumerate(clauses):
            self._require_harmless(clause, clauses[:place], clauses[place + 1 :])
        return self._outcome(clauses)

    def _require_more_than_title(self) -> None:
        """Raises unless the subject has an order or an order's verb. If it names nobody else, it is only a title."""
        words = without_title(self.submission.text, self.game)
        clauses = self._clauses(words)
        asks = any(clause.kind not in ("remark", "change") and not clause.is_name for clause in clauses)
        if asks or any(self.grammar.has_verb(clause.words) for clause in clauses):
            return
        if names_a_player(words, self.game, besides=self.submission.seat):
            raise ModtoolError("its subject names a player, but not what is to be done")
        raise NoOrder("its subject is only a title")

    def _verbatim(self) -> str | None:
        lines = [one for one in self.submission.text.split("\n") if beyond_courtesy(self.names.hide(one), self.names)]
        return lines[0] if len(lines) == 1 and self.grammar.is_verbatim(lines[0]) else None

    def _clauses(self, text: str) -> list[Clause]:
        return [clause for clause in self.reader.clauses(text) if clause.kind != "chat"]

    def _with_subject(self, body: list[Clause]) -> list[Clause]:
        """The clauses that count. The subject's do if they hold an order or a condition, or are all there is."""
        words = without_title(self.submission.subject, self.game)
        subject = [replace(clause, sentence=-1) for clause in self._clauses(words)]
        return [*(clause for clause in subject if not body or self._is_more_than_title(clause)), *body]

    def _is_more_than_title(self, clause: Clause) -> bool:
        if clause.kind == "order":
            return not clause.is_name
        is_like_order = self.grammar.has_verb(clause.words) and self.names.players_in(clause.words)
        return clause.kind == "remark" and bool(is_like_order or HEDGE.search(clause.words))

    def _require_plain_thanks(self) -> None:
        submission = self.submission
        if not submission.text.strip():
            raise ModtoolError("it has no words of the sender's own")
        # "Right" may be a direction, and the sender's own name a target.
        text = self.names.hide(submission.text).strip(MARKS)
        if (self.reader.is_plain(text) or self.names.is_sender(text)) and not self.grammar.is_verbatim(submission.text):
            raise ModtoolError("no order can be read in it")
        quoted = submission.quoted[-MAX_OWN_WORDS:]
        if submission.quote_is_guess or any(clause.kind != "remark" for clause in self._clauses(quoted)):
            raise ModtoolError("its order, if it has one, is inside the quote")

    def _require_harmless(self, clause: Clause, before: list[Clause], after: list[Clause]) -> None:
        has_order = any(other.kind == "order" for other in before)
        follows = [other for other in after if other.kind not in ("remark", "change")]
        is_stray = clause.kind == "remark" and not self._is_accounted_for(clause, before, follows)
        if is_stray or (clause.kind == "change" and not follows):
            raise ModtoolError(f'"{self.names.show(clause.words)[:80]}" may change what it asks for')
        if clause.kind == "order" and self.grammar.is_verbatim(self.names.show(clause.order)):
            raise ModtoolError("it is not clear which of its words belong to the action")
        changes = clause.changes or any(other.kind != "order" for other in before)
        has_remarks = any(other.kind == "remark" for other in (*before, *after))
        # "Actually, Cat" borrows the verb of the order that it changes.
        if clause.is_name and (has_remarks or (changes and not (has_order or self.earlier))):
            raise ModtoolError(f'it does not say what is to be done with "{self.names.show(clause.words)}"')

    def _is_accounted_for(self, remark: Clause, before: list[Clause], follows: list[Clause]) -> bool:
        """Whether a remark is harmless. A label such as "Old plan:" is not, nor is another player's name."""
        decided = [clause for clause in before if clause.kind not in ("remark", "change")]
        order, words = decided[-1] if decided else follows[0], self.names.plain(remark.words)
        targets = self.names.players_in(order.order)
        is_apart = not decided and (remark.sentence != order.sentence or order.words.startswith("so "))
        since = self.names.hide(self.submission.text).partition(order.words)[2]
        is_known = may_follow(words, len(targets), since) if decided else may_lead(words, len(targets), is_apart)
        is_aside = self.names.players_in(remark.words) <= targets or (is_apart and is_about_a_player(words))
        return is_known and is_aside and not (remark.leads_on or "?" in words or self.grammar.has_verb(remark.words))

    def _outcome(self, clauses: list[Clause]) -> OrdersFound:
        standing: list[Clause] = []
        dropped: list[Clause] = []
        cancelled: Clause | None = None
        is_changing = False
        for clause in (clause for clause in clauses if clause.kind != "remark"):
            is_added = clause.kind == "order" and phrases.ADDING.search(clause.words)
            if clause.kind != "change" and not is_added and (clause.kind != "order" or clause.changes or is_changing):
                if len(standing) > 1 and clause.kind != "withdrawal":
                    raise ModtoolError(f'it is not clear what "{self.names.show(clause.words)}" takes the place of')
                cancelled = cancelled if clause.kind == "order" else clause
                dropped, standing = dropped + standing, []
            if clause.kind == "order" and self._meaning(clause) not in map(self._meaning, standing):
                standing.append(clause)
            is_changing = clause.kind == "change"
        if not standing and cancelled:
            return self._taken_back(cancelled, len(dropped))
        if len(standing) > 1 and any(clause.is_name for clause in standing):
            raise ModtoolError("it names more players than its order takes")
        orders, gone = (tuple(self.names.show(clause.order) for clause in kept) for kept in (standing, dropped))
        words = " / ".join(self.names.show(clause.words) for clause in standing)
        amends = bool(self.earlier) and any(map(self._amends, standing))
        return OrdersFound(orders, words, gone, takes_back=cancelled is not None and not dropped, amends=amends)

    def _amends(self, clause: Clause) -> bool:
        """Whether it adds to an order, or names the player whom it puts aside: "Eve instead of Dan"."""
        aside = self.names.players_in(clause.words) - self.names.players_in(clause.order)
        return bool(phrases.ADDING.search(clause.words) or aside - {seat.key for seat in [self.names.sender] if seat})

    def _meaning(self, clause: Clause) -> object:
        return self.grammar.read(self.names.show(clause.order))

    def _taken_back(self, clause: Clause, own_orders: int) -> OrdersFound:
        words = self.names.show(clause.words)
        # After two orders, "never mind" may as well mean the first one again.
        if clause.kind == "take-back" and own_orders + self.earlier != 1:
            raise ModtoolError(f'it is not clear what "{words}" takes back')
        self.grammar.read(self.grammar.nothing)
        return OrdersFound((self.grammar.nothing,), words, takes_back=clause.kind == "take-back" and not own_orders)

    def _unreadable(self, clauses: list[Clause]) -> ModtoolError:
        """The error for words with no order. It is the game's own where one clause looks like an order."""
        likely = [clause for clause in clauses if self.grammar.has_verb(clause.words.split(" ")[0])]
        try:
            if len(likely) == 1:
                self.grammar.read(self.names.show(likely[0].words.strip(MARKS)))
        except ModtoolError as refusal:
            return refusal
        return ModtoolError("no order can be read in it")
