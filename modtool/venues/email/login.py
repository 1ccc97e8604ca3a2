"""Logging in to a mailbox, and out again. Nothing is sent, and no mail is read."""

import secrets
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime

from modtool.errors import ModtoolError
from modtool.notes import Note, info, warning
from modtool.phrasebook import phrase
from modtool.venues.email.folders import Folders
from modtool.venues.email.handing_over import PostOffice
from modtool.venues.email.kept import MailboxLogin, kept_mailbox, kept_mailboxes
from modtool.venues.email.servers import Server, is_address, servers_of
from modtool.venues.forum.accounts import passwords
from modtool.venues.venue import LoginRefused, SessionExpired


def log_in(
    address: str,
    ask_password: Callable[[], str],
    now: Callable[[], datetime],
    *,
    imap: str | None = None,
    smtp: str | None = None,
    keep_password: bool = False,
) -> tuple[Note, ...]:
    """Try the password once at each server. A server that is not given is the earlier one, or the provider's."""
    if not is_address(address := address.strip()):
        raise ModtoolError(phrase("email.no-address"))
    earlier = kept_mailbox(address)
    if not (imap and smtp):
        usual = (earlier.imap, earlier.smtp) if earlier else servers_of(address)
        imap, smtp = imap or usual[0], smtp or usual[1]
    Server.of(imap, "imap"), Server.of(smtp, "smtp")  # so that a slip is told before the password is asked for
    if not (password := ask_password()):
        raise ModtoolError("Give the mailbox's password. Nothing was sent.")
    secret = earlier.secret if earlier else secrets.token_hex(32)
    login = MailboxLogin(address, imap.strip(), smtp.strip(), now().timestamp(), secret)
    try:
        for server in (Folders(login, lambda: password), PostOffice(login, lambda: password)):
            with closing(server):
                server.connect()
    except SessionExpired as refusal:
        raise LoginRefused(refusal.message) from None
    _forget_password(earlier)
    kept = info("email.password-not-kept")
    if keep_password:
        try:
            passwords.keep_password(login.keyring_entry, password)
            login, kept = replace(login, has_password=True), info("email.password-kept")
        except ModtoolError as error:
            kept = warning("email.keyring-failed", why=error.message)
    login.keep()
    login.hold_password(password)
    return info("email.logged-in", address=address), kept, info("email.how-to-use")


def log_out(named: str) -> tuple[Note, ...]:
    """Forget the mailbox of that address, or each at that IMAP server."""
    if is_address(named.strip()):
        found = list(filter(None, [kept_mailbox(named.strip())]))
    else:
        found = [one for one in kept_mailboxes() if Server.of(one.imap, "imap") == Server.of(named, "imap")]
    for login in found:
        _forget_password(login)
        login.forget()
    return tuple(info("email.logged-out", address=one.address) for one in found) or (info("email.not-logged-in"),)


def _forget_password(login: MailboxLogin | None) -> None:
    if login and login.has_password:
        with suppress(ModtoolError):
            passwords.forget_password(login.keyring_entry)
