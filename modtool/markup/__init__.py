"""A post's HTML -> lines of styled text, however the forum engine spells its markup."""

from modtool.markup.lines import (
    Line,
    Run,
    hidden_addresses,
    is_marked,
    marked_text,
    spoken_text,
    styled_lines,
    styles_in,
    untagged,
)
from modtool.markup.style import Style

__all__ = [
    "Line",
    "Run",
    "Style",
    "hidden_addresses",
    "is_marked",
    "marked_text",
    "spoken_text",
    "styled_lines",
    "styles_in",
    "untagged",
]
