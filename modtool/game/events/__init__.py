"""The ledger's entries. Each module here holds the events of one part of the game."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar, Literal, NamedTuple, dataclass_transform

from modtool.game.state import State
from modtool.settings import Rules

_TYPES: dict[str, type["Event"]] = {}


class PublicIf(NamedTuple):
    """The secrecy of an event that is public under some rules, and secret under the others."""

    holds: Callable[[Rules], bool]


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
@dataclass(frozen=True, kw_only=True)
class Event:
    """An entry of the ledger. Each subclass is made a frozen dataclass.

    One that names its `type` is registered, and must declare its `secrecy`.
    The fields are the keys of an [[events]] table, and a released format: add to them, never change them.
    """

    type: ClassVar[str]
    # What the players know of it: all; only the summary of its step; or nothing.
    secrecy: ClassVar[Literal["public", "summary", "secret"] | PublicIf]
    happens_at_post: ClassVar[bool] = True  # false where `post` is what the event is about

    post: int | None = None
    post_id: str | None = None
    after_id: str | None = None  # in place of post_id when the post was not written yet: the id of the one before
    by_time: bool = False  # later posts were not known, so it also comes after those that are older than its time
    thread: str | None = None
    time: datetime | None = None
    line: int = field(default=0, compare=False)

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)
        if "type" in vars(cls):
            if "secrecy" not in vars(cls):
                raise TypeError(f"{cls.__name__} must declare its secrecy.")
            _TYPES[cls.type] = cls

    @classmethod
    def is_public(cls, rules: Rules) -> bool:
        """True if the players know all of such an event."""
        return cls.secrecy.holds(rules) if isinstance(cls.secrecy, PublicIf) else cls.secrecy == "public"

    def apply(self, state: State) -> State:
        """The state after this event. Raises ModtoolError where it cannot have happened."""
        return state


def event_types() -> dict[str, type[Event]]:
    """Every class of event in this folder, by its type."""
    for found in pkgutil.iter_modules(__path__, f"{__name__}."):
        importlib.import_module(found.name)
    return _TYPES


def event_type(name: str) -> type[Event] | None:
    """The class of this type. The other modules are imported only if need be, to keep a recount quick."""
    return _TYPES.get(name) or event_types().get(name)
