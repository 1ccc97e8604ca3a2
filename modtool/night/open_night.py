"""What every step of any kind of night needs: the players, what they sent, the rulings, and what it has to say."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from modtool.errors import ModtoolError
from modtool.game.events.deal import Draw
from modtool.game.events.night import Dawn, Deed, Notice, Result, Victim
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.actors import Action, Actor, Actors, actors_of
from modtool.night.orders import ability_named
from modtool.notes import Fix, Note, info, question
from modtool.phrasebook import phrase
from modtool.roles.knowledge import flip_of
from modtool.roles.seats import Ability
from modtool.submissions.clauses import Grammar
from modtool.submissions.quoted_text import unquoted_if_needed
from modtool.submissions.submission import Submission, seat_if_sure, sure_seat
from modtool.submissions.verdicts import NeedsRuling, Verdicts, as_late, rulings_on, withdrawing
from modtool.submissions.wording import NoOrder, OrdersFound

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


class Rulings:
    """The moderator's own lines among the submissions. None may be passed over, so a faulty one is a question."""

    def __init__(self, submissions: list[Submission], actors: Actors, game: Game, kinds: Sequence[str]) -> None:
        self.all: list[NightRuling] = []
        self.questions: list[Note] = []
        for line in (submission for submission in submissions if submission.by_moderator):
            try:
                self._add(_ruling(line, actors, game, kinds))
            except ModtoolError as error:
                about = {"origin": str(line.origin), "reason": error.message}
                self.questions.append(question("night.bad-ruling", withdrawing(line), *error.fixes, **about))

    def _add(self, ruling: NightRuling) -> None:
        for other in self.all:
            if {ruling.kind, other.kind} in _OPPOSITES and other.covers(ruling.actor, ruling.ability):
                raise ModtoolError(f"it contradicts {other.submission.origin}", withdrawing(other.submission))
        self.all.append(ruling)

    def on(self, kind: str, subject: Actor | Action) -> NightRuling | None:
        actor, ability = (subject.actor, subject.ability) if isinstance(subject, Action) else (subject, None)
        return next((ruling for ruling in reversed(self.of(kind)) if ruling.covers(actor, ability)), None)

    def of(self, kind: str) -> list[NightRuling]:
        return [ruling for ruling in self.all if ruling.kind == kind]

    def seats(self, kind: str) -> set[str]:
        """The keys of those whom such a ruling names."""
        return {ruling.actor.seat.key for ruling in self.of(kind)}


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


class OpenNight:
    def __init__(self, game: Game, submissions: list[Submission], ruling_kinds: Sequence[str] = KINDS) -> None:
        self.game, self.rules = game, game.rules
        self.actors = actors_of(game)
        self.verdicts = Verdicts(submissions, self.require_in_time)
        self.rulings = Rulings(submissions, self.actors, game, ruling_kinds)
        self.questions = list(self.rulings.questions)  # the night cannot be committed while there is one
        self.notes = list(map(info, dict.fromkeys(one.caution for one in submissions if one.caution)))
        self.draws: list[Draw] = []
        self.without_a_kill: list[str] = []  # these two are as in the report
        self.only_kill: list[str] = []

    def require_in_time(self, submission: Submission, seat: Seat | None) -> None:
        if not submission.is_late(self.game) or (seat and seat.key in self.rulings.seats("allow")):
            return
        if seat is None:
            raise as_late(submission, self.game, phrase("night.late"))
        reason = phrase("night.late-unless-allowed", player=seat.name)
        raise as_late(submission, self.game, reason, *rulings_on([seat.name], "allow"))

    def wording(self, submission: Submission, seat: Seat, grammar: Grammar) -> OrdersFound:
        """The orders in a submission. Words that came too late, or for another phase, need not be clear."""
        is_allowed = seat.key in self.rulings.seats("allow")
        try:
            wording = self.verdicts.wording(submission, grammar, self.game)
        except NoOrder:
            raise
        except ModtoolError:
            self.require_in_time(submission, seat)
            if submission.is_early(self.game) and not grammar.has_verb(submission.text):
                raise NoOrder("it was sent before the night began, and holds no action") from None
            raise
        if not is_allowed and submission.is_early(self.game):
            raise NeedsRuling(phrase("night.early", player=seat.name), *rulings_on([seat.name], "allow"))
        return wording

    def dawn(
        self,
        causes: Mapping[str, str],
        deeds: Iterable[Deed],
        results: Iterable[Result],
        notices: Iterable[Notice] = (),
    ) -> Dawn:
        """The night's record. `causes` has the dead by seat key; the roster's order says nothing of how each died."""
        dead = [seat for seat in self.game.state.seats if seat.key in causes]
        untold = set() if self.rules.tell_dead else {seat.name for seat in dead}
        messages = [
            Notice(player=told.actor.name, kind="message", about=told.words) for told in self.rulings.of("tell")
        ]
        # Sorted by what the reader sees, since any other order could tell who was behind a notice.
        notices = sorted(notices, key=lambda notice: notice.about or "")
        notices = sorted([*notices, *messages], key=lambda notice: (notice.player, notice.kind))
        return Dawn(
            victims=tuple(self._victim(seat, causes[seat.key]) for seat in dead),
            actions=tuple(deeds),
            results=tuple(replace(result, sent=result.player not in untold) for result in results),
            notices=tuple(replace(notice, sent=notice.player not in untold) for notice in notices),
            rulings=tuple(map(str, self.rulings.all)),
        )

    def _victim(self, seat: Seat, cause: str) -> Victim:
        flip = flip_of(self.game, seat).text or None
        return Victim(player=seat.name, flip=flip, cause=cause if self.rules.show_cause else None)

    def ask(self, code: str, /, *fixes: Fix, **values: object) -> None:
        if (asked := question(code, *fixes, **values)) not in self.questions:
            self.questions.append(asked)

    def ask_which(self, among: Sequence[Action], code: str, /, **values: object) -> None:
        """Asks the moderator to force or cancel one of these actions. The first is the example in the words."""
        players = sorted({action.actor.name for action in among})
        self.ask(code, *rulings_on(players, "force", "cancel"), players=players, player=among[0].actor.name, **values)

    def draw(self, what: str, options: Sequence[str]) -> str:
        """Makes a fair pick that `verify` can check. `what` must not repeat within a night."""
        options = sorted(options)
        if len(options) == 1:
            return options[0]
        if not self.game.seed:
            self.ask("night.no-seed", what=what)
            return options[0]
        self.draws.append(Draw.from_seed(self.game.seed, f"night {self.game.state.number}: {what}", options))
        return self.draws[-1].result
