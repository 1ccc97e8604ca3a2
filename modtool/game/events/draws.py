"""The record of chance, for `verify`."""

from collections.abc import Sequence

from modtool.game.draws import draw_one
from modtool.game.events import Event


class Draw(Event):
    """Something is drawn by lot: `result` came from `draw_one(seed, purpose, options)`."""

    type = "draw"
    secrecy = "secret"
    purpose: str
    options: tuple[str, ...]
    result: str

    @classmethod
    def from_seed(cls, seed: str, purpose: str, options: Sequence[str]) -> "Draw":
        return cls(purpose=purpose, options=tuple(sorted(options)), result=draw_one(seed, purpose, options))
