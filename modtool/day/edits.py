"""Votes that were edited or deleted after they were first seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from modtool.day.changed_posts import ChangedPost, earlier_ballots, has_rule, is_merge, lines_of
from modtool.day.play import PlayedDay
from modtool.day.two_votes import with_named_unvotes
from modtool.game.events.votes import Ruling
from modtool.game.model import Game
from modtool.game.timeline import Timeline
from modtool.posts import Post, Revision, Thread
from modtool.settings import Rules
from modtool.votes.ballot import Ballot
from modtool.votes.reading import read_ballots


@dataclass(frozen=True)
class EditedVote:
    post: Post
    before: tuple[str, ...] | None  # None when only the forum's mark tells of the edit
    after: tuple[str, ...] | None  # None when the post was deleted
    may_be_late: bool = False  # what is in doubt is when its votes were written
    earlier_vote: Ballot | None = None  # the last that it is known to have held before


def edits_among(revisions: Sequence[Revision], rules: Rules) -> list[Revision]:
    """The revisions that are edits or deletions, and not merged replies."""
    return [revision for revision in revisions if not is_merge(revision, rules)]


def edited_votes(revisions: Sequence[Revision], rules: Rules) -> list[EditedVote]:
    edits = []
    for revision in revisions:
        before = lines_of(revision.before, rules)
        after = lines_of(revision.after, rules) if revision.after else None
        if before != (after or ()):
            edits.append(EditedVote(revision.after or revision.before, before, after))
    return edits


def posts_that_count(thread: Thread, game: Game) -> Sequence[Post]:
    """The posts in the versions that the rules count. A deleted post is back in its place once it has a ruling."""
    ruled = {ruling.post_id for ruling in game.events_of(Ruling)}
    undone = [revision for revision in thread.revisions if revision.after is None and revision.before.id in ruled]
    if game.rules.edited_votes == "first":
        undone = edits_among(thread.revisions, game.rules)
    return _as_first_seen(thread.posts, undone) if undone else thread.posts


def _as_first_seen(posts: Sequence[Post], revisions: Sequence[Revision]) -> list[Post]:
    first = {revision.before.id: revision.before.html for revision in revisions}
    deleted = [revision.before for revision in revisions if revision.after is None]
    kept = [replace(post, html=first[post.id]) if post.id in first else post for post in posts]
    # A deleted post shares its number with the one that moved up into its place, and goes before it.
    return sorted([*deleted, *kept], key=lambda post: post.number)


def without_voided(ballots: Sequence[Ballot], revisions: Sequence[Revision], day: Timeline) -> list[Ballot]:
    """Refuses edited votes, for `edited_votes = "void"`. An edit mark that a merge may have left is a doubt."""
    edited = {revision.before.id for revision in edits_among(revisions, day.game.rules)}
    merged = {revision.before.id for revision in revisions if not revision.before.edited} - edited

    def judged(ballot: Ballot) -> Ballot:
        post = ballot.post
        is_marked = post.edited and post.id not in merged
        if not (ballot.counted or ballot.doubt) or post.id in day.rulings or not (is_marked or post.id in edited):
            return ballot
        if post.id in edited or not has_rule(post):
            return replace(ballot, verdict="edited", reason="the post was edited, which voids its vote", doubt=False)
        reason = "the post is marked as edited, which voids its vote, unless the forum only merged a reply into it"
        meant = (ballot.target,) if ballot.counted else ()
        return replace(ballot, verdict="edited", reason=reason, doubt=True, alternatives=meant + ballot.alternatives)

    return list(map(judged, ballots))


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
        if ends_otherwise(ballots := with_named_unvotes(unedited, read_ballots(unedited))):
            earlier = {ballot.post.id: ballot for ballot in ballots if ballot.counted}
            return tuple(replace(edit, earlier_vote=earlier.get(edit.post.id)) for edit in edits)
    return ()


def _awaits_ruling(revision: Revision, day: Timeline, played: PlayedDay) -> bool:
    """Whether the changed post has no ruling. A ruling on the hammer stands for one on a deleted post."""
    hammer = played.outcome.post if played.outcome and played.outcome.voter and not revision.after else None
    return not any(id in day.rulings for id in (revision.before.id, *(p.id for p in day.posts if p.number == hammer)))


def as_edits(day: Timeline, changed: Sequence[ChangedPost]) -> tuple[EditedVote, ...]:
    """The changed posts on which the moderator must rule."""
    rules, earlier = day.game.rules, {ballot.post.id: ballot for ballot in earlier_ballots(day, changed)}
    return tuple(
        EditedVote(
            one.post,
            None if one.earlier_html is None else lines_of(replace(one.post, html=one.earlier_html), rules),
            lines_of(one.post, rules),
            may_be_late=True,
            earlier_vote=earlier.get(one.post.id),
        )
        for one in changed
    )
