"""Alerting the moderator, once for each cause. The sending has a thread of its own, so the game never waits for it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Thread
from typing import NamedTuple

from modtool.app.core import outbox
from modtool.app.core.kept import kept_messages
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import digest
from modtool.app.mail.inbox import scarce_room
from modtool.app.mail.passed_on import still_waiting
from modtool.errors import ModtoolError
from modtool.host.backing_off import backed_off
from modtool.host.core.situation import Question
from modtool.phrasebook import Phrase, phrase
from modtool.venues import ForumClock
from modtool.venues.alerts import AlertAddress, kept_address, send_alert
from modtool.venues.venue import SessionExpired

LASTING_SECONDS = 900  # a fault that passes sooner is no news
QUIET_SECONDS = 3600  # between two alerts in the same words
QUIET_SECONDS_FOR_PEOPLE = 600  # for a question, or somebody's words
LAST_WAIT_SECONDS = 30  # for an alert that is on its way when the host stops
_REMEMBERED = 200  # causes
_RECORD = "alerts"

_QUESTION, _PASSED_ON = phrase("alerts.question"), phrase("alerts.passed-on")
_FAULT = phrase("alerts.fault")


class Cause(NamedTuple):
    words: Phrase
    about: str = ""  # a digest. A cause without one is a state, which is news again if it ends and comes back.

    @property
    def key(self) -> str:
        return f"{self.words.code}/{self.about}"


@dataclass(frozen=True)
class _Alerted:
    """Times are seconds since 1970, by the computer's clock."""

    causes: Sequence[str] = ()
    last: dict[str, float] = field(default_factory=dict)  # when each of the phrases last went
    failing_since: float | None = None  # the host's looks
    failures: int = 0  # alerts in a row that did not go
    next_try: float = 0


@dataclass
class Alerts:
    opened: OpenGame
    log: Callable[[str], None]
    _title: str = "modtool"
    _thread: Thread | None = None
    _unstored: _Alerted | None = None  # while the disk is full

    def after_look(self, opened: OpenGame, question: Question | None) -> None:
        if (address := kept_address()) and opened.game.rules.venue.has_moderator:
            self._title = opened.game.title or "modtool"
            self._start(address, list(_causes(opened, question)), has_looked=True)

    def after_fault(self, error: Exception) -> None:
        if address := kept_address():
            self._start(address, [_cause_of(error)], has_looked=False)

    def wait(self) -> None:
        if self._thread:
            self._thread.join(LAST_WAIT_SECONDS)

    def _start(self, address: AlertAddress, causes: Sequence[Cause], has_looked: bool) -> None:
        """While an earlier alert is on its way, these causes are left for the next look to find again."""
        if not (self._thread and self._thread.is_alive()):
            now = ForumClock.of(self.opened.now).computer().timestamp()
            self._thread = Thread(target=self._alert, args=(address, causes, has_looked, now), daemon=True)
            self._thread.start()

    def _alert(self, address: AlertAddress, causes: Sequence[Cause], has_looked: bool, now: float) -> None:
        records = self.opened.records
        with suppress(ModtoolError), records.locked(_RECORD, seconds=0):
            stored = _Alerted()
            with suppress(ModtoolError):  # a damaged record costs one alert too many
                stored = next(iter(records.read(_RECORD, _Alerted)), stored)
            alerted = _brought_up_to_date(self._unstored or stored, causes, has_looked, now)
            if due := [cause for cause in causes if _is_due(cause, alerted, now)]:
                alerted = self._sent(address, due, alerted, now)
            self._unstored = alerted
            if alerted != stored:
                records.write(_RECORD, [alerted])
            self._unstored = None

    def _sent(self, address: AlertAddress, due: Sequence[Cause], alerted: _Alerted, now: float) -> _Alerted:
        said = dict.fromkeys(cause.words for cause in due)
        if not send_alert(address, self._title, "\n".join(map(str, said))):
            self.log(f"Warning: {phrase('alerts.not-sent', service=address.service)}")
            pause = backed_off(60, alerted.failures, QUIET_SECONDS)
            return replace(alerted, failures=alerted.failures + 1, next_try=now + pause)
        causes = [*alerted.causes, *dict.fromkeys(cause.key for cause in due)][-_REMEMBERED:]
        return replace(alerted, causes=causes, last=alerted.last | {words.code: now for words in said}, failures=0)


def _brought_up_to_date(alerted: _Alerted, causes: Sequence[Cause], has_looked: bool, now: float) -> _Alerted:
    """Only a look that got through shows which states have ended."""
    if not has_looked:
        return replace(alerted, failing_since=alerted.failing_since or now)
    present = {cause.key for cause in causes}
    kept = [key for key in alerted.causes if key in present or not key.endswith("/")]
    return replace(alerted, causes=kept, failing_since=None)


def _is_due(cause: Cause, alerted: _Alerted, now: float) -> bool:
    quiet = QUIET_SECONDS_FOR_PEOPLE if cause.words in (_QUESTION, _PASSED_ON) else QUIET_SECONDS
    is_too_soon = 0 <= now - alerted.last.get(cause.words.code, 0) < quiet or 0 < alerted.next_try - now < QUIET_SECONDS
    may_pass = cause.words == _FAULT and now - (alerted.failing_since or now) < LASTING_SECONDS
    return not (cause.key in alerted.causes or is_too_soon or may_pass)


def _cause_of(error: Exception) -> Cause:
    if isinstance(error, SessionExpired):
        return Cause(phrase("alerts.session"))
    return Cause(_FAULT if isinstance(error, ModtoolError | OSError) else phrase("alerts.crash"))


def _causes(opened: OpenGame, question: Question | None) -> Iterator[Cause]:
    if question:
        yield Cause(_QUESTION, digest(question.key))
    yield from _passed_on(opened)
    for text in outbox.unsent(opened):
        if text.is_stuck:
            yield Cause(phrase("alerts.undelivered"), digest(text.recipient or text.key, text.phase))
    if (room := scarce_room(opened)) is not None:
        yield Cause(phrase("alerts.filling") if room else phrase("alerts.full"))


def _passed_on(opened: OpenGame) -> Iterator[Cause]:
    """One cause for each writer in a phase who waits, and another only after a moderator has written."""
    if waiting := still_waiting(opened):
        theirs = (one for one in kept_messages(opened) if opened.game.is_moderator(one.sender))
        seen = max((one.time for one in theirs if one.outcome != "the host's own"), default=0)
        unseen = (one for one in waiting if one.passed_on >= seen)
        yield from (Cause(_PASSED_ON, digest(one.sender, one.period, seen)) for one in unseen)
