"""A running night. It ends by the clock and never because every action is in, which would tell who has one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from modtool.app.core.kept import KeptMessage
from modtool.app.core.open_game import OpenGame
from modtool.app.core.submissions import is_by_pm, messages_now, submissions_if, submissions_in, submissions_of
from modtool.app.mail.chat_threads import unread_chats
from modtool.app.night.resolve import announced_tonight, end_night, night_report
from modtool.app.night.tonight import kept_tonight
from modtool.app.plans import Plan
from modtool.errors import ModtoolError
from modtool.game.events.night import Round
from modtool.game.events.phases import Deadline
from modtool.game.model import Game
from modtool.game.schedule import paused
from modtool.host.core import clock, consequences, ways_on
from modtool.host.core.chat_upkeep import unread_chat
from modtool.host.core.day_threads import in_next_days_thread
from modtool.host.core.phase_ends import begin_next_phase, next_phase_begun, on_approval
from modtool.host.core.situation import NextAction, Option, Question, Situation, Waiting
from modtool.night.report import Report
from modtool.notes import Note
from modtool.phrasebook import phrase
from modtool.render.night_report import account
from modtool.submissions.lines import read_submissions
from modtool.submissions.submission import Submission, moderator_line
from modtool.submissions.verdicts import RULE, withdrawn_by
from modtool.times import show_duration, show_time
from modtool.variants import mechanics_of


def next_action(situation: Situation) -> NextAction:
    game, state = situation.game, situation.game.state
    if situation.auto and (state.deadline is None or _round_has_no_deadline(game)):
        length = game.rules.night_length
        return clock.changed(situation, f"in {show_duration(length)}" if length else clock.USUAL_LENGTH["night"])
    if not (situation.is_overdue or state.all_done):
        if state.deadline is None:
            return Waiting("Taking night actions until you close the night.")
        return Waiting(f"Taking night actions until {show_time(state.deadline, game.rules.zone)}.", state.deadline)
    if not state.all_done and (said := announced_tonight(situation.opened)):
        return ways_on.of_deadline(situation, said)
    if not situation.game.state.has_roles:
        text = "The night is over, but the game file has no roles. Resolve it yourself, and record any deaths."
        day = Option("Start the day", partial(next_phase_begun, situation))
        return Question(f"{situation.period}/no-roles", "the night is yours.", lambda: text, (day,), is_hold=False)
    if _is_only_for_confirming(game):
        return on_approval(situation, "the start of the day", "", begin_next_phase)
    if question := unread_chat(situation):
        return question
    report = last_report(situation.opened)
    if report.questions:
        return _about_the_report(situation, report)
    return on_approval(situation, "the dawn", end_night(situation.opened, report).decision, ended_night)


def last_report(opened: OpenGame, ruling: str = "", changed: Sequence[KeptMessage] = ()) -> Report:
    """The night once time is up, when whoever has not answered passes. `ruling` and `changed` are only tried."""
    passes = read_submissions("\n".join(mechanics_of(opened.game).passes(opened.game)), "", opened.game, opened.now())
    tried = read_submissions(ruling, "", opened.game, opened.now()) if ruling else []
    sent = submissions_if(opened, changed) if changed else submissions_in(opened, None)
    return night_report(opened, [*passes, *sent, *(replace(one, id="tried") for one in tried)])


def account_of(opened: OpenGame, report: Report) -> str:
    return account(report, opened.game, opened.renderer("text"))


def ended_night(opened: OpenGame, format: str | None = None) -> Plan:
    if _is_only_for_confirming(opened.game):
        return begin_next_phase(opened, format)
    for mark in unread_chats(opened):
        raise ModtoolError(phrase("mail.chat-unread", why=mark.problem))
    deadline = clock.deadline_for(opened.game, "day")
    report = last_report(opened)
    if report.questions:
        advice = 'Reply with actions or rulings, such as "Ann: protect Bob", and close again.'
        raise ModtoolError(f"{account_of(opened, report)}\n{advice}")
    if opened.game.rules.day_threads and not mechanics_of(opened.game).win(opened.ledger.preview(report.events)):
        opened = in_next_days_thread(opened)
    return end_night(opened, report, format, open_day=True, deadline=deadline)


def _is_only_for_confirming(game: Game) -> bool:
    acts = mechanics_of(game).acts_before_the_game or game.rules.night_zero != "no-actions"
    return game.state.number == 0 and not acts


def _round_has_no_deadline(game: Game) -> bool:
    """Whether a round of One Night has just begun. Each gets as long as any other, whoever it waits for."""
    return isinstance(next((one for one in reversed(game.events) if isinstance(one, Round | Deadline)), None), Round)


def _about_the_report(situation: Situation, report: Report) -> Question:
    if report.other_questions:
        asked = _needs_a_ruling(situation, report)
    else:
        asked = ways_on.of_time_question(situation, report.time_questions[0])
    if not (situation.is_overdue or situation.game.state.all_done):  # more may come
        return asked
    return replace(asked, options=consequences.by_night(asked.options, partial(last_report, situation.opened, "")))


def _needs_a_ruling(situation: Situation, report: Report) -> Question:
    """Offers the fixes of the report's questions. No late PM is among them, or a player could void each answer."""
    advice = 'You can also reply with actions or rulings, such as "Ann: protect Bob".'
    text = f"{account_of(situation.opened, report)}\n{advice}"
    kept, named = kept_tonight(situation.opened), withdrawn_by(report.other_questions)
    senders = {message.sender for message, one in kept if one.id in named}
    # Their other unclear PMs go too, or each would be asked about in turn.
    doubted = named | {verdict.id for verdict in report.verdicts if verdict.is_unclear}
    pms = [message for message, one in kept if one.id in doubted and message.sender in senders and not message.is_typed]
    options = [
        *ways_on.of_unclear_pms(situation, pms),
        *(leaving_out(situation, message, one) for message, one in kept if message.is_typed and one.id in named),
        *_rulings_that_help(situation, report),
    ]
    fallback = next(iter(options), None)
    options = options or ways_on.by_hand(situation) or [ways_on.looking_again(situation)]
    about = f"{situation.period}/{list(map(str, report.other_questions))}"
    return Question(about, "the night needs a ruling.", lambda: text, tuple(options), fallback=fallback)


def leaving_out(situation: Situation, message: KeptMessage, line: Submission) -> Option:
    typed, without = line.origin.typed, replace(message, withdrawn=(*message.withdrawn, line.id))
    return situation.option(f'Leave out "{typed}"', f'"{typed}" is left out', messages_to_store=(without,))


def _rulings_that_help(situation: Situation, report: Report) -> Iterator[Option]:
    """Those of the first question's rulings that settle it when they are tried, and raise no other."""
    question = report.other_questions[0]
    for fix in (fix for fix in question.fixes if fix.job == RULE):
        line = moderator_line(situation.game, f"{fix.arguments['kind']} {fix.arguments['player']}")
        left = last_report(situation.opened, line).other_questions
        if question not in left and len(left) < len(report.other_questions):
            yield ways_on.ruling(situation, fix.label, line)


def can_ask(situation: Situation) -> bool:
    game = situation.game
    is_running = game.state.takes_night_actions and game.state.has_roles and not paused(game)
    return is_running and game.rules.venue.has_moderator


def early_question(situation: Situation, closings: int) -> Question | None:
    """Asks at once what would hold the night: of the moderator's lines, or of all once they have tried to close."""
    opened = situation.opened
    typed = [one for one in situation.messages if is_by_pm(one)]
    if not ((closings or typed) and can_ask(situation)):
        return None
    report = last_report(opened)
    if not closings:
        lines = [one for _, one in submissions_of(opened, [one for one in messages_now(opened) if one in typed])]
        report = replace(report, other_questions=questions_about(lines, report.other_questions), time_questions=())
    if not report.questions:
        return None
    asked = _about_the_report(situation, report)
    text = asked.details() if closings else "\n".join([*map(str, report.other_questions), "You can then send it anew."])
    about = f"{asked.about}/early/{closings}"
    return replace(asked, about=about, details=lambda: text, is_hold=False, is_aside=True, fallback=None)


def questions_about(lines: list[Submission], questions: tuple[Note, ...]) -> tuple[Note, ...]:
    return tuple(asked for asked in questions if withdrawn_by([asked]) & {one.id for one in lines})
