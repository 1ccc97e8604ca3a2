"""Zones, lengths of time and deadlines, as people type and read them."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from modtool.errors import ModtoolError, did_you_mean

_UNITS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_PART = re.compile(r"(\d{1,7}(?:\.\d{1,3})?) ?(w|d|h|m|s)(?:eeks?|ays?|ours?|rs?|in(?:ute)?s?|ec(?:ond)?s?)?(?![a-z])")
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-]) ?(\d\d?)(?::?([0-5]\d))?", re.IGNORECASE)


def parse_duration(text: str) -> timedelta | None:
    """`96h`, `4 days`, `1 day and 12 hours`; None for anything else."""
    text = text.casefold()
    if not _PART.search(text) or _PART.sub("", text).replace("and", "").strip(" ,"):
        return None
    seconds = {unit[0]: length for unit, length in _UNITS.items()}
    total = sum(float(amount) * seconds[unit] for amount, unit in _PART.findall(text))
    return timedelta(seconds=total) if total < 10**10 else None


def show_duration(length: timedelta, *, exact: bool = False) -> str:
    """`2 days 3 hours`: the two largest units, or all of them."""
    left, parts = int(length.total_seconds()), []
    for unit in ("day", "hour", "minute", "second") if exact else ("day", "hour", "minute"):
        amount, left = divmod(left, _UNITS[unit])
        if amount or parts:
            parts.append(f"{amount} {unit}{'' if amount == 1 else 's'}" if amount else "")
    return " ".join(filter(None, parts if exact else parts[:2])) or ("0 minutes" if exact else "under a minute")


def zone_named(name: str | None) -> tzinfo:
    """`Europe/Berlin`, `UTC+3` or `-05:00`; UTC for None."""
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
    """`Mon 5 Jan 2026, 21:00 CET (UTC+01:00)`: an abbreviation alone can mean several zones."""
    local = moment.astimezone(zone)
    offset = f"UTC{local.isoformat()[-6:]}" if local.utcoffset() else "UTC"
    name = local.tzname() or ""
    label = f"{name} ({offset})" if name.isalpha() and name != offset else offset
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M} {label}"
