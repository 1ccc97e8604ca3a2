"""Logging in to a forum as the moderator's account, and out again."""

from collections.abc import Callable
from datetime import datetime

from modtool.errors import ModtoolError
from modtool.notes import Note, fix, info, warning
from modtool.venues.abilities import abilities_of
from modtool.venues.forum.accounts import account_of, forum_at, no_account, passwords
from modtool.venues.forum.accounts.sessions import ForumSession, Login, kept_logins, session_for
from modtool.venues.forum.addresses import checked, is_loopback, is_url


class NeedsConsent(ModtoolError):
    """The password would travel unencrypted. Nothing has been sent; call again with `allow_http` to go ahead."""


class NeedsCode(ModtoolError):
    """The account has a second factor. Call again with an `ask_code` that gives the code."""


def _no_code() -> str:
    raise NeedsCode("The forum asks for the code from your authenticator app.")


def log_in(
    url: str,
    user: str,
    ask_password: Callable[[], str],
    now: Callable[[], datetime],
    *,
    ask_code: Callable[[], str] = _no_code,
    allow_http: bool = False,
    keep_password: bool = False,
) -> tuple[Note, ...]:
    """Log in at the forum of any of its pages, and tell what the account can do. The password is tried once."""
    url = _forum_url(url)
    if url.startswith("http:") and not is_loopback(url) and not allow_http:
        raise NeedsConsent(
            "This address begins with http://, so anyone on the way could read your password and your PMs. "
            "Use https:// if the forum has it.",
            fix("Accept that", "login", url=url, user=user, allow_http=True),
        )
    session = ForumSession(forum_at(url))
    account = account_of(session, now)
    password = ask_password()
    session.login.user = user.strip()
    if not (session.login.user and password):
        raise ModtoolError("Give both the account's name and its password. Nothing was sent.")
    session.login.name = account.name = account.log_in(session.login.user, password, ask_code)
    earlier = next((login for login in kept_logins() if login.root == session.login.root), None)
    if earlier and (earlier.called or earlier.name) == account.name:
        session.login.floods = earlier.floods
    kept = _replace_password(earlier, session.login, password if keep_password else None)
    session.keep()
    welcome = info("mail.logged-in", name=account.name, root=session.login.root, engine=account.title)
    return (welcome, *kept, *abilities_of(account, url))


def log_out(url: str, now: Callable[[], datetime]) -> tuple[Note, ...]:
    session = session_for(_forum_url(url))
    if session is None:
        return (info("mail.not-logged-in"),)
    login = session.login
    notes = [info("mail.logged-out", name=login.name, root=login.root)]
    try:
        account_of(session, now).log_out()
    except ModtoolError as error:
        notes.append(warning("mail.session-lasts", why=error.message))
    session.forget()
    if login.has_password:
        passwords.forget_password(login)
    return tuple(notes)


def logins(url: str | None = None) -> dict[str, str]:
    """The name that is logged in for this address, by its forum's front. With no address, all on this computer."""
    kept = [session.login for session in [session_for(url)] if session] if url else kept_logins()
    return {login.root: login.name for login in kept}


def abilities(url: str, now: Callable[[], datetime]) -> list[Note]:
    """What the account can do at that address, asked of the forum again."""
    if (session := session_for(_forum_url(url))) is None:
        raise no_account(url)
    return abilities_of(account_of(session, now), url)


def _forum_url(typed: str) -> str:
    if not is_url(typed):
        raise ModtoolError("Give the address of the game's thread or of the forum, beginning with https://.")
    return checked(typed)


def _replace_password(earlier: Login | None, login: Login, password: str | None) -> list[Note]:
    try:
        if earlier and earlier.has_password:
            passwords.forget_password(earlier)
        if password is None:
            return []
        passwords.keep_password(login, password)
    except ModtoolError as error:
        return [warning("mail.keyring-failed", why=error.message)]
    login.has_password = True
    return [info("mail.password-kept")]
