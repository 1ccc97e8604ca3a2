"""After a step is taken back: the thread waits, and the moderator sees the new result before it goes out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from modtool.app.core import outbox
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import digest
from modtool.app.record.taken_back import taken_back_like
from modtool.app.review import putting_right
from modtool.host.core import clock, ways_on
from modtool.host.core.situation import HostMove, NextAction, Option, Question, Situation

_HOW_TO_CORRECT = {
    "night": 'To correct it, send me lines such as "Ann: protect Bob" or "mod: save Cat". I then show you the result.',
    "day": 'To correct it, send me an order such as "ruling 17 ignore". I then show you the result.',
}


def in_place_of(situation: Situation, upcoming: NextAction) -> NextAction | None:
    """What comes first, if the upcoming step was taken back or a correction is owed."""
    proposed = [receipt for receipt in situation.unsent if receipt.needs_approval]
    wrong = putting_right.wrong_announcement(situation.opened) if proposed else None
    if wrong:
        notice = putting_right.hold_notice(situation.opened, wrong)
        if notice.key not in situation.keys:
            return situation.sending("the thread is told to wait", [notice])
    is_ready = wrong and isinstance(upcoming, Question) and upcoming.is_ready
    move = upcoming.options[0].move() if is_ready and isinstance(upcoming, Question) else upcoming
    if isinstance(move, HostMove) and (question := _if_taken_back(situation, move, proposed)):
        return question
    if isinstance(upcoming, Question) and (upcoming.is_preview or (wrong and not upcoming.is_aside)):
        return replace(upcoming, is_hold=False)  # its answer may change what is owed
    return _corrections(situation, proposed) if proposed else None


def _if_taken_back(situation: Situation, move: HostMove, proposed: Sequence[Receipt]) -> Question | None:
    """Asks before the host takes a step again that the moderator has taken back."""
    if not (undone := taken_back_like(situation.opened, move.plan)):
        return None
    plan, news = putting_right.news_after(situation.opened, move.plan)
    notes = plan.notes[len(move.plan.notes) :]
    options = [Option("Do that now", lambda: replace(move, plan=plan)), *filter(None, [move.instead])]
    if situation.is_overdue and not situation.game.state.ended:
        options.append(Option("Give the players 24 more hours", partial(clock.changed, situation, "in 24 hours")))
    if proposed:
        players = sorted({one.recipient or "the thread" for one in proposed})
        sending = _sending(situation, proposed, "Send word now that it no longer stands, and ask me again")
        options.append(replace(sending, leads_to=f"That goes to {' and '.join(players)}."))
    is_the_same = plan.summary in (undone[-1].summary, undone[-1].summary.rpartition(" (PM ")[0])
    lines = [f"You took back this step: {undone[-1].summary}."]
    lines += [f"As the game stands, I would {'again ' * is_the_same}record: {move.plan.summary}."]
    lines += [_HOW_TO_CORRECT.get(situation.game.state.phase, "I wait until you have put right whatever was wrong.")]
    text = "\n\n".join(["\n".join(lines), *map(situation.as_shown, news), *map(str, notes)])
    shown = digest(move.plan.decision, [(one.key, one.facts) for one in proposed])
    about = f"{situation.period}/taken-back/{len(undone)}/{undone[-1].topic}/{shown}"
    is_corrected = not is_the_same or any(one.recipient for one in news)
    return Question(about, "a step was taken back.", lambda: text, tuple(options), is_hold=False, is_ready=is_corrected)


def _corrections(situation: Situation, proposed: Sequence[Receipt]) -> Question:
    """Asks whether to send the corrections that the players are owed."""
    text = "\n\n".join(["The game has changed, so the players are owed these:", *map(situation.as_shown, proposed)])

    def details() -> str:
        return "\n\n".join([text, *map(str, putting_right.unlearnable(situation.opened))])

    told = ways_on.ticking(situation, proposed, "I have told them myself", "they are ticked off")
    options = (_sending(situation, proposed, "Send these"), told)
    return Question(f"corrections/{text}", "a correction is owed.", details, options, is_hold=False, is_ready=True)


def _sending(situation: Situation, proposed: Sequence[Receipt], label: str) -> Option:
    return situation.option(label, "they are being sent", job=partial(outbox.approve, shown=proposed))
