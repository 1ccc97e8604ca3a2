"""The game file on disk. Commands only append marked blocks to it, so every other byte stays as it was."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from modtool.errors import FileProblems, ModtoolError
from modtool.files import Decoded, decode, read_bytes, unix_lines, write_file
from modtool.game.events import Event
from modtool.game.model import Game, Player
from modtool.game.reader import read_game
from modtool.schema import as_table

_BEGIN, _END = "# modtool ", "# end"
_BLOCK_START = re.compile(rf"(?:\r?\n)?^{_BEGIN}\d{{4}}-\d\d-\d\d \d\d:\d\d UTC: ([^\r\n]*)", re.MULTILINE)
_BLOCK_END = re.compile(rf"^{_END}[ \t]*(?:\r?\n|\Z)", re.MULTILINE)


@dataclass(frozen=True)
class Ledger:
    path: Path
    game: Game
    content: Decoded

    @classmethod
    def open(cls, path: Path) -> "Ledger":
        content = decode(read_bytes(path), str(path))
        return cls(path, read_game(unix_lines(content.text), str(path)), content)

    def preview(self, entries: Sequence[Event | Player]) -> Game:
        """The game as it would be with these entries. Raises where they cannot follow what is there."""
        return self._checked(self._with(entries, ""))

    def append(self, entries: Sequence[Event | Player], summary: str) -> "Ledger":
        """Write the entries as one step for `undo`."""
        text = self._with(entries, summary)
        game = self._checked(text)
        return Ledger(self.path, game, _save(self.path, self.content, text))

    def _with(self, entries: Sequence[Event | Player], summary: str) -> str:
        text = self.content.text
        stamp = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        tables = "\n".join(map(entry_text, entries))
        block = f"\n{_BEGIN}{stamp}: {comment_text(summary)}\n{tables}{_END}\n"
        if not text.endswith(("\n", "\r")):
            block = "\n" + block
        if self.content.encoding == "cp1252":
            block = re.sub(r"[^\x00-\x7f]", lambda found: f"\\U{ord(found[0]):08X}", block)
        return text + block.replace("\n", "\r\n" if "\r\n" in text else "\n")

    def _checked(self, text: str) -> Game:
        try:
            return read_game(unix_lines(text), str(self.path))
        except FileProblems as found:
            if re.search(r"(?m)^(events|players)\s*=", self.content.text.split("\n[")[0]):
                advice = 'Remove the line that starts "events =" or "players =", and use [[events]] and [[players]].'
                raise ModtoolError(f"Cannot add to {self.path}. {advice}") from None
            raise ModtoolError(" ".join(p.message for p in found.problems) + " Nothing was recorded.") from None


def undo(path: Path) -> str:
    """Take back the last block that a command wrote, and return its summary. Works on a faulty file too."""
    content = decode(read_bytes(path), str(path))
    starts = list(_BLOCK_START.finditer(content.text))
    if not starts:
        raise ModtoolError(f"There is nothing to undo: no command has added to {path}.")
    start = starts[-1]
    end = _BLOCK_END.search(content.text, start.end())
    if not end:
        line = content.text.count("\n", 0, start.end()) + 1
        raise ModtoolError(f'{path}, line {line}: this entry has lost its "{_END}" line. Delete the entry by hand.')
    # The moderator may have typed inside the block, so what is removed is kept beside the file.
    write_file(path.with_name(f"{path.name}.undone"), content.text[start.start() : end.end()].encode())
    _save(path, content, content.text[: start.start()] + content.text[end.end() :])
    return start[1]


def _save(path: Path, old: Decoded, text: str) -> Decoded:
    if decode(read_bytes(path), str(path)) != old:
        raise ModtoolError(f"{path} was changed while this command ran. Nothing was recorded; run it again.")
    write_file(path, old.mark + text.encode(old.encoding))
    return Decoded(text, old.encoding, old.mark)


def entry_text(entry: Event | Player) -> str:
    values = as_table(entry)
    if isinstance(entry, Player):
        return "[[players]]\n" + keys_text(values)
    places: dict[str, Any] = {
        key: values.pop(key) for key in ("post", "post_id", "after_id", "thread", "time") if key in values
    }
    return "[[events]]\n" + keys_text({"type": entry.type, **values, **places})


def keys_text(values: dict[str, Any]) -> str:
    return "".join(f"{key} = {_value_text(value)}\n" for key, value in values.items())


def comment_text(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _value_text(value: Any) -> str:
    """Written here because tomlkit may use syntax, such as \\e, that Python's own reader refuses."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_value_text(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        if any(isinstance(item, dict) for item in value):
            return "[\n" + "".join(f"  {_value_text(item)},\n" for item in value) + "]"
        return f"[{', '.join(map(_value_text, value))}]"
    if isinstance(value, datetime):
        return value.replace(microsecond=0).isoformat()
    if isinstance(value, int):
        return str(value).lower()
    text = str(value).encode(errors="replace").decode().replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in text) + '"'
