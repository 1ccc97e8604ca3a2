"""Where the thread disagrees with what was worked out, in a way that could change the day's outcome."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import takewhile

from modtool.game.model import Game
from modtool.game.state import NO_LYNCH
from modtool.infer.corrections import Corrections
from modtool.infer.evidence import Evidence
from modtool.infer.living import DayRoll
from modtool.infer.missed_news import missed_news
from modtool.infer.notices import Notice
from modtool.infer.other_rules import other_rules
from modtool.posts import Thread
from modtool.rules.count import Count, count_day
from modtool.rules.outcome import Outcome


def conflicts(evidence: Evidence, game: Game, roll: DayRoll, told: Corrections) -> Iterator[str]:
    if roll.stated and not roll.agrees and not (told.alive or told.dead):
        said = f"{roll.stated.alive} alive" if roll.stated.alive else f"{roll.stated.majority} votes needed"
        yield (
            f"Post {roll.stated.number} has {said}, but {len(roll.living)} seem to be alive. "
            "Correct the list with --alive NAME or --dead NAME."
        )
    if roll.guessed:
        yield f"It is not clear whether {' or '.join(roll.guessed)} is alive. Say so with --alive NAME or --dead NAME."
    # No deadline is ever worked out, so the time of day does not matter.
    count = count_day(game, Thread(tuple(evidence.posts), ""), datetime.min.replace(tzinfo=UTC), roll.day.number)
    posts = {post.number for post in count.day.posts}
    notices = [notice for notice in evidence.later if notice.number in posts and notice.number > roll.day.start]
    if count.outcome:
        yield from _play_went_on(count, count.outcome, notices)
    else:
        yield from _outsiders(count, evidence, told)
        yield from _votes_not_seen(count, notices)
        if not any(notice.majority and notice.no_lynch_majority == notice.majority for notice in notices):
            yield from _half_for_no_lynch(count)
    yield from _another_result(count, notices)
    yield from _dead_voters(count, evidence, told)
    yield from missed_news(count, evidence, roll, told)
    yield from other_rules(count, evidence)


def _dead_voters(count: Count, evidence: Evidence, told: Corrections) -> Iterator[str]:
    """The dead may say goodbye, but a vote suggests that a death was misread."""
    for ballot in count.ballots:
        unconfirmed = ballot.post.number > evidence.last_whole_count and ballot.post.author not in told.dead
        if ballot.verdict == "dead-voter" and ballot.target and unconfirmed:
            yield (
                f"{ballot.post.author} is taken for dead, but votes in post {ballot.post.number}. "
                "Say which with --alive NAME or --dead NAME."
            )
            return


def _play_went_on(count: Count, hammer: Outcome, notices: list[Notice]) -> Iterator[str]:
    """The rules may have no hammer, or a vote was not accepted, or a dawn was missed."""
    for notice in takewhile(lambda n: not n.ends_day, (n for n in notices if n.number > (hammer.post or 0))):
        if notice.count and _majority_on(notice, count) not in hammer.targets:
            yield (
                f"The votes make a hammer in post {hammer.post}, but the count in post {notice.number} does not show "
                "one. Compare them with: modtool audit. If a new day has begun, give --day N --start POST."
            )
            return


def _another_result(count: Count, notices: list[Notice]) -> Iterator[str]:
    """The hammer comes from the votes alone, but a count that shows another is a reason to look."""
    last = next((notice for notice in reversed(notices) if notice.shows_votes), None)
    target = last and _majority_on(last, count)
    if last and target and target not in (count.outcome.targets if count.outcome else ()):
        yield (
            f"The count in post {last.number} has a majority on {count.name(target)}, but the votes do not. "
            "Compare them with: modtool audit"
        )


def _votes_not_seen(count: Count, notices: list[Notice]) -> Iterator[str]:
    """The moderator may have accepted a vote that cannot be read, such as one from a player's other account."""
    last = next((notice.count for notice in reversed(notices) if notice.count), None)
    if not last or not count.wagons or not count.thresholds.majority:
        return
    wagon, keys = count.wagons[0], {name: seat.key for seat in count.state.living for name in seat.names}
    known = {vote.voter for vote in (*wagon.voters, *(v for v in count.votes if v.post > last.post.number))}
    shown = (keys.get(voter) for voter, target in last.votes.items() if keys.get(target or "") == wagon.target)
    unseen = sorted({count.name(key) for key in shown if key and key not in known})
    if unseen and wagon.votes + len(unseen) >= count.thresholds.majority:
        yield (
            f"The count in post {last.post.number} has {' and '.join(unseen)} voting {count.name(wagon.target)}, "
            "which would make a hammer, but the votes do not. Compare them with: modtool audit"
        )


def _majority_on(notice: Notice, count: Count) -> str | None:
    """The living seat, or No Lynch, that a posted count shows as hammered."""
    leader = notice.count.leader if notice.count else None
    if not leader:
        return None
    needed = count.thresholds.no_lynch if leader.target == NO_LYNCH else count.thresholds.majority
    if needed is None or max(leader.total or 0, len(leader.voters)) < needed:
        return None
    seats = (seat.key for seat in count.state.living if leader.target in seat.names)
    return next(seats, NO_LYNCH if leader.target == NO_LYNCH else None)


def _outsiders(count: Count, evidence: Evidence, told: Corrections) -> Iterator[str]:
    """Someone who votes, and whom no later count passes over, may be a substitute or a player's other account."""
    last_count = evidence.last_whole_count
    voting = {b.post.author for b in count.ballots if b.verdict == "not-a-player" and b.post.number > last_count}
    unknown = sorted(voting.difference(told.dead))
    largest = count.wagons[0].votes if count.wagons else 0
    if unknown and count.thresholds.majority and largest + len(unknown) >= count.thresholds.majority:
        yield (
            f"A vote by {' or '.join(unknown)} could hammer, but is not a known player's. "
            "Say whose with --replaced OLD NEW, or that it is nobody's with --dead NAME."
        )


def _half_for_no_lynch(count: Count) -> Iterator[str]:
    votes = next((wagon.votes for wagon in count.wagons if wagon.target == NO_LYNCH), 0)
    if count.thresholds.no_lynch and 2 * votes == len(count.state.living):
        yield (
            "Exactly half vote No Lynch, which ends the day under some rules. "
            "To say which are yours, start a game file with: modtool new"
        )
