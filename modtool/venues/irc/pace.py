"""Spacing out lines."""


class Pace:
    """Lets a burst of lines go at once, and then one every so many seconds."""

    def __init__(self, seconds_per_line: float, burst: int) -> None:
        self.seconds_per_line, self._burst, self._busy_until = seconds_per_line, burst, 0.0

    def turn(self, now: float) -> float:
        """Count one more line, and give the time when it may go."""
        self._busy_until = max(self._busy_until, now) + self.seconds_per_line
        return max(now, self._busy_until - self._burst * self.seconds_per_line)

    def has_room(self, now: float, lines: int = 1) -> bool:
        """True if that many lines could go at once."""
        return self._busy_until - now <= (self._burst - lines) * self.seconds_per_line
