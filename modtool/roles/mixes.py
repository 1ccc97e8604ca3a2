"""Setups that size themselves to the roster."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from modtool.errors import ModtoolError
from modtool.roles.cards import Card
from modtool.roles.definitions import shipped_tables, squeezed
from modtool.roles.typed_roles import parse_card

MAX_MIX_PLAYERS = 50
EXAMPLE_PLAYERS = 9  # for showing a mix where there is no roster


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
    return {
        name: Mix(name, table["fill"], tuple(Part(**part) for part in table["parts"]), table.get("about"))
        for name, table in shipped_tables("mixes.toml").items()
    }


def find_mix(name: str) -> Mix | None:
    return next((mix for mix in mixes().values() if squeezed(mix.name) == squeezed(name)), None)
