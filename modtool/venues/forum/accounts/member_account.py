"""What every engine's account does alike: reading its times, and looking for what it has sent."""

import re
import unicodedata
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from itertools import chain, islice, takewhile

from modtool.errors import ModtoolError
from modtool.times import zone_named
from modtool.venues.forum.accounts import read_back
from modtool.venues.forum.accounts.connection import WebPage
from modtool.venues.forum.accounts.local_times import MemberClock, TimeSpan
from modtool.venues.forum.accounts.session_account import Flooded, SessionAccount
from modtool.venues.forum.accounts.sessions import ForumSession
from modtool.venues.forum.lookups import value
from modtool.venues.venue import CannotTell, ForumCopy, Member, RecipientRefused, SentPm, TooSoon

MAX_POSTS_SEARCHED = 100  # for a name that the forum's own search does not find
_ABOUT = timedelta(minutes=1)  # how much earlier than `since` is still "about then"
_DATE_ORDER_HOLDS_SECONDS = 3600


@dataclass(frozen=True)
class SeenPost:
    link: str
    author: str
    time: TimeSpan
    text: str
    is_queued: bool = False
    author_id: str = ""


class MemberAccount(SessionAccount):
    def __init__(self, session: ForumSession, now: Callable[[], datetime]) -> None:
        super().__init__(session, now)
        self._just_found: Member | None = None
        self._room: int | None = None
        self._accepted_pm: tuple[Member, str, str] | None = None

    def _the_one(self, name: str, found: Iterable[Member], thread: str | None = None) -> Member:
        """No forum lets two names differ in letter case alone, but its search may take Zoe for Zoë."""
        members = {member for member in found if same_name(member.name, name)}
        if len(members) != 1 and (poster := next((m for m in self._posters(thread) if same_name(m.name, name)), None)):
            members = {poster}
        if len(members) != 1:
            count = "more than one member" if members else "no member"
            raise RecipientRefused(f'{self._root} has {count} called "{name}". Spell the name as the forum does.')
        self._just_found = members.pop()
        return self._just_found

    def find_again(self, member: Member, thread: str | None) -> Member:
        found = self._member_numbered(member)
        if found is None:  # its profile may be hidden
            written_to = (one for pm in islice(self.sent(), MAX_POSTS_SEARCHED) for one in pm.to)
            found = next((one for one in chain(written_to, self._posters(thread)) if one.id == member.id), None)
        if found is None or not found.name:
            raise RecipientRefused(f"{self._root} no longer shows the account of {member.name}. Was it deleted?")
        self._just_found = found
        return found

    @abstractmethod
    def _member_numbered(self, member: Member) -> Member | None:
        """The account of that id, under today's name."""

    def _name_for_sending(self, to: Member) -> str:
        """Where a PM is addressed by name. After any wait, the name may be another's."""
        return (to if to is self._just_found else self.find_again(to, None)).name

    def _posters(self, thread: str | None) -> Iterator[Member]:
        posts = islice(self._posts(thread), MAX_POSTS_SEARCHED) if thread else ()
        return (Member(post.author_id, post.author) for post in posts if post.author_id)

    def _is_me(self, name: str) -> bool:
        return same_name(name, self._called)

    # Times

    def _clock(self, page: WebPage, zone: tzinfo, shown_order: str | None = None) -> MemberClock:
        language = value(page.soup, ("html@lang",))
        if shown_order and shown_order != self._session.login.date_order:
            self._keep_date_order(shown_order, page.date)
        return MemberClock(page.date, zone, language, lambda: shown_order or self._date_order(page.date))

    def _zone(self, now: datetime, offset: tzinfo, shown_name: str | None = None) -> tzinfo:
        """A page gives today's offset. Only the zone's name tells what it was before the clocks last changed."""
        for name in filter(None, (self._session.login.zone, shown_name)):
            with suppress(ModtoolError):  # a name may be translated
                if now.astimezone(zone := zone_named(name)).utcoffset() == offset.utcoffset(None):
                    return zone
        return offset

    def _keep_zone(self, name: str | None) -> None:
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

    def _chosen_date_order(self) -> str | None:
        """From the account's settings."""
        return None

    # Reading back

    @abstractmethod
    def _posts(self, thread: str) -> Iterator[SeenPost]:
        """Newest first."""

    @abstractmethod
    def _send_pm(self, to: Member, subject: str, body: str) -> None: ...

    def _places_for(self, thread: str, body: str, since: datetime) -> Iterator[SeenPost]:
        """Where a text of this shape may stand, newest first."""
        return self._posts(thread)

    def _shows(self, text: str, body: str) -> bool:
        return read_back.shows(text, body)

    @abstractmethod
    def _reply(self, thread: str, body: str) -> ForumCopy | None: ...

    def reply(self, thread: str, body: str) -> ForumCopy | None:
        self._just_found = None
        with self._paced("post"):
            return self._reply(thread, body)

    @abstractmethod
    def _edit_post(self, link: str, body: str) -> None: ...

    def edit_post(self, link: str, body: str) -> None:
        try:
            self._edit_post(link, body)
        except Flooded as flood:  # few forums limit edits, so nothing is learnt
            raise TooSoon(str(flood), flood.left or max(1, self.pace())) from None

    def send_pm(self, to: Member, subject: str, body: str) -> None:
        self._accepted_pm = None
        try:
            with self._paced("pm"):
                self._send_pm(to, subject, body)
        finally:
            self._just_found = None
        self._accepted_pm = (to, subject, body)

    def find_post(self, thread: str, body: str, since: datetime, ignore: Collection[str]) -> ForumCopy | None:
        alike = None
        for post in self._places_for(thread, body, since):
            if self._is_before(post.time, since):
                break
            if post.link in ignore or not self._is_me(post.author):
                continue
            if self._shows(post.text, body):
                return ForumCopy(post.link, post.is_queued)
            alike = alike or (post.link if read_back.resembles(post.text, body) else None)
        if alike:
            raise _only_alike(alike)
        return None

    def find_pm(
        self, to: Member, subject: str, body: str, since: datetime, ignore: Collection[str]
    ) -> ForumCopy | None:
        alike, ignored, was_accepted = None, False, self._accepted_pm == (to, subject, body)
        for row in self._sent_since(since):
            is_same = self._is_subject(row.subject, subject)
            filtered = {} if is_same else read_back.replaced_words(subject, row.subject)
            if not row.is_for(to) or not (is_same or filtered):
                continue
            if row.link in ignore:
                ignored |= is_same
                continue
            text = row.text()
            if any(self._shows(text, one) for one in {body, read_back.with_words(body, filtered)}):
                if is_same or was_accepted:  # else it may be another game's PM
                    self._accepted_pm = None if was_accepted else self._accepted_pm
                    return self._found_copy(row, was_accepted)
                alike = alike or row.link
            alike = alike or (row.link if is_same and read_back.resembles(text, body) else None)
        if was_accepted and not alike and not ignored:
            raise CannotTell(f"The forum took the PM to {to.name}, but shows no copy of it. Ask whether it came.")
        if alike:
            raise _only_alike(alike)
        return None

    def _found_copy(self, pm: SentPm, is_just_sent: bool) -> ForumCopy:
        return ForumCopy(pm.link)

    def check_sent_pms(self) -> None:
        """Raises if the list of sent PMs cannot be read, so that nothing could be read back."""
        next(self._sent_since(self._now()), None)

    def _sent_since(self, since: datetime) -> Iterator[SentPm]:
        return takewhile(lambda pm: not self._is_before(TimeSpan(pm.time, pm.time_slack), since), self.sent())

    def _is_before(self, time: TimeSpan, since: datetime) -> bool:
        now = self._now()
        forum_behind = max(timedelta(0), now - (self._web.forum_time or now))
        return time.latest < since - forum_behind - _ABOUT

    def _is_subject(self, shown: str, sent: str) -> bool:
        """A word filter leaves stars, and some forums cut a long subject."""
        if "**" in shown or not read_back.letters(sent):
            return True
        is_cut = len(shown) >= self.limits.subject // 2 and read_back.letters(sent).startswith(read_back.letters(shown))
        return read_back.letters(shown) == read_back.letters(sent) or (is_cut and len(sent) > self.limits.subject)

    def inbox_room(self) -> int | None:
        return self._room


def _only_alike(link: str) -> CannotTell:
    return CannotTell(f"The forum has a text much like this one, but not the same. Look whether it is this: {link}")


def same_name(one: str, other: str) -> bool:
    return _name_key(one) == _name_key(other)


def _name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def number_in(link: object, parameter: str) -> str:
    """The value of a URL's numeric parameter, or "" if it has none."""
    found = re.search(rf"[?&;]{parameter}=(\d+)", str(link))
    return found[1] if found else ""
