"""Getting past the caches in front of a forum, and telling when one answered all the same."""

import re
import secrets
from collections.abc import Mapping

from modtool.venues.forum.addresses import with_parameter

UNKNOWN_AGE_SECONDS = 86_400
# The engines' own caches for guests send a fresh Date and no Age, so a page may be as old as they keep one.
_KEPT_SECONDS = {"x-discourse-cached": 60, "x-xf-cache-status": 300}
_STATUS = re.compile(r"(?i)(?!.*control).*cache.*")  # the name of a header in which a cache says what it did
_HIT = re.compile(r"(?i)(?<![a-z])(hit|stale|updating|true)(?![a-z])")


def never_asked(url: str) -> str:
    """The same page under a URL that no cache holds. Caches for guests ignore Cache-Control."""
    return with_parameter(url, f"modtool={secrets.token_hex(8)}")


def as_linked(url: str) -> str:
    """The URL without what `never_asked` added, which a redirect may hand back."""
    return re.sub(r"([?&])modtool=\w+(&)?", lambda found: found[1] if found[2] else "", url)


def age_of(headers: Mapping[str, str]) -> int:
    """How many seconds old the page may be, by what its headers admit. 0 for one that the forum has just made."""
    hits = [name.lower() for name, value in headers.items() if _STATUS.fullmatch(name) and _HIT.search(value)]
    kept = [_KEPT_SECONDS[name] for name in hits if name in _KEPT_SECONDS]
    stated = headers.get("Age", "").strip()
    if stated.isdecimal():
        return max([int(stated[:9]), *kept])
    return max(kept, default=UNKNOWN_AGE_SECONDS if hits else 0)
