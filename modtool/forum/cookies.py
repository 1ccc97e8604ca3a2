"""A browser's cookies.txt. No message here may quote the file: its values are as good as a password."""

import time
from http.cookiejar import Cookie
from pathlib import Path
from urllib.parse import urlsplit

from requests.cookies import create_cookie

from modtool.errors import ModtoolError
from modtool.files import read_text


def read_cookies(path: Path, url: str) -> list[Cookie]:
    """The file's live cookies for the forum at `url`, and no other site's."""
    host = urlsplit(url).hostname or ""
    names = {host, f"www.{host}", host.removeprefix("www.")}
    cookies = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        line = line.strip(" ").removeprefix("#HttpOnly_")
        if not line.strip() or line.startswith("#"):
            continue
        cookie = _cookie(line)
        if not cookie:
            raise ModtoolError(
                f"{path}, line {number}: this is not a cookie. Export them in the Netscape (cookies.txt) format."
            )
        domain = cookie.domain.lstrip(".")
        if domain in names or host.endswith(f".{domain}"):
            cookie.domain += ".local" if "." not in cookie.domain else ""  # the jar's name for a host with no dot
            cookies.append(cookie)
    live = [cookie for cookie in cookies if not cookie.expires or cookie.expires > time.time()]
    if not live:
        state = "only expired cookies" if cookies else "no cookies"
        raise ModtoolError(f"{path} holds {state} for {host}. Log in there in the browser and export them again.")
    return live


def _cookie(line: str) -> Cookie | None:
    fields = [field.strip() for field in (line.split("\t") if "\t" in line else line.split(None, 6))]
    if len(fields) < 6 or fields[3].upper() not in ("TRUE", "FALSE") or not "".join(fields).isprintable():
        return None
    domain, _, path, secure, expires, name, value = (*fields, "")[:7]
    seconds = expires.partition(".")[0]
    cookie: Cookie = create_cookie(  # type: ignore[no-untyped-call]
        *(text.encode().decode("latin-1") for text in (name, value)),  # the bytes that the browser would send
        domain=domain.lower(),
        path=path,
        secure=secure.upper() == "TRUE",
        expires=(int(seconds[:18]) or None) if seconds.isdecimal() else None,
    )
    return cookie
