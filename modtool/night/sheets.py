"""Submissions saved from a spreadsheet or a form."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass

from modtool.errors import ModtoolError

CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?(?: ?[AaPp][Mm]\b)?|\d\d? ?[AaPp][Mm]\b")

_TITLE_ROWS = 10
_NO_HEADING = re.compile(r"^\s*(?:#\s|//)|:\s*\w")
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
class Row:
    line: int
    typed: str
    who: str | None  # None where the name still has to be found in the text
    text: str
    time: str | None
    phase: int | None  # the day or night that it is listed under


def cells_of(line: str) -> list[str]:
    """The filled cells of a row that has no heading above it. A typed line is one cell."""
    line = line.strip()
    if re.match(r"[^\t;,]*:(?!\d\d)", line) and not line.startswith('"'):
        return [line.rstrip(",;")]
    delimiter = "\t" if "\t" in line else ";" if ";" in line else ","
    return [
        cell.strip()
        for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        if cell.strip()
    ]


def table_rows(lines: list[str], file: str, starts_with_name: Callable[[str], bool]) -> list[Row] | None:
    """None unless a row near the top names the columns."""
    filled = [index for index, line in enumerate(lines) if line.strip(" \t,;")]
    for index in filled[:_TITLE_ROWS]:
        if _NO_HEADING.search(lines[index]) or starts_with_name(lines[index]):
            continue
        for delimiter in ",;\t|":
            kinds = [*map(_kind, next(csv.reader([lines[index]], delimiter=delimiter, skipinitialspace=True)))]
            if "who" in kinds and {"action", "target"} & {*kinds}:
                return _rows(lines, index + 1, delimiter, kinds, file)
    return None


def _kind(heading: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", heading.casefold()))
    return next((kind for kind, pattern in _COLUMNS.items() if pattern.search(words)), "ignored")


def _rows(lines: list[str], start: int, delimiter: str, kinds: list[str], file: str) -> list[Row]:
    if kinds.count("who") > 1:
        raise ModtoolError(f'{file}, line {start}: two columns could name the sender. Call them "Player" and "Target".')
    reader = csv.reader(
        (f"{line}\n" for line in lines[start:]), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    rows, line = [], start + 1
    try:
        for cells in reader:
            cells = [" ".join(cell.split()) for cell in cells]
            is_comment = len(cells) > 0 and re.match(r"#(?:\s|$)|//", cells[0])
            if any(re.search(r"\w", cell) for cell in cells) and not is_comment and [*map(_kind, cells)] != kinds:
                rows.append(_row(line, cells, kinds))
            line = start + reader.line_num + 1
    except csv.Error:
        raise ModtoolError(
            f"{file}, line {line}: a quotation mark is not closed. Save the sheet as CSV again."
        ) from None
    return rows


def _row(line: int, cells: list[str], kinds: list[str]) -> Row:
    typed = ", ".join(filter(None, cells))
    if not any(cells[1:]) and ":" in cells[0] and not CLOCK.search(cells[0]):
        return Row(line, typed, None, typed, None, None)  # typed below the table, as a ruling is
    # Cells beyond the headings are a second target whose comma was not quoted.
    kinds = kinds + ["target"] * (len(cells) - len(kinds))

    def column(kind: str) -> list[str]:
        return [cell for cell, own in zip(cells, kinds, strict=False) if own == kind and cell.strip("-")]

    phase = re.search(r"\d{1,4}", " ".join(column("phase")))
    text = " ".join([*column("action"), ", ".join(column("target"))]).strip()
    return Row(line, typed, "".join(column("who")), text, " ".join(column("time")), int(phase[0]) if phase else None)
