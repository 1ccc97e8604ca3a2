"""phpBB 3.0 to 3.3, and MafiaScum's edition of it."""

from dataclasses import replace

from bs4 import Tag

from modtool.venues.forum.engines.engine import Engine, around, with_id
from modtool.venues.forum.lookups import text_of


def _byline_time(post: Tag) -> str:
    """What follows the name in "by Ann » Mon Jan 05, 2026 9:00 pm"."""
    byline = post.select_one(".author")
    if byline and "»" not in byline.get_text() and (name := byline.select_one("strong, [class^=username]")):
        return text_of(byline).partition(text_of(name))[2].strip().removeprefix("on ")
    return text_of(byline).rpartition("»")[2]


def _cell_time(post: Tag) -> str:
    """What follows the label in "Posted: Mon Jan 05, 2026 9:00 pm"."""
    return text_of(post.select_one("td.gensmall div[style*=right]")).partition(":")[2]


PHPBB = Engine(
    name="phpbb",
    mark=r"viewtopic\.php|id=.phpbb|ucp\.php\?mode=login",
    account="modtool.venues.forum.accounts.phpbb:PhpbbAccount",
    posts=with_id(r"p(\d+)"),
    body=(".postbody div.content", "div.content"),
    author=(
        ".postprofile .username, .postprofile .username-coloured",
        ".author strong, .author .username, .author .username-coloured",
        ".postprofile dt a",
        ".postprofile dt strong",
        ".postprofile dt",
    ),
    author_id=(".author a[href*='mode=viewprofile']@href",),
    time=(".author time@datetime", ".postbody time@datetime"),
    written_time=_byline_time,
    edited="div.notice",
    removed=".post.deleted, .post-notice:is(.deleted, .unapproved), .postapprove, a[href*='mode=approve_details']",
    pager=".pagination",
    current_page=("li.active", "span > strong", "strong"),
    page_mark=r"(?:[?&;]start=|-t\d+-s?|/topic\d+-)(\d+)",
    offsets=True,
    names_zone=True,
    title=("h2.topic-title", "#page-body h2", "title"),
    threads=((r"viewtopic\.php\?(?:[^#]*[&;])?t=(?P<id>\d+)", "viewtopic.php?t={id}"),),
    post_url="{root}viewtopic.php?p={id}#p{id}",
    compose="ucp.php?i=pm&mode=compose",
    compose_to="username",
)

# The subsilver2 family of styles.
PHPBB_TABLES = replace(
    PHPBB,
    version="tables",
    posts=around(r"p(\d+)", "div.postbody", attribute="name"),
    body=("div.postbody",),
    author=(".postauthor",),
    written_time=_cell_time,
    edited="",
    pager='td.gensmall > b:has(> a[href*="viewtopic"])',
    current_page=("strong",),
    title=("a.titles", "title"),
)

MAFIASCUM = replace(
    PHPBB,
    name="mafiascum",
    mark=r"<span [^<>]{0,200}post-number-bolded",
    number=(".post-number-bolded",),
    first_number=0,
    largest_page="ppp=200",
    site=r"^https?://([\w-]+\.)*mafiascum\.net/",
)
