"""The texts that the game file calls for and no job has made. Each waits for the moderator's approval."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import ROLE_PM, ROLE_PMS, Receipt
from modtool.app.core.outgoing import Kind, Outgoing, digest
from modtool.app.texts.role_texts import role_key
from modtool.app.texts.statements import Statement, Statements, replacement_in
from modtool.game.events.night import Become
from modtool.game.events.phases import Phase
from modtool.game.state import Seat, same_name


def _without_told_story(text: Receipt, earlier: Receipt) -> Receipt:
    """Story that was written ahead is told once, also where its post is put right."""
    body = text.body
    for passage in (one for one in text.passages if one in earlier.passages):
        body = f"\n\n{body}\n".replace(f"\n\n{passage}\n", "\n\n", 1)[2:-1]
    return replace(text, body=body)


class Proposals:
    def __init__(self, opened: OpenGame, statements: Statements) -> None:
        self._opened, self._game, self._statements = opened, opened.game, statements
        self._phase = len(opened.game.events_of(Phase))

    def headed(self, text: Receipt, wrong: Receipt | None) -> Receipt:
        """Gives a text a preface if it takes the place of one that has gone out. The first post is simply edited."""
        if wrong and text.kind is not Kind.OPENING and (text.recipient or text.thread == wrong.thread):
            clears_votes = text.opens_the_day and not text.is_correction and text.step is not None
            kind = "may-replace" if text.is_repeat else "replaces"
            return _without_told_story(text, wrong).with_parts(preface=self.preface(kind, wrong, clears_votes))
        return text if text.was_offered else text.with_parts(preface="")

    def correction(self, wrong: Receipt) -> Receipt | None:
        """Proposes the right text or, where the game file has none, one that takes the wrong one back."""
        statement = self._statements.of(wrong)
        if statement is None:
            return self._retraction(wrong)
        if statement.words is None and statement.facts != wrong.facts:
            return self._retraction(wrong)
        words = statement.words() if statement.words else replace(wrong, thread=statement.thread)
        right = self._proposed(words, statement, folder=wrong.folder, is_correction=True)
        right = replace(right, step=wrong.step if wrong.step in self._statements.headings else None)
        # The story is told once, but a first post keeps it and another thread has not had it.
        if wrong.kind is Kind.OPENING or (right.recipient is None and right.thread != wrong.thread):
            right = replace(right, above=wrong.above, below=wrong.below).with_parts(words=words.body, story=wrong.story)
        return self.headed(right, wrong)

    def _retraction(self, wrong: Receipt) -> Receipt:
        text = Outgoing(
            key=f"retraction/{wrong.key}",
            body=self.preface("retracts", wrong),
            subject=wrong.subject,
            recipient=wrong.recipient,
            email=wrong.email,
            thread=None if wrong.recipient else outbox.thread_in_play(self._game),
        )
        facts = digest(self._what_is_true(wrong))
        return self._proposed(text, Statement(wrong.topic or "", facts, None, seat=wrong.seat), is_correction=True)

    def preface(self, kind: str, earlier: Receipt, clears_votes: bool = False) -> str:
        """Writes what heads a correction. `kind` is one of those that correction.j2 knows."""
        renderer = self._opened.pm_renderer() if earlier.recipient else self._opened.renderer()
        about = " ".join(earlier.about[: 2 if earlier.kind is Kind.PHASE_START else 1])
        title = earlier.subject or renderer.part("correction-title", kind=earlier.kind.name.lower(), about=about)
        view = {"earlier": title, "link": next(iter(earlier.links), None), "clears_votes": clears_votes}
        view |= self._what_is_true(earlier)
        return renderer.render("correction", kind=kind, is_pm=bool(earlier.recipient), **view)

    def _what_is_true(self, wrong: Receipt) -> dict[str, Any]:
        """What its reader must know in place of a text that is taken back."""
        state = self._game.state
        seat = state.seat_held_by(wrong.recipient or "")
        changes_the_table = wrong.states in ("deaths", "day-end", "dawn", "replacement", "ending")
        return {
            "alive": [one.name for one in state.living] if changes_the_table else [],
            "is_back": wrong.kind is Kind.CHAT_LINK and seat is not None and seat.alive,
            "has_no_seat": wrong.states == "role" and seat is None,
            "clears_actions": wrong.kind is Kind.DAY_END and state.takes_night_actions,
        }

    def _proposed(self, words: Outgoing, statement: Statement, **more: Any) -> Receipt:
        parts = {name: getattr(words, name) for name in ("key", "body", "subject", "recipient", "email", "thread")}
        text = Receipt(**parts, made=self._now, phase=self._phase, needs_approval=True, **more)
        return self._statements.stamped(replace(text, topic=statement.topic, seat=statement.seat), statement)

    @cached_property
    def _now(self) -> float:
        return self._opened.now().timestamp()

    def never_made(self, known: list[Receipt]) -> Iterator[Receipt]:
        """Proposes a role PM or a result for whoever was left out when the others got theirs."""
        standing = [text for text in known if not text.void and text.kind is not Kind.RETRACTION]
        keys, topics = {text.key for text in standing}, {text.topic for text in standing}
        for blank in self._owed_to_seats(standing):
            if blank.key in keys:
                continue
            statement = self._statements.of(blank)
            if statement and statement.words and (statement.topic not in topics or blank.folder == ROLE_PM):
                yield self._proposed(statement.words(), statement, folder=blank.folder)

    def _owed_a_role(self, standing: list[Receipt]) -> Sequence[Seat]:
        """Gives everyone, once role PMs have been made for the table, and otherwise each announced substitute."""
        role_pms, living = [text for text in standing if text.kind is Kind.ROLE_PM], self._game.state.living
        are_made_together = len({text.made for text in role_pms}) < len(role_pms)
        if are_made_together or any(text.folder == ROLE_PMS for text in role_pms):
            return living
        announced = (replacement_in(text, self._game) for text in standing if not text.offered)
        substitutes = {same_name(event.by) for event in announced if event}
        return [seat for seat in living if same_name(seat.name) in substitutes]

    def _owed_to_seats(self, standing: list[Receipt]) -> Iterator[Receipt]:
        game = self._game
        if seats := self._owed_a_role(standing):
            changes = [(event, state) for event, state in game.replay() if isinstance(event, Become)]
            # A night's own messages tell of a role that it has changed.
            is_untold = {state.seat_named(event.player).key: state.phase == "day" for event, state in changes}
            for seat in seats:
                folder = ROLE_PM if is_untold.get(seat.key) else ROLE_PMS
                yield Receipt(key=role_key(game, seat), body="", recipient=seat.name, made=0, folder=folder)
        dawns = {text.night for text in standing if text.kind is Kind.DAWN}
        for folder, seat in self._statements.results_of_the_last_night() if dawns else ():
            if folder in dawns:
                key = f"{folder}/result/{seat.name}"
                yield Receipt(key=key, body="", recipient=seat.name, made=0, folder=folder, seat=seat.key)
