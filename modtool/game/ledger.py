"""The game file on disk. Jobs only append marked steps to it, so every other byte stays as it was.

The journal is a second copy of each step. It shows when an editor has saved an old game file over a newer one.
"""

import re
import sys
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomli_w

from modtool import __version__
from modtool.errors import FileProblems, ModtoolError
from modtool.files import Decoded, decode, read_bytes, read_text, unix_lines, write_file
from modtool.game.events import Event
from modtool.game.model import Game, Player
from modtool.game.reader import read_game
from modtool.game.records import Records
from modtool.phrasebook import phrase
from modtool.schema import as_table

MAX_UNDONE_BYTES = 100_000_000

_ESCAPE = re.compile(r"\\U([0-9A-F]{8})")
_BEGIN, _END = "# modtool ", "# end"
_STEP_START = re.compile(rf"(?:\r?\n)?^{_BEGIN}(?:\S+ )?(\d{{4}}-\d\d-\d\d \d\d:\d\d UTC: [^\r\n]*)", re.MULTILINE)
_STEP_END = re.compile(rf"^{_END}[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
_JOURNAL = "journal"


@dataclass(frozen=True)
class RecordedStep:
    """What one job added to the game file, and what one `undo` takes back."""

    heading: str  # when it was recorded, and its summary
    text: str

    @property
    def summary(self) -> str:
        return summary_of(self.heading)


@dataclass(frozen=True)
class Ledger:
    path: Path
    game: Game
    content: Decoded
    migrated_from: Decoded | None = None

    @property
    def stored(self) -> Decoded:
        """What the file holds. It differs from `content` while a migration waits to be saved."""
        return self.migrated_from or self.content

    @classmethod
    def open(cls, path: Path) -> "Ledger":
        return cls.of_text(path, decode(read_bytes(path), str(path)))

    @classmethod
    def of_text(cls, path: Path, content: Decoded) -> "Ledger":
        return cls(path, read_game(unix_lines(content.text), str(path)), content)

    def preview(self, entries: Sequence[Event | Player]) -> Game:
        """The game as it would be with these entries. Raises where they cannot follow what is there."""
        return self.assuming(entries).game

    def assuming(self, entries: Sequence[Event | Player]) -> "Ledger":
        text = self.text_with("\n\n" + "\n".join(map(entry_text, entries)))
        return Ledger(self.path, self._checked(text), replace(self.content, text=text))

    def append(self, *steps: RecordedStep) -> None:
        """Adds steps to the file. The caller holds the records' lock, from before the file was opened."""
        text = self.text_with("".join(step.text for step in steps))
        self._checked(text)
        self.save(text)

    def save(self, text: str) -> None:
        """Writes an edited text over the file, under the same lock."""
        _save(self.path, self.stored, text)

    def text_with(self, added: str) -> str:
        text = self.content.text
        if not text.endswith(("\n", "\r")):
            added = "\n" + added
        if self.content.encoding == "cp1252":
            added = re.sub(r"[^\x00-\x7f]", lambda found: f"\\U{ord(found[0]):08X}", added)
        return text + added.replace("\n", "\r\n" if "\r\n" in text else "\n")

    def _checked(self, text: str) -> Game:
        try:
            return read_game(unix_lines(text), str(self.path))
        except FileProblems as found:
            if re.search(r"(?m)^(events|players)\s*=", self.content.text.split("\n[")[0]):
                advice = 'Remove the line that starts "events =" or "players =", and use [[events]] and [[players]].'
                raise ModtoolError(f"Cannot add to {self.path}. {advice}") from None
            mistakes = [problem.message for problem in found.problems]
            raise ModtoolError(phrase("file.not-recorded", mistakes=mistakes), *found.fixes) from None


def new_step(entries: Sequence[Event | Player], summary: str, now: datetime) -> RecordedStep:
    heading = f"{now.astimezone(UTC):%Y-%m-%d %H:%M} UTC: {comment_text(summary)}".rstrip()
    tables = "\n".join(map(entry_text, entries))
    return RecordedStep(heading, f"\n{_BEGIN}{__version__} {heading}\n{tables}{_END}\n")


@lru_cache(maxsize=2)  # every reading of the outbox asks
def headings_in(text: str) -> tuple[str, ...]:
    """The heading of each recorded step in a game file."""
    return tuple(_heading(start) for start in _STEP_START.finditer(text))


def steps_in(text: str) -> list[RecordedStep]:
    """The recorded steps. Each runs to its end line, or where that is lost, to the next step."""
    starts, steps = list(_STEP_START.finditer(text)), []
    for start, limit in zip(starts, [*(start.start() for start in starts[1:]), len(text)], strict=False):
        end = _STEP_END.search(text, start.end(), limit)
        steps.append(RecordedStep(_heading(start), text[start.start() : end.end() if end else limit]))
    return steps


def summary_of(heading: str) -> str:
    return heading.partition(" UTC: ")[2]


def last_step(path: Path) -> RecordedStep:
    """The last recorded step, with whatever the moderator has typed inside it. It is found in a faulty file too."""
    text = decode(read_bytes(path), str(path)).text
    start, end = _last_step_in(text, path)
    return RecordedStep(_heading(start), text[start.start() : end])


def remove_last_step(path: Path) -> None:
    content = decode(read_bytes(path), str(path))
    start, end = _last_step_in(content.text, path)
    _save(path, content, content.text[: start.start()] + content.text[end:])


def undone_path(path: Path) -> Path:
    """Where a game file's steps are kept once they are taken back."""
    return path.with_name(f"{path.name}.undone")


def keep_undone(path: Path, steps: Sequence[RecordedStep]) -> None:
    """Add steps to the file of all that were ever taken back. One may hold the seed, or the moderator's own words."""
    undone = undone_path(path)
    earlier = read_bytes(undone, MAX_UNDONE_BYTES) if undone.exists() else b""
    write_file(undone, earlier + "".join(step.text for step in steps).encode())


def _heading(start: re.Match[str]) -> str:
    """A step's heading, with the escapes of a Windows-1252 file turned back into letters."""
    return _ESCAPE.sub(lambda found: chr(min(int(found[1], 16), sys.maxunicode)), start[1]).rstrip()


def _last_step_in(text: str, path: Path) -> tuple[re.Match[str], int]:
    starts = list(_STEP_START.finditer(text))
    if not starts:
        raise ModtoolError(f"There is nothing to undo: no step is recorded in {path}.")
    end = _STEP_END.search(text, starts[-1].end())
    if not end:
        line = text.count("\n", 0, starts[-1].end()) + 1
        raise ModtoolError(f'{path}, line {line}: this entry has lost its "{_END}" line. Delete the entry by hand.')
    return starts[-1], end.end()


def _save(path: Path, old: Decoded, text: str) -> None:
    # An editor takes no lock.
    if decode(read_bytes(path), str(path)) != old:
        raise ModtoolError(phrase("file.changed-meanwhile", path=path))
    # A letter that the file's encoding lacks is written as TOML's escape.
    escapes = {ord(one): f"\\U{ord(one):08X}" for one in set(text) if not one.encode(old.encoding, errors="ignore")}
    write_file(path, old.mark + text.translate(escapes).encode(old.encoding))


def entry_text(entry: Event | Player) -> str:
    values = as_table(entry)
    if isinstance(entry, Player):
        return "[[players]]\n" + keys_text(values)
    places: dict[str, Any] = {
        key: values.pop(key) for key in ("post", "post_id", "after_id", "by_time", "thread", "time") if key in values
    }
    return "[[events]]\n" + keys_text({"type": entry.type, **values, **places})


def keys_text(values: dict[str, Any]) -> str:
    return "".join(f"{key} = {_value_text(value)}\n" for key, value in values.items())


def comment_text(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _value_text(value: Any) -> str:
    """A value as TOML. Tables and lists are laid out here, since tomli-w would give them headers and many lines."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_value_text(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        if any(isinstance(item, dict) for item in value):
            return "[\n" + "".join(f"  {_value_text(item)},\n" for item in value) + "]"
        return f"[{', '.join(map(_value_text, value))}]"
    if isinstance(value, datetime):
        return value.replace(microsecond=0).isoformat()
    plain = value if isinstance(value, int) else str(value).encode(errors="replace").decode()
    text = tomli_w.dumps({"key": plain}).removeprefix("key = ").removesuffix("\n")
    return "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in text)  # what cannot be seen is spelled out


def journal_steps(records: Records) -> list[RecordedStep]:
    return records.read(_JOURNAL, RecordedStep)


def add_step(records: Records, step: RecordedStep) -> None:
    records.write(_JOURNAL, [*journal_steps(records), step])


def drop_steps(records: Records, dropped: Sequence[RecordedStep]) -> None:
    kept = journal_steps(records)[::-1]
    for step in dropped:
        if same := next((other for other in kept if other.heading == step.heading), None):
            kept.remove(same)
    records.write(_JOURNAL, kept[::-1])


def lost_steps(records: Records) -> list[RecordedStep]:
    """The steps that have left the game file without `undo`. One that was reworded or recorded again is not lost."""
    # A commit writes the game file first, so reading the journal first never sees half of one.
    steps = journal_steps(records)
    if not steps or not records.game_path.exists():
        return []
    text = read_text(records.game_path)
    headed = Counter(map(summary_of, headings_in(text)))
    without_heading = []
    for step in steps:
        headed[step.summary] -= 1
        if headed[step.summary] < 0:
            without_heading.append(step)
    return _not_in(text, without_heading) if without_heading else []


def _not_in(text: str, steps: list[RecordedStep]) -> list[RecordedStep]:
    """The steps whose tables are not in the text. One may have lost only its comment lines."""
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError):
        return steps

    def is_there(step: RecordedStep) -> bool:
        return all(table in document.get(name, []) for name, own in tomllib.loads(step.text).items() for table in own)

    return [step for step in steps if not is_there(step)]
