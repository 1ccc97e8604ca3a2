"""What a person would call a colour."""

import colorsys
import re
from functools import lru_cache
from math import dist
from typing import Literal

from tinycss2.color4 import Color, parse_color

Colour = Literal["red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "grey", "transparent"]
Rgb = tuple[float, float, float]
WHITE: Rgb = (1, 1, 1)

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
_HEX_WITHOUT_SIGN = re.compile(r"[0-9a-fA-F]{3,8}")  # <font color="FF0000">


def colour_called(value: str) -> Colour | None:
    """The everyday name of a CSS colour; None for one that changes nothing, such as "inherit"."""
    channels = _channels(value[:60])
    return channels and _name(*channels)


def rgb_of(value: str) -> Rgb | None:
    """The red, green and blue of a CSS colour. None if it lets most of what is behind it through."""
    channels = _channels(value[:60])
    return channels[:3] if channels and channels[3] > 0.5 else None


def look_alike(one: Rgb, other: Rgb) -> bool:
    """Whether text in one could hardly be seen on the other."""
    return dist(one, other) < 0.2


@lru_cache(maxsize=512)
def _channels(value: str) -> tuple[float, float, float, float] | None:
    """Red, green, blue and opacity, each from 0 to 1."""
    value = value.strip(" \"'")
    colour = parse_color(f"#{value}" if _HEX_WITHOUT_SIGN.fullmatch(value) else value)
    if not isinstance(colour, Color) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    red, green, blue = (min(1, max(0, channel or 0)) for channel in colour.to("srgb").coordinates)
    return red, green, blue, colour.alpha


def _name(red: float, green: float, blue: float, opacity: float) -> Colour:
    hue, saturation, brightness = colorsys.rgb_to_hsv(red, green, blue)
    if opacity < 0.1:
        return "transparent"
    if saturation < 0.15 or brightness < 0.2:
        return "grey"
    colour = next(name for limit, name in _HUES if hue * 360 < limit)
    if colour == "red" and saturation < 0.5:
        return "pink"
    return "brown" if colour == "orange" and brightness < 0.7 else colour
