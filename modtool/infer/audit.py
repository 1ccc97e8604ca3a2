"""Compares the counts that a moderator posted with the votes in the thread."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from modtool.day.announcements import own_lines
from modtool.day.count import Count
from modtool.day.outcome import thresholds
from modtool.day.privileges import ever_two_votes
from modtool.day.tally import Vote
from modtool.game.state import Seat, State, same_name
from modtool.infer.mentions import People
from modtool.infer.posted_counts import PostedCount, posted_counts, read_count
from modtool.infer.wording import figures
from modtool.infer.wording.common import numbers_in
from modtool.posts import Post, grouped
from modtool.votes.ballot import Ballot

TIME_TO_POST = timedelta(minutes=15)  # a count may miss a vote that was cast while it was being typed

_MOST_VOTES_IN_FLIGHT = 20

Kind = Literal["vote", "left-out", "listed-twice", "dead", "unknown-name", "total", "majority"]


@dataclass(frozen=True)
class Difference:
    """One way in which a posted count differs from the thread, under the names that players had when it was posted."""

    kind: Kind
    player: str | None = None  # the voter; for a total, the wagon's target
    posted: str | int | None = None  # a target, or a number
    counted: str | int | None = None
    vote: Post | None = None  # where the player last changed their vote
    uncounted: Ballot | None = None  # a later line of theirs that the moderator may have taken for a vote


@dataclass(frozen=True)
class AuditedCount:
    day: int
    post: Post
    differences: tuple[Difference, ...]


def audit_day(count: Count, thread: Sequence[Post]) -> list[AuditedCount]:
    """Checks each count posted that day. `thread` is needed for a final count in the next day's first post."""
    day = count.day
    last = day.posts[-1].number if day.posts and day.closed else None
    following = [post for post in thread if last is not None and post.number > last][:1]
    counts = [*posted_counts(day, day.posts), *(final for final in posted_counts(day, following) if final.has_votes)]
    auditor = _Auditor(count)
    return [AuditedCount(day.number, posted.post, auditor.compare(posted)) for posted in counts]


def differences_in(post: Post, count: Count) -> tuple[Difference, ...]:
    """The differences between the count in that post, whoever wrote it, and the thread."""
    day = count.day
    living = [seat.key for seat in day.state_at(post.number).living]
    posted = read_count(post, own_lines(post.html), People(day.closing.seats), day.game.rules, living)
    return _Auditor(count).compare(posted) if posted else ()


class _Auditor:
    def __init__(self, count: Count) -> None:
        self._count = count
        self._two_votes = ever_two_votes(count.day.game)
        self._posts = {post.number: post for post in count.day.posts}
        everything = (*count.day.earlier, *count.day.posts)
        self._first_posts = {same_name(post.author): post.number for post in reversed(everything)}
        self._votes = grouped((vote.voter, vote) for vote in count.votes)
        self._changed_at = sorted({vote.post for vote in count.votes})
        uncounted = (ballot for ballot in count.ballots if ballot.verdict not in ("counted", "quoted", "code"))
        self._uncounted = grouped((ballot.voter, ballot) for ballot in uncounted)

    def compare(self, posted: PostedCount) -> tuple[Difference, ...]:
        readings = []
        for moment in self._moments(posted):
            readings.append(self._as_of(moment, posted))
            if not readings[-1]:
                break
        return min(readings, key=len)

    def _as_of(self, moment: int, posted: PostedCount) -> tuple[Difference, ...]:
        hammer = self._count.outcome.post if self._count.outcome else None
        state = self._count.day.state_at(moment if hammer is None else min(moment, hammer))
        for seat in state.shared_seats:
            state = state.changed(seat, name=self._holder(seat, posted.post.number))
        return (
            *self._differences(posted, state, moment),
            *_mistakes_within(posted, state, self._two_votes),
            *self._majority(posted, state),
        )

    def _holder(self, seat: Seat, post: int) -> str:
        """Who holds the seat at that post. Where handovers are not recorded, it is the last to have turned up."""
        arrivals = [(self._first_posts.get(same_name(name), post), name) for name in (seat.name, *seat.formerly)]
        return max((arrival for arrival in arrivals if arrival[0] < post), default=(0, seat.name))[1]

    def _moments(self, posted: PostedCount) -> Iterator[int]:
        """Each post up to which the count may have been meant to go, the latest first."""
        if posted.as_of is not None:
            yield posted.as_of
            return
        yield posted.post.number
        yield posted.post.number - 1  # before a death that the same post announces
        end = bisect_right(self._changed_at, posted.post.number - 1)
        for number in reversed(self._changed_at[max(end - _MOST_VOTES_IN_FLIGHT, 0) : end]):
            if not self._was_in_flight(number, posted.post):
                return
            yield number - 1

    def _was_in_flight(self, vote: int, count: Post) -> bool:
        """Could the vote in that post have been cast while the count was being typed?"""
        cast = self._posts[vote].time if vote in self._posts else None
        return count.time - cast <= TIME_TO_POST if cast and count.time else vote >= count.number - 1

    def _differences(self, posted: PostedCount, state: State, moment: int) -> Iterator[Difference]:
        latest = {seat.key: self._vote_at(seat.key, moment) for seat in state.living}
        targets = {key: vote.target if vote else None for key, vote in latest.items()}
        shown, unknown = _as_shown(posted, targets)
        for key in self._two_votes & targets.keys():
            shown[key], targets[key] = self._both_votes(posted, key, moment)
        yield from (Difference("unknown-name", name) for name in unknown)
        yield from (Difference("dead", state[key].name) for key in shown if key not in targets)
        for key, target in targets.items():
            if shown.get(key) != target or (key not in shown and posted.not_voting and posted.not_voting.voters):
                vote = latest[key]
                later = (b for b in reversed(self._uncounted.get(key, ())) if b.post.number <= moment)
                yield Difference(
                    "vote" if key in shown else "left-out",
                    state[key].name,
                    _name(shown.get(key), state),
                    _name(target, state),
                    self._posts.get(vote.post) if vote else None,
                    next((ballot for ballot in later if not vote or ballot.post.number > vote.post), None),
                )

    def _both_votes(self, posted: PostedCount, key: str, moment: int) -> tuple[str | None, str | None]:
        """Where the count has a player's two votes, and where the thread has them."""
        standing = {vote.second: vote.target for vote in self._votes.get(key, []) if vote.post <= moment}
        shown = [wagon.target for wagon in posted.wagons if key in wagon.voters]
        cast = list(standing.values())
        posted_as, cast_as = (" and ".join(sorted(set(filter(None, both)))) or None for both in (shown, cast))
        return posted_as, cast_as

    def _vote_at(self, key: str, moment: int) -> Vote | None:
        votes = self._votes.get(key, [])
        place = bisect_right(votes, moment, key=lambda vote: vote.post)
        return votes[place - 1] if place else None

    def _majority(self, posted: PostedCount, state: State) -> Iterator[Difference]:
        stated = [number for number in numbers_in(figures.MAJORITY, posted.other_lines) if number]
        needed = thresholds(len(state.living), self._count.day.game.rules_at(state)).majority
        if stated and needed and needed not in stated:
            yield Difference("majority", None, stated[0], needed)


def _as_shown(posted: PostedCount, targets: Mapping[str, str | None]) -> tuple[dict[str, str | None], list[str]]:
    """Each voter's target in the count, and the names that fit nobody.

    A nickname that cannot be read is no mistake where it stands just where one player is missing.
    """
    shown, unknown = posted.votes, list[str]()
    absent = [key for key in targets if key not in shown]
    for row in posted.rows:
        target = row.target
        if row is not posted.not_voting and target is None:
            target = Counter(targets.get(voter) for voter in row.voters).most_common(1)[0][0] if row.voters else None
            shown |= dict.fromkeys(row.voters, target or row.typed)
        missing = [key for key in absent if targets[key] == target]
        if len(missing) == len(row.strangers):
            shown |= dict.fromkeys(missing, target)
        else:
            unknown += row.strangers
    return shown, unknown


def _mistakes_within(posted: PostedCount, state: State, two_votes: set[str]) -> Iterator[Difference]:
    """Mistakes within the count itself."""
    rows = Counter(voter for row in posted.rows for voter in set(row.voters) - two_votes)
    listings = Counter(voter for row in posted.rows for voter in row.voters)
    weights = {seat.key: seat.vote_weight for seat in state.seats}
    for key, times in rows.items():
        if times > 1 or listings[key] > max(weights[key], 1):
            yield Difference("listed-twice", state[key].name)
    for wagon in posted.wagons:
        names = len(wagon.voters) + len(wagon.strangers)
        weighed = sum(weights[key] for key in set(wagon.voters)) + len(wagon.strangers)
        if wagon.total is not None and wagon.total not in (names, weighed):
            yield Difference("total", _name(wagon.target, state) or wagon.typed, wagon.total, weighed)


def _name(target: str | None, state: State) -> str | None:
    return state[target].name if target in state.seats_by_key else target
