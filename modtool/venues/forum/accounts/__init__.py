"""Acting as a forum member: logging in, posting, and sending and reading PMs."""

from collections.abc import Callable
from datetime import UTC, datetime

from modtool.venues.forum.accounts.sessions import session_for
from modtool.venues.venue import Venue


def account_for(url: str, now: Callable[[], datetime] = lambda: datetime.now(UTC)) -> Venue:
    """The account that is logged in at the forum of this URL. `now` is the clock that `since` is told by."""
    # Imported late: the thread reader needs only the sessions, and the engines need the thread reader.
    from modtool.venues.forum.accounts import engines

    session = session_for(url)
    if session is None:
        raise engines.no_account(url)
    return engines.account_of(session, now)


def renew_session(url: str) -> bool:
    """Log in again from the keyring if the session has ended. False where there is no session; else SessionExpired."""
    session = session_for(url)
    if session is None:
        return False
    from modtool.venues.forum.accounts import engines

    engines.account_of(session, lambda: datetime.now(UTC)).stay_logged_in()
    return True
