"""The ledger's entries. Each module here holds the events of one part of the game."""

import importlib
import pkgutil
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import ClassVar

from modtool.game.state import State


@dataclass(frozen=True, kw_only=True)
class Event:
    """The fields are the keys of an [[events]] table, and a released format: add to them, never change them."""

    type: ClassVar[str]
    happens_at_post: ClassVar[bool] = True  # false where `post` is what the event is about

    post: int | None = None
    post_id: str | None = None
    after_id: str | None = None  # in place of post_id when the post was not written yet: the id of the one before
    thread: str | None = None
    time: datetime | None = None
    line: int = field(default=0, compare=False)

    def apply(self, state: State) -> State:
        """The state after this event. Raises ModtoolError where it cannot have happened."""
        return state


@cache
def event_types() -> dict[str, type[Event]]:
    modules = [importlib.import_module(found.name) for found in pkgutil.iter_modules(__path__, f"{__name__}.")]
    kinds = [kind for module in modules for kind in vars(module).values() if isinstance(kind, type)]
    return {kind.type: kind for kind in kinds if issubclass(kind, Event) and "type" in vars(kind)}
