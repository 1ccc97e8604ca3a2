"""A game's overviews: its front page, with the clock, the count and the next step, and who posts."""

from typing import Any

from flask import render_template
from flask.typing import ResponseReturnValue

from modtool.app.core.open_game import OpenGame
from modtool.app.day import activity as posting
from modtool.app.review.next_step import step_of_play
from modtool.app.review.status import Status, phase_title, seat_lists, secret_brief, status
from modtool.desk.core.counting import as_asked, board, doubt_cards, has_secret_votes, keeping_options, typed_post
from modtool.desk.core.flow import go
from modtool.desk.core.forms import ticked, typed
from modtool.desk.core.looks import looking
from modtool.desk.core.open_outbox import OpenOutbox, open_outbox
from modtool.desk.core.routes import game_page, here
from modtool.desk.core.showing import PHRASEBOOK
from modtool.game.model import Game
from modtool.game.schedule import paused, voting_opens
from modtool.game.state import State
from modtool.notes import NEXT, Fix, Note, fix, info
from modtool.phrasebook import verbatim
from modtool.render.count import deadline_view
from modtool.times import show_duration, show_time

MAX_DOUBTS_HERE = 3

_STEP_NAMES = {
    "activity": "See who is due",
    "deal": "Deal the roles",
    "end-day": "End the day",
    "end-game": "End the game",
    "night": "Go to the night",
    "opening": "Write the opening post",
    "pms": "Send the roles",
    "record day": "Start the day",
    "record deadline": "Start the clock",
    "record night": "Start the night",
    "record shot": "Record the shot",
    "report": "See the report",
    "signups": "Read the sign-ups",
    "votecount": "Open the count",
}
MAX_BREACHES_SHOWN = 10


@game_page("", jobs=["status"], knows_secrets=True)
def now(opened: OpenGame) -> ResponseReturnValue:
    opened, look = looking(as_asked(opened))
    found = status(opened, checked=look.checked)
    game, state = opened.game, found.loaded.chronicle.state if found.loaded else opened.game.state
    if found.count:
        look.remember(found.loaded)
    following, outbox = _step_of_play(opened, found), open_outbox(opened)
    *other_steps, step = following.fixes
    return render_template(
        "now.html",
        title=PHRASEBOOK.words(phase_title(game, state)),
        game=game,
        phase=state.phase,
        is_counting=state.phase == "day" and not state.ended,
        has_deadline=bool(state.deadline),
        clock=_clock(opened, state),
        notes=found.notes,
        is_unread=found.notes and not found.loaded,
        following=following,
        outbox_step=_outbox_step(opened, outbox),
        is_stuck=outbox.private == "Needs a look" or any(text.is_stuck for text in outbox.unsent),
        forum_notes=opened.forum_notes(),
        step=step,
        step_name=_step_name(step, game),
        other_steps=other_steps,
        waiting=[section for section in found.waiting if section.entries],
        seats=seat_lists(game, state, secrets=False),
        brief=list(secret_brief(game, opened)) if state.has_roles else [],
        live_seconds=look.poll_seconds,
        **({} if has_secret_votes(game) else _votes(found)),
    )


def _step_of_play(opened: OpenGame, found: Status) -> Note:
    game, count = opened.game, found.count
    step = step_of_play(opened, game, count, None, needs_prod=found.needs_prod, secrets=False)
    is_secret = count and game.rules.voting == "thread" and not game.rules.public_votes
    if is_secret and step.fixes[-1].job in ("votecount", "end-day", "activity"):
        return info(verbatim("The votes are secret. The count says how they stand."), fix(NEXT, "votecount"))
    return step


def _outbox_step(opened: OpenGame, outbox: OpenOutbox) -> str | None:
    """What comes before the step of play. A text that the forum refuses must not hide that."""
    if outbox.private == "Correction" or any(text.needs_approval and text.is_correction for text in outbox.unsent):
        return PHRASEBOOK.entry("review.correction-waits")
    waits = "The players have yet to get what waits in the outbox."
    if not opened.can_post:
        return f"{waits} Paste it, and tick it off." if outbox.waiting else None
    is_behind = outbox.private == "Waiting" or any(not (text.offered or text.is_stuck) for text in outbox.unsent)
    return waits if is_behind else None


def _clock(opened: OpenGame, state: State) -> tuple[str, str] | None:
    """A headline, and its details. None where no phase is running."""
    game, moment = opened.game, opened.now()
    if state.phase in ("setup", "over") or state.ended:
        return None
    if pause := paused(game):
        return "Paused", f"with {show_duration(pause.left)} left"
    deadline = deadline_view(state.deadline, moment, game.rules)
    if deadline is None:
        return "No deadline", ""
    if deadline.left is None:
        return "Time is up", f"since {deadline.time}"
    opens = voting_opens(game.rules, state.deadline) if state.phase == "day" else None
    voting = f". Voting opens {show_time(opens, game.rules.zone)}" if opens and opens > moment else ""
    return f"{deadline.left} left", f"until {deadline.time}{voting}"


def _step_name(step: Fix, game: Game) -> str | None:
    if step.job == "votecount" and game.rules.voting == "private":
        return "Enter the ballots"
    return "Open the doubts" if step.arguments.get("review") else _STEP_NAMES.get(step.job)


def _votes(found: Status) -> dict[str, Any]:
    if not (found.loaded and found.count):
        return {}
    doubts = doubt_cards(found.loaded, MAX_DOUBTS_HERE)
    return {"board": board(found.count), "doubts": doubts, "mismatches": found.count.mismatches + found.count.announced}


@game_page("activity", jobs=["activity"], knows_secrets=True)
@keeping_options
def activity(opened: OpenGame) -> ResponseReturnValue:
    opened, look = looking(as_asked(opened))
    found = posting.activity(opened, until=typed_post(opened, "until"), refresh=ticked("refresh"), checked=look.checked)
    if ticked("refresh"):
        return go(here("activity", thread=typed("thread")), "The whole thread has been read again.")
    breaches = found.breaches if ticked("everything") else found.breaches[-MAX_BREACHES_SHOWN:]
    return render_template("activity.html", found=found, breaches=breaches[::-1])
