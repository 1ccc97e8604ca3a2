"""A file pasted together from PMs, or saved from a spreadsheet -> who said what, and when. Verbs mean nothing here."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from hashlib import sha256

from modtool.errors import FileProblems, ModtoolError, Problem
from modtool.files import without_invisible
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.submissions.filed_messages import from_export, from_pasted
from modtool.submissions.messages import unmarked
from modtool.submissions.pasted import FiledMessage, pasted_messages
from modtool.submissions.phpbb_export import export_start, exported_messages, refuse_if_resaved
from modtool.submissions.quoted_text import quoted_part
from modtool.submissions.sent_times import date_order_of, sent_time, split_time
from modtool.submissions.sheets import TypedLine, cells_of, sheet_lines, with_whole_cells
from modtool.submissions.submission import Origin, Submission, identified, moderator_names, oldest_first
from modtool.votes.names import match_in

MAX_LINES = 2_000
MAX_LINE = 1_000
MAX_MESSAGES = 1_000

_BULLET = re.compile(r"(?:[-*+>•–—]|\d{1,3}[.)]) +|@")
_COMMENT = re.compile(r"(?:^|\s)(?:#(?![\d#])|//).*|^#.*")
# "Ann: #vote Bob" is a command, and no comment.
_COMMAND_SIGN = re.compile(r"^((?:[^#/: ]{0,40}[:,])? ?)(?:#+|//)(?=[^\W\d])")
_STAND_IN = '""'
_HEADING = re.compile(r"\W*(?:(?:actions|votes|ballots)\W+(?:for )?)?(night|day|n|d) ?(\d{1,4})\W*(?:\w+s\W*)?", re.I)
_HEADING_WITH_NOTE = re.compile(r"\W*(night|day) ?(\d{1,4})(?: \w+s)? ?(?:[(\[]|[-–—,] ).{0,60}", re.I)
_QUOTE_TAG = re.compile(r"\[(/?)quote\b", re.I)
_TITLE = re.compile(r"\W*(?:(?:night )?actions|votes|ballots|sep=.?)?\W*", re.IGNORECASE)
_SEPARATOR = re.compile(r"\s*(?:[:：,;|]|\s[-–—]\s|-?[>→])\s*")


def read_submissions(text: str, file: str, game: Game, now: datetime) -> list[Submission]:
    """The current phase's lines, oldest first. Headings such as "Night 2" let one file hold several phases.

    Whole messages, pasted with their headers or exported, may follow the lines.
    """
    start = export_start(text)
    lines, pasted = _lines_and_pasted(text[:start], file, game)
    if pasted and start is not None:  # what looks like an export is a part of somebody's message
        lines, pasted = _lines_and_pasted(text, file, game)
    if start is None:
        refuse_if_resaved(lines[0] if lines else "", file, lambda cell: _name_length(cell, game) > 0)
    typed = _typed_submissions(lines, file, game, now)
    filed = pasted if pasted or start is None else exported_messages(text, start, file)
    if len(filed) > MAX_MESSAGES:
        raise ModtoolError(f"{file} has {len(filed)} messages; the limit is {MAX_MESSAGES}. Keep only the recent ones.")
    messages = from_pasted(pasted, typed, game, now) if pasted else from_export(filed, game, now)
    return oldest_first([*typed, *messages])


def _lines_and_pasted(text: str, file: str, game: Game) -> tuple[list[str], list[FiledMessage]]:
    """The lines above the first pasted message, and the messages."""
    lines = [without_invisible(line) for line in text.rstrip().split("\n")]
    if len(lines) > MAX_LINES:
        raise ModtoolError(f"{file} has {len(lines)} lines; the limit is {MAX_LINES}. Is it the right file?")

    def is_member(line: str) -> bool:
        return 0 < _name_length(line, game) == len(line)

    pasted = pasted_messages(lines, is_member)
    rows = with_whole_cells(lines)
    if pasted and rows[: pasted[0].line] != lines[: pasted[0].line]:  # a sheet stands above, and a cell is no header
        pasted = pasted_messages(rows, is_member)
    return lines[: pasted[0].line - 1] if pasted else lines, pasted


def _typed_submissions(lines: list[str], file: str, game: Game, now: datetime) -> list[Submission]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise ModtoolError(f"{file}, line {number}: the line is over {MAX_LINE} characters. Keep only the action.")
    rows = sheet_lines(lines, file, lambda line: _name_length(line, game) > 0)
    if rows is None:
        rows = list(_plain_lines(with_whole_cells(lines), game))
    date_order = date_order_of([row.time for row in rows], game)
    submissions, problems = [], []
    for row, submission in _spoken(_this_phase(rows, file, game), game):
        try:
            time = sent_time(row.time, date_order, game, now) if row.time and not submission.problem else None
            submissions.append(replace(submission, time=time))
        except ModtoolError as error:
            problems.append(Problem(file, row.number, error.message))
    if problems:
        raise FileProblems(problems)
    return list(_without_echoes(submissions, _quoted_lines(lines)))


def _quoted_lines(lines: list[str]) -> set[int]:
    quoted, depth = set(), 0
    for number, line in enumerate(lines, 1):
        tags = _QUOTE_TAG.findall(line)
        if depth or tags or line.lstrip().startswith(">"):
            quoted.add(number)
        depth = max(0, depth + tags.count("") - tags.count("/"))
    return quoted


def _without_echoes(submissions: list[Submission], quoted: set[int]) -> Iterator[Submission]:
    """Refuses a quoted line whose sender has an unquoted one, since a reply often quotes the order that it changes."""
    unquoted = {submission.seat for submission in submissions if submission.origin.number not in quoted}
    for submission in submissions:
        if submission.seat and submission.seat in unquoted and submission.origin.number in quoted:
            yield replace(submission, problem=f"it is quoted, and {submission.seat.name} has a line that is not")
        else:
            yield submission


def _plain_lines(lines: list[str], game: Game) -> Iterator[TypedLine]:
    phase = None
    for number, typed in enumerate(lines, 1):
        line = " ".join(", ".join(cells_of(typed)).split())
        name_end = _name_length(line, game)
        heading = _HEADING.fullmatch(line) or _HEADING_WITH_NOTE.fullmatch(line)
        # "Night 1 - Ann: protect Bob" is an action, and must not vanish as a heading.
        if not name_end and heading and not _names_a_player(line[heading.end(2) :], game):
            phase = int(heading[2]) if game.state.phase.startswith(heading[1].lower()) else phase
        elif name_end or not _TITLE.fullmatch(unmarked(_COMMENT.sub("", line))):
            text, time = _text_and_time(line[:name_end], line[name_end:], game)
            yield TypedLine(number, typed.strip(), text, time=time, phase=phase)


def _text_and_time(name: str, rest: str, game: Game) -> tuple[str, str]:
    """Splits a line from its time. No part of a text in quotation marks passes for a comment or a time."""
    letter = quoted_part(rest)
    rest = rest.replace(letter, _STAND_IN, 1) if letter else rest
    rest = rest if not name and rest.startswith("#") else _COMMAND_SIGN.sub(r"\1", rest)
    # A name may look like markup or a comment. The dot stands in for it.
    rest = _without_comment("." + rest, game)[1:]
    text, time = split_time(name + unmarked(rest))
    return text.replace(_STAND_IN, letter, 1) if letter else text, time


def _without_comment(text: str, game: Game) -> str:
    """Cuts off a comment. A sign within a player's name, as in "Fan #one", begins none."""
    masked = text
    for name in (name for name in game.state.names if "#" in name or "//" in name):
        masked = re.sub(rf"{re.escape(name)}(?!\w)", "x" * len(name), masked, flags=re.IGNORECASE)
    comment = _COMMENT.search(masked)
    return text[: comment.start()] if comment else text


def _names_a_player(text: str, game: Game) -> bool:
    return any(_name_length(text[word.start() :], game) for word in re.finditer(r"(?<!\w)\S", text))


def _this_phase(rows: list[TypedLine], file: str, game: Game) -> list[TypedLine]:
    state = game.state
    listed = [row for row in rows if row.phase is not None]
    if listed and not any(row.phase == state.number for row in listed):
        raise ModtoolError(
            f"{file}, line {listed[0].number}: this is listed under {state.phase} {listed[0].phase}, "
            f"but the game is in {state.phase} {state.number}. Give the right file, or correct its heading."
        )
    return [row for row in rows if row.phase in (None, state.number)]


def _name_length(line: str, game: Game) -> int:
    """The length of the longest full name that the line starts with, or 0."""
    by_length = _names_by_length((*game.state.names, *moderator_names(game)))
    lengths = [length for length, names in by_length.items() if line[:length].casefold() in names]
    return max((length for length in lengths if not line[length : length + 1].isalnum()), default=0)


@lru_cache(maxsize=8)
def _names_by_length(names: tuple[str, ...]) -> dict[int, set[str]]:
    found: dict[int, set[str]] = {}
    for name in names:
        found.setdefault(len(name), set()).add(name.casefold())
    return found


def _split(line: str, game: Game) -> tuple[str, str]:
    """The sender as typed, and the rest. Names may hold spaces, commas and colons."""
    if not _name_length(line, game) and (bullet := _BULLET.match(line)):
        line = line[bullet.end() :]
    end = _name_length(line, game)
    mark = _SEPARATOR.search(line)
    if mark and mark.start() > end:
        match = match_in(game, line[: mark.start()])
        # "Ann Lee: ..." is not Ann's line if Ann Leeson plays too; "Ann swaps Bob, Cat" is.
        longer = match.rule in ("name", "word", "start")
        if longer or (not end and (match.candidates or mark[0].strip() in ":：")):
            end = mark.start()
    end = end or len(line.split(" ")[0])
    gap = _SEPARATOR.match(line, end)
    return line[:end], line[gap.end() if gap else end :].strip()


def _spoken(rows: list[TypedLine], game: Game) -> Iterator[tuple[TypedLine, Submission]]:
    """Each row that says something. An id rests on the row's words, so it outlasts lines added above it."""
    repeats: Counter[str] = Counter()
    for row in rows:
        sender, text = _split(row.text, game) if row.sender is None else (row.sender, row.text)
        digest = sha256(f"{sender}\n{row.time}\n{text}".encode()).hexdigest()[:16]
        repeats[digest] += 1
        submission = Submission(
            id=f"{digest}-{repeats[digest]}",
            sender=sender,
            time=None,
            text=text,
            origin=Origin(row.number, row.typed),
            names_phase=row.phase is not None,
            problem=_if_addressed(row, sender, game),
        )
        submission = identified(submission, game)
        if submission.text or submission.problem:
            yield row, submission


def _if_addressed(row: TypedLine, sender: str, game: Game) -> str | None:
    """Why a line such as "Mod, kill Cat" is no ruling. A spreadsheet's row has no space after its commas."""
    has_colon = re.search(rf"{re.escape(sender)} ?[:：]", row.text)
    if same_name(sender) in moderator_names(game) and row.sender is None and not has_colon and ", " in row.typed:
        return f'it reads as a player\'s words to you. Start it with their name, or a ruling with "{sender}:"'
    return None
