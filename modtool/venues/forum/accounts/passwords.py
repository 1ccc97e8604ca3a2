"""Passwords in the system's keyring, which is the only place where one is ever kept."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from modtool.errors import ModtoolError
from modtool.venues.forum.accounts.sessions import Login


@contextmanager
def _keyring() -> Iterator[Any]:
    try:
        import keyring
        from keyring.errors import KeyringError
    except ImportError:
        raise ModtoolError("To keep a password, first install the keyring package: pip install keyring") from None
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
