"""The last post: winners, roles, nights, the seed and every vote."""

from collections.abc import Sequence
from dataclasses import replace

from modtool.app.core.flow import win_question
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import post
from modtool.app.plans import Plan, if_steps_are_gone, recording, sending
from modtool.app.review.history import load_votes
from modtool.errors import ModtoolError
from modtool.game.events.phases import Day, GameOver
from modtool.game.model import Game
from modtool.notes import Blank, Note, fix, warning
from modtool.render.game_over import render_game_over
from modtool.render.marked import own_story
from modtool.roles.wins import Win, declared_win
from modtool.variants import mechanics_of


def end_game(
    opened: OpenGame, winners: Sequence[str] = (), format: str | None = None, *, story: str | None = None
) -> Plan:
    """The plan that ends the game. If it is over already, the plan has the post again and records nothing."""
    game = opened.game
    win = _win(game, tuple(winners))
    votes, notes = _every_vote(opened, format)
    text = render_game_over(game, win, opened.renderer(format))
    last_post = post("game-over", text, game, story=own_story(story), below=votes)
    if game.events_of(GameOver):
        return sending(opened, [last_post], notes)
    event = GameOver(teams=win.teams, players=win.players, time=opened.now())
    plan = recording(opened, [event], "the game is over")
    return replace(plan, outgoing=(last_post,), notes=(*notes, *if_steps_are_gone(opened)), about="The end of the game")


def _every_vote(opened: OpenGame, format: str | None) -> tuple[str, list[Note]]:
    """The vote history. A game can end without it, so a thread that cannot be read is only a warning."""
    game = opened.game
    if not game.rules.venue.has_long_texts or not game.events_of(Day):
        return "", []
    try:
        history = load_votes(opened, secrets=True)
        return history.text(format=format), history.notes
    except ModtoolError as error:
        return "", [warning("review.no-history", fix("Write that later", "history"), error=error.message)]


def _win(game: Game, winners: tuple[str, ...]) -> Win:
    if ended := game.events_of(GameOver):
        if winners:
            raise ModtoolError("The game is already over.", fix("To name other winners, first take it back", "undo"))
        return Win(ended[-1].teams, ended[-1].players, "it is recorded")
    win = declared_win(game, winners) if winners else mechanics_of(game).win(game)
    if win is None:
        anyway = fix("End it all the same", "end-game", winners=[Blank("TEAM")])
        raise ModtoolError("Nobody has won yet, and this post reveals every role.", anyway, notes=win_question(game))
    return win
