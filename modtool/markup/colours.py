"""What a person would call a colour."""

import colorsys
import re
from functools import lru_cache
from typing import Literal

Colour = Literal["red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "grey", "transparent"]

_CSS_NAMES: dict[Colour, str] = {
    "red": "red darkred crimson firebrick maroon indianred orangered tomato brown",  # CSS "brown" is brick red
    "orange": "orange darkorange coral",
    "yellow": "yellow gold goldenrod khaki",
    "green": "green lime olive chartreuse",
    "blue": "blue navy teal cyan aqua turquoise",
    "purple": "purple violet indigo magenta fuchsia orchid",
    "pink": "pink salmon lightcoral violetred",
    "brown": "sienna chocolate saddlebrown sandybrown rosybrown peru tan",
    "grey": "grey gray black white silver",
    "transparent": "transparent",
}
_NAMED = {name: colour for colour, names in _CSS_NAMES.items() for name in names.split()}
_HUES: tuple[tuple[int, Colour], ...] = (
    (18, "red"),
    (45, "orange"),
    (68, "yellow"),
    (170, "green"),
    (255, "blue"),
    (315, "purple"),
    (338, "pink"),
    (361, "red"),
)
_HEX = re.compile(r"#?([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_NUMBER = re.compile(r"(\d*\.?\d+)(%?)")


@lru_cache(maxsize=512)
def colour_called(value: str) -> Colour | None:
    """The everyday name of a CSS colour; None for one that changes nothing, such as "inherit"."""
    value = value[:60].strip(" \"'").lower()
    if value in _NAMED:
        return _NAMED[value]
    if channels := _channels(value):
        return _name(*channels)
    endings = [name for name in _NAMED if value.endswith(name)]  # "forestgreen" is a green
    return _NAMED[max(endings, key=len)] if endings else None


def _channels(value: str) -> list[float] | None:
    """Red, green, blue and perhaps opacity, each from 0 to 1."""
    if found := _HEX.fullmatch(value):
        digits = found[1] if len(found[1]) > 4 else "".join(digit * 2 for digit in found[1])
        return [byte / 255 for byte in bytes.fromhex(digits)]
    numbers = _NUMBER.findall(value)
    if not value.startswith(("rgb", "hsl")) or len(numbers) not in (3, 4):
        return None
    scales = (255, 255, 255, 1) if value.startswith("rgb") else (360, 100, 100, 1)
    a, b, c, *opacity = (min(float(n) / (100 if pc else s), 1) for (n, pc), s in zip(numbers, scales, strict=False))
    return [*((a, b, c) if value.startswith("rgb") else colorsys.hls_to_rgb(a, c, b)), *opacity]


def _name(red: float, green: float, blue: float, opacity: float = 1) -> Colour:
    hue, saturation, brightness = colorsys.rgb_to_hsv(red, green, blue)
    if opacity < 0.1:
        return "transparent"
    if saturation < 0.15 or brightness < 0.2:
        return "grey"
    colour = next(name for limit, name in _HUES if hue * 360 < limit)
    if colour == "red" and saturation < 0.5:
        return "pink"
    return "brown" if colour == "orange" and brightness < 0.7 else colour
