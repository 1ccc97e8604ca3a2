from datetime import datetime

from modtool.game.events.activity import Prod
from modtool.game.model import Game
from modtool.game.state import same_name


def prods_of(game: Game, name: str) -> list[datetime]:
    return sorted(p.time for p in game.events_of(Prod) if p.time and same_name(p.player) == same_name(name))
