"""The list of players in the opening posts. It is edited as a game goes on, so it may tell of any moment."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from modtool.day.announcements import MAX_LINE
from modtool.game.reader import MAX_PLAYERS, name_problem
from modtool.game.state import same_name
from modtool.infer.mentions import NAME, People
from modtool.markup import Line, styled_lines
from modtool.posts import Post

FEWEST_PLAYERS = 3
_LONG_LIST = 7  # short numbered lines: too many to be anything but names

_HEADING = re.compile(
    r"(?i)\W{0,9}(?:spoiler\W+)?(?:\w+ ){0,3}?(?:(?P<part>alive|living|remaining|surviv\w+|dead|deceased|graveyard)"
    r"(?: players?)?|players? ?list|players|roster|participants|cast|sign.?ups?|signed up|playing|line.?up)"
    r"(?: (?:alive|list|remaining|are))?[^a-z:]{0,12}(?::|$)"
)
_OTHER_HEADING = re.compile(
    r"(?i)\W*(?:\w+\W{1,2}){0,2}?(?:rules?|set.?up|roles?|replacements?|reserves?|subs|backups?|spectators?|events?"
    r"|deadline|links|history|key|modkilled|vote ?counts?|(?:co.?)?(?:mod|moderator|host)s?)\b[^:]{0,20}(?::|$)"
)
_FURNITURE = re.compile(r"(?i)\W*(?:spoiler|show)?\W*")
_BULLET = re.compile(r"^(?:#?\d{1,3} ?[.):-]+ ?|\d{1,3} |[-*•·>~]+ ?)@?|^@")
_FIRST_ITEM = re.compile(r"#?0?1\b")
_REMARK = re.compile(
    r"(?i)^[=:(\[]/?(?!\w+\]\w)|^(?:an?|and) |^(?:none|nobody|n/a|open|empty|tb[ad])$|\b(?:lynched|killed|died"
    r"|eliminated|survived|prods?|prodded|confirmed|townies?|goon|indicates|spoiler|(?:day|night) \d+)\b"
)
_PRONOUNS_OR_ZONE = r"(?i:(?:he|she|they|it|any|xe|ze) ?/ ?\w+|(?:gmt|utc)(?: ?[+-] ?\d|\b))"
_BEFORE_NAME = re.compile(rf"^(?:[\[(](?:{_PRONOUNS_OR_ZONE}|any\b|\w+/\w)[^\])]{{0,20}}[\])] ?@?){{1,3}}+(?=\w)")
_AFTER_NAME = re.compile(rf"\s*(?:[,(*]| [-–—=|/] |- | \+|:\s|:\w+:| \[| replac| {_PRONOUNS_OR_ZONE}).*")
_CELL = re.compile(r"(?i)<t[dh]\b[^<>]*+>")
_NAME_COLUMN = re.compile(r"(?i)(?:player|user|forum)? ?(?:names?)?s?")
_BETWEEN_NAMES = re.compile(r"[,;|]| and | (?=@)")
_NAME_FIRST = re.compile(rf"[^\w{NAME}]*{NAME}(?!'| [a-z]+ [a-z]+ [a-z])")  # but not as the start of a sentence
_DEAD = re.compile(r"(?i)\b(?:dead|deceased|graveyard|lynched|killed|eliminated)\b")


@dataclass(frozen=True)
class ListedSeat:
    """One line of the list: a seat."""

    name: str
    authors: tuple[str, ...]  # everyone on the line who has posted; more than one means a replacement
    shape: tuple[object, ...] = field(default=(), compare=False)  # how the line is set out
    dead: bool = False  # by now, which may be long after the day that is counted


@dataclass
class _Block:
    heading: re.Match[str] | None = None
    seats: list[ListedSeat] = field(default_factory=list)
    column: int | None = None  # of the names, in a table with a row of titles

    @property
    def has_authors(self) -> bool:
        return any(seat.authors for seat in self.seats)

    @property
    def is_list(self) -> bool:
        known = sum(bool(seat.authors) for seat in self.seats)
        numbered = sum(bool(seat.shape[0]) for seat in self.seats)
        unheaded = (known >= FEWEST_PLAYERS and known * 2 >= len(self.seats)) or numbered >= _LONG_LIST
        return bool(self.seats) and (self.heading is not None or unheaded)

    def alike(self) -> list[ListedSeat]:
        """The seats without the lines that are set out unlike the names and are no author's: headings and remarks."""
        shapes = Counter(seat.shape for seat in self.seats if seat.authors) or Counter(s.shape for s in self.seats)
        usual = shapes.most_common(1)[0][0]
        bulleted = [seat for seat in self.seats if seat.shape[0]]
        return bulleted if usual[0] else [s for s in self.seats if s.authors or s.shape == usual or " " not in s.name]


def listed_seats(opening: Sequence[Post], authors: People) -> list[ListedSeat]:
    """The first list that has a heading or is made of people who post. A list of the dead adds to one of the living."""
    seats: dict[str, ListedSeat] = {}
    seen: set[str] = set()
    for post in opening:
        blocks = [block for block in _blocks(_lines(post), authors) if block.is_list]
        # Short numbered lines that name no author may be rules, so any other list comes first.
        for block in [block for block in blocks if block.heading or block.has_authors] or blocks:
            of_the_dead = bool(block.heading and _DEAD.search(block.heading["part"] or ""))
            for seat in block.alike():
                names = set(map(same_name, (seat.name, *seat.authors)))
                if seen.isdisjoint(names):
                    seats[seat.name] = replace(seat, dead=seat.dead or of_the_dead)
                    seen |= names
            if len(seats) >= FEWEST_PLAYERS and block.heading and not block.heading["part"]:
                break
        if len(seats) >= FEWEST_PLAYERS:
            return list(seats.values())[: MAX_PLAYERS + 1]
    return []


def _lines(post: Post) -> Sequence[Line]:
    """The post's lines, with a bar before each cell of a table, as people draw one in plain text."""
    return styled_lines(_CELL.sub(r"\g<0>| ", post.html))


def _cells(text: str) -> list[str]:
    return [cell.strip() for cell in text.removeprefix("|").split("|")]


def _name_column(text: str) -> int | None:
    cells = _cells(text) if "|" in text else []
    return next((place for place, cell in enumerate(cells) if len(cell) > 3 and _NAME_COLUMN.fullmatch(cell)), None)


def _table_row(text: str, column: int | None, authors: People) -> list[ListedSeat]:
    cells = _cells(text)
    named = [cell for cell in cells[column or 0 :] if any(map(str.isalpha, cell))]
    # With no titles, a table may be only a way to set names side by side.
    if column is None and sum(_starts_with_author(cell, authors) for cell in named) > 1:
        return _side_by_side(",".join(named), authors)
    seat = _seat(named[0], named[0], authors, (False,)) if named else None
    return [replace(seat, dead=any(map(_DEAD.match, named[1:])))] if seat else []


def _blocks(lines: Sequence[Line], authors: People) -> Iterator[_Block]:
    block = _Block()
    for line in lines:
        text = line.text[:MAX_LINE]
        by_author = bool(_BULLET.match(text) or _starts_with_author(text, authors))
        if not by_author and (column := _name_column(text)) is not None:
            yield block
            block = _Block(_HEADING.match("Players"), column=column)
        elif not by_author and (heading := _HEADING.match(text)):
            yield block
            block = _Block(heading, _side_by_side(text[heading.end() :].lstrip("| "), authors))
        elif _FIRST_ITEM.match(text) and len(block.seats) >= FEWEST_PLAYERS and _follows_a_title(block):
            yield block
            block = _Block(seats=_seats(line, authors))
        elif found := _seats_in_block(line, block, by_author, authors):
            block.seats += found
        elif block.seats or not _FURNITURE.fullmatch(text):
            yield block
            block = _Block()
    yield block


def _follows_a_title(block: _Block) -> bool:
    """Whether a numbered list has ended in a line with no number."""
    return bool(block.seats[-2].shape[0] and not block.seats[-1].shape[0])


def _seats_in_block(line: Line, block: _Block, by_author: bool, authors: People) -> list[ListedSeat]:
    """The seats on a line, which is read as a table's row and, failing that, as an item of a list."""
    text = line.text[:MAX_LINE]
    other_heading = _OTHER_HEADING.match(text)
    is_a_row = "|" in text if block.column is not None else text.startswith("|") and not other_heading
    if is_a_row and (seats := _table_row(text, block.column, authors)):
        return seats
    return _seats(line, authors) if by_author or not other_heading else []


def _side_by_side(text: str, authors: People) -> list[ListedSeat]:
    items = (item.strip(" .") for item in _BETWEEN_NAMES.split(text))
    return list(filter(None, (_seat(item, item, authors, (False,)) for item in items)))


def _seats(line: Line, authors: People) -> list[ListedSeat]:
    text = line.text[:MAX_LINE]
    items = re.split(",| (?=@)" if text.startswith("@") else ",", text)
    if len(items) > FEWEST_PLAYERS and all(len(item.split()) < 5 for item in items) and not _REMARK.search(text):
        return _side_by_side(text, authors)
    # A leaver's name is often struck through, with no space before the substitute's.
    whole = " ".join("".join(run.text for run in runs) for _, runs in groupby(line.runs, lambda r: r.style.struck))
    standing = "".join(run.text for run in line.runs if not run.style.struck)[:MAX_LINE]
    style = line.runs[0].style
    shape = (bool(_BULLET.match(text)), style.heading, style.spoiler, style.colour, style.bold)
    seat = _seat(standing if any(map(str.isalpha, standing)) else text, whole[:MAX_LINE], authors, shape)
    return [seat] if seat else []


def _starts_with_author(text: str, authors: People) -> bool:
    return bool(_NAME_FIRST.match(authors.mask(text).text))


def _without_prefix(text: str, authors: People) -> str:
    text = _BULLET.sub("", text.strip())
    return text if _starts_with_author(text, authors) else _BEFORE_NAME.sub("", text)


def _seat(standing: str, whole: str, authors: People, shape: tuple[object, ...]) -> ListedSeat | None:
    whole = _without_prefix(whole, authors)
    names = tuple(dict.fromkeys(authors.mask(whole).names))
    if _starts_with_author(whole, authors):
        return ListedSeat(names[0], names, shape)
    name = _AFTER_NAME.sub("", _without_prefix(standing, authors)).strip()
    sentence = name.count(" ") > 3 or name.endswith((":", "!", "?")) or (name.endswith(".") and " " in name)
    if sentence or _REMARK.search(name) or not any(map(str.isalpha, name)) or name_problem(name):
        return None
    return ListedSeat(name, names, shape)
