"""Invision Community 4 and 5."""

from bs4 import Tag

from modtool.venues.forum.engines.engine import Engine, with_id
from modtool.venues.forum.lookups import integer, value


def _stated_paging(page: Tag) -> tuple[int | None, int | None]:
    last, size = (integer(value(page, (f".ipsPagination@data-{name}",))) for name in ("pages", "ipspagination-perpage"))
    return last, size


INVISION = Engine(
    name="invision",
    mark=r"id=.elComment_\d",
    posts=with_id(r"elComment_(\d+)"),
    body=("[data-role=commentContent]",),
    author=(
        "aside .cAuthorPane_author strong",
        ".cAuthorPane_author a",
        ".ipsEntry__username a",
        ".cAuthorPane_author, .ipsEntry__username",
        ".ipsComment_author a[href*='/profile/']",
    ),
    time=(".ipsComment_meta time@datetime", ".ipsEntry__header time@datetime", "time@datetime"),
    edited="[data-excludequote]:has(time)",
    removed=".ipsModerated",
    signature="[data-role=memberSignature]",
    clutter="[data-excludequote]",
    hides_posts=True,
    pager=".ipsPagination",
    current_page=(".ipsPagination_active, .ipsPagination__active",),
    stated_paging=_stated_paging,
    threads=((r"topic/(?P<id>\d+)-(?P<slug>[^/?#&]*)", "topic/{id}-{slug}/"),),
    post_url="{home}{joint}do=findComment&comment={id}",
    compose="messenger/compose/",
)
