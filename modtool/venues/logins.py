"""Logging in to a forum as the moderator's account, and out again."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from modtool.errors import ModtoolError, Outage
from modtool.notes import Note, fix, info, warning
from modtool.venues.forum.accounts import passwords
from modtool.venues.forum.accounts.engines import account_of, forum_at, no_account
from modtool.venues.forum.accounts.member_account import MemberAccount
from modtool.venues.forum.accounts.sessions import ForumSession, Login, kept_logins, session_for
from modtool.venues.forum.addresses import address_of, checked, is_loopback, is_url
from modtool.venues.venue import LoginRefused


class NeedsConsent(ModtoolError):
    """The password would travel unencrypted. Nothing has been sent; call again with `allow_http` to go ahead."""


class NeedsCode(ModtoolError):
    """The account has a second factor. Call again with an `ask_code` that gives the code."""


@dataclass(frozen=True)
class LoggedIn:
    name: str  # as the forum spells it
    root: str
    notes: tuple[Note, ...]  # what the account can do there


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
) -> LoggedIn:
    """`url` is any page of the forum. The password is asked for once the forum is known, and is tried once."""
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
    session.login.name = account.name = _enter(account, session.login.user, password, ask_code)
    if (earlier := session_for(session.login.root)) and _is_same_account(earlier.login, session.login):
        session.login.floods, session.login.own_copies = earlier.login.floods, earlier.login.own_copies
    kept = _replace_password(session, password if keep_password else None)
    session.keep()
    welcome = info(f"Logged in as {account.name} at {session.login.root} ({account.title}).")
    return LoggedIn(account.name, session.login.root, (welcome, *kept, *_abilities(account, url)))


def log_out(url: str, now: Callable[[], datetime]) -> tuple[Note, ...]:
    session = session_for(_forum_url(url))
    if session is None:
        return (info("modtool is not logged in at this forum."),)
    login = session.login
    notes = [info(f"{login.name} is logged out of {login.root}, and the session is deleted from this computer.")]
    try:
        account_of(session, now).log_out()
    except ModtoolError as error:
        notes.append(warning(f"The forum could not be told, so its side of the session lasts until it ends. {error}"))
    session.forget()
    if login.has_password:
        passwords.forget_password(login)
    return tuple(notes)


def logins(url: str | None = None) -> list[LoggedIn]:
    """The session that serves this address, if there is one. With no address, every session on this computer."""
    kept = [session.login for session in [session_for(url)] if session] if url else kept_logins()
    return [LoggedIn(login.name, login.root, ()) for login in kept]


def abilities(url: str, now: Callable[[], datetime]) -> list[Note]:
    """What the account can do at that address, asked of the forum again."""
    if (session := session_for(_forum_url(url))) is None:
        raise no_account(url)
    return _abilities(account_of(session, now), url)


def _forum_url(typed: str) -> str:
    if not is_url(typed):
        raise ModtoolError("Give the address of the game's thread or of the forum, beginning with https://.")
    return checked(typed)


def _enter(account: MemberAccount, user: str, password: str, ask_code: Callable[[], str]) -> str:
    if not user or not password:
        raise ModtoolError("Give both the account's name and its password. Nothing was sent.")
    try:
        return account.log_in(user, password, ask_code)
    except LoginRefused as refusal:  # it quotes the forum, which might repeat what it was sent
        raise LoginRefused(str(refusal).replace(password, "…")) from None


def _is_same_account(earlier: Login, login: Login) -> bool:
    return (earlier.root, earlier.called or earlier.name) == (login.root, login.name)


def _replace_password(session: ForumSession, password: str | None) -> list[Note]:
    earlier = session_for(session.login.root)
    try:
        if earlier and earlier.login.has_password and earlier.login.root == session.login.root:
            passwords.forget_password(earlier.login)
        if password is None:
            return []
        passwords.keep_password(session.login, password)
    except ModtoolError as error:
        return [warning(str(error))]
    session.login.has_password = True
    return [info("The password is in this computer's keyring, for logging in again when the session ends.")]


def _abilities(account: MemberAccount, url: str) -> list[Note]:
    notes = [_tried("send PMs", account.pm_form), _tried("read back the PMs that it sends", account.check_sent_pms)]
    if not account.listing_marks_read:
        notes.append(_tried("read its inbox", lambda: next(account.inbox(), None)))
    if (room := account.inbox_room()) is not None:
        notes.append(info(f"The inbox has room for {room} more."))
    if address_of(url, [account.reader]):
        notes.append(_tried("post in this thread", lambda: account.reply_form(url)))
        notes.append(_answered("keep the thread's first post current", lambda: _first_post_source(account, url)))
        notes.append(_answered("lock and open the thread", lambda: account.may_lock(url)))
    if not account.is_tried:
        notes.append(
            warning(
                f"modtool's {account.title} support is untried: it has never run against a real {account.title} "
                "forum. The first thing that it sends is a test to your own account."
            )
        )
    return [*notes, *map(warning, account.caveats), info("Check that the forum's rules allow automated posting.")]


def _first_post_source(account: MemberAccount, thread: str) -> str | None:
    """Only its edit form shows whether the time for editing it has passed."""
    link = account.first_post(thread)
    return link and account.post_source(link)


def _tried(doing: str, attempt: Callable[[], object]) -> Note:
    return _answered(doing, lambda: [attempt()])


def _answered(doing: str, question: Callable[[], object]) -> Note:
    try:
        return info(f"This account {'can' if question() else 'cannot'} {doing}.")
    except Outage as error:
        return warning(f"It is not known whether this account can {doing}. {error}")
    except ModtoolError as error:
        return warning(f"This account cannot {doing}. {error}")
