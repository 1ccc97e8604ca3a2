"""Reading the lines of a player who has two separate votes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from modtool.day.privileges import ever_two_votes
from modtool.game.state import NO_LYNCH
from modtool.game.timeline import Timeline
from modtool.votes.ballot import Ballot
from modtool.votes.names import match_name
from modtool.votes.reading import read_ballots
from modtool.votes.spelling import fold, is_no_lynch

_BOTH = ("", "all", "both")


def ballots_in(day: Timeline) -> list[Ballot]:
    """The ballots of the day's posts, ready to be played."""
    return with_named_unvotes(day, read_ballots(day))


def with_named_unvotes(day: Timeline, ballots: Sequence[Ballot]) -> list[Ballot]:
    """Reads "Unvote: Bob" from a player with two votes as taking back only what is on Bob."""
    doubled = ever_two_votes(day.game)
    return [_named(day, ballot) if ballot.voter in doubled else ballot for ballot in ballots]


def _named(day: Timeline, ballot: Ballot) -> Ballot:
    is_plain_unvote = ballot.kind == "unvote" and ballot.counted and not ballot.takes_back
    if not is_plain_unvote or fold(ballot.typed) in _BOTH or ballot.post.id in day.rulings:
        return ballot
    match = match_name(ballot.typed, day.state_at(ballot.post.number).seats)
    if match.seat and match.sure:
        return replace(ballot, takes_back=match.seat.key, reason=f"it takes back the vote on {match.seat.name}")
    if is_no_lynch(ballot.typed, day.game.rules):
        return replace(ballot, takes_back=NO_LYNCH)
    return replace(ballot, doubt=True, reason="it takes back both votes, but may mean only one of them")


def unclear_pairs(day: Timeline, ballots: Sequence[Ballot]) -> bool:
    """Whether a player with two votes has a doubtful line. It may move either or both: too many ways to try."""
    doubled = ever_two_votes(day.game)
    return any(ballot.doubt and ballot.voter in doubled for ballot in ballots)


def read_as_both_votes(day: Timeline, ballots: Sequence[Ballot]) -> Iterator[list[Ballot]]:
    """The ballots with each such player's doubtful lines taken as both votes, for each player that one may mean."""
    doubled = ever_two_votes(day.game)
    doubtful = [ballot for ballot in ballots if ballot.doubt and ballot.voter in doubled]
    voted = {ballot.target for ballot in ballots if ballot.counted and ballot.target} if doubtful else set()
    for target in voted:
        reading: list[Ballot] = []
        for ballot in ballots:
            may_mean_it = ballot.verdict == "unknown" or target in (ballot.target, *ballot.alternatives)
            is_reread = ballot.doubt and ballot.voter in doubled and may_mean_it
            reading += [replace(ballot, target=target, verdict="counted")] * 2 if is_reread else [ballot]
        yield reading
