"""The jobs. Each takes the open game and plain values and returns a value; none prints or builds a command line."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

# `app.record_votes` imports that module when it is first used. A count that suggests a ruling needs the `record`
# commands' options, and importing all of their jobs too would take a sixth of its time.
__all__ = [
    "confirmations",
    "day_actions",
    "pms",
    "record_activity",
    "record_phases",
    "record_players",
    "record_votes",
    "record_whole",
]

if TYPE_CHECKING:
    from modtool.app import (
        confirmations,
        day_actions,
        pms,
        record_activity,
        record_phases,
        record_players,
        record_votes,
        record_whole,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in __all__:
            raise AttributeError(name)
        return importlib.import_module(f"{__name__}.{name}")
