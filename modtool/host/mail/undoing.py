"""The order "undo". It holds the game at once, and takes the step back when the moderator approves."""

from dataclasses import replace
from functools import partial

from modtool.app.core.kept import KeptMessage, period_of
from modtool.app.review import putting_right
from modtool.app.review.steps import ListedStep, listed_steps
from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.host.core.situation import HostMove, Situation, without_its_pm
from modtool.host.mail.command_words import UNDO, is_command_or_order, is_entry
from modtool.host.mail.orders import WaitingOrder, bare
from modtool.submissions.submission import names_a_player

_PINNED = "undo the step of "  # and its heading, so that no later approval takes back another
_THREAD_WAITS = "I tell the thread to wait. You then send the correction, and see its result before it goes out."
_NOTHING_OWED = "Nothing that has gone out needs correcting."
_DECIDING = {"dawn", "dusk", "death", "surrender"}  # a win that follows one of these is taken back with it
_EVENTS = {
    **dict.fromkeys(("dawn", "night", "kill"), ("dawn", "round", "night")),
    **dict.fromkeys(("lynch", "hammer", "dusk", "elimination"), ("dusk",)),
    **dict.fromkeys(("death", "flip", "modkill"), ("death",)),
    "day": ("dusk", "day"),
    "replacement": ("replace",),
    "nickname": ("alias",),
    "absence": ("away",),
    "extension": ("deadline",),
    "win": ("game-over",),
}


def ordered(situation: Situation, message: KeptMessage, named: str | None) -> HostMove:
    """Leaves the order to wait for approval. `named` is the kind of step, and with none it is the last."""
    if situation.opened.notes():
        raise ModtoolError("Steps are gone from the game file. First answer my question about that.")
    if any(one.outcome == "awaits approval" and _heading_in(one) for one in situation.kept):
        raise ModtoolError("An undo waits for your approval already. First answer my question about that.")
    steps = listed_steps(situation.opened.ledger.content.text)
    follows_from_the_last = len(steps) > 1 and "game-over" in steps[-1].types and steps[-2].types & _DECIDING
    step = _step_named(steps[:-1] if follows_from_the_last and named != "win" else steps, named and named.lower())
    pinned = replace(message, means="\n".join([_PINNED + step.heading, *message.own_lines[1:]]))
    return situation.sending("an undo waits", messages_to_store=(pinned,)).for_message(pinned, "awaits approval")


def _step_named(steps: list[ListedStep], named: str | None) -> ListedStep:
    wanted = set(_EVENTS.get(named, (named,))) if named else None
    for step in reversed(steps):
        if wanted is None or wanted & step.types:
            return step
        if step.ends_a_phase:
            raise ModtoolError(
                f'I find no "{named}" since this step: {without_its_pm(step.summary)}. To take that back, write "undo".'
            )
    raise ModtoolError(f'I find no "{named}" to undo.' if steps else "There is no step to undo.")


def _heading_in(message: KeptMessage) -> str | None:
    return message.own_lines[0].removeprefix(_PINNED) if (message.means or "").startswith(_PINNED) else None


def preview(situation: Situation, message: KeptMessage) -> WaitingOrder | None:
    if (heading := _heading_in(message)) is None:
        return None
    coming = putting_right.taking_back(situation.opened, heading)
    first, *later = (without_its_pm(step.summary) for step in coming.steps)
    lines = [f'{message.sender} wrote "{message.typed_lines[0]}". The game is held. I would take back: {first}.']
    lines += [f"This came after it and goes too, so order it again if it should stand: {one}." for one in later]
    lines += map(str, coming.unlearnable)
    lines += [_THREAD_WAITS if coming.holds_the_game else "These would be sent:" if coming.owed else _NOTHING_OWED]
    corrections = [line for line in message.own_lines[1:] if _is_a_correction(situation, coming.game, line)]
    unread = [line for line in message.own_lines[1:] if line not in corrections and names_a_player(line, coming.game)]
    lines += [f'Then I take your line "{line}".' for line in corrections]
    lines += [f'I do nothing with your line "{line}", since it is no order and no action.' for line in unread]
    sent = () if coming.holds_the_game else coming.owed
    texts = [situation.as_shown(text) for text in sent]
    rest = replace(message.rest("\n".join(corrections), period_of(coming.game)), time=situation.now.timestamp())
    move = situation.sending(
        f"this step is taken back: {first}",
        job=partial(putting_right.take_back, steps=coming.steps),
        messages_to_store=(replace(rest, subject=""),) if corrections else (),
    )
    move = replace(move, plan=replace(move.plan, corrections=sent))
    details = "\n\n".join(["\n".join(lines), *texts])
    return WaitingOrder(move, lambda: details, shown=details, may_decide=True)


def _is_a_correction(situation: Situation, after: Game, line: str) -> bool:
    """`after` is the game once the step is taken back, when it may be night again."""
    is_meant = ":" in line or is_command_or_order(situation, line) or is_entry(after, line, situation.now)
    return is_meant and not UNDO.fullmatch(bare(line))
