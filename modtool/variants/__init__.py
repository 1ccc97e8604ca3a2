"""Games with mechanics of their own. The setting `mechanics` chooses one, and commands ask it through Mechanics."""

from modtool.game.model import Game
from modtool.variants.mechanics import Bulletin, Mechanics, Script
from modtool.variants.one_night import OneNight
from modtool.variants.roulette import Roulette

__all__ = ["Bulletin", "Mechanics", "Script", "foreign_settings", "mechanics_of"]

_MECHANICS = {"standard": Mechanics, "roulette": Roulette, "one-night": OneNight}


def mechanics_of(game: Game) -> Mechanics:
    return _MECHANICS[game.rules.mechanics]()


def foreign_settings(mechanics: str) -> list[type | None]:
    """The groups of house rules that only other kinds of game have."""
    return [other.settings for name, other in _MECHANICS.items() if name != mechanics]
