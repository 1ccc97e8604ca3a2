"""Games with mechanics of their own. The setting `mechanics` chooses one, and commands ask it through Mechanics."""

from modtool.game.model import Game
from modtool.variants.mechanics import Bulletin, Mechanics, Script

__all__ = ["Bulletin", "Mechanics", "Script", "mechanics_of"]


def mechanics_of(game: Game) -> Mechanics:
    match game.rules.mechanics:
        case "standard":
            return Mechanics()
        case "roulette":
            from modtool.variants.roulette import Roulette

            return Roulette()
        case "one-night":
            from modtool.variants.one_night import OneNight

            return OneNight()
