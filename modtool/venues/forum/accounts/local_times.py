"""The times that a forum writes out for a member, in that member's own zone and date format."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

from modtool.errors import ModtoolError
from modtool.times import zone_named
from modtool.venues.forum.accounts.sessions import ForumSession
from modtool.venues.forum.dates import read_written
from modtool.venues.forum.lookups import value
from modtool.venues.forum.web_page import WebPage, quotable

_QUARTER_HOUR = timedelta(minutes=15)
_CLOCKS_DIFFER = timedelta(minutes=5)
_DATE_ORDER_HOLDS_SECONDS = 3600


class TimeSpan(NamedTuple):
    earliest: datetime
    slack: timedelta

    @property
    def latest(self) -> datetime:
        return self.earliest + self.slack


@dataclass(frozen=True)
class MemberClock:
    now: datetime
    zone: tzinfo
    language: str | None
    date_order: Callable[[], str | None]  # asked only for a date that reads in two ways

    def read(self, text: str) -> TimeSpan:
        """The span of all the times that the text can mean. In the hour that autumn repeats, there are two."""
        written = read_written(text, self.now.astimezone(self.zone).date(), self.language)
        if written is None or written.unread:
            raise unreadable_time(text)
        if written.ago is not None:
            return TimeSpan(self.now - written.ago - written.slack, written.slack)
        readings = list(written.local.values())
        if len(set(readings)) > 1 and (order := self.date_order()) in written.local:
            readings = [written.local[order]]
        moments = [local.replace(tzinfo=self.zone, fold=fold).astimezone(UTC) for local in readings for fold in (0, 1)]
        past = [moment for moment in moments if moment - written.slack <= self.now + _CLOCKS_DIFFER]
        if not past:
            raise unreadable_time(text)
        unshown = timedelta(seconds=0 if re.search(r"\d:\d\d:\d\d", text) else 59)
        return TimeSpan(min(past) - written.slack, max(past) - min(past) + (2 * written.slack or unshown))


class TimeSettings:
    """An account's zone and order of day and month, kept with its session. `chosen_date_order` asks the forum."""

    def __init__(self, session: ForumSession, chosen_date_order: Callable[[], str | None]) -> None:
        self._session, self._chosen_date_order = session, chosen_date_order

    def clock(self, page: WebPage, zone: tzinfo, shown_order: str | None = None) -> MemberClock:
        language = value(page.soup, ("html@lang",))
        if shown_order and shown_order != self._session.login.date_order:
            self._keep_date_order(shown_order, page.date)
        return MemberClock(page.date, zone, language, lambda: shown_order or self._date_order(page.date))

    def zone(self, now: datetime, offset: tzinfo, shown_name: str | None = None) -> tzinfo:
        """The named zone that has the page's offset today, else that offset. Only a name knows of summer time."""
        for name in filter(None, (self._session.login.zone, shown_name)):
            with suppress(ModtoolError):  # a name may be translated
                if now.astimezone(zone := zone_named(name)).utcoffset() == offset.utcoffset(None):
                    return zone
        return offset

    def keep_zone(self, name: str | None) -> None:
        with self._session.changing():
            self._session.login.zone = name

    def _date_order(self, now: datetime) -> str | None:
        login = self._session.login
        if abs(now.timestamp() - login.date_order_seen) > _DATE_ORDER_HOLDS_SECONDS:
            self._keep_date_order(self._chosen_date_order() or login.date_order, now)
        return self._session.login.date_order

    def _keep_date_order(self, order: str | None, now: datetime) -> None:
        with self._session.changing():
            self._session.login.date_order = order
            self._session.login.date_order_seen = now.timestamp()


def clock_shown(text: str, now: datetime, language: str | None) -> tuple[timezone, str | None]:
    """From a page's own clock: the member's offset from UTC, and the order of day and month if today's date tells."""
    written = read_written(text, now.date(), language)
    readings = written.local if written and not written.slack and not written.relative else {}
    offsets = {order: local.replace(tzinfo=UTC) - now for order, local in readings.items()}
    fitting = {order: offset for order, offset in offsets.items() if abs(offset) < timedelta(hours=15)}
    if not fitting:
        raise unreadable_time(text)
    order, offset = next(iter(fitting.items()))
    return timezone(round(offset / _QUARTER_HOUR) * _QUARTER_HOUR), order if len(fitting) == 1 else None


def order_in(date_format: str, day: str, month: str, year: str) -> str | None:
    """The order in a format such as "d/m/Y". The other arguments are the letters that stand for each part."""
    parts = dict.fromkeys(day, "d") | dict.fromkeys(month, "m") | dict.fromkeys(year, "y")
    order = "".join(dict.fromkeys(parts[letter] for letter in date_format if letter in parts))
    return order if len(order) == 3 else None


def unreadable_time(text: str) -> ModtoolError:
    return ModtoolError(
        f'The forum shows this account a time that modtool cannot read: "{quotable(text)}". '
        "In the account's settings on the forum, choose a date format with the month's name, the year and the time."
    )
