"""Submissions saved from a spreadsheet or a form."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass

from modtool.errors import ModtoolError
from modtool.submissions.sent_times import CLOCK

_TITLE_ROWS = 10
_NO_HEADING = re.compile(r"^\s*(?:#\s|//)|:\s*\w")
_PHASE_NUMBER = re.compile(r"[a-z .]*#?(\d{1,4})(?:[.,]0+)?\D*", re.IGNORECASE)
_CELL = r'(?:"(?:[^"]|"")*+"|[^"\n,;\t]*+)'
_ROW = re.compile(rf'^(?![^"\n,;\t]*:(?!\d\d)){_CELL}(?:[,;\t] ?{_CELL})++$', re.MULTILINE)
# The first that fits a heading decides, so "Target name" is a target and "Role name" is no sender.
_COLUMNS = {
    "ignored": re.compile(r"^(?:your )?role\b|mail|note|comment|team"),
    "target": re.compile(r"target|victim|whom"),
    "time": re.compile(r"time|date|^sent|^when|^received|^submitted(?: at| on)?$"),
    "phase": re.compile(r"^(?:night|day)(?: number| no)?$"),
    "action": re.compile(r"action|abilit|verb|choice|vote\b|ballot|submission"),
    "who": re.compile(r"player|name|actor|voter|sender|user|^who\b|^from$|^submitted by$"),
}


@dataclass(frozen=True)
class TypedLine:
    """A line of an actions file or a row of a sheet, before its sender and its time are made out."""

    number: int
    typed: str
    text: str
    sender: str | None = None  # None where the name still has to be found in the text
    time: str = ""
    phase: int | None = None  # the day or night that it is listed under


def cells_of(line: str) -> list[str]:
    """The filled cells of a row that has no heading above it. A typed line is one cell."""
    line = line.strip()
    if re.match(r"[^\t;,]*:(?!\d\d)", line) and not line.startswith('"'):
        return [line.rstrip(",;")]
    delimiter = "\t" if "\t" in line else ";" if ";" in line else ","
    return [cell.strip() for cell in _cells(line, delimiter) if cell.strip()]


def with_whole_cells(lines: list[str]) -> list[str]:
    """Each row on one line, though a cell has line breaks. Blank lines follow it, to keep the later numbers."""

    def joined(row: re.Match[str]) -> str:
        return row[0].replace("\n", " ") + "\n" * row[0].count("\n")

    return _ROW.sub(joined, "\n".join(lines)).split("\n")


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def sheet_lines(lines: list[str], file: str, starts_with_name: Callable[[str], bool]) -> list[TypedLine] | None:
    """The rows of a spreadsheet. None unless a row near the top names the columns."""
    filled = [index for index, line in enumerate(lines) if line.strip(" \t,;")]
    without_sender = None
    for index in filled[:_TITLE_ROWS]:
        if _NO_HEADING.search(lines[index]) or starts_with_name(lines[index]):
            continue
        for delimiter in ",;\t|":
            kinds = [_kind(heading) for heading in _cells(lines[index], delimiter)]
            if "who" in kinds and {"action", "target"} & {*kinds}:
                return _rows(lines, index + 1, delimiter, kinds, file)
            if {"action", "target"} <= {*kinds} and not any(map(starts_with_name, lines)):
                without_sender = index + 1
    if without_sender:
        raise ModtoolError(f'{file}, line {without_sender}: no column names the sender. Give one the heading "Player".')
    return None


def _kind(heading: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", heading.casefold()))
    return next((kind for kind, pattern in _COLUMNS.items() if pattern.search(words)), "ignored")


def _rows(lines: list[str], start: int, delimiter: str, kinds: list[str], file: str) -> list[TypedLine]:
    if kinds.count("who") > 1:
        raise ModtoolError(f'{file}, line {start}: two columns could name the sender. Call them "Player" and "Target".')
    body = (f"{line}\n" for line in lines[start:])
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], start + 1
    try:
        for cells in reader:
            cells = [" ".join(cell.split()) for cell in cells]
            is_comment = len(cells) > 0 and re.match(r"#(?:\s|$)|//", cells[0])
            if any(re.search(r"\w", cell) for cell in cells) and not is_comment and [*map(_kind, cells)] != kinds:
                rows.append(_row(line, cells, kinds, file))
            line = start + reader.line_num + 1
    except csv.Error:
        problem = f"{file}, line {line}: a quotation mark is not closed. Save the sheet as CSV again."
        raise ModtoolError(problem) from None
    return rows


def _row(line: int, cells: list[str], kinds: list[str], file: str) -> TypedLine:
    typed = ", ".join(filter(None, cells))
    if not any(cells[1:]) and ":" in cells[0] and not CLOCK.search(cells[0]):
        return TypedLine(line, typed, typed)  # typed below the table, as a ruling is
    # Cells beyond the headings are a second target whose comma was not quoted.
    kinds = kinds + ["target"] * (len(cells) - len(kinds))

    def column(kind: str) -> list[str]:
        return [cell for cell, own in zip(cells, kinds, strict=False) if own == kind and cell.strip("-")]

    listed_under = " ".join(column("phase"))
    number = _PHASE_NUMBER.fullmatch(listed_under)
    if listed_under and not number:
        advice = "Write the number, or give that column another heading."
        raise ModtoolError(f'{file}, line {line}: "{listed_under}" is not the number of a night or a day. {advice}')
    phase = int(number[1]) if number else None
    text = " ".join([*column("action"), ", ".join(column("target"))]).strip()
    return TypedLine(line, typed, text, "".join(column("who")), " ".join(column("time")), phase)
