"""What an HTML element does to the text inside it. Every engine's spelling is listed here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import tinycss2

from modtool.markup.colours import Colour, colour_called


@dataclass(frozen=True, slots=True)
class Style:
    bold: bool = False
    colour: Colour | None = None
    vote_tag: bool = False
    heading: bool = False
    struck: bool = False
    quoted: bool = False
    code: bool = False
    spoiler: bool = False
    tiny: bool = False
    link: bool = False
    mention: bool = False
    smiley: bool = False  # the text stands for a picture
    furniture: bool = False  # the engine's own: a script, a button, a signature. It is never part of a line
    too_deep: bool = False  # nested past the limit, so the rest of the style is not to be relied on

    @property
    def red(self) -> bool:
        return self.colour == "red"

    @property
    def invisible(self) -> bool:
        return self.colour == "transparent"

    @property
    def spoken(self) -> bool:
        """The author says this, and stands by it."""
        return not (self.quoted or self.code or self.struck)


def _table(**names: str) -> dict[str, str]:
    return {name: effect for effect, listed in names.items() for name in listed.split()}


_TAGS = _table(
    bold="b strong",
    link="a",
    heading="h1 h2 h3 h4 h5 h6",
    struck="s strike del",
    quoted="blockquote q",
    code="code pre",
    spoiler="details",
    furniture="script style button select textarea template noscript svg iframe",
)
_CLASSES = _table(
    bold="noboldsig bbcode-b mycode_b text-strong bbc_bold",
    vote_tag="bbvote vote unvote",
    struck="bbcode-s mycode_s bbc_strike",
    quoted="quote quoteheader quotefooter quote_body quote_container bbcode_quote bbcodequote bbcodeblock--quote "
    "ipsquote onebox bbcodeblock--unfurl",
    code="codebox codeblock codeheader bbc_code bbcode_code bbcodecode bbcodeblock--code bbcodeinline ipscode",
    spoiler="spoiler spoiled quotecontent spoiler_body spoiler-content bbc_spoiler bbcodespoiler bbcodeinlinespoiler "
    "bbcodespoilercontainer bbcodeblock--spoiler ipsspoiler",
    mention="mention username plugin-mentions-user mycode_mention",
    furniture="signature message-signature post-signature messagetextendmarker",
)
_BLOCKS = _table(
    block="p div blockquote pre ul ol li dl dt dd table tr h1 h2 h3 h4 h5 h6 hr br fieldset legend details summary "
    "aside section article center figure header footer"
)
# Sizes below which text is hard to read, by unit. A bare number is a step of <font size>.
_TINY_BELOW = {"%": 60, "em": 0.75, "rem": 0.75, "px": 10, "pt": 7.5, "": 2}
_MAX_CSS_LENGTH = 4000  # Python refuses to convert a number of over 4,300 digits
_SIZE = re.compile(r"(\d*\.?\d+)\s*(%|r?em|px|pt|)")


def element_style(outer: Style, tag: str, attributes: Mapping[str, str]) -> tuple[Style, bool]:
    """The style inside an element, and whether the element starts and ends a line."""
    css = _declarations(attributes.get("style", ""))
    classes = attributes.get("class", "").lower().split()
    changes: dict[str, Any] = {_CLASSES[name]: True for name in classes if name in _CLASSES}
    if tag in _TAGS:
        changes[_TAGS[tag]] = True
    if (tag == "td" and "alt2" in classes) or attributes.get("component", "").startswith("post/parent"):
        changes["quoted"] = True  # vBulletin 3; NodeBB's copy of the post replied to
    if tag == "span" and "highlight" in classes:
        changes |= {"bold": True, "colour": "red"}  # vBulletin's [highlight]
    if "data-excludequote" in attributes:
        changes["furniture"] = True
    if "data-mentionid" in attributes:
        changes["mention"] = True
    if tag == "font":
        css = {"color": attributes.get("color", ""), "font-size": attributes.get("size", "")} | css
    changes |= _css_changes(css)
    is_block = tag in _BLOCKS and not css.get("display", "").startswith("inline")
    return (replace(outer, **changes) if changes else outer), is_block


def _declarations(css: str) -> dict[str, str]:
    parsed = tinycss2.parse_declaration_list(css[:_MAX_CSS_LENGTH].lower())
    declarations = [item for item in parsed if item.type == "declaration"]
    return {item.name: _plain_value(item.value) for item in declarations}


def _plain_value(tokens: list[Any]) -> str:
    """Without comments. Writing out brackets recurses, so a value with hundreds of them is passed over."""
    try:
        return str(tinycss2.serialize(token for token in tokens if token.type != "comment")).strip()
    except RecursionError:
        return ""


def _is_blacked_out(css: Mapping[str, str]) -> bool:
    background = css.get("background-color") or css.get("background")
    return bool(background and colour_called(background)) and background == css.get("color")


def _css_changes(css: Mapping[str, str]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if weight := css.get("font-weight"):
        changes["bold"] = weight in ("bold", "bolder", "600", "700", "800", "900")
    if colour := colour_called(css.get("color", "")):
        changes["colour"] = colour
    if css.get("visibility") == "hidden" or css.get("opacity") == "0":
        changes["colour"] = "transparent"
    if "line-through" in css.get("text-decoration", "") + css.get("text-decoration-line", ""):
        changes["struck"] = True
    if css.get("display") == "none":
        changes["spoiler"] = True  # a script shows it on a click
    if _is_blacked_out(css):
        changes["spoiler"] = True  # it shows when selected
    size = css.get("font-size", "")[:20]
    measured = _SIZE.fullmatch(size)
    if size == "xx-small" or (measured and float(measured[1]) < _TINY_BELOW[measured[2]]):
        changes["tiny"] = True
    return changes
