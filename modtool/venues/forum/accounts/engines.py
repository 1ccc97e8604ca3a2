"""The engines that modtool can write to."""

import re
from collections.abc import Callable
from datetime import datetime

from modtool.errors import ModtoolError, NoAccounts
from modtool.notes import fix
from modtool.venues.forum import login_walls
from modtool.venues.forum.accounts.connection import PASTE_ROUTE, Connection, challenge
from modtool.venues.forum.accounts.discourse import DiscourseAccount
from modtool.venues.forum.accounts.member_account import MemberAccount
from modtool.venues.forum.accounts.mybb import MybbAccount
from modtool.venues.forum.accounts.phpbb import PhpbbAccount
from modtool.venues.forum.accounts.sessions import ForumSession, Login
from modtool.venues.forum.accounts.smf import SmfAccount
from modtool.venues.forum.accounts.xenforo import XenforoAccount
from modtool.venues.forum.addresses import address_of, engine_by_shape, is_url, same_site, without_session

ACCOUNTS: tuple[type[MemberAccount], ...] = (PhpbbAccount, SmfAccount, MybbAccount, DiscourseAccount, XenforoAccount)


def account_of(session: ForumSession, now: Callable[[], datetime]) -> MemberAccount:
    for kind in ACCOUNTS:
        if kind.engine == session.login.engine:
            return kind(session, now)
    raise _other_engine()


def forum_at(url: str) -> Login:
    """Ask, as a guest, which engine runs the page at `url` and where the forum's front is."""
    page = Connection(ForumSession(Login(url))).get(url)
    # The engine's own mark comes before anything that a player wrote.
    marks = [(found.start(), kind) for kind in ACCOUNTS if (found := re.search(kind.mark, page.text))]
    if not marks:
        raise challenge(url) if login_walls.is_challenge(page.text) else _other_engine()
    kind = min(marks, key=lambda mark: mark[0])[1]
    root = kind.root_of(page)
    if not same_site(root, url):
        raise ModtoolError("The forum gives another host as its own. Log in at the address that a browser ends up at.")
    return Login(re.sub(r"^http:", "https:", root) if page.url.startswith("https:") else root, kind.engine)


def no_account(url: str) -> ModtoolError:
    if not is_url(url):
        return ModtoolError(f"The game's thread is a file, so there is no forum to log in to. {PASTE_ROUTE}")
    if engine_by_shape(url) and not address_of(url, [kind.reader for kind in ACCOUNTS]):
        return _other_engine()
    return ModtoolError("modtool is not logged in at this forum.", fix("Log in", "login", url=without_session(url)))


def _other_engine() -> ModtoolError:
    titles = ", ".join(kind.title for kind in ACCOUNTS)
    return NoAccounts(
        f"This is not a forum that modtool can log in to. It knows these: {titles}. {PASTE_ROUTE} "
        "The sheet that comes with each folder of PMs has the links for writing them."
    )
