"""XenForo 1 and 2."""

from dataclasses import replace

from modtool.venues.forum.engines.engine import Engine, with_id

XENFORO_2 = Engine(
    name="xenforo",
    version="2",
    mark=r"<html[^<>]{0,400} id=.XF\b|id=.js-post-\d",
    account="modtool.venues.forum.accounts.xenforo:XenforoAccount",
    posts=with_id(r"js-post-(\d+)"),
    body=(".message-body .bbWrapper", ".message-body", ".message-userContent .bbWrapper"),
    author=("@data-author", ".message-name", "[class*=user-info__name]", ".username", "[itemprop=name]@content"),
    author_id=(".message-name [data-user-id]@data-user-id",),
    number=(".message-attribution-opposite a", "a[href*='post-']"),
    time=(
        ".message-attribution time@datetime",
        "a[href*='post-'] time@datetime",
        "time[itemprop=datePublished]@datetime",
        "[itemprop=datePublished]@content",
    ),
    edited=".message-lastEdit",
    removed=".message--deleted, .messageNotice--deleted, .messageNotice--moderated",
    signature=".message-signature",
    clutter=".js-selectToQuoteEnd, .bbCodeBlock-expandLink",
    pager=".pageNavWrapper, .pageNav",
    current_page=(".pageNav-page--current",),
    usual_size=20,
    threads=((r"threads/(?P<slug>[^/?#&]*\.)?(?P<id>\d+)(?:[/?#&]|$)", "threads/{slug}{id}/"),),
    post_url="{root}posts/{id}/",
    compose="conversations/add",
    compose_to="to",
)

XENFORO_1 = replace(
    XENFORO_2,
    version="1",
    mark=r"id=.post-\d",
    account="",
    posts=with_id(r"post-(\d+)"),
    body=("blockquote.messageText", ".messageContent .messageText"),
    author=("@data-author", ".messageUserInfo .username"),
    number=(".postNumber",),
    time=(
        ".datePermalink .DateTime@data-time",
        ".datePermalink .DateTime@title",
        ".messageMeta .DateTime@data-time",
        ".messageMeta .DateTime@title",
        ".datePermalink",
    ),
    edited=".editDate",
    removed=".message:is(.deleted, .moderated), .deletedNotice, .moderatedNotice",
    signature=".signature",
    clutter=".messageTextEndMarker, .quoteExpand",
    pager=".PageNav",
    current_page=("@data-page", ".currentPage"),
)
