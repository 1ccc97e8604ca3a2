"""ProBoards."""

from modtool.venues.forum.engines.engine import Engine, with_id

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
