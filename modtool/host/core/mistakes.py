"""After a step is taken back: the thread waits, and the moderator sees the new result before it goes out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from modtool.app.core import outbox
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import digest
from modtool.app.record.taken_back import all_taken_back, taken_back_like
from modtool.app.review import putting_right
from modtool.host.core import clock, ways_on
from modtool.host.core.situation import HostMove, NextAction, Option, Question, Situation, Waiting, without_its_pm

_HOW_TO_CORRECT = {
    "night": 'To correct it, send me lines such as "Ann: protect Bob" or "mod: save Cat". I then show you the result.',
    "day": 'To correct it, send me an order such as "ruling 17 ignore". I then show you the result.',
}


def in_place_of(situation: Situation, upcoming: NextAction, ended_now: Callable[[], HostMove]) -> NextAction | None:
    """What comes first, if the upcoming step was taken back or a correction is owed."""
    proposed = [receipt for receipt in situation.unsent if receipt.needs_approval]
    wrong = putting_right.wrong_announcement(situation.opened) if proposed else None
    if wrong and (notice := putting_right.hold_notice(situation.opened, wrong)):
        return situation.sending("the thread is told to wait", [notice])
    move = upcoming if isinstance(upcoming, HostMove) else None
    if wrong and isinstance(upcoming, Question) and upcoming.is_ready:
        move = upcoming.options[0].move()
    if wrong and isinstance(upcoming, Waiting) and _was_closed_early(situation):
        move = ways_on.if_possible(ended_now)
    if move and (question := _if_taken_back(situation, move, proposed, is_running=isinstance(upcoming, Waiting))):
        return question
    if isinstance(upcoming, Question) and (upcoming.is_preview or (wrong and not upcoming.is_aside)):
        return replace(upcoming, is_hold=False) if proposed else None  # its answer may change what is owed
    return _corrections(situation, proposed) if proposed else None


def _was_closed_early(situation: Situation) -> bool:
    """Only the moderator ends a night before its time. A day that runs again may have lost its hammer instead."""
    undone = all_taken_back(situation.opened)[-1:]
    is_by_order = any(step.summary != without_its_pm(step.summary) for step in undone)
    return situation.game.state.phase == "night" or (is_by_order and situation.game.state.phase == "day")


def _if_taken_back(
    situation: Situation, move: HostMove, proposed: Sequence[Receipt], is_running: bool
) -> Question | None:
    """Asks before the host takes a step again that the moderator has taken back."""
    if not (undone := taken_back_like(situation.opened, move.plan)):
        return None
    game, was = situation.game, without_its_pm(undone[-1].summary)
    plan, news = putting_right.news_after(situation.opened, move.plan)
    options = [Option("Do that now", lambda: replace(move, plan=plan)), *filter(None, [move.instead])]
    if situation.is_overdue and not game.state.ended:
        options.append(Option("Give the players 24 more hours", partial(clock.changed, situation, "in 24 hours")))
    if proposed:
        then = f"let the {game.state.phase} go on" if is_running else "ask me again"
        sending = _sending(situation, proposed, f"Send word now that it no longer stands, and {then}")
        readers = " and ".join(sorted({one.recipient or "the thread" for one in proposed}))
        options.append(replace(sending, leads_to=f"That goes to {readers}."))
    lines = [
        f"You took back this step: {was}.",
        f"As the game stands, I would {'again ' * (plan.summary == was)}record: {plan.summary}.",
        _HOW_TO_CORRECT.get(game.state.phase, "I wait until you have put right whatever was wrong."),
    ]
    texts = news or [one for one in plan.outgoing if one.recipient is None]
    notes = plan.notes[len(move.plan.notes) :]
    text = "\n\n".join(["\n".join(lines), *map(situation.as_shown, texts), *map(str, notes)])
    # Whatever the moderator has corrected, they see the result anew.
    corrected = (len(game.events), [(one.id, one.withdrawn) for one in situation.messages if one.is_typed])
    shown = digest(plan.decision, corrected, [(one.key, one.facts) for one in proposed])
    about = f"{situation.period}/taken-back/{len(undone)}/{undone[-1].topic}/{shown}"
    differs = plan.summary != was or any(one.recipient for one in news)
    asked = Question(about, "a step was taken back.", lambda: text, tuple(options), is_hold=False)
    return replace(asked, is_ready=differs, gives_way_to="any order")


def _corrections(situation: Situation, proposed: Sequence[Receipt]) -> Question:
    """Asks whether to send the corrections that the players are owed."""
    text = "\n\n".join(["The game has changed, so the players are owed these:", *map(situation.as_shown, proposed)])

    def details() -> str:
        return "\n\n".join([text, *map(str, putting_right.unlearnable(situation.opened))])

    told = ways_on.ticking(situation, proposed, "I have told them myself", "they are ticked off")
    options = (_sending(situation, proposed, "Send these"), told)
    asked = Question(f"corrections/{text}", "a correction is owed.", details, options, is_hold=False)
    return replace(asked, is_ready=True, gives_way_to="any order")


def _sending(situation: Situation, proposed: Sequence[Receipt], label: str) -> Option:
    return situation.option(label, "they are being sent", job=partial(outbox.approve, shown=proposed))
