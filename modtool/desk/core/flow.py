"""The one way from a job's plan to the game: a preview, a check that the page is not stale, a commit, and sending."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from flask import abort, make_response, redirect, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, already_sent, arrived_keys
from modtool.app.mail.sending import SendReport, commit_and_send
from modtool.app.plans import Plan, Stale, commit, differences, remember_preview, with_chat_links
from modtool.app.record.effects import changes_outcome
from modtool.app.review.putting_right import news_after
from modtool.app.review.steps import has_public_summary
from modtool.app.texts.batches import has_secret_recipient
from modtool.app.texts.pm_folders import write_folder
from modtool.desk.core.forms import FieldMistake, typed
from modtool.desk.core.routes import here
from modtool.desk.core.secrecy import hide, secrets_asked
from modtool.desk.core.state import desk
from modtool.desk.core.versions import circumstances, steps_since, version_of, version_seen
from modtool.errors import FileProblems, ModtoolError, Outage
from modtool.game.events import Event
from modtool.notes import Note, fix, info, secret, warning
from modtool.phrasebook import verbatim

_RECORDED = "That is recorded. Read your secret notes: they say whether it leaves you anything to do."
_NOT_AGAIN = "A text that has gone out already is not sent again. Your secret notes say if there was one."
_LOOK_FIRST = warning(verbatim("Nothing is recorded yet. The preview has something for you to check first."))


@dataclass(frozen=True)
class _Previewed:
    plan: Plan
    circumstances: dict[str, str]
    must_open: str | None = None  # the address of the hidden preview, where a secret in it speaks against the step


def tell(*said: Note | str) -> None:
    """Keeps notes, or the desk's own words, for the top of the next page."""
    desk().told.extend(info(verbatim(one)) if isinstance(one, str) else one for one in said)


def go(address: str, *said: Note | str) -> ResponseReturnValue:
    tell(*said)
    return redirect(address, 303)


def attempted(job: Callable[[], Plan]) -> Plan | ModtoolError:
    """The plan for a preview, or the job's refusal if that is to be as secret as the plan would have been."""
    try:
        return job()
    except (FieldMistake, FileProblems, Outage, Stale):
        raise
    except ModtoolError as refusal:
        if secrets_asked():
            raise
        return refusal


def previewed(
    plan: Plan | ModtoolError,
    opened: OpenGame,
    title: str,
    *,
    then: str | None = None,
    is_public: bool = False,
    openly: Sequence[Note] = (),
    records: bool = True,
    template: str = "plan.html",
    **view: object,
) -> ResponseReturnValue:
    """Shows a plan's preview, or commits it. The preview posts the same form again, and the view plans afresh.

    Unless the plan `is_public`, all of it stays behind one button. The page around that is told only the notes in
    `openly`, and whether the job `records` a step. `then` is where to go after a commit that leaves nothing to paste.
    A `template` extends plan.html.
    """
    is_hidden, basis = not (is_public or secrets_asked()), desk().ticket()
    page = partial(render_template, "preview.html", title=title, basis=basis, fields=_typed_fields())
    behind_a_button = partial(page, records=records, has_texts=True)
    if isinstance(plan, ModtoolError):
        refused = [warning(verbatim("That cannot be done yet, and the preview says why."))] if typed("commit") else []
        hidden = hide("preview", partial(render_template, "plan_refused.html", refusal=plan))
        return behind_a_button(notes=[*refused, *openly], hidden=hidden)
    changes: list[Note] = []
    plan = news_after(opened, plan).plan
    now = _Previewed(plan, circumstances(opened))
    if typed("commit"):
        earlier: _Previewed | None = desk().previews.take(typed("basis") or "")
        reasons = _why_outdated(earlier, now) if earlier else []
        is_as_previewed = earlier is not None and earlier.plan.basis == plan.basis and not reasons
        if earlier and is_as_previewed and earlier.must_open and not desk().opened.get(earlier.must_open):
            changes = [_LOOK_FIRST]
        elif earlier and is_as_previewed:
            # A plan with no events is only its texts, and those that were shown are the ones to go.
            agreed = plan if plan.events else earlier.plan
            told = _afterwards(agreed, opened, is_public, () if is_public else openly)
            return _carry_out(agreed, opened, then, told, sends=typed("commit") == "send", is_hidden=is_hidden)
        else:
            changes = [_what_changed(opened, reasons)]
            if earlier and (differing := differences(earlier.plan.decision, plan.decision)):
                changes += [warning(verbatim("The result is no longer the one that you previewed.")), *differing]
    desk().previews.put(basis, now)
    remember_preview(opened, plan)
    draw = partial(render_template, template, plan=plan, sent_before=_sent_before(opened, plan), **view)
    if is_hidden:
        address = hide("preview", draw)
        if not typed("commit") and any(note.level == "secret" for note in plan.objections):
            desk().previews.put(basis, replace(now, must_open=address))
        return behind_a_button(notes=[*changes, *openly], hidden=address)
    return page(notes=changes, shown=Markup(draw()), records=bool(plan.events), has_texts=bool(plan.outgoing))


def ask_first(opened: OpenGame, question: str, loss: str, button: str) -> None:
    """Stops a form that would throw work away with a page that asks, until the moderator has said yes."""
    if opened.has_file:
        require_fresh(opened)
    if not typed("sure"):
        page = render_template("sure.html", title=question, loss=loss, button=button, fields=_typed_fields(["sure"]))
        abort(make_response(page))


def at_once(plan: Plan, opened: OpenGame, then: str | None = None) -> ResponseReturnValue:
    """Commits with no preview a step that has no text, and that undo takes back whole."""
    require_fresh(opened)
    told = [*plan.notes, *_afterwards(plan, opened, is_public=True)]
    return _carry_out(plan, opened, then, told, sends=False, is_hidden=False)


def require_fresh(opened: OpenGame) -> None:
    """Refuses a form from a page that showed the game file otherwise than it is."""
    if version_seen(opened) != version_of(opened):
        raise Stale(_what_changed(opened))


def require_unposted(opened: OpenGame, plan: Plan) -> None:
    """Refuses a text that has been posted already, since the outbox would not send it again."""
    if plan.outgoing[0].key in arrived_keys(opened):
        raise ModtoolError("You have posted exactly this already.", fix("See the outbox", "send"))


def tell_how_it_went(report: SendReport) -> bool:
    """Tell what sending did, and say whether everything has gone."""
    notes = list(report.notes)
    if cause := report.stopped_by:
        notes.append(warning("mail.stopped", *cause.fixes, why=cause.message, whose=report.may_name))
    tell(*_discreet(notes, report.wanted))
    if report.left and not cause:
        tell(warning(verbatim("Not everything has gone. The outbox says why.")))
    if report.to_paste:
        tell(warning("email.to-paste"))
    elif not (cause or report.left):
        tell("Nothing of this is left to send.")
    return not (report.left or cause or report.to_paste)


def _discreet(notes: Sequence[Note], texts: Sequence[Receipt]) -> Iterator[Note]:
    """What sending reports, without saying openly who was sent a PM, or that anyone was."""
    private = {text.recipient for text in texts if has_secret_recipient(text) or text.preface}
    for note in notes:
        is_secret = note.values.get("pm_to") or private.intersection(note.values.get("whose", ()))
        yield in_secret(note) if is_secret else note


def _carry_out(
    plan: Plan, opened: OpenGame, then: str | None, told: Iterable[Note], *, sends: bool, is_hidden: bool
) -> ResponseReturnValue:
    not_again = _sent_before(opened, plan)
    told = [*told, *(map(in_secret, not_again) if is_hidden else not_again)]

    def once_committed(plan: Plan) -> None:
        tell(*told)
        if plan.folder:
            with suppress(ModtoolError):  # the folder is only a copy of what the outbox shows
                write_folder(opened, plan.folder, plan.outgoing)

    if sends:
        is_done = tell_how_it_went(commit_and_send(opened, plan, once_committed))
    else:
        once_committed(commit(opened, plan := with_chat_links(opened, plan), offered=True))
        is_done = not (plan.outgoing or is_hidden)
    # PMs with no post would be out of sight in the outbox.
    return go((then or here()) if is_done else here("outbox", secrets=secrets_asked() and not plan.post))


def in_secret(note: Note) -> Note:
    """The note as one that stays behind the page's button for secret notes."""
    return secret(note, *note.fixes)


def _sent_before(opened: OpenGame, plan: Plan) -> list[Note]:
    """Says why texts will not go, without saying openly whose they are."""
    if plan.events or not (sent := already_sent(opened, plan.outgoing, plan.folder)):
        return []
    which = "All of this has" if len(sent) == len(plan.outgoing) else "Some of this has"
    why = f"{which} gone out already and still stands, so it is not sent again."
    advice = 'If a text never arrived, find it in the outbox under "Earlier", and put it back.'
    names = ", ".join(text.recipient or text.public_title for text in sent)
    return [
        warning(verbatim(f"{why}\n{advice}"), fix("Open the outbox", "send")),
        secret(verbatim(f"Sent before: {names}.")),
    ]


def _afterwards(plan: Plan, opened: OpenGame, is_public: bool, openly: Sequence[Note] = ()) -> Sequence[Note]:
    """What to tell once a plan is committed.

    Of a secret step, all but the notes in `openly` are secret: what it leaves to do can tell a role, and so can that
    it leaves anything.
    """
    types = [event.type for event in plan.events if isinstance(event, Event)]
    if is_public and has_public_summary(types, opened.game.rules):
        return plan.once_committed
    done = "Recorded." if is_public else _RECORDED if plan.events else _NOT_AGAIN
    notes = (note if replace(note, fixes=()) in openly else in_secret(note) for note in plan.once_committed)
    return [info(verbatim(done)), *notes]


def _typed_fields(own: Sequence[str] = ("basis", "commit")) -> list[tuple[str, str]]:
    """What was typed, for a page that posts the same form again and adds its `own` fields."""
    added = ("token", "seen", "secrets", *own)
    return [(name, value) for name, value in request.form.items(multi=True) if name not in added]


def _why_outdated(earlier: _Previewed, now: _Previewed) -> list[str]:
    reasons = [change for change, digest in earlier.circumstances.items() if digest != now.circumstances[change]]
    if earlier.plan.notes != now.plan.notes and (changes_outcome(earlier.plan) or changes_outcome(now.plan)):
        reasons.append("What it does to the count has changed.")
    # A count says up to which post it goes, so it stays true while the thread grows. An answer to a player does not.
    was, is_now = ([text for text in one.plan.outgoing if text.recipient] for one in (earlier, now))
    return reasons or (["The PMs have changed."] if not now.plan.events and was != is_now else [])


def _what_changed(opened: OpenGame, otherwise: Sequence[str] = ()) -> Note:
    lines = steps_since(opened) or otherwise
    return warning(verbatim("\n".join(["That page was out of date, so its button did nothing.", *lines])))
