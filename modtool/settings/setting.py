from dataclasses import field
from typing import Any, TypeVar

T = TypeVar("T")


def setting(default: T, meaning: str, **limits: Any) -> T:
    """A house rule. `meaning` goes into docs/settings.md; `least` and `most` bound a number or a length of time."""
    return field(default=default, metadata={"meaning": meaning, **limits})
