"""The command that logs in to a forum or a mailbox."""

import os
import sys
from datetime import UTC, datetime
from functools import partial

import click

from modtool.app.core.open_game import DEFAULT_GAME, OpenGame
from modtool.app.mail.fit import verdict
from modtool.app.mail.mailbox import login_for
from modtool.cli.output import say, tell
from modtool.venues.alerts import remove_alerts, set_alerts, try_alerts
from modtool.venues.email.servers import names_a_mailbox
from modtool.venues.logins import NeedsConsent, log_in, log_out


@click.command()
@click.argument("url", required=False)
@click.option("--user", metavar="NAME", help="The name that you log in with.")
@click.option("--smtp", metavar="SERVER", help="A mailbox's server for sending, such as smtps://mail.example.org.")
@click.option("--keep-password", is_flag=True, help="Keep the password in the system's keyring, to log in again.")
@click.option("--allow-http", is_flag=True, help="Accept that an http:// forum gets the password unencrypted.")
@click.option("--logout", is_flag=True, help="End the session, and forget it and the password.")
@click.option("--alerts", metavar="ADDRESS", help='Where the host alerts you, or "test" or "off". It needs no URL.')
def login(
    url: str | None,
    user: str | None,
    smtp: str | None,
    keep_password: bool,
    allow_http: bool,
    logout: bool,
    alerts: str | None,
) -> None:
    """Log in to the forum or a mailbox, to send and to read.

    URL is the game's thread, or any page of the forum. The password is asked for, or taken from MODTOOL_PASSWORD.
    The session is kept in your own configuration folder, never with the game. So is the address for alerts.
    In a game's folder, it also says whether that game fits the account.

    For a game by e-mail, URL is your e-mail address. Where modtool does not know its provider, it is the IMAP server.

    \b
    Examples:
      modtool login imaps://mail.example.org --smtp smtps://mail.example.org --user mod@example.org --keep-password
      modtool login --alerts ntfy.sh/a-name-that-nobody-would-guess
      modtool login "https://forum.example/viewtopic.php?t=4" --user Harbourmaster
    """
    if alerts is not None:
        word = {"test": try_alerts, "off": remove_alerts}.get(alerts.lower())
        tell([word() if word else set_alerts(alerts)])
        if not (user or keep_password or logout):
            return
    if url is None:
        raise click.UsageError("Give the URL of the game's thread, or of any page of the forum.")
    now = partial(datetime.now, UTC)
    if names_a_mailbox(url):
        _at_a_mailbox(url, user, smtp, keep_password, logout)
        return
    if smtp:
        raise click.UsageError("--smtp goes with a mailbox: an e-mail address, or a server such as imaps://HOST.")
    if logout:
        tell(log_out(url, now))
        return
    user = user or click.prompt("Your name on the forum", err=True)
    attempt = partial(log_in, url, user, ask_password, now, ask_code=_code, keep_password=keep_password)
    try:
        tell(attempt(allow_http=allow_http))
    except NeedsConsent as question:
        if not sys.stdin.isatty():
            raise
        say(str(question))
        click.confirm("Log in all the same?", abort=True, err=True)
        tell(attempt(allow_http=True))
    tell(verdict(OpenGame(DEFAULT_GAME, now), url))


def _at_a_mailbox(named: str, user: str | None, smtp: str | None, keep_password: bool, logout: bool) -> None:
    from modtool.venues.email import login as mailboxes  # late: most games need no IMAP

    imap = named if "://" in named else None
    if logout:
        tell(mailboxes.log_out(user or named))
        return
    address = (user or click.prompt("Your e-mail address", err=True)) if imap else named
    now = partial(datetime.now, UTC)
    tell(mailboxes.log_in(address, ask_password, now, imap=imap, smtp=smtp, keep_password=keep_password))


def ask_for_the_mailbox_password(opened: OpenGame) -> None:
    """Ask at a terminal, if the game has a mailbox whose password is not kept."""
    if sys.stdin.isatty() and opened.exists and (mailbox := login_for(opened)) and not mailbox.password():
        mailbox.hold_password(click.prompt(f"The password of {mailbox.address}", hide_input=True, err=True))


def ask_password() -> str:
    return os.environ.get("MODTOOL_PASSWORD") or str(click.prompt("Password", hide_input=True, err=True))


def _code() -> str:
    return "".join(click.prompt("The code from your authenticator app", err=True).split())
