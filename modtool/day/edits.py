"""Votes that were edited or deleted after they were first seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from modtool.day.play import PlayedDay
from modtool.day.two_votes import with_named_unvotes
from modtool.game.timeline import Timeline
from modtool.posts import Post, Revision, Thread
from modtool.settings import Rules
from modtool.votes.ballot import Ballot
from modtool.votes.commands import vote_lines
from modtool.votes.motions import motion_lines
from modtool.votes.reading import read_ballots


@dataclass(frozen=True)
class EditedVote:
    post: Post
    before: tuple[str, ...] | None  # None when only the forum's mark tells of the edit
    after: tuple[str, ...] | None  # None when the post was deleted


def edited_votes(revisions: Sequence[Revision], rules: Rules) -> list[EditedVote]:
    edits = []
    for revision in revisions:
        before = _lines_of(revision.before, rules)
        after = _lines_of(revision.after, rules) if revision.after else None
        if before != (after or ()):
            edits.append(EditedVote(revision.after or revision.before, before, after))
    return edits


def _lines_of(post: Post, rules: Rules) -> tuple[str, ...]:
    votes = vote_lines(post.html, rules)
    return (*votes, *(line for line in motion_lines(post, rules) if line not in votes))


def posts_that_count(thread: Thread, rules: Rules) -> Sequence[Post]:
    if rules.edited_votes != "first" or not thread.revisions:
        return thread.posts
    return _as_first_seen(thread.posts, thread.revisions)


def _as_first_seen(posts: Sequence[Post], revisions: Sequence[Revision]) -> list[Post]:
    first = {revision.before.id: revision.before.html for revision in revisions}
    deleted = [revision.before for revision in revisions if revision.after is None]
    kept = [replace(post, html=first[post.id]) if post.id in first else post for post in posts]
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


def deciding_edits(
    day: Timeline, revisions: Sequence[Revision], played: PlayedDay, ends_otherwise: Callable[[list[Ballot]], bool]
) -> tuple[EditedVote, ...]:
    """The edits that the day's outcome rests on, and that have no ruling. Players never saw that outcome come about."""
    rules = day.game.rules
    if played.outcome is None or rules.edited_votes == "first":
        return ()
    unruled = [revision for revision in revisions if _awaits_ruling(revision, day, played)]
    edits = edited_votes(unruled, rules)
    if edits:
        unedited = replace(day, posts=tuple(_as_first_seen(day.posts, unruled)))
        if ends_otherwise(with_named_unvotes(unedited, read_ballots(unedited))):
            return tuple(edits)
    return _marked_in_an_unnoticed_hammer(day, revisions, played)


def _awaits_ruling(revision: Revision, day: Timeline, played: PlayedDay) -> bool:
    """A deleted post can take no ruling, so one on the hammer stands for it."""
    if revision.after:
        return revision.before.id not in day.rulings
    hammer = played.outcome.post if played.outcome and played.outcome.voter else None
    return any(post.number == hammer and post.id not in day.rulings for post in day.posts)


def _marked_in_an_unnoticed_hammer(
    day: Timeline, revisions: Sequence[Revision], played: PlayedDay
) -> tuple[EditedVote, ...]:
    """Votes on the hammered wagon that were edited before they were first read, if players then went on voting."""
    if played.outcome is None or not any(ballot.verdict == "after-hammer" for ballot in played.ballots):
        return ()
    known = {*day.rulings, *(revision.before.id for revision in revisions)}
    on_the_wagon = {vote.post for vote in played.tally.standing() if vote.target in played.outcome.targets}
    marked = (post for post in day.posts if post.edited and post.number in on_the_wagon and post.id not in known)
    return tuple(EditedVote(post, None, vote_lines(post.html, day.game.rules)) for post in marked)
