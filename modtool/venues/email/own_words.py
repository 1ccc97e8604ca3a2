"""Which lines of an e-mail its sender wrote just now, as against what it quotes and how it is signed.

Quote strippers keep only what stands above the first quote or "Thanks,". That would lose an action that is written
below the quote, and a change of mind in a postscript.
"""

import re
from collections.abc import Sequence
from html import escape
from itertools import groupby
from operator import itemgetter

from modtool.markup import is_marked
from modtool.venues.email.bodies import Body
from modtool.venues.email.codes import ANY_CODE
from modtool.venues.email.signatures import Signer, signing
from modtool.venues.read_back import letters

MAX_LINES = 3000
_LONGEST_HEADING = 300  # characters

_WHEN = re.compile(r"\b\d\d?[:.]\d\d\b.*\b20\d\d|20\d\d.*\d[:.]\d\d|\d[/.]\d\d?[/.]\d\d.*\d:\d\d")
_WROTE = re.compile(r"(?i)\b(?:wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev)\b.*[:：]$")
_ORIGINAL = re.compile(r"-{2,} ?[^\W\d][\w ]{3,40}?-{2,}|_{20,}")
_FROM = re.compile(r"(?i)\*?(?:from|von|de|da|van|från|fra|od|от|lähettäjä|feladó|kimden|发件人|差出人) ?[:：]")
_HEADER = re.compile(r"\*?\w[\w -]{0,20} ?[:：]")
_WRAPPED = range(55, 80)  # the lengths of a line that a mail program may have broken
_CODE_WITH_ITS_LABEL = re.compile(
    rf"(?i)[(\[]?(?:\b(?:my |your |the )?code(?: is)? ?[:=]? ?)?{ANY_CODE.pattern.removeprefix('(?i)')}[)\]]?[.,:]?"
)


def as_html(body: Body, footer: str, mailbox: str, signer: Signer) -> str:
    """The mail as a PM, with no code in it. `footer` ends each of our mails."""
    lines = [line if line == "-- " else " ".join(line.split()) for line in body.lines[:MAX_LINES]]
    quoted = _quoted(lines, letters(without_codes(footer)), mailbox)
    shown = ((place in quoted, without_codes(line)) for place, line in enumerate(lines))
    html = []
    for is_quoted, group in groupby(shown, key=itemgetter(0)):
        stretch = [line for _, line in group]
        if is_quoted:
            html += [f"<blockquote>{escape(line.lstrip('> '))}</blockquote>" for line in stretch if line]
        else:
            own = list(filter(None, _unwrapped(stretch) if body.is_plain else stretch))
            signature = signing(own, signer)
            html += [f"<p>{escape(line)}</p>" for place, line in enumerate(own) if place not in signature]
    return "".join(html)


def _unwrapped(lines: Sequence[str]) -> list[str]:
    """The lines, with each sentence in one again that was broken at the margin."""
    joined: list[str] = []
    for before, line in zip(["", *lines], lines, strict=False):
        is_full = len(before) in _WRAPPED and len(before) + len(line.partition(" ")[0]) >= 65
        if is_full and before[-1] not in ".!?:" and line[:1].isalnum() and not re.match(r"\w+:", line):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def without_codes(text: str) -> str:
    """So that no code is read as a name, or passed on."""
    return _CODE_WITH_ITS_LABEL.sub("", text).strip() if ANY_CODE.search(text) else text


def _quoted(lines: Sequence[str], footer: str, mailbox: str) -> set[int]:
    """The places of the quoted lines, and of the headings above them."""
    quoted = {place for place, line in enumerate(lines) if is_marked(line)}
    written = [place for place, line in enumerate(lines) if line]
    for index, place in enumerate(written):
        if place in quoted:
            continue
        below = [lines[one] for one in written[index : index + 6]]
        if size := _size_of_heading(below, mailbox):
            quoted.update(written[index : index + size])
            if not any(map(is_marked, below[size : size + 1])):
                return quoted | set(range(place, _end_of_unmarked_quote(lines, place, footer)))
    return quoted


def _size_of_heading(lines: Sequence[str], mailbox: str) -> int:
    """How many of these lines introduce a quote. 0 if the first is the sender's own."""
    first, *rest = (line[:_LONGEST_HEADING] for line in lines)
    headers = sum(bool(_HEADER.match(line)) for line in rest[:4])
    is_about_us = mailbox.casefold() in first.casefold()
    is_dated_first = _HEADER.match(first) and _WHEN.search(first) and any(map(_FROM.match, rest[:1]))
    is_from = (_FROM.match(first) or is_dated_first) and any(
        "@" in line or _WHEN.search(line) for line in (first, *rest[:4])
    )
    if (is_from or (is_about_us and _HEADER.match(first))) and headers >= 2:
        return 1
    if _ORIGINAL.fullmatch(first):
        return int(headers >= 2 or any(map(is_marked, rest[:1])) or "original" in first.casefold())
    is_above_a_quote = any(map(is_marked, rest[:1]))
    if _is_attribution(first, mailbox) or (is_above_a_quote and _WROTE.search(first)):
        return 1
    # A mail program may break it in two.
    is_broken = rest and _WHEN.search(first) and not _is_attribution(rest[0], mailbox, needs_a_time=True)
    return 2 if is_broken and _is_attribution(f"{first} {rest[0]}", mailbox) else 0


def _is_attribution(line: str, mailbox: str, *, needs_a_time: bool = False) -> bool:
    """True for such as "On 4 Jan 2027 at 15:00, Mod <mod@example.org> wrote:", in any language."""
    signs = [mailbox.casefold() in line.casefold(), _WHEN.search(line), _WROTE.search(line)]
    return line.endswith((":", "：")) and sum(map(bool, signs)) >= 2 and bool(signs[1] or not needs_a_time)


def _end_of_unmarked_quote(lines: Sequence[str], start: int, footer: str) -> int:
    """Nothing shows where such a quote ends, but a mail of ours ends with its footer."""
    for end in range(len(lines), start, -1) if footer else ():
        if ANY_CODE.search(lines[end - 1]):
            before = "\n".join(line.lstrip("> ") for line in lines[max(start, end - 12) : end])
            if letters(without_codes(before)).endswith(footer):
                return end
    return len(lines)
