"""When the lines of a file were sent. A time decides what is late and what is last, so none is guessed."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from modtool.errors import ModtoolError
from modtool.game.model import Game
from modtool.phrasebook import SettingKey, phrase
from modtool.times import parse_moment

CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?(?: ?[AaPp][Mm]\b)?|\d\d? ?[AaPp][Mm]\b")
_ZONE = r"(?:Z|[+-]\d\d:?\d\d| ?(?:UTC|GMT)(?:[+-][\d:]{1,5})?| (?:[ECMP][SD]?T|CES?T|EES?T|BST))?"
_NAMED_DAY = r"(?i:(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})"
_DAY = rf"(?:\d[\d./-]{{2,9}}|{_NAMED_DAY}|\d\d?(?:st|nd|rd|th)?|today|yesterday)"
_MOMENT = rf"(?:{_DAY}(?:,? |T)){{0,4}}(?:{CLOCK.pattern}){_ZONE}"
_TIMES = (
    re.compile(rf"[\[(]([^\[\]()]{{0,40}}(?:{CLOCK.pattern})[^\[\]()]{{0,30}})[\])]"),
    re.compile(rf"^({_MOMENT})(?!\w)"),
    re.compile(rf"(?:\s*@|\sat\s|\s[-–|]\s|,)\s*([^@,|]{{0,30}}(?:{CLOCK.pattern})[^@,|]{{0,20}})$"),
    re.compile(rf"\s((?=\d){_MOMENT})$"),
)
_DAY_AND_MONTH = re.compile(r"(?<![\w./:-])(\d\d?)[./-](\d\d?)(?![\d:]| ?[ap]\.?m)", re.IGNORECASE)


def split_time(line: str) -> tuple[str, str]:
    """The line without its time, and the time as typed."""
    if re.match(r"[^:]{1,100}: *(?:result|tell)\b", line, re.IGNORECASE) or not CLOCK.search(line):
        return line, ""  # the moderator's words to a player may well mention a time
    for pattern in _TIMES:
        if found := pattern.search(line):
            return f"{line[: found.start()].rstrip()} {line[found.end() :].lstrip()}".strip(" ,:|-–"), found[1]
    return line, ""


def date_order_of(times: Sequence[str], game: Game) -> str | None:
    """Whether a file puts the day or the month first. A date such as 13/01 shows it, whatever the forum does."""
    dates = [date for date in map(_day_and_month, times) if date]
    shown = {"dmy" if first > second else "mdy" for first, second in dates if max(first, second) > 12}
    if not shown or game.rules.date_order == "ymd":
        return game.rules.date_order
    return shown.pop() if len(shown) == 1 else None


def sent_time(typed: str, date_order: str | None, game: Game, now: datetime) -> datetime:
    date = _day_and_month(typed)
    if date and date_order is None and min(date) < max(date) <= 12:
        code = "night.unsure-date" if game.rules.date_order else "night.no-date-order"
        raise ModtoolError(phrase(code, typed=typed, key=SettingKey("date_order")))
    # A time without its day is taken to be the one near the deadline, however much later the file is read.
    deadline = game.state.deadline
    latest = min(now, deadline + timedelta(hours=12)) if deadline else now
    return parse_moment(typed, game.rules.zone, latest, date_order, past=True)


def _day_and_month(typed: str) -> tuple[int, int] | None:
    """The two numbers of a date such as 01/02/2026, in the order typed."""
    found = _DAY_AND_MONTH.search(typed)
    return (int(found[1]), int(found[2])) if found else None
