"""Games with mechanics of their own. The setting `mechanics` chooses one, and commands ask it through Mechanics."""

from modtool.game.model import Game
from modtool.variants.mechanics import Bulletin, Mechanics, Script
from modtool.variants.one_night import OneNight
from modtool.variants.roulette import Roulette

__all__ = ["Bulletin", "Mechanics", "Script", "mechanics_of"]

_MECHANICS = {"standard": Mechanics, "roulette": Roulette, "one-night": OneNight}


def mechanics_of(game: Game) -> Mechanics:
    return _MECHANICS[game.rules.mechanics]()
