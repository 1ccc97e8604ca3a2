"""Changing one key or table of a sound TOML text, and no other byte of it."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from modtool.game.ledger import keys_text
from modtool.schema import Path, plain_key

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+")
_INLINE_TABLE = re.compile(r"[^.=]*=[ \t]*\{[ \t]*")


@dataclass(frozen=True)
class _Statement:
    table: Path  # () above the first table, ("rules",) or ("players", 2)
    key: str | None  # None for the table's header
    start: int
    end: int  # after its line break


def with_key(text: str, table: Path, key: str, value: Any) -> str:
    """Sets a key of a table, or removes it if the value is None. A comment at the end of its line stays."""
    statements = list(_statements(text))
    own = [statement for statement in statements if statement.table == table]
    line = "" if value is None else keys_text({key: value}).rstrip("\n")
    for old in (statement for statement in own if statement.key == key):
        return _replaced(text, old, line)
    if not line:
        return text
    if table and not own:
        for old in (statement for statement in statements if (*statement.table, statement.key) == table):
            return _with_inner_key(text, old, line)
        return _with_lines(text, len(text), f"\n[{table[0]}]\n{line}\n")
    return _with_lines(text, own[-1].end if own else 0, f"{line}\n")


def has_key(text: str, table: Path, key: str) -> bool:
    return any((statement.table, statement.key) == (table, key) for statement in _statements(text))


def with_table(text: str, name: str, values: dict[str, Any]) -> str:
    """Adds one more [[name]], at the end."""
    return _with_lines(text, len(text), f"\n[[{name}]]\n{keys_text(values)}")


def with_comment(text: str, comment: str) -> str:
    """Adds a line that starts with #, at the end."""
    return _with_lines(text, len(text), f"\n{comment}\n")


def without_table(text: str, table: Path) -> str:
    """Removes a table's header, its keys and the tables within it. Comments stay."""
    for old in reversed([one for one in _statements(text) if one.table[: len(table)] == table]):
        text = _replaced(text, old, "")
    return text


def _with_inner_key(text: str, old: _Statement, line: str) -> str:
    """Adds a key to a table that has no header, but is written as `rules = { ... }` or `rules.preset = ...`."""
    if opening := _INLINE_TABLE.match(text, old.start):
        comma = "" if text[opening.end()] == "}" else ", "
        return text[: opening.end()] + line + comma + text[opening.end() :]
    name = text[old.start : old.end].partition(".")[0]
    return _with_lines(text, old.end, f"{name}.{line}\n")


def _replaced(text: str, old: _Statement, line: str) -> str:
    typed = text[old.start : old.end].rstrip("\r\n")
    new = (line + _comment_of(typed)).lstrip()
    new = new.replace("\n", "\r\n") if "\r\n" in text else new
    return text[: old.start] + new + text[old.start + len(typed) if new else old.end :]


def _with_lines(text: str, place: int, lines: str) -> str:
    """Inserts lines at that place, with the line breaks that the text has."""
    if place and text[place - 1] not in "\r\n":
        lines = "\n" + lines
    return text[:place] + lines.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[place:]


def _statements(text: str) -> Iterator[_Statement]:
    """Each header and key, with its place. A statement is the fewest lines that the parser accepts."""
    table: Path = ()
    seen: Counter[Path] = Counter()
    start = 0
    for line in _LINE.finditer(text):
        typed = text[start : line.end()]
        parsed = _parsed(typed)
        if parsed is None:
            continue
        if typed.lstrip().startswith("["):
            first, *rest = _header_words(parsed)
            # [[roles.abilities]] belongs to the last [[roles]].
            name: Path = (first, seen[first,] - 1, *rest) if rest and seen[first,] else (first, *rest)
            table = name
            if typed.lstrip().startswith("[["):
                table = (*name, seen[name])
                seen[name] += 1
            yield _Statement(table, None, start, line.end())
        elif parsed:
            yield _Statement(table, plain_key(next(iter(parsed))), start, line.end())
        start = line.end()


def _header_words(parsed: Any) -> Iterator[str]:
    while isinstance(parsed, dict) and parsed:
        word, parsed = next(iter(parsed.items()))
        yield plain_key(word)


def _comment_of(statement: str) -> str:
    for mark in re.finditer(r"[ \t]*#", statement):
        if _parsed(statement[: mark.start()]) is not None:
            return statement[mark.start() :]
    return ""


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except tomllib.TOMLDecodeError:
        return None
