from dataclasses import dataclass, field
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def group(kind: type[T]) -> type[T]:
    """A group of settings only lends its fields to Rules. Making methods for each would slow every start."""
    return dataclass(frozen=True, init=False, repr=False, eq=False)(kind)


def setting(default: T, meaning: str, **limits: Any) -> T:
    """A house rule. `meaning` goes into docs/settings.md; `least` and `most` bound a number or a length of time."""
    return field(default=default, metadata={"meaning": meaning, **limits})
