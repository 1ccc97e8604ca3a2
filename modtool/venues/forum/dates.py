"""Dates as forums write them, in the viewer's own time."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from modtool.times import MONTHS, WEEKDAYS

MAX_DATE_LENGTH = 100
ORDERS = ("mdy", "dmy", "ymd")

# Tried when the page's own language fails. Letting dateparser try all that it knows takes seconds.
_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "sv", "hu", "tr", "fi")
_FILLERS = {"at", "on", "of", "the", "posted", "st", "nd", "rd", "th"}
_DIGITS = re.compile(r"(?<!\d)(\d{1,4}) ?([-./]) ?(\d\d?) ?\2 ?(\d{1,4})(?!\d)")
_ANY_MOMENT = datetime(2001, 6, 15, 12, 34, 56)  # noqa: DTZ001 - its odd seconds show what is counted back
_AGO = re.compile(r"(\d{1,4}|an?|one|less than an?) (second|minute|hour|day|week)s? ago")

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
class WrittenTime:
    """What a text may mean: a local time for each order of day and month that fits, or a while ago."""

    local: dict[str, datetime]
    ago: timedelta | None = None
    slack: timedelta = timedelta(0)
    relative: bool = False  # it depends on when the page was made
    unread: tuple[str, ...] = ()  # words beside the clock that may mean "afternoon", or name a zone


@dataclass(frozen=True)
class ClockTime:
    at: time | None  # None when no clock shows such a time
    date: str  # the text without the clock
    beside: tuple[str, ...]  # the words before and after it, which may belong to the date or may change the time


def _find_clock(text: str) -> ClockTime | None:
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


def read_written(text: str, today: date, language: str | None) -> WrittenTime | None:
    text = " ".join(text.casefold().split())
    if len(text) > MAX_DATE_LENGTH:
        return None
    clock = _find_clock(text)
    if not clock and (ago := _ago(text, language)):
        return ago
    words, at = (clock.date, clock.at) if clock else (text, time(12))
    if at is None or not (days := _days(words, today, language)):
        return None
    local = {order: datetime.combine(day, at) for order, day in days.items()}
    relative = not re.search(r"\d", words)
    if not clock:
        return WrittenTime(local, None, timedelta(hours=12), relative)
    unread = (word for word in clock.beside if not _leaves_the_time_alone(word, language))
    # A word without which the date reads otherwise is a part of the date.
    unread = (word for word in unread if _days(words.replace(word, " "), today, language) == days)
    return WrittenTime(local, relative=relative, unread=tuple(unread))


@lru_cache(maxsize=256)
def _leaves_the_time_alone(word: str, language: str | None) -> bool:
    """Whether the word is known as a weekday, a month or one like "at"."""
    if word in ("today", "yesterday", "日", "일") or _is_english(word):
        return True
    probes = {at: _translated(f"{at:%H:%M} {word}", _ANY_MOMENT, language) for at in (time(1, 7), time(12, 7))}
    return all(found and found.tzinfo is None and found.time() == at for at, found in probes.items())


def _is_english(word: str) -> bool:
    return word in _FILLERS or any(name.startswith(word) for name in MONTHS + WEEKDAYS)


def _ago(text: str, language: str | None) -> WrittenTime | None:
    if re.fullmatch(r"just now|(a moment|moments|a few seconds) ago", text):
        return WrittenTime({}, timedelta(0), timedelta(minutes=1), relative=True)
    if found := _AGO.fullmatch(text):
        unit = timedelta(**{f"{found[2]}s": 1})
        amount = int(found[1]) if found[1].isdecimal() else 0 if found[1].startswith("less") else 1
        return WrittenTime({}, unit * amount, unit, relative=True)
    if len(re.findall(r"\d+", text)) > 1 or len(text.split()) < 2:
        return None
    now, then = _ANY_MOMENT, _translated(text, _ANY_MOMENT, language)
    if not then or then.tzinfo or then.second != now.second or then > now:
        return None
    units = (timedelta(weeks=1), timedelta(days=1), timedelta(hours=1), timedelta(minutes=1))
    return WrittenTime(
        {}, now - then, next((unit for unit in units[:3] if now - then >= unit), units[3]), relative=True
    )


@lru_cache(maxsize=4096)
def _days(words: str, today: date, language: str | None) -> dict[str, date]:
    if found := _DIGITS.search(words):
        return _numeric_days(found[1], found[3], found[4], dotted=found[2] == ".")
    day = _english_day(words, today)
    if not day and words:
        # The hour is put back so that "heute um" and "hier à" are whole phrases.
        moment = _translated(f"{words} 12:00", datetime.combine(today, time(12)), language)
        day = moment and moment.date()
    return dict.fromkeys(ORDERS, day) if day else {}


def _numeric_days(a: str, b: str, c: str, *, dotted: bool) -> dict[str, date]:
    readings = {"mdy": (c, a, b), "dmy": (c, b, a), "ymd": (a, b, c)}
    if len(a) == 4 or (dotted and len(c) == 4):  # nobody writes these in another order
        readings = dict.fromkeys(ORDERS, readings["ymd" if len(a) == 4 else "dmy"])
    days = {}
    for order, (year, month, day) in readings.items():
        if len(year) in (2, 4) and (found := _date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))):
            days[order] = found
    return days


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if 1970 < year < 3000 else None
    except ValueError:
        return None


def _english_day(text: str, today: date) -> date | None:
    words, numbers = re.findall(r"[^\W\d]+", text), re.findall(r"\d+", text)
    if not numbers:
        back = {"today": 0, "yesterday": 1} | {
            name: (today.weekday() - at) % 7 or 7 for at, name in enumerate(WEEKDAYS)
        }
        return next((today - timedelta(back[word]) for word in words if word in back), None)
    months = [at for word in words for at, name in enumerate(MONTHS, 1) if len(word) > 2 and name.startswith(word)]
    # One foreign word spoils it: "mar" is also Tuesday.
    if not all(map(_is_english, words)) or len(months) != 1 or len(numbers) > 2:
        return None
    day, *year = sorted(numbers, key=lambda number: len(number) == 4)
    if year:
        return _date(int(year[0]) + (2000 if len(year[0]) == 2 else 0), months[0], int(day))
    days = (_date(today.year - back, months[0], int(day)) for back in (0, 1))
    return next((day for day in days if day and day <= today), None)


@lru_cache(maxsize=4096)
def _translated(text: str, now: datetime, language: str | None) -> datetime | None:
    import dateparser

    # Forums abbreviate a leading weekday in ways that dateparser does not know, or takes for a month.
    dated = re.sub(r"^[^\W\d]+\.?,? (?=\d\d?\.? [^\W\d]|[^\W\d]+\.? \d\d?,? \d{4})", "", text) if ":" in text else text
    for languages in ([language] if language else [], _LANGUAGES):
        try:
            found = languages and dateparser.parse(
                dated, languages=list(languages), settings={"RELATIVE_BASE": now, "PREFER_DATES_FROM": "past"}
            )
        except (ValueError, OverflowError):  # a language that it does not know
            continue
        if found:
            return found
    return None
