"""What was learned at night, in the words in which its player is told it."""

from dataclasses import replace

from modtool.game.events.night import Dawn, Notice, Result
from modtool.game.model import Game
from modtool.night.history import NightMessages
from modtool.render.marked import Marked
from modtool.render.templates import Renderer
from modtool.variants import mechanics_of


def in_words(dawn: Dawn, game: Game, renderer: Renderer) -> Dawn:
    """The same night with a sentence for each result and notice, for showing only."""

    def told(results: tuple[Result, ...], notices: tuple[Notice, ...]) -> Marked:
        return renderer.part("night-news", heard=NightMessages(game.state.number, results, notices))

    if mechanics_of(game).has_own_news:
        return dawn
    results = tuple(replace(one, result=told((one,), ())) for one in dawn.results)
    notices = tuple(replace(one, kind="message", about=told((), (one,))) for one in dawn.notices)
    return replace(dawn, results=results, notices=notices)
