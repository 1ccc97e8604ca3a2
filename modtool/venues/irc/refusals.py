"""How a server says no. Each has numerics of its own, so any that is not known to be harmless counts."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from modtool.venues.irc.lines import plain_line

# "targets": we have written to too many new people. "flood": too much is being said to that target, by anyone.
Cause = Literal["blocked", "targets", "flood"]

_CAUSES: dict[int, Cause] = {263: "flood", 439: "targets", 707: "targets"}
_FIRST_ERROR = 400
# No message of the day; WATCH; a knock; someone has written to us; MONITOR; our own account.
_HARMLESS = {422, *range(597, 610), 710, 718, *range(730, 734), 900, 901, 903}
_THROTTLED = re.compile(r"\bthrottled\b", re.IGNORECASE)  # Solanum has no numeric for this
_DROPPED = re.compile(r"\bmessage\b.*\b(?:blocked|discarded|dropped|filtered|not (?:sent|delivered))\b", re.IGNORECASE)


@dataclass(frozen=True)
class Refusal:
    cause: Cause
    words: str  # the server's
    about: str = ""  # the nick or channel, if it names one


def refusal_in(event: Any) -> Refusal | None:
    """The refusal that an event of the `irc` library is, if any."""
    words, code = [plain_line(word) for word in event.arguments], getattr(event.type, "code", "")
    if event.type == "fail":
        return Refusal("blocked", ": ".join(words))
    if event.type == "privnotice" and "!" not in (event.source or "") and words:
        if _THROTTLED.search(words[0]):
            return Refusal("flood", words[0])
        return Refusal("blocked", words[0]) if _DROPPED.search(words[0]) else None
    number = int(code) if code.isdecimal() else 0
    if number in _CAUSES or (number >= _FIRST_ERROR and number not in _HARMLESS):
        return Refusal(_CAUSES.get(number, "blocked"), ": ".join(words), words[0] if words[1:] else "")
    return None
