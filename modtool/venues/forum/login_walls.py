"""Why a page holds no posts: a bot challenge, a login wall, or no thread at all."""

import re
from pathlib import Path

from bs4 import Tag

from modtool.errors import ModtoolError
from modtool.notes import Blank, fix
from modtool.phrasebook import phrase
from modtool.venues.forum.lookups import value

_CHALLENGE = re.compile(
    r"(?i)<title>\s*(just a moment|attention required|checking your browser|ddos-guard|one moment|access denied"
    r"|making sure you|are you a (human|robot)|human verification)"
    r"|cf[-_]chl[-_]|anubis_challenge|verify(ing)? (that )?you are (a )?human|enable javascript and cookies"
)
_NOTICE = ("#message p", "#fatal_error .padding", ".blockMessage", ".standard_error", "#elErrorMessage")
# Ordinary pages have a login box too, in one of these.
_LOGIN_BOXES = "#quick_login, #guest_form, #navbar_loginform, #loginBar, .headerspace, header, nav"
_LOGIN_LINK = re.compile(r"(?:mode|action|do)=login|[/?]login(?:/|\.php|\s|$)")
_LOGOUT_LINK = re.compile(r"(?i)log-?out")


class NoThread(ModtoolError):
    """The page could be read, but it is not a thread's."""


class LoginWall(NoThread):
    pass


def is_challenge(html: str) -> bool:
    return bool(_CHALLENGE.search(html))


def challenge(name: str, *, is_acting: bool = False) -> NoThread:
    return NoThread(phrase("forum.challenge-acting" if is_acting else "forum.challenge", page=name))


def login_wall(name: str) -> LoginWall:
    return LoginWall(phrase("forum.login-wall", page=name), fix("Or log in", "login", url=Blank("URL")))


def turned_down(name: str, cookies: Path) -> ModtoolError:
    return ModtoolError(phrase("forum.cookies-turned-down", page=name, file=cookies))


def is_guest_view(frame: Tag) -> bool:
    """Whether a page, with its posts taken out, offers to log in and not to log out."""
    targets = " ".join(str(tag.get("href") or tag.get("action")) for tag in frame.find_all(("a", "form")))
    html = frame.find("html")
    is_stated = isinstance(html, Tag) and html.get("data-logged-in") == "false"
    return is_stated or (bool(_LOGIN_LINK.search(targets)) and not _LOGOUT_LINK.search(targets))


def no_thread(page: Tag, html: str, name: str) -> NoThread:
    if is_challenge(html):
        return challenge(name)
    for box in page.select(_LOGIN_BOXES):
        box.extract()
    if page.select_one("input[type=password]") or re.search(r'error_nopermission|data-template="login"', html):
        return login_wall(name)
    said = value(page, _NOTICE) or ("start: error -->" in html and value(page, ("#content td.trow1",)))
    quoted = f' The forum says: "{"".join(filter(str.isprintable, said[:200]))}"' if said else ""
    return NoThread(
        f"{name} is not a thread on a forum that modtool can read: it holds no posts.{quoted} "
        "Open the thread in a browser, in its ordinary view, and use that page."
    )
