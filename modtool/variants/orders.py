"""The words of a line in an actions file, for games whose verbs are their own."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.entries import Entry, sure_seat
from modtool.night.rulings import Rulings
from modtool.night.submissions import Verdict

NOTHING = "nothing"
_NOTHING = ("no action", "nothing", "nobody", "no one", "none", "pass", "passes", "skip", "idle")
_FILLERS = "and|then|at|with|to|on|of|for|the|my|own|i|will|do|does|please|cards?|guns?|bullets?|players?"
_GAP = rf"['’]s(?!\w)|(?<!\w)(?:{_FILLERS})(?!\w)|[,;:&+.#!()]"

Word = Seat | str | int


class Disallowed(ModtoolError):
    """The refusal of a line that is clear, but late or against the rules."""


@dataclass
class Verdicts:
    """What became of each line."""

    by_line: dict[int, Verdict] = field(default_factory=dict)
    _unread: list[Entry] = field(default_factory=list)

    def refuse(self, entry: Entry, refusal: ModtoolError) -> None:
        self.give(entry, "refused", str(refusal))
        if not isinstance(refusal, Disallowed):
            self._unread.append(entry)

    def questions(self, entries: Sequence[Entry], anyone_silent: bool) -> Iterator[str]:
        """A line that could not be read may be a change of mind, so it must not pass for silence."""
        last = {entry.seat.key: entry for entry in entries if entry.seat}
        for entry in self._unread:
            if last[entry.seat.key] is entry if entry.seat else anyone_silent:
                yield f"Line {entry.line} is not clear, and could change the night. Correct it or remove it."

    def give(self, entry: Entry, status: Literal["counted", "replaced", "refused"], reason: str = "") -> None:
        self.by_line[entry.line] = Verdict(entry.line, entry.typed, status, reason)

    def count(self, entry: Entry, replacing: Iterable[Entry]) -> None:
        for earlier in replacing:
            self.give(earlier, "replaced", f"it is replaced by line {entry.line}")
        self.give(entry, "counted")

    def in_order(self) -> tuple[Verdict, ...]:
        return tuple(self.by_line[line] for line in sorted(self.by_line))


def sender(entry: Entry, game: Game, rulings: Rulings) -> Seat:
    """Raises where the line cannot count, whatever it says."""
    if entry.problem or entry.seat is None:
        raise ModtoolError(entry.problem)
    if not entry.seat.alive:
        raise Disallowed(f"{entry.seat.name} is dead")
    is_late = entry.time and game.state.deadline and entry.time > game.state.deadline
    if is_late and entry.seat.key not in rulings.seats("allow"):
        raise Disallowed(f'it was sent after the deadline. To accept it, add "mod: allow {entry.seat.name}"')
    return entry.seat


def words_of(text: str, game: Game, vocabulary: Mapping[str, Iterable[str]]) -> list[Word]:
    """Players, numbers and the vocabulary's keys, in order. Any other word must be a sure nickname."""
    keys = {spelling: key for key, spellings in {**vocabulary, NOTHING: _NOTHING}.items() for spelling in spellings}
    names = {" ".join(name.split()) for seat in game.state.seats for name in (seat.name, *seat.aliases)}
    known = "|".join(map(re.escape, sorted({*keys, *names}, key=len, reverse=True)))
    pattern = rf"(?<!\w)(?P<known>{known})(?!\w)|(?<!\w)(?P<number>\d{{1,3}})(?!\w)|{_GAP}|$"
    text, end = " ".join(text.split()), 0
    words: list[Word] = []
    for found in re.finditer(pattern, text, re.IGNORECASE):
        if nickname := text[end : found.start()].strip(" -–@\"'"):
            words.append(sure_seat(nickname, game))
        end, typed = found.end(), (found["known"] or "").casefold()
        # A player may be called Fire or Rob: that is the verb only where the verb stands.
        if typed in keys and not (words and typed in map(str.casefold, names)):
            words.append(keys[typed])
        elif typed:
            words.append(sure_seat(found["known"], game))
        elif found["number"]:
            words.append(int(found["number"]))
    return words
