"""What a game must be free of before a job may act on it."""

from modtool.app.core.open_game import OpenGame
from modtool.errors import FileProblems, ModtoolError, Problem
from modtool.game.model import Game
from modtool.notes import Blank, Fix, fix
from modtool.phrasebook import phrase
from modtool.roles.problems import role_problems
from modtool.roles.setups import last_deal


def require_sound_roles(opened: OpenGame) -> None:
    if mistakes := role_problems(opened.game):
        raise FileProblems(Problem(str(opened.path), line, message) for line, message in mistakes)


def require_roster(opened: OpenGame) -> None:
    if not opened.game.players:
        add = fix("Add them", "signups", thread=Blank("THREAD"), commit=True)
        raise ModtoolError(f"{opened.path} has no players yet.", add)
    require_sound_roles(opened)


def require_running_day(game: Game, *other_ways: Fix) -> None:
    if game.state.phase != "day" or game.state.ended:
        raise ModtoolError("No day is running.", fix("See what comes next", "status"), *other_ways)


def require_playable(game: Game) -> None:
    from modtool.variants import mechanics_of  # here, so that a recount does not load the night's code

    if problems := mechanics_of(game).problems(game):
        raise ModtoolError(phrase("core.problems", problems=problems), *another_deal(game))


def another_deal(game: Game) -> tuple[Fix, ...]:
    """The way out when the game file no longer fits its deal, as long as the game has not begun."""
    may_deal = last_deal(game) and game.state.phase == "setup"
    return (fix("Deal again", "deal", again=True),) if may_deal else ()
