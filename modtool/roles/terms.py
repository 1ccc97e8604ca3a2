"""The terms of a deal, and the cards and the commitment that follow from them.

docs/fairness.md fixes all of this, so it must never change. Every text here but the seed is in code.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from modtool.errors import ModtoolError
from modtool.game.draws import Draws
from modtool.roles.cards import coded


@dataclass(frozen=True, kw_only=True)
class Terms:
    number: int
    setup: str
    variants: tuple[tuple[str, ...], ...]
    players: tuple[str, ...]
    fixed: tuple[tuple[str, str], ...] = ()  # a player, and their card or only their team; in roster order

    def statements(self) -> list[str]:
        return [
            statement("deal", [str(self.number)]),
            statement("setup", [self.setup]),
            *(statement("variant", cards) for cards in self.variants),
            statement("players", self.players),
            *(statement("fixed", pair) for pair in self.fixed),
        ]


def statement(key: str, values: Iterable[str]) -> str:
    return f"{key} = {', '.join(values)};"


def commitment(seed: str, terms: Terms) -> str:
    text = "".join([statement("seed", [coded(seed)]), *terms.statements()])
    return hashlib.sha256(text.replace(" ", "").encode()).hexdigest()


def dealt_cards(seed: str, terms: Terms) -> list[str]:
    """A card for each player in roster order, then any that are left over."""
    draws = Draws(seed, f"deal {terms.number}")
    possible = [cards for cards in terms.variants if _can_seat(cards, terms)]
    if not possible:
        raise ModtoolError("The setup does not have the roles for all the fixed seats at once. Fix fewer.")
    deck = sorted(draws.choice(possible))
    held = {player: card for player, card in terms.fixed if "/" in card}
    for card in held.values():
        deck.remove(card)
    for player, team in terms.fixed:
        if player not in held:
            held[player] = draws.choice([card for card in deck if _team(card) == team])
            deck.remove(held[player])
    rest = iter(draws.shuffled(deck))
    return [*(held.get(player) or next(rest) for player in terms.players), *rest]


def _team(card: str) -> str:
    return card.partition("/")[0]


def _can_seat(cards: tuple[str, ...], terms: Terms) -> bool:
    wishes = [wish for _, wish in terms.fixed]
    return (
        len(cards) >= len(terms.players)
        and Counter(wish for wish in wishes if "/" in wish) <= Counter(cards)
        and Counter(map(_team, wishes)) <= Counter(map(_team, cards))
    )
