"""Which post of a thread a link points at."""

import re

from modtool.posts import Post, Thread
from modtool.venues.forum.addresses import MAX_URL_LENGTH, is_url, same_site, same_thread

# The anchor comes first: it is where the browser lands, whatever post the page was opened by.
_IDS = (
    r"#(?:p|pid|msg|post[-_]?|(?:find)?comment-|entry)?(\d+)$",
    r"[?&;](?:p|pid|msg|comment|scrollTo)=(\d+)",
    r"[.=]msg(\d+)",
    r"goto/post[?&]id=(\d+)",
    r"(?:[/?]posts?/|[/-]post-|/node/|/p/)(\d+)(?!\w)",
)
# These engines put a post's number in its link, and not its id.
_NUMBERS = {"discourse": r"/t/(?:[^/?#]+/)?\d+/(\d+)/?(?:[?#]|$)", "nodebb": r"/topic/\d+/[^/?#]+/(\d+)/?(?:[?#]|$)"}


def names_a_post(link: str) -> bool:
    return any(re.search(pattern, link[:MAX_URL_LENGTH], re.IGNORECASE) for pattern in (*_IDS, *_NUMBERS.values()))


def linked_post(link: str, thread: Thread) -> Post | None:
    link = link.strip()[:MAX_URL_LENGTH]
    home = thread.source if is_url(thread.source) else next((post.url for post in thread.posts if post.url), None)
    if home and not same_site(link, home):
        return None
    numbered = re.search(_NUMBERS[thread.engine], link) if thread.engine in _NUMBERS else None
    if numbered:
        is_here = home is not None and same_thread(link, home)
        return next((post for post in thread.posts if is_here and str(post.number) == numbered[1]), None)
    named = next(filter(None, (re.search(pattern, link, re.IGNORECASE) for pattern in _IDS)), None)
    return next((post for post in thread.posts if named and post.id == named[1]), None)
