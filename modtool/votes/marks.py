"""Which text of a post bears a vote's mark, and which is not the author's own word."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from modtool.markup import Line, Style
from modtool.settings import Rules

_TYPED_QUOTE = re.compile(r"\[(/?)quote\b", re.IGNORECASE)
_TYPED_STRIKE = re.compile(r"\[(s|strike)\][^\[]*+(?:\[(?!/?(?:s|strike)\])[^\[]*+)*+\[/\1\]", re.IGNORECASE)


def is_marked(style: Style, rules: Rules) -> bool:
    """Whether the style has one of the rules' marks that show. "plain" marks nothing."""
    marks = rules.vote_marks
    return (
        (style.bold and "bold" in marks)
        or (style.vote_tag and "tag" in marks)
        or (style.heading and "heading" in marks)
        or style.colour in marks
    )


def marks_in_words(rules: Rules) -> str:
    return " or ".join({"tag": "in a vote tag", "heading": "a heading"}.get(mark, mark) for mark in rules.vote_marks)


class MarkedLine:
    """A line cut into stretches that are marked, or emphasised in another way, or plain, from end to end."""

    def __init__(self, line: Line, rules: Rules) -> None:
        self.text = line.text
        self._styles = [run.style for run in line.runs]
        self._run_starts = [0, *accumulate(len(run.text) for run in line.runs)]
        self._struck = [found.span() for found in _TYPED_STRIKE.finditer(line.text)]
        kinds: list[tuple[bool, bool, bool]] = []
        for run in line.runs:
            # An editor may leave the spaces between two bold words unmarked.
            bridges = kinds and not run.text.strip()
            marked = is_marked(run.style, rules)
            kinds.append(kinds[-1] if bridges else (marked, marked or run.style.stands_out, run.style.spoken))
        self._edges = [self._run_starts[next(runs)] for _, runs in groupby(range(len(kinds)), kinds.__getitem__)]
        self._edges.append(len(line.text))

    def style_at(self, place: int) -> Style:
        style = self._styles[bisect_right(self._run_starts, place) - 1]
        span = bisect_right(self._struck, (place, len(self.text)))
        return replace(style, struck=True) if span and place < self._struck[span - 1][1] else style

    def stretch_at(self, place: int) -> tuple[int, int]:
        edge = bisect_right(self._edges, place)
        return self._edges[edge - 1], self._edges[edge]

    def stretches(self) -> Iterator[tuple[int, int]]:
        return zip(self._edges, self._edges[1:], strict=False)

    def spoken(self, start: int, end: int) -> str:
        """That part of the text, without what is struck or in code."""
        pieces = []
        while start < min(end, len(self.text)):
            stop = min(self.stretch_at(start)[1], end)
            pieces.append(self.text[start:stop] if self.style_at(start).spoken else " ")
            start = stop
        return "".join(pieces)


@dataclass(frozen=True)
class BrokenQuote:
    """From where to where, as (line, place), quote tags that the forum did not render may hold someone else's words."""

    start: tuple[int, int]
    end: tuple[int, int]
    is_closed: bool  # if not, it is taken to end with the line after its start tag's; the reply usually follows


def broken_quote(lines: Sequence[Line]) -> BrokenQuote | None:
    tags = []
    for number, line in enumerate(lines):
        place = 0
        for run in line.runs if "[" in line.text else ():
            if run.style.spoken:
                tags += [((number, place + tag.start()), bool(tag[1])) for tag in _TYPED_QUOTE.finditer(run.text)]
            place += len(run.text)
    if not tags:
        return None
    (first, first_closes), (last, last_closes) = tags[0], tags[-1]
    if first_closes:  # its start tag is lost, or was taken by the quote above it
        above = [number for number in range(first[0]) if lines[number].runs[0].style.quoted]
        first = (above[-1] if above else 0, 0)
    return BrokenQuote(first, last if last_closes else (last[0] + 2, -1), last_closes)
