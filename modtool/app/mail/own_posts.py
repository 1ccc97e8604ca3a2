"""The moderator's own words: a post of their own, or story above a post that has yet to go."""

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.plans import Plan, Stale, sending
from modtool.render.marked import one_post, own_story


def own_post(opened: OpenGame, story: str) -> Plan:
    return sending(opened, [outbox.listing("story", own_story(story), opened)])


def add_story(opened: OpenGame, post: Receipt, story: str) -> None:
    # The lock on sending keeps a host from sending the old words meanwhile.
    with opened.records.locked("sending"):
        if post.has_left or post not in outbox.unsent(opened):
            raise Stale("That post has changed or gone out meanwhile, so no story was added.")
        told = with_story(post, story)
        outbox.update(opened, post, body=told.body, story=told.story)


def with_story(post: Receipt, story: str | None) -> Receipt:
    return post.with_parts(story=one_post(own_story(story), post.story))
