"""Votes that were edited or deleted after they were first seen, or that came in a reply merged into an older post.

MyBB joins a reply to its author's last post below a rule, keeps that post's time, and shows an edit mark only if the
board has those turned on. So such a vote has an interval: from its post's time to our first look that saw it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, takewhile

from modtool.day.doubts import MAX_TRIED_ALONE, other_readings
from modtool.day.outcome import Outcome
from modtool.day.play import PlayedDay
from modtool.day.two_votes import ballots_in
from modtool.game.events.votes import Lock, Ruling
from modtool.game.model import Game
from modtool.game.timeline import Timeline, is_over
from modtool.order import When, order
from modtool.posts import Post, Revision, Thread
from modtool.settings import Rules
from modtool.votes.ballot import Ballot
from modtool.votes.commands import vote_lines
from modtool.votes.motions import motion_lines

MAX_RULES_TRIED = 10  # in one post

_RULE = re.compile(r"<hr\b[^>]*>", re.IGNORECASE)

Decides = Callable[[list[Ballot]], bool]  # whether the day would end otherwise with these ballots


@dataclass(frozen=True)
class ChangedPost:
    post: Post
    written: When  # its votes as they now stand
    earlier_html: str | None  # what it said before them; None if that was never seen
    is_in_place: bool = False  # they came before the next post


def lines_of(post: Post, rules: Rules) -> tuple[str, ...]:
    """The post's votes and motions, as written."""
    votes = vote_lines(post.html, rules)
    return (*votes, *(line for line in motion_lines(post, rules) if line not in votes))


def has_rule(post: Post) -> bool:
    return _RULE.search(post.html) is not None


def is_merge(revision: Revision, rules: Rules) -> bool:
    """Whether words were only added below a new rule. That is a reply, and no edit."""
    if revision.after is None:
        return False
    cuts = list(_RULE.finditer(revision.after.html))[len(_RULE.findall(revision.before.html)) :]
    above = cuts and replace(revision.after, html=revision.after.html[: cuts[0].start()])
    return bool(above and lines_of(above, rules) == lines_of(revision.before, rules))


def read_with_edits(
    day: Timeline, thread: Thread, now: datetime
) -> tuple[list[Ballot], list[Revision], list[ChangedPost]]:
    """The day's ballots under the rule for edits, its edits and deletions, and the posts whose votes may be newer."""
    rules, ids = day.game.rules, {post.id for post in day.posts}
    span = range(day.posts[0].number, day.posts[-1].number + 2) if day.posts else range(0)
    # A deleted post is known by the number that it had.
    revisions = [r for r in thread.revisions if r.before.id in ids or (not r.after and r.before.number in span)]
    edits, ballots = edits_among(revisions, rules), ballots_in(day)
    edited = {edit.before.id for edit in edits}
    if rules.edited_votes == "void":
        merged = {revision.before.id for revision in revisions if not revision.before.edited} - edited
        ballots = [_unless_voided(ballot, edited, merged, day) for ballot in ballots]
    # Under edited_votes = "first" an edit is not counted, so it is not asked about.
    undone = edited if rules.edited_votes == "first" else ()
    return ballots, edits, [one for one in _changed_posts(day, thread, ballots, now) if one.post.id not in undone]


def _changed_posts(day: Timeline, thread: Thread, ballots: Sequence[Ballot], now: datetime) -> Iterator[ChangedPost]:
    """The edited or merged posts of a running day that have a vote, or had one, and no ruling."""
    if is_over(day):
        return
    first_versions = {revision.before.id: revision.before for revision in thread.revisions}
    voting = {ballot.post.id for ballot in ballots if ballot.may_count} | thread.sightings.keys()
    voting -= day.rulings.keys()
    for place, post in enumerate(day.posts):
        if post.id in voting and (post.edited or post.id in first_versions or has_rule(post)):
            following = day.posts[place + 1].when if place + 1 < len(day.posts) else When()
            yield from _if_newer(post, first_versions.get(post.id), following, thread, now, day.game.rules)


def _if_newer(
    post: Post, first: Post | None, following: When, thread: Thread, now: datetime, rules: Rules
) -> Iterator[ChangedPost]:
    def has_these_votes(html: str) -> bool:
        return html == post.html or lines_of(replace(post, html=html), rules) == lines_of(post, rules)

    sightings = thread.sightings.get(post.id, ())
    since = list(takewhile(lambda sighting: has_these_votes(sighting.html), reversed(sightings)))
    written = When(post.when.earliest).seen_by(since[-1].seen_by if since else now)
    if len(since) < len(sightings):
        yield ChangedPost(post, written, sightings[-len(since) - 1].html)
    elif first and not has_these_votes(first.html):
        yield ChangedPost(post, written, first.html)
    elif (first or post).edited:
        yield ChangedPost(post, written, None)
    elif not has_these_votes(opening := _RULE.split((first or post).html)[0]):
        # With no sign of an edit it can only be a merge, and only a thread's last post takes one.
        yield ChangedPost(post, written.seen_by(following.latest), opening, is_in_place=True)


def _deciding(day: Timeline, cast: list[Ballot], changed: list[ChangedPost], decides: Decides) -> list[ChangedPost]:
    """The changed posts that could change the day's end, had their votes been written as late as they may have been."""
    unsure = [one for one in changed if _may_be_out_of_place(one, day)]
    if not unsure:
        return []
    earlier = earlier_ballots(day, unsure)

    def matters(group: Sequence[ChangedPost]) -> bool:
        too_late = [True, False] if any(_may_be_late(one, day) for one in group) else [False]
        return any(decides(_written_later(day, cast, earlier, group, late)) for late in too_late)

    def may_have_held_another(one: ChangedPost) -> bool:
        at_the_deadline = _unseen_versions(one, day, cast) if _may_be_late(one, day) else ()
        return any(decides(_written_later(day, cast, held, [one], too_late=True)) for held in at_the_deadline)

    if alone := [one for one in unsure[-MAX_TRIED_ALONE:] if matters([one]) or may_have_held_another(one)]:
        return alone
    targets = {ballot.post.id: ballot.target for ballot in cast}
    wagons = [[one for one in unsure if targets.get(one.post.id) == key] for key in dict.fromkeys(targets.values())]
    return next((group for group in (*wagons, unsure) if len(group) > 1 and matters(group)), [])


def _together(day: Timeline, cast: list[Ballot], changed: list[ChangedPost], decides: Decides) -> list[ChangedPost]:
    """The changed posts that could change the day if all went one wagon's way at the deadline, doubts or no doubts."""
    late = [one for one in changed if _may_be_late(one, day)][-MAX_TRIED_ALONE:]
    if not late or len(late) + sum(ballot.doubt for ballot in cast) < 2:
        return []
    targets = {ballot.post.id: ballot.target for ballot in cast}
    versions = {one.post.id: [earlier_ballots(day, [one]), *_unseen_versions(one, day, cast)] for one in late}
    known = (ballot for held in versions.values() for version in held for ballot in version)
    for wagon in dict.fromkeys(ballot.target for ballot in (*cast, *known)):
        group = [one for one in late if targets.get(one.post.id) != wagon]
        held = [ballot for one in group for ballot in _best_for(wagon, versions[one.post.id])]
        reading = _written_later(day, cast, held, group, too_late=True)
        if group and any(map(decides, chain([reading], other_readings(reading)))):
            return group
    return []


def _best_for(wagon: str | None, versions: Sequence[list[Ballot]]) -> list[Ballot]:
    return next((version for version in versions if version and version[-1].target == wagon), versions[0])


def with_their_times_in_doubt(ballots: Sequence[Ballot], changed: Sequence[ChangedPost], day: Timeline) -> list[Ballot]:
    """Adds to a doubt's reason that it may have been written later, since a ruling settles that too."""
    by_post = {one.post.id: one for one in changed}

    def told(ballot: Ballot) -> Ballot:
        one = by_post.get(ballot.post.id) if ballot.doubt else None
        if one is None or not _may_be_out_of_place(one, day):
            return ballot
        when = "after the deadline" if _may_be_late(one, day) else "after later votes"
        also = f"Also, it may have been written {when}, since the post was edited or a reply was merged into it"
        return replace(ballot, reason=f"{ballot.reason}. {also}. Count it only if it was in time")

    return list(map(told, ballots))


def earlier_ballots(day: Timeline, changed: Sequence[ChangedPost]) -> list[Ballot]:
    """What these posts are known to have held before."""
    posts = tuple(replace(one.post, html=one.earlier_html) for one in changed if one.earlier_html)
    return [ballot for ballot in ballots_in(replace(day, posts=posts, earlier=())) if ballot.counted]


def _unseen_versions(changed: ChangedPost, day: Timeline, cast: Sequence[Ballot]) -> Iterator[list[Ballot]]:
    """What a post may have held between our looks: all above any of its rules, or after an unseen edit any vote."""
    post = changed.post
    for rule in list(_RULE.finditer(post.html))[-MAX_RULES_TRIED:]:
        above = post.html[: rule.start()]
        if len(above) > len(changed.earlier_html or ""):
            yield earlier_ballots(day, [replace(changed, earlier_html=above)])
    own = [ballot for ballot in cast if ballot.post.id == post.id and ballot.counted]
    if own and changed.earlier_html is None:
        voted = dict.fromkeys(ballot.target for ballot in cast if ballot.counted and not ballot.motion)
        unvoted = [seat.key for seat in day.closing.living if seat.key not in voted]
        for target in (*voted, *unvoted[:1]):  # one player who has no votes stands for them all
            yield [replace(own[-1], kind="vote" if target else "unvote", target=target, takes_back=None)]


def _may_be_out_of_place(changed: ChangedPost, day: Timeline) -> bool:
    return _may_be_late(changed, day) or _latest_place(changed, day) > changed.post.number


def _may_be_late(changed: ChangedPost, day: Timeline) -> bool:
    return day.deadline is not None and order(changed.written, day.deadline) != "before"


def _latest_place(changed: ChangedPost, day: Timeline) -> int:
    """The number of the last post in time, or the last lock, that may have come before the change."""
    locks = (
        step.post
        for step in day.steps
        for event in step.events
        if isinstance(event, Lock) and event.time and order(changed.written, event.time) != "before"
    )
    in_time = (post for post in reversed(day.posts) if not day.deadline or order(post.when, day.deadline) != "after")
    posts = (post.number for post in in_time if order(post.when, changed.written) != "after")
    return max(changed.post.number, 0 if changed.is_in_place else next(posts, 0), *locks)


def _written_later(
    day: Timeline, cast: Sequence[Ballot], earlier: Sequence[Ballot], group: Sequence[ChangedPost], too_late: bool
) -> list[Ballot]:
    """The ballots with each post's earlier votes in its own place, and its present ones as late as can be."""
    ids = {one.post.id for one in group}
    ballots = [*(one for one in cast if one.post.id not in ids), *(one for one in earlier if one.post.id in ids)]
    for changed in group:
        post, place = changed.post, _latest_place(changed, day)
        # A player's later post has the last word, whenever they changed an earlier one.
        is_overtaken = any(one.post.author == post.author and post.number < one.post.number <= place for one in cast)
        if not (is_overtaken or (too_late and _may_be_late(changed, day))):
            ballots += [replace(one, post=replace(post, number=place)) for one in cast if one.post.id == post.id]
    return sorted(ballots, key=lambda ballot: ballot.post.number)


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


def _unless_voided(ballot: Ballot, edited: set[str], merged: set[str], day: Timeline) -> Ballot:
    """Refuses an edited vote, for `edited_votes = "void"`. An edit mark that a merge may have left is a doubt."""
    post = ballot.post
    is_marked = post.edited and post.id not in merged
    if not ballot.may_count or post.id in day.rulings or not (is_marked or post.id in edited):
        return ballot
    if post.id in edited or not has_rule(post):
        return replace(ballot, verdict="edited", reason="the post was edited, which voids its vote", doubt=False)
    reason = "the post is marked as edited, which voids its vote, unless the forum only merged a reply into it"
    return replace(ballot, verdict="edited", reason=reason, doubt=True, alternatives=ballot.meant)


def deciding_edits(revisions: Sequence[Revision], played: PlayedDay, decides: Decides) -> tuple[EditedVote, ...]:
    """The edits that the day's outcome rests on, and that have no ruling. Players never saw that outcome come about."""
    day, rules = played.day, played.day.game.rules
    if played.outcome is None or rules.edited_votes == "first":
        return ()
    unruled = [revision for revision in revisions if _awaits_ruling(revision, day, played.outcome)]
    if edits := edited_votes(unruled, rules):
        ballots = ballots_in(replace(day, posts=tuple(_as_first_seen(day.posts, unruled))))
        if decides(ballots):
            earlier = {ballot.post.id: ballot for ballot in ballots if ballot.counted}
            return tuple(replace(edit, earlier_vote=earlier.get(edit.post.id)) for edit in edits)
    return ()


def _awaits_ruling(revision: Revision, day: Timeline, outcome: Outcome) -> bool:
    """Whether the changed post has no ruling. A ruling on the hammer stands for one on a deleted post."""
    hammer = outcome.post if outcome.voter and not revision.after else None
    return not any(id in day.rulings for id in (revision.before.id, *(p.id for p in day.posts if p.number == hammer)))


def deciding_times(
    day: Timeline, ballots: Sequence[Ballot], changed: list[ChangedPost], decides: Decides, *, with_doubts: bool
) -> Iterator[EditedVote]:
    """The changed posts that need a ruling, since the outcome rests on when they were written."""
    rules, cast = day.game.rules, [ballot for ballot in ballots if ballot.may_count]
    unsure = _deciding(day, cast, changed, decides) or (_together(day, cast, changed, decides) if with_doubts else [])
    earlier = {ballot.post.id: ballot for ballot in earlier_ballots(day, unsure)}
    for one in unsure:
        before = None if one.earlier_html is None else lines_of(replace(one.post, html=one.earlier_html), rules)
        yield EditedVote(one.post, before, lines_of(one.post, rules), True, earlier.get(one.post.id))
