from dataclasses import dataclass, field
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def group(cls: type[T]) -> type[T]:
    """A group of settings, which only lends its fields to `Rules`. Methods of its own would slow every start."""
    return dataclass(frozen=True, init=False, repr=False, eq=False)(cls)


def setting(default: T, meaning: str, **limits: Any) -> T:
    """A house rule. `meaning` goes into docs/settings.md.

    `least` and `most` bound a number or a length of time. `empty` is the value that "" stands for. A setting that is
    unset by default can always be unset that way, whatever the preset has. No game can run with an empty setting that
    `is_needed`, or with a length of zero unless it `may_be_zero`.
    """
    unset: dict[str, Any] = {"empty": None} if default is None else {}
    return field(default=default, metadata={"meaning": meaning, **unset, **limits})
