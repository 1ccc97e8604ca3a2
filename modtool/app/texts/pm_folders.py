"""Folders of PMs beside the game file, to send by hand. Each is replaced whole, so it never mixes two runs."""

import secrets
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import Outgoing
from modtool.errors import ModtoolError
from modtool.files import read_text, write_file
from modtool.game.model import Game
from modtool.notes import Note, info, warning
from modtool.phrasebook import SettingKey
from modtool.render.messages import SHEET, Compose, Message, file_name, message_files
from modtool.venues import ThreadReader, compose_url, is_url

_CONTENTS = ".modtool"  # names the game and lists what was written, so that nothing else is ever deleted
_LITTER = {_CONTENTS, ".DS_Store", "Thumbs.db", "desktop.ini"}
_OWNER = "game: "


@dataclass(frozen=True)
class _Identity:
    """Tells this game's folders from those of another game beside it, or of an earlier one with the same file name."""

    id: str


def write_folder(opened: OpenGame, name: str, outgoing: Sequence[Outgoing]) -> list[Note]:
    """Writes the PMs among `outgoing`, and says what to open. With none, the folder is only removed."""
    messages = [Message(text.recipient, text.subject, text.body, text.email) for text in outgoing if text.recipient]
    if not messages:
        discard_folder(opened, name)
        return [info("texts.no-messages")]
    files = message_files(messages, name, opened.game, opened.pm_renderer("text"), compose_links(opened.game))
    with opened.records.locked():
        if not opened.records.read("identity", _Identity):
            opened.records.write("identity", [_Identity(secrets.token_hex(8))])
        folder = folder_named(opened, name)
        _refuse_strangers(folder)
        _swap(folder, files | {_CONTENTS: "\n".join([*_owner_lines(opened), *files]).encode()})
    ready = info("texts.messages-ready", count=len(messages), sheet=(folder / SHEET).resolve())
    return [*_email_notes(opened.game, messages), ready]


def folder_named(opened: OpenGame, name: str) -> Path:
    """Gives the folder `name` beside the game file. If another game has that, the game file's name is added."""
    longer = f"{name}-{file_name(opened.path.stem)}"
    folders = (opened.path.parent / f"{longer}{f'-{number}' if number > 1 else ''}" for number in count(1))
    plain = opened.path.parent / name
    own = next(folder for folder in folders if not _is_anothers(folder, opened))
    return own if _written(own) or _is_anothers(plain, opened) else plain


def discard_folder(opened: OpenGame, name: str) -> None:
    """Removes the messages that were written there for this game, and nothing else."""
    folder = folder_named(opened, name)
    if not (written := _written(folder)):
        return
    try:
        for path in [path for path in folder.iterdir() if path.name in written | _LITTER]:
            path.unlink()
        if not any(folder.iterdir()):
            folder.rmdir()
    except OSError as error:
        advice = "Its messages are out of date: delete it."
        raise ModtoolError(f"Cannot remove {folder}: {error.strerror}. {advice}") from None


def compose_links(game: Game) -> Compose:
    thread = game.thread or ""
    engine = ThreadReader().known_engine(thread) if is_url(thread) else None
    return lambda recipient: compose_url(engine, thread, recipient)


def _email_notes(game: Game, messages: Sequence[Message]) -> Iterator[Note]:
    without_address = [message.recipient for message in messages if not message.email]
    if game.rules.messages_by == "email" and without_address:
        yield warning("texts.no-address", players=without_address)
    if game.rules.messages_by != "email" and len(without_address) < len(messages):
        yield info("texts.drafts-instead", setting=SettingKey("messages_by"))


def _written(folder: Path) -> set[str]:
    """What modtool has listed in a folder. It makes no links, so what lies behind one is not its own."""
    contents = folder / _CONTENTS
    is_ours = contents.is_file() and not folder.is_symlink() and not contents.is_symlink()
    return set(read_text(contents).split("\n")) if is_ours else set()


def _owner_lines(opened: OpenGame) -> list[str]:
    return [_OWNER + identity.id for identity in opened.records.read("identity", _Identity)]


def _is_anothers(folder: Path, opened: OpenGame) -> bool:
    written = _written(folder)
    if owners := [line for line in written if line.startswith(_OWNER)]:
        return owners != _owner_lines(opened)
    # A folder that names no game is this game's if all of its PMs are for this game's players.
    recipients = {line.removesuffix(".txt").partition("-")[2] for line in written if line.endswith(".txt")}
    return bool(recipients - {file_name(name) for seat in opened.game.state.seats for name in seat.names})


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
