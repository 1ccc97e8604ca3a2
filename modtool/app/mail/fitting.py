"""A text made to fit a board's limits, with none of its words or addresses lost but links to single posts."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from modtool.render.dialects import Dialect
from modtool.render.splitting import first_part, shortened
from modtool.venues.measures import amount, depths, found_in, literal_in
from modtool.venues.venue import Measure

MOST_PARTS_FOR_LINKS = 3  # or for images. With more than that would hold, some are written as plain addresses

_SPREAD: tuple[Measure, ...] = ("links", "images")
_OF_ONE_POST = re.compile(r"[?&;](?:p|pid|comment)=\d|[.#]msg\d|/posts?[/-]\d|/t/(?:[^/]+/)?\d+/\d+/?$")


@dataclass(frozen=True)
class Fitter:
    limits: Mapping[Measure, int]
    dialect: Dialect
    own_words: str = ""  # whatever the moderator has written. No address that stands there is dropped

    def parts(self, text: str) -> Iterator[tuple[str, str]]:
        """Each part to send, with what is left after it."""
        rest = self._lightened(text, "", MOST_PARTS_FOR_LINKS)
        while rest.strip():
            things = {measure: found_in(rest, measure) for measure in _SPREAD}
            too_many = (one.start() for measure in _SPREAD for one in things[measure][self._most(measure) :])
            whole = [one.span() for found in (*things.values(), literal_in(rest)) for one in found]
            is_enough = self._is_enough if "shortest" in self.limits else None
            part, rest = first_part(rest, self.limits["longest"], min(too_many, default=None), whole, is_enough)
            yield self._padded(part), rest if rest.strip() else ""

    def in_one_post(self, text: str, beside: str) -> str:
        """The text, for a post that also holds other words, which are left alone. It may still be too long."""
        lightened = self._lightened(text, beside, 1)
        return lightened if beside.strip() else self._padded(lightened)

    def subject(self, subject: str) -> str:
        return shortened(subject, self.limits["subject"]).ljust(self.limits.get("shortest subject", 0), ".")

    def _most(self, measure: Measure) -> int:
        return self.limits.get(measure, 1_000_000)

    def _is_enough(self, text: str) -> bool:
        least = self.limits["shortest"]
        return amount("shortest", text[: 20 * least]) >= least  # the start of a long text shows it

    def _padded(self, text: str) -> str:
        missing = self.limits.get("shortest", 0) - amount("shortest", text)
        return f"{text}\n{'.' * missing}" if missing > 0 else text

    def _lightened(self, text: str, beside: str, parts: int) -> str:
        def past_the_limit(measure: Measure, parts: int = 1) -> list[re.Match[str]]:
            if measure not in self.limits:
                return []
            found, room = found_in(text, measure), max(0, self.limits[measure] - amount(measure, beside))
            return found[room:] if len(found) > room * parts else []

        text = _changed(text, past_the_limit("images", parts), lambda image: f" {image['src'] or image['source']} ")
        if excess := past_the_limit("links"):
            # A count with only its first votes linked would seem to mean something by it.
            spare = [link for link in found_in(text, "links") if self._is_spare(link)]
            text = _changed(text, spare[: len(excess)] if parts == 1 else spare, _label)
        text = _changed(text, past_the_limit("links", parts), self._as_plain_address)
        for measure in ("smilies", "mentions"):
            text = _changed(text, past_the_limit(measure), lambda thing: self._inert(thing[0]))
        if size := self.limits.get("font size"):
            large = [tag for tag in found_in(text, "font size") if int(tag["size"]) > size]
            text = _changed(text, large, lambda _: f"[size={size}]")
        tags = found_in(text, "quote depth")
        deep = [tag for tag, depth in zip(tags, depths(tags), strict=True) if depth > self._most("quote depth")]
        return _changed(text, deep, _as_quotation_mark)

    def _is_spare(self, link: re.Match[str]) -> bool:
        """True for a link that modtool has put on a name or a number, to the post that it comes from."""
        return bool(_label(link) and _OF_ONE_POST.search(_address(link))) and _address(link) not in self.own_words

    def _as_plain_address(self, link: re.Match[str]) -> str:
        address = self._inert(_address(link))
        return address if _label(link) in ("", _address(link)) else f"{_label(link)} ( {address} )"

    def _inert(self, text: str) -> str:
        """Text that the forum does not act on, and that can still be copied."""
        return f"`{text}`" if self.dialect.format == "markdown" else self.dialect.escape(text)


def _changed(text: str, places: Sequence[re.Match[str]], change: Callable[[re.Match[str]], str]) -> str:
    for place in reversed(places):
        text = text[: place.start()] + change(place) + text[place.end() :]
    return text


def _address(link: re.Match[str]) -> str:
    return link["url"] or link["own"] or link["target"] or link["bare"]


def _label(link: re.Match[str]) -> str:
    return link["label"] or link["words"] or ""


def _as_quotation_mark(tag: re.Match[str]) -> str:
    if tag[0][1] == "/":
        return '"\n'
    author = (tag["author"] or "").strip('"')
    return f'\n{author}: "' if author else '\n"'
