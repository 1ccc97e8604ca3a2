"""The table at one moment of the game."""

import unicodedata
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any, Literal

from modtool.errors import ModtoolError, did_you_mean

NO_LYNCH = "NO LYNCH"
END_DAY, EXTEND = MOTIONS = ("END DAY", "EXTEND")
NOT_PLAYERS = (NO_LYNCH, *MOTIONS)  # what else a vote can be for


@lru_cache(maxsize=4096)
def same_name(name: str) -> str:
    """The form in which names are compared: case and spacing do not count, but accents do."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True)
class HeldMark:
    name: str
    kills_on: int | None = None  # a night's number
    gives: str | None = None  # a role, whose ability the holder may use once


@dataclass(frozen=True)
class Spelling:
    """A name that players may type, and the name that it stands for."""

    typed: str
    means: str


@dataclass(frozen=True)
class Seat:
    key: str  # the roster's name for the seat; it outlasts replacements, so state refers to seats by it
    name: str  # who holds it now
    formerly: tuple[str, ...] = ()  # earlier holders whose handover is not recorded: their posts still count
    replaced: tuple[str, ...] = ()  # earlier holders who have handed over
    handover: int = 0  # which of the game's replacements brought its holder in
    aliases: tuple[str, ...] = ()
    new_spellings: tuple[Spelling, ...] = ()  # the whole game's: a new name follows its player, and not the seat
    vote_weight: int = 1
    role: str | None = None
    team: str | None = None
    modifiers: tuple[str, ...] = ()
    partner: str | None = None  # a seat's key
    target: str | None = None  # the key of the seat that a lyncher wants voted out
    email: str | None = None
    alive: bool = True
    cannot_vote: tuple[str, ...] = ()  # keys of the seats that this one may not vote for today
    marks: tuple[HeldMark, ...] = ()  # oldest first

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.formerly, *self.replaced)

    @cached_property
    def spellings(self) -> tuple[Spelling, ...]:
        """Each holder's name, each alias, and what the forum now calls each holder."""
        new = (
            Spelling(one.typed, name)
            for one in self.new_spellings
            for name in self.names
            if same_name(name) == same_name(one.means)
        )
        return (*(Spelling(name, name) for name in (*self.names, *self.aliases)), *new)

    @cached_property
    def all_names(self) -> tuple[str, ...]:
        return tuple(one.typed for one in self.spellings)

    @property
    def present_names(self) -> tuple[str, ...]:
        """Its names, without those of earlier holders."""
        return tuple(one.typed for one in self.spellings if one.means in (self.name, *self.aliases))

    def is_called(self, name: str) -> bool:
        return same_name(name) in self.known_as

    @cached_property
    def known_as(self) -> frozenset[str]:
        """The `same_name` of all its names."""
        return frozenset(map(same_name, self.all_names))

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
    emails: tuple[tuple[str, str], ...] = ()  # each name and address that was recorded, oldest first
    ended: bool = False  # the phase's result is committed and the next phase has not begun

    @property
    def living(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.seats if seat.alive)

    @property
    def has_roles(self) -> bool:
        """False in a game whose roles are kept elsewhere, or are yet to be dealt."""
        return any(seat.role for seat in self.seats)

    @property
    def takes_night_actions(self) -> bool:
        return self.phase == "night" and not self.ended and self.has_roles

    @cached_property
    def seats_by_key(self) -> dict[str, Seat]:
        return {seat.key: seat for seat in self.seats}

    @cached_property
    def seats_by_holder(self) -> dict[str, list[Seat]]:
        """The seats that each author's posts count for, by the author's `same_name`."""
        found: dict[str, list[Seat]] = {}
        for seat in self.seats:
            for name in (seat.name, *seat.formerly):
                found.setdefault(same_name(name), []).append(seat)
        return found

    @cached_property
    def _seats_known_as(self) -> dict[str, list[Seat]]:
        found: dict[str, list[Seat]] = {}
        for seat in sorted(self.seats, key=_latest_first):
            for name in seat.known_as:
                found.setdefault(name, []).append(seat)
        return found

    @cached_property
    def one_of_each_role(self) -> tuple[Seat, ...]:
        """A seat for each role and team that is dealt."""
        return tuple({(seat.role, seat.team): seat for seat in self.seats}.values())

    @cached_property
    def shared_seats(self) -> tuple[Seat, ...]:
        """The seats that have changed hands with no record of when."""
        return tuple(seat for seat in self.seats if seat.formerly)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every name and alias of every seat, with single spaces."""
        return tuple(" ".join(name.split()) for seat in self.seats for name in seat.all_names)

    @cached_property
    def known_names(self) -> frozenset[str]:
        """The `same_name` of every name and alias."""
        return frozenset(map(same_name, self.names))

    @property
    def all_done(self) -> bool:
        return bool(self.done) and all(seat.key in self.done for seat in self.living)

    def __getitem__(self, key: str) -> Seat:
        return self.seats_by_key[key]

    def seat_named(self, name: str) -> Seat:
        """The seat of a full name or an alias. Someone who died and then replaced in means their latest seat."""
        wanted = same_name(name)
        seats = self._seats_known_as.get(wanted, [])
        for names_of in (lambda s: (s.name,), lambda s: s.names, lambda s: s.present_names, lambda s: s.all_names):
            found = [seat for seat in seats if wanted in map(same_name, names_of(seat))]
            if len(found) > 1 and found[1].alive and not any(wanted in map(same_name, s.names) for s in found):
                raise ModtoolError(f'"{name}" could be {found[0].name} or {found[1].name}. Use a name from the roster.')
            if found:
                return found[0]
        advice = did_you_mean(name, (known for seat in self.seats for known in seat.names))
        raise ModtoolError(f'"{name}" is not a player.{advice or " Use a name from the roster."}')

    def seat_held_by(self, name: str) -> Seat | None:
        """The seat whose present holder has exactly this name. For someone who died and replaced in, the latest."""
        wanted = same_name(name)
        return next((seat for seat in self._seats_known_as.get(wanted, ()) if same_name(seat.name) == wanted), None)

    def living_seat(self, name: str) -> Seat:
        seat = self.seat_named(name)
        if not seat.alive:
            raise ModtoolError(f"{seat.name} is already dead.")
        return seat

    def changed(self, seat: Seat, **changes: Any) -> "State":
        return replace(self, seats=tuple(replace(s, **changes) if s.key == seat.key else s for s in self.seats))


def _latest_first(seat: Seat) -> tuple[bool, int]:
    return not seat.alive, -seat.handover
