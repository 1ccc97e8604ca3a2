"""One page for whoever reviews a setup. It is made at invented tables, so it holds no seed, deal or chat link."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from modtool.app.core.house_rules import house_rules
from modtool.app.core.open_game import OpenGame
from modtool.errors import ModtoolError
from modtool.files import read_bytes, write_file
from modtool.game.model import Game, Player
from modtool.notes import Note, fix, info
from modtool.phrasebook import phrase
from modtool.render.opening import is_open, opening_post
from modtool.render.pairs import PairView, card_title, pair_view
from modtool.render.role_pm import render_private, role_script
from modtool.roles.cards import Card
from modtool.roles.deal import make_deal, setup_doubts
from modtool.roles.seats import day_abilities, role_of, team_of
from modtool.roles.setups import Setup, last_deal, setup_of
from modtool.schema import as_value

MAX_PAIRS = 600
MAX_PAGE_BYTES = 20_000_000
_MARK = b'<meta name="generator" content="modtool review">'
_DEALS = 30  # of one variant, until each card has been in a seat: some may be dealt to nobody


def review_page(opened: OpenGame) -> str:
    game, setup = _undealt(opened)
    plain, variants = opened.renderer("text"), setup.variants if setup else (_written_cards(game),)
    cards = sorted({card for cards in variants for card in cards}, key=lambda card: card.code)
    pairs = _pairs(variants) if game.rules.nights and game.rules.mechanics == "standard" else []
    views: list[PairView] = [pair_view(game, *pair, plain) for pair in pairs[:MAX_PAIRS]]
    role_pms: dict[tuple[Card, str], tuple[str, str]] = {}
    for table in _tables(game, setup) if setup else [game]:
        for seat, card in zip(table.state.seats, _written_cards(table), strict=True):
            script = role_script(table, seat, {})
            key = card, repr(script.view.get("character"))
            role_pms.setdefault(key, (card_title(game, card), render_private(script, plain).strip()))
    changed = (rule.key for rule in house_rules(game.rules) if rule.is_changed and rule.key != "entry_code")
    return plain.page(
        "review",
        title=game.title,
        setup=setup and setup.title,
        is_open=is_open(game),
        spare=setup.spare if setup else 0,
        variants=[sorted(Counter(card_title(game, card) for card in cards).items()) for cards in variants],
        doubts=[str(doubt) for doubt in setup_doubts(game, setup)] if setup else [],
        preset=game.rules.preset,
        settings=[(key, as_value(getattr(game.rules, key))) for key in changed],
        opening=opening_post(game, plain).strip(),
        role_pms=sorted(role_pms.values(), key=lambda pm: pm[0]),
        has_own_nights=game.rules.mechanics != "standard",
        has_nights=game.rules.nights,
        pairs=views,
        pairs_left_out=len(pairs) - len(views),
        by_day=[card_title(game, card) for card in cards if day_abilities(game, card.seat())],
        by_hand=[card_title(game, card) for card in cards if (role := role_of(game, card.seat())) and role.manual],
    )


def write_review(opened: OpenGame, out: Path | None = None) -> Note:
    path = out or opened.path.with_name("review.html")
    if path.exists() and _MARK not in read_bytes(path, MAX_PAGE_BYTES)[:2000]:
        raise ModtoolError(f"{path} exists, and modtool did not write it as a review. Choose another file.")
    write_file(path, review_page(opened).encode(errors="replace"))
    return info("setup.wrote-review", file=path)


def _undealt(opened: OpenGame) -> tuple[Game, Setup | None]:
    """The game with a full table and its setup's rules, and nothing that has happened. No setup for roles by hand."""
    game, setup = opened.game, setup_of(opened.game)
    if game.players and not last_deal(game) and all(player.role for player in game.players):
        setup = None
    elif setup is None:
        raise ModtoolError(phrase("setup.nothing-to-review"), fix("See the setups", "setups"))
    elif not last_deal(game):
        game, setup = _at_a_full_table(opened, setup)
    seedless = replace(game, seed=None, events=(), rules=replace(game.rules, chats=()))
    return replace(seedless, setup=setup.name if setup else None), setup


def _at_a_full_table(opened: OpenGame, setup: Setup) -> tuple[Game, Setup | None]:
    """The rules in force depend on the setup that is dealt, and on how many play."""
    game = opened.game
    size = max(setup.players, game.rules.min_players or 0) if setup.fits_roster else setup.players
    names = (f"Player {place}" for place in range(len(game.players) + 1, size + 1))
    players = [Player(name=name) for name in names]
    full = opened.ledger.preview(players) if players else game
    setup = setup_of(full) or setup
    return opened.ledger.preview([*players, make_deal(full, setup, "a review")]), setup


def _tables(game: Game, setup: Setup) -> Iterator[Game]:
    """Invented deals of each variant. A seat that the moderator has fixed is dealt like any other."""
    free = tuple(replace(one, role=None, team=None, modifiers=()) for one in game.players)
    for cards in setup.variants:
        unseen = set(cards)
        for number in range(_DEALS):
            table = replace(game, players=free, seed=f"review {number}")
            table = replace(table, events=(make_deal(table, replace(setup, variants=(cards,)), table.seed or ""),))
            yield table
            if not (unseen := unseen - set(_written_cards(table))):
                break


def _written_cards(game: Game) -> tuple[Card, ...]:
    return tuple(
        Card(team_of(game, seat) or "", role.name if (role := role_of(game, seat)) else "", seat.modifiers)
        for seat in game.state.seats
    )


def _pairs(variants: Sequence[Sequence[Card]]) -> list[tuple[Card, Card]]:
    """The pairs that can be in one game."""
    ordered = (sorted(cards, key=lambda card: card.code) for cards in variants)
    pairs = {pair for cards in ordered for pair in combinations(cards, 2)}
    return sorted(pairs, key=lambda pair: (pair[0].code, pair[1].code))
