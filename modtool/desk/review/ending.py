"""The end of a game, its report, and checking a deal."""

from functools import partial

from flask import render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.review import verify as verifying
from modtool.app.review.end_game import end_game
from modtool.app.review.history import report_page
from modtool.desk.core.flow import attempted, previewed
from modtool.desk.core.forms import FieldMistake, beside, posted, required, typed, uploaded
from modtool.desk.core.games import with_thread
from modtool.desk.core.own_pages import sandboxed
from modtool.desk.core.routes import desk_page, game_page, here
from modtool.desk.core.secrecy import secrets_asked
from modtool.desk.core.state import desk
from modtool.errors import ModtoolError, WrongUse
from modtool.variants import mechanics_of


@game_page("end-game", jobs=["end-game"], knows_secrets=True)
def the_end(opened: OpenGame) -> ResponseReturnValue:
    game = opened.game
    is_over = game.state.phase == "over"
    if not posted():
        return render_template("end-game.html", game=game, is_over=is_over, win=mechanics_of(game).win(game))
    with beside("thread"):
        opened = with_thread(opened, typed("thread"))
    winners = [*request.form.getlist("winners"), *filter(None, [typed("team")])]
    if not (winners or is_over or mechanics_of(game).win(game)):
        raise FieldMistake("winner", "Nobody has won by the rules, so say who has.")
    ending = partial(end_game, opened, winners, story=typed("story"))
    plan = ending() if is_over else attempted(ending)
    return previewed(plan, opened, "The last post", then=here("story"), is_public=is_over)


@game_page("story", jobs=["report"], knows_secrets=True)
def story(opened: OpenGame) -> ResponseReturnValue:
    page, notes = report_page(with_thread(opened, typed("thread")), secrets=secrets_asked())
    made = desk().ticket()
    desk().reports.put(f"{made}/{secrets_asked()}", page)
    query = {"made": made, "secrets": secrets_asked(), "thread": typed("thread")}
    return render_template("story.html", notes=notes, query=query, is_over=opened.game.state.phase == "over")


@game_page("report", knows_secrets=True)
def report(opened: OpenGame) -> ResponseReturnValue:
    page = desk().reports.get(f"{typed('made')}/{secrets_asked()}")
    page = page or report_page(with_thread(opened, typed("thread")), secrets=secrets_asked())[0]
    return sandboxed(page, "report-secrets.html" if secrets_asked() else "report.html")


@game_page("verify")
def verify_in_a_game(opened: OpenGame) -> ResponseReturnValue:
    return verify()


@desk_page("verify", jobs=["verify"])
def verify() -> ResponseReturnValue:
    if not posted():
        return render_template("verify.html")
    with beside("file"):
        text = uploaded("file") or required("text")
    try:
        lines = verifying.verify(text, "what you gave", typed("commitment"))
    except WrongUse as error:
        raise FieldMistake("commitment", error.message) from None
    except ModtoolError as error:
        return render_template("verify.html", failure=error)
    return render_template("verify.html", lines=lines)
