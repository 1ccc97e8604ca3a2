"""A text that is too long for the forum, as several that each have their tags whole."""

import re
from collections.abc import Iterator

from modtool.errors import ModtoolError

_TAG = re.compile(r"\[(/?)([a-z]+)(?:[= ][^\]\n]{0,500})?\]|^(```)", re.IGNORECASE | re.MULTILINE)
_LITERAL = {"code", "nobbc", "noparse", "noubbc", "plain", "```"}  # nothing inside these is a tag
_BREAKS = ("\n\n", "\n", " ", "")


def parts_of(text: str, limit: int) -> list[str]:
    """Cuts a text into parts, between paragraphs if it can. A tag that is open at a cut is closed and opened again."""
    paired = {found[2].lower() for found in _TAG.finditer(text) if found[1]} | {"```"}
    parts = []
    while len(text) > limit:
        part, text = _cut(text, limit, paired)
        parts.append(part)
    return [*parts, text]


def shortened(subject: str, limit: int) -> str:
    """Shortens a subject in the middle, since its end names its player."""
    half = (limit - 3) // 2
    return subject if len(subject) <= limit else f"{subject[:half]}...{subject[-half:]}"


def _cut(text: str, limit: int, paired: set[str]) -> tuple[str, str]:
    for place in _places(text, limit):
        still_open = _open_tags(text[:place], paired)
        closing = "".join("\n```" if name == "```" else f"[/{name}]" for name, _ in reversed(still_open))
        opening = "".join(f"{tag}\n" if name == "```" else tag for name, tag in still_open)
        part = text[:place].rstrip() + closing
        if len(part) <= limit and len(opening) < place:
            return part, opening + text[place:].lstrip("\n")
    raise ModtoolError(f"This text cannot be cut into parts of {limit:,} characters. Shorten it, or paste it by hand.")


def _places(text: str, limit: int) -> Iterator[int]:
    """Gives the places to cut, best first. None lies inside a tag's brackets."""
    tags = _TAG.finditer(text, 0, limit + 600)
    inside = {place for tag in tags for place in range(tag.start() + 1, tag.end())}
    for mark in _BREAKS:
        places = (place for place in range(limit, limit // 3, -1) if text.endswith(mark, 0, place))
        yield from (place for place in places if place not in inside)


def _open_tags(text: str, paired: set[str]) -> list[tuple[str, str]]:
    """Gives the name and the opening tag of each tag that is still open, outermost first."""
    stack: list[tuple[str, str]] = []
    for found in _TAG.finditer(text):
        name, innermost = (found[2] or found[3]).lower(), stack[-1][0] if stack else None
        if name == innermost and (found[1] or found[3]):
            stack.pop()
        elif name in paired and not found[1] and innermost not in _LITERAL:
            stack.append((name, found[0]))
    return stack
