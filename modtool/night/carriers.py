"""Orders that say which partner makes the team kill, such as "Fay kills Cat" and "Fay makes the kill"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.night.actors import Actor, Actors, killers
from modtool.night.orders import Order, grammar_of, read_orders
from modtool.submissions.clauses import Grammar, HiddenNames
from modtool.votes.names import fold

_WILL = r"(?:(?:will be|will|shall|should|can|is going to|is gonna|is to|is|to) )?"
_DOES = (
    r"(?:mak(?:es?|ing)|do(?:es|ing)?|carr(?:y|ies|ying)(?: out)?|tak(?:es?|ing)|perform(?:s|ing)?|handl(?:es?|ing))"
)
_KILL = r"(?:(?:the |our |tonight's )?(?:team |night ?)?(?:kill|nk|hit)|it)(?: out)?"
_HAVE = r"(?:(?:have|let|send|sending) )?"
_BY = r"(?:(?:performed|carried(?: out)?|made|done) )?by"
_MYSELF = rf"i(?:'ll|'m| am)? {_WILL}{_DOES} {_KILL}(?: myself)?(?: tonight| instead)?"
_AND = re.compile(r",? (?:and|&) |[,;] | \(", re.IGNORECASE)
_MAX_GAPS = 12


def takes_it_on(text: str) -> bool:
    """Whether all that it says is "I'll make the kill"."""
    return re.fullmatch(_MYSELF, text.replace("’", "'").strip(" .!"), re.IGNORECASE) is not None


class TeamOrders:
    """Reads one player's orders, among them those that name a carrier."""

    def __init__(self, actor: Actor, actors: Actors, game: Game) -> None:
        self.actor, self.actors, self.game = actor, actors, game
        team = killers(actors, actor.team) if actor.shares_kill else []
        self._team = team if len(team) > 1 else []

    @property
    def grammar(self) -> Grammar:
        own = grammar_of(self.actor, self.actors, self.game)
        if not self._team:
            return own
        names = HiddenNames(self.game, self.actor.seat)

        def has_verb(text: str) -> bool:
            return own.has_verb(text) or self.carrier_in(names.show(text)) is not None

        return replace(own, read=self.read, has_verb=has_verb)

    def read(self, text: str) -> list[Order]:
        """An order with a carrier and no target leaves the victim as it is."""
        if partner := self.carrier_in(text):
            return [Order(partner.abilities[-1], carrier=partner)]
        try:
            return read_orders(text, self.actor, self.actors, self.game)
        except ModtoolError:
            if order := self._with_carrier(text):
                return [order]
            for gap in list(_AND.finditer(text))[:_MAX_GAPS] if self._team else ():
                with suppress(ModtoolError):
                    return self._both(text[: gap.start()], text[gap.end() :])
            raise

    def read_each(self, texts: Sequence[str]) -> list[Order]:
        return [order for text in texts for order in self.read(text)]

    def _both(self, first: str, second: str) -> list[Order]:
        named = {text: self._with_carrier(text) for text in (first, second)}
        others = [text for text, order in named.items() if order is None]
        if len(others) != 1 or not grammar_of(self.actor, self.actors, self.game).has_verb(others[0]):
            raise ModtoolError("it is not a carrier and one other order")
        return [*read_orders(others[0], self.actor, self.actors, self.game), *filter(None, named.values())]

    def carrier_in(self, text: str) -> Actor | None:
        """The partner, if the words only say who makes the kill."""
        for partner, who in self._named_in(text):
            forms = (
                rf"{_HAVE}{who}:? {_WILL}(?:{_DOES} {_KILL}|go(?:es|ing)?|carr(?:y|ies|ying)|kill(?:s|ing)?)",
                rf"send(?:ing)? {who}|(?:killer|carrier|(?:{_KILL} )?{_BY})(?::| is)? {who}",
            )
            if re.fullmatch("|".join(forms), text.strip(" .!"), re.IGNORECASE):
                return partner
        return None

    def _named_in(self, text: str) -> Iterator[tuple[Actor, str]]:
        """Each member whom the text may name, with a pattern for their names. Those are slow to compile."""
        letters = fold(text)
        for member in self._team:
            if any(fold(name) in letters for name in member.seat.all_names):
                yield member, f"(?:{'|'.join(map(re.escape, member.seat.all_names))})"

    def _with_carrier(self, text: str) -> Order | None:
        if partner := self.carrier_in(text):
            return Order(partner.abilities[-1], carrier=partner)
        for partner, who in self._named_in(text):
            forms = {
                rf"{_HAVE}{who} {_WILL}{_DOES} {_KILL}(?: on|:) (.+)": "kill {}",
                rf"{_HAVE}{who}:? {_WILL}(.+)": "{}",
                rf"(.+?),? \(?(?:with|using|via|{_BY}):? {who}\)?": "{}",
            }
            for form, plain in forms.items():
                found = re.fullmatch(form, text.strip(" .!"), re.IGNORECASE)
                if found and (kill := self._kill_by(partner, plain.format(found[1]))):
                    return kill
        return None

    def _kill_by(self, partner: Actor, text: str) -> Order | None:
        with suppress(ModtoolError):
            order, *more = read_orders(text, partner, self.actors, self.game)
            has_verb = grammar_of(partner, self.actors, self.game).has_verb(text)
            if has_verb and order.ability and order.ability.team_kill and not (more or order.declined):
                return replace(order, carrier=partner)
        return None
