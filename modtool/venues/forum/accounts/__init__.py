"""Acting as a forum member: logging in, posting, and sending and reading PMs."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from modtool.errors import ModtoolError, NoAccounts
from modtool.notes import fix
from modtool.phrasebook import phrase
from modtool.venues.forum import login_walls
from modtool.venues.forum.accounts.sessions import ForumSession, Login, session_for
from modtool.venues.forum.addresses import address_of, engine_by_shape, is_url, same_site, without_session
from modtool.venues.forum.engines import ENGINES
from modtool.venues.forum.engines.engine import Engine

if TYPE_CHECKING:
    from modtool.venues.forum.accounts.member_account import MemberAccount

_WRITABLE = [engine for engine in ENGINES if engine.account]


def account_for(url: str, now: Callable[[], datetime] = lambda: datetime.now(UTC)) -> "MemberAccount":
    """The account that is logged in at the forum of this URL. `now` is the clock that `since` is told by."""
    session = session_for(url)
    if session is None:
        raise no_account(url)
    return account_of(session, now)


def account_of(session: ForumSession, now: Callable[[], datetime]) -> "MemberAccount":
    engine = next((engine for engine in ENGINES if engine.name == session.login.engine), None)
    return _account_class(engine)(session, now)


def renew_session(url: str) -> bool:
    """Logs in again from the keyring if the session has ended, or raises SessionExpired. False if there is none."""
    if session := session_for(url):
        account_of(session, lambda: datetime.now(UTC)).stay_logged_in()
    return session is not None


def forum_at(url: str) -> Login:
    """Asks, as a guest, which engine runs the page at `url` and where the forum's front is."""
    from modtool.venues.forum.client import Client  # late: these two import this package, for its sessions
    from modtool.venues.forum.clock import ForumClock, computer_time

    page = Client(url, ForumClock(computer_time), is_acting=True).get(url)
    marks = {engine: found.start() for engine in ENGINES if (found := re.search(engine.mark, page.text))}
    if not marks and login_walls.is_challenge(page.text):
        raise login_walls.challenge(url, is_acting=True)
    # The engine's own mark comes before anything that a player wrote.
    kind = _account_class(min(marks, key=marks.__getitem__, default=None))
    root = kind.root_of(page)
    if not same_site(root, url):
        raise ModtoolError("The forum gives another host as its own. Log in at the address that a browser ends up at.")
    return Login(re.sub(r"^http:", "https:", root) if page.url.startswith("https:") else root, kind.engine)


def no_account(url: str) -> ModtoolError:
    """The error that says why nobody is logged in at this address."""
    if not is_url(url):
        return ModtoolError(phrase("forum.thread-is-a-file"))
    if engine_by_shape(url) and not address_of(url, _WRITABLE):
        return _other_engine()
    return ModtoolError("modtool is not logged in at this forum.", fix("Log in", "login", url=without_session(url)))


def _account_class(engine: Engine | None) -> type["MemberAccount"]:
    from pkgutil import resolve_name  # late: a count needs no account

    if not (engine and engine.account):
        raise _other_engine()
    kind: type[MemberAccount] = resolve_name(engine.account)
    return kind


def _other_engine() -> NoAccounts:
    titles = dict.fromkeys(_account_class(engine).title for engine in _WRITABLE)
    return NoAccounts(phrase("forum.other-engine", engines=list(titles)))
