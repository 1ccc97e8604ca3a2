"""One Night: cards change hands in a single night, and a single vote decides."""

from collections.abc import Iterator
from dataclasses import replace

from modtool.day.count import Count
from modtool.errors import ModtoolError
from modtool.game.events.night import Round
from modtool.game.events.phases import Dusk
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.actors import Offer
from modtool.night.report import Report
from modtool.notes import fix
from modtool.phrasebook import Phrase, phrase
from modtool.phrasebook import SettingKey as SettingKey
from modtool.phrasebook import Words as Words
from modtool.roles.cards import Card
from modtool.roles.deal import unmet_settings
from modtool.roles.definitions import deck_of
from modtool.roles.seats import role_of
from modtool.roles.setups import hand_sizes, last_deal, setup_of
from modtool.roles.wins import Win
from modtool.settings import setting_phrase
from modtool.settings.roles import OneNightSettings
from modtool.submissions.submission import Submission
from modtool.variants.mechanics import Bulletin, Mechanics, Script
from modtool.variants.one_night.ending import after_powers, win_at
from modtool.variants.one_night.play import night_of
from modtool.variants.one_night.rounds import RULINGS, card_offers, close_round, form_of, open_round
from modtool.variants.one_night.steps import night_plan
from modtool.variants.one_night.table import dealt_table
from modtool.variants.one_night.views import PlaceNamer, final_view, private_view, table_view


class OneNight(Mechanics):
    has_own_news = True
    plain_role = "villager"
    dealt_with = (
        "center_cards",
        "hand_size",
        "hands",
        "seer_views",
        "lone_wolf",
        "artifacts",
        "curator_shows",
        "six_rounds",
    )
    rulings = RULINGS
    settings = OneNightSettings

    def problems(self, game: Game) -> list[Phrase]:
        return list(_problems(game))

    def resolve(self, game: Game, submissions: list[Submission]) -> Report:
        return close_round(game, submissions)

    def offers(self, game: Game) -> list[Offer]:
        return list(card_offers(game, open_round(game)))

    def prompts(self, game: Game) -> list[tuple[Seat, str]]:
        return [(game.state[turn.player], form_of(turn)) for turn in open_round(game).turns]

    def stage(self, game: Game) -> str | None:
        if game.state.phase != "night" or game.state.ended or self.problems(game):
            return None
        night = night_of(game)
        return f"round {night.closed + 1} of {night.rounds}"

    def is_last_round(self, game: Game) -> bool:
        return self.stage(game) is None or night_of(game).closed + 1 == night_of(game).rounds

    def passes(self, game: Game) -> list[str]:
        return [f"{game.state[turn.player].name}: no {turn.step.verb}" for turn in open_round(game).turns]

    def bulletin(self, game: Game) -> Bulletin | None:
        if not (closed := game.events_of(Round)):
            return None
        night = night_of(game)
        before = night_of(replace(game, events=tuple(event for event in game.events if event is not closed[-1])))
        messages = []
        for seat in game.state.living:
            view = private_view(game, night, seat.key)
            if view["turns"] or night.table.seen_by(seat.key) != before.table.seen_by(seat.key):
                messages.append((seat, Script("one-night-pm", {"player": seat.name, **view})))
        if night.is_over:
            dawn = Script("one-night-dawn", {"table": table_view(game, night.table)})
            return Bulletin(game.state.number, "night-1", dawn, messages)
        post = Script("one-night-round", {"round": night.closed + 1, "rounds": night.rounds})
        return Bulletin(game.state.number, f"night-1-round-{night.closed + 1}", post, messages)

    def decided(self, count: Count) -> Count:
        night = night_of(count.day.game)
        if not night.is_over:
            raise ModtoolError("The night has a round still open, and the vote depends on it.", fix("Go back", "undo"))
        return after_powers(count, night.table)

    def win(self, game: Game) -> Win | None:
        return win_at(game, night_of(game).table) if game.events_of(Dusk) else None

    def unsure_win(self, game: Game) -> Win | None:
        return None  # the deck has every team

    def role_pm(self, game: Game, seat: Seat, usual: Script) -> Script:
        """The PM for the cards as dealt. The usual view is of the seat's role now, which its holder may not know."""
        deck = deck_of(game.rules.mechanics)
        kept = ("sample", "title", "thread", "vote_thread", "player", "replaces", "rules", "words")
        view = {key: usual.view[key] for key in kept}
        if view["sample"]:
            return Script("one-night-role-pm", view | {"hand": [(None, role_of(game, seat))]})
        table = dealt_table(game)
        namer = PlaceNamer(game, table)
        hand = [(namer(place), deck[table.cards[place].printed]) for place in table.places_of(seat.key)]
        return Script("one-night-role-pm", view | {"hand": hand} | private_view(game, night_of(game), seat.key))

    def opening(self, game: Game, usual: Script) -> Script:
        setup, sizes = setup_of(game), hand_sizes(game)
        deck = {card.role for card in setup.cards} if setup else set()
        several_cards = max(sizes.values()) > 1
        _, starts = night_plan(deck, game, several_cards)
        cards = [role for name, role in deck_of(game.rules.mechanics).items() if name in deck]
        own = {
            "rounds": len(starts) if usual.view["setup"] else 0,  # they follow from the deck
            "cards": cards if game.rules.open_setup else [],
            "hands": [(game.state[key].name, size) for key, size in sizes.items()] if several_cards else [],
            "setup": usual.view["setup"] and replace(usual.view["setup"], spare=game.rules.center_cards),
            "samples": usual.view["samples"][:1],  # they differ only in the card, and those are listed
        }
        return Script("one-night-opening", {**usual.view, **own})

    def game_over(self, game: Game, usual: Script) -> Script:
        if not last_deal(game):
            return usual
        return Script("one-night-game-over", {**usual.view, "nights": [], **final_view(game, night_of(game).table)})


def _problems(game: Game) -> Iterator[Phrase]:
    deck, setup = deck_of(game.rules.mechanics), setup_of(game)
    for card in sorted(setup.cards if setup else (), key=lambda card: card.code):
        if card.role not in deck or card != Card(deck[card.role].team, card.role):
            yield phrase("night.no-such-card", card=card.typed)
    if setup and len(setup.variants) > 1:
        yield phrase("night.several-decks")
    if not game.rules.nights or game.rules.start != "night":
        yield phrase("night.needs-a-night", settings=[*map(setting_phrase, ("nights = true", 'start = "night"'))])
    if setup and (deal := last_deal(game)):
        yield from (phrase("night.dealt-otherwise", setting=line) for line in unmet_settings(game, setup))
        if len(deal.seats) != len(game.players):
            yield phrase("night.roster-changed")
