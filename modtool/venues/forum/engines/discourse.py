"""Discourse's HTML: the view for crawlers, and the page as a browser has drawn it. Its JSON is in `topics`."""

from collections.abc import Iterator

from bs4 import Tag

from modtool.venues.forum.engines.engine import Engine, with_id


def _posts(page: Tag) -> Iterator[tuple[str, Tag]]:
    """Each post's id and element. The crawlers' view has no ids, so the number, which never changes, stands in."""
    posts = list(with_id(r"post_(\d+)")(page))
    drawn = [(str(tag["data-post-id"]), tag) for _, tag in posts if tag.has_attr("data-post-id")]
    return iter(drawn or posts)


DISCOURSE = Engine(
    name="discourse",
    mark=r"<meta [^<>]{0,80}content=.Discourse|data-preloaded|crawler-post",
    account="modtool.venues.forum.accounts.discourse:DiscourseAccount",
    posts=_posts,
    body=("div.post[itemprop]", ".cooked", "div.post"),
    author=(".creator [itemprop=name]", ".names [data-user-card]@data-user-card", ".creator"),
    number=("@id",),
    hides_posts=True,
    time=("time.post-time@datetime", ".post-date [data-time]@data-time", "time@datetime"),
    edited=".post-info.edits",
    removed=".topic-post:is(.whisper, .deleted) > article",
    withheld=".topic-post.post-hidden > article",
    pager=".crawler-post[role=navigation]",
    current_page=(),
    usual_size=20,
    threads=((r"t/(?P<slug>(?!\d+(?:/|$))[^/?#]+/)?(?P<id>\d+)(?:[/?#.]|$)", "t/{slug}{id}"),),
    post_url="{home}/{number}",
    compose="new-message",
    compose_to="username",
)
