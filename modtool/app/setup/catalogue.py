"""The setups and roles on offer, in words."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from modtool.app.core.house_rules import settings_in_words
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.render.dialects import dialect_for
from modtool.render.opening import setup_view
from modtool.render.templates import Renderer
from modtool.roles.cards import Card
from modtool.roles.definitions import all_roles, deck_of, role_named, shipped_modifiers, shipped_teams
from modtool.roles.knowledge import title_of
from modtool.roles.odds import town_win_rate
from modtool.roles.seats import abilities_of, modifiers_of, role_of
from modtool.roles.setups import Setup, mixes, setup_for, shipped_setups
from modtool.roles.typed_roles import local_words, parse_card
from modtool.settings import Rules

RATE = "Town win rate under random play without powers"


@dataclass(frozen=True)
class SetupOffer:
    name: str
    title: str
    players: int | None  # None if it fits itself to the roster
    fits: bool
    odds: str  # the town's, as a percentage; empty where it is not worked out
    lines: list[str]


def setups_for(game: Game) -> list[SetupOffer]:
    """The setups that this kind of game can be played with. Those that fit the roster come first."""
    offers = []
    for name in [*(setup.name for setup in shipped_setups()), *mixes()]:
        with suppress(ModtoolError):  # a mix may need more players than there are
            setup = setup_for(game, name)
            decks = {role_named(card.role, game.roles).deck for card in setup.variants[0]} - {None}
            if bool(decks) == bool(deck_of(game.rules.mechanics)):
                offers.append(_offer(game, setup))
    return sorted(offers, key=lambda offer: (not offer.fits, offer.players is None, offer.players))


def _offer(game: Game, setup: Setup) -> SetupOffer:
    rate = town_win_rate(setup, _rules_for_odds(game, setup))
    return SetupOffer(
        name=setup.name,
        title=setup.title or setup.name,
        players=None if setup.fits_roster else setup.players,
        fits=setup.players == len(game.players),
        odds="" if rate is None else f"{float(rate):.0%}",
        lines=describe_setup(game, setup.name, labelled=True),
    )


def teams(game: Game) -> list[str]:
    return list(dict.fromkeys([*shipped_teams(), *(team.name.casefold() for team in game.teams)]))


def setup_rows() -> list[tuple[str, str, str | None]]:
    """Each setup's name, size and town win rate. One that fits itself to the roster has no rate."""
    rates = ((setup, town_win_rate(setup, Rules(**setup.rule_values))) for setup in shipped_setups())
    fixed = [(setup.name, str(setup.players), _shown(rate)) for setup, rate in rates]
    return [*fixed, *((name, "any", None) for name in mixes())]


def role_rows(game: Game) -> list[tuple[str, str, str]]:
    """Each role's name, team and explanation. The game's own roles come first."""
    roles = deck_of(game.rules.mechanics).values() or all_roles(game.roles)
    return [(role.name, role.team, " ".join(_explained(Card(role.team, role.name), game))) for role in roles]


def modifier_rows() -> list[tuple[str, str]]:
    return [(name, modifier.text) for name, modifier in shipped_modifiers().items()]


def describe_role(game: Game, typed: str) -> list[str]:
    card = parse_card(typed, game.roles, local_words(game))
    return [title_of(game, card.seat()), f"Team: {card.team}", *_explained(card, game)]


def _rules_for_odds(game: Game, setup: Setup) -> Rules:
    # Only the day's order and the win come from the game: another setup may be in force there.
    rules = replace(Rules(start=game.rules.start, mafia_wins=game.rules.mafia_wins), **setup.rule_values)
    return rules if setup.title else replace(rules, nights=game.rules.nights)


def describe_setup(game: Game, typed: str, *, labelled: bool = False) -> list[str]:
    """Its size, roles, settings and odds. With `labelled`, settings are named as in a form, and not as in the file."""
    setup = setup_for(game, typed)
    rules = _rules_for_odds(game, setup)
    lines = [f"{setup.title or 'Setup'}: {setup.players} players"]
    lines.append(Renderer(dialect_for(None, "text")).render("setup", setup=setup_view(setup, game)))
    if setup.town_wins_with_mafia_left:
        lines.append(f"The town wins when the mafia is down to {setup.town_wins_with_mafia_left}.")
    if setup.town_wins_on_lynch_of:
        lines.append(f"The town wins by lynching the {setup.town_wins_on_lynch_of}.")
    if setup.lynched_townie_shoots_on_day:
        lines.append(f"A townie lynched on day {setup.lynched_townie_shoots_on_day} shoots a player.")
    if labelled:
        lines += [f"It brings a house rule. {words}" for words in settings_in_words(setup.rule_values)]
    else:
        lines += [f"Setting: {line}" for line in setup.settings]
    if setup.spare or any(role_named(card.role, game.roles).deck for cards in setup.variants for card in cards):
        return lines
    rate = town_win_rate(setup, rules)
    lines.append(f"{RATE}: {_shown(rate)}")
    if rate is not None:
        lines.append(f"That is with a start by {rules.start} and a mafia win at {rules.mafia_wins}.")
        skipping = town_win_rate(setup, replace(rules, start="night"))
        if skipping and skipping > rate:
            lines.append(f"If the town skips one vote: {_shown(skipping)}")
    return lines


def _shown(rate: Fraction | None) -> str:
    return "only worked out for town against mafia" if rate is None else f"{float(rate):.2%} ({rate})"


def _explained(card: Card, game: Game) -> list[str]:
    seat, role = card.seat(), role_of(game, card.seat()) or role_named(card.role, game.roles)
    lines = [role.text] if role.text and not (role.vanilla and card.modifiers) else []
    for ability in abilities_of(game, seat):
        own = [modifier.text for modifier in ability.modifiers if modifier not in modifiers_of(game, seat)]
        lines.append(" ".join([f"({ability.verb})", ability.text, *own]))
    return lines + [m.text + (" (The holder is not told.)" if m.hidden else "") for m in modifiers_of(game, seat)]
