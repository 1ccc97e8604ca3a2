"""The opening post. It is built from the roster, the settings and the setup, and never from who holds which role."""

import operator
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from modtool.game.model import Game, Player
from modtool.render.marked import Marked, one_post
from modtool.render.role_pm import conditions_of, pm_view, render_private
from modtool.render.rulebook import ABOUT_ONE_ROLE, rules_text
from modtool.render.templates import Renderer
from modtool.render.theme import own_words
from modtool.roles.cards import Card
from modtool.roles.definitions import TOWN
from modtool.roles.knowledge import title_of
from modtool.roles.setups import Setup, last_deal, setup_of
from modtool.settings import Rules, rules_for
from modtool.variants import Script, mechanics_of


@dataclass(frozen=True)
class SetupView:
    title: str | None
    always: tuple[str, ...]  # "2 x Mafia Goon"
    variants: tuple[tuple[str, ...], ...]  # what each adds; none where the setup has only one
    spare: int
    about: str | None  # in place of the lists


def setup_view(setup: Setup, game: Game) -> SetupView:
    def listed(titles: Counter[str]) -> tuple[str, ...]:
        return tuple(title if count == 1 else f"{count} x {title}" for title, count in sorted(titles.items()))

    # By title, since two lines for one title would show that a card has a secret modifier.
    counts = [Counter(title_of(game, card.seat()) for card in cards) for cards in setup.variants]
    always = reduce(operator.and_, counts)
    variants = tuple(listed(count - always) for count in counts) if any(count != always for count in counts) else ()
    return SetupView(setup.title, listed(always), variants, setup.spare, setup.about)


def is_open(game: Game) -> bool:
    """True if players are told the setup. A preset's own setup is open unless the rules say otherwise."""
    if game.rules.open_setup is not None:
        return game.rules.open_setup
    setup = setup_of(game)
    return setup is not None and setup.name == rules_for(game.rules.preset).usual_setup


def _has_secret_roles(game: Game) -> bool:
    return not is_open(game) and (setup_of(game) is not None or game.state.has_roles)


def withheld_settings(game: Game) -> list[str]:
    """Lists the changed settings that a closed game's post leaves to the role PMs."""
    if not _has_secret_roles(game):
        return []
    preset = rules_for(game.rules.preset)
    return sorted(name for name in ABOUT_ONE_ROLE if getattr(game.rules, name) != getattr(preset, name))


def opening_post(game: Game, renderer: Renderer) -> Marked:
    setup, deal = setup_of(game), last_deal(game)
    shown = setup if is_open(game) else None
    roles = sorted({card.role for cards in shown.variants for card in cards}) if shown else None
    scripts = _samples(game, shown.variants) if shown else _nobodys_sample(game)
    samples = (Marked(render_private(sample, renderer).strip()) for sample in scripts)
    vote_thread = game.vote_thread and {"url": game.vote_thread if game.vote_thread.startswith("http") else None}
    # A closed game's rules are silent on the usual value of each, whether or not it was changed.
    closed = _has_secret_roles(game)
    stated = replace(game.rules, **{name: getattr(Rules(), name) for name in ABOUT_ONE_ROLE if closed})
    about = {"conditions": conditions_of(game), "roles": roles, "vote_thread": vote_thread, "closed": closed}
    rules = rules_text(stated, renderer, has_characters=bool(game.characters), **about)
    introduction, own_rules = own_parts(game, renderer)
    view = {
        "title": game.title,
        "moderators": game.moderators,
        "players": [seat.name for seat in game.state.seats],
        "setup": shown and setup_view(shown, game),
        "rules": Marked(f"{rules}\n\n{own_rules}") if own_rules else rules,
        "samples": list(dict.fromkeys(samples)),  # a miller's is a townie's
        "commitment": deal and deal.commitment,
        "deal": deal and deal.number,
    }
    script = mechanics_of(game).opening(game, Script("opening", view))
    return one_post(introduction, renderer.render(script.template, **script.view))


def own_parts(game: Game, renderer: Renderer) -> tuple[Marked, Marked]:
    """The moderator's introduction, and their own rules under a heading. Either may be empty."""
    text = Marked(own_words(game.own_rules, renderer).strip())
    return own_words(game.introduction, renderer), renderer.part("rules-own", text=text) if text else text


def _nobodys_sample(game: Game) -> list[Script]:
    """Makes a plain townie's PM as it is shipped, whatever roles and teams this game has or defines."""
    role = "villager" if "village" in game.rules.town_name.casefold() else mechanics_of(game).plain_role
    return _samples(game, [[Card(TOWN, role)]], roles=(), teams=())


def _samples(game: Game, tables: Sequence[Sequence[Card]], **without: Any) -> list[Script]:
    """Makes each card's PM, at an invented table."""
    samples: dict[str, Script] = {}
    rules = replace(game.rules, hands=(), usual_setup=None)  # those are about the real players
    for cards in tables:
        players = [Player(name=str(n), role=c.role, team=c.team, modifiers=c.modifiers) for n, c in enumerate(cards)]
        table = replace(game, rules=rules, players=tuple(players), events=(), seed=None, setup=None, **without)
        for card, seat in zip(cards, table.state.seats, strict=True):
            if card.code not in samples:
                view = pm_view(table, seat, {}) | {"sample": True, "conditions": conditions_of(game)}
                samples[card.code] = mechanics_of(game).role_pm(table, seat, Script("role-pm", view))
    return [samples[code] for code in sorted(samples)]
