"""What every step of any kind of night needs: the players, what they sent, the rulings, and what it has to say."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from modtool.errors import ModtoolError
from modtool.game.events.draws import Draw
from modtool.game.events.night import Dawn, Deed, Notice, Result, Victim
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.actors import Action, actors_of
from modtool.night.rulings import KINDS, read_rulings
from modtool.notes import Fix, info, question
from modtool.phrasebook import phrase
from modtool.roles.knowledge import flip_of
from modtool.submissions.clauses import Grammar
from modtool.submissions.submission import Submission
from modtool.submissions.verdicts import NeedsRuling, Verdicts, as_late, rulings_on
from modtool.submissions.wording import NoOrder, OrdersFound


class OpenNight:
    def __init__(self, game: Game, submissions: list[Submission], ruling_kinds: Sequence[str] = KINDS) -> None:
        self.game, self.rules = game, game.rules
        self.actors = actors_of(game)
        self.verdicts = Verdicts(submissions, self.require_in_time)
        # The night cannot be committed while there is a question.
        self.rulings, self.questions = read_rulings(submissions, self.actors, game, ruling_kinds)
        self.notes = list(map(info, dict.fromkeys(one.caution for one in submissions if one.caution)))
        self.draws: list[Draw] = []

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
