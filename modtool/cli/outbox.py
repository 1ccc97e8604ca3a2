"""Folders of private messages, beside the game file. Each is replaced whole, so it never mixes two runs."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from modtool.cli.common import note, renderer_for, warn
from modtool.errors import ModtoolError
from modtool.files import read_text, write_file
from modtool.game.ledger import Ledger
from modtool.render.messages import SHEET, Compose, Message, message_files

if TYPE_CHECKING:
    from modtool.render.templates import Renderer

ROLE_PMS, ROLE_PM = "pms", "pm"  # the folders for everyone's role PMs, and for one player's

_CONTENTS = ".modtool"  # lists what was written, so that nothing else is ever deleted
_LITTER = {_CONTENTS, ".DS_Store", "Thumbs.db", "desktop.ini"}


def message_renderer(ledger: Ledger, format: str | None = None) -> "Renderer":
    """The forum's dialect, or plain text in a game by e-mail."""
    by_email = ledger.game.rules.messages_by == "email"
    return renderer_for(ledger.game, ledger.path, format or ("text" if by_email else None))


def deliver(messages: Sequence[Message], name: str, ledger: Ledger) -> Path:
    """Write the folder `name`, say what to open, and return the folder. With no messages it is only removed."""
    folder = ledger.path.parent / name
    if not messages:
        discard(folder)
        note("There are no messages to send.")
        return folder
    files = message_files(messages, name, ledger.game, message_renderer(ledger, "text"), _compose(ledger))
    _refuse_strangers(folder)
    _swap(folder, files | {_CONTENTS: "\n".join(files).encode()})
    if ledger.game.rules.messages_by == "email" and (missing := [m.recipient for m in messages if not m.email]):
        warn(f"There is no e-mail address for {', '.join(missing)}. Address those drafts yourself.")
    if ledger.game.rules.messages_by != "email" and any(message.email for message in messages):
        note('For e-mail drafts instead of forum PMs, add under [rules]: messages_by = "email"')
    count = "1 message is" if len(messages) == 1 else f"{len(messages)} messages are"
    note(f"{count} ready. Open this in your browser, and send from there:\n  {(folder / SHEET).resolve()}")
    return folder


def discard(folder: Path) -> None:
    """Remove the messages that `deliver` wrote there, and nothing else."""
    written = _written(folder)
    try:
        for path in [path for path in folder.iterdir() if path.name in written | _LITTER] if written else []:
            path.unlink()
        if written and not any(folder.iterdir()):
            folder.rmdir()
    except OSError as error:
        raise ModtoolError(
            f"Cannot remove {folder}: {error.strerror}. Its messages are out of date: delete it."
        ) from None


def _compose(ledger: Ledger) -> Compose:
    from modtool.forum import blank_compose_url, compose_url, is_url, known_engine

    thread = ledger.game.thread or ""
    engine = known_engine(thread) if is_url(thread) else None
    return Compose(lambda recipient: compose_url(engine, thread, recipient), blank_compose_url(engine, thread))


def _written(folder: Path) -> set[str]:
    return set(read_text(folder / _CONTENTS).split("\n")) if (folder / _CONTENTS).is_file() else set()


def _refuse_strangers(folder: Path) -> None:
    if folder.is_symlink() or folder.is_file():
        raise ModtoolError(f"{folder} is in the way of the folder for the messages. Rename it.")
    ours = _written(folder) | _LITTER
    if strangers := sorted(path.name for path in folder.glob("*") if path.name not in ours):
        raise ModtoolError(
            f"{folder} is about to be replaced, but modtool did not write {strangers[0]} in it. Move that elsewhere."
        )


def _swap(folder: Path, files: dict[str, bytes]) -> None:
    try:
        work = Path(tempfile.mkdtemp(dir=folder.parent, prefix=".modtool-"))
        new, old = work / "new", work / "old"
        try:
            new.mkdir(mode=0o700)
            for name, data in files.items():
                write_file(new / name, data)
            if folder.exists():
                folder.rename(old)
            new.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
            shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise ModtoolError(
            f"Cannot write {folder}: {error.strerror}. Send nothing from it. Close whatever has it open and try again."
        ) from None
