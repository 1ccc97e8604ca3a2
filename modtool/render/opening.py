"""The opening post. It is built from the roster, the settings and the setup, and never from who holds which role."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from modtool.game.model import Game, Player
from modtool.render.role_pm import conditions_of, pm_view
from modtool.render.rulebook import rules_text
from modtool.render.templates import Marked, Renderer
from modtool.roles.cards import Card
from modtool.roles.catalogue import TOWN, title_of
from modtool.roles.knowledge import plain_role
from modtool.roles.setups import Setup, last_deal, setup_of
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
    always = Counter({title: least for title in counts[0] if (least := min(count[title] for count in counts))})
    variants = tuple(listed(count - always) for count in counts) if any(count != always for count in counts) else ()
    return SetupView(setup.title, listed(always), variants, setup.spare, setup.about)


def opening_post(game: Game, renderer: Renderer) -> Marked:
    setup, deal = setup_of(game), last_deal(game)
    shown = setup if game.rules.open_setup else None
    tables = shown.variants if shown else ((Card(TOWN, plain_role(game)),),)
    roles = sorted({card.role for cards in shown.variants for card in cards}) if shown else None
    samples = (renderer.render(sample.template, **sample.view) for sample in _samples(game, tables))
    view = {
        "title": game.title,
        "moderators": game.moderators,
        "players": [seat.name for seat in game.state.seats],
        "setup": shown and setup_view(shown, game),
        "rules": rules_text(game.rules, renderer, conditions=conditions_of(game), roles=roles),
        "samples": list(dict.fromkeys(samples)),  # a miller's is a townie's
        "commitment": deal and deal.commitment,
        "deal": deal and deal.number,
    }
    script = mechanics_of(game).opening(game, Script("opening", view))
    return renderer.render(script.template, **script.view)


def _samples(game: Game, tables: Sequence[Sequence[Card]]) -> list[Script]:
    """Each card's PM, at an invented table."""
    samples: dict[str, Script] = {}
    rules = replace(game.rules, hands=(), usual_setup=None)  # those are about the real players
    for cards in tables:
        players = [Player(name=str(n), role=c.role, team=c.team, modifiers=c.modifiers) for n, c in enumerate(cards)]
        table = replace(game, rules=rules, players=tuple(players), events=(), seed=None, setup=None)
        for card, seat in zip(cards, table.state.seats, strict=True):
            if card.code not in samples:
                view = pm_view(table, seat, {}) | {"sample": True, "conditions": conditions_of(game)}
                samples[card.code] = mechanics_of(game).role_pm(table, seat, Script("role-pm", view))
    return [samples[code] for code in sorted(samples)]
