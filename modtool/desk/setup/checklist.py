"""The checklist of what comes before a game, and the game's title, threads and moderators."""

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.flow import start_of_game
from modtool.app.core.open_game import OpenGame
from modtool.app.setup.checklist import checklist
from modtool.app.setup.edits import change_heading
from modtool.desk.core.edit_forms import editing, typed_members, typed_url
from modtool.desk.core.flow import go
from modtool.desk.core.forms import posted, typed
from modtool.desk.core.routes import game_page, here

_THREADS, _PEOPLE = ("thread", "vote_thread", "signup_thread"), ("moderators", "reserves", "spectators")
# Each preparation's heading and page, and its button before and after it is done.
_SHOWN = {
    "roster": ("Players", "roster", "Add the players", "Change"),
    "rules": ("House rules", "rules", "Choose the rules", "Change"),
    "roles": ("Roles", "roles", "Choose the roles", "Change"),
    "thread": ("The game's thread", "setup/details", "Give the thread", "Change"),
    "account": ("Your forum account", "login", "Log in", "Open"),
    "deal": ("The deal", "deal", "Deal the roles", "Open"),
    "pms": ("The role PMs", "pms", "Send the role PMs", "Open"),
    "opening": ("The opening post", "opening", "Put up the opening post", "Open"),
    "confirmations": ("Confirmations", "pms/confirmations", "See who has confirmed", "Open"),
    "start": ("Start the game", "", "Start the game", "Go to the game"),
}


@game_page("setup", knows_secrets=True)
def setup(opened: OpenGame) -> ResponseReturnValue:
    steps, has_begun = checklist(opened), opened.game.state.phase != "setup"
    due = None if has_begun else next(step for step in steps if not (step.is_done or step.is_optional))
    return render_template("setup.html", steps=steps, due=due, shown=_SHOWN, start=start_of_game(opened.game))


@game_page("setup/details")
def details(opened: OpenGame) -> ResponseReturnValue:
    game = opened.game
    if posted():
        # A thread that is a file may stay as it is, but a form cannot name one.
        threads = {key: typed_url(key) for key in _THREADS if typed(key) != getattr(game, key)}
        people = {key: typed_members(key, opened, getattr(game, key)) for key in _PEOPLE}
        with editing(opened):
            change_heading(opened, {"title": typed("title"), **people, **threads})
        return go(here("setup"), "Saved.")
    return render_template("setup_details.html", game=game)
