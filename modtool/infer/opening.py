"""The list of players in the opening posts. It is edited as a game goes on, so it may tell of any moment."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from modtool.game.reader import MAX_PLAYERS, name_problem
from modtool.game.state import same_name
from modtool.infer.mentions import MAX_LINE, NAME, People
from modtool.markup import Line, styled_lines
from modtool.posts import Post

FEWEST_PLAYERS = 3

_HEADING = re.compile(
    r"(?i)\W{0,9}(?:spoiler\W+)?(?:(?:meet|the|list of|current|our|those|found|confirmed) ){0,2}"
    r"(?:(?:living|alive|remaining|dead|original) players?|players? ?list|players|roster|participants|cast|sign.?ups?"
    r"|signed up|(?:still )?alive|living|dead|graveyard)(?: (?:alive|list|remaining|are))?[\W\d]{0,12}?(?::|$)"
)
_OTHER_HEADING = re.compile(
    r"(?i)\W*(?:spoiler\W+)?(?:(?:the|game|general) )?(?:rules?|set.?up|roles?|replacements?|reserves?|subs|backups?"
    r"|spectators?|events?|deadline|links|(?:co.?)?(?:mod|moderator|host)s?)\b[^:]{0,20}(?::|$)"
)
_BULLET = re.compile(r"^(?:#?\d{1,3} ?[.):-]+ ?|\d{1,3} |[-*•·>]+ ?)@?|^@")
_REMARK = re.compile(
    r"(?i)^[=:(]|^(?:an?|and) |\b(?:lynched|killed|died|eliminated|survived|alive|dead|prods?|prodded|confirmed"
    r"|townie|goon|indicates|players?|(?:day|night) \d+)\b"
)
_AFTER_NAME = re.compile(r"\s*(?:[,(*]| [-–—] |: | \[| replac).*")


@dataclass(frozen=True)
class Listed:
    """One line of the list: a seat."""

    name: str
    authors: tuple[str, ...]  # everyone on the line who has posted; more than one means a replacement


def listed_seats(opening: Sequence[Post], authors: People) -> list[Listed]:
    """The first list that has a heading or is made of people who post. A list of the dead adds to one of the living."""
    seats: list[Listed] = []
    for post in opening:
        for headed, block in _blocks(styled_lines(post.html), authors):
            known = sum(bool(seat.authors) for seat in block)
            if not headed and (known < FEWEST_PLAYERS or known * 2 < len(block)):
                continue
            seen = {same_name(name) for seat in seats for name in (seat.name, *seat.authors)}
            fresh = [s for s in block if seen.isdisjoint(map(same_name, (s.name, *s.authors)))]
            seats += {same_name(seat.name): seat for seat in fresh}.values()
        if len(seats) >= FEWEST_PLAYERS:
            break
    return seats[: MAX_PLAYERS + 1]


def _blocks(lines: Sequence[Line], authors: People) -> Iterator[tuple[bool, list[Listed]]]:
    headed, block = False, list[Listed]()
    for line in lines:
        text = line.text[:MAX_LINE]
        if heading := _HEADING.match(text):
            yield headed, block
            rest = re.split(r",| and ", text[heading.end() :])
            headed, block = True, [seat for item in rest if (seat := _seat(item.strip(" ."), item, authors))]
        elif not _OTHER_HEADING.match(text) and (found := _seats(line, authors)):
            block += found
        elif block or not re.fullmatch(r"(?i)\W*(?:spoiler|show)?\W*", text):
            yield headed, block
            headed, block = False, []
    yield headed, block


def _seats(line: Line, authors: People) -> list[Listed]:
    text = line.text[:MAX_LINE]
    items = [item.strip(" .") for item in text.split(",")]
    if len(items) > FEWEST_PLAYERS and all(item.count(" ") < 3 for item in items) and "(" not in text:
        return [seat for item in items if (seat := _seat(item, item, authors))]
    standing = "".join(run.text for run in line.runs if not run.style.struck)[:MAX_LINE].strip()
    seat = _seat(standing if any(map(str.isalpha, standing)) else text, text, authors)
    return [seat] if seat else []


def _seat(standing: str, whole: str, authors: People) -> Listed | None:
    name = _AFTER_NAME.sub("", _BULLET.sub("", standing.strip())).strip()
    masked = authors.mask(_BULLET.sub("", whole.strip()))
    starts_with_author = re.match(rf"[^\w{NAME}]*{NAME}(?!'| [a-z]+ [a-z]+ [a-z])", masked.text)
    looks_like_name = name.count(" ") < 4 and len(name) <= 30 and not name.endswith((":", "!", "?"))
    if not starts_with_author and ((name.endswith(".") and " " in name) or _REMARK.search(name)):
        return None
    if starts_with_author or (looks_like_name and any(map(str.isalnum, name)) and not name_problem(name)):
        return Listed(masked.names[0] if starts_with_author else name, tuple(dict.fromkeys(masked.names)))
    return None
