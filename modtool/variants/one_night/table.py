"""The cards on the table. A place is "Ann", "Ann.2" in a larger hand, "center.1" or "center.wolf"."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.notes import fix
from modtool.roles.cards import card_of
from modtool.roles.setups import hand_sizes, last_deal

WOLVES = ("werewolf", "alpha-wolf", "mystic-wolf", "dream-wolf")
CENTER, CENTER_WOLF = "center", "center.wolf"


@dataclass(eq=False)
class TableCard:
    printed: str
    dealt_to: str  # a place
    copied: str | None = None  # by a doppelganger
    turned: str | None = None  # what an investigator became

    @property
    def role(self) -> str:
        return self.turned or self.copied or self.printed


@dataclass(frozen=True)
class Sight:
    """Something that one player learned."""

    kind: str  # card, wolves, masons, became, artifact or shown
    place: str | None = None
    what: str | None = None  # a card or an artifact
    players: tuple[str, ...] = ()


@dataclass(frozen=True)
class Move:
    """A turn that was taken, with each card that it moved and where to."""

    player: str
    role: str
    verb: str
    targets: tuple[str, ...]
    moved: tuple[tuple[str, str], ...]


@dataclass
class CardTable:
    """The cards, the tokens and what each player has seen. Players go by their seats' keys."""

    owners: dict[str, str | None]  # each place's player, in seating order
    cards: dict[str, TableCard]
    unused: list[str]  # artifacts
    shielded: list[str] = field(default_factory=list)
    face_up: list[str] = field(default_factory=list)
    artifacts: dict[str, str] = field(default_factory=dict)
    shown: str | None = None  # the artifact that lies face up
    sights: list[tuple[str, Sight]] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)

    @property
    def players(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.owners.values())))

    @property
    def center(self) -> list[str]:
        return self.places_of(None)

    def places_of(self, player: str | None) -> list[str]:
        return [place for place, owner in self.owners.items() if owner == player]

    def open_places(self, but: Iterable[str | None] = ()) -> list[str]:
        """The players' cards that have no shield."""
        barred = {None, *but}
        return [place for place, owner in self.owners.items() if owner not in barred and place not in self.shielded]

    def waking_as(self, roles: Iterable[str]) -> list[str]:
        """Who was dealt one of these, or copied one."""
        owners = {self.owners[card.dealt_to] for card in self.cards.values() if (card.copied or card.printed) in roles}
        return [player for player in self.players if player in owners]

    def seen_by(self, player: str) -> list[Sight]:
        return [sight for seer, sight in self.sights if seer == player]

    def view(self, player: str, place: str) -> str:
        self.sights.append((player, Sight("card", place, self.cards[place].printed)))
        return self.cards[place].printed

    def swap(self, one: str, other: str) -> None:
        self.cards[one], self.cards[other] = self.cards[other], self.cards[one]


def dealt_table(game: Game) -> CardTable:
    """The table as dealt. Spare cards fill the larger hands in the roster's order, and then the center."""
    if not (deal := last_deal(game)):
        raise ModtoolError("The cards are not dealt.", fix("Deal them", "deal"))
    sizes, spare = hand_sizes(game), [card_of(code).role for code in deal.spare]
    laid: list[tuple[str, str | None, str]] = []
    for dealt in deal.seats:
        key = game.state.seat_named(dealt.player).key
        hand, spare = [dealt.role, *spare[: sizes[key] - 1]], spare[sizes[key] - 1 :]
        laid += [(f"{key}.{n}" if len(hand) > 1 else key, key, card) for n, card in enumerate(hand, 1)]
    laid += [(f"{CENTER}.{n}", None, card) for n, card in enumerate(spare, 1)]
    if any(card == "alpha-wolf" for *_, card in laid):
        laid.append((CENTER_WOLF, None, "werewolf"))
    owners = {place: owner for place, owner, _ in laid}
    if len(owners) < len(laid):
        raise ModtoolError('A player\'s name reads as a card, such as "center.1". Change it on the roster.')
    return CardTable(owners, {place: TableCard(card, place) for place, _, card in laid}, list(game.rules.artifacts))
