"""A browser's cookies.txt. No message here may quote the file: its values are as good as a password."""

import re
from http.cookiejar import Cookie
from pathlib import Path
from urllib.parse import urlsplit

from requests.cookies import create_cookie

from modtool.errors import ModtoolError
from modtool.files import read_text

_CHALLENGE_COOKIE = re.compile(r"^cf_clearance$|anubis|^__ddg")


def read_cookies(path: Path, url: str) -> list[Cookie]:
    """The file's live cookies for the forum at `url`, and no other site's."""
    host, cookies = urlsplit(url).hostname or "", []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            cookie = _cookie_in(line.strip(" ").removeprefix("#HttpOnly_"))
        except (ValueError, OverflowError):
            advice = "Export them in the Netscape (cookies.txt) format."
            raise ModtoolError(f"{path}, line {number}: this is not a cookie. {advice}") from None
        if cookie and _is_for(cookie, host):
            cookie.domain += "" if "." in cookie.domain else ".local"  # the jar's name for a host with no dot
            cookies.append(cookie)
    live = [cookie for cookie in cookies if not cookie.is_expired()]
    if not live:
        state = "only expired cookies" if cookies else "no cookies"
        raise ModtoolError(f"{path} holds {state} for {host}. Log in there in the browser and export them again.")
    return live


def passes_a_challenge(path: Path, url: str) -> bool:
    """Whether the file may have been given only to get past a bot challenge, by someone who is no member."""
    return any(_CHALLENGE_COOKIE.search(cookie.name) for cookie in read_cookies(path, url))


def _cookie_in(line: str) -> Cookie | None:
    """None for a blank line or a comment. MozillaCookieJar reads only a named file, in the computer's own encoding."""
    if not line.strip() or line.startswith(("#", "$")):
        return None
    fields = [field.strip() for field in line.split("\t")] if "\t" in line else line.split(None, 6)
    as_sent = [field.encode().decode("latin-1") for field in fields]  # the bytes that the browser would send
    domain, _, path, secure, expires, name, value = [*as_sent, ""][:7]
    until = int(float(expires or 0)) or None  # browsers write 0 for "until I am closed"
    place = {"domain": domain, "path": path, "secure": secure == "TRUE", "expires": until}
    cookie: Cookie = create_cookie(name or value, value if name else None, **place)  # type: ignore[no-untyped-call]
    return cookie


def _is_for(cookie: Cookie, host: str) -> bool:
    domain = cookie.domain.lower().lstrip(".")
    return domain in (host, f"www.{host}") or host.endswith(f".{domain}")
