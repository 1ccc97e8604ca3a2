"""Carrying out the host's decisions. It keeps nothing in memory that a restart would miss."""

import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from modtool.app.core import outbox
from modtool.app.core.kept import keep, settle
from modtool.app.core.open_game import OpenGame
from modtool.app.mail import other_copy
from modtool.app.mail.inbox import read_inbox
from modtool.app.mail.sending import tick_off
from modtool.app.mail.sent_copies import make_room
from modtool.app.plans import Stale, commit, sending
from modtool.app.texts.owed import follow_ledger
from modtool.errors import ModtoolError
from modtool.host.alerts import Alerts
from modtool.host.backing_off import backed_off
from modtool.host.core.situation import HostMove, Situation
from modtool.host.decide import Decision, decide
from modtool.host.delivery import Deliverer
from modtool.host.log import HostLog, is_asked_to_stop, sole_host
from modtool.host.open_question import store_question
from modtool.notes import Note

MAX_MOVES = 200  # at one look
MAX_PAUSE_SECONDS = 900.0  # between looks, while the forum cannot be reached


@dataclass(frozen=True)
class Host:
    opened: OpenGame  # with its venue
    auto: bool
    log: HostLog

    @cached_property
    def alerts(self) -> Alerts:
        return Alerts(self.opened, self.log.write)

    @contextmanager
    def in_charge(self) -> Iterator[None]:
        """Take charge of the game for this block. Raises if another host has it."""
        self.opened.require_file()
        if not self.opened.game.is_moderator(name := self.opened.logged_in.name):
            raise ModtoolError(
                f'The host acts as {name}, whose posts must not count as votes. Add "{name}" to '
                f"the moderators, at the desk or in {self.opened.path}."
            )
        try:
            with sole_host(self.opened.records, "this game"):
                self.log.is_told_to_stop()  # that was meant for an earlier host
                yield
        finally:
            self.alerts.wait()  # with the lock given up, so that the next host need not wait too

    def look(self) -> Decision:
        """Read what is new, and do all that follows from it."""
        try:
            decision, has_more_to_send = self._take_turn()
            while has_more_to_send and not is_asked_to_stop(self.opened.records):
                decision, has_more_to_send = self._take_turn()
            self._note(make_room(opened := self.opened.reopened()))  # last, so that no text waits for it
            self.log.outlook(decision.outlook)
            self.alerts.after_look(opened, decision.question)
        except Exception as error:
            self.alerts.after_fault(error)
            raise
        return decision

    def _take_turn(self) -> tuple[Decision, bool]:
        opened, thorough = replace(self.opened.reopened(), inbox=True), False
        follow_ledger(opened)
        self._deliverer(opened).try_again()
        # It costs requests, so an idle look does without it.
        if has_looked := bool(self._deliverer(opened).waiting()):
            other_copy.look(opened)
            self._deliverer(opened).send_what_is_pressing()
        self._note(read_inbox(opened, as_host=True))
        for _ in range(MAX_MOVES):
            decision = decide(Situation(opened, opened.logged_in.name, self.auto, thorough))
            if decision.move is None:
                break
            if not has_looked:
                has_looked = True
                if other_copy.look(opened) or other_copy.last_acted(opened):
                    continue
            if decision.move.is_final and not thorough:
                self._note(read_inbox(opened, as_host=True, thorough=True))
                opened, thorough = opened.with_same_posts(), True
                continue
            self._carry_out(opened, decision.move)
            # Answers wait for the end of the look. The time that they take must not delay a dawn, or show in it.
            is_urgent = any(text.urgency == "needed" for text in decision.move.plan.outgoing)
            is_urgent |= bool(decision.move.receipt_updates or decision.move.job)
            has_posted = is_urgent and self._deliverer(opened.with_same_posts()).send_what_is_pressing()
            if has_posted or decision.move.plan.events or decision.move.job:
                opened, thorough = opened.reopened(), False
            else:
                opened = opened.with_same_posts()
        store_question(opened, decision.question)
        deliverer = self._deliverer(opened)
        if not (before := {text.key for text in deliverer.waiting()}):
            return decision, False
        if not has_looked:
            other_copy.look(opened)
        deliverer.send_what_is_pressing()
        deliverer.send_answers()
        left = {text.key for text in deliverer.waiting()}
        has_failed = any(text.is_stuck and text.key in before for text in outbox.unsent(opened))
        return decision, has_failed or bool(left and before - left)

    def run(self, every: float, pause: Callable[[float], bool | None]) -> None:
        """Look until the game is over. `pause` waits that many seconds, and says whether to stop."""
        faults = 0
        while True:
            try:
                seconds, faults = self._seconds_until(self.look().look_again, every), 0
                deliverer = self._deliverer(self.opened.reopened())
                if deliverer.opened.game.state.phase == "over" and not deliverer.waiting():
                    return
                # Counted from the end of this look, the pause would tell when the last result left.
                seconds = deliverer.seconds_until_the_turns_end() or seconds
            except (ModtoolError, OSError) as error:
                self._note(error.notes if isinstance(error, ModtoolError) else ())
                self.log.outlook(f"{error} Trying again.")
                faults += 1
                seconds = backed_off(every, faults, MAX_PAUSE_SECONDS)
            if pause(seconds) or self.log.is_told_to_stop():
                return

    def _seconds_until(self, moment: datetime | None, every: float) -> float:
        """The pause until the next look: never just to a deadline, or the wait for dawn would tell of the PMs."""
        left = (moment - self.opened.now()).total_seconds() if moment else -1
        return min(every, left + 1 + random.uniform(0, every / 2)) if left >= 0 else every

    def _carry_out(self, opened: OpenGame, move: HostMove) -> None:
        if move.messages_to_store:
            keep(opened, move.messages_to_store)
        for key, is_sent in move.receipt_updates:
            tick_off(opened, key, sent=is_sent)
        for job in filter(None, (move.notes_down, move.job)):
            job(opened)
        if move.job and not move.plan.events:  # the job may have changed the game file
            move = replace(move, plan=replace(move.plan, basis=sending(opened.with_same_posts(), ()).basis))
        if move.plan.events or move.plan.outgoing:
            try:
                # What the moderator last previewed by hand does not bind the host, which has its own approvals.
                commit(opened, replace(move.plan, about=None))
            except Stale:
                return  # the moderator was quicker, and the next decision starts from what they did
            self.log.write(f"{move.what[0].upper()}{move.what[1:].rstrip('.')}.")
        if move.settles:
            settle(opened, move.settles)

    def _deliverer(self, opened: OpenGame) -> Deliverer:
        return Deliverer(opened, self._note)

    def _note(self, notes: Iterable[Note]) -> None:
        for note in notes:
            self.log.write(f"Warning: {note}" if note.level == "warning" else str(note))
