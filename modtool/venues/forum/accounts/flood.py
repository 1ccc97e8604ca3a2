"""Learning a forum's flood limit from the writes that it takes and turns away, so that few are turned away."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from modtool.errors import ModtoolError
from modtool.venues.forum.accounts.sessions import ForumSession
from modtool.venues.venue import NotSent, TooSoon, Writing

_USUAL_LIMITS = (3, 15, 30, 60)  # tried in turn, and doubled from there, while the forum does not say
_NEAR_ENOUGH = 1.5  # a pause that is within this much of one that was refused is not shortened further
_WRITES_BETWEEN_CHECKS = 15  # then one goes early, in case the limit has been lowered
_EARLY_SECONDS = 0.05  # a sleep may end a tick before its time
_ON_TIME_SECONDS = 8  # a try that comes later than planned by more than this shows nothing of the limit
_LONGEST_GUESSED_SECONDS = 60  # a refusal that cannot be read is no flood limit if it outlasts this
_PAUSE = "The forum's flood limit asks for a pause."


class Flooded(NotSent):
    """The forum's flood limit has turned a write away. It may say the seconds that are `left`, or its `limit`."""

    def __init__(self, left: float | None = None, limit: float | None = None) -> None:
        super().__init__(_PAUSE)
        self.left, self.limit = left or limit, limit


class ForeignRefusal(NotSent):
    """A refusal in another language than English, which may be the flood limit."""


@dataclass(frozen=True)
class FloodTimer:
    """What is known of one limit. The fields are stored with the session, and are in seconds."""

    started: float = 0  # by the computer's clock: the last write, or the refusal that told of somebody else's
    pause: int = 0  # to leave after that
    too_short: int = 0  # the longest pause that was refused
    enough: int | None = None  # the shortest that was not
    writes: int = 0  # paced ones, since the last refusal

    def left(self, now: float) -> float:
        """How long to wait. After the clock has been put back it is nothing, and the forum says."""
        left = self.started + self.pause - now
        return left if now >= self.started and left > _EARLY_SECONDS else 0

    def after_write(self, tried: float, now: float) -> "FloodTimer":
        if not (self.pause and self._is_on_time(tried) and not self.left(tried)):
            return replace(self, started=now)
        waited, writes = max(1, self._waited(tried)), self.writes + 1
        enough = min(waited, self.enough or waited)
        too_short = self.too_short if self.too_short < enough else 0  # else the limit has been lowered
        if enough > max(_NEAR_ENOUGH * too_short, too_short + 1):
            pause = min(enough - 1, max(too_short + 1, round(math.sqrt(max(1, too_short) * enough))))
        else:
            pause = enough if writes % _WRITES_BETWEEN_CHECKS else max(1, min(int(enough / _NEAR_ENOUGH), too_short))
        return FloodTimer(now, pause, too_short, enough, writes)

    def after_refusal(self, tried: float, now: float) -> "FloodTimer":
        """The timer after a refusal that does not say how long the limit is."""
        if not self._is_on_time(tried):  # the account was used in a browser, or on another computer
            return replace(self, started=now, pause=self.enough or max(self.pause, _USUAL_LIMITS[0]), writes=0)
        waited = self._waited(tried)
        if self.enough and waited < self.enough:
            return FloodTimer(self.started, self.enough, max(waited, self.too_short), self.enough)
        longer = (limit for limit in _USUAL_LIMITS if limit > now - self.started)
        return FloodTimer(self.started, next(longer, 2 * math.ceil(now - self.started)), waited)

    def after_being_told(self, tried: float, now: float, left: float, limit: float | None) -> "FloodTimer":
        """The timer after a refusal that says how much is `left` of its pause, or the whole `limit`."""
        if limit is None:
            limit = tried - self.started + left if self._is_on_time(tried) else max(left, self.enough or 0)
        whole = max(1, math.ceil(limit))
        return FloodTimer(now + left - whole, whole, whole - 1, whole)

    def _waited(self, tried: float) -> int:
        return int(tried - self.started + _EARLY_SECONDS)

    def _is_on_time(self, tried: float) -> bool:
        return 0 <= tried - self.started < self.pause + _ON_TIME_SECONDS


class Pacer:
    """Keeps an account's timers with its session. `now` is the computer's clock."""

    def __init__(self, session: ForumSession, now: Callable[[], datetime], has_one_timer: bool) -> None:
        self._session, self._now, self._has_one_timer = session, now, has_one_timer
        self._foreign: tuple[float, FloodTimer] | None = None  # when such refusals began, and what was known till then

    def pace(self) -> float:
        timer = self._timer("pm")
        return timer.enough or timer.pause

    @contextmanager
    def writing(self, kind: Writing) -> Iterator[None]:
        """Times one write. Raises TooSoon, without asking the forum, while that is known to be too early."""
        has_own_timer = kind == "post" and not self._has_one_timer
        kind = "post" if has_own_timer else "pm"
        with self._session.changing():  # another modtool may have written
            timer, tried = self._timer(kind), self._seconds()
        # A post is tried at once: posts are few, and one that is joined to the last is not limited.
        if not has_own_timer and (left := timer.left(tried)):
            raise TooSoon(_PAUSE, left)
        try:
            yield
        except (Flooded, ForeignRefusal) as refusal:
            raise self._turned_away(kind, tried, refusal) from None
        except NotSent:
            raise
        except ModtoolError:  # it may have arrived
            self._keep_timer(kind, replace(timer, started=self._seconds()))
            raise
        self._foreign = None
        self._keep_timer(kind, timer.after_write(tried, self._seconds()))

    def _turned_away(self, kind: Writing, tried: float, refusal: NotSent) -> NotSent:
        timer, now = self._timer(kind), self._seconds()
        if isinstance(refusal, Flooded) and refusal.left:
            self._keep_timer(kind, timer.after_being_told(tried, now, refusal.left, refusal.limit))
            return TooSoon(_PAUSE, refusal.left)
        if isinstance(refusal, ForeignRefusal):
            first, before = self._foreign = self._foreign or (tried, timer)
            if tried - first >= _LONGEST_GUESSED_SECONDS:
                self._keep_timer(kind, before)
                self._foreign = None
                return NotSent(refusal.message)
        self._keep_timer(kind, timer := timer.after_refusal(tried, now))
        return TooSoon(refusal.message, max(1, timer.left(now)))

    def _timer(self, kind: Writing) -> FloodTimer:
        with suppress(TypeError):
            return FloodTimer(**self._session.login.floods.get(kind, {}))
        return FloodTimer()

    def _keep_timer(self, kind: Writing, timer: FloodTimer) -> None:
        with suppress(ModtoolError), self._session.changing():  # a full disk must not hide that a text has gone
            self._session.login.floods[kind] = asdict(timer)

    def _seconds(self) -> float:
        return self._now().timestamp()
