"""Resolving a night: the account for the moderator, the dawn post and each player's message."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from modtool.app.core.chats import forum_chats
from modtool.app.core.checks import require_playable, require_sound_roles
from modtool.app.core.flow import forecast, what_follows
from modtool.app.core.generated import with_generated
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import pm, post, receipts
from modtool.app.core.submissions import pms_left_out, submissions_in
from modtool.app.plans import Plan, if_steps_are_gone, recording, sending
from modtool.app.record.phases import day_after
from modtool.app.record.places import placement
from modtool.day.announced_deadlines import announced_for_the_night
from modtool.errors import ModtoolError
from modtool.game.events.night import Dawn
from modtool.game.events.phases import Day
from modtool.game.model import Game
from modtool.night.history import past_nights, with_roles_passed_on
from modtool.night.report import Report
from modtool.notes import Note, fix, info, objection, warning
from modtool.render.announcements import render_phase
from modtool.render.marked import one_post, own_story
from modtool.render.night import night_texts
from modtool.render.night_report import blank_file
from modtool.roles.wins import shots_owed
from modtool.submissions.submission import Submission
from modtool.variants import mechanics_of


def blank_actions(opened: OpenGame) -> str:
    """An actions file for tonight, to fill in."""
    _require_night(opened)
    return blank_file(with_roles_passed_on(opened.game))


def read_actions(
    opened: OpenGame, actions: Path | None, *, to_commit: bool = False
) -> tuple[list[Submission], list[Note]]:
    _require_night(opened)
    submissions = submissions_in(opened, actions)
    left_out = pms_left_out(opened, "night", actions=str(actions) if actions else None)
    if to_commit and left_out:
        raise ModtoolError("The night would lack those PMs, so nothing was recorded.", notes=left_out)
    if not (opened.inbox or left_out) and forum_chats(opened):
        reading = fix("Read them too", "night", actions=str(actions) if actions else None, inbox=True)
        left_out = [warning("night.chats-left-out", reading)]
    if not submissions:
        return [], [warning("night.empty-file" if actions else "night.no-pms", file=actions), *left_out]
    if to_commit and not any(submission.seat or submission.by_moderator for submission in submissions):
        raise ModtoolError(f"No line of {actions} starts with a player, so nothing was recorded. Is it the right file?")
    return submissions, left_out


def night_report(opened: OpenGame, submissions: Sequence[Submission]) -> Report:
    """What each action does, and why. While the report has questions, there can be no plan."""
    _require_night(opened)
    return mechanics_of(opened.game).night(opened.game, list(submissions))


def end_night(
    opened: OpenGame,
    report: Report,
    format: str | None = None,
    *,
    open_day: bool = False,
    deadline: str | None = None,
    story: str | None = None,
) -> Plan:
    """Plans the dawn. With `open_day` or a `deadline`, the same step and post start the day, if one may begin."""
    if report.questions:
        raise ModtoolError("The night needs your ruling, so nothing was recorded. See the questions above.")
    events = [replace(event, time=opened.now()) for event in report.events]
    dawn = opened.ledger.preview(events)
    opens_day = (open_day or deadline is not None) and _day_may_begin(dawn)
    morning, notes = day_after(opened, dawn, deadline) if opens_day else ([], [])
    after = opened.ledger.preview([*events, *morning])
    is_over = report.dawn in report.events
    what = f"night {report.night}" if is_over else f"a round of night {report.night}"
    and_day = f", and day {after.state.number} runs" if opens_day else ""
    code = "night.recorded-with-day" if opens_day else "night.recorded" if is_over else "night.recorded-round"
    recorded = info(code, night=report.night, day=after.state.number)
    texts = _texts(opened, dawn, format, story, after if opens_day else None)
    # The day is no part of what the night decides, so a commit may open it though its preview did not.
    return replace(
        recording(opened, events, f"{what} killed {', '.join(report.deaths) or 'nobody'}{and_day}"),
        events=(*events, *morning),
        outgoing=texts.outgoing,
        folder=texts.folder,
        notes=(
            *notes,
            *if_steps_are_gone(opened),
            *([objection(said, *said.fixes)] if (said := announced_tonight(opened)) else []),
        ),
        if_previewed=(*forecast(after), *([info("night.day-not-started")] if _day_may_begin(after) else [])),
        once_committed=(recorded, *_if_too_soon(opened, report), *what_follows(after)),
        about=f"Night {report.night}",
    )


def announced_tonight(opened: OpenGame) -> Note | None:
    """Another deadline for the night, which a moderator has posted and the game file lacks."""
    if opened.game.state.deadline is None or not opened.game.rules.venue.has_moderator:
        return None
    return announced_for_the_night(opened.game, with_generated(opened, placement(opened, None).posts))


def night_again(opened: OpenGame, format: str | None = None, *, story: str | None = None) -> Plan:
    """The texts of the last night that was committed."""
    require_sound_roles(opened)
    require_playable(opened.game)
    return _texts(opened, opened.game, format, story, _day_opened_at_dawn(opened))


def _day_may_begin(game: Game) -> bool:
    """Whether the night is over, with no winner and no shot owed."""
    return game.state.ended and not shots_owed(game) and not mechanics_of(game).win(game)


def _if_too_soon(opened: OpenGame, report: Report) -> list[Note]:
    deadline = opened.game.state.deadline
    is_overdue = deadline is not None and opened.now() >= deadline
    if not report.silent or (is_overdue and report.verdicts):
        return []
    take_back = fix("If any is missing, take the night back", "undo")
    return [objection("night.no-actions" if is_overdue else "night.too-soon", take_back)]


def _day_opened_at_dawn(opened: OpenGame) -> Game | None:
    """The game as its day began, where the last dawn's post also opened that day."""
    game = opened.game
    dawns = [(place, state.number) for place, (event, state) in enumerate(game.replay()) if isinstance(event, Dawn)]
    if not dawns:
        return None
    dawn, night = dawns[-1]
    keys = {receipt.key for receipt in receipts(opened.records) if not receipt.void}
    days = [place for place, event in enumerate(game.events) if place > dawn and isinstance(event, Day)]
    if not days or _dawn_and_day(night) not in keys:
        return None
    return replace(game, events=game.events[: days[0] + 1])


def _dawn_and_day(night: int) -> str:
    return f"night-{night}/dawn-and-day"


def _texts(opened: OpenGame, game: Game, format: str | None, story: str | None, morning: Game | None) -> Plan:
    """The night's post and PMs. `morning` is the game as its day begins, if the same post opens that."""
    renderer = opened.renderer(format)
    texts = night_texts(game, renderer, opened.pm_renderer(format), opened.pm_renderer("text"))
    results = [pm(f"{texts.folder}/result/{message.recipient}", message) for message in texts.messages]
    day = render_phase(morning, renderer, opened.now()) if morning else ""
    key = _dawn_and_day(past_nights(game)[-1].number) if morning else f"{texts.folder}/dawn"
    dawn = post(key, one_post(texts.post, day), morning or game, story=own_story(story))
    return replace(sending(opened, [*results, dawn] if dawn.body else results), folder=texts.folder)


def _require_night(opened: OpenGame) -> None:
    require_sound_roles(opened)
    require_playable(opened.game)
    state = opened.game.state
    if state.phase == "over":
        raise ModtoolError("The game is over, so there is no night to resolve.")
    if state.phase == "day":
        raise ModtoolError("It is not night.", fix("End the day", "end-day"), fix("Or start the night", "record night"))
    if state.phase != "night":
        raise ModtoolError("It is not night.", fix("Start the night", "record night"))
    if state.ended:
        raise ModtoolError(
            f"Night {state.number} is already committed.",
            fix("See its texts", "night", again=True),
            fix("Take it back", "undo"),
            fix("Go on", "record day"),
        )
