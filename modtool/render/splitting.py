"""A text that is too long for the forum, as several that each have their tags whole."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from modtool.errors import ModtoolError

_TAG = re.compile(r"\[(/?)([a-z]+|\*)(?:[= ][^\]\n]{0,500})?\]|^(```)", re.IGNORECASE | re.MULTILINE)
_LITERAL = {"code", "nobbc", "noparse", "noubbc", "plain", "```"}  # nothing inside these is a tag
_BREAKS = ("\n\n", "\n", " ", "")
_ITEM = "[*]"


def first_part(
    text: str,
    limit: int,
    before: int | None = None,
    whole: Iterable[tuple[int, int]] = (),
    is_enough: Callable[[str], bool] | None = None,
) -> tuple[str, str]:
    """Cuts a part off a text, between paragraphs if it can. A tag that is open at the cut is closed and opened again.

    The cut comes no later than `before`, and not inside a span that is to stay `whole` and can.
    If a cut between words leaves a text on each side that `is_enough`, it is one of those.
    """
    if len(text) <= limit and before is None:
        return text, ""
    paired = {found[2].lower() for found in _TAG.finditer(text) if found[1]} - {"*"} | {"```"}
    last = min(limit, before or limit)
    fitting = [(start, end) for start, end in whole if end - start <= limit]
    between_words = _places(text, last, fitting, _BREAKS[:-1])
    even = (
        (place for place in between_words if is_enough(text[:place]) and is_enough(text[place:])) if is_enough else ()
    )
    for place in chain(even, _places(text, last, fitting), _places(text, last, ())):
        still_open = _open_tags(text[:place], paired)
        in_a_list = bool(still_open) and still_open[-1][0] == "list"
        if in_a_list and _leaves_a_stub(text, place, still_open[-1][1]):
            continue
        closing = "".join("\n```" if name == "```" else f"[/{name}]" for name, _ in reversed(still_open))
        opening = "".join(f"{tag}\n" if name == "```" else tag for name, tag in still_open)
        if in_a_list and text[place:].lstrip().startswith(_ITEM):
            opening = opening.removesuffix(_ITEM)
        part = text[:place].rstrip() + closing
        if len(part) <= limit and len(opening) < place and _TAG.sub("", part).strip():
            return part, opening + text[place:].lstrip("\n")
    raise ModtoolError(f"This text cannot be cut into parts of {limit:,} characters. Shorten it, or paste it by hand.")


def shortened(subject: str, limit: int) -> str:
    """Shortens a subject in the middle, since its end names its player."""
    half = (limit - 3) // 2
    return subject if len(subject) <= limit else f"{subject[:half]}...{subject[-half:]}"


def _leaves_a_stub(text: str, place: int, list_tag: str) -> bool:
    """True if a cut in a list would leave an empty item or an empty list on either side."""
    return text[:place].rstrip().endswith((_ITEM, list_tag)) or text[place:].lstrip()[:7].lower() == "[/list]"


def _places(text: str, last: int, whole: Iterable[tuple[int, int]], breaks: Iterable[str] = _BREAKS) -> Iterator[int]:
    """Gives the places to cut, best first. None lies inside a tag's brackets."""
    spans = (*whole, *(tag.span() for tag in _TAG.finditer(text, 0, last + 600)))
    inside = {place for start, end in spans for place in range(start + 1, end)}
    while last in inside:
        last -= 1
    for mark in breaks:
        places = (place for place in range(last, last // 3, -1) if text.endswith(mark, 0, place))
        yield from (place for place in places if place not in inside)


def _open_tags(text: str, paired: set[str]) -> list[tuple[str, str]]:
    """Gives the name of each tag that is still open, outermost first, and what opens it and any item of it again."""
    stack: list[tuple[str, str]] = []
    for found in _TAG.finditer(text):
        name, innermost = (found[2] or found[3]).lower(), stack[-1][0] if stack else None
        if name == innermost and (found[1] or found[3]):
            stack.pop()
        elif found[0] == _ITEM and innermost == "list":
            stack[-1] = ("list", stack[-1][1].removesuffix(_ITEM) + _ITEM)
        elif name in paired and not found[1] and innermost not in _LITERAL:
            stack.append((name, found[0]))
    return stack
