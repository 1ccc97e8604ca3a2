"""Which of a sender's lines only sign their e-mail. Whatever may change an order is never among them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from modtool.words.passing import is_pass

_LONGEST = 300  # characters of a line that are looked at

_MADE_BY_A_PHONE = re.compile(
    r"(?i)(?:sent (?:from|with|via|using) (?:my )?[\w ™®-]{0,30}?(?:phone|ipad|android|galaxy|mail|outlook|device|aol"
    r"|blackberry|mobile|tablet|pixel)|get outlook for|yahoo mail: |von meine\w \w+(?: \w+)? gesendet"
    r"|gesendet (?:von|mit)|envoyé (?:de|depuis) mon|enviado (?:desde mi|do meu)|inviato da"
    r"|verzonden (?:met|vanaf)|skickat från)[\w ™®.,]{0,40}(?:[<(]?https?://\S+)?"
)
_CLOSING = re.compile(
    r"(?i)(?:(?:many )?thanks|thank you|thx|cheers|(?:(?:all the |very )?best|kind|warm(?:est)?)(?: regards| wishes)?"
    r"|regards|sincerely|yours(?: truly| sincerely)?|love|take care|(?:\w+ ){0,2}gr(?:ü|u|ue)(?:ß|ss)(?:en?)?|[lv]g|mfg"
    r"|cordialement|saludos|saluti|(?:met vriendelijke )?groet(?:en|jes)?|mvh|pozdrawiam|с уважением)[,.!]*"
)
_NOTICE = re.compile(
    r"(?i)\W*(?:confidentiality|disclaimer)\b|.*\b(?:this|the) (?:e-?mail|message|communication)\b.{0,120}"
    r"\b(?:confidential|privileged|intended (?:solely|only))"
)
_POSTSCRIPT = r"p\.? ?p?\.? ?s|edit|eta|update|correction|sorry|oops|no,|no wait|wait|actually"
_SECOND_THOUGHT = (
    r"actually|wait|instead|on second|scratch|never ?mind|nvm|cancel|disregard"
    r"|(?:ignore|forget) (?:that|this|it|my|the)|make (?:that|it)|changed? (?:that|it|of|my|to)"
    r"|switch to|i meant?|i'd rather"
)
_BEGINS_AN_AFTERTHOUGHT = re.compile(rf"(?i)\W*(?:{_POSTSCRIPT})(?!\w)")
_HOLDS_AN_AFTERTHOUGHT = re.compile(rf"(?i)\b(?:{_SECOND_THOUGHT})\b")
_OF_ONESELF = re.compile(r"(?<![\w.-])[Ii](?:['’]\w+| [a-z])")
_GOES_ON = re.compile(r"[a-z']+,? [a-z']+\b(?![.@]\w)")  # a signature's lines begin with a capital
_VERB = r"(?:i(?:'ll| will)? )?(?:kill|protect|investigate|check|save|block|track|watch|jail|shoot|target|vote|visit):?"

_Part = Literal["program", "hand", "notice"]  # added by a mail program, typed, or added by a company


@dataclass(frozen=True)
class Signer:
    names: Collection[str]  # their own: in the game, and on their mail
    others: Collection[str]  # everyone else's in the game

    @cached_property
    def _own_words(self) -> set[str]:
        return {word for name in self.names for word in re.findall(r"[^\W\d_]+", name.casefold())}

    def _another(self, line: str) -> str:
        """A pattern of the others' names that the line holds. One of them all is slow to make for each sender."""
        folded = line.casefold()
        return "|".join(re.escape(name) for name in self.others if name.casefold() in folded) or "(?!)"

    def is_called(self, line: str) -> bool:
        words = set(re.findall(r"\w+", line.casefold()))
        return bool(words) and words <= self._own_words

    def names_another(self, line: str) -> bool:
        return not self.is_called(line) and bool(re.search(rf"(?i)(?<!\w)(?:{self._another(line)})(?!\w)", line))

    def talks(self, line: str, within: _Part, before: str) -> bool:
        """True for a line of a signature that its sender may well have typed for this mail."""
        if line.endswith("?") or (within != "program" and _OF_ONESELF.search(line)):
            return True
        if within == "notice":  # it may hold any word, and be broken anywhere
            is_new = before.endswith(".")
            return is_new and bool(_GOES_ON.match(line) or (len(line.split()) <= 6 and self.names_another(line)))
        if _HOLDS_AN_AFTERTHOUGHT.search(line):
            return True
        if within == "program":  # leave out a firm's name, or "Bob's"
            line = "" if line.istitle() and len(line.split()) > 3 else re.sub(r"\w+['’]s\b", "", line)
        return bool(_GOES_ON.match(line)) or self.names_another(line)

    def may_be_called(self, line: str) -> bool:
        """True for a few words that look like a name, and like no order."""
        words = re.findall(r"\w+", line)
        is_like_a_name = 0 < len(words) <= 4 and all(word[0].isupper() or word in ("x", "xx") for word in words)
        return self.is_called(line) or (is_like_a_name and not (self.names_another(line) or is_pass(line)))

    def gives_an_order(self, line: str) -> bool:
        return bool(re.fullmatch(rf"(?i){_VERB} (?:{self._another(line)})(?: please)?\W*", line)) or is_pass(line)


def signing(lines: Sequence[str], signer: Signer) -> set[int]:
    """The places of those lines that are a signature. They are one stretch of a mail, with no quote between them."""
    found: set[int] = set()
    within: _Part | None = None
    for place, line in enumerate(one[:_LONGEST] for one in lines):
        before, below = (lines[place - 1] if place else ""), lines[place + 1 : place + 2]
        if place and _NOTICE.match(line):
            within, before = "notice", ""
        if _BEGINS_AN_AFTERTHOUGHT.match(line) or signer.gives_an_order(line):
            within = None
        elif _MADE_BY_A_PHONE.fullmatch(line) and not signer.talks(line.capitalize(), "hand", before):
            found.add(place)
        elif within and signer.talks(line, within, before):
            within = None
        elif line.rstrip() == "--":  # a mail program puts a space after it
            within = "hand" if line == "--" else "program"
        elif place and not within:
            is_closing = _CLOSING.fullmatch(line) and any(map(signer.may_be_called, below))
            is_dashed = line[0] in "-–—~" and not before.endswith(":") and signer.is_called(line)
            within = "hand" if is_closing or is_dashed else None
        if within:
            found.add(place)
    return found
