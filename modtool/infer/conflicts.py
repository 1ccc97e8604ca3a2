"""Where the thread disagrees with what was worked out, in a way that could change the day's outcome."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import takewhile

from modtool.day.count import Count, count_day
from modtool.day.outcome import Outcome
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH
from modtool.infer.audit import differences_in
from modtool.infer.corrections import Corrections
from modtool.infer.evidence import Evidence
from modtool.infer.living import DayRoster
from modtool.infer.missed_news import missed_news
from modtool.infer.mod_notices import ModNotice
from modtool.infer.other_rules import other_rules
from modtool.infer.seats import Seating
from modtool.phrasebook import Phrase, phrase
from modtool.posts import Thread


def conflicts(
    evidence: Evidence, seating: Seating, game: Game, roster: DayRoster, told: Corrections
) -> Iterator[Phrase]:
    if roster.stated and not roster.agrees and not (told.alive or told.dead):
        code = "infer.other-number-alive" if roster.stated.alive else "infer.other-majority"
        figure = roster.stated.alive or roster.stated.majority
        yield phrase(code, post=roster.stated.number, figure=figure, alive=len(roster.living))
    if roster.guessed:
        yield phrase("infer.maybe-alive", players=roster.guessed)
    # No deadline is ever worked out, so the time of day does not matter.
    count = count_day(
        game, Thread(tuple(evidence.posts), ""), datetime.min.replace(tzinfo=UTC), roster.day.number, is_inferred=True
    )
    posts = {post.number for post in count.day.posts}
    notices = [notice for notice in evidence.later if notice.number in posts and notice.number > roster.day.start]
    if count.outcome:
        yield from _play_went_on(count, count.outcome, notices)
    else:
        yield from _outsiders(count, evidence, told)
        if not any(notice.majority and notice.no_lynch_majority == notice.majority for notice in notices):
            yield from _half_for_no_lynch(count)
    yield from _another_result(count, notices)
    yield from _count_disagrees(count, notices)
    yield from _leavers_play_on(count, evidence, seating)
    if not (roster.stated or evidence.whole_counts or told.alive or told.dead):
        yield from _roster_unconfirmed(count, evidence)
    yield from _dead_voters(count, evidence, told)
    yield from missed_news(count, evidence, roster, told)
    yield from other_rules(count, evidence)


def _dead_voters(count: Count, evidence: Evidence, told: Corrections) -> Iterator[Phrase]:
    """A vote by someone taken for dead, which suggests that a death was misread."""
    for ballot in count.ballots:
        unconfirmed = ballot.post.number > evidence.last_whole_count and ballot.post.author not in told.dead
        if ballot.verdict == "dead-voter" and ballot.target and unconfirmed:
            yield phrase("infer.dead-voter", player=ballot.post.author, post=ballot.post.number)
            return


def _play_went_on(count: Count, hammer: Outcome, notices: list[ModNotice]) -> Iterator[Phrase]:
    """A count posted after the hammer that shows none: there may be no hammer, a refused vote or a missed dawn."""
    for notice in takewhile(lambda n: not n.ends_day, (n for n in notices if n.number > (hammer.post or 0))):
        if notice.count and _majority_on(notice, count) not in hammer.targets:
            yield phrase("infer.hammer-not-shown", hammer=hammer.post, post=notice.number)
            return


def _another_result(count: Count, notices: list[ModNotice]) -> Iterator[Phrase]:
    """A posted count that shows a hammer which the votes do not make."""
    last = next((notice for notice in reversed(notices) if notice.shows_votes), None)
    target = last and _majority_on(last, count)
    if last and target and target not in (count.outcome.targets if count.outcome else ()):
        yield phrase("infer.other-hammer", post=last.number, target=count.name(target))


def _count_disagrees(count: Count, notices: list[ModNotice]) -> Iterator[Phrase]:
    """Where the last posted count differs from the votes, leaving out players who have voted again since."""
    last = next((notice for notice in reversed(notices) if notice.count), None)
    if not last:
        return
    moved = {name for vote in count.votes if vote.post > last.number for name in count.state[vote.voter].names}
    differences = differences_in(last.post, count)
    about_votes = (d for d in differences if d.kind in ("vote", "left-out", "total") and d.posted != d.counted)
    if players := [d.player for d in about_votes if d.player and (d.kind == "total" or d.player not in moved)]:
        yield phrase("infer.count-disagrees", post=last.number, players=players)


def _roster_unconfirmed(count: Count, evidence: Evidence) -> Iterator[Phrase]:
    """Signs that a list of players which no count bears out has a name too many or too few."""
    strangers = sorted({ballot.post.author for ballot in count.ballots if ballot.possible_voters})
    voted_for = {vote.target for vote in count.votes}
    loose = {seat.name for seat in evidence.listed if not (seat.authors or seat.shape[0])} - evidence.counted_in.keys()
    unheard = [seat.name for seat in count.state.living if seat.name in loose and seat.key not in voted_for]
    if not evidence.listed:
        yield phrase("infer.no-roster")
    elif strangers and (count.outcome or len(strangers) > 1):
        yield phrase("infer.roster-lacks", players=strangers)
    elif unheard and not count.outcome and 2 * count.most_votes > len(count.state.living) - len(unheard):
        yield phrase("infer.hammer-without", players=unheard)


def _leavers_play_on(count: Count, evidence: Evidence, seating: Seating) -> Iterator[Phrase]:
    """A replaced player who plays on. The new name in the counts, which never posts, may be only a nickname."""
    last_posts = {post.author: post.number for post in count.day.posts}
    for handover in seating.handovers:
        is_a_guess = handover.post is None and handover.why.code != "infer.replaced"
        never_posted = handover.substitute not in evidence.posts_by
        plays_on = last_posts.get(handover.leaver, -1) > seating.first_seen([handover.substitute])
        if is_a_guess and never_posted and plays_on:
            yield phrase("infer.maybe-nickname", leaver=handover.leaver, substitute=handover.substitute)


def _majority_on(notice: ModNotice, count: Count) -> str | None:
    """The living seat, or No Lynch, that a posted count shows as hammered."""
    leader = notice.count.leader if notice.count else None
    if not leader:
        return None
    needed = count.thresholds.no_lynch if leader.target == NO_LYNCH else count.thresholds.majority
    if needed is None or max(leader.total or 0, len(leader.voters)) < needed:
        return None
    seats = (seat.key for seat in count.state.living if leader.target in seat.names)
    return next(seats, NO_LYNCH if leader.target == NO_LYNCH else None)


def _outsiders(count: Count, evidence: Evidence, told: Corrections) -> Iterator[Phrase]:
    """Outsiders whose votes could hammer, and whom no later count passes over. They may be substitutes."""
    last_count = evidence.last_whole_count
    voting = {b.post.author for b in count.ballots if b.verdict == "not-a-player" and b.post.number > last_count}
    unknown = sorted(voting.difference(told.dead))
    majority = count.thresholds.majority
    if unknown and majority and count.most_votes + len(unknown) >= majority:
        yield phrase("infer.outsider-may-hammer", voters=unknown)


def _half_for_no_lynch(count: Count) -> Iterator[Phrase]:
    votes = next((wagon.votes for wagon in count.wagons if wagon.target == NO_LYNCH), 0)
    if count.thresholds.no_lynch and 2 * votes == len(count.state.living):
        yield phrase("infer.half-for-no-lynch")
