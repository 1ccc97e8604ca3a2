"""The moderator's own lines in the actions file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.night.actors import Action, Actor, Actors
from modtool.night.orders import ability_named
from modtool.notes import Note, question
from modtool.roles.seats import Ability
from modtool.submissions.quoted_text import unquoted_if_needed
from modtool.submissions.submission import Submission, seat_if_sure, sure_seat
from modtool.submissions.verdicts import withdrawing

KINDS = ("force", "cancel", "allow", "kill", "save", "first", "result", "tell")
_OPPOSITES = ({"force", "cancel"}, {"kill", "save"})


@dataclass(frozen=True)
class NightRuling:
    kind: str
    actor: Actor
    submission: Submission
    ability: Ability | None = None  # None for all of the player's
    words: str = ""

    def covers(self, actor: Actor, ability: Ability | None = None) -> bool:
        return actor is self.actor and (None in (ability, self.ability) or ability == self.ability)

    def __str__(self) -> str:
        about = f"{self.kind} {self.actor.name}" + (f" {self.ability.verb}" if self.ability else "")
        return about + (f": {self.words}" if self.words else "")


@dataclass(frozen=True)
class Rulings:
    all: tuple[NightRuling, ...] = ()

    def on(self, kind: str, subject: Actor | Action) -> NightRuling | None:
        actor, ability = (subject.actor, subject.ability) if isinstance(subject, Action) else (subject, None)
        return next((ruling for ruling in reversed(self.of(kind)) if ruling.covers(actor, ability)), None)

    def of(self, kind: str) -> list[NightRuling]:
        return [ruling for ruling in self.all if ruling.kind == kind]

    def seats(self, kind: str) -> set[str]:
        """The keys of those whom such a ruling names."""
        return {ruling.actor.seat.key for ruling in self.of(kind)}


def read_rulings(
    submissions: list[Submission], actors: Actors, game: Game, kinds: Sequence[str]
) -> tuple[Rulings, list[Note]]:
    """The rulings, and a question for each that cannot be followed: none may be passed over."""
    rulings: list[NightRuling] = []
    questions = []
    for submission in (submission for submission in submissions if submission.by_moderator):
        try:
            ruling = _ruling(submission, actors, game, kinds)
            for other in rulings:
                if {ruling.kind, other.kind} in _OPPOSITES and other.covers(ruling.actor, ruling.ability):
                    raise ModtoolError(f"it contradicts {other.submission.origin}", withdrawing(other.submission))
            rulings.append(ruling)
        except ModtoolError as error:
            fixes = (withdrawing(submission), *error.fixes)
            questions.append(question("night.bad-ruling", *fixes, origin=str(submission.origin), reason=error.message))
    return Rulings(tuple(rulings)), questions


def _ruling(submission: Submission, actors: Actors, game: Game, kinds: Sequence[str]) -> NightRuling:
    if submission.problem:
        raise ModtoolError(submission.problem)
    typed, _, rest = re.sub(r"[\s,:]+", " ", submission.text, count=1).partition(" ")
    kind = typed.casefold().removesuffix("s")
    if kind not in kinds:
        close = get_close_matches(typed[:100].casefold(), kinds, n=1)
        known = f'"{typed}" is not among this game\'s rulings: {", ".join(kinds)}'
        raise ModtoolError(f'{known} (Did you mean "{close[0]}"?)' if close else known)
    if kind in ("result", "tell"):
        actor, words = _name_and_words(rest, kind, actors, game)
        return NightRuling(kind, actor, submission, words=words)
    if kind in ("force", "cancel", "allow"):
        for gap in list(re.finditer(r"(?:['’]s|,)? ", rest))[:12]:
            seat = seat_if_sure(rest[: gap.start()], game)
            if seat and seat.alive and (ability := ability_named(rest[gap.end() :], actors[seat.key])):
                return NightRuling(kind, actors[seat.key], submission, ability)
    return NightRuling(kind, _living(rest, actors, game), submission)


def _name_and_words(text: str, kind: str, actors: Actors, game: Game) -> tuple[Actor, str]:
    whole = [a.name for a in actors.values() if text.casefold().startswith(f"{a.name.casefold()}:")]
    end = max(map(len, whole), default=text.find(":"))
    if end < 0 or not text[end + 1 :].strip():
        raise ModtoolError(f'write it as "{kind} NAME: your words"')
    return _living(text[:end], actors, game), unquoted_if_needed(text[end + 1 :].strip())


def _living(typed: str, actors: Actors, game: Game) -> Actor:
    seat = sure_seat(typed, game)
    if not seat.alive:
        raise ModtoolError(f"{seat.name} is dead")
    return actors[seat.key]
