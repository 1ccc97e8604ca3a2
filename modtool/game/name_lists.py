"""Several names or words as people type them into one box: on lines, or with commas or the like between them."""

import re
from collections.abc import Iterable, Iterator

from modtool.errors import ModtoolError
from modtool.game.state import same_name

_MARKS = ",;\t，；、"
_PLAIN_GAP = re.compile(rf"\s*[{_MARKS}][\s{_MARKS}]*(?:(?:and|&) )?")
_QUOTED = re.compile(rf'(?:^|{_PLAIN_GAP.pattern})["“]([^"“”]+)["”](?=\s*(?:[{_MARKS}]|$))')
# Names often hold these. So the first divides only beside a known name, and the second only between two.
_WEAK_GAP = re.compile(r"\s+(?:and|[&/|+])\s+")
_ANY_GAP = re.compile(rf"{_PLAIN_GAP.pattern}|{_WEAK_GAP.pattern}|[\s&/|+]+")
_DECORATION = re.compile(r"^(?:\d{1,3}[.)]\s+|[-*•]\s+|@)|\.$")
_MOST_PARTS = 8  # of one name


def may_be_several(text: str) -> bool:
    """Whether the text has a comma or the like."""
    return bool(_PLAIN_GAP.search(text))


def names_in(lines: Iterable[str], known: Iterable[str]) -> list[str]:
    """The names of people. One that is `known` or in quotation marks stays whole, whatever it holds.

    Raises for two unknown halves, as in "Smith, John", since only the moderator can tell what they are.
    """
    keys = set(map(same_name, known))
    names = []
    for line in lines:
        found = _items(line, keys)
        if len(found) == 2 and keys.isdisjoint(map(same_name, found)) and not _QUOTED.search(line):
            advice = "Put each name on a line of its own, and one that has a comma in quotation marks."
            raise ModtoolError(f'Is "{line.strip()[:100]}" one name or two? {advice}')
        names += found
    return names


def words_in(lines: Iterable[str], known: Iterable[str] = ()) -> list[str]:
    """As `names_in`, for nicknames and keywords, where a comma nearly always divides."""
    keys = set(map(same_name, known))
    return [word for line in lines for word in _items(line, keys)]


def pairs_in(lines: Iterable[str]) -> list[str]:
    """Finds entries such as "Ann: 2" or "mafia: https://...". A name or an address may hold a comma of its own."""
    pair = re.compile(rf"\s*(.+?:.+?)(?:(?:[{_MARKS}]\s+|(?<=: \d)[{_MARKS}])(?=.+:)|[\s{_MARKS}]*$)")
    return [entry for line in lines for entry in pair.findall(line) or [line]]


def _items(line: str, keys: set[str]) -> list[str]:
    if same_name(line) in keys:
        return [line.strip()]
    if keys.issuperset(map(same_name, names := list(_pieces(line, _ANY_GAP, keys)))):
        return names
    items = []
    for place, part in enumerate(_QUOTED.split(line.strip())):
        if place % 2:
            items.append(part.strip())
        else:
            items += [name for piece in _pieces(part, _PLAIN_GAP, keys) for name in _known_parts(piece, keys)]
    return items


def _known_parts(piece: str, keys: set[str]) -> list[str]:
    for gap, is_enough in ((_ANY_GAP, all), (_WEAK_GAP, any)):
        parts = list(_pieces(piece, gap, keys))
        if is_enough(same_name(part) in keys for part in parts):
            return parts
    return [piece]


def _pieces(text: str, gap: re.Pattern[str], keys: set[str]) -> Iterator[str]:
    """The text between the gaps. Neighbours that together make a known name stay together."""
    gaps = list(gap.finditer(text))
    starts, ends = [0, *(one.end() for one in gaps)], [*(one.start() for one in gaps), len(text)]
    first = 0
    while first < len(starts):
        last, piece = first, text[starts[first] : ends[first]].strip()
        for further in range(first, min(first + _MOST_PARTS, len(ends))):
            joined = text[starts[first] : ends[further]].strip()
            for spelling in (_DECORATION.sub("", joined), joined):
                if same_name(spelling) in keys:
                    last, piece = further, spelling
        if piece:
            yield piece
        first = last + 1
