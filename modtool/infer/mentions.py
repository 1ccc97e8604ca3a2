"""Finds people's names in a moderator's lines."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from modtool.game.state import Seat, same_name
from modtool.posts import grouped
from modtool.votes.names import Match, fold, match_name

NAME = "\0"  # stands for a name in a masked line; no post's text holds one
MAX_NAME_WORDS = 8

_WORD = re.compile(r"[^\W_]+")
_BETWEEN_NAMES = re.compile(r"[,;:()|]| - ")


@dataclass(frozen=True)
class MaskedLine:
    """A line with NAME in place of each name that is written in full."""

    text: str
    names: tuple[str, ...]


class People:
    """The names to look for. Each is reported by its seat's key."""

    def __init__(self, seats: Iterable[Seat]) -> None:
        self._seats = {seat.key: seat for seat in sorted(seats, key=lambda seat: not seat.alive)}
        names = ((name, seat.key) for seat in self._seats.values() for name in seat.all_names)
        self._spelled = grouped((fold(name), (name, key)) for name, key in names)
        self._starts = {folded[:size] for folded in self._spelled for size in range(1, len(folded) + 1)}
        self.mask, self._matched = cache(self._mask), cache(self._match)

    @classmethod
    def named(cls, names: Iterable[str]) -> "People":
        return cls(Seat(key=name, name=name) for name in names)

    def __contains__(self, key: str) -> bool:
        return key in self._seats

    @property
    def keys(self) -> Collection[str]:
        return self._seats.keys()

    def _mask(self, line: str) -> MaskedLine:
        words = list(_WORD.finditer(line))
        pieces, names, place, index = [], [], 0, 0
        while index < len(words):
            size, key = self._longest(line, words[index : index + MAX_NAME_WORDS])
            if key:
                pieces.append(line[place : words[index].start()])
                names.append(key)
                place = words[index + size - 1].end()
            index += size
        return MaskedLine(NAME.join([*pieces, line[place:]]), tuple(names))

    def _match(self, typed: str, among: frozenset[str]) -> Match:
        return match_name(typed, [self._seats[key] for key in sorted(among)])

    def meant(self, typed: str, among: Iterable[str], *, surely: bool = False) -> str | None:
        """Who a shortened or misspelt name stands for, if just one of these.

        The best guess will do in a count, where each entry is some player's name. A word in prose may be no name at
        all, and a wrong guess there kills or replaces someone, so it must fit `surely`.
        """
        match = self._matched(typed, frozenset(among))
        return match.seat.key if match.seat and (match.sure or not surely) else None

    def _longest(self, line: str, words: Sequence[re.Match[str]]) -> tuple[int, str | None]:
        best: tuple[int, str | None] = (1, None)
        folded = ""
        for size, word in enumerate(words, 1):
            folded += fold(word[0])
            if folded not in self._starts:
                break
            written = line[words[0].start() : word.end()]
            options = self._spelled.get(folded, [])
            exact = [key for name, key in options if same_name(written) in same_name(name)]
            if exact or (options and not _BETWEEN_NAMES.search(written)):
                best = (size, exact[0] if exact else options[0][1])
        return best
