"""A browser's cookies.txt. No message here may quote the file: its values are as good as a password."""

import io
import re
import warnings
from http.cookiejar import Cookie, LoadError, MozillaCookieJar
from pathlib import Path
from urllib.parse import urlsplit

from modtool.errors import ModtoolError
from modtool.files import read_text

_CHALLENGE_COOKIE = re.compile(r"^cf_clearance$|anubis|^__ddg")


def read_cookies(path: Path, url: str) -> list[Cookie]:
    """The file's live cookies for the forum at `url`, and no other site's."""
    jar = MozillaCookieJar()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            _load_line(jar, line)
        except LoadError:
            advice = "Export them in the Netscape (cookies.txt) format."
            raise ModtoolError(f"{path}, line {number}: this is not a cookie. {advice}") from None
    host = urlsplit(url).hostname or ""
    cookies = [cookie for cookie in jar if _is_for(cookie, host)]
    for cookie in cookies:
        cookie.expires = cookie.expires or None  # browsers write 0 for "until I am closed"
        cookie.domain += "" if "." in cookie.domain else ".local"  # the jar's name for a host with no dot
    live = [cookie for cookie in cookies if not cookie.is_expired()]
    if not live:
        state = "only expired cookies" if cookies else "no cookies"
        raise ModtoolError(f"{path} holds {state} for {host}. Log in there in the browser and export them again.")
    return live


def passes_a_challenge(path: Path, url: str) -> bool:
    """Whether the file may have been given only to get past a bot challenge, by someone who is no member."""
    return any(_CHALLENGE_COOKIE.search(cookie.name) for cookie in read_cookies(path, url))


def _load_line(jar: MozillaCookieJar, line: str) -> None:
    """The jar's `load` takes only a file's name, and would read the file in the computer's own encoding."""
    fields = [field.strip() for field in line.split("\t")] if "\t" in line else line.strip().split(None, 6)
    if len(fields) >= 6:
        # The jar insists that the second field agree with the domain's dot, which not every export does.
        fields[1] = "TRUE" if fields[0].removeprefix("#HttpOnly_").startswith(".") else "FALSE"
        fields = [*fields, ""][:7]
    as_sent = "\t".join(fields).encode().decode("latin-1")  # the bytes that the browser would send
    file = io.StringIO(f"# Netscape HTTP Cookie File\n{as_sent}\n")
    with warnings.catch_warnings(action="ignore"):  # it warns of a bad line with a traceback
        jar._really_load(file, "", ignore_discard=True, ignore_expires=True)  # type: ignore[attr-defined]


def _is_for(cookie: Cookie, host: str) -> bool:
    domain = cookie.domain.lower().lstrip(".")
    return domain in (host, f"www.{host}") or host.endswith(f".{domain}")
