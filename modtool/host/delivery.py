"""Sending what the host has made: what goes first, and how long the rest waits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind
from modtool.app.mail import other_copy
from modtool.app.mail.sending import send
from modtool.host.decide import is_ours_to_send
from modtool.host.mail.notices import is_tried_again
from modtool.host.timetable import IN_TURNS, Timetable
from modtool.notes import Note
from modtool.phrasebook import phrase

ANSWERS_AT_ONCE = 3  # then it looks again, if a forum's flood limit has made them take a while
ANSWERING_SECONDS = 10
SECONDS_UNTIL_ANOTHER_TRY = 3600


@dataclass(frozen=True)
class Deliverer:
    opened: OpenGame
    note: Callable[[Iterable[Note]], None]

    def waiting(self) -> list[Receipt]:
        texts = [one for one in outbox.unsent(self.opened) if is_ours_to_send(one) and not one.is_stuck]
        return other_copy.allowed_out(self.opened, texts)

    def try_again(self) -> None:
        """Put back the PMs that were refused a while ago, since a full inbox may have been emptied."""
        for text in filter(is_tried_again, outbox.unsent(self.opened)):
            if (now := self._now()) - (text.tried or text.made) > SECONDS_UNTIL_ANOTHER_TRY:
                outbox.update(self.opened, text, "waiting", problem=None, tried=now)

    def send_what_is_pressing(self) -> bool:
        """Send all but the texts that can wait. Says whether any of it was a post."""
        waiting = self.waiting()
        has_post = any(text.recipient is None for text in waiting)
        if self.opened.game.rules.venue.is_timed_to_the_second:
            self._send(waiting)
            return has_post
        if any(text.kind in (Kind.DAWN, *IN_TURNS) for text in waiting) or self._has_a_turn_among_reminders(waiting):
            self._send([text for text in waiting if text.kind is Kind.DAWN])
            self._send_in_turns()
            waiting = [text for text in self.waiting() if text.kind not in (Kind.DAWN, *IN_TURNS)]
        # Answers to a moderator go before a question, so that it is the newest PM that they see.
        asked = {text.recipient for text in waiting if text.question}
        self._send_after_the_turns([text for text in waiting if text.urgency != "later" or text.recipient in asked])
        return has_post

    def send_answers(self) -> None:
        """Send the texts that could wait, for as long as they leave quickly."""
        waiting, began, size = self.waiting(), self._now(), ANSWERS_AT_ONCE
        while waiting and self._now() - began < ANSWERING_SECONDS:
            self._send_after_the_turns(waiting[:size])
            waiting, size = waiting[size:], size * 2

    def seconds_until_the_turns_end(self) -> float:
        return max(0, Timetable.of(self.opened).end - self._now())

    def _has_a_turn_among_reminders(self, waiting: Sequence[Receipt]) -> bool:
        """An answer leaves in its player's turn even if nobody is reminded, or its time would tell of that."""
        timetable = Timetable.of(self.opened) if waiting else None
        return bool(timetable and timetable.is_for_reminders and timetable.with_a_turn(waiting))

    def _send_in_turns(self) -> None:
        """Send each result at its turn. Where the forum's limit is not known yet, an answer goes first and meets it."""
        timetable = Timetable.of(self.opened)
        texts = timetable.with_a_turn(self.waiting())
        while texts:
            text = min(texts, key=timetable.turn_of)
            texts.remove(text)
            wait = partial(self._wait, partial(timetable.turn_of, text))
            wait(0)
            self._send([text], wait if text.kind in IN_TURNS else None)

    def _send_after_the_turns(self, texts: Sequence[Receipt]) -> None:
        if texts:
            timetable = Timetable.of(self.opened)
            wait = partial(self._wait, lambda: timetable.end)
            wait(0)
            self._send(texts, wait)

    def _wait(self, until: Callable[[], float], at_least: float) -> None:
        if (seconds := max(at_least, until() - self._now())) > 0:
            self.opened.sleep(seconds)

    def _send(self, texts: Sequence[Receipt], wait: Callable[[float], None] | None = None) -> None:
        """Send texts. `wait` takes the place of a wait for the flood limit, which may have put a text's turn off."""
        if not self.opened.can_post:  # the game waits for the moderator to paste a step's post, and for no other
            for post in (text for text in texts if text.recipient is None and _must_be_seen(text)):
                outbox.update(self.opened, post, "failed", problem=str(phrase("email.to-paste")), was_offered=True)
            texts = [text for text in texts if text.recipient or not _must_be_seen(text)]
        if texts:
            opened = replace(self.opened.with_same_posts(), sleep=wait) if wait else self.opened
            report = send(opened, [text.key for text in texts], has_looked=True, makes_room=False)
            # Where nobody moderates, whoever sees the log may be playing, and who is sent a PM can tell a role.
            self.note(report.notes if opened.game.rules.venue.has_moderator else ())
            if report.stopped_by:
                raise report.stopped_by

    def _now(self) -> float:
        return self.opened.now().timestamp()


def _must_be_seen(post: Receipt) -> bool:
    return bool(post.step) or post.tells_facts or post.kind in (Kind.FINAL_COUNT, Kind.MISTAKE, Kind.SIGN_UPS)
