"""What a job would record and send, and the one place where that is done."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from modtool.app.core import outbox
from modtool.app.core.migration import up_to_date
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import Outgoing
from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.phases import Phase
from modtool.game.events.seats import Death
from modtool.game.ledger import Ledger, RecordedStep, add_step, new_step
from modtool.game.model import Game, Player
from modtool.notes import Note, Objection, info, objection, secret
from modtool.phrasebook import phrase
from modtool.schema import as_table

_PREVIEWS = "previews"
# When and where something is recorded, and what it was worked out from, are no part of what was decided.
_NOT_DECIDED = {"post", "post_id", "after_id", "by_time", "time", "deadline", "since", "until", "votes", "lines"}


class Stale(ModtoolError):
    """The game is no longer as it was when the plan was made or previewed."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    events: tuple[Event | Player, ...] = ()  # what a commit appends
    summary: str = ""  # the step's name, in the game file and for `undo`
    outgoing: tuple[Outgoing, ...] = ()  # the posts and PMs that follow from the events
    corrections: tuple[Outgoing, ...] = ()  # of earlier texts. They are shown with it, so sending it approves them.
    notes: tuple[Note, ...] = ()
    if_previewed: tuple[Note, ...] = ()
    once_committed: tuple[Note, ...] = ()
    basis: str = ""  # a digest of the game file and of the decision
    decision: tuple[str, ...] = ()  # the events in words, to show how two plans differ
    about: str | None = None  # such as "the end of day 2": a commit is held to the last preview of the same thing
    folder: str | None = None  # the folder of PMs that it replaces
    voids: tuple[str, ...] = ()  # the folders of PMs that must not be sent after it

    @property
    def post(self) -> str:
        """The text to paste in the thread."""
        return "\n".join(text.body for text in self.outgoing if text.recipient is None)

    @property
    def objections(self) -> list[Note]:
        notes = (*self.notes, *self.if_previewed, *self.once_committed)
        return [note for note in notes if isinstance(note, Objection)]


@dataclass(frozen=True)
class _Preview:
    about: str
    decision: Sequence[str]


def recording(opened: OpenGame, events: Iterable[Event | Player], summary: str, *afterwards: Note) -> Plan:
    """A plan that records these events as one step, and then says so. Raises where they cannot be recorded."""
    events = tuple(events)
    opened.ledger.preview(events)
    decision = tuple(line for event in events for line in _in_words(event, opened.game))
    told = (info("core.recorded", summary=summary), *afterwards)
    basis = _digest(opened.ledger, decision)
    return Plan(events=events, summary=summary, once_committed=told, basis=basis, decision=decision)


def sending(opened: OpenGame, outgoing: Iterable[Outgoing], notes: Iterable[Note] = ()) -> Plan:
    """A plan that records nothing, and only has texts for the outbox."""
    basis = _digest(opened.ledger, ()) if opened.has_file else ""
    return Plan(outgoing=tuple(outgoing), notes=tuple(notes), basis=basis)


def followed_by(opened: OpenGame, plan: Plan, job: Callable[[OpenGame], Plan]) -> Plan:
    """One step that also does what `job` would do after `plan`. It keeps the first plan's basis."""
    second = job(opened.with_same_posts([*opened.assumed, *plan.events]))
    summary = "; ".join(filter(None, [plan.summary, second.summary]))
    outgoing = (*plan.outgoing, *second.outgoing)
    return replace(plan, events=(*plan.events, *second.events), summary=summary, outgoing=outgoing)


def if_steps_are_gone(opened: OpenGame) -> list[Note]:
    """An objection to ending a day, a night or the game while recorded steps are gone from its file."""
    return [objection("core.steps-gone", *lost.fixes) for lost in opened.notes()]


def with_chat_links(opened: OpenGame, plan: Plan) -> Plan:
    """The plan, with the link to their chat for whoever may have it once its step is recorded."""
    if not (plan.events and opened.game.rules.chats):
        return plan
    from modtool.app.texts import chat_invitations  # here, so that a recount does not load the night's code

    made = [*plan.outgoing, *(one for one in outbox.receipts(opened.records) if not one.void)]
    links = tuple(chat_invitations.invitations(opened, opened.ledger.preview(plan.events), {one.key for one in made}))
    return (
        replace(plan, outgoing=(*plan.outgoing, *links), folder=plan.folder or chat_invitations.FOLDER)
        if links
        else plan
    )


def remember_preview(opened: OpenGame, plan: Plan) -> None:
    if plan.about:
        with opened.records.locked():
            opened.records.write(_PREVIEWS, [_Preview(plan.about, plan.decision)])


def commit(opened: OpenGame, plan: Plan, *, offered: bool = False) -> Plan:
    """Record the plan's events and queue its texts. Gives it back with the texts as the outbox has them.

    Nothing of a plan may be shown for posting until this has returned. `offered` says that it then will be.
    """
    # Here, since a recount commits nothing, and need not load the code of roles, nights and PMs.
    from modtool.app.core.checks import require_sound_roles
    from modtool.app.texts.owed import follow_ledger_locked
    from modtool.app.texts.pm_folders import discard_folder

    records = opened.records
    if plan.events:
        require_sound_roles(opened)
    with records.locked():
        ledger = up_to_date(Ledger.open(opened.path))
        if _digest(ledger, plan.decision) != plan.basis:
            raise Stale(phrase("core.file-changed", file=opened.path))
        _hold_to_preview(opened, plan)
        follow_ledger_locked(opened)
        for name in plan.voids:
            discard_folder(opened, name)
        step = new_step(plan.events, plan.summary, opened.now()) if plan.events else None
        # The outbox comes first, so that a crash cannot leave a recorded step without its texts.
        origin = origin_of(plan, step, ledger.game) | {"offered": offered}
        outbox.fill(records, plan.outgoing, ledger.game, made=opened.now().timestamp(), as_of=0, **origin)
        if step:
            ledger.append(step)
            add_step(records, step)
        if plan.about:
            records.write(_PREVIEWS, [])
        follow_ledger_locked(opened, has_just_filled=True)
        queued = {one.key: one for one in outbox.receipts(records) if not one.has_left}
    shown = set() if offered else {(text.key, text.body) for text in plan.corrections}
    outbox.approve(opened, [one for one in queued.values() if (one.key, one.body) in shown])
    return replace(plan, outgoing=tuple(queued.get(text.key, text) for text in plan.outgoing))


def origin_of(plan: Plan, step: RecordedStep | None, game: Game) -> dict[str, Any]:
    """What the receipts of a plan's texts say of where they came from."""
    phase = sum(isinstance(event, Phase) for event in (*game.events, *plan.events))
    return {"step": step and step.heading, "folder": plan.folder, "phase": phase}


def differences(previewed: Sequence[str], decision: Sequence[str]) -> list[Note]:
    """A secret note of how a plan's decision differs from the one that was previewed, if it does."""
    lines = [phrase("core.was-previewed", line=line) for line in previewed if line not in decision]
    lines += [phrase("core.is-now", line=line) for line in decision if line not in previewed]
    return [secret("core.differences", lines=lines)] if lines else []


def _hold_to_preview(opened: OpenGame, plan: Plan) -> None:
    for preview in opened.records.read(_PREVIEWS, _Preview):
        if preview.about == plan.about and (notes := differences(preview.decision, plan.decision)):
            raise Stale(phrase("core.not-as-previewed", about=plan.about), notes=notes)


def _digest(ledger: Ledger, decision: Sequence[str]) -> str:
    return hashlib.sha256("\0".join([ledger.content.text, *decision]).encode(errors="replace")).hexdigest()


def _in_words(event: Event | Player, game: Game) -> Iterator[str]:
    if isinstance(event, Player):
        yield f"{event.name} joins"
    elif isinstance(event, Death):
        from modtool.roles.knowledge import flip_of  # here, so that a recount does not load the setups

        flip = flip_of(game, game.state.seat_named(event.player)).text
        yield f"{event.player} dies ({', '.join(filter(None, [event.cause, flip]))})"
    else:
        values = {key: value for key, value in as_table(event).items() if key not in _NOT_DECIDED}
        lists = {key: value for key, value in values.items() if isinstance(value, list)}
        yield f"{event.type} {_worded({key: values[key] for key in values if key not in lists})}".rstrip()
        yield from (f"{key}: {_worded(item)}" for key, items in lists.items() for item in items)


def _worded(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_worded(item)}" for key, item in value.items())
    return " and ".join(map(_worded, value)) if isinstance(value, list) else str(value)
