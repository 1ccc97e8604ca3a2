"""Zones, lengths of time and deadlines, as people type and read them."""

import re
from bisect import bisect_left, bisect_right
from calendar import isleap
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from modtool.errors import ModtoolError, did_you_mean

_UNITS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_PART = re.compile(r"(\d{1,7}(?:\.\d{1,3})?) ?(w|d|h|m|s)(?:eeks?|ays?|ours?|rs?|in(?:ute)?s?|ec(?:ond)?s?)?(?![a-z])")
# Each stands at the place of its value.
NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)
_AMOUNTS = {"half an": 0.5, "half a": 0.5, "another": 1, "an": 1, "a": 1} | {NUMBER_WORDS[n]: n for n in range(1, 13)}
_IN_WORDS = re.compile(rf"\b({'|'.join(_AMOUNTS)}) (?=(?:more )?(?:{'|'.join(_UNITS)}))")
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-]) ?(\d\d?)(?::?([0-5]\d))?", re.IGNORECASE)
# Between them, these change their clocks at the hours at which most players' zones do.
CHANGING_ZONES = ("America/New_York", "Europe/Berlin", "Europe/London", "Europe/Helsinki", "Australia/Sydney")


def parse_duration(text: str) -> timedelta | None:
    """Reads `96h`, `4 days`, `a day and 12 hours`; None for anything else."""
    text = _IN_WORDS.sub(lambda said: f"{_AMOUNTS[said[1]]} ", text.casefold())
    text = re.sub(r"(?<=\d) more ", " ", text)
    if not _PART.search(text) or _PART.sub("", text).replace("and", "").strip(" ,"):
        return None
    seconds = {unit[0]: length for unit, length in _UNITS.items()}
    total = sum(float(amount) * seconds[unit] for amount, unit in _PART.findall(text))
    return timedelta(seconds=total) if total < 10**10 else None


def show_duration(length: timedelta, *, exact: bool = False) -> str:
    """Words such as `2 days 3 hours`, with the two largest units or all of them."""
    left = int(length.total_seconds())
    parts: list[str] = []
    for unit in ("day", "hour", "minute", "second") if exact else ("day", "hour", "minute"):
        amount, left = divmod(left, _UNITS[unit])
        if amount or parts:
            parts.append(f"{amount} {unit}{'' if amount == 1 else 's'}" if amount else "")
    return " ".join(filter(None, parts if exact else parts[:2])) or ("0 minutes" if exact else "under a minute")


def zone_named(name: str | None) -> tzinfo:
    """The zone for `Europe/Berlin`, `UTC+3` or `-05:00`; UTC for None."""
    if name is None or name.strip().upper() in ("UTC", "GMT", "Z"):
        return UTC
    if (offset := _OFFSET.fullmatch(name.strip())) and int(offset[2]) <= 14:
        length = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(length if offset[1] == "+" else -length)
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        known = available_timezones()
    for zone in known:
        if zone.casefold() == name.strip().casefold().replace(" ", "_"):
            return ZoneInfo(zone)
    advice = did_you_mean(name, known) or ' Write it like "Europe/Berlin" or "UTC-5".'
    raise ModtoolError(f'"{name}" is not a time zone.{advice}')


def show_time(moment: datetime, zone: tzinfo = UTC) -> str:
    """Words such as `Mon 5 Jan 2026, 21:00 CET (UTC+01:00)`. An abbreviation alone can mean several zones."""
    local = moment.astimezone(zone)
    offset = f"UTC{local.isoformat()[-6:]}" if local.utcoffset() else "UTC"
    name = local.tzname() or ""
    label = f"{name} ({offset})" if name.isalpha() and name != offset else offset
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M} {label}"


# What moderators mean by each. Some are used for other zones too, so a deadline is always echoed with its offset.
_ABBREVIATIONS = {
    "utc": "UTC", "gmt": "UTC", "z": "UTC", "bst": "+1", "wet": "+0", "west": "+1", "cet": "+1", "cest": "+2",
    "eet": "+2", "eest": "+3", "msk": "+3", "jst": "+9", "awst": "+8", "aest": "+10", "aedt": "+11", "nzst": "+12",
    "nzdt": "+13", "est": "-5", "edt": "-4", "cst": "-6", "cdt": "-5", "mst": "-7", "mdt": "-6", "pst": "-8",
    "pdt": "-7", "et": "America/New_York", "eastern": "America/New_York", "ct": "America/Chicago",
    "central": "America/Chicago", "mt": "America/Denver", "mountain": "America/Denver", "pt": "America/Los_Angeles",
    "pacific": "America/Los_Angeles",
}  # fmt: skip
# Where the clocks go by each of these for part of the year only. People write them all the year round.
_HOMES = {
    "America/New_York": ("est", "edt"), "America/Chicago": ("cst", "cdt"), "America/Denver": ("mst", "mdt"),
    "America/Los_Angeles": ("pst", "pdt"), "Europe/London": ("bst",), "Europe/Lisbon": ("wet", "west"),
    "Europe/Berlin": ("cet", "cest"), "Europe/Helsinki": ("eet", "eest"), "Australia/Sydney": ("aest", "aedt"),
    "Pacific/Auckland": ("nzst", "nzdt"),
}  # fmt: skip
_ZONE = re.compile(
    rf"(?:utc|gmt) ?[+-] ?\d\d?(?::?\d\d)?|(?<= )[+-]\d\d?(?::?\d\d)?$|\b[a-z]+(?:/[a-z_-]+)+"
    rf"|(?<![a-z])(?:{'|'.join(_ABBREVIATIONS)})\b"
)
_CLOCK = re.compile(
    r"(?<![\d./])(?:(\d\d?)(?:[:.](\d\d))?(?::(\d\d))? ?([ap])\.?m\b\.?|(\d\d?)[:h](\d\d)(?::(\d\d))?\b)"
    r"|\b(noon|midnight)\b"
)
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
ORDINAL = re.compile(r"(?i)(?:the )?([12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)")
_SLIP = timedelta(days=31)  # a date with no year that is this little past is likelier a slip than a plan for next year
_EXAMPLES = 'Write it like "2026-01-05 20:00", "Jan 5 8pm ET", "Friday 20:00" or "in 4 days".'


class TwoTimes(ModtoolError):
    """A time has an abbreviation that the clocks do not go by on that day, such as EST in July."""

    def __init__(self, text: str, as_written: datetime, by_the_clock: datetime) -> None:
        super().__init__(
            f'"{text[:200]}" could be two times: on that day the clocks of {by_the_clock.tzinfo} are on '
            f'{by_the_clock.tzname()}. For the time by those clocks, write "{typeable(by_the_clock)}". '
            f'For the zone as you wrote it, write "{typeable(as_written)}".'
        )
        self.earlier, self.later = sorted((as_written, by_the_clock))


def typeable(moment: datetime) -> str:
    seconds = f":{moment:%S}" if moment.second else ""
    return f"{moment:%Y-%m-%d %H:%M}{seconds} UTC{moment.isoformat()[-6:] if moment.utcoffset() else ''}"


def parse_moment(
    text: str, zone: tzinfo, now: datetime, date_order: str | None = None, *, past: bool = False
) -> datetime:
    """Reads a time as people type it. A missing day or year is the next that fits, or with `past` the latest."""
    typed = " ".join(text[:200].casefold().split())
    if length := parse_duration(typed.removeprefix("in ").removeprefix("+")):
        return (now + length).replace(second=0, microsecond=0).astimezone(zone)
    try:
        moment = _exact(typed) or _described(typed, zone, now, date_order, past)
        moment = moment if moment.tzinfo else moment.replace(tzinfo=zone)
        if moment.astimezone(UTC).astimezone(moment.tzinfo) != moment or not 1990 < moment.year < 3000:
            raise ValueError("there is no such time in that zone")
    except (ValueError, OverflowError) as error:
        raise ModtoolError(f'Cannot read "{text[:200]}" as a time: {error}. {_EXAMPLES}') from None
    named = _ZONE.search(typed) or (not (past or has_zone(typed)) and _ZONE.fullmatch(str(zone).casefold()))
    if named and (clocks := _clocks_meant(named[0], zone, moment.year)):
        by_the_clock = [moment.replace(tzinfo=clocks, fold=fold) for fold in (0, 1)]
        if all(one.utcoffset() != moment.utcoffset() for one in by_the_clock):
            raise TwoTimes(text, moment, by_the_clock[0])
    return moment


def _clocks_meant(abbreviation: str, zone: tzinfo, year: int) -> tzinfo | None:
    """The place that an abbreviation may stand for: the game's own zone if that uses it, as Arizona does MST."""
    names = {datetime(year, month, 15, tzinfo=zone).tzname() for month in (1, 7)}
    is_a_place = "/" in str(zone)
    if is_a_place and (abbreviation.upper() in names or (abbreviation == "gmt" and "WET" in names)):
        return zone
    return next((zone_named(home) for home, used in _HOMES.items() if abbreviation in used), None)


def has_zone(text: str) -> bool:
    typed = text.casefold()
    return bool(_ZONE.search(typed) or re.search(r"t[\d:]{5,8}(?:z|[+-][\d:]{4,5})$", typed))


def _exact(typed: str) -> datetime | None:
    try:
        return datetime.fromisoformat(typed.upper()) if ":" in typed else None
    except ValueError:
        return None


def _described(typed: str, zone: tzinfo, now: datetime, date_order: str | None, past: bool) -> datetime:
    if named := _ZONE.search(typed):
        zone = zone_named(_ABBREVIATIONS.get(named[0], named[0]))
        typed = typed.replace(named[0], " ") if len(named[0]) > 3 else _ZONE.sub(" ", typed, count=1)
    if not (clock := _CLOCK.search(typed)):
        raise ValueError("it has no time of day")
    words = re.sub(r"\b(?:at|on|the|of|this|time)\b|[,@()]", " ", typed.replace(clock[0], " ", 1)).split()
    today = now.astimezone(zone).date()
    days = _days(words, today, date_order, past)
    moments = [datetime.combine(day, time(), zone) + _since_midnight(clock) for day in days]
    fitting = [moment for moment in moments if (moment <= now) == past]
    return (fitting or moments)[-1 if past else 0]


def _since_midnight(clock: re.Match[str]) -> timedelta:
    if clock[8]:
        return timedelta(hours=12 if clock[8] == "noon" else 24)  # "Friday midnight" ends Friday
    hour, minute, second = (int(part or 0) for part in (clock.groups()[:3] if clock[1] else clock.groups()[4:7]))
    if minute > 59 or second > 59 or (hour, minute) > (24, 0) or (clock[4] == "a" and hour > 12):
        raise ValueError(f"{clock[0]} is no time of day")
    if clock[4] and hour <= 12:
        hour = hour % 12 + (12 if clock[4] == "p" else 0)
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _days(words: list[str], today: date, date_order: str | None, past: bool) -> list[date]:
    """The dates that the words could mean, earliest first."""
    near = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
    if len(words) == 1 and words[0] in near:
        return [today + timedelta(near[words[0]])]
    weekday = _named(words[0], WEEKDAYS) if words else None
    rest = words[1:] if weekday is not None else words
    if len(rest) == 1 and (ordinal := ORDINAL.fullmatch(rest[0])):
        days = _nearest_with_day(int(ordinal[1]), today)
    else:
        days = [_date(rest, today, date_order, past)] if rest else [today + timedelta(step) for step in range(-7, 8)]
    if weekday is not None:
        days = [day for day in days if day.weekday() == weekday]
    if not days:
        raise ValueError("that date is not on that day of the week")
    return days


def _nearest_with_day(day: int, today: date) -> list[date]:
    """The dates on that day of a month: the last before today, today if it is one, and the next."""
    dates = [one for step in range(-62, 63) if (one := today + timedelta(step)).day == day]
    return dates[bisect_left(dates, today) - 1 : bisect_right(dates, today) + 1]


def _date(words: list[str], today: date, date_order: str | None, past: bool) -> date:
    parts = [part for part in re.split(r"[ ./-]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", " ".join(words))) if part]
    months = [month for part in parts if (month := _named(part, MONTHS)) is not None]
    numbers = [int(part) for part in parts if part.isdecimal()]
    if len(months) + len(numbers) != len(parts) or len(months) > 1 or not 2 <= len(parts) <= 3:
        raise ValueError("the date is not clear")
    if numbers[0] > 31 or (date_order == "ymd" and len(numbers) == 3):
        year, month, day = [numbers[0], *(month + 1 for month in months), *numbers[1:], 0][:3]
    elif months:
        month, (day, year) = months[0] + 1, [*numbers, 0][:2]
    else:
        day, month, year = [*numbers, 0][:3]
        if day != month and max(day, month) <= 12 and date_order is None:
            raise ValueError("either number could be the month, so write the month's name")
        if month > 12 or (day <= 12 and date_order != "dmy"):
            day, month = month, day
    if year:
        return date(year + 2000 if year < 100 else year, month, day)
    years = range(today.year - 8, today.year + 9)
    days = [date(year, month, day) for year in years if (month, day) != (2, 29) or isleap(year)]
    if past:
        return max(one for one in days if one <= today + _SLIP)
    return min(one for one in days if one >= today - _SLIP)


def _named(word: str, names: list[str]) -> int | None:
    word = word.rstrip(".")
    return next((place for place, name in enumerate(names) if len(word) >= 3 and name.startswith(word)), None)
