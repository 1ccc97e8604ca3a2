"""What an HTML element does to the text inside it. Every engine's spelling is listed here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import tinycss2

from modtool.markup.colours import WHITE, Colour, Rgb, colour_called, look_alike, rgb_of


@dataclass(frozen=True, slots=True)
class Style:
    bold: bool = False
    emphasised: bool = False  # in italics, underlined or highlighted
    colour: Colour | None = None
    ink: Rgb | None = None  # the colour as it was given, and that behind it
    paper: Rgb | None = None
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
    def hard_to_see(self) -> bool:
        """Whether it is tiny, or much like its background. That is taken to be white unless it is given."""
        return self.invisible or self.tiny or bool(self.ink and look_alike(self.ink, self.paper or WHITE))

    @property
    def stands_out(self) -> bool:
        is_coloured = self.colour not in (None, "grey") or self.hard_to_see
        return self.bold or self.vote_tag or self.heading or self.emphasised or is_coloured

    @property
    def spoken(self) -> bool:
        """Whether these are the author's own words: not quoted, code or struck out."""
        return not (self.quoted or self.code or self.struck)


def _table(**names: str) -> dict[str, str]:
    return {name: effect for effect, listed in names.items() for name in listed.split()}


_TAGS = _table(
    bold="b strong",
    emphasised="i em u mark",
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
    emphasised="bbcode-i bbcode-u mycode_i mycode_u bbc_u",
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
_NEARLY_NONE = re.compile(r"0|0?\.0\d*|\d%")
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
    """The value as text, without comments. Empty for one with hundreds of brackets, where tinycss2 recurses."""
    try:
        return str(tinycss2.serialize(token for token in tokens if token.type != "comment")).strip()
    except RecursionError:
        return ""


def _css_changes(css: Mapping[str, str]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if weight := css.get("font-weight"):
        changes["bold"] = weight in ("bold", "bolder", "600", "700", "800", "900")
    if colour := colour_called(css.get("color", "")):
        changes |= {"colour": colour, "ink": rgb_of(css["color"])}
    if paper := rgb_of(css.get("background-color") or css.get("background", "")):
        changes["paper"] = paper
    if css.get("font-style") == "italic" or "underline" in css.get("text-decoration", ""):
        changes["emphasised"] = True
    if css.get("visibility") == "hidden" or _NEARLY_NONE.fullmatch(css.get("opacity", "")):
        changes["colour"] = "transparent"
    if "line-through" in css.get("text-decoration", "") + css.get("text-decoration-line", ""):
        changes["struck"] = True
    if css.get("display") == "none":
        changes["spoiler"] = True  # a script shows it on a click
    if changes.get("ink") and paper and look_alike(changes["ink"], paper):
        changes["spoiler"] = True  # it shows when selected
    size = css.get("font-size", "")[:20]
    measured = _SIZE.fullmatch(size)
    if size == "xx-small" or (measured and float(measured[1]) < _TINY_BELOW[measured[2]]):
        changes["tiny"] = True
    return changes
