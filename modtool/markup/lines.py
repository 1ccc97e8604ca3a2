"""Splits HTML into lines of styled runs in one pass. It builds no tree, as a long thread has many posts."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from html import unescape
from itertools import groupby, islice
from operator import itemgetter

from modtool.markup.style import Style, element_style

MAX_DEPTH = 200
MAX_LINKS = 20
ANY_TAG = re.compile(r"<[^<>]*+>")

# A tag has a bounded number of pieces and no "<" outside quotes, so unclosed tags cannot make the search quadratic.
_NAME_AND_ATTRIBUTES = r"""([a-zA-Z][\w:-]*+)((?:[^<>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=){0,200}+)>"""
_TOKEN = re.compile(rf"<!--.*?(?:-->|\Z)|<(/?){_NAME_AND_ATTRIBUTES}", re.DOTALL)
_STYLING_TAG = re.compile(rf"<(?!br>|a href|img ){_NAME_AND_ATTRIBUTES}")
_ATTRIBUTE = re.compile(r"""([^\s=/"']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""")
_ADDRESS = re.compile(r' (?:href|cite|data-post-id|onclick)="[^"]*+"')
_LINK = r"<a ([^<>]{1,2000}+)>((?:[^<]|<(?!/?a\b)){1,500}+)</a>"
_SPACES = re.compile(r"\s+")
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_RARE_ENTITY = re.compile(r"&(?!quot;|amp;|[gl]t;|#0?39;|#x27;)")
_LONG_ENTITY = re.compile(r"&#(?=\d{12})")
_VOID = frozenset(("br", "hr", "img", "input", "wbr", "meta", "link", "source", "col", "area", "embed", "param"))
# MyBB names its smileys instead of giving what was typed.
_SMILEY_CODES = {"Smile": ":)", "Wink": ";)", "Big Grin": ":D", "Tongue": ":P", "Confused": ":s", "Sad": ":("}
_PLAIN = Style()


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    style: Style


@dataclass(frozen=True, slots=True)
class Line:
    text: str  # the runs' texts, joined
    runs: tuple[Run, ...]


def styled_lines(html: str) -> list[Line]:
    """The lines that a reader sees, without the empty ones. Neighbouring runs differ in style."""
    page, place = _Page(), 0
    for token in _TOKEN.finditer(html):
        if token.start() > place:
            page.write(html[place : token.start()])
        place = token.end()
        closing, tag, attributes = token.groups()
        if closing:
            page.close(tag.lower())
        elif tag:
            page.open(tag.lower(), attributes)
    page.write(html[place:])
    page.end_line()
    return page.lines


def spoken_text(html: str) -> str:
    """The author's own words, without quotes, code or struck text."""
    lines = ("".join(run.text if run.style.spoken else " " for run in line.runs) for line in styled_lines(html))
    return "\n".join(" ".join(words) for line in lines if (words := line.split()))


def marked_text(html: str) -> str:
    """All the words. What is quoted or struck out gets a line of its own that starts with ">"."""
    lines = []
    for line in styled_lines(html):
        cited = "".join(run.text for run in line.runs if run.style.quoted or run.style.struck).strip()
        own = "".join(" " if run.style.quoted or run.style.struck else run.text for run in line.runs).strip()
        lines += [*([f"> {cited}"] if cited else []), *([own] if own else [])]
    return "\n".join(lines)


def is_marked(line: str) -> bool:
    """Whether a line of plain text is marked as a quote."""
    return line.startswith(">") and not re.match(r">[:._]", line)  # ">:)" is a face


def hidden_addresses(html: str) -> dict[str, str]:
    """The web address of each link whose words are not that address, by those words. A mention is no link."""
    links = ((_attributes(found[1]).get("href", ""), spoken_text(found[2])) for found in re.finditer(_LINK, html))
    web = ((href, words) for href, words in links if href.startswith(("http://", "https://")))
    return {words: href for href, words in islice(web, MAX_LINKS) if words not in ("", href) and words[0] != "@"}


def untagged(html: str) -> str:
    """All the text in lower case, to seek a word in before the far slower reading of the lines.

    The commonest entities are left as they are, since no word has them.
    """
    text = ANY_TAG.sub("", html) if "<" in html else html
    is_plain = text.isascii() and not ("&" in text and _RARE_ENTITY.search(text))
    return (text if is_plain else shown_text(text)).lower()


def styles_in(html: str) -> set[Style]:
    """What each element would do to plain text. Far quicker than reading the lines."""
    tags = set(_STYLING_TAG.findall(html))
    return {_inside(_PLAIN, tag.lower(), _without_addresses(tag, attributes))[0] for tag, attributes in tags}


class _Page:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._pieces: list[tuple[str, Style]] = []
        self._style = _PLAIN
        self._open: list[tuple[str, Style, bool]] = []  # each tag, the style around it, and whether it is a block
        self._depths: Counter[str] = Counter()

    def open(self, tag: str, attributes: str) -> None:
        if tag == "br":
            self.end_line()
            return
        if tag == "img":
            self._add(_smiley_text(attributes), replace(self._style, smiley=True))
            return
        if tag in ("li", "p", "td") and self._open and self._open[-1][0] == tag:
            self.close(tag)  # their end tags are optional
        style, is_block = _inside(self._style, tag, _without_addresses(tag, attributes))
        if is_block:
            self.end_line()
        elif tag in ("td", "th"):
            self._add(" ", self._style)
        if tag not in _VOID and not (style.furniture and attributes.endswith("/")):
            self._open.append((tag, self._style, is_block))
            self._depths[tag] += 1
            self._style = replace(style, too_deep=True) if len(self._open) > MAX_DEPTH else style

    def close(self, tag: str) -> None:
        while self._depths[tag]:
            closed, self._style, is_block = self._open.pop()
            self._depths[closed] -= 1
            if is_block:
                self.end_line()
            if closed == tag:
                return

    def write(self, source: str) -> None:
        text = shown_text(source if self._depths["pre"] else source.replace("\n", " "))
        first, *others = text.split("\n")
        self._add(first, self._style)
        for other in others:
            self.end_line()
            self._add(other, self._style)

    def _add(self, text: str, style: Style) -> None:
        if "  " in text or not text.isprintable():
            text = _SPACES.sub(" ", text)
        if not self._pieces or self._pieces[-1][0].endswith(" "):
            text = text.lstrip()
        if text and not style.furniture:
            self._pieces.append((text, style))

    def end_line(self) -> None:
        if not self._pieces:
            return
        last, last_style = self._pieces.pop()
        if last := last.rstrip():
            self._pieces.append((last, last_style))
        if len(self._pieces) == 1:
            self.lines.append(Line(self._pieces[0][0], (Run(*self._pieces[0]),)))
        else:
            groups = groupby(self._pieces, key=itemgetter(1))
            runs = tuple(Run("".join(map(itemgetter(0), pieces)), style) for style, pieces in groups)
            self.lines.append(Line("".join(run.text for run in runs), runs))
        self._pieces = []


def _without_addresses(tag: str, attributes: str) -> str:
    """The attributes without a link's or a quote's address, which would crowd the cache of styles."""
    return _ADDRESS.sub("", attributes) if tag in ("a", "blockquote") else attributes


@lru_cache(maxsize=1024)
def _inside(outer: Style, tag: str, attributes: str) -> tuple[Style, bool]:
    return element_style(outer, tag, _attributes(attributes))


def _attributes(source: str) -> dict[str, str]:
    return {name.lower(): _unescaped("".join(value)) for name, *value in _ATTRIBUTE.findall(source)}


def shown_text(source: str) -> str:
    """The text between tags, without entities or characters that take no room."""
    text = _unescaped(source)
    return text if text.isascii() and text.replace("\n", "").isprintable() else _UNSEEN.sub("", text)


def _unescaped(source: str) -> str:
    # Python refuses to convert a number with thousands of digits.
    return unescape(_LONG_ENTITY.sub("&amp;#", source)) if "&" in source else source


def _smiley_text(source: str) -> str:
    """What was typed to get this picture, if it is a smiley: it may have been part of a name."""
    attributes = _attributes(source)
    kind = (attributes.get("class", "") + attributes.get("src", "")).lower()
    alt = attributes.get("alt", "")
    return _SMILEY_CODES.get(alt, alt) if any(word in kind for word in ("smil", "emoji", "emoticon")) else ""
