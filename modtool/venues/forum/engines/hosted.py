"""The services that host boards. Forumotion and Tapatalk have phpBB's posts, at addresses of their own."""

from dataclasses import replace

from bs4 import Tag

from modtool.venues.forum.engines.engine import Engine, with_id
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

TAPATALK = replace(
    PHPBB,
    name="tapatalk",
    mark=r"id=.p_\d",
    account="",
    posts=with_id(r"p_(\d+)"),
    author=(".postprofile [itemprop=name]", ".postprofile .username, .postprofile .username-coloured"),
    merges_authors=True,
    number=(".author a[href*='#p']",),
    usual_size=15,
    compose_to="",
    title=('meta[property="og:title"]@content', "h1", "title"),
    threads=((r"(?P<slug>[^/?#]*)-t(?P<id>\d+)(?:-s\d+)?\.html", "{slug}-t{id}.html"), *PHPBB.threads),
    site=r"/groups/",
)

PROBOARDS = Engine(
    name="proboards",
    mark=r"<abbr [^<>]{0,200}data-timestamp",
    posts=with_id(r"post-(\d+)"),
    body=("article div.message",),
    author=(".left-panel .user-link, .left-panel .user-guest", ".left-panel .guest-mini-profile"),
    time=(".info .date abbr@data-timestamp",),
    edited=".edited_by",
    pager=".ui-pagination",
    current_page=(".state-selected",),
    usual_size=15,
    threads=((r"thread/(?P<id>\d+)(?P<slug>/[^/?#]+)?(?:[/?#]|$)", "thread/{id}{slug}"),),
    post_url="{root}post/{id}/thread",
    compose="conversation/new",
)
