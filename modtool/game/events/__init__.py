"""The ledger's entries. Each module here holds the events of one part of the game."""

import importlib
import pkgutil
from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar

from modtool.game.state import State

_TYPES: dict[str, type["Event"]] = {}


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

    def __init_subclass__(cls) -> None:
        if "type" in vars(cls):
            _TYPES[cls.type] = cls

    def apply(self, state: State) -> State:
        """The state after this event. Raises ModtoolError where it cannot have happened."""
        return state


def event_types() -> dict[str, type[Event]]:
    for found in pkgutil.iter_modules(__path__, f"{__name__}."):
        importlib.import_module(found.name)
    return _TYPES


def event_type(name: str) -> type[Event] | None:
    """Imports the other modules only for a type not met yet, to keep a recount quick."""
    return _TYPES.get(name) or event_types().get(name)
