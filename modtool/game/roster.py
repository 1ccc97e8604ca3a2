"""A list of players as people have it: typed, pasted from a post, or saved from a spreadsheet."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from modtool.errors import FileProblems, ModtoolError, Problem
from modtool.files import read_text, unix_lines, without_invisible
from modtool.game.model import Player
from modtool.game.reader import MAX_PLAYERS, name_problem
from modtool.game.state import same_name

MAX_LINES = 5_000
MAX_LINE = 30_000

Line = tuple[int, str]

_PAIRED_TAG = re.compile(r"\[/(b|i|u|color|size|font|url|user|mention|list|ol|ul|li|center|quote|code)\]", re.I)
_NUMBERED = re.compile(r"[#(]?(\d{1,3})(?:[.):](?!\d)| [-–] |\t| (?=\S)|$)\s*(.*)")
_PLAINLY_NUMBERED = re.compile(r"[#(]?\d{1,3}(?:[.):](?:\s|$)|\s[-–]\s)")
_OTHER_COMMA = re.compile(r"[，；、]| [|/] ")
_BULLET = re.compile(r"(?:[-*+–—] |[•·◦▪]|\[\*\])\s*")
_EMAIL = re.compile(r"[^\s@<>(),;:\"]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_PLAYERS = re.compile(
    r"(?:(?:forum|your|living|list of) )?(?:players?|(?:user|nick)? ?names?|roster|sign[- ]?ups?)(?: list| names?)?"
)
_OTHERS = re.compile(
    r"reserves?|replacements?|substitutes?|subs|backups?|spectators?|wait(?:ing)? ?list|tags|mod(?:erator)?s?"
)
_EMAIL_HEADING = re.compile(r"(?:your )?(?:e[- ]?)?mail(?: address)?")


def read_roster(path: Path) -> list[Player]:
    return parse_roster(read_text(path), str(path))


def parse_roster(text: str, name: str) -> list[Player]:
    """The players in order. `name` stands for the text in messages."""
    lines = _lines(text, name)
    try:
        players = _table(lines)
        if players is None:
            players = list(_list(_players_section(lines)))
    except _Unclear as unclear:
        raise FileProblems([Problem(name, *unclear.args)]) from None
    if not players:
        raise ModtoolError(f"{name} names no players. Write one name on each line.")
    if len(players) > MAX_PLAYERS:
        raise ModtoolError(f"{name} names {len(players)} players; the limit is {MAX_PLAYERS}.")
    if problems := [Problem(name, *problem) for problem in _problems(players)]:
        raise FileProblems(problems)
    return players


def roster_text(names: Sequence[str]) -> str:
    return "".join(f"{number}. {name}\n" for number, name in enumerate(names, 1))


def is_email(text: str) -> bool:
    return bool(_EMAIL.fullmatch(text))


class _Unclear(Exception):
    """A line's number, and what to do about it."""


def _lines(text: str, name: str) -> list[Line]:
    """The lines that hold something, without the markup of a copied post."""
    rows = unix_lines(without_invisible(text)).replace("\xa0", " ").split("\n")
    if len(rows) > MAX_LINES or max(map(len, rows)) > MAX_LINE:
        raise ModtoolError(f"{name} is over the limit of {MAX_LINES} lines of {MAX_LINE} characters. Is it a roster?")
    # Only tags that are closed somewhere: a player may be called [Ann].
    if tags := {tag.lower() for tag in _PAIRED_TAG.findall(text)}:
        markup = re.compile(rf"\[/?(?:{'|'.join(sorted(tags))})(?:=[^\[\]]{{0,300}})?\]", re.I)
        rows = [markup.sub("", row) for row in rows]
    filled = ((number, row) for number, row in enumerate(rows, 1) if row.strip(' \t,;|"-='))
    return [(number, row) for number, row in filled if not row.lstrip().startswith(("# ", "```"))]


def _heading(text: str) -> str:
    """`**Players (9/13):**` -> `players`"""
    return same_name(re.sub(r"\([^()]{0,20}\)", "", text.replace("_", " "))).strip("*#:=? ")


def _cells(number: int, text: str, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]
    except csv.Error:
        raise _Unclear(number, "this row cannot be read. Check its quotes.") from None


def _table(lines: list[Line]) -> list[Player] | None:
    """The rows under a header of several columns; None if there is no such header."""
    for place, (number, text) in enumerate(lines[:10]):
        for separator in (mark for mark in "\t;,|" if mark in text):
            headings = [_heading(cell) for cell in _cells(number, text, separator)]
            if columns := [i for i, heading in enumerate(headings) if _PLAYERS.fullmatch(heading)]:
                # Beside a user name, "Name" is the person's real one.
                columns = [i for i in columns if headings[i] not in ("name", "your name")] or columns
                if len(columns) > 1:
                    raise _Unclear(number, "several columns could hold the players' names. Rename all but one.")
                return list(_rows(lines[place + 1 :], separator, headings, columns[0]))
    return None


def _rows(lines: list[Line], separator: str, headings: list[str], column: int) -> Iterator[Player]:
    mail = next((i for i, heading in enumerate(headings) if _EMAIL_HEADING.fullmatch(heading)), None)
    # A quoted cell may run over several lines, so one reader takes them all.
    reader = csv.reader((text + "\n" for _, text in lines), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            number, cells = lines[reader.line_num - 1][0], [cell.strip() for cell in row] + [""] * len(headings)
            if any(cells[len(headings) :]):
                raise _Unclear(number, f'this row has more cells than the header. Put quotes round a "{separator}".')
            email = cells[mail] if mail is not None else ""
            if _heading(cells[column]) != headings[column] and (cells[column] or email):
                yield Player(name=cells[column], email=email or None, line=number)
    except csv.Error:
        raise _Unclear(lines[reader.line_num - 1][0], "this row cannot be read. Check its quotes.") from None


def _players_section(lines: list[Line]) -> list[Line]:
    """The lines that name players: no headings, nothing above the players' heading, no reserves or spectators."""
    kept: list[Line] = []
    wanted, headed = True, False
    for number, text in lines:
        label, colon, rest = text.strip().partition(":")
        rest = rest.strip("* ")
        # Without a colon, "Player" or "Sub" further down may be somebody's name.
        plainly = bool(colon) or _heading(label).endswith(("s", "list"))
        if _PLAYERS.fullmatch(_heading(label)) and (colon or (not headed and (plainly or not kept))):
            kept, wanted, headed = (kept if headed else []), True, True
            kept += [(number, rest)] if rest else []
        elif _OTHERS.fullmatch(_heading(label)) and plainly:
            wanted = wanted and bool(rest)  # "Mod: Ann" is one line; "Reserves:" opens a list
        elif colon and not rest and not label.isdecimal():
            if kept:
                raise _Unclear(number, f'are those under "{label[:40]}" playing? Remove the heading, or them too.')
        elif wanted:
            kept.append((number, text.strip()))
    return kept


def _list(lines: list[Line]) -> Iterator[Player]:
    if len(lines) == 1 or (lines and all(text.endswith((",", ";")) for _, text in lines[:-1])):
        lines = [(number, item) for number, text in lines for item in _items(number, text)]
    entries = _numbered(lines)
    if entries is None:
        _refuse_title(lines)
        entries = [
            (number, _lone_name(number, _BULLET.sub("", text, 1) if _BULLET.match(text) else text))
            for number, text in lines
        ]
    mentions = all(text.startswith("@") for _, text in entries)
    for number, text in entries:
        yield _player(number, text[1:] if mentions else text)


def _items(number: int, text: str) -> list[str]:
    """Splits a line such as `Ann, Bob, and Cat`. An address stays with the name before it."""
    items: list[str] = []
    text = text if '"' in text else _OTHER_COMMA.sub(",", text)
    for cell in filter(None, _cells(number, text, next((mark for mark in "\t;" if mark in text), ","))):
        if items and is_email(cell):
            items[-1] += f" {cell}"
        else:
            items.append(cell.removeprefix("and ") if items else cell)
    if items and re.search(" and | & ", items[-1]) and f'"{items[-1]}"' not in text:
        advice = "Write one name on each line, or put a whole name in quotes."
        raise _Unclear(number, f'is "{items[-1][:60]}" one player or two? {advice}')
    return [f'"{item}"' if "," in item and not _NUMBERED.fullmatch(item) else item for item in items]


def _numbered(lines: list[Line]) -> list[Line] | None:
    """The entries of a numbered list, without its title and empty places. `50 Cent` alone is no number."""
    found = [(number, text, _NUMBERED.fullmatch(text)) for number, text in lines]
    counts = [int(match[1]) for _, _, match in found if match]
    in_order = len(counts) > 1 and counts == list(range(1, len(counts) + 1))
    if not in_order and not any(_PLAINLY_NUMBERED.match(text) for _, text in lines):
        return None
    first = next(place for place, (_, _, match) in enumerate(found) if match) if counts else 0
    entries = []
    for number, text, match in found[first if counts and counts[0] <= 1 else 0 :]:
        if not match:
            raise _Unclear(number, f'"{text[:60]}" has no number. Number it if it is a player; if not, remove it.')
        entries += [(number, match[2])] if match[2].strip("?_-. ") else []
    return entries


def _refuse_title(lines: list[Line]) -> None:
    gaps = [after[0] - before[0] > 1 for before, after in pairwise(lines)]
    if len(gaps) > 1 and gaps[0] and not any(gaps[1:]) and " " in lines[0][1]:
        advice = "End a title with a colon; after a player, remove the blank line."
        raise _Unclear(lines[0][0], f'is "{lines[0][1][:60]}" a title or a player? {advice}')


def _lone_name(number: int, text: str) -> str:
    """The name, and any address, in a row that has no header. A number before them is dropped."""
    cells = [cell for cell in _cells(number, text, next((mark for mark in "\t;" if mark in text), ",")) if cell]
    names = [cell for cell in cells if not is_email(cell)]
    if len(names) == 2 and names[0].isdecimal():
        del names[0]
    if len(names) > 1:
        advice = 'Write one name on each line (in quotes if it has a comma), or add a header with a "name" column.'
        raise _Unclear(number, f"there is more here than a name and an address. {advice}")
    return " ".join([*names, *filter(is_email, cells)])


def _player(number: int, text: str) -> Player:
    """Reads `Ann`, `Ann ann@example.org` or `Ann <ann@example.org>`."""
    *_, last = re.split(r"[\s,;<(]", text.rstrip(">)"))
    name = text[: text.rfind(last)].rstrip(" \t,;:<(-–")
    if name and is_email(last):
        return Player(name=name, email=last, line=number)
    return Player(name=text, line=number)


def _problems(players: list[Player]) -> Iterator[Line]:
    names: dict[str, Player] = {}
    addresses: dict[str, Player] = {}
    for player in players:
        if not player.name or is_email(player.name):
            yield player.line, "there is an e-mail address but no name. Add the player's name."
        elif problem := name_problem(player.name):
            yield player.line, problem
        elif (first := names.setdefault(same_name(player.name), player)) is not player:
            yield player.line, f'"{player.name}" is already a player, on line {first.line}. Remove one.'
        elif player.email and not is_email(player.email):
            yield player.line, f'"{player.email[:80]}" is not an e-mail address. Correct it, or leave it empty.'
        elif player.email and (first := addresses.setdefault(player.email.casefold(), player)) is not player:
            yield player.line, f"{player.name} has the same e-mail address as {first.name}. Correct one."
