"""Which of a sender's lines only sign their e-mail. Whatever may change an order is never among them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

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
_VERB = r"(?:i(?:'ll| will)? )?(?:kill|protect|investigate|check|save|block|track|watch|jail|shoot|target|vote|visit):?"


@dataclass(frozen=True)
class Signer:
    names: Collection[str]  # their own: in the game, and on their mail
    others: Collection[str]  # everyone else's in the game

    @cached_property
    def _own_words(self) -> set[str]:
        return {word for name in self.names for word in re.findall(r"[^\W\d_]+", name.casefold())}

    @cached_property
    def _another(self) -> str:
        return "|".join(map(re.escape, self.others)) or "(?!)"

    def is_called(self, line: str) -> bool:
        words = set(re.findall(r"\w+", line.casefold()))
        return bool(words) and words <= self._own_words

    def names_another(self, line: str) -> bool:
        return not self.is_called(line) and bool(re.search(rf"(?i)(?<!\w)(?:{self._another})(?!\w)", line))

    def may_be_called(self, line: str) -> bool:
        """True for a few words that look like a name, and like no order."""
        words = re.findall(r"\w+", line)
        is_like_a_name = 0 < len(words) <= 4 and all(word[0].isupper() or word in ("x", "xx") for word in words)
        return self.is_called(line) or (is_like_a_name and not (self.names_another(line) or is_pass(line)))

    def gives_an_order(self, line: str) -> bool:
        return bool(re.fullmatch(rf"(?i){_VERB} (?:{self._another})(?: please)?\W*", line)) or is_pass(line)


def signing(lines: Sequence[str], signer: Signer) -> set[int]:
    """The places of those lines that are a signature. They are one stretch of a mail, with no quote between them."""
    found: set[int] = set()
    is_inside = is_by_hand = is_notice = False
    for place, line in enumerate(one[:_LONGEST] for one in lines):
        before, below = (lines[place - 1] if place else ""), lines[place + 1 : place + 2]
        is_notice |= bool(place and _NOTICE.match(line))
        if _BEGINS_AN_AFTERTHOUGHT.match(line) or signer.gives_an_order(line):
            is_inside = is_notice = False
        elif not is_notice and (_HOLDS_AN_AFTERTHOUGHT.search(line) or (is_by_hand and signer.names_another(line))):
            is_inside = False
        elif line.rstrip() == "--":  # a mail program puts a space after it
            is_inside, is_by_hand = True, line == "--"
        elif _MADE_BY_A_PHONE.fullmatch(line):
            found.add(place)
        elif place:
            is_closing = _CLOSING.fullmatch(line) and any(map(signer.may_be_called, below))
            is_dashed = line[0] in "-–—~" and not before.endswith(":") and signer.is_called(line)
            is_inside |= bool(is_closing or is_dashed or is_notice)
        if is_inside:
            found.add(place)
    return found
