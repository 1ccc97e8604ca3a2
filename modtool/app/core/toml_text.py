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


@dataclass(frozen=True)
class _Statement:
    table: Path  # () above the first table, ("rules",) or ("players", 2)
    key: str | None  # None for the table's header
    start: int
    end: int  # after its line break


def with_key(text: str, table: Path, key: str, value: Any) -> str:
    """A value of None removes the key. A comment at the end of its line stays."""
    own = [statement for statement in _statements(text) if statement.table == table]
    line = "" if value is None else keys_text({key: value}).rstrip("\n")
    for old in (statement for statement in own if statement.key == key):
        return _replaced(text, old, line)
    if not line:
        return text
    if table and not own:
        return _with_lines(text, len(text), f"\n[{table[0]}]\n{line}\n")
    return _with_lines(text, own[-1].end if own else 0, f"{line}\n")


def has_key(text: str, table: Path, key: str) -> bool:
    return any((statement.table, statement.key) == (table, key) for statement in _statements(text))


def with_table(text: str, name: str, values: dict[str, Any]) -> str:
    """One more [[name]], at the end."""
    return _with_lines(text, len(text), f"\n[[{name}]]\n{keys_text(values)}")


def without_table(text: str, table: Path) -> str:
    """Its header, its keys and the tables within it go. Comments stay."""
    for old in reversed([one for one in _statements(text) if one.table[: len(table)] == table]):
        text = _replaced(text, old, "")
    return text


def _replaced(text: str, old: _Statement, line: str) -> str:
    typed = text[old.start : old.end].rstrip("\r\n")
    new = (line + _comment_of(typed)).lstrip()
    new = new.replace("\n", "\r\n") if "\r\n" in text else new
    return text[: old.start] + new + text[old.start + len(typed) if new else old.end :]


def _with_lines(text: str, place: int, lines: str) -> str:
    """They get the line breaks that the text has."""
    if place and text[place - 1] not in "\r\n":
        lines = "\n" + lines
    return text[:place] + lines.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[place:]


def _statements(text: str) -> Iterator[_Statement]:
    """The parser says where each ends: a statement is the fewest lines that it accepts."""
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
            table = (*name, seen[name]) if typed.lstrip().startswith("[[") else name
            seen[name] += table != name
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
