"""A running night. It ends by the clock and never because every action is in, which would tell who has one."""

from modtool.app.night import end_night, night_report
from modtool.app.open_game import OpenGame
from modtool.app.plans import Plan
from modtool.app.submissions import submissions_in
from modtool.game.events.phases import Deadline
from modtool.game.events.variants import Round
from modtool.game.model import Game
from modtool.host import clock
from modtool.host.by_day import ignoring
from modtool.host.day_threads import in_next_days_thread
from modtool.host.phase_ends import begin_next_phase, on_approval
from modtool.host.situation import Question, Situation, Turning, Waiting
from modtool.night.report import Report
from modtool.render.night_report import account
from modtool.submissions.lines import read_submissions
from modtool.times import show_duration, show_time
from modtool.variants import mechanics_of


def turning(situation: Situation) -> Turning:
    game, state = situation.game, situation.game.state
    if situation.auto and (state.deadline is None or _round_has_no_deadline(game)):
        length = game.rules.night_length
        return clock.changed(situation, f"in {show_duration(length)}" if length else clock.USUAL_LENGTH["night"])
    if not (situation.is_overdue or state.all_done):
        if state.deadline is None:
            return Waiting("Taking night actions until you close the night.")
        return Waiting(f"Taking night actions until {show_time(state.deadline, game.rules.zone)}.", state.deadline)
    if not situation.game.state.has_roles:
        return Waiting("The game file has no roles, so the night is for you to resolve.")
    if _is_only_for_confirming(game):
        return on_approval(situation, "the start of the day", "", begin_next_phase)
    report = last_report(situation.opened)
    if report.questions:
        return _needs_a_ruling(situation, report)
    return on_approval(situation, "the dawn", end_night(situation.opened, report).decision, ended_night)


def last_report(opened: OpenGame) -> Report:
    """Once time is up, whoever was to answer and has not passes."""
    passes = read_submissions("\n".join(mechanics_of(opened.game).passes(opened.game)), "", opened.game, opened.now())
    return night_report(opened, [*passes, *submissions_in(opened, None)])


def ended_night(opened: OpenGame, format: str | None = None) -> Plan:
    if _is_only_for_confirming(opened.game):
        return begin_next_phase(opened, format)
    deadline = clock.deadline_for(opened.game, "day")
    report = last_report(opened)
    if opened.game.rules.day_threads and not mechanics_of(opened.game).win(opened.ledger.preview(report.events)):
        opened = in_next_days_thread(opened)
    return end_night(opened, report, format, open_day=True, deadline=deadline)


def _is_only_for_confirming(game: Game) -> bool:
    acts = mechanics_of(game).acts_before_the_game or game.rules.night_zero != "no-actions"
    return game.state.number == 0 and not acts


def _round_has_no_deadline(game: Game) -> bool:
    """Each of One Night's rounds gets as long as any other, whoever it waits for."""
    return isinstance(next((one for one in reversed(game.events) if isinstance(one, Round | Deadline)), None), Round)


def _needs_a_ruling(situation: Situation, report: Report) -> Question:
    refused = [int(one.id) for one in report.verdicts if one.status == "refused" and one.id.isdecimal()]
    text = f'{account(report)}\nYou can also reply with actions or rulings, such as "Ann: protect Bob".'
    about = f"{situation.period}/{report.questions}"
    options = tuple(ignoring(situation, refused))
    return Question(about, "the night needs a ruling.", lambda: text, options, fallback=next(reversed(options), None))
