"""Votes that were edited or deleted after they were first seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from modtool.posts import Post, Revision, Thread
from modtool.settings import Rules
from modtool.votes.ballot import Ballot
from modtool.votes.commands import vote_lines


@dataclass(frozen=True)
class EditedVote:
    post: Post
    before: tuple[str, ...]
    after: tuple[str, ...] | None  # None when the post was deleted


def edited_votes(revisions: Sequence[Revision], rules: Rules) -> list[EditedVote]:
    edits = []
    for revision in revisions:
        before = vote_lines(revision.before.html, rules)
        after = vote_lines(revision.after.html, rules) if revision.after else None
        if before != (after or ()):
            edits.append(EditedVote(revision.after or revision.before, before, after))
    return edits


def posts_that_count(thread: Thread, rules: Rules) -> Sequence[Post]:
    if rules.edited_votes != "first" or not thread.revisions:
        return thread.posts
    first = {revision.before.id: revision.before.html for revision in thread.revisions}
    deleted = [revision.before for revision in thread.revisions if revision.after is None]
    kept = [replace(post, html=first[post.id]) if post.id in first else post for post in thread.posts]
    # A deleted post shares its number with the one that moved up into its place, and goes before it.
    return sorted([*deleted, *kept], key=lambda post: post.number)


def without_voided(ballots: Sequence[Ballot], changed: set[str], ruled: set[str]) -> list[Ballot]:
    """Under `edited_votes = "void"`. The sets hold post ids."""
    return [
        replace(ballot, verdict="edited", reason="the post was edited, which voids its vote", doubt=False)
        if (ballot.counted or ballot.doubt)
        and (ballot.post.edited or ballot.post.id in changed)
        and ballot.post.id not in ruled
        else ballot
        for ballot in ballots
    ]
