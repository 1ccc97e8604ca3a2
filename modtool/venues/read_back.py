"""Whether the HTML that a forum shows was made from the BBCode that we sent.

Only letters and digits are compared. Where a forum may add or drop some, as at a quote or a smiley, and only there,
the two may differ.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

from bs4 import BeautifulSoup, Tag
from rapidfuzz import fuzz

MAX_ADDED_LETTERS = 60  # by the forum at one tag: "Quote from: … on 5 January", "Code: Select all"
ALIKE_PERCENT = 75

_PLAIN_TAGS = {
    *("b", "i", "u", "s", "strike", "color", "colour", "size", "font", "highlight", "sub", "sup", "tt", "url", "email"),
    *("list", "li", "center", "left", "right", "align", "indent", "table", "tr", "td", "th", "nobbc", "plain", "hr"),
}
_MARKUP = re.compile(
    r"(?P<replaced>\[(?P<media>img|youtube|video|media|dice|countdown|attach)\b[^\[\]]*\][^\[]*\[/(?P=media)\]|^/me )"
    r"|\[/?(?P<tag>[a-z]\w*)(?P<option>[= ](?:\"[^\"\n]{0,200}\"|[^\[\]\n])*+)?\]"
    r"|(?P<www>\b(?=www\.))"
    r"|:[a-z_]+:|[oc]:-?\)|[:;]-?[dpoxs]|8-?\)|\((?:c|r|tm)\)|&#?\w+;",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class _Stretch:
    letters: str = ""
    is_optional: bool = False
    is_anything: bool = False


def letters(text: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFC", text)).casefold()


def shows(html: str, bbcode: str, *, after_other_text: bool = False) -> bool:
    shown = _shown_letters(html)
    places = set(range(len(shown))) if after_other_text else {0}  # where the stretches so far can have led
    for stretch in _stretches(bbcode):
        if stretch.is_anything:
            places = {place + added for place in places for added in range(MAX_ADDED_LETTERS + 1)}
            continue
        after = {place + len(stretch.letters) for place in places if shown.startswith(stretch.letters, place)}
        places = after | places if stretch.is_optional else after
    return len(shown) in places


def resembles(html: str, bbcode: str) -> bool:
    """Whether the two are much alike, as a word filter or a tag of the forum's own would leave them."""
    sent = "".join(stretch.letters for stretch in _stretches(bbcode) if not stretch.is_optional)
    return fuzz.ratio(_shown_letters(html), sent, score_cutoff=ALIKE_PERCENT) > 0


def is_subject(shown: str, sent: str, longest: int) -> bool:
    """Whether a listed subject may be the one sent. A word filter leaves stars, and some forums cut a long subject."""
    if "**" in shown or not letters(sent):
        return True
    is_cut = len(sent) > longest and len(shown) >= longest // 2 and letters(sent).startswith(letters(shown))
    return is_cut or letters(shown) == letters(sent)


def replaced_words(sent: str, shown: str) -> dict[str, str]:
    """The words that a word filter would have put others for. Empty if no filter is likely to have made `shown`."""
    before, after = (re.findall(r"\w+", text.casefold()) for text in (sent, shown))
    changes = [change for change in SequenceMatcher(None, before, after).get_opcodes() if change[0] != "equal"]
    replaced = {" ".join(before[start:end]): " ".join(after[at:to]) for _, start, end, at, to in changes}
    is_little = 2 * sum(len(words.split()) for words in replaced) <= len(before)
    return replaced if is_little and all(replaced) and not re.search(r"\d", "".join(replaced)) else {}


def with_words(text: str, replaced: Mapping[str, str]) -> str:
    for words, others in replaced.items():
        text = re.sub(rf"(?i)\b{re.escape(words)}\b", others, text)
    return text


def _stretches(bbcode: str) -> Iterator[_Stretch]:
    closed = {name.lower() for name in re.findall(r"\[/(\w+)\]", bbcode)}
    end = 0
    for found in _MARKUP.finditer(bbcode):
        yield _Stretch(letters(bbcode[end : found.start()]))
        yield from _markup_stretches(found, closed)
        end = found.end()
    yield _Stretch(letters(bbcode[end:]))


def _markup_stretches(found: re.Match[str], closed: set[str]) -> list[_Stretch]:
    tag, anything = (found["tag"] or "").lower(), _Stretch(is_anything=True)
    as_typed = _Stretch(letters(found[0]), is_optional=True)  # a forum shows a tag that it does not know
    if found["www"] is not None:
        return [_Stretch("http", is_optional=True)]
    if found["replaced"]:
        return [as_typed, anything]
    if not tag or tag in _PLAIN_TAGS:
        return [as_typed]
    if tag not in closed:  # part of a name, such as [TJ]Rook
        return [_Stretch(as_typed.letters)]
    if tag == "quote" and (author := re.fullmatch(r'="?([^"=]+)"?', found["option"] or "")):
        return [anything, _Stretch(letters(author[1])), anything]
    return [as_typed, _Stretch(letters(found["option"] or ""), is_optional=True), anything]


def _shown_letters(html: str) -> str:
    soup = BeautifulSoup(f"<div>{html}</div>", "lxml")
    for machinery in soup.select("script, style"):
        machinery.extract()
    for emoji in soup.select("img[class*=emoji][alt]"):  # some hold a letter or a digit
        if not str(emoji["alt"]).isascii():
            emoji.replace_with(str(emoji["alt"]))
    for link in soup.select("a[href]"):
        if _is_shortened(link):
            link.string = str(link["href"])
    return letters(soup.get_text())


def _is_shortened(link: Tag) -> bool:
    ends = [end.strip() for end in link.get_text().split("...")]
    is_cut = len(ends) == 2 or "postlink-local" in link.get_attribute_list("class")
    return is_cut and all(end and end in str(link["href"]) for end in ends)
