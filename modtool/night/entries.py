"""A file pasted together from PMs, or saved from a spreadsheet -> who said what, and when. Verbs mean nothing here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from modtool.errors import ModtoolError
from modtool.files import without_invisible
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.night.sheets import CLOCK, Row, cells_of, table_rows
from modtool.times import parse_moment
from modtool.votes.names import match_name

MAX_LINES = 2_000
MAX_LINE = 1_000

_MARKUP = re.compile(r"\[/?(?:b|i|u|color|size|quote|code)(?:=[^\]]{0,40})?\]|\*\*|`", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-*+>•–—]|\d{1,3}[.)]) +|@")
_COMMENT = re.compile(r"(?:^|\s)(?:#(?!\d)|//).*|^#.*")
_HEADING = re.compile(r"\W*(?:(?:actions|votes|ballots)\W+(?:for )?)?(night|day|n|d) ?(\d{1,4})\W*(?:\w+s\W*)?", re.I)
_HEADING_WITH_NOTE = re.compile(r"\W*(night|day) ?(\d{1,4})(?: \w+s)? ?(?:[(\[]|[-–—,] ).{0,60}", re.I)
_QUOTE_TAG = re.compile(r"\[(/?)quote\b", re.I)
_TITLE = re.compile(r"\W*(?:(?:night )?actions|votes|ballots|sep=.)?\W*", re.IGNORECASE)
_ZONE = r"(?:Z|[+-]\d\d:?\d\d| ?(?:UTC|GMT)(?:[+-][\d:]{1,5})?| (?:[ECMP][SD]?T|CES?T|EES?T|BST))?"
_NAMED_DAY = r"(?i:(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})"
_DAY = rf"(?:\d[\d./-]{{2,9}}|{_NAMED_DAY}|\d\d?(?:st|nd|rd|th)?|today|yesterday)"
_MOMENT = rf"(?:{_DAY}(?:,? |T)){{0,4}}(?:{CLOCK.pattern}){_ZONE}"
_TIMES = (
    re.compile(rf"[\[(]([^\[\]()]{{0,40}}(?:{CLOCK.pattern})[^\[\]()]{{0,30}})[\])]"),
    re.compile(rf"^({_MOMENT})(?!\w)"),
    re.compile(rf"(?:\s*@|\sat\s|\s[-–|]\s|,)\s*([^@,|]{{0,30}}(?:{CLOCK.pattern})[^@,|]{{0,20}})$"),
    re.compile(rf"\s((?=\d){_MOMENT})$"),
)
_SEPARATOR = re.compile(r"\s*(?:[:：,;|]|\s[-–—]\s|-?[>→])\s*")


@dataclass(frozen=True, kw_only=True)
class Entry:
    line: int
    typed: str  # the whole line, for messages
    text: str = ""  # what follows the name
    seat: Seat | None = None  # None on the moderator's lines, and where `problem` says why
    by_moderator: bool = False
    time: datetime | None = None
    problem: str | None = None
    dated: bool = False  # it is listed under this day or night


def read_entries(text: str, file: str, game: Game, now: datetime) -> list[Entry]:
    """The current phase's lines, oldest first. Headings such as "Night 2" let one file hold several phases."""
    lines = [without_invisible(line) for line in text.rstrip().split("\n")]
    if len(lines) > MAX_LINES:
        raise ModtoolError(f"{file} has {len(lines)} lines; the limit is {MAX_LINES}. Is it the right file?")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise ModtoolError(f"{file}, line {number}: the line is over {MAX_LINE} characters. Keep only the action.")
    rows = table_rows(lines, file, lambda line: _named_at_start(line, game) is not None)
    rows = _this_phase(list(_plain_rows(lines, game)) if rows is None else rows, file, game)
    entries = [_timed(_spoken(row, game), row.time, game, now) for row in rows]
    entries = _without_echoes([entry for entry in entries if entry.text or entry.problem], _quoted_lines(lines))
    return _oldest_first(entries)


def _quoted_lines(lines: list[str]) -> set[int]:
    quoted, depth = set(), 0
    for number, line in enumerate(lines, 1):
        tags = _QUOTE_TAG.findall(line)
        if depth or tags or line.lstrip().startswith(">"):
            quoted.add(number)
        depth = max(0, depth + tags.count("") - tags.count("/"))
    return quoted


def _without_echoes(entries: list[Entry], quoted: set[int]) -> list[Entry]:
    """A reply often quotes the order that it changes. A quoted line counts only if its sender has no other kind."""
    plain = {entry.seat.key for entry in entries if entry.seat and entry.line not in quoted}
    return [
        replace(entry, problem=f"it is quoted, and {entry.seat.name} has a line that is not")
        if entry.seat and entry.seat.key in plain and entry.line in quoted
        else entry
        for entry in entries
    ]


def _plain_rows(lines: list[str], game: Game) -> Iterator[Row]:
    phase = None
    for number, typed in enumerate(lines, 1):
        line = " ".join(", ".join(cells_of(typed)).split())
        name_end = _named_at_start(line, game)
        named = name_end is not None
        heading = _HEADING.fullmatch(line) or _HEADING_WITH_NOTE.fullmatch(line)
        # "Night 1 - Ann: protect Bob" is an action, and must not vanish as a heading.
        if not named and heading and not _names_a_player(line[heading.end(2) :], game):
            phase = int(heading[2]) if game.state.phase.startswith(heading[1].lower()) else phase
        elif named or not _TITLE.fullmatch(_MARKUP.sub("", _COMMENT.sub("", line))):
            kept = name_end or 0  # a name may look like markup or a comment
            line, time = _without_time(line[:kept] + _MARKUP.sub("", _COMMENT.sub("", "." + line[kept:])[1:]))
            yield Row(number, typed.strip(), None, line, time, phase)


def _names_a_player(text: str, game: Game) -> bool:
    return any(_named_at_start(text[word.start() :], game) for word in re.finditer(r"(?<!\w)\S", text))


def _without_time(line: str) -> tuple[str, str | None]:
    if re.match(r"[^:]{1,100}: *(?:result|tell)\b", line, re.IGNORECASE) or not CLOCK.search(line):
        return line, None  # the moderator's words to a player may well mention a time
    for pattern in _TIMES:
        if found := pattern.search(line):
            return f"{line[: found.start()].rstrip()} {line[found.end() :].lstrip()}".strip(" ,:|-–"), found[1]
    return line, None


def _this_phase(rows: list[Row], file: str, game: Game) -> list[Row]:
    state = game.state
    current = [row for row in rows if row.phase in (None, state.number)]
    other = next((row for row in rows if row.phase not in (None, state.number)), None)
    if other and not any(row.phase == state.number for row in rows):
        raise ModtoolError(
            f"{file}, line {other.line}: this is listed under {state.phase} {other.phase}, "
            f"but the game is in {state.phase} {state.number}. Give the right file, or correct its heading."
        )
    return current


def _moderator_names(game: Game) -> list[str]:
    taken = {same_name(name) for seat in game.state.seats for name in (*seat.names, *seat.aliases)}
    return [name for name in map(same_name, (*game.moderators, "mod", "moderator")) if name not in taken]


def _named_at_start(line: str, game: Game) -> int | None:
    """The length of the longest full name that the line starts with."""
    names = [name for seat in game.state.seats for name in (*seat.names, *seat.aliases)] + _moderator_names(game)
    ends = [
        len(name)
        for name in (" ".join(name.split()) for name in names)
        if line[: len(name)].casefold() == name.casefold() and not line[len(name) : len(name) + 1].isalnum()
    ]
    return max(ends, default=None)


def _split(line: str, game: Game) -> tuple[str, str]:
    """The sender as typed, and the rest. Names may hold spaces, commas and colons."""
    if _named_at_start(line, game) is None and (bullet := _BULLET.match(line)):
        line = line[bullet.end() :]
    end, mark = _named_at_start(line, game), _SEPARATOR.search(line)
    if mark and mark.start() > (end or 0):
        before = line[: mark.start()]
        match = match_name(before, game.state.seats)
        # "Ann Lee: ..." is not Ann's line if Ann Leeson plays too; "Ann swaps Bob, Cat" is.
        longer = match.rule in ("name", "word", "start")
        if longer or (end is None and (match.candidates or mark[0].strip() in ":：")):
            end = mark.start()
    if end is None:
        end = len(line.split(" ")[0])
    rest = line[end:]
    return line[:end], rest[gap.end() if (gap := _SEPARATOR.match(rest)) else 0 :].strip()


def _spoken(row: Row, game: Game) -> Entry:
    who, text = _split(row.text, game) if row.who is None else (row.who, row.text)
    entry = Entry(line=row.line, typed=row.typed, text=text, dated=row.phase is not None)
    if same_name(who) in _moderator_names(game):
        addressed = row.who is None and not re.search(rf"{re.escape(who)} ?[:：]", row.text)
        problem = f'it reads as a player\'s words to you. Start it with their name, or a ruling with "{who}:"'
        # A spreadsheet's row has commas in place of the colon.
        return replace(entry, by_moderator=True, problem=problem if addressed and ", " in row.typed else None)
    if _named_at_start(who, game) != len(who):
        who = re.sub(r" \(.*\)$", "", who)  # "Ann (cop)"
    try:
        seat = sure_seat(who, game)
    except ModtoolError as doubt:
        return replace(entry, problem=str(doubt))
    if seat.replaced and not match_name(who, [replace(seat, replaced=())]).sure:
        return replace(entry, problem=f"{who} was replaced by {seat.name}. If it should stand, put it under that name")
    return replace(entry, seat=seat)


def sure_seat(typed: str, game: Game) -> Seat:
    """Names match as in votes, but what a count would only flag is refused here."""
    if not typed.strip():
        raise ModtoolError("a name is missing")
    match = match_name(typed, game.state.seats)
    if match.seat and match.sure:
        return match.seat
    if match.seat:
        raise ModtoolError(f'"{typed}" may be {match.seat.name}, but that is a guess: write the name out')
    raise ModtoolError(match.reason + (": write the name out" if match.candidates else ""))


def _timed(entry: Entry, typed: str | None, game: Game, now: datetime) -> Entry:
    if not typed or entry.problem:
        return entry
    # A time without its day is taken to be the one near the deadline, however much later the file is read.
    deadline, rules = game.state.deadline, game.rules
    latest = min(now, deadline + timedelta(hours=12)) if deadline else now
    try:
        return replace(entry, time=parse_moment(typed, rules.zone, latest, rules.date_order, past=True))
    except ModtoolError as error:
        return replace(entry, problem=str(error).removesuffix("."))


def _oldest_first(entries: list[Entry]) -> list[Entry]:
    """A line without a time comes after every line above it."""
    keys, latest = {}, float("-inf")
    for entry in entries:
        latest = max(latest, entry.time.timestamp()) if entry.time else latest
        keys[entry.line] = (entry.time.timestamp() if entry.time else latest, entry.line)
    return sorted(entries, key=lambda entry: keys[entry.line])
