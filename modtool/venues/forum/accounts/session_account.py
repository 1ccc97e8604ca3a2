"""What every engine's account does alike in logging in, staying logged in, and using the forum's forms."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from datetime import datetime
from typing import ClassVar, Literal

from modtool.errors import ModtoolError
from modtool.notes import fix
from modtool.venues.forum.accounts import passwords
from modtool.venues.forum.accounts.connection import PASTE_ROUTE, Connection, WebPage
from modtool.venues.forum.accounts.flood import FloodTimer
from modtool.venues.forum.accounts.forms import WebForm, form_with
from modtool.venues.forum.accounts.sessions import ForumSession
from modtool.venues.forum.addresses import address_of, same_site
from modtool.venues.forum.clock import ForumClock
from modtool.venues.forum.engines.engine import Engine
from modtool.venues.forum.lookups import value
from modtool.venues.venue import CannotTell, LoginRefused, NotSent, SessionExpired, TooSoon, Venue

MAX_LIST_PAGES = 200
_LONGEST_GUESSED_SECONDS = 60  # a refusal that cannot be read is no flood limit if it outlasts this
_PAUSE = "The forum's flood limit asks for a pause."

Writing = Literal["post", "pm"]


class Flooded(NotSent):
    """The forum's flood limit has turned a write away. It may say the seconds that are `left`, or its `limit`."""

    def __init__(self, left: float | None = None, limit: float | None = None) -> None:
        super().__init__(_PAUSE)
        self.left, self.limit = left or limit, limit


class _Unread(NotSent):
    """A refusal in another language than English, which may be the flood limit."""


class SessionAccount(Venue):
    title: ClassVar[str]  # the engine's name, as its makers spell it
    reader: ClassVar[Engine]
    mark: ClassVar[str]  # a pattern that every page of the engine matches
    notices: ClassVar[tuple[str, ...]]  # where its pages say why not
    caveats: ClassVar[tuple[str, ...]] = ()  # what the moderator is told on logging in
    listing_marks_read: ClassVar[bool] = False
    has_one_flood_timer: ClassVar[bool] = False  # for posts and PMs together

    def __init__(self, session: ForumSession, now: Callable[[], datetime]) -> None:
        self.name = session.login.name
        self._session = session
        self._now = now
        self._web = Connection(session, ForumClock.of(now))
        self._root = session.login.root
        self._unread: tuple[float, FloodTimer] | None = None  # when such refusals began, and what was known till then

    # Logging in and out

    @classmethod
    def root_of(cls, page: WebPage) -> str:
        """The forum's front, from any of its pages."""
        address = address_of(page.url, [cls.reader])
        return address.root.partition("index.php")[0] if address else page.resolve(".")

    @abstractmethod
    def log_in(self, user: str, password: str, ask_code: Callable[[], str]) -> str:
        """Try the password once. Gives the member's name as the forum shows it, or raises LoginRefused."""

    @abstractmethod
    def log_out(self) -> None:
        """End the session on the forum's side."""

    @abstractmethod
    def _is_guest(self, page: WebPage) -> bool: ...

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

    @abstractmethod
    def _own_name(self, page: WebPage) -> str | None: ...

    @property
    def _called(self) -> str:
        """The account's name today."""
        return self._session.login.called or self.name

    def stay_logged_in(self) -> None:
        """Asking for any members' page finds out whether the session holds."""
        try:
            self.pm_form()
        except SessionExpired:
            raise
        except NotSent:
            return

    def _log_in_again(self) -> bool:
        with self._session.changing():
            login = self._session.login
            password = passwords.kept_password(login) if login.has_password and not login.is_password_on_trial else None
            if password is None:
                return False
            login.is_password_on_trial = True  # stored first, so that not even a crash lets it be tried twice
        posts_before = self._web.posts_made
        try:
            with self.checking_last(None):
                self.log_in(login.user, password, self._no_code)
        except LoginRefused:
            with suppress(ModtoolError):
                passwords.forget_password(login)
            raise self._expired(" The forum refused the password in the keyring, which is not tried again.") from None
        except ModtoolError:
            self._trust_password(self._web.posts_made == posts_before)
            raise
        self._trust_password(True)
        return True

    def _trust_password(self, is_trusted: bool) -> None:
        with self._session.changing():
            self._session.login.is_password_on_trial = not is_trusted

    def _no_code(self) -> str:
        raise LoginRefused("The forum asks for a second factor.")

    def _expired(self, why: str = "") -> SessionExpired:
        again = fix("Log in again", "login", url=self._root, user=self._session.login.user or None)
        return SessionExpired(f"{self.name} is no longer logged in at {self._root}.{why}", again)

    def _login_form(self, link: str, field: str) -> WebForm:
        page = self._web.get(link)
        form = form_with(page, field)
        if form is None:
            raise ModtoolError(f"{self._root} shows no login form that modtool knows.{self._said(page)} {PASTE_ROUTE}")
        if form.has_captcha:
            raise self._captcha("to log in")
        return form

    def _login_refused(self, page: WebPage, field: str) -> LoginRefused:
        form = form_with(page, field)
        if form and form.has_captcha:
            return LoginRefused(f"{self._captcha('to log in')} Logging in once in a browser often clears it.")
        return LoginRefused(f"The forum did not let you in, and modtool has not tried again.{self._said(page)}")

    def _captcha(self, purpose: str) -> NotSent:
        return NotSent(f"The forum asks for a CAPTCHA {purpose}, which only a person may answer. {PASTE_ROUTE}")

    # The flood limit

    def pace(self) -> float:
        timer = self._timer("pm")
        return timer.enough or timer.pause

    @contextmanager
    def checking_last(self, check: Callable[[], None] | None) -> Iterator[None]:
        earlier, self._web.before_posting = self._web.before_posting, check
        try:
            yield
        finally:
            self._web.before_posting = earlier

    @contextmanager
    def _paced(self, kind: Writing) -> Iterator[None]:
        """Around one write. It raises TooSoon, without asking the forum, while that is known to be too early."""
        has_own_timer = kind == "post" and not self.has_one_flood_timer
        kind = "post" if has_own_timer else "pm"
        with self._session.changing():  # another modtool may have written
            timer, tried = self._timer(kind), self._seconds()
        # A post is tried at once: posts are few, and one that is joined to the last is not limited.
        if not has_own_timer and (left := timer.left(tried)):
            raise TooSoon(_PAUSE, left)
        try:
            yield
        except (Flooded, _Unread) as refusal:
            raise self._turned_away(kind, tried, refusal) from None
        except NotSent:
            raise
        except ModtoolError:  # it may have arrived
            self._keep_timer(kind, replace(timer, started=self._seconds()))
            raise
        self._unread = None
        self._keep_timer(kind, timer.after_write(tried, self._seconds()))

    def _turned_away(self, kind: Writing, tried: float, refusal: NotSent) -> NotSent:
        timer, now = self._timer(kind), self._seconds()
        if isinstance(refusal, Flooded) and refusal.left:
            self._keep_timer(kind, timer.after_being_told(tried, now, refusal.left, refusal.limit))
            return TooSoon(_PAUSE, refusal.left)
        if isinstance(refusal, _Unread):
            first, before = self._unread = self._unread or (tried, timer)
            if tried - first >= _LONGEST_GUESSED_SECONDS:
                self._keep_timer(kind, before)
                self._unread = None
                return NotSent(str(refusal))
        self._keep_timer(kind, timer := timer.after_refusal(tried, now))
        return TooSoon(str(refusal), max(1, timer.left(now)))

    def _timer(self, kind: Writing) -> FloodTimer:
        with suppress(TypeError):
            return FloodTimer(**self._session.login.floods.get(kind, {}))
        return FloodTimer()

    def _keep_timer(self, kind: Writing, timer: FloodTimer) -> None:
        with suppress(ModtoolError), self._session.changing():  # a full disk must not hide that a text has gone
            self._session.login.floods[kind] = asdict(timer)

    def _seconds(self) -> float:
        return self._web.clock.computer().timestamp()

    # Forms

    @abstractmethod
    def reply_form(self, thread: str) -> object:
        """Raises NotSent, with the reason, if this account may not post there."""

    @abstractmethod
    def pm_form(self) -> object:
        """Raises NotSent, with the reason, if this account may not send PMs."""

    def may_lock(self, thread: str) -> bool:
        return False

    def _form(self, link: str, field: str = "message") -> WebForm:
        page = self._get(link)
        form = form_with(page, field)
        if form is None:
            raise self._refusal(page)
        if form.has_captcha:
            raise self._captcha("before this account may write")
        return form

    def _submit(self, form: WebForm, changes: Mapping[str, str | None]) -> WebPage:
        """Gives the answer if it leads on, which is how these forums say yes."""
        page = self._web.post(form.action, form.filled(changes))
        if page.location is None and self._is_guest(page) and not page.leads_to:
            raise self._expired()
        if page.leads_to and page.status not in (307, 308):
            return page
        if page.says(*self.notices):
            raise self._or_unread(self._refusal(page), page)
        raise CannotTell(f"{self._root} gave an answer that modtool does not know (HTTP {page.status}).")

    def _or_unread(self, refusal: NotSent, page: WebPage) -> NotSent:
        """Refusals are known by their English words."""
        is_english = (value(page.soup, ("html@lang",)) or "en").lower().startswith("en")
        return refusal if is_english or type(refusal) is not NotSent else _Unread(str(refusal))

    def _refusal(self, page: WebPage) -> NotSent:
        return NotSent(f"The forum does not allow that.{self._said(page)}")

    def _said(self, page: WebPage) -> str:
        said = page.says(*self.notices)
        return f' It says: "{said}"' if said else ""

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

    def _pages(self, link: str, onward: Callable[[WebPage], str | None]) -> Iterator[WebPage]:
        for _ in range(MAX_LIST_PAGES):
            yield (page := self._get(link))
            if not (link := onward(page) or ""):
                return
        raise ModtoolError(f"A list at {self._root} goes on past the limit of {MAX_LIST_PAGES} pages.")
