"""When each post was made: written times read against the board's zone, with the doubt that remains."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from itertools import pairwise

from modtool.errors import ModtoolError
from modtool.phrasebook import Phrase, SettingKey, phrase
from modtool.times import CHANGING_ZONES, zone_named
from modtool.venues.forum.dates import ORDERS, WrittenTime, read_written
from modtool.venues.forum.reading.page import PageClock, PagePost, Reading

UNKNOWN_ZONE = timedelta(hours=14)  # no zone is further from UTC
_NONE, _HOUR, _DAY = timedelta(0), timedelta(hours=1), timedelta(days=1)

_ZONE = phrase("forum.no-zone", key=SettingKey("timezone"))
_ORDER = phrase("forum.day-or-month-first", key=SettingKey("date_order"))
_SUMMER = phrase("forum.only-todays-offset", key=SettingKey("timezone"))
_COARSE, _SAVED = phrase("forum.rough-times"), phrase("forum.saved-when")

Time = tuple[datetime | None, timedelta]


@dataclass(frozen=True)
class _BoardTime:
    """The time and zone that one page was written in."""

    now: datetime  # in the board's zone
    zone: tzinfo
    language: str | None
    zone_known: bool
    offset_only: bool  # the zone's summer time is unknown
    today_known: bool
    exact: bool
    shown: WrittenTime | None  # its own clock

    def read(self, text: str) -> WrittenTime | None:
        return read_written(text, self.now.date(), self.language)

    def shows_today_in(self, order: str) -> bool:
        if not self.shown:
            return True
        local = self.shown.local.get(order)
        return local is not None and (not self.exact or abs(local.date() - self.now.date()) <= _DAY)


def read_times(entries: Sequence[PagePost], reading: Reading) -> tuple[list[Time], Phrase | None]:
    """The time of each post and how far off it may be, and what would remove the doubt."""
    texts = [(entry.time or "", entry.clock) for entry in entries if entry.clock]
    boards = {clock: _board(clock, reading) for clock in {clock for _, clock in texts}}
    written = [(boards[clock].read(text), boards[clock]) for text, clock in texts]
    orders = [reading.date_order] if reading.date_order else _orders(written, list(boards.values()))
    moments = (_moment(text, board, orders) for text, board in written)
    advice: dict[Phrase, None] = {}
    times: list[Time] = []
    for entry in entries:
        if not entry.clock:
            times.append((datetime.fromisoformat(entry.time) if entry.time else None, _NONE))
            continue
        time, doubts = next(moments)
        times.append((time, sum(doubts.values(), _NONE)))
        advice |= dict.fromkeys(reason for reason, slack in doubts.items() if slack or not time)
    return times, phrase("forum.time-advice", advice=list(advice)) if advice else None


def _board(clock: PageClock, reading: Reading) -> _BoardTime:
    now, setting = datetime.fromtimestamp(clock.now, UTC), reading.timezone
    language = re.split("[-_]", (reading.language or clock.language or "").lower())[0] or None
    shown = read_written(clock.shown, now.date(), language) if clock.shown else None
    stated = _stated_zone(clock.zone) or (_clock_offset(shown, now) if shown and clock.exact else None)
    zone = stated or zone_named(setting)
    offset_only = isinstance(stated, timezone) and clock.zone != "UTC"
    if offset_only and setting and now.astimezone(zone_named(setting)).utcoffset() == now.astimezone(zone).utcoffset():
        zone, offset_only = zone_named(setting), False
    today_known = clock.exact
    if not clock.exact and shown and len(set(shown.local.values())) == 1:
        now, today_known = next(iter(shown.local.values())).replace(tzinfo=zone), True
    zone_known = bool(stated or setting)
    return _BoardTime(now.astimezone(zone), zone, language, zone_known, offset_only, today_known, clock.exact, shown)


def _stated_zone(name: str | None) -> tzinfo | None:
    try:
        return zone_named(name) if name else None
    except ModtoolError:
        return None


def _clock_offset(shown: WrittenTime, now: datetime) -> tzinfo | None:
    """The zone that the forum's clock implies. A clock that is far from any zone's proves nothing."""
    for local in shown.local.values():
        minutes = (local.replace(tzinfo=UTC) - now) / timedelta(minutes=1)
        offset = round(minutes / 15) * 15
        if abs(minutes - offset) <= 3 and -12 * 60 <= offset <= 14 * 60:
            return timezone(timedelta(minutes=offset))
    return None


def _orders(written: list[tuple[WrittenTime | None, _BoardTime]], boards: list[_BoardTime]) -> list[str]:
    """The orders of day and month that the thread allows, the likeliest first."""
    dated = [(text.local, board) for text, board in written if text and text.local]
    english = all(board.language in (None, "en") for _, board in dated)
    orders = list(ORDERS if english else ("dmy", "mdy", "ymd"))
    tests = (
        lambda order: all(order in local for local, _ in dated),
        lambda order: all(board.shows_today_in(order) for board in boards),
        lambda order: all(
            local[order].date() <= board.now.date() + _DAY for local, board in dated if board.exact and order in local
        ),
        lambda order: all(a <= b + _DAY for a, b in pairwise(local[order] for local, _ in dated if order in local)),
    )
    for test in tests:
        orders = list(filter(test, orders)) or orders
    return orders


def _moment(
    text: WrittenTime | None, board: _BoardTime, orders: list[str]
) -> tuple[datetime | None, dict[Phrase, timedelta]]:
    if not text:
        code = "forum.times-unread" if board.language in (None, "en") else "forum.times-unread-in-language"
        return None, {phrase(code, key=SettingKey("language"), language=board.language): _NONE}
    doubts = {_COARSE: text.slack, _SAVED: _DAY if text.relative and not board.today_known else _NONE}
    if text.ago is not None:
        unknown = UNKNOWN_ZONE if not board.exact and not board.zone_known else _NONE
        return board.now.astimezone(UTC) - text.ago, doubts | {_ZONE: unknown}
    readings = [text.local[order] for order in orders if order in text.local] or list(text.local.values())
    local = readings[0].replace(tzinfo=board.zone)
    doubts[_ORDER] = max(abs(other - readings[0]) for other in readings)
    zone_names = {str(local.tzname()).casefold(), *(() if local.utcoffset() else ("utc", "gmt"))}
    for word in sorted(set(text.unread) - zone_names):
        doubts[phrase("forum.word-beside-time", word=word, key=SettingKey("timezone"))] = UNKNOWN_ZONE
    if not board.zone_known:
        doubts[_ZONE] = UNKNOWN_ZONE + (_DAY if text.relative else _NONE)
    elif board.offset_only and _clocks_changed(local.date().toordinal(), board.now):
        doubts[_SUMMER] = _HOUR
    elif local.utcoffset() != local.replace(fold=1).utcoffset():  # the hour that comes twice
        doubts[phrase("forum.clocks-changed")] = _HOUR
    return local.astimezone(UTC), doubts


@lru_cache(maxsize=4096)
def _clocks_changed(day: int, now: datetime) -> bool:
    then = datetime.fromordinal(day - 1).replace(hour=12, tzinfo=UTC)
    zones = map(zone_named, CHANGING_ZONES)
    return any(then.astimezone(zone).utcoffset() != now.astimezone(zone).utcoffset() for zone in zones)
