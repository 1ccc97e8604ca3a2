"""Learning a forum's flood limit from the writes that it takes and turns away, so that few are turned away."""

import math
from dataclasses import dataclass, replace

_USUAL_LIMITS = (3, 15, 30, 60)  # tried in turn, and doubled from there, while the forum does not say
_NEAR_ENOUGH = 1.5  # a pause that is within this much of one that was refused is not shortened further
_WRITES_BETWEEN_CHECKS = 15  # then one goes early, in case the limit has been lowered
_EARLY_SECONDS = 0.05  # a sleep may end a tick before its time
_ON_TIME_SECONDS = 8  # a try that comes later than planned by more than this shows nothing of the limit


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
        """The forum has not said how long its limit is."""
        if not self._is_on_time(tried):  # the account was used in a browser, or on another computer
            return replace(self, started=now, pause=self.enough or max(self.pause, _USUAL_LIMITS[0]), writes=0)
        waited = self._waited(tried)
        if self.enough and waited < self.enough:
            return FloodTimer(self.started, self.enough, max(waited, self.too_short), self.enough)
        longer = (limit for limit in _USUAL_LIMITS if limit > now - self.started)
        return FloodTimer(self.started, next(longer, 2 * math.ceil(now - self.started)), waited)

    def after_being_told(self, tried: float, now: float, left: float, limit: float | None) -> "FloodTimer":
        """The forum has said how much is `left` of its pause, or the whole `limit`."""
        if limit is None:
            limit = tried - self.started + left if self._is_on_time(tried) else max(left, self.enough or 0)
        whole = max(1, math.ceil(limit))
        return FloodTimer(now + left - whole, whole, whole - 1, whole)

    def _waited(self, tried: float) -> int:
        return int(tried - self.started + _EARLY_SECONDS)

    def _is_on_time(self, tried: float) -> bool:
        return 0 <= tried - self.started < self.pause + _ON_TIME_SECONDS
