"""The wide net: every phrase of a post that stands out enough to be meant for the moderator. No roster is needed."""

import re
from collections.abc import Iterator

from modtool.markup import Line, styles_in
from modtool.settings import Rules
from modtool.votes.keywords import keywords_of
from modtool.votes.marks import MarkedLine, is_marked
from modtool.votes.vote_command import REACH, CaughtWords
from modtool.words.signs import SIGN, TO_A_BOT

_SHORT_POST = 40  # characters; such a post may be a command and nothing else
_OPENING = rf"{SIGN}|@ ?\w|(?i:mod(?:erator)?s? ?[:,])"
_TYPED_TAG = r"[\[{] ?[a-zA-Z]{1,12}[]}= ]|\*\*\S|\b[a-zA-Z]{1,12}\]"
ASKED_FOR = r"(?i:\b(?:\w+ ){1,3}my vote\b(?=(?: \w+){0,3},? (?:please|pls|mod)\b))"  # "move my vote, mod"
_DRESS = re.compile(rf"^(?:{_OPENING})|{_TYPED_TAG}|{TO_A_BOT}|{ASKED_FOR}")
_MAY_OPEN_A_LINE = re.compile(rf">\s*+(?:{_OPENING})")


def may_catch(html: str, rules: Rules) -> bool:
    """Whether the post may hold a phrase. This quick look spares most posts the parsing."""
    if (
        len(html) < _SHORT_POST
        or "]" in html
        or "}" in html
        or "**" in html
        or "@" in html
        or "y vote" in html
        or _MAY_OPEN_A_LINE.search(f">{html}")
    ):
        return True
    if "<" in html and any(style.stands_out for style in styles_in(html)):
        return True
    return keywords_of(rules).may_be_in(html, in_prose="plain" in rules.vote_marks)


def may_hold_phrase(line: Line, *, is_whole_post: bool) -> bool:
    is_short = is_whole_post and len(line.text) < _SHORT_POST
    return is_short or any(run.style.stands_out for run in line.runs) or bool(_DRESS.search(line.text))


def _opens_plainly(text: str, rules: Rules) -> bool:
    """Whether the line starts with a keyword, in a game whose votes need no mark."""
    return "plain" in rules.vote_marks and text.lower().startswith((*rules.vote_words, *rules.unvote_words))


def phrases(line: MarkedLine, rules: Rules, below: str, *, is_whole_post: bool) -> Iterator[CaughtWords]:
    """The author's own phrases that are marked or emphasised, or have a sign, a typed tag or an address."""
    for start, end in line.stretches():
        style = line.style_at(start)
        dress = None if style.stands_out else _DRESS.search(line.text, start, end)
        is_dressed = (
            style.stands_out or is_marked(style, rules) or dress is not None or _opens_plainly(line.text, rules)
        )
        start = dress.start() if dress else start
        text = line.text[start:end].strip()[:REACH]
        is_own = style.spoken or rules.bare_name_votes  # a name that is quoted or struck still gets a verdict
        if not (text and is_own and (is_dressed or (is_whole_post and text == line.text))):
            continue
        if dress or text.endswith(":"):  # the name may lie outside the mark
            end = len(line.text)
            text = line.spoken(start, start + REACH).strip()
        starts_sentence = dress is not None or not line.text[max(start - 2, 0) : start].rstrip()[-1:].isalnum()
        yield CaughtWords(
            start, end, text, style, is_dressed, starts_sentence, f"{line.spoken(end, end + REACH)}\n{below}".strip()
        )
