"""What recording something would do to the running day's count, so that the moderator sees it first."""

from collections.abc import Iterator
from dataclasses import replace

from modtool.app.core.loader import Scope, load_count
from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import described
from modtool.app.plans import Plan
from modtool.day.count import Count
from modtool.errors import ModtoolError
from modtool.notes import Note, Objection, info, secret, warning


class _NewOutcome(Objection):
    """A note that a plan makes or undoes a hammer, or changes who dies."""


def changes_outcome(plan: Plan) -> bool:
    """Then the moderator must see the plan's notes, and agree, before it is committed."""
    return any(isinstance(note, _NewOutcome) for note in plan.notes)


def with_its_effect(opened: OpenGame, plan: Plan) -> Plan:
    """The plan with notes on how the count changes. What only a secret brings about is a secret note."""
    state = opened.game.state
    if state.phase != "day" or state.ended:
        return plan
    try:
        before, after = (_count(opened.with_same_posts([*opened.assumed, *more])) for more in ((), plan.events))
    except ModtoolError:
        return plan  # there is no count to change, and the next one will say why
    notes: list[Note] = []
    is_public = opened.game.rules.public_votes and opened.game.rules.voting == "thread"
    plain_before, plain_after = before.without_secrets or before, after.without_secrets or after
    if moves := list(_moves(plain_before, plain_after)):
        notes.append((info if is_public else secret)("\n  ".join(["This changes the count:", *moves])))
    known = {(doubt.post.id, doubt.reason) for doubt in before.doubts}
    new_doubts = (doubt for doubt in plain_after.doubts if (doubt.post.id, doubt.reason) not in known)
    for doubt in new_doubts if is_public else ():
        notes.append(warning(f"this leaves a doubt for you to rule on: {described(doubt, plain_after)}"))
    shown, true = _new_ending(plain_before, plain_after), _new_ending(before, after)
    if shown:
        notes.append(_NewOutcome(**vars(warning(shown))) if is_public else _in_secret(shown))
    if true != shown:
        notes.append(_in_secret(true or "with the secret modifiers, the result does not change."))
    return replace(plan, notes=(*plan.notes, *notes))


def _in_secret(text: str) -> Note:
    return _NewOutcome(**vars(secret(f"For your eyes only: {text}")))


def _count(opened: OpenGame) -> Count:
    if opened.game.rules.voting == "private":
        opened = replace(opened, inbox=True, thread=None)
    return load_count(opened, Scope(recheck=False)).count


def _moves(before: Count, after: Count) -> Iterator[str]:
    was, now = ({wagon.target: wagon for wagon in count.wagons} for count in (before, after))
    for target in {**now, **was}:
        old, new = ([vote.voter for vote in wagons[target].voters] if target in wagons else [] for wagons in (was, now))
        if sorted(old) != sorted(new):
            voters = f" ({', '.join(map(after.name, new))})" if new else ""
            yield f"{after.name(target)}: from {len(old)} to {len(new)}{voters}"
    if after.thresholds.majority and after.thresholds.majority != before.thresholds.majority:
        yield f"A majority is now {after.thresholds.majority} votes."


def _new_ending(before: Count, after: Count) -> str | None:
    was, now = _ending(before), _ending(after)
    if was == now:
        return None
    if now is None:
        return f"this undoes {was}, and the day goes on."
    return f"this brings about {now}, in place of {was}." if was else f"this ends the day at once, with {now}."


def _ending(count: Count) -> str | None:
    if (outcome := count.outcome) is None:
        return None
    names = " and ".join(map(count.name, outcome.targets or outcome.tied))
    if outcome.by == "hammer":
        return f"a hammer on {names}"
    return f"a tie between {names}" if outcome.by == "tie" else f"a vote for {names if outcome.targets else 'nobody'}"
