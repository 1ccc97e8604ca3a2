"""Spots the vote and unvote keywords in a line."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from modtool.markup.lines import shown_text
from modtool.settings import Rules

Kind = Literal["vote", "unvote"]
# The rules' own keyword; a slip of it, or it without its "##"; "voting"; "unvoted"; "about to move my vote";
# a vote tag left as typed.
Form = Literal["proper", "slip", "related", "past", "plan", "typed-tag"]

_VOTE_TAG_WORDS: dict[str, Kind] = {"VOTE:": "vote", "UNVOTE:": "unvote"}
_TYPED_TAGS: dict[str, Kind] = {
    "[v]": "vote",
    "[vote]": "vote",
    "[uv]": "unvote",
    "[unv]": "unvote",
    "[unvote]": "unvote",
}
_LINE_BREAK = re.compile(r"<(?:br|p|/p|/?blockquote)\b[^<>]*+>")
_HTML_TAG = re.compile(r"<[^<>]*+>")
_OPENS_WITH_LYNCH = re.compile(r">(?<!<br>)[ #/]*+(?i:lynch |no[ -]?(?:lynch|elim))")
_RARE_ENTITY = re.compile(r"&(?!quot;|amp;|[gl]t;|#0?39;|#x27;)")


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
        known: dict[str, tuple[Kind, Form]] = {tag: (kind, "typed-tag") for tag, kind in _TYPED_TAGS.items()}
        for word, kind in words:
            known |= {spelling: (kind, form) for spelling, form in _near_spellings(word)}
        known |= {word: (kind, "proper") for word, kind in words}
        known.pop("", None)
        self._known = known
        self._pattern = re.compile("|".join(map(re.escape, sorted(known, key=len, reverse=True))))
        starts = {word[:3] if word.startswith("vot") else word for word in known}  # fewer are quicker to seek
        self._stems = [word for word in starts if not any(other in word for other in starts if other != word)]
        self._unsigned_stems = [stem for stem in self._stems if ":" not in stem and "[" not in stem]

    def may_be_in(self, html: str, marks_anything: Callable[[], bool]) -> bool:
        """A quick look that spares most posts the parsing. Tags are dropped first: an editor may split a word."""
        text = _untagged(html)
        # Most posts lack the sign that most stems have, and one sign is quicker to seek than many stems.
        stems = self._stems if ":" in text or "[" in text else self._unsigned_stems
        has_stem = any(map(text.__contains__, stems)) or "VOTE:" in html
        if not (has_stem or (mentions_a_lynch(text) and _OPENS_WITH_LYNCH.search(html))):
            return False
        if marks_anything():
            return True
        text = shown_text(_HTML_TAG.sub("", _LINE_BREAK.sub("\n", html)))
        return any(stands_out(text, keyword) for keyword in self.find(text))

    def find(self, text: str) -> Iterator[Keyword]:
        # Lower-casing "İ" would make the text longer, and shift every place after it.
        for found in self._pattern.finditer(text.replace("İ", "I").lower()):
            yield Keyword(found.start(), found.end(), *self._known[found[0]])


def _untagged(html: str) -> str:
    """The commonest entities are left as they are: no keyword has them, and reading them is slow."""
    text = _HTML_TAG.sub("", html) if "<" in html else html
    is_plain = text.isascii() and not ("&" in text and _RARE_ENTITY.search(text))
    return (text if is_plain else shown_text(text)).lower()


def mentions_a_lynch(lowered: str) -> bool:
    return "lynch" in lowered or "elim" in lowered


def stands_out(text: str, keyword: Keyword) -> bool:
    """Is it set off from prose, by starting a sentence or by its punctuation?"""
    before = text[max(keyword.start - 4, 0) : keyword.start].rstrip(" ")
    punctuated = text[keyword.end - 1 : keyword.end + 2].replace(" ", "")[:2].endswith((":", "：", ";"))
    return punctuated or not (before[-1:].isalnum() and text[keyword.start].isalnum())


def vote_tag_keywords(text: str) -> Iterator[Keyword]:
    """What a forum's vote tag writes, whatever the rules' keywords are."""
    for found in re.finditer("(?:UN)?VOTE:", text):
        yield Keyword(found.start(), found.end(), _VOTE_TAG_WORDS[found[0]], "proper")


def _near_spellings(word: str) -> Iterator[tuple[str, Form]]:
    bare = word.strip("#/!.:[] ")
    yield bare, "slip"
    if len(bare) > 3:
        for place in range(1, len(bare) - 1):
            yield bare[:place] + bare[place + 1] + bare[place] + bare[place + 2 :], "slip"
    if bare.startswith("un"):
        yield from ((f"un{gap}{bare[2:]}", "slip") for gap in " -")
    if bare == "unvote":
        yield "unvoted", "past"
    if bare.endswith("vote"):
        yield bare[:-1] + "ing", "related"
    if bare == "vote":
        yield from ((word, "slip") for word in ("vot:", "vte:", "votte:"))
        yield "rvs:", "slip"  # a random vote, as cast in a game's first hours
        yield from ((word, "related") for word in ("lynch:", "hammer:", "eliminate:", "voted:"))


_keywords = lru_cache(maxsize=8)(Keywords)


def keywords_of(rules: Rules) -> Keywords:
    return _keywords(rules.vote_words, rules.unvote_words)
