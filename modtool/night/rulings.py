"""The moderator's own lines in the actions file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from modtool.errors import ModtoolError, did_you_mean
from modtool.game.model import Game
from modtool.night.cast import Action, Actor, Cast
from modtool.night.entries import Entry, sure_seat
from modtool.night.orders import ability_named
from modtool.roles.catalogue import Ability

KINDS = ("force", "cancel", "allow", "kill", "save", "first", "result", "tell")
_OPPOSITES = ({"force", "cancel"}, {"kill", "save"})


@dataclass(frozen=True)
class Ruling:
    kind: str
    actor: Actor
    line: int
    ability: Ability | None = None  # None for all of the player's
    words: str = ""

    def covers(self, actor: Actor, ability: Ability | None = None) -> bool:
        return actor is self.actor and (None in (ability, self.ability) or ability == self.ability)

    def __str__(self) -> str:
        about = f"{self.kind} {self.actor.name}" + (f" {self.ability.verb}" if self.ability else "")
        return about + (f": {self.words}" if self.words else "")


@dataclass(frozen=True)
class Rulings:
    all: tuple[Ruling, ...] = ()

    def on(self, kind: str, subject: Actor | Action) -> Ruling | None:
        actor, ability = (subject.actor, subject.ability) if isinstance(subject, Action) else (subject, None)
        return next((ruling for ruling in reversed(self.of(kind)) if ruling.covers(actor, ability)), None)

    def of(self, kind: str) -> list[Ruling]:
        return [ruling for ruling in self.all if ruling.kind == kind]

    def seats(self, kind: str) -> set[str]:
        """The keys of those whom such a ruling names."""
        return {ruling.actor.seat.key for ruling in self.of(kind)}


def read_rulings(
    entries: list[Entry], cast: Cast, game: Game, kinds: Sequence[str] = KINDS
) -> tuple[Rulings, list[str]]:
    """The rulings, and a question for each that cannot be followed: none may be passed over."""
    rulings: list[Ruling] = []
    questions = []
    for entry in (entry for entry in entries if entry.by_moderator):
        try:
            ruling = _ruling(entry, cast, game, kinds)
            for other in rulings:
                if {ruling.kind, other.kind} in _OPPOSITES and other.covers(ruling.actor, ruling.ability):
                    raise ModtoolError(f"it contradicts line {other.line}")
            rulings.append(ruling)
        except ModtoolError as error:
            questions.append(f"The ruling on line {entry.line} cannot be followed: {error}. Correct it or remove it.")
    return Rulings(tuple(rulings)), questions


def _ruling(entry: Entry, cast: Cast, game: Game, kinds: Sequence[str]) -> Ruling:
    if entry.problem:
        raise ModtoolError(entry.problem)
    typed, rest = [*re.split(r"[\s,:]+", entry.text, maxsplit=1), ""][:2]
    kind = typed.casefold().removesuffix("s")
    if kind not in kinds:
        advice = did_you_mean(typed, kinds).removesuffix("?")
        known = f'"{typed}" is not among this game\'s rulings: {", ".join(kinds)}'
        raise ModtoolError(known + (f" ({advice.strip()}?)" if advice else ""))
    if kind in ("result", "tell"):
        actor, words = _name_and_words(rest, kind, cast, game)
        return Ruling(kind, actor, entry.line, words=words)
    if kind in ("force", "cancel", "allow"):
        for gap in list(re.finditer(r"(?:['’]s|,)? ", rest))[:12]:
            try:
                actor = _living(rest[: gap.start()], cast, game)
            except ModtoolError:
                continue
            if ability := ability_named(rest[gap.end() :], actor):
                return Ruling(kind, actor, entry.line, ability)
    return Ruling(kind, _living(rest, cast, game), entry.line)


def _name_and_words(text: str, kind: str, cast: Cast, game: Game) -> tuple[Actor, str]:
    whole = [a.name for a in cast.values() if text.casefold().startswith(f"{a.name.casefold()}:")]
    end = max(map(len, whole), default=text.find(":"))
    if end < 0 or not text[end + 1 :].strip():
        raise ModtoolError(f'write it as "{kind} NAME: your words"')
    return _living(text[:end], cast, game), text[end + 1 :].strip()


def _living(typed: str, cast: Cast, game: Game) -> Actor:
    seat = sure_seat(typed, game)
    if not seat.alive:
        raise ModtoolError(f"{seat.name} is dead")
    return cast[seat.key]
