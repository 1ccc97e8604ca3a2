"""Simple Machines Forum 2.0 and 2.1."""

from bs4 import Tag

from modtool.venues.forum.engines.engine import Engine, around
from modtool.venues.forum.lookups import text_of


def _written_time(post: Tag) -> str:
    """The post's time. 2.1 has a link; 2.0 has "« Reply #3 on: January 05, 2026, 09:00:00 pm »"."""
    if link := post.select_one(".postinfo a.smalltext"):
        return text_of(link)
    line = post.select_one(".keyinfo .smalltext") or post.select_one(".smalltext:-soup-contains('«')")
    label = text_of(line and line.select_one("strong, b"))
    return text_of(line).replace(label if label.endswith(":") or "#" in label else "", "", 1).strip("«» ")


SMF = Engine(
    name="smf",
    mark=r"smf_scripturl|id=.forumposts",
    account="modtool.venues.forum.accounts.smf:SmfAccount",
    posts=around(r"msg_(\d+)", ".poster, .poster_info"),
    body=(".inner[id^=msg_]", "div[id^=msg_]"),
    author=(".poster h4 a[href*=profile]", ".poster h4", ":is(.poster, .poster_info) a[href*=profile]"),
    author_id=(".poster h4 a[href*=profile]@href",),
    number=(".page_number", ".keyinfo .smalltext > :is(strong, b)"),
    first_number=0,
    written_time=_written_time,
    edited=".modified, [id^=modified_]",
    removed=":is(.approvebg, .approvebg2), :is(.approvebg, .approvebg2) > *",
    pager=".pagelinks",
    current_page=(".current_page", "strong", "b"),
    page_mark=r"topic[=,]\d+\.(\d+)",
    offsets=True,
    usual_size=15,
    clock=("time[datetime]", "#time", "#upper_section .user li:last-child"),
    title=("#top_subject", "title"),
    threads=((r"(?:index\.php)?(?:\?(?:[^#]*[&;])?topic=|/topic,)(?P<id>\d+)", "index.php?topic={id}.0"),),
    post_url="{root}index.php?topic={thread}.msg{id}#msg{id}",
    compose="index.php?action=pm;sa=send",
)
