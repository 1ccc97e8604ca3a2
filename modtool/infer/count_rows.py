"""The rows of a vote count, in whatever layout: a target, perhaps a total, then the voters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from modtool.game.state import NO_LYNCH
from modtool.infer.mentions import NAME, MaskedLine, People
from modtool.settings import Rules
from modtool.votes.names import is_no_lynch

NOT_VOTING = "NOT VOTING"
MAX_ROWS = 300
_GAP = 2  # lines of other text that may stand between two rows

TITLE = re.compile(r"(?i)vote? ?count|\btally\b|\bvc\b|\bvotals?\b|\bcurrent votes\b|^\W*votes\W*$")
_NOT_VOTING = re.compile(
    r"(?i)\W{0,9}(?:\d+\W{1,4})?(?:(?:players?|people|those|currently|still) )?"
    r"(?:not? ?vot(?:ing|ed|es?)(?: yet| cast)?|non.?vot(?:ers?|ing)"
    r"|(?:yet to|did not|didn't) vote|unvoted|abstaining)\b"
)
_TITLE_FIRST = re.compile(r"(?i)[^:]{0,20}vote ?count[^:]{0,10}: ")
_NUMBERING = re.compile(r"^[^\w\0(]{0,3}\d{1,2}[.)]{1,2}(?=\s|\0)")
_MARKS = re.compile(
    r"(?i)(?<!\S):[a-z]+:|#\d+"  # smileys and post numbers
    r"|\b[LEX] ?[-–] ?\d+|\b[LE]\d\b|\b\d+ (?:more )?(?:to|from|until) \w+|(?<=\d) ?(?:/|of) ?\d+"  # votes to go
    r"|\bv/?la\b|\bmay claim\b|\bcounts \d+"
)
_REMARK = re.compile(r"\0 ?\([^()\0,]{1,40}\)")  # after a voter: (replacing out)
_PIECE = re.compile(r"\0|[^\0,;:()\[\]{}<>|&*~!•·=–—→←]+")
_DASH = re.compile(r"(?<!\w)-+|-+(?!\w)|(?<=\d)-(?=\D)|\band\b")
_FILLER = re.compile(
    r"(?i)(?<!\S)(?:\d+|x\d|votes?|voted|by|posts?|none|n/a"
    r"|(?<!no )(?:lynch|elim|eliminat|execut|exil|hammer)(?:e|ed)?)[.!]*(?!\S)"
)
_NOBODY = re.compile(r"(?i)no.?(?:one|body)|every.*|all|the rest")
_NUMBER = re.compile(r"(?<![\w.])\d{1,2}(?![\w.])")
_GLUE = r"[^\w\0]{0,9}"
_VOTER_FIRST = re.compile(rf"(?i){_GLUE}\0{_GLUE}(?:votes|is voting|voting)(?: for)? (?:\0|no \w+)[^a-z\0]*")
_ARROW = re.compile(r"(?<![-=–—])[-=–—]{1,4}>+|[→⇒➔➜➡⟶]| >+ ")
_IDLE = re.compile(r"(?i)no.?(?:one|body)|unvoted?|not voting|no")
_GOES_ON_IN_PROSE = re.compile(" [a-z]+ [a-z]| [a-z]+[.!]")
_WORD_BESIDE_NAME = re.compile(r"\0 +'?[^\W\d_]|[^\W\d_] +\0")
_LIST_OF_NAMES = re.compile(rf"{_GLUE}(?:\0 ?|[A-Za-z ]+),")


@dataclass(frozen=True)
class RowName:
    """One name in a row. `key` is None until it is known who `typed` means."""

    typed: str
    key: str | None = None


_NO_TARGET = RowName("", NOT_VOTING)


@dataclass
class PostedRow:
    target: RowName
    total: int | None
    voters: list[RowName]
    lines: list[int] = field(default_factory=list)
    open_ended: bool = False  # its voters may follow on lines of their own
    voter_first: bool = False  # other lines may add to the same wagon

    @property
    def wants_more(self) -> bool:
        return self.open_ended and (self.total is None or len(self.voters) < self.total)


def blocks_of_rows(lines: Sequence[str], people: People, rules: Rules) -> Iterator[list[PostedRow]]:
    """Each stretch of lines that could be one count."""
    rows: list[PostedRow] = []
    to_targets = _arrows_point_to_targets(lines, people)
    for index, line in enumerate(lines):
        row = _arrow_row(line, people, rules) if to_targets and _ARROW.search(line) else _row(line, people, rules)
        last = rows[-1] if rows else None
        if last and last.wants_more and last.lines[-1] == index - 1 and (more := _names_alone(line, people, last)):
            last.voters += more
            last.lines.append(index)
        elif row:
            row.lines.append(index)
            if last and (index - last.lines[-1] > _GAP + 1 or _begins_another(row, rows)):
                yield _as_wagons(rows)
                rows = []
            rows.append(row)
    if rows:
        yield _as_wagons(rows)


def _as_wagons(rows: list[PostedRow]) -> list[PostedRow]:
    wagons: dict[RowName | int, PostedRow] = {}
    for index, row in enumerate(rows):
        wagon = wagons.setdefault(row.target if row.voter_first else index, row)
        if wagon is not row:
            wagon.voters += row.voters
            wagon.lines += row.lines
    return list(wagons.values())


def _sides(line: str, people: People) -> list[list[RowName]]:
    """The names between one arrow and the next."""
    sides = map(people.mask, _ARROW.split(line))
    return [_entries(_MARKS.sub("()", _REMARK.sub(NAME, side.text)), side.names) for side in sides]


def _arrows_point_to_targets(lines: Sequence[str], people: People) -> bool:
    """Whether rows read as "Ann -> Bob" does, and none as "Bob (1) -> Ann" or "Bob -> Ann, Cat"."""
    for line in filter(_ARROW.search, lines):
        first, second, *_ = _sides(line, people)
        head = people.mask(_ARROW.split(line)[0]).text
        if first and (sum(bool(entry.key) for entry in second) > 1 or _total(_NUMBERING.sub("", head)) is not None):
            return False
    return True


def _arrow_row(line: str, people: People, rules: Rules) -> PostedRow | None:
    """Reads a row of arrows. In "Ann -> Bob -> Cat", Ann has moved her vote to Cat."""
    voters, *_, last = _sides(line, people)
    if not voters or _NOT_VOTING.match(line):
        return _row(line, people, rules)
    if _is_sentence(_ARROW.sub(";", people.mask(line).text), [*voters, *last]):
        return None
    target = last[0] if last else _NO_TARGET
    if not target.key and _IDLE.fullmatch(target.typed):
        target = _NO_TARGET
    elif not target.key and is_no_lynch(target.typed, rules):
        target = RowName(NO_LYNCH, NO_LYNCH)
    return PostedRow(target, None, voters, voter_first=True)


def _begins_another(row: PostedRow, rows: list[PostedRow]) -> bool:
    if len(rows) >= MAX_ROWS:
        return True
    if row.voter_first and rows[-1].voter_first:
        return any(voter in earlier.voters for earlier in rows for voter in row.voters)
    if rows[-1].target.key == NOT_VOTING and (not row.voters or any(earlier.voters for earlier in rows[:-1])):
        return row.target.key != NO_LYNCH
    follows_a_gap = rows[-1].lines[-1] < row.lines[0] - 1
    return follows_a_gap and any(row.target.key and row.target.key == earlier.target.key for earlier in rows)


def _not_voting_row(heading: str, rest: MaskedLine) -> PostedRow | None:
    if _GOES_ON_IN_PROSE.match(rest.text):
        return None  # "No votes have changed."
    text = _MARKS.sub(",", _REMARK.sub(NAME, rest.text))
    total = _total(heading + text.partition(NAME)[0])
    voters = [
        name for name in _entries(text, rest.names) if name.key or not (total == 0 or _NOBODY.fullmatch(name.typed))
    ]
    return PostedRow(_NO_TARGET, total, voters, open_ended=bool(total) or not voters)


def _row(line: str, people: People, rules: Rules) -> PostedRow | None:
    if heading := _NOT_VOTING.match(line):
        return _not_voting_row(heading[0], people.mask(line[heading.end() :]))
    if title := _TITLE_FIRST.match(line):
        line = line[title.end() :]
    masked = people.mask(line)
    text = _MARKS.sub("()", _NUMBERING.sub("", masked.text))
    head, name, rest_of_row = text.partition(NAME)
    if is_no_lynch(head, rules):
        head += ":"  # a table's cells have only a space between them
    text = head + name + _REMARK.sub(NAME, rest_of_row)
    if _VOTER_FIRST.fullmatch(text):
        voter, target = (*masked.names, NO_LYNCH)[:2]
        return PostedRow(RowName(target, target), None, [RowName(voter, voter)], voter_first=True)
    entries = _entries(text, masked.names)
    is_title = TITLE.search(text.partition(NAME)[0])
    if not entries or is_title or _is_sentence(text, entries) or _LIST_OF_NAMES.match(text):
        return None
    first, *voters = entries
    if not first.key and is_no_lynch(first.typed, rules):
        first = RowName(first.typed, NO_LYNCH)
    total = _total(NAME.join(text.split(NAME)[: 1 + (first.key in masked.names)]))
    return PostedRow(first, total, voters, open_ended=not voters and (bool(total) or text.endswith(":")))


def _names_alone(line: str, people: People, row: PostedRow) -> list[RowName]:
    masked = people.mask(line)
    text = _MARKS.sub("()", masked.text)
    entries = _entries(text, masked.names)
    numbered = "()" in text or _total(text) is not None
    heads_a_row = ":" in text or " - " in text or (numbered and (row.total is None or not row.target.key))
    wordy = _is_sentence(text, entries) or any(not entry.key and entry.typed.count(" ") > 1 for entry in entries)
    if heads_a_row or wordy or _NOT_VOTING.match(line):
        return []
    return entries if masked.names or (row.total and not numbered) else []


def _entries(text: str, names: Sequence[str]) -> list[RowName]:
    keys, entries = iter(names), []
    for piece in _PIECE.findall(_DASH.sub(";", text)):
        if piece == NAME:
            key = next(keys)
            entries.append(RowName(key, key))
            continue
        typed = _FILLER.sub("", piece).strip(" .!?\"'+/")
        if any(map(str.isalpha, typed)):
            entries.append(RowName(typed))
    return entries


def _is_sentence(text: str, entries: Sequence[RowName]) -> bool:
    """Whether the words run on from a name, or are too many to be one."""
    plain = _DASH.sub(";", _FILLER.sub("", text.replace(NAME, f" {NAME} ")))
    too_long = any(not entry.key and entry.typed.count(" ") > 3 for entry in entries)
    return too_long or bool(_WORD_BESIDE_NAME.search(plain))


def _total(text: str) -> int | None:
    found = _NUMBER.search(text)
    return int(found[0]) if found else None
