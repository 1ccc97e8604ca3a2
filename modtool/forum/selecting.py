"""Looking into a page with CSS selectors.

Beautiful Soup's own `select` spends a quarter of a recount's reading time on starting up. So plain selectors (tags,
classes, ids and attributes, one inside another) are matched here, and only the rest are handed to it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bs4 import Tag

_PART = re.compile(r"""([.#]?)([\w-]+)|\[([\w-]+)(?:([*^]?=)["']?([^]"']+)["']?)?]""")

_Test = tuple[str, str, str]  # an attribute ("" for the tag's name), an operator and a value


def select(root: Tag, selector: str) -> Iterator[Tag]:
    """In the page's order. Make a list of it before changing the page."""
    if not (paths := _paths(selector)):
        yield from root.css.iselect(selector)
        return
    for tag in root.find_all(True):
        for path in paths:
            if _fits(tag, path[-1]):
                parents = tag.parents
                if all(any(_fits(parent, step) for parent in parents) for step in reversed(path[:-1])):
                    yield tag
                    break


def select_one(root: Tag, selector: str) -> Tag | None:
    return next(select(root, selector), None)


def text_of(tag: Tag | None) -> str:
    return " ".join(tag.get_text().split()) if tag else ""


def values(root: Tag, lookups: tuple[str, ...]) -> Iterator[str]:
    """A look-up is a selector, for an element's text, or `selector@attribute`. Empty values are passed over."""
    for lookup in lookups:
        selector, _, attribute = lookup.partition("@")
        for tag in select(root, selector) if selector else [root]:
            if found := " ".join(str(tag.get(attribute, "")).split()) if attribute else text_of(tag):
                yield found


def value(root: Tag, lookups: tuple[str, ...]) -> str | None:
    return next(values(root, lookups), None)


def integer(text: str | None) -> int | None:
    """A number as a pager writes it: "12", "1,204", "[3]"."""
    found = re.fullmatch(r"\[?(\d[\d,. ]{0,10})]?", text or "")
    return int(re.sub(r"\D", "", found[1])) if found else None


@cache
def _paths(selector: str) -> list[list[list[_Test]]] | None:
    """Each alternative as its steps, outermost first; None for a selector that is not plain."""
    if _PART.sub("", selector).strip(" ,"):
        return None
    return [[list(map(_test, _PART.findall(step))) for step in path.split()] for path in selector.split(",")]


def _test(part: tuple[str, ...]) -> _Test:
    sign, word, attribute, operator, wanted = part
    if attribute:
        return attribute, operator, wanted
    return {".": ("class", "~=", word), "#": ("id", "=", word), "": ("", "=", word)}[sign]


def _fits(tag: Tag, step: list[_Test]) -> bool:
    for attribute, operator, wanted in step:
        if (found := tag.attrs.get(attribute) if attribute else tag.name) is None:
            return False
        text = found if isinstance(found, str) else " ".join(found)
        if (
            wanted not in text
            or (operator == "=" and text != wanted)
            or (operator == "^=" and not text.startswith(wanted))
            or (operator == "~=" and wanted not in text.split())
        ):
            return False
    return True
