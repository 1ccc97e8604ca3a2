"""The phpBB boards that Tapatalk hosts."""

from dataclasses import replace

from modtool.venues.forum.engines.engine import with_id
from modtool.venues.forum.engines.phpbb import PHPBB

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
