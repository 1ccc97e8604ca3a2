"""The true time, which is the forum's, and a computer whose clock may be wrong and whose chance is seeded."""

import random
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from unittest.mock import patch

import time_machine


class Clock:
    """Time passes only when somebody waits, or when modtool sleeps."""

    def __init__(self, start, error):
        self.time, self._start, self._error = start, start, error
        self.on_sleep = lambda: None
        self._due = []

    def now(self):
        return self.time

    def advance(self, **length):
        self.move_to(self.time + timedelta(**length))

    def move_to(self, moment):
        while self._due and self._due[0][0] <= moment:
            self.time, happen = self._due.pop(0)
            happen()
        self.time = max(self.time, moment)
        self._computer.move_to(self.time + self._error)

    def after(self, seconds, happen):
        self._due.append((self.time + timedelta(seconds=seconds), happen))
        self._due.sort(key=lambda due: due[0])

    def sleep(self, seconds):
        self.advance(seconds=seconds)
        self.on_sleep()

    def _elapsed(self):
        return (self.time - self._start).total_seconds()

    @contextmanager
    def running(self):
        """Takes the place of every clock, and of the system's randomness, which then follows `random.seed`."""
        stand_ins = {
            "time.sleep": self.sleep,
            "time.monotonic": self._elapsed,
            "time.perf_counter": self._elapsed,
            "modtool.cli.options.sleep": self.sleep,
            "random.SystemRandom.random": staticmethod(random.random),
            "random.SystemRandom.getrandbits": staticmethod(random.getrandbits),
            "random.SystemRandom.randbytes": staticmethod(random.randbytes),
        }
        with ExitStack() as stack:
            stack.callback(random.setstate, random.getstate())
            for name, stand_in in stand_ins.items():
                stack.enter_context(patch(name, stand_in))
            self._computer = stack.enter_context(time_machine.travel(self.time + self._error, tick=False))
            yield
