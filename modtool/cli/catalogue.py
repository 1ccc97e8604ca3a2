"""modtool setups, modtool roles"""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import click

from modtool.cli.common import game_option, optional_ledger, paste
from modtool.game.model import Game
from modtool.render.dialects import Dialect
from modtool.render.opening import setup_view
from modtool.render.templates import Renderer
from modtool.roles.cards import Card, parse_card
from modtool.roles.catalogue import (
    abilities_of,
    all_roles,
    modifiers_of,
    role_named,
    role_of,
    shipped_modifiers,
    title_of,
)
from modtool.roles.definitions import deck_of
from modtool.roles.mixes import mixes
from modtool.roles.odds import town_win_rate
from modtool.roles.setups import Setup, setup_for, shipped_setups
from modtool.settings import Rules

_RATE = "Town win rate under random play without powers"


def _game(path: Path) -> Game:
    ledger = optional_ledger(path)
    return ledger.game if ledger else Game()


@click.command()
@click.argument("setup", nargs=-1)
@game_option
def setups(setup: tuple[str, ...], game_path: Path) -> None:
    """List the open setups, or show one, with its odds.

    The odds are exact for random play without powers: a random player is lynched each day and a townie is killed
    each night. They are a baseline, and no forecast of a real game.

    \b
    Examples:
      modtool setups
      modtool setups matrix6
      modtool setups "2 goon, cop, 1-shot vigilante, 5 vanilla-townie"
    """
    game = _game(game_path)
    if setup:
        paste("\n".join(_setup_lines(setup_for(game, " ".join(setup)), game)))
        return
    rows = [(s.name, str(s.players), _shown(town_win_rate(s, Rules(**s.rule_values)))) for s in shipped_setups()]
    rows += [(name, "any", f"see: modtool setups {name}") for name in mixes()]
    paste("\n".join(f"{name:16}{players:>7}  {rate}" for name, players, rate in [("Setup", "Players", _RATE), *rows]))


def _shown(rate: Fraction | None) -> str:
    return "only worked out for town against mafia" if rate is None else f"{float(rate):.2%} ({rate})"


def _setup_lines(setup: Setup, game: Game) -> list[str]:
    # Only the day's order and the win come from the game: another setup may be in force there.
    rules = replace(Rules(start=game.rules.start, mafia_wins=game.rules.mafia_wins), **setup.rule_values)
    rules = rules if setup.title else replace(rules, nights=game.rules.nights)
    lines = [f"{setup.title or 'Setup'}: {setup.players} players"]
    lines.append(Renderer(Dialect()).render("setup", setup=setup_view(setup, game)))
    if setup.town_wins_with_mafia_left:
        lines.append(f"The town wins when the mafia is down to {setup.town_wins_with_mafia_left}.")
    if setup.town_wins_on_lynch_of:
        lines.append(f"The town wins by lynching the {setup.town_wins_on_lynch_of}.")
    if setup.lynched_townie_shoots_on_day:
        lines.append(f"A townie lynched on day {setup.lynched_townie_shoots_on_day} shoots a player.")
    lines += [f"Setting: {line}" for line in setup.settings]
    if setup.spare or any(role_named(card.role, game.roles).deck for cards in setup.variants for card in cards):
        return lines
    rate = town_win_rate(setup, rules)
    lines.append(f"{_RATE}: {_shown(rate)}")
    if rate is not None:
        lines.append(f"That is with a start by {rules.start} and a mafia win at {rules.mafia_wins}.")
        skipping = town_win_rate(setup, replace(rules, start="night"))
        if skipping and skipping > rate:
            lines.append(f"If the town skips one vote: {_shown(skipping)}")
    return lines


@click.command()
@click.argument("role", nargs=-1)
@game_option
def roles(role: tuple[str, ...], game_path: Path) -> None:
    """List the roles and modifiers, or explain one.

    Your game's own roles come first.

    \b
    Examples:
      modtool roles
      modtool roles mafia 1-shot roleblocker
    """
    game = _game(game_path)
    if role:
        card = parse_card(" ".join(role), game.roles)
        paste("\n".join([title_of(game, card.seat()), f"Team: {card.team}", *_explained(card, game)]))
        return
    lines = ["Roles"]
    for known in deck_of(game.rules.mechanics).values() or all_roles(game.roles):
        lines.append(f"  {known.name:20} {known.team:14} {' '.join(_explained(Card(known.team, known.name), game))}")
    lines += ["", "Modifiers", *(f"  {name:20} {modifier.text}" for name, modifier in shipped_modifiers().items())]
    paste("\n".join(lines))


def _explained(card: Card, game: Game) -> list[str]:
    seat, role = card.seat(), role_of(game, card.seat()) or role_named(card.role, game.roles)
    lines = [role.text] if role.text and not (role.vanilla and card.modifiers) else []
    for ability in abilities_of(game, seat):
        own = [modifier.text for modifier in ability.modifiers if modifier not in modifiers_of(game, seat)]
        lines.append(" ".join([f"({ability.verb})", ability.text, *own]))
    return lines + [m.text + (" (The holder is not told.)" if m.hidden else "") for m in modifiers_of(game, seat)]
