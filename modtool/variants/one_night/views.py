"""What one player, everyone at dawn, and everyone at the end may know of the table."""

from dataclasses import dataclass
from typing import Any

from modtool.game.events.phases import Dusk
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH
from modtool.roles.definitions import deck_of
from modtool.variants.one_night.play import SHOWN, NightSoFar, Turn
from modtool.variants.one_night.table import CardTable


class _Place(str):
    """A place's code, as receipts remember it. A text shows its `words`."""

    words: str

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class PlaceNamer:
    """Calls a place or a player by whoever holds the seat now."""

    game: Game
    table: CardTable

    def __call__(self, place: str) -> str:
        """For a template."""
        named = _Place(self.code(place))
        named.words = self.words(place)
        return named

    def code(self, place: str) -> str:
        """As the game file has it: "Ann", "Ann.2" or "center.1"."""
        return "".join(self._parts(place))

    def words(self, place: str) -> str:
        """As players read and write it: "Ann", "Ann 2" or "center 1"."""
        holder, card = self._parts(place)
        return holder + card.replace(".", " ")

    def _parts(self, place: str) -> tuple[str, str]:
        owner = self.table.owners.get(place, place if place in self.table.players else None)
        return (self.game.state[owner].name, place.removeprefix(owner)) if owner else ("", place)

    def card(self, role: str) -> str:
        return deck_of(self.game.rules.mechanics)[role].title

    def card_at(self, place: str) -> dict[str, str]:
        return {"place": self(place), "card": self.card(self.table.cards[place].printed)}


def private_view(game: Game, night: NightSoFar, player: str) -> dict[str, Any]:
    """All that a player has seen so far. What lies on the table shows only to one who wakes to choose."""
    table, namer = night.table, PlaceNamer(game, night.table)
    turns = [turn for turn in night.turns if turn.player == player]
    return {
        "dagger": game.rules.dagger,
        "round": night.closed + 1,
        "rounds": night.rounds,
        "sights": [
            {
                "kind": sight.kind,
                "place": sight.place and namer(sight.place),
                "what": namer.card(sight.what) if sight.what and sight.kind in ("card", "became") else sight.what,
                "players": [namer(other) for other in sight.players],
            }
            for sight in table.seen_by(player)
        ],
        "turns": [_turn_view(turn, namer) for turn in turns],
        "table": table_view(game, table) if turns else None,
    }


def _turn_view(turn: Turn, namer: PlaceNamer) -> dict[str, Any]:
    step = turn.step
    return {
        "step": step.name,
        "role": namer.card(step.roles[0]),
        "verb": step.verb,
        "form": step.form,
        "must": step.must,
        "targets": list(dict.fromkeys(namer(t) for option in turn.options for t in option if t != SHOWN)),
        "views": namer.game.rules.seer_views,
    }


def table_view(game: Game, table: CardTable) -> dict[str, Any]:
    """What lies on the table, in seating order, which hides who acted first."""
    namer = PlaceNamer(game, table)
    return {
        "shielded": [namer(place) for place in table.owners if place in table.shielded],
        "face_up": [namer.card_at(place) for place in table.owners if place in table.face_up],
        "tokens": [namer(player) for player in table.players if player in table.artifacts],
        "shown": table.shown,
    }


def final_view(game: Game, table: CardTable) -> dict[str, Any]:
    namer = PlaceNamer(game, table)
    dealt = {card.dealt_to: card.printed for card in table.cards.values()}
    votes = [vote for dusk in game.events_of(Dusk) for vote in dusk.votes if vote.target != NO_LYNCH]
    return {
        "places": [
            namer.card_at(place) | {"dealt": namer.card(dealt[place]), "role": namer.card(table.cards[place].role)}
            for place in table.owners
        ],
        "moves": [
            {
                "player": namer(move.player),
                "role": namer.card(move.role),
                "verb": move.verb,
                "targets": [namer(target) for target in move.targets if target != SHOWN],
                "moved": [{"card": namer.card(card), "place": namer(place)} for card, place in move.moved],
            }
            for move in table.moves
        ],
        "artifacts": [{"player": namer(player), "artifact": held} for player, held in table.artifacts.items()],
        "votes": [{"voter": namer(vote.voter), "target": namer(vote.target)} for vote in votes],
    }
