"""Marks what modtool wrote in the moderators' posts, so that no template's words are taken for a moderator's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import receipts
from modtool.app.core.outgoing import NOTICES, Kind
from modtool.errors import ModtoolError
from modtool.posts import Post


def with_generated(opened: OpenGame, posts: Sequence[Post]) -> tuple[Post, ...]:
    """The posts, each with the texts whose receipts link to it. A moderator's story is left out of those."""
    own = (Kind.OWN_POST, Kind.MODERATORS_WORDS)
    texts = [one for one in receipts(opened.records) if one.recipient is None and one.kind not in own]
    by_post: dict[str, tuple[str, ...]] = {}
    for text in texts:
        if not text.may_hold_a_story:
            by_post |= {id: (*by_post.get(id, ()), text.body.replace(text.story, "")) for id in text.post_ids}
    may_be_hosted = opened.venue or any(one.kind in NOTICES for one in texts)
    notices = _fixed_notices(opened) if may_be_hosted else ()
    told = {one.topic: one for one in texts if one.has_arrived and one.topic}  # the last word on each
    taken_back = tuple(one.body for one in texts if one.void and told.get(one.topic or "", one) is not one)
    if not (by_post or notices or taken_back):
        return tuple(posts)
    moderators = set(filter(opened.game.is_moderator, {post.author for post in posts}))
    return tuple(
        replace(post, generated=by_post.get(post.id, (*notices, *taken_back)), taken_back=taken_back)
        if post.author in moderators
        else post
        for post in posts
    )


def _fixed_notices(opened: OpenGame) -> tuple[str, ...]:
    """The host's notices that have no blanks, for a post whose receipt is lost or has no link."""
    plain = opened.renderer("text")
    with suppress(ModtoolError):  # a mistake in the template must not stop a count
        return tuple(plain.render("host", kind=kind) for kind in ("pause", "hold", "stop", "goes-on"))
    return ()
