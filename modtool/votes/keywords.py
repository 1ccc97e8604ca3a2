"""Spots the vote and unvote keywords in a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from modtool.markup.lines import ANY_TAG, shown_text, untagged

Kind = Literal["vote", "unvote"]
# The rules' own keyword; a slip of it, or it without its "##"; "about to move my vote"; a vote tag left as typed;
# a phrase that only the net caught.
Form = Literal["proper", "slip", "plan", "typed-tag", "other"]

_TYPED_VOTE_TAGS = ("[v]", "[vote]")
_TYPED_UNVOTE_TAGS = ("[uv]", "[unv]", "[unvote]")
_VOTE_TAG_WORD = re.compile("(UN)?VOTE:")
_LINE_BREAK = re.compile(r"<(?:br|p|/p|/?blockquote)\b[^<>]*+>")


@dataclass(frozen=True)
class Keyword:
    start: int
    end: int
    kind: Kind
    form: Form


class Keywords:
    def __init__(self, vote_words: tuple[str, ...], unvote_words: tuple[str, ...]) -> None:
        words: list[tuple[str, Kind]] = [(word.strip().lower(), "vote") for word in vote_words]
        words += [(word.strip().lower(), "unvote") for word in unvote_words]
        known: dict[str, tuple[Kind, Form]] = dict.fromkeys(_TYPED_VOTE_TAGS, ("vote", "typed-tag"))
        known |= dict.fromkeys(_TYPED_UNVOTE_TAGS, ("unvote", "typed-tag"))
        for word, kind in words:
            known |= dict.fromkeys(_slips_of(word), (kind, "slip"))
        known |= {word: (kind, "proper") for word, kind in words}
        known.pop("", None)
        self._known = known
        self._pattern = re.compile("|".join(map(re.escape, sorted(known, key=len, reverse=True))))
        starts = {word[:3] if word.startswith("vot") else word for word in known}  # fewer are quicker to seek
        self._stems = [word for word in starts if not any(other in word for other in starts if other != word)]
        self._unsigned_stems = [stem for stem in self._stems if ":" not in stem and "[" not in stem]

    def may_be_in(self, html: str, *, in_prose: bool) -> bool:
        """Whether it has a keyword that is set off or, with `in_prose`, any. An editor may split a word by tags."""
        text = untagged(html)
        # Most posts lack the sign that most stems have, and one sign is quicker to seek than many stems.
        stems = self._stems if ":" in text or "[" in text else self._unsigned_stems
        if not any(map(text.__contains__, stems)):
            return False
        if in_prose:
            return True
        text = shown_text(ANY_TAG.sub("", _LINE_BREAK.sub("\n", html)))
        return any(is_set_off(text, keyword) for keyword in self.find(text))

    def find(self, text: str) -> Iterator[Keyword]:
        # Lower-casing "İ" would make the text longer, and shift every place after it.
        for found in self._pattern.finditer(text.replace("İ", "I").lower()):
            yield Keyword(found.start(), found.end(), *self._known[found[0]])


def is_set_off(text: str, keyword: Keyword) -> bool:
    """Is it set off from prose, by starting a sentence or by its punctuation?"""
    before = text[max(keyword.start - 4, 0) : keyword.start].rstrip(" ")
    punctuated = text[keyword.end - 1 : keyword.end + 2].replace(" ", "")[:2].endswith((":", "：", ";"))
    return punctuated or not (before[-1:].isalnum() and text[keyword.start].isalnum())


def vote_tag_keywords(text: str) -> Iterator[Keyword]:
    """What a forum's vote tag writes, whatever the rules' keywords are."""
    for found in _VOTE_TAG_WORD.finditer(text):
        yield Keyword(found.start(), found.end(), "unvote" if found[1] else "vote", "proper")


def _slips_of(word: str) -> Iterator[str]:
    bare = word.strip("#/!.:[] ")
    yield bare
    if len(bare) > 3:
        for place in range(1, len(bare) - 1):
            yield bare[:place] + bare[place + 1] + bare[place] + bare[place + 2 :]
    if bare.startswith("un"):
        yield from (f"un{gap}{bare[2:]}" for gap in " -")
    if bare == "unvote":
        yield "unvoting"
    if bare == "vote":
        yield from ("vot:", "vte:", "votte:", "rvs:")  # the last is a random vote, as cast in a game's first hours


keywords_of = lru_cache(maxsize=8)(Keywords)
