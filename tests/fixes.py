"""Every fix that any test brings about is held against the real commands, however the source came to make it."""

from functools import cache

import click
import pytest

from modtool.cli import main
from modtool.notes import Fix
from modtool.submissions.verdicts import ENTER, RULE, WITHDRAW

_MADE = set()
# The answers to a question about what was sent have no command. The desk and the host read these arguments.
_ANSWERS = {ENTER: {"line"}, RULE: {"kind", "player"}, WITHDRAW: {"entry"}}


@cache
def parameters_of(job):
    """The names that its command takes. None if there is no such command."""
    command = main
    for word in job.split():
        command = command.get_command(None, word) if isinstance(command, click.Group) else None
    return command and {parameter.name for parameter in command.params}


def is_sound(job, names):
    if job in _ANSWERS:
        return set(names) == _ANSWERS[job]
    return parameters_of(job) is not None and set(names) <= parameters_of(job)


def _noted(make):
    def making(fix, *given, **named):
        make(fix, *given, **named)
        _MADE.add((fix.job, tuple(fix.arguments)))

    return making


Fix.__init__ = _noted(Fix.__init__)


@pytest.fixture(autouse=True)
def only_sound_fixes():
    yield
    made = set(_MADE)
    _MADE.clear()
    unsound = [one for one in made if not is_sound(*one)]
    assert not unsound, f"These fixes name no command, or a parameter that it lacks: {unsound}"
