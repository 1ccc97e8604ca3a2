"""Taking text and numbers out of a page by CSS selectors."""

import re
from collections.abc import Iterator

from bs4 import Tag


def text_of(tag: Tag | None) -> str:
    return " ".join(tag.get_text().split()) if tag else ""


def values(root: Tag, lookups: tuple[str, ...]) -> Iterator[str]:
    """What the look-ups find, if not empty. Each is a selector, for an element's text, or `selector@attribute`."""
    for lookup in lookups:
        selector, _, attribute = lookup.partition("@")
        for tag in root.css.iselect(selector) if selector else [root]:
            if found := " ".join(str(tag.get(attribute, "")).split()) if attribute else text_of(tag):
                yield found


def value(root: Tag, lookups: tuple[str, ...]) -> str | None:
    return next(values(root, lookups), None)


def member_id(root: Tag, lookups: tuple[str, ...]) -> str:
    """An account's number, by itself or in the link to its profile. Empty if there is none, as for a guest."""
    found = re.search(r"(?:^|[?&;]u(?:id)?=|user-(?=\d+\.html))([1-9]\d*)(?:$|[&;#.])", value(root, lookups) or "")
    return found[1] if found else ""


def integer(text: str | None) -> int | None:
    """A number as a pager writes it: "12", "1,204", "[3]"."""
    found = re.fullmatch(r"\[?(\d[\d,. ]{0,10})]?", text or "")
    return int(re.sub(r"\D", "", found[1])) if found else None


def number_in(link: object, parameter: str) -> str:
    """The value of a URL's numeric parameter, or "" if it has none."""
    found = re.search(rf"[?&;]{parameter}=(\d+)", str(link))
    return found[1] if found else ""
