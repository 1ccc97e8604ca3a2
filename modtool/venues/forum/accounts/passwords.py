"""Passwords in the system's keyring, which is the only place where one is ever kept."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from modtool.errors import ModtoolError
from modtool.venues.forum.accounts.sessions import ForumSession, Login
from modtool.venues.forum.client import Client
from modtool.venues.venue import LoginRefused


@contextmanager
def _keyring() -> Iterator[Any]:
    try:
        import keyring
        from keyring.errors import KeyringError
    except ImportError:
        raise ModtoolError('To keep a password, first run "pip install keyring".') from None
    try:
        yield keyring
    except KeyringError:
        raise ModtoolError("This computer has no keyring, or it is locked, so no password can be kept.") from None


def _service(login: Login) -> str:
    return f"modtool: {login.root}"


def keep_password(login: Login, password: str) -> None:
    with _keyring() as keyring:
        keyring.set_password(_service(login), login.user, password)


def kept_password(login: Login) -> str | None:
    with suppress(ModtoolError), _keyring() as keyring:
        password: str | None = keyring.get_password(_service(login), login.user)
        return password
    return None


def forget_password(login: Login) -> None:
    with _keyring() as keyring:
        if keyring.get_password(_service(login), login.user) is not None:
            keyring.delete_password(_service(login), login.user)


def try_kept_password(session: ForumSession, web: Client, log_in: Callable[[str, str, Callable[[], str]], str]) -> bool:
    """Logs in with the keyring's password; False if there is none. One that may have been refused is not sent again."""
    with session.changing():
        login = session.login
        password = kept_password(login) if login.has_password and not login.is_password_on_trial else None
        if password is None:
            return False
        login.is_password_on_trial = True  # stored first, so that not even a crash lets it be tried twice
    posts_before = web.posts_made
    try:
        log_in(login.user, password, _no_code)
    except LoginRefused:
        with suppress(ModtoolError):
            forget_password(login)
        raise
    except ModtoolError:
        if web.posts_made == posts_before:
            _end_trial(session)
        raise
    _end_trial(session)
    return True


def _end_trial(session: ForumSession) -> None:
    with session.changing():
        session.login.is_password_on_trial = False


def _no_code() -> str:
    raise LoginRefused("The forum asks for a second factor.")
