"""Slow work, as a terminal shows it."""

import sys
from contextlib import ExitStack
from typing import Any

import click

from modtool.progress import Progress

_LONG_TASK = 4  # steps


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._bar: Any = None
        self._open = ExitStack()

    def step(self, task: str, left: int) -> None:
        if self._bar:
            self._bar.length = self._bar.pos + 1 + left
            self._bar.update(1)
        elif left >= _LONG_TASK and sys.stderr.isatty():
            bar = click.progressbar(length=left, label=task, file=sys.stderr, show_pos=True)
            self._bar = self._open.enter_context(bar)

    def wait(self, why: str) -> None:
        click.echo(why, err=True)

    def finish(self) -> None:
        self._open.close()
        self._bar = None
