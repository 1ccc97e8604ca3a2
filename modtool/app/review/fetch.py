"""A thread's posts as they are, with no game laid over them."""

from modtool.app.core.open_game import OpenGame
from modtool.errors import WrongUse
from modtool.posts import Thread


def fetch(opened: OpenGame, *, refresh: bool = False) -> Thread:
    game = opened.game_or_blank
    if not (opened.thread or game.thread):
        raise WrongUse("Name the thread: a URL, a saved page or a folder of saved pages.")
    return opened.read(opened.source_of(game), game.rules, allow_gaps=True, refresh=refresh)
