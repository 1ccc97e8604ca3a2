"""What would hold the night at its deadline, asked as soon as the moderator's own PM brings it up."""

from dataclasses import replace

from modtool.app.core.kept import KeptMessage
from modtool.app.core.submissions import is_by_pm, messages_now, submissions_in, submissions_of
from modtool.app.night.resolve import night_report
from modtool.game.schedule import paused
from modtool.host.core.situation import Question, Situation
from modtool.host.night import by_night
from modtool.notes import Note
from modtool.phrasebook import Words
from modtool.submissions.submission import Submission
from modtool.submissions.verdicts import withdrawn_by


def can_ask(situation: Situation) -> bool:
    game = situation.game
    return (
        game.state.takes_night_actions and game.state.has_roles and game.rules.venue.has_moderator and not paused(game)
    )


def faults_of(situation: Situation, typed: KeptMessage) -> list[str]:
    """Why lines that are about to be added will not count."""
    opened = situation.opened
    lines = [one for _, one in submissions_of(opened, [typed])]
    reasons: dict[str, Words | None] = {one.id: one.problem for one in lines if one.is_misnamed}
    questions: tuple[Note, ...] = ()
    if can_ask(situation):
        report = night_report(opened, [*submissions_in(opened, None), *lines])
        reasons = {one.id: one.reason for one in report.verdicts if one.status == "refused"} | reasons
        questions = _about([one for one in lines if one.by_moderator and one.id not in reasons], report.other_questions)
    refused = (one for one in lines if one.id in reasons)
    said = [f'"{one.origin.typed}" cannot count as it stands: {reasons[one.id]}.' for one in refused]
    return [*said, *map(str, questions)]


def question(situation: Situation, closings: int) -> Question | None:
    """Asks about the moderator's lines, or about anything once they have tried to close. The night runs on."""
    opened = situation.opened
    typed = [one for one in situation.messages if is_by_pm(one)]
    if not ((closings or typed) and can_ask(situation)):
        return None
    report = by_night.last_report(opened)
    if not closings:
        lines = [one for _, one in submissions_of(opened, [one for one in messages_now(opened) if one in typed])]
        report = replace(report, other_questions=_about(lines, report.other_questions), time_questions=())
    if not report.questions:
        return None
    asked = by_night.about_the_report(situation, report)
    text = asked.details() if closings else "\n".join([*map(str, report.other_questions), "You can then send it anew."])
    about = f"{asked.about}/early/{closings}"
    return replace(asked, about=about, details=lambda: text, is_hold=False, is_aside=True, fallback=None)


def _about(lines: list[Submission], questions: tuple[Note, ...]) -> tuple[Note, ...]:
    return tuple(asked for asked in questions if withdrawn_by([asked]) & {one.id for one in lines})
