"""Results on a terminal. Standard output has the text to paste and nothing else; notes go to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from textwrap import indent, shorten
from typing import TYPE_CHECKING, Any

import click

from modtool.app.core.open_game import DEFAULT_GAME, OpenGame
from modtool.app.core.outbox import unsent
from modtool.app.core.outgoing import Outgoing
from modtool.app.plans import Plan, commit, remember_preview, with_chat_links
from modtool.cli.suggestions import command_line
from modtool.errors import ModtoolError
from modtool.notes import NEXT, Fix, Note, fix, info, warning
from modtool.phrasebook import Phrase, Phrasebook, verbatim
from modtool.progress import Progress
from modtool.render.dialects import printable

if TYPE_CHECKING:
    from modtool.app.mail.sending import SendReport

GAME_PATH = "modtool.game_path"  # in the click context, for the commands that are suggested
PHRASEBOOK = Phrasebook(Path(__file__).with_name("phrasebook"))

_GLIMPSE = 200  # characters of a PM that are shown before it is sent
_BBCODE = re.compile(r"\[/?[a-z]+(?:=[^\]]*)?\]")
_LONG_TASK = 4  # steps


def paste(text: str, copy: bool = False) -> None:
    click.echo(printable(text).removesuffix("\n"))
    if not copy:
        return
    from modtool.cli.clipboard import copied

    if copied(str(text)):
        say("Copied to the clipboard.")
    else:
        say("Warning: There is no clipboard here (on Linux, install xclip or wl-clipboard). Copy the text by hand.")


def paste_json(value: Any) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=1)
    click.echo("".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text))


def say(text: str) -> None:
    click.echo(printable(text), err=True)


def tell(notes: Iterable[Note]) -> None:
    for note in notes:
        say(("\n" if note.level == "question" else "") + worded(note))


def worded(note: Note) -> str:
    """A note with each of its fixes as a command, which always ends its line."""
    text = ("Warning: " if note.level == "warning" else "") + PHRASEBOOK.words(note)
    if note.level == "question":
        return "\n".join([text, *(f"  {answer.label}:  {_command(answer)}" for answer in note.fixes)])
    offers = [f"{one.label}{':' if one.label == NEXT else ' with:'} {_command(one)}" for one in note.fixes]
    if text.endswith((".", "?")) and "\n" not in text and offers:
        return "\n".join([f"{text} {offers[0]}", *offers[1:]])
    margin = "  " if "\n  " in text else ""
    return "\n".join(filter(None, [text, *(margin + offer for offer in offers)]))


def printable_error(error: ModtoolError) -> str:
    """Tells what led up to the error, and gives its last words."""
    tell(error.notes)
    text = printable(worded(info("core.error", *error.fixes, error=error.message)))
    opening = PHRASEBOOK.entry(error.message.code) if isinstance(error.message, Phrase) else ""
    return text[0].upper() + text[1:] if re.match("(?!modtool)[a-z]", opening) else text  # a name stays as it is


def _command(fix: Fix) -> str:
    return command_line(fix, click.get_current_context().meta.get(GAME_PATH, DEFAULT_GAME))


def switch(name: str) -> bool:
    """Whether --send, --yes or --inbox was given."""
    return bool(click.get_current_context().meta.get(f"modtool.{name}"))


def show(opened: OpenGame, plan: Plan, copy: bool = False) -> None:
    """Prints a plan that has only a post, or sends it."""
    if switch("send"):
        carry_out(opened, plan)
    else:
        paste(plan.post, copy)
        tell(plan.notes)


def conclude(opened: OpenGame, plan: Plan, records: bool, copy: bool, *, text: str | None = None) -> None:
    """Carries a plan out, or prints it without recording it. `text` is what to print, if not the plan's post."""
    from modtool.app.review.putting_right import news_after

    plan = news_after(opened, plan).plan
    if records:
        carry_out(opened, plan, copy, text=text)
        return
    if switch("send"):
        raise click.UsageError("Only what is recorded can be sent. Add --commit, or leave out --send.")
    tell(plan.notes)
    remember_preview(opened, plan)
    if text := plan.post if text is None else text:
        paste(text)
    tell(plan.if_previewed)
    say("This is a preview: nothing is recorded, so do not post it yet. If it is right, add --commit.")


def carry_out(opened: OpenGame, plan: Plan, copy: bool = False, *, text: str | None = None) -> None:
    """Commit the plan, and only then send or show anything that could be posted."""
    plan = with_chat_links(opened, plan)
    tell(plan.notes)
    if plan.objections and not switch("yes") and (switch("send") or is_at_a_terminal()):
        plan = _after_objections(plan)
    if switch("send"):
        commit_and_send(opened, plan)
        return
    if _suits_the_forum(opened):
        bodies, plan = [one.body for one in plan.outgoing], commit(opened, plan, offered=True)
        text = plan.outgoing[bodies.index(text)].body if text in bodies else text  # it may have gained a preface
    else:
        commit(opened, replace(plan, outgoing=()), offered=True)
    if text := plan.post if text is None else text:
        paste(text, copy)
    if plan.folder:
        _write_pms(opened, plan, plan.folder)
    tell(plan.once_committed)


def is_at_a_terminal() -> bool:
    return sys.stdin.isatty()


def ask_if_anyone_is_there(notes: Iterable[Note]) -> None:
    tell(notes)
    if is_at_a_terminal():
        _ask_to_go_ahead()


def _ask_to_go_ahead() -> None:
    if not click.confirm("Go ahead all the same?", err=True):
        raise ModtoolError("Nothing was recorded.")


def _after_objections(plan: Plan) -> Plan:
    """Show them and ask, unless sending is about to ask. Gives the plan without them, so that none is said twice."""
    objections = plan.objections
    tell(replace(note, fixes=()) for note in objections if note not in plan.notes)  # their fixes are for afterwards
    if not (switch("send") and plan.outgoing):
        _ask_to_go_ahead()
    return replace(plan, once_committed=tuple(note for note in plan.once_committed if note not in objections))


def _suits_the_forum(opened: OpenGame) -> bool:
    """Whether the texts may wait in the outbox. In another markup, the players' words would not stay text."""
    is_other_format = click.get_current_context().params.get("format") not in (None, "json")
    return not is_other_format and opened.game.rules.messages_by != "email"


def commit_and_send(opened: OpenGame, plan: Plan) -> None:
    from modtool.app.mail import sending

    def once_committed(_: Plan) -> None:
        tell([*plan.once_committed, *sending.sent_before(opened, plan.outgoing)])

    tell_how_it_went(sending.commit_and_send(opened, plan, once_committed, lambda texts: ask_to_send(opened, texts)))
    if any(receipt.needs_approval for receipt in unsent(opened.with_same_posts())):
        tell([warning(verbatim("the game file now calls for more to be told."), fix("See it, and send it", "send"))])


def ask_to_send(opened: OpenGame, texts: Sequence[Outgoing]) -> None:
    """Show who gets what, and ask once."""
    from modtool.app.mail.sending import sendable

    for text in (texts := sendable(opened, texts)):
        if text.recipient:
            address = opened.by_email and opened.game.addresses.get(text.recipient)
            to = f"E-mail to {text.recipient} <{address}>" if address else f"PM to {text.recipient}"
            say(f'{to}, "{text.subject}":\n  {shorten(_BBCODE.sub("", text.body), _GLIMPSE)}')
        else:
            say(f"Post in {text.thread} ({text.key}):\n{indent(text.body.strip(), '  ')}")
    question = f"Send {'this' if len(texts) == 1 else f'these {len(texts)}'} as {opened.logged_in.name}?"
    if texts and not switch("yes") and not click.confirm(question, err=True):
        raise ModtoolError("Nothing was recorded or sent.")


def tell_how_it_went(report: "SendReport") -> None:
    tell(report.notes)
    if report.to_paste:
        paste("\n".join(post.body for post in report.to_paste), False)
        tell([warning("email.to-paste")])
    cause = report.stopped_by
    if report.left:
        left = f"Not sent yet: {', '.join(str(receipt.title) for receipt in report.left)}."
        go_on = fix("Nothing goes twice if you go on", "send")
        why = f"{PHRASEBOOK.words(cause.message)}\n" if cause else ""
        raise ModtoolError(why + left, *(cause.fixes if cause else ()), go_on)
    if cause:
        raise cause


def _write_pms(opened: OpenGame, plan: Plan, folder: str) -> None:
    from modtool.app.texts.pm_folders import write_folder

    try:
        tell(write_folder(opened, folder, plan.outgoing))
    except ModtoolError as error:
        if not plan.events:
            raise
        why = PHRASEBOOK.words(error.message)
        raise ModtoolError(f"{why}\nThe night is recorded.", fix("Write its messages", "night", again=True)) from None


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._bar: Any = None
        self._open = ExitStack()

    def step(self, task: str, left: int) -> None:
        if self._bar:
            self._bar.length = self._bar.pos + 1 + left
            self._bar.update(1)
        elif left >= _LONG_TASK and sys.stderr.isatty():
            bar = click.progressbar(length=left, label=task, file=sys.stderr, show_pos=True)
            self._bar = self._open.enter_context(bar)

    def wait(self, why: str) -> None:
        click.echo(why, err=True)

    def wait_to_send(self, why: str) -> None:
        self.wait(f"{why}\nIt is safe to stop with Ctrl-C: `modtool send` goes on from here, and sends nothing twice.")

    def finish(self) -> None:
        self._open.close()
        self._bar = None
