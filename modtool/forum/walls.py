"""Why a page holds no posts: a bot challenge, a login wall, or no thread at all."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from modtool.errors import ModtoolError
from modtool.forum.selecting import select, select_one, value

if TYPE_CHECKING:
    from bs4 import Tag

_WAYS_ON = (
    "Export your browser's cookies for the forum and give them with --cookies cookies.txt, "
    "or save the thread's pages from the browser into a folder and give that folder."
)
_CHALLENGE = re.compile(
    r"(?i)<title>\s*(just a moment|attention required|checking your browser|ddos-guard|one moment|access denied"
    r"|making sure you|are you a (human|robot)|human verification)"
    r"|cf[-_]chl[-_]|anubis_challenge|verify(ing)? (that )?you are (a )?human|enable javascript and cookies"
)
_NOTICE = ("#message p", "#fatal_error .padding", ".blockMessage", ".standard_error", "#elErrorMessage")
# Ordinary pages have a login box too, in one of these.
_LOGIN_BOXES = "#quick_login, #guest_form, #navbar_loginform, #loginBar, .headerspace, header, nav"


class NoThread(ModtoolError):
    """The page could be read, but it is not a thread's."""


def is_challenge(html: str) -> bool:
    return bool(_CHALLENGE.search(html))


def challenge(name: str) -> NoThread:
    return NoThread(f"{name} is behind a bot challenge, which only a browser can pass. {_WAYS_ON}")


def login_wall(name: str) -> NoThread:
    return NoThread(
        f"{name} is behind a login wall: the thread is for members only, or the forum hides that it is gone. {_WAYS_ON}"
    )


def no_thread(page: Tag, html: str, name: str) -> NoThread:
    if is_challenge(html):
        return challenge(name)
    for box in list(select(page, _LOGIN_BOXES)):
        box.extract()
    if select_one(page, "input[type=password]") or re.search(r'error_nopermission|data-template="login"', html):
        return login_wall(name)
    said = value(page, _NOTICE) or ("start: error -->" in html and value(page, ("#content td.trow1",)))
    quoted = f' The forum says: "{"".join(filter(str.isprintable, said[:200]))}"' if said else ""
    return NoThread(
        f"{name} is not a thread on a forum that modtool can read: it holds no posts.{quoted} "
        "Open the thread in a browser, in its ordinary view, and use that page."
    )
