"""Finding in BBCode or Markdown the things that a board may limit."""

import re
from itertools import accumulate

from modtool.venues.venue import Measure

_FLAGS = re.IGNORECASE | re.DOTALL | re.MULTILINE
_LITERAL = (
    r"\[(?P<literal>code|nobbc|noparse|noubbc|plain)\b[^\[\]]*\].*?\[/(?P=literal)\]|^```.*?^```|(?<!\\)`[^`\n]+`"
)
_IMAGE = r"\[img\b[^\[\]]*\](?P<src>[^\[\]]+)\[/img\]|!\[[^\[\]]*\]\((?P<source>[^\s()]+)\)"
_LINK = (
    r"""\[url=["']?(?P<url>[^\[\]"']+)["']?\](?P<label>.{0,500}?)\[/url\]|\[url\](?P<own>[^\[\]]+)\[/url\]"""
    r"|(?<!\\)\[(?P<words>(?:\\.|[^\[\]\\]){0,500})\]\((?P<target>https?://[^\s()]+)\)"
    r"|(?P<bare>\b(?:https?://|www\.)\w[^\s\[\]<>]*)"
)
# Each pattern first passes over the places where the thing does not count.
_THINGS: dict[Measure, tuple[str, str]] = {
    "links": (_IMAGE, _LINK),
    "images": ("(?!)", _IMAGE),
    "smilies": ("(?!)", r"(?<![^\s\]])(?:[:;][-^']?(?:[a-z_]+:|[\w()|?*/@$])|8-?\))"),
    "mentions": (f"{_IMAGE}|{_LINK}", r"(?<![\w\\])@\w[\w.-]*"),
    "quote depth": (
        "(?!)",
        r"""\[quote(?:=(?P<author>"[^"\n]*"|[^\[\]\n=]+(?=[\] ])))?(?: [^\[\]\n]*)?\]|\[/quote\]""",
    ),
    "font size": ("(?!)", r"\[size=(?P<size>\d{1,4})\]"),
}


def found_in(text: str, measure: Measure) -> list[re.Match[str]]:
    """Each link, image, smiley or mention, or each tag of a quote or a size."""
    passed_over, thing = _THINGS[measure]
    found = re.finditer(f"{_LITERAL}|{passed_over}|(?P<thing>{thing})", text, _FLAGS)
    return [one for one in found if one["thing"]]


def literal_in(text: str) -> list[re.Match[str]]:
    """Each block of code, and each stretch in which markup is switched off."""
    return list(re.finditer(_LITERAL, text, _FLAGS))


def depths(quote_tags: list[re.Match[str]]) -> list[int]:
    """How deep the quote of each tag lies, from 1."""
    after = accumulate(-1 if tag[0][1] == "/" else 1 for tag in quote_tags)
    return [depth + (tag[0][1] == "/") for tag, depth in zip(quote_tags, after, strict=True)]


def amount(measure: Measure, body: str, subject: str = "") -> int:
    """How much of that a text has. A board may count otherwise."""
    match measure:
        case "longest":
            return len(body)
        case "shortest":  # as the strictest boards count
            return len(" ".join(re.sub(r"\[[^\[\]]*\]", "", body).split()))
        case "subject" | "shortest subject":
            return len(subject)
        case "quote depth":
            return max(depths(found_in(body, measure)), default=0)
        case "font size":
            return max((int(tag["size"]) for tag in found_in(body, measure)), default=0)
    return len(found_in(body, measure))
