"""Random draws that follow from the secret seed. docs/fairness.md fixes the method, so it must never change."""

import hashlib
import hmac
import secrets
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def new_seed() -> str:
    return secrets.token_hex(32)


class Draws:
    """The draws for one purpose, such as "deal" or "tie day 2". Different purposes tell nothing of each other."""

    def __init__(self, seed: str, purpose: str) -> None:
        self._seed, self._purpose, self._count = seed, purpose, 0

    def below(self, limit: int) -> int:
        # Numbers in the last, incomplete stretch would favour small results.
        fair = 2**256 - 2**256 % limit
        while True:
            message = f"{self._purpose}:{self._count}".encode()
            self._count += 1
            number = int.from_bytes(hmac.digest(self._seed.encode(), message, hashlib.sha256))
            if number < fair:
                return number % limit

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]


def draw_one(seed: str, purpose: str, options: Sequence[str]) -> str:
    """One of the options, whatever their order."""
    return Draws(seed, purpose).choice(sorted(options))
