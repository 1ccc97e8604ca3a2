"""The one way from a job's plan to the game: a preview, a check that the page is not stale, a commit, and sending."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from flask import redirect, render_template, request
from flask.typing import ResponseReturnValue

from modtool.app.batches import has_secret_recipient, in_plain_words
from modtool.app.open_game import OpenGame
from modtool.app.outbox import Receipt, receipts
from modtool.app.plans import Plan, Stale, commit, remember_preview
from modtool.app.pm_folders import write_folder
from modtool.app.sending import send
from modtool.app.steps import has_secret_summary, listed_steps
from modtool.desk.forms import typed
from modtool.desk.routes import here
from modtool.desk.state import desk
from modtool.errors import ModtoolError
from modtool.files import read_text
from modtool.notes import Note, info, secret, warning

_OWN_FIELDS = ("token", "seen", "basis", "commit")


def tell(notes: Iterable[Note]) -> None:
    """For the top of the next page."""
    desk().told.extend(notes)


def go(address: str, notes: Iterable[Note] = ()) -> ResponseReturnValue:
    tell(notes)
    return redirect(address, 303)


def previewed(
    plan: Plan,
    opened: OpenGame,
    title: str,
    *,
    then: str | None = None,
    template: str = "preview.html",
    **view: object,
) -> ResponseReturnValue:
    """The preview posts the same form again with the plan's basis, and the view makes the plan afresh.

    `then` is where to go after a commit that leaves nothing to paste. A `template` extends preview.html.
    """
    changes: list[Note] = []
    if typed("commit"):
        earlier: Plan | None = desk().previews.take(typed("basis") or "")
        if earlier and earlier.basis == plan.basis:
            # A plan with no events is only its texts, and those that were shown are the ones to go.
            return _carry_out(plan if plan.events else earlier, opened, then, sends=typed("commit") == "send")
        changes = [_what_changed(opened), *_differences(earlier, plan)]
    basis = desk().digest(repr((plan.basis, plan.outgoing)))
    desk().previews.put(basis, plan)
    remember_preview(opened, plan)
    fields = [(name, value) for name, value in request.form.items(multi=True) if name not in _OWN_FIELDS]
    shown = {"plan": plan, "title": title, "basis": basis, "fields": fields, "changes": changes}
    return render_template(template, **shown, **view)


def at_once(plan: Plan, opened: OpenGame, then: str | None = None) -> ResponseReturnValue:
    """For a step that has no text, and that undo takes back whole."""
    require_fresh(opened)
    return _carry_out(plan, opened, then, sends=False)


def require_fresh(opened: OpenGame) -> None:
    """Refuses a form from a page that showed the game file otherwise than it is."""
    if typed("seen") != version_of(opened):
        raise Stale(_what_changed(opened).text)


def version_of(opened: OpenGame) -> str:
    """Every form carries the one that its page showed."""
    text = read_text(opened.path)
    version = desk().digest(text)
    desk().versions.put(version, listed_steps(text))
    return version


def send_now(opened: OpenGame, keys: Sequence[str]) -> bool:
    """Tells how it went, and says whether everything has gone."""
    report = send(opened, keys)
    notes = list(report.notes)
    if cause := report.stopped_by:
        notes.append(warning(f"{cause}\nWhat has not gone waits in the outbox, and nothing goes twice.", *cause.fixes))
    tell(_discreet(notes, [receipt for receipt in receipts(opened.records) if receipt.key in keys]))
    if report.left and not cause:
        tell([warning("Not everything has gone. The outbox says why.")])
    return not (report.left or cause)


def _discreet(notes: Sequence[Note], texts: Sequence[Receipt]) -> Iterator[Note]:
    """What sending reports, without saying openly who was sent a PM, or how many were."""
    recipients = [text.recipient or "" for text in texts if has_secret_recipient(text)]
    sent = [note for note in notes if note.text.startswith("Sent: the PM")]
    if sent:
        yield info("Sent by PM.")
    for note in (note for note in notes if note not in sent):
        is_secret = any(name in note.text for name in recipients)
        yield secret(note.text, *note.fixes) if is_secret else replace(note, text=in_plain_words(note.text, texts))


def _carry_out(plan: Plan, opened: OpenGame, then: str | None, *, sends: bool) -> ResponseReturnValue:
    sends = sends and bool(opened.logged_in)
    commit(opened, plan, offered=not sends)
    tell(_once_committed(plan))
    if plan.folder:
        with suppress(ModtoolError):  # the folder is only a copy of what the outbox shows
            write_folder(opened, plan.folder, plan.outgoing)
    is_done = send_now(opened, [text.key for text in plan.outgoing]) if sends else not plan.outgoing
    return go((then or here()) if is_done else here("outbox"))


def _once_committed(plan: Plan) -> Iterator[Note]:
    is_secret = has_secret_summary([getattr(event, "type", "") for event in plan.events])
    for note in plan.once_committed:
        if is_secret and plan.summary in note.text:
            yield from (info("Recorded."), secret(note.text, *note.fixes))
        else:
            yield note


def _what_changed(opened: OpenGame) -> Note:
    before, now = desk().versions.get(typed("seen") or ""), listed_steps(read_text(opened.path))
    lines = []
    if before is not None and typed("seen") != version_of(opened):
        lines += [f"Taken back since: {step.public_summary}." for step in before if step not in now]
        lines += [f"Recorded since: {step.public_summary}." for step in now if step not in before]
        lines = lines or ["The game file has been edited."]
    return warning("\n".join(["That page was out of date, so its button did nothing.", *lines]))


def _differences(earlier: Plan | None, plan: Plan) -> list[Note]:
    if earlier is None or earlier.decision == plan.decision:
        return []
    was = [f"Previewed: {line}" for line in earlier.decision if line not in plan.decision]
    now = [f"Now: {line}" for line in plan.decision if line not in earlier.decision]
    return [warning("The result is no longer the one that you previewed."), secret("\n".join([*was, *now]))]
