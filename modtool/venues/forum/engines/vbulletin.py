"""vBulletin 3, 4, and 5 with its successor 6."""

import re
from dataclasses import replace

from bs4 import Tag

from modtool.venues.forum.engines.engine import Engine, around, with_id
from modtool.venues.forum.lookups import integer, text_of, values


def _header_time(post: Tag) -> str:
    """The first text with an hour in it, and its date if that stands apart. Themes put the time anywhere."""
    for string in post.find_all(string=re.compile(r"\d:\d\d")):
        text = " ".join(string.split())
        if re.fullmatch(r"[\d:]+( ?[AaPp][Mm])?( Uhr)?", text) and string.parent:
            return text_of(string.parent.parent)
        return text
    return ""


def _stated_paging(page: Tag) -> tuple[int | None, int | None]:
    return max(filter(None, map(integer, values(page, (".pagetotal",)))), default=None), None


VBULLETIN_3 = Engine(
    name="vbulletin",
    version="3",
    mark=r"id=.post_message_\d",
    posts=with_id(r"post(\d+)"),
    body=("[id^=post_message_]",),
    author=(".bigusername", "[id^=postmenu_] a", "[id^=postmenu_]"),
    number=("[id^=postcount]@name", "[id^=postcount]"),
    hides_posts=True,
    time=("[itemprop=dateCreated]",),
    written_time=_header_time,
    edited="a[href*=posthistory], [id^=td_post_] > .smallfont > em",
    removed="img[src*='misc/moderated'], img[src*='misc/trashcan'], img.moderated, .postbitdeleted",
    pager=".pagenav",
    current_page=("td.alt2 strong",),
    page_mark=r"(?:[?&;]page=|/page|/index(?=\d+\.html)|-(?=\d+\.html))(\d+)",
    usual_size=10,
    largest_page="pp=200",  # the forum cuts it down to its own limit
    names_zone=True,
    threads=(
        (r"showthread\.php\?(?:[^#]*&)?t(?:hreadid)?=(?P<id>\d+)", "showthread.php?t={id}"),
        (
            r"(?P<script>showthread\.php[/?]|threads/)(?P<id>\d+)(?P<slug>-[^/?#&]*)?(?:[/?#&]|$)",
            "{script}{id}{slug}",
        ),
    ),
    post_url="{root}showthread.php?p={id}#post{id}",
    compose="private.php?do=newpm",
)

VBULLETIN_4 = replace(
    VBULLETIN_3,
    version="4",
    posts=with_id(r"post_(\d+)"),
    body=("[id^=post_message_] .postcontent", "[id^=post_message_]"),
    author=(".username_container .username", ".username"),
    number=(".postcounter", "@data-postnumber", "[id^=postcount]@name"),
    time=(".postdate .date",),
    edited=".lastedited",
    pager=".pagination",
    current_page=(".selected",),
    title=(".threadtitle", "title"),
)

VBULLETIN_5 = replace(
    VBULLETIN_3,
    version="5",
    mark=r"js-post__content-text",
    posts=around(r"post(\d+)", ".js-post__content-text"),
    body=(".js-post__content-text",),
    author=(".author [itemprop=name]", ".author strong", ".author"),
    number=(".b-post__count",),
    time=("@data-node-publishdate", ".b-post__timestamp time@datetime", ".b-post__timestamp"),
    edited=".b-post__edit",
    removed=".b-post--deleted, .b-post--unapproved",
    signature=".post-signature",
    pager=".js-pagenav, .pagenav-form",
    current_page=(".js-pagenav-current-button@data-page", ".js-pagenum@value"),
    usual_size=15,
    largest_page="",
    stated_paging=_stated_paging,
    threads=(),  # nothing in its URLs says "thread"
    post_url="{home}{joint}p={id}#post{id}",
)
