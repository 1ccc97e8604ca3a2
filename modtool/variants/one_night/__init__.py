"""One Night: cards change hands in a single night, and a single vote decides."""

from collections.abc import Iterator
from dataclasses import replace

from modtool.errors import ModtoolError
from modtool.game.events.phases import Dusk
from modtool.game.events.variants import Round
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.entries import Entry
from modtool.night.report import Report
from modtool.roles.cards import Card
from modtool.roles.catalogue import role_of
from modtool.roles.deal import unmet_settings
from modtool.roles.definitions import deck_of
from modtool.roles.setups import hand_sizes, last_deal, setup_of
from modtool.rules.count import Count
from modtool.rules.wins import Win
from modtool.variants.mechanics import Bulletin, Mechanics, Script
from modtool.variants.one_night.ending import after_powers, win_at
from modtool.variants.one_night.orders import form_of
from modtool.variants.one_night.play import night_of
from modtool.variants.one_night.rounds import close_round, open_round
from modtool.variants.one_night.steps import round_starts, wake_order
from modtool.variants.one_night.table import dealt_table
from modtool.variants.one_night.views import Namer, final_view, private_view, table_view


class OneNight(Mechanics):
    dealt_with = ("center_cards", "hand_size", "hands", "seer_views", "lone_wolf", "artifacts", "curator_shows")

    def problems(self, game: Game) -> list[str]:
        return list(_problems(game))

    def night(self, game: Game, entries: list[Entry]) -> Report:
        return close_round(game, entries)

    def prompts(self, game: Game) -> list[tuple[Seat, str]]:
        return [(game.state[turn.player], form_of(turn)) for turn in open_round(game).turns]

    def bulletin(self, game: Game) -> Bulletin | None:
        if not (closed := game.events_of(Round)):
            return None
        night = night_of(game)
        before = night_of(replace(game, events=tuple(event for event in game.events if event is not closed[-1])))
        messages = tuple(
            (seat, Script("one-night-pm", {"player": seat.name, **view}))
            for seat in game.state.living
            if (view := private_view(game, night, seat.key))["turns"]
            or night.table.seen_by(seat.key) != before.table.seen_by(seat.key)
        )
        if night.is_over:
            return Bulletin("night-1", Script("one-night-dawn", {"table": table_view(game, night.table)}), messages)
        post = Script("one-night-round", {"round": night.closed + 1, "rounds": night.rounds})
        return Bulletin(f"night-1-round-{night.closed + 1}", post, messages)

    def decided(self, count: Count) -> Count:
        night = night_of(count.day.game)
        if not night.is_over:
            raise ModtoolError("The night has a round still open, and the vote depends on it. Run: modtool undo")
        return after_powers(count, night.table)

    def win(self, game: Game) -> Win | None:
        return win_at(game, night_of(game).table) if game.events_of(Dusk) else None

    def role_pm(self, game: Game, seat: Seat, usual: Script) -> Script:
        """The usual view is of the role that the seat has now, which its holder may not know."""
        deck = deck_of(game.rules.mechanics)
        view = {key: usual.view[key] for key in ("sample", "title", "player", "replaces", "rules", "words")}
        if view["sample"]:
            return Script("one-night-role-pm", view | {"hand": [(None, role_of(game, seat))]})
        table = dealt_table(game)
        hand = [(Namer(game, table)(place), deck[table.cards[place].printed]) for place in table.places_of(seat.key)]
        return Script("one-night-role-pm", view | {"hand": hand} | private_view(game, night_of(game), seat.key))

    def opening(self, game: Game, usual: Script) -> Script:
        deck, sizes = {card.role for card in _cards(game)}, hand_sizes(game)
        steps = wake_order(deck, game.rules)
        own = {
            "rounds": len(round_starts(steps, max(sizes.values()) > 1)),
            "cards": [role for name, role in deck_of(game.rules.mechanics).items() if name in deck]
            if game.rules.open_setup
            else [],
            "hands": [(game.state[key].name, size) for key, size in sizes.items()] if max(sizes.values()) > 1 else [],
            "setup": usual.view["setup"] and replace(usual.view["setup"], spare=game.rules.center_cards),
            "samples": usual.view["samples"][:1],  # they differ only in the card, and those are listed
        }
        return Script("one-night-opening", {**usual.view, **own})

    def game_over(self, game: Game, usual: Script) -> Script:
        if not last_deal(game):
            return usual
        return Script("one-night-game-over", {**usual.view, "nights": [], **final_view(game, night_of(game).table)})


def _cards(game: Game) -> set[Card]:
    setup = setup_of(game)
    return {card for cards in setup.variants for card in cards} if setup else set()


def _problems(game: Game) -> Iterator[str]:
    deck, setup = deck_of(game.rules.mechanics), setup_of(game)
    for card in sorted(_cards(game), key=lambda card: card.code):
        if card.role not in deck or card != Card(deck[card.role].team, card.role):
            yield f'One Night has no card "{card.typed}". See its cards with: modtool roles'
    if setup and len(setup.variants) > 1:
        yield "One Night is played with one deck that everyone knows. Give a setup without variants."
    if not game.rules.nights or game.rules.start != "night":
        yield 'One Night needs nights = true and start = "night" under [rules].'
    if setup and (deal := last_deal(game)):
        advice = "Put that back under [rules], or run: modtool deal --again"
        yield from (f"The cards were dealt with {line}. {advice}" for line in unmet_settings(game, setup))
        if len(deal.seats) != len(game.players):
            yield "The roster has changed since the deal. Run: modtool deal --again"
