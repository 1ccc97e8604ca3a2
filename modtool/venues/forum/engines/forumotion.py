"""Forumotion's boards in their phpBB 3 style, which have phpBB's posts at addresses of their own."""

from dataclasses import replace

from bs4 import Tag

from modtool.venues.forum.engines.phpbb import PHPBB
from modtool.venues.forum.lookups import text_of


def _byline_time(post: Tag) -> str:
    """What follows the name in "by Ann Mon Jan 05, 2026 9:00 pm"."""
    byline, name = text_of(post.select_one(".author")), text_of(post.select_one(".author a[href^='/u']"))
    return byline.partition(f" {name} ")[2] if name else ""


FORUMOTION = replace(
    PHPBB,
    name="forumotion",
    mark=r"class=.post [^<>]{0,80}post--\d",
    account="",
    author=(".postprofile dt strong", ".author a[href^='/u']", ".postprofile dt"),
    written_time=_byline_time,
    page_mark=r"/t\d+p(\d+)-",
    title=("h1.page-title", "title"),
    threads=((r"t(?P<id>\d+)(?:p\d+|n)?-(?P<slug>[^/?#.]*)(?:[?#]|$)", "t{id}-{slug}"),),
    post_url="{root}viewtopic?p={id}#{id}",
    compose="privmsg?mode=post",
    compose_to="",
)
