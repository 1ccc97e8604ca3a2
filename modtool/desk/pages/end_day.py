"""Ending the day: the moderator's story and the next deadline, then a preview of the whole post."""

from dataclasses import replace

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app import end_day as day_ending
from modtool.app.checks import require_running_day
from modtool.app.flow import typed_deadline
from modtool.app.inbox import read_inbox
from modtool.app.loader import Scope, load_count
from modtool.app.open_game import OpenGame
from modtool.desk.counting import FORMATS, as_asked, board, chosen, may_choose_format
from modtool.desk.flow import previewed
from modtool.desk.forms import FieldMistake, beside, posted, ticked, typed
from modtool.desk.record_forms import DEADLINE_HELP
from modtool.desk.routes import game_page, here
from modtool.errors import ModtoolError
from modtool.game.schedule import next_phase, rules_of_next
from modtool.notes import fix


@game_page("end-day", jobs=["end-day"])
def end_day(opened: OpenGame) -> ResponseReturnValue:
    game = opened.game
    require_running_day(game)
    is_private = game.rules.voting == "private"
    opened = replace(as_asked(opened), inbox=is_private)
    if posted():
        return _preview(opened, reads_inbox=is_private and ticked("inbox"))
    count = load_count(opened, Scope(recheck=False)).count
    return render_template(
        "end_day.html",
        count=count,
        board=board(count.for_players),
        is_private=is_private,
        following=next_phase(game),
        deadline_help=DEADLINE_HELP,
        formats=FORMATS if may_choose_format(opened) else (),
    )


def _preview(opened: OpenGame, *, reads_inbox: bool) -> ResponseReturnValue:
    game, deadline = opened.game, typed("deadline")
    if deadline:
        with beside("deadline"):
            typed_deadline(deadline, rules_of_next(game, next_phase(game)), opened.now())
    about_inbox = read_inbox(opened, thorough=True) if reads_inbox else []
    format = chosen("format", FORMATS) if may_choose_format(opened) else None
    try:
        plan = day_ending.end_day(opened, early=ticked("early"), deadline=deadline, format=format, story=typed("story"))
    except ModtoolError as error:
        raise _for_the_form(error) from None
    # Doubts that cannot change the result, and the like, are on the count's own page.
    notes = [note for note in plan.notes if note.level in ("warning", "secret")]
    return previewed(replace(plan, notes=(*about_inbox, *notes)), opened, f"End day {game.state.number}", then=here())


def _for_the_form(error: ModtoolError) -> ModtoolError:
    """A day that is still open is for the tick to answer, and an unsettled one for the count's page."""
    if any(one.arguments.get("early") for one in error.fixes):
        return FieldMistake("early", f"{error} Tick this to end it all the same.")
    if error.notes:
        error.notes = tuple(note for note in error.notes if note.level == "warning")
        error.fixes += (fix("Open the count", "votecount"),)
    return error
