"""Which lines of an e-mail its sender wrote just now, as against what it quotes and how it is signed.

Quote strippers keep only what stands above the first quote or "Thanks,". That would lose an action that is written
below the quote, and a change of mind in a postscript.
"""

import re
from collections.abc import Collection, Sequence
from html import escape

from modtool.venues.email.codes import ANY_CODE
from modtool.venues.read_back import letters

MAX_LINES = 3000
_LONGEST_HEADING = 300  # characters

_WHEN = re.compile(r"\b\d\d?[:.]\d\d\b.*\b20\d\d|20\d\d.*\d[:.]\d\d|\d[/.]\d\d?[/.]\d\d.*\d:\d\d")
_WROTE = re.compile(r"(?i)\b(?:wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev)\b.*[:：]$")
_ORIGINAL = re.compile(r"-{2,} ?[^\W\d][\w ]{3,40}?-{2,}|_{20,}")
_FROM = re.compile(r"(?i)\*?(?:from|von|de|da|van|från|fra|od|от|lähettäjä|feladó|kimden|发件人|差出人) ?[:：]")
_HEADER = re.compile(r"\*?\w[\w -]{0,20} ?[:：]")
_MADE_BY_A_PHONE = re.compile(
    r"(?i)(?:sent (?:from|with|via|using) (?:my )?[\w ™®-]{0,30}?(?:phone|ipad|android|galaxy|mail|outlook|device|aol"
    r"|blackberry|mobile|tablet|pixel)|get outlook for|von meinem \w+ gesendet|envoyé de mon|enviado desde mi)"
    r"[\w ™®.-]{0,30}(?:[<(]?https?://\S+)?"
)
_CLOSING = re.compile(
    r"(?i)(?:(?:many )?thanks|thank you|thx|cheers|(?:(?:all the |very )?best|kind|warm(?:est)?)(?: regards| wishes)?"
    r"|regards|sincerely|yours(?: truly| sincerely)?|love|take care)[,.!]*"
)
_AFTERTHOUGHT = re.compile(
    r"(?i)\W*(?:p\.? ?p?\.? ?s\b|edit\b|eta\b|actually\b|wait\b|oops\b|sorry\b|correction\b|update\b|on second"
    r"|scratch that|never ?mind|no,|(?:i(?:'ve| have)? )?changed? (?:that|it|of|my)\b|make that\b)"
)
_CODE_WITH_ITS_LABEL = re.compile(
    rf"(?i)[(\[]?(?:\b(?:my |your |the )?code(?: is)? ?[:=]? ?)?{ANY_CODE.pattern.removeprefix('(?i)')}[)\]]?[.,:]?"
)


def as_html(lines: Sequence[str], footer: str, mailbox: str, names: Collection[str]) -> str:
    """The mail as a PM, with no code in it. `footer` ends each of our mails, and `names` are what its sender signs."""
    lines = [" ".join(line.split()) for line in lines[:MAX_LINES]]
    quoted = _quoted(lines, letters(without_codes(footer)), mailbox)
    own = [place for place, line in enumerate(lines) if place not in quoted and line]
    signature = _signature(lines, own, quoted, names)
    shown = ((place, without_codes(line)) for place, line in enumerate(lines) if place not in signature)
    return "".join(
        f"<blockquote>{escape(line.lstrip('> '))}</blockquote>" if place in quoted else f"<p>{escape(line)}</p>"
        for place, line in shown
        if line
    )


def without_codes(text: str) -> str:
    """So that no code is read as a name, or passed on."""
    return _CODE_WITH_ITS_LABEL.sub("", text).strip() if ANY_CODE.search(text) else text


def _quoted(lines: Sequence[str], footer: str, mailbox: str) -> set[int]:
    """The places of the quoted lines, and of the headings above them."""
    quoted = {place for place, line in enumerate(lines) if _is_marked(line)}
    written = [place for place, line in enumerate(lines) if line]
    for index, place in enumerate(written):
        if place in quoted:
            continue
        below = [lines[one] for one in written[index : index + 6]]
        if size := _size_of_heading(below, mailbox):
            quoted.update(written[index : index + size])
            if not any(map(_is_marked, below[size : size + 1])):
                return quoted | set(range(place, _end_of_unmarked_quote(lines, place, footer)))
    return quoted


def _is_marked(line: str) -> bool:
    return line.startswith(">") and not re.match(r">[:._]", line)  # ">:)" is a face


def _size_of_heading(lines: Sequence[str], mailbox: str) -> int:
    """How many of these lines introduce a quote. 0 if the first is the sender's own."""
    first, *rest = (line[:_LONGEST_HEADING] for line in lines)
    headers = sum(bool(_HEADER.match(line)) for line in rest[:4])
    is_about_us = mailbox.casefold() in first.casefold()
    is_from = _FROM.match(first) and any("@" in line or _WHEN.search(line) for line in (first, *rest[:4]))
    if (is_from or (is_about_us and _HEADER.match(first))) and headers >= 2:
        return 1
    if _ORIGINAL.fullmatch(first):
        return int(headers >= 2 or any(map(_is_marked, rest[:1])) or "original" in first.casefold())
    is_above_a_quote = any(map(_is_marked, rest[:1]))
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


def _signature(lines: Sequence[str], own: Sequence[int], quoted: Collection[int], names: Collection[str]) -> set[int]:
    """The places of the lines that only sign the mail. A signature ends at a quote, or at an afterthought."""
    words_of_names = {word for name in names for word in re.findall(r"[^\W\d_]+", name.casefold())}
    signature: set[int] = set()
    is_inside, has_spoken, last = False, False, -1
    for place in own:
        line = lines[place]
        if _AFTERTHOUGHT.match(line) or any(between in quoted for between in range(last + 1, place)):
            is_inside = False
        words = set(re.findall(r"\w+", line.casefold()))
        is_set_off = (line[0] in "-–—~" and lines[last][-1:] not in (":", "")) or bool(_CLOSING.fullmatch(lines[last]))
        is_their_name = has_spoken and bool(words) and words <= words_of_names
        is_inside |= line == "--" or (is_their_name and is_set_off)
        if is_inside or _MADE_BY_A_PHONE.fullmatch(line[:_LONGEST_HEADING]):
            signature.add(place)
        else:
            has_spoken = True
        last = place
    return signature
