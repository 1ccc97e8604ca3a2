"""The record of chance, for `verify`."""

from dataclasses import dataclass

from modtool.game.events import Event


@dataclass(frozen=True, kw_only=True)
class Draw(Event):
    """`result` came from `draw_one(seed, purpose, options)`."""

    type = "draw"
    purpose: str
    options: tuple[str, ...]
    result: str
