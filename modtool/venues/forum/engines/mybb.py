"""MyBB 1.8."""

import re

from bs4 import Tag

from modtool.venues.forum.engines.engine import Engine, with_id
from modtool.venues.forum.lookups import text_of


def _written_time(post: Tag) -> str:
    return time_in(post.select_one(".post_date"))


def time_in(date: Tag | None) -> str:
    """The written time, with "Yesterday" or "12 minutes ago" replaced by the date that its title holds."""
    if not date:
        return ""
    for note in date.select(".post_edit, .edited_post"):
        note.extract()
    if not (relative := date.select_one("[title]")):
        return text_of(date)
    title = str(relative["title"])
    return title if ":" in title else text_of(date).replace(text_of(relative), title, 1)


def root_in(html: str) -> str | None:
    found = re.search(r'var rootpath = "([^"]+)"', html)
    return f"{found[1]}/" if found else None


MYBB = Engine(
    name="mybb",
    mark=r"var my_post_key = |id=.pid_\d",
    account="modtool.venues.forum.accounts.mybb:MybbAccount",
    posts=with_id(r"post_(\d+)"),
    body=("[id^=pid_]",),
    author=(".author_information .largetext", ".post_author .largetext", ".largetext", "a[href*='action=profile']"),
    author_id=(".largetext a@href",),
    number=(".post_head a[href*='#pid']", "a[href*='#pid']"),
    written_time=_written_time,
    edited=".edited_post",
    removed=".unapproved_post, .deleted_post, .deleted_post_hidden",
    pager=".pagination:not(#breadcrumb_multipage_popup, .pagination_breadcrumb_popup)",
    current_page=(".pagination_current",),
    page_mark=r"(?:[?&;]page=|-page-)(\d+)",
    usual_size=10,
    clock=("#current_time",),
    title=("title",),
    threads=(
        (r"showthread\.php\?(?:[^#]*&)?tid=(?P<id>\d+)", "showthread.php?tid={id}"),
        (r"thread-(?P<id>\d+)(?:-[a-z]+(?:-\d+)?)?\.html", "thread-{id}.html"),
    ),
    root=root_in,
    post_url="{root}showthread.php?tid={thread}&pid={id}#pid{id}",
    compose="private.php?action=send",
)
