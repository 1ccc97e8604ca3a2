"""What recording something would do to the running day's count, so that the moderator sees it first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from modtool.app.core.loader import Scope, load_count
from modtool.app.core.open_game import OpenGame
from modtool.app.core.remarks import described
from modtool.app.plans import Plan
from modtool.day.count import Count
from modtool.errors import ModtoolError, Outage
from modtool.game.events import Event
from modtool.game.events.phases import Phase
from modtool.game.model import Player
from modtool.game.timeline import is_lynch
from modtool.notes import Note, Objection, info, objection, secret, warning
from modtool.phrasebook import Phrase, phrase


class _NewOutcome(Objection):
    """A note that a plan makes or undoes a hammer, or changes who dies."""


def outcome_notes(plan: Plan) -> list[Note]:
    return [note for note in plan.notes if isinstance(note, _NewOutcome)]


def changes_outcome(plan: Plan) -> bool:
    """True if the plan changes how the day ends. The moderator must then see its notes, and agree."""
    return bool(outcome_notes(plan))


def with_its_effect(opened: OpenGame, plan: Plan, *, must_know: bool = False) -> Plan:
    """The plan with notes on how the count changes. What only a secret brings about is a secret note.

    `must_know` is for a front that ends the day by itself: it is also told if the count is settled, or unknown.
    """
    state = opened.game.state
    # A lynch is the count's own result, and the start of a phase leaves that count behind.
    is_past_it = any(isinstance(one, Phase) or (isinstance(one, Event) and is_lynch(one)) for one in plan.events)
    if state.phase != "day" or state.ended or is_past_it:
        return plan
    try:
        before, after = (_count(opened.with_same_posts([*opened.assumed, *more])) for more in ((), plan.events))
    except ModtoolError as error:
        if must_know and isinstance(error, Outage):
            raise
        return replace(plan, notes=(*plan.notes, objection("record.effect-unknown"))) if must_know else plan
    notes = [note for note in _notes(opened, before, after, must_know) if note not in plan.notes]
    return replace(plan, notes=(*plan.notes, *notes))


def ending_after(opened: OpenGame, events: Sequence[Event | Player]) -> Phrase:
    """How the running day would stand once these were recorded."""
    return what_follows_from(_count(opened.with_same_posts([*opened.assumed, *events])))


def what_follows_from(count: Count) -> Phrase:
    if not count.settled:
        return phrase("host.then-another-question")
    return phrase("host.then-ends", now=ending) if (ending := _ending(count)) else phrase("host.then-goes-on")


def _notes(opened: OpenGame, before: Count, after: Count, must_know: bool) -> Iterator[Note]:
    is_public = opened.game.rules.public_votes and opened.game.rules.voting == "thread"
    plain_before, plain_after = before.without_secrets or before, after.without_secrets or after
    if moves := list(_moves(plain_before, plain_after)):
        yield (info if is_public else secret)("record.count-changes", moves=moves)
    known = {(doubt.post.id, doubt.reason) for doubt in before.doubts}
    for doubt in plain_after.doubts if is_public else ():
        if (doubt.post.id, doubt.reason) not in known:
            yield warning("record.leaves-a-doubt", doubt=described(doubt, plain_after))
    shown, true = _new_ending(plain_before, plain_after), _new_ending(before, after)
    if shown:
        yield _NewOutcome(**vars(warning(shown))) if is_public else _in_secret(shown)
    if true != shown:
        yield _in_secret(true or phrase("record.same-with-secrets"))
    elif must_know and not true and after.settled_outcome and not before.settled_outcome:
        yield _in_secret(phrase("record.settles-the-day", now=_ending(after)))


def _in_secret(change: Phrase) -> Note:
    return _NewOutcome(**vars(secret("record.eyes-only", change=change)))


def _count(opened: OpenGame) -> Count:
    if opened.game.rules.voting == "private":
        opened = replace(opened, inbox=True, thread=None)
    return load_count(opened, Scope(recheck=False)).count


def _moves(before: Count, after: Count) -> Iterator[Phrase]:
    was, now = ({wagon.target: wagon for wagon in count.wagons} for count in (before, after))
    for target in {**now, **was}:
        old, new = ([vote.voter for vote in wagons[target].voters] if target in wagons else [] for wagons in (was, now))
        if sorted(old) != sorted(new):
            code, voters = "record.wagon-changes" if new else "record.wagon-empties", list(map(after.name, new))
            yield phrase(code, target=after.name(target), old=len(old), new=len(new), voters=voters)
    if after.thresholds.majority and after.thresholds.majority != before.thresholds.majority:
        yield phrase("record.majority-changes", votes=after.thresholds.majority)


def _new_ending(before: Count, after: Count) -> Phrase | None:
    was, now = _ending(before), _ending(after)
    if was == now:
        return None
    if now is None:
        return phrase("record.undoes-ending", was=was)
    return phrase("record.changes-ending" if was else "record.ends-the-day", was=was, now=now)


def _ending(count: Count) -> Phrase | None:
    if (outcome := count.outcome) is None:
        return None
    names = list(map(count.name, outcome.targets or outcome.tied))
    if outcome.by in ("hammer", "tie"):
        return phrase("record.hammer" if outcome.by == "hammer" else "record.tie", names=names)
    return phrase("record.vote-for", names=names) if outcome.targets else phrase("record.nobody-out")
