"""How a replacement is announced."""

import re
from collections.abc import Iterator

from modtool.infer.mentions import NAME, MaskedLine
from modtool.infer.wording.common import any_of, may_be_a_name, reported

_NEWCOMER = any_of(
    r"^[^\w\0]*(\w[\w.'-]*(?: [\w.'-]+){0,2}?) (?:replaces|has replaced|is replacing|subs in for) \0",
    r"\0 (?:is|was|has been) replaced by (\w[\w'-]*(?: (?-i:[A-Z])[\w'-]*){0,2})",
    r"\0 (?:is )?out\W{1,3}(?:and )?(\w[\w'-]*) (?:is )?in\W*$",
)
_OUT_AND_IN = any_of(r"\0 (?:is )?out\W{1,3}(?:and )?\0 (?:is )?in\W*$", r"\bout: ?\0\W{1,3}in: ?\0")
_IN_AND_OUT = any_of(r"\0 (?:is )?in\W{1,3}(?:and )?\0 (?:is )?out\W*$", r"\bin: ?\0\W{1,3}out: ?\0")
LEAVING = any_of(r"replac|\bsub(?:s|bed|bing|stitut\w+)?\b")
_TAKING_OVER = re.compile(r" (?:over|in for)\b")
_SOMEONE = r"\0(?:,? (?:and |& )?\0){0,5}"
_REPLACED_BY = any_of(
    rf"({_SOMEONE})[^\0]{{0,30}}?\b(?:replaced|subbed(?: out)?|substituted) (?:by|with|for)\b[^\0]{{0,30}}({_SOMEONE})"
)
_REPLACES = any_of(
    rf"({_SOMEONE})[^\0]{{0,40}}?\b(?:replaces?|replaced|replacing|(?:sub(?:s|bed|bing)?|in|substitutes) for"
    rf"|(?:takes?|taking|taken|took) over)\b[^\0]{{0,25}}({_SOMEONE})"
)


def newcomers(text: str) -> Iterator[str]:
    found = _NEWCOMER.search(text)
    name = found and (found[1] or found[2] or found[3])
    if name and may_be_a_name(name):
        yield name


def handovers(sentence: MaskedLine) -> Iterator[tuple[str, str]]:
    """Pairs of the leaver and the substitute."""
    if len(sentence.names) == 2 and reported(_OUT_AND_IN, sentence.text):
        yield sentence.names[0], sentence.names[1]
    elif len(sentence.names) == 2 and reported(_IN_AND_OUT, sentence.text):
        yield sentence.names[1], sentence.names[0]
    if len(sentence.names) < 2 or not (LEAVING.search(sentence.text) or _TAKING_OVER.search(sentence.text)):
        return
    passive = list(_REPLACED_BY.finditer(sentence.text))
    for found in passive or _REPLACES.finditer(sentence.text):
        first, second = (
            sentence.names[sentence.text.count(NAME, 0, found.start(n)) : sentence.text.count(NAME, 0, found.end(n))]
            for n in (1, 2)
        )
        size = min(len(first), len(second))
        first, second = first[-size:], second[:size]
        yield from zip(first, second, strict=True) if passive else zip(second, first, strict=True)
