"""The forum's time: this computer's clock, put right by the Date that comes with every answer."""

import json
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from modtool.errors import ModtoolError
from modtool.files import write_file
from modtool.venues.forum import caches
from modtool.venues.forum.accounts.sessions import session_for
from modtool.venues.forum.addresses import site_of
from modtool.venues.forum.reading import store
from modtool.venues.headers import header_seconds

FORMAT = 1
TRUSTED_SECONDS = 120  # then the forum is asked again, since either clock may have been set meanwhile
_JUMP_SECONDS = 2  # a smaller change is a clock's own drift


@dataclass(frozen=True)
class _Lead:
    """By how many seconds the forum's clock is ahead of the computer's. A Date has only whole seconds."""

    least: float
    most: float
    heard_at: float  # by the computer's clock
    is_guess: bool = False  # the forum did not answer
    boot: float = field(default_factory=lambda: time.time() - time.monotonic())  # it moves when the clock is set

    @property
    def seconds(self) -> float:
        """The correction: 0 if the clock may be right, else the least, so that no deadline passes too early."""
        return 0 if self.least <= 0 <= self.most else self.least

    def holds_at(self, moment: float) -> bool:
        has_jumped = abs(time.time() - time.monotonic() - self.boot) > _JUMP_SECONDS
        return 0 <= moment - self.heard_at <= TRUSTED_SECONDS and not has_jumped


@dataclass(frozen=True)
class ForumClock:
    """Call it for the time at the forum that `forum` names, or for the computer's where that names none."""

    computer: Callable[[], datetime]
    forum: Callable[[], str | None] = lambda: None
    may_ask: bool = True  # for the time alone, if no recent answer has told it
    _leads: dict[str, _Lead] = field(default_factory=dict)  # by site, shared with the clocks that are made from it

    @classmethod
    def of(cls, now: Callable[[], datetime]) -> "ForumClock":
        return now if isinstance(now, cls) else cls(now)

    def __call__(self) -> datetime:
        if not (url := self.forum()):
            return self.computer()
        lead = self._leads.get(site_of(url))
        if not (lead and lead.holds_at(self.computer().timestamp())):
            lead = self._find_out(url)
        return self.computer() + timedelta(seconds=lead.seconds)

    @property
    def error(self) -> timedelta:
        """How fast the computer's clock was found to be, or if negative how slow. The forum is not asked."""
        lead = self._leads.get(site_of(url)) if self._leads and (url := self.forum()) else None
        return timedelta(seconds=-lead.seconds if lead else 0)

    def hear(self, url: str, asked: datetime, status: int, headers: Mapping[str, str], *, is_public: bool) -> None:
        """Learn from an answer whose headers have just come. A page that `is_public` may be from a cache."""
        date, answered = header_seconds(headers.get("Date", "")), self.computer().timestamp()
        if date is None or status >= 500:  # a gateway's error is not by the forum's clock
            return
        # Some caches keep a page's first Date, and some give it a new one.
        latest = date + 1 + caches.age_of(headers)
        lead = _Lead(date - answered, latest - min(asked.timestamp(), answered), answered)
        known = self._leads.get(site_of(url))
        if known and not known.is_guess and known.holds_at(answered):
            if lead.least <= known.most and known.least <= lead.most:
                lead = replace(lead, least=max(lead.least, known.least), most=min(lead.most, known.most))
            elif is_public and lead.most < known.least:  # from a cache that does not admit it
                return
        self._leads[site_of(url)] = lead
        if not known or known.is_guess or abs(known.seconds - lead.seconds) > _JUMP_SECONDS:
            _keep(url, lead)

    def _find_out(self, url: str) -> _Lead:
        """Asks the forum for the time, if it has ever answered. If it is silent, what it said last stands."""
        from modtool.venues.forum.client import ask_the_time

        kept, before = _kept(url), self._leads.get(site_of(url))
        if self.may_ask and (kept or session_for(url)):
            ask_the_time(url, self)
        if (lead := self._leads.get(site_of(url))) and lead is not before:
            return lead
        moment = self.computer().timestamp()
        seconds = kept[0] if kept and kept[1] <= moment else 0  # a clock that has gone back has been put right
        guess = _Lead(seconds, seconds, moment, is_guess=True)
        if self.may_ask:  # so that an outage is not waited for at every glance at the clock
            self._leads[site_of(url)] = guess
        return guess


def _path(url: str) -> Path:
    return store.folder().with_name("clocks") / f"{store.file_stem(site_of(url))}.json"


def _kept(url: str) -> tuple[float, float] | None:
    """The forum's lead as it was last stored, and the computer's time then."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(_path(url).read_bytes())
        if stored["format"] == FORMAT and abs(stored["lead"]) < 2**32:
            return float(stored["lead"]), float(stored["heard_at"])
    return None


def _keep(url: str, lead: _Lead) -> None:
    kept = _kept(url)
    if kept is None or abs(kept[0] - lead.seconds) > _JUMP_SECONDS:
        with suppress(ModtoolError):  # it only serves while the forum cannot be asked
            stored = {"format": FORMAT, "lead": lead.seconds, "heard_at": lead.heard_at}
            write_file(_path(url), json.dumps(stored).encode())


def computer_time() -> datetime:
    return datetime.now(UTC)
