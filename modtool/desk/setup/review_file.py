"""The page for a reviewer, to read or to save."""

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.setup.review_file import review_page
from modtool.desk.core.own_pages import sandboxed
from modtool.desk.core.routes import game_page
from modtool.desk.core.secrecy import Gate

_GATE = Gate("For a reviewer", "It shows every role.", "Show the reviewer's file", base="setup_base.html")


@game_page("roles/review", jobs=["review"], gate=_GATE)
def review(opened: OpenGame) -> ResponseReturnValue:
    return render_template("review_file.html")


@game_page("roles/review/file", gate=_GATE)
def review_file(opened: OpenGame) -> ResponseReturnValue:
    return sandboxed(review_page(opened), "review.html")
