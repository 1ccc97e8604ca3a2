"""The table at one moment of the game."""

import unicodedata
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal

from modtool.errors import ModtoolError, did_you_mean

NO_LYNCH = "NO LYNCH"


@lru_cache(maxsize=4096)
def same_name(name: str) -> str:
    """Forums tell user names apart by more than case, but no less than accents."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True)
class Seat:
    key: str  # the roster's name for the seat; it outlasts replacements, so state refers to seats by it
    name: str  # who holds it now
    formerly: tuple[str, ...] = ()  # earlier holders whose handover is not recorded: their posts still count
    replaced: tuple[str, ...] = ()  # earlier holders who have handed over
    aliases: tuple[str, ...] = ()
    vote_weight: int = 1
    role: str | None = None
    team: str | None = None
    modifiers: tuple[str, ...] = ()
    partner: str | None = None  # a seat's key
    email: str | None = None
    alive: bool = True
    cannot_vote: tuple[str, ...] = ()  # keys of the seats that this one may not vote for today

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.formerly, *self.replaced)

    @property
    def hated(self) -> int:
        return self.modifiers.count("hated")

    @property
    def loved(self) -> int:
        return self.modifiers.count("loved")


@dataclass(frozen=True)
class State:
    seats: tuple[Seat, ...]
    phase: Literal["setup", "day", "night", "over"] = "setup"
    number: int = 0
    deadline: datetime | None = None
    done: tuple[str, ...] = ()  # keys of the seats that have confirmed this phase
    surrendered: tuple[str, ...] = ()
    ended: bool = False  # the phase's result is committed and the next phase has not begun

    @property
    def living(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.seats if seat.alive)

    @property
    def all_done(self) -> bool:
        return bool(self.done) and all(seat.key in self.done for seat in self.living)

    def __getitem__(self, key: str) -> Seat:
        return next(seat for seat in self.seats if seat.key == key)

    def seat_named(self, name: str) -> Seat:
        """The seat of a full name or an alias. Someone who died and then replaced in means the living seat."""
        wanted = same_name(name)
        seats = sorted(self.seats, key=lambda seat: not seat.alive)
        for names_of in (lambda s: (s.name,), lambda s: s.names, lambda s: s.aliases):
            for seat in seats:
                if wanted in map(same_name, names_of(seat)):
                    return seat
        advice = did_you_mean(name, (known for seat in seats for known in seat.names))
        raise ModtoolError(f'"{name}" is not a player.{advice or " Use a name from the roster."}')

    def living_seat(self, name: str) -> Seat:
        seat = self.seat_named(name)
        if not seat.alive:
            raise ModtoolError(f"{seat.name} is already dead.")
        return seat

    def changed(self, seat: Seat, **changes: Any) -> "State":
        return replace(self, seats=tuple(replace(s, **changes) if s.key == seat.key else s for s in self.seats))
