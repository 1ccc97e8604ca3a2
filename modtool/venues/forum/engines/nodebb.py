"""NodeBB."""

import re
from collections.abc import Iterator

from bs4 import Tag

from modtool.venues.forum.engines.engine import Engine, with_id


def _posts(page: Tag) -> Iterator[tuple[str, Tag]]:
    return ((post_id, tag) for post_id, tag in with_id(r"(\d+)", "data-pid")(page) if tag.get("component") == "post")


def _stated_paging(page: Tag) -> tuple[int | None, int | None]:
    """The last page, from the page's data, since a board that scrolls without end may show no pager."""
    data = page.select_one("script#ajaxify-data")
    found = re.search(r'(?<!\\)"pageCount": ?(\d{1,9})', data.string or "") if data else None
    return int(found[1]) if found else None, None


NODEBB = Engine(
    name="nodebb",
    mark=r"component=.post/content",
    posts=_posts,
    body=(':scope:not(.deleted) [component="post/content"]',),
    author=("@data-username", "[itemprop=author]@data-username", "[itemprop=author]"),
    number=("@data-index",),
    number_shift=1,
    hides_posts=True,
    time=("@data-timestamp", "[itemprop=datePublished]@content"),
    edited='[component="post/editor"]:not([data-editor=""])',
    removed='[component="post"].deleted',
    signature='[component="post/signature"]',
    pager="[component=pagination]",
    current_page=(".active a@data-page", ".active"),
    usual_size=20,
    stated_paging=_stated_paging,
    threads=((r"topic/(?P<id>\d+)(?P<slug>/[^/?#]+)?(?:[/?#]|$)", "topic/{id}{slug}"),),
    post_url="{root}post/{id}",
)
