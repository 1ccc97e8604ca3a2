"""The time of day within a written date, and the words that stand beside it."""

import re
from dataclasses import dataclass
from datetime import time

# The words for AM and PM. A short one may be another language's preposition, so it must end its phrase.
_SHORT = {"am": "öö ap de fm dop sa дп πμ ص", "pm": "ös ip du em odp pop ch пп μμ م"}
_LONG = {
    "am": "vormittags vormittag vorm morgens förmiddag утра 上午 早上 凌晨 午前 오전",
    "pm": "nachmittags nachmittag nachm abends eftermiddag вечера 下午 晚上 午後 오후",
}
_PM = frozenset(f"{_SHORT['pm']} {_LONG['pm']}".split())
_SHORT_WORD, _LONG_WORD = ("|".join(" ".join(words.values()).split()) for words in (_SHORT, _LONG))
_HALF_AFTER = re.compile(rf" ?(?:([ap])\.? ?m\b|({_LONG_WORD})\b|({_SHORT_WORD})(?=[.,]| -|$))\.?")
_HALF_BEFORE = re.compile(rf"(?:({_LONG_WORD})|\b({_SHORT_WORD})\.|\b([ap])\. ?m\.) ?$")
_CLOCK = re.compile(r"(?<!\d)(?<!\d:)(\d\d?)[:h](\d\d)(?::(\d\d))?(?: ?(?:uhr|uur|hs?|hrs)\b\.?)?")
_O_CLOCK = re.compile(r"\b(?:klo?|a las?|godz)[.:]? ?$")
_WORD = r"([^\W\d]+(?:[+-][\d:]+)?)"  # "gmt+9" is one
_LAST_WORD, _FIRST_WORD = re.compile(rf"{_WORD}\W*$"), re.compile(rf"\W*{_WORD}")


@dataclass(frozen=True)
class ClockTime:
    at: time | None  # None when no clock shows such a time
    date: str  # the text without the clock
    beside: tuple[str, ...]  # the words before and after it, which may belong to the date or may change the time


def find_clock(text: str) -> ClockTime | None:
    """Finds the time of day in a text, which must be in lower case with single spaces."""
    clock = _CLOCK.search(text)
    if not clock:
        return None
    before, after = _O_CLOCK.sub("", text[: clock.start()]), text[clock.end() :]
    hour, minute, second = (int(part or 0) for part in clock.groups())
    if half := _HALF_AFTER.match(after):
        after = after[half.end() :]
    elif half := _HALF_BEFORE.search(before):
        before = before[: half.start()]
    if half and hour <= 12:
        word = "".join(half.groups(""))
        hour = hour % 12 + 12 * (word == "p" or word in _PM)
    at = time(hour, minute, second) if hour < 24 and minute < 60 and second < 60 else None
    beside = tuple(word[1] for word in (_LAST_WORD.search(before), _FIRST_WORD.match(after)) if word)
    return ClockTime(at, f"{before} {after}".strip(" ,-@"), beside)
