"""Telling from a forum's notice which of its limits a text has broken.

In another language than English only the numbers can be read. They count where the text itself bears them out.
"""

import html
import re
from collections.abc import Mapping
from typing import NamedTuple

from modtool.venues.measures import amount
from modtool.venues.venue import Measure

_SMALLEST_PERCENT = 50  # a lower number is no limit on phpBB's font size


class BrokenLimit(NamedTuple):
    measure: Measure
    limit: int | None = None
    counted: int | None = None


def in_english(notice: str, patterns: Mapping[str, Measure]) -> BrokenLimit | None:
    """A pattern may have the groups `limit` and `counted`, or `none` if the thing is not allowed at all."""
    for pattern, measure in patterns.items():
        if found := re.search(pattern, notice):
            numbers = {name: int(number or 0) for name, number in found.groupdict().items()}
            return BrokenLimit(measure, numbers.get("limit", numbers.get("none")), numbers.get("counted"))
    return None


def numbers_in(notice: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?<!\d)\d{1,9}(?!\d)", notice)]


def beside_our_count(notice: str, counted: int) -> int | None:
    """The other number, in a notice that has just two, of which one is what the forum must have counted."""
    numbers = numbers_in(notice)
    return next((one for one in numbers if one != counted), None) if len(numbers) == 2 and counted in numbers else None


def on_phpbb(notice: str, body: str) -> BrokenLimit | None:
    """Its flood notice has no number."""
    counted = len(html.escape(body.strip(), quote=False).replace('"', "&quot;"))
    if limit := beside_our_count(notice, counted):
        return BrokenLimit("longest" if limit < counted else "shortest", limit, counted)
    for limit in numbers_in(notice):
        # Where it could be either, smilies go first, since that loses least.
        measures: tuple[Measure, ...] = ("font size",) if limit >= _SMALLEST_PERCENT else ()
        for measure in (*measures, "smilies", "links"):
            if 0 < limit < amount(measure, body):
                return BrokenLimit(measure, limit)
    return None


def on_mybb(notice: str, body: str) -> BrokenLimit | None:
    """Its flood notice has one number."""
    size, pictures = len(body.strip().encode()), amount("images", body) + amount("smilies", body)
    if (limit := beside_our_count(notice, size)) and limit < size:
        return BrokenLimit("longest", limit, size)
    if (limit := beside_our_count(notice, pictures)) and limit < pictures:
        return BrokenLimit("images", limit, pictures)
    return None
