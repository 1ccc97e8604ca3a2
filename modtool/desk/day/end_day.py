"""Ending the day: the moderator's story and the next deadline, then a preview of the whole post."""

from dataclasses import replace

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.checks import require_running_day
from modtool.app.core.flow import typed_deadline
from modtool.app.core.loader import Scope, load_count
from modtool.app.core.open_game import OpenGame
from modtool.app.day import end_day as day_ending
from modtool.app.mail.inbox import read_inbox
from modtool.app.plans import Plan
from modtool.app.record.jobs import DEADLINE_HELP
from modtool.day.count import Count
from modtool.desk.core.counting import as_asked, board, chosen, formats_for, has_secret_votes
from modtool.desk.core.flow import attempted, previewed
from modtool.desk.core.forms import FieldMistake, beside, posted, ticked, typed
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.secrecy import secrets_asked
from modtool.desk.day.handing import catching_up
from modtool.errors import ModtoolError
from modtool.game.schedule import next_phase, rules_of_next
from modtool.notes import fix


@game_page("end-day", jobs=["end-day"], knows_secrets=True)
def end_day(opened: OpenGame) -> ResponseReturnValue:
    game = opened.game
    require_running_day(game)
    is_private = game.rules.voting == "private"
    opened = replace(as_asked(opened), inbox=is_private)
    if posted():
        return _preview(opened, reads_inbox=is_private and ticked("inbox"))
    loaded = load_count(opened, Scope(recheck=False))
    count = loaded.count.for_players
    is_secret = has_secret_votes(game)
    return render_template(
        "end_day.html",
        game=game,
        handing=catching_up(opened, loaded),
        is_over=_is_over(opened, count),
        is_unsettled=not (is_secret or count.settled),
        is_secret=is_secret,
        board=board(count),
        is_private=is_private,
        following=next_phase(game),
        deadline_help=DEADLINE_HELP,
        formats=formats_for(opened),
    )


def _preview(opened: OpenGame, *, reads_inbox: bool) -> ResponseReturnValue:
    game, deadline = opened.game, typed("deadline")
    with beside("deadline"):
        _, about_deadline = typed_deadline(deadline or "none", rules_of_next(game, next_phase(game)), opened.now())
    about_inbox = read_inbox(opened, thorough=True) if reads_inbox else []
    format = chosen("format", formats) if (formats := formats_for(opened)) else None
    title, early = f"End day {game.state.number}", ticked("early")

    def ending() -> Plan:
        try:
            plan = day_ending.end_day(opened, early=early, deadline=deadline, format=format, story=typed("story"))
        except ModtoolError as error:
            raise _for_the_form(error, opened) from None
        # Doubts that cannot change the result, and the like, are on the count's own page.
        return replace(plan, notes=(*about_inbox, *(one for one in plan.notes if one.level in ("warning", "secret"))))

    return previewed(attempted(ending), opened, title, then=here(), openly=about_deadline)


def _is_over(opened: OpenGame, count: Count) -> bool:
    """Whether the vote is over as far as the players can tell. Secret votes may hammer before they are told."""
    if not has_secret_votes(opened.game):
        return count.outcome is not None
    return opened.game.state.all_done or bool(count.day.deadline and count.day.deadline <= opened.now())


def _for_the_form(error: ModtoolError, opened: OpenGame) -> ModtoolError:
    """The error with its way on: the tick for a day that is still open, and the count's page for an unsettled one."""
    if any(one.arguments.get("early") for one in error.fixes):
        advice = "Tick “End the day now” to end it all the same."
        is_secret = has_secret_votes(opened.game) and not secrets_asked()
        return ModtoolError(f"{error} Go back. {advice}") if is_secret else FieldMistake("early", f"{error} {advice}")
    if error.notes:
        error.notes = tuple(note for note in error.notes if note.level == "warning")
        error.fixes += (fix("Open the count", "votecount"),)
    return error
