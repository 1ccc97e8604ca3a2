"""What a member's account does alike on every forum. Each engine's class fills in the rest."""

import re
import unicodedata
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from itertools import chain, islice
from typing import ClassVar, TypeVar

from modtool.errors import ModtoolError
from modtool.notes import fix
from modtool.phrasebook import Phrase, Words, phrase
from modtool.venues.forum.accounts import passwords
from modtool.venues.forum.accounts.board_limits import BoardLimits
from modtool.venues.forum.accounts.finding import CopyFinder
from modtool.venues.forum.accounts.flood import Flooded, Pacer
from modtool.venues.forum.accounts.local_times import TimeSettings
from modtool.venues.forum.accounts.sessions import ForumSession
from modtool.venues.forum.addresses import address_of, same_site
from modtool.venues.forum.client import Client
from modtool.venues.forum.clock import ForumClock
from modtool.venues.forum.engines.engine import Engine
from modtool.venues.forum.lookups import value
from modtool.venues.forum.web_page import WebPage
from modtool.venues.venue import (
    InboxRow,
    LoginRefused,
    Measure,
    Member,
    NotSent,
    RecipientRefused,
    SentCopy,
    SentPm,
    SessionExpired,
    TooSoon,
    Writing,
)

MAX_LIST_PAGES = 200
MAX_POSTS_SEARCHED = 100  # for a name that the forum's own search does not find

Row = TypeVar("Row", bound=InboxRow | SentPm)


class MemberAccount(CopyFinder):
    title: ClassVar[str]  # the engine's name, as its makers spell it
    reader: ClassVar[Engine]
    own_name_at: ClassVar[tuple[str, ...]] = ()  # look-ups of the member's name on any page
    logout_link: ClassVar[str]  # a selector. A page without it is a guest's
    notices: ClassVar[tuple[str, ...]] = ()  # where its pages say why not
    recipient_refusal: ClassVar[str] = ""  # a pattern of what they say of a member who cannot be written to
    recipient_notice: ClassVar[str] = ""  # a selector of a notice that says nothing else
    caveats: ClassVar[tuple[Phrase, ...]] = ()  # what the moderator is told on logging in
    listing_marks_read: ClassVar[bool] = False
    has_one_flood_timer: ClassVar[bool] = False  # for posts and PMs together
    has_one_set_of_limits: ClassVar[bool] = False  # likewise

    def __init__(self, session: ForumSession, now: Callable[[], datetime]) -> None:
        self.name, self._root = session.login.name, session.login.root
        self._session, self._now = session, now
        self._web = Client(self._root, ForumClock.of(now), session, is_acting=True)
        self._pacer = Pacer(session, self._web.clock.computer, self.has_one_flood_timer)
        self._board_limits = BoardLimits(session, self._web.clock.computer)
        self._times = TimeSettings(session, self._chosen_date_order)
        self._just_found: Member | None = None
        self._room: int | None = None
        self._sent_share: float | None = None

    # What each engine fills in, beside the methods of a Venue

    @abstractmethod
    def log_in(self, user: str, password: str, ask_code: Callable[[], str]) -> str:
        """Tries the password once. Gives the member's name as the forum shows it, or raises LoginRefused."""

    @abstractmethod
    def reply_form(self, thread: str) -> object:
        """Opens the form for a reply. Raises NotSent, with the reason, if this account may not post there."""

    @abstractmethod
    def pm_form(self) -> object:
        """Opens the form for a PM. Raises NotSent, with the reason, if this account may not send any."""

    @abstractmethod
    def _member_numbered(self, member: Member) -> Member | None:
        """The account of that id, under today's name."""

    @abstractmethod
    def _reply(self, thread: str, body: str) -> SentCopy | None: ...

    @abstractmethod
    def _edit_post(self, link: str, body: str) -> None: ...

    @abstractmethod
    def _send_pm(self, to: Member, subject: str, body: str) -> None: ...

    # Logging in and out

    @classmethod
    def root_of(cls, page: WebPage) -> str:
        """The forum's front, from any of its pages."""
        address = address_of(page.url, [cls.reader])
        return address.root.partition("index.php")[0] if address else page.resolve(".")

    def log_out(self) -> None:
        """Ends the session on the forum's side."""
        if link := self._web.get("index.php").link(self.logout_link):
            self._web.get(link)

    def _is_guest(self, page: WebPage) -> bool:
        return not page.link(self.logout_link)

    def _own_name(self, page: WebPage) -> str | None:
        return value(page.soup, self.own_name_at)

    def _get(self, link: str) -> WebPage:
        """A page as the member sees it."""
        page = self._web.get(link)
        if self._is_guest(page) and self._log_in_again():
            page = self._web.get(link)
        if self._is_guest(page):
            raise self._expired()
        if (called := self._own_name(page)) and called != self._called:
            with self._session.changing():
                self._session.login.called = called
        return page

    @property
    def _called(self) -> str:
        """The account's name today."""
        return self._session.login.called or self.name

    def stay_logged_in(self) -> None:
        """Asks for a members' page, which logs in again if the session has ended."""
        try:
            self.pm_form()
        except SessionExpired:
            raise
        except NotSent:
            return

    def _log_in_again(self) -> bool:
        try:
            with self.checking_last(None):
                return passwords.try_kept_password(self._session, self._web, self.log_in)
        except LoginRefused:
            raise self._expired(" The forum refused the password in the keyring, which is not tried again.") from None

    def _expired(self, why: str = "") -> SessionExpired:
        again = fix("Log in again", "login", url=self._root, user=self._session.login.user or None)
        return SessionExpired(f"{self.name} is no longer logged in at {self._root}.{why}", again)

    # The forum's answers

    def _refusal(self, page: WebPage) -> NotSent:
        is_marked = self.recipient_notice and page.soup.select_one(self.recipient_notice)
        if is_marked or (self.recipient_refusal and re.search(self.recipient_refusal, self._words(page))):
            return RecipientRefused(f"The forum does not take a PM to that member.{self._said(page)}")
        return NotSent(f"The forum does not allow that.{self._said(page)}")

    def _words(self, page: WebPage) -> str:
        """The forum's own notice on the page."""
        return page.says(*self.notices)

    def _said(self, page: WebPage, password: str = "") -> Words:
        """That notice as a quotation, if there is one. A forum might repeat the password that it was sent."""
        words = self._words(page).replace(password, "…") if password else self._words(page)
        return phrase("forum.it-says", words=words) if words else ""

    def _unknown_page(self, page: WebPage, what: str) -> ModtoolError:
        advice = self._said(page) or " If the account uses another theme than the forum's default, switch to that."
        return ModtoolError(f"Cannot read {what} at {self._root}.{advice}")

    def _thread_id(self, thread: str) -> str:
        address = address_of(thread, [self.reader])
        if address is None and same_site(thread, self._root):  # a link to one post, or a shape of the site's own
            page = self._get(thread)
            address = address_of(page.link("link[rel=canonical]") or page.url, [self.reader])
        if address is None or address.id is None or not same_site(thread, self._root):
            raise NotSent(f"That is not the address of a thread at {self._root}. Give that of the thread's first page.")
        return address.id

    def _chosen_date_order(self) -> str | None:
        """The order of day and month in the account's settings."""
        return None

    # Members

    def _the_one(self, name: str, found: Iterable[Member], thread: str | None = None) -> Member:
        """Picks the member of that name, in any letter case, from a search that may take Zoe for Zoë."""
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

    def _name_for_sending(self, to: Member) -> str:
        """The name to address a PM to. It is looked up again after any wait, since it may be another's by then."""
        return (to if to is self._just_found else self.find_again(to, None)).name

    def _posters(self, thread: str | None) -> Iterator[Member]:
        posts = islice(self._posts(thread), MAX_POSTS_SEARCHED) if thread else ()
        return (Member(post.author_id, post.author) for post in posts if post.author_id)

    def _is_me(self, name: str) -> bool:
        return same_name(name, self._called)

    # Writing

    @contextmanager
    def checking_last(self, check: Callable[[], None] | None) -> Iterator[None]:
        earlier, self._web.before_posting = self._web.before_posting, check
        try:
            yield
        finally:
            self._web.before_posting = earlier

    def limits_on(self, kind: Writing) -> dict[Measure, int]:
        return super().limits_on(kind) | self._board_limits.on(kind)

    def knows_the_longest(self, kind: Writing) -> bool:
        """False while that limit is only the engine's usual one."""
        return "longest" in self._board_limits.on(kind)

    def _learning(self, kind: Writing, body: str, subject: str = "") -> AbstractContextManager[None]:
        return self._board_limits.learning(("post", "pm") if self.has_one_set_of_limits else (kind,), body, subject)

    def pace(self) -> float:
        return self._pacer.pace()

    def may_lock(self, thread: str) -> bool:
        return False

    def inbox_room(self) -> int | None:
        return self._room

    def sent_share(self) -> float | None:
        return self._sent_share

    def reply(self, thread: str, body: str) -> SentCopy | None:
        self._just_found = None
        with self._pacer.writing("post"), self._learning("post", body):
            return self._reply(thread, body)

    def edit_post(self, link: str, body: str) -> None:
        try:
            with self._learning("post", body):
                self._edit_post(link, body)
        except Flooded as flood:  # few forums limit edits, so nothing is learnt
            raise TooSoon(flood.message, flood.left or max(1, self.pace())) from None

    def send_pm(self, to: Member, subject: str, body: str) -> None:
        self._accepted_pm = None
        try:
            with self._pacer.writing("pm"), self._learning("pm", body, subject):
                self._send_pm(to, subject, body)
        finally:
            self._just_found = None
        self._accepted_pm = (to, subject, body)


def newest_first(conversations: Iterable[tuple[datetime, Callable[[], list[Row]]]]) -> Iterator[Row]:
    """Merges the conversations' messages, newest first. None is fetched until one of its messages may be the next.

    The conversations come latest first, each as the time of its last message and a way to get them all.
    """
    waiting: list[Row] = []
    for last_time, messages in conversations:
        while waiting and waiting[-1].time > last_time:
            yield waiting.pop()
        waiting = sorted([*messages(), *waiting], key=lambda row: row.time)
    yield from reversed(waiting)


def same_name(one: str, other: str) -> bool:
    return _name_key(one) == _name_key(other)


def _name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
