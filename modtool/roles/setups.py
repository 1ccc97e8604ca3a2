"""Setups: the shipped open ones, the mixes that size themselves to the roster, and those typed as a list of roles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any

from modtool.errors import ModtoolError, did_you_mean
from modtool.game.custom_roles import CustomRole
from modtool.game.events.deal import Deal, setting_values
from modtool.game.model import Game, once_per_game
from modtool.game.reader import MAX_PLAYERS
from modtool.notes import fix
from modtool.roles.cards import Card, card_of
from modtool.roles.definitions import first_called, load_shipped, shipped_tables, squeezed, titled
from modtool.roles.typed_roles import LocalWords, local_words, parse_card

MAX_SETUP = 10_000
MAX_VARIANTS = 100

_USUAL = LocalWords()
_FILE = "setups.toml"
_AFTER_MIX = re.compile("[,;+]")
_BETWEEN_ROLES = re.compile(r"[,;+\n](?![^()]{0,500}\))")  # not inside "JOAT (cop, doctor)"
_LIST_OF_ROLES = re.compile(r"[,;+\n|]|^\s*\d")
_HAND = re.compile(r"(.{1,200})[:=] ?([1-9])")
# In "2 shot vigilante" the number belongs to the modifier.
_COUNT_BEFORE = re.compile(r"(\d{1,6}) ?[x×*]? (?!shot\b)(.+)", re.IGNORECASE)
_COUNT_AFTER = re.compile(r"(.+) \(?[x×] ?(\d{1,6})\)?", re.IGNORECASE)
MAX_MIX_PLAYERS = 50
EXAMPLE_PLAYERS = 9  # for showing a mix where there is no roster


@dataclass(frozen=True, kw_only=True)
class Setup:
    name: str  # a shipped setup's name, or the text that was typed
    title: str | None = None  # only shipped setups have one
    variants: tuple[tuple[Card, ...], ...]  # one is drawn; all are of one size
    spare: int = 0  # how many cards are dealt to nobody
    settings: tuple[str, ...] = ()  # lines of [rules]
    town_wins_with_mafia_left: int = 0  # the town wins once only this many mafia are left
    town_wins_on_lynch_of: str | None = None  # a role; any other death of theirs wins nothing
    lynched_townie_shoots_on_day: int | None = None  # before any win is checked
    fits_roster: bool = False  # it is a mix, for any number of players
    about: str | None = None  # in place of a list of the variants

    @property
    def players(self) -> int:
        return len(self.variants[0]) - self.spare

    @property
    def cards(self) -> set[Card]:
        """Those of every variant."""
        return {card for cards in self.variants for card in cards}

    @property
    def codes(self) -> tuple[tuple[str, ...], ...]:
        """The codes of each variant's cards. They are sorted, so that the order of typing changes nothing."""
        return tuple(tuple(sorted(card.code for card in cards)) for cards in self.variants)

    @property
    def rule_values(self) -> dict[str, Any]:
        return setting_values(self.settings)


@cache
def _shipped_setup(name: str) -> Setup:
    table = {"title": titled(name), **shipped_tables(_FILE)[name]}
    always = _cards(table.pop("roles"), ())
    variants = tuple(always + _cards(more, ()) for more in table.pop("variants", [""]))
    return Setup(name=name, variants=variants, settings=tuple(table.pop("settings", ())), **table)


def shipped_setups() -> list[Setup]:
    return [_shipped_setup(name) for name in shipped_tables(_FILE)]


def find_setup(name: str) -> Setup | None:
    return next((_shipped_setup(known) for known in shipped_tables(_FILE) if squeezed(known) == squeezed(name)), None)


def parse_setup(text: str, own: Sequence[CustomRole] = (), players: int = 0, local: LocalWords = _USUAL) -> Setup:
    """A shipped setup's name, or roles: `2 goon, cop, 6 vanilla-townie`, with `|` between variants.

    A mix is sized to `players`, and may be followed by more roles: `village + psychic`.
    """
    if len(text) > MAX_SETUP or text.count("|") >= MAX_VARIANTS:
        raise ModtoolError(f"A setup has at most {MAX_SETUP:,} characters and {MAX_VARIANTS} variants.")
    if shipped := find_setup(text):
        return shipped
    first, *extras = _AFTER_MIX.split(text, maxsplit=1)
    if mix := first_called(first, mixes().values()):
        added = _cards("".join(extras), own, local)
        about = mix.about and mix.about + "".join(f" Also: {card.typed}." for card in added)
        tables = mix.variants(players or EXAMPLE_PLAYERS, added)
        return Setup(name=text.strip(), title=titled(mix.name), variants=tables, about=about, fits_roster=True)
    if not _LIST_OF_ROLES.search(text):
        advice = did_you_mean(text, [*shipped_tables(_FILE), *mixes()])
        advice = advice or ' You can also list roles: "2 goon, cop, 6 townie".'
        raise ModtoolError(f'There is no setup "{text[:60]}".{advice}', fix("List the setups", "setups"))
    variants = tuple(_cards(part, own, local.in_setup(text)) for part in text.split("|"))
    sizes = sorted({len(cards) for cards in variants})
    if len(sizes) > 1:
        raise ModtoolError(f"The setup's variants have {sizes[0]} and {sizes[-1]} roles. Give each the same number.")
    if not variants[0]:
        raise ModtoolError('The setup has no roles. List them like this: "2 goon, cop, 6 townie".')
    return Setup(name=text.strip(), variants=variants)


def _cards(text: str, own: Sequence[CustomRole], local: LocalWords = _USUAL) -> tuple[Card, ...]:
    cards: list[Card] = []
    for item in filter(None, (" ".join(part.split()).strip(".") for part in _BETWEEN_ROLES.split(text))):
        count, item = "1", item.removeprefix("and ")
        if found := _COUNT_BEFORE.fullmatch(item):
            count, item = found.groups()
        elif found := _COUNT_AFTER.fullmatch(item):
            item, count = found.groups()
        if len(cards) + int(count) > MAX_PLAYERS:
            raise ModtoolError(f"The setup has more than {MAX_PLAYERS} roles, which is the limit.")
        cards += [parse_card(item, own, local)] * int(count)
    return tuple(cards)


def hand_sizes(game: Game) -> dict[str, int]:
    """How many cards each seat is dealt, by its key."""
    sizes = {player.name: game.rules.hand_size for player in game.players}
    for entry in game.rules.hands:
        found = _HAND.fullmatch(entry)
        if not found:
            raise ModtoolError(f'hands: write "{entry[:60]}" like "Ann: 2", with 1 to 9 cards.')
        sizes[game.first_seat_of(found[1]).key] = int(found[2])
    return sizes


def setup_for(game: Game, text: str) -> Setup:
    """The typed setup at this game's table, which may have more cards than players."""
    seats = len(game.players)
    spare = game.rules.center_cards + (sum(hand_sizes(game).values()) - seats if seats else 0)
    return replace(parse_setup(text, game.roles, seats and seats + spare, local_words(game)), spare=spare)


def last_deal(game: Game) -> Deal | None:
    return next(reversed(game.events_of(Deal)), None)


def variant_codes(deal: Deal) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(code.strip() for code in variant.split(",")) for variant in deal.variants)


@once_per_game
def setup_of(game: Game) -> Setup | None:
    """The setup that was dealt, else the one that the game file names."""
    if deal := last_deal(game):
        variants = tuple(tuple(map(card_of, codes)) for codes in variant_codes(deal))
        setup = find_setup(deal.setup) or Setup(name=deal.setup, variants=variants)
        if first_called(_AFTER_MIX.split(deal.setup)[0], mixes().values()):
            setup = parse_setup(deal.setup, game.roles, len(deal.seats) + len(deal.spare), LocalWords(game.teams))
        return replace(setup, variants=variants, spare=len(deal.spare), settings=deal.settings)
    text = game.setup or game.rules.usual_setup
    return setup_for(game, text) if text else None


@dataclass(frozen=True)
class Part:
    role: str
    from_players: int = 0
    one_in: int | None = None  # one for every so many players, and at least one
    up_to_one_in: int | None = None  # the number is drawn, up to this share
    maybe: bool = False  # there as often as not

    def counts(self, players: int) -> range:
        if players < self.from_players:
            return range(1)
        least = max(1, players // self.one_in) if self.one_in else 1
        most = max(least, players // self.up_to_one_in) if self.up_to_one_in else least
        return range(0 if self.maybe else least, most + 1)


@dataclass(frozen=True)
class Mix:
    name: str
    fill: str
    parts: tuple[Part, ...]
    about: str | None = None

    def variants(self, players: int, extras: Sequence[Card] = ()) -> tuple[tuple[Card, ...], ...]:
        """Every way to fill the table. `extras` take the seats of the `fill` role."""
        if players > MAX_MIX_PLAYERS:
            raise ModtoolError(f"The setup {self.name} is for up to {MAX_MIX_PLAYERS} players. List the roles instead.")
        fill = parse_card(self.fill, ())
        choices = [[(parse_card(part.role, ()),) * count for count in part.counts(players)] for part in self.parts]
        tables = [sum(chosen, tuple(extras)) for chosen in product(*choices)]
        if (needed := max(map(len, tables))) > players:
            raise ModtoolError(f"That setup needs {needed} players or more, but the roster has {players}.")
        return tuple(cards + (fill,) * (players - len(cards)) for cards in tables)


@cache
def mixes() -> dict[str, Mix]:
    return load_shipped("mixes.toml", Mix)
