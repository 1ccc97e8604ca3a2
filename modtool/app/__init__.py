"""The jobs. Each takes the open game and plain values and returns a value; none prints or builds a command line."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

# `app.votes` imports that module when it is first used. A count that suggests a ruling needs the `record`
# commands' options, and importing all of their jobs too would take a sixth of its time.
_FOLDERS = dict.fromkeys(["activity", "day_actions", "phases", "players", "votes", "whole"], "record")
_FOLDERS |= {"confirmations": "setup", "pms": "setup"}
__all__ = ["activity", "confirmations", "day_actions", "phases", "players", "pms", "votes", "whole"]

if TYPE_CHECKING:
    from modtool.app.record import activity, day_actions, phases, players, votes, whole
    from modtool.app.setup import confirmations, pms
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in __all__:
            raise AttributeError(name)
        return importlib.import_module(f"{__name__}.{_FOLDERS[name]}.{name}")
