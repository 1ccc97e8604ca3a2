"""One day's count, from a game and a thread."""

from dataclasses import dataclass, replace
from datetime import datetime

from modtool.game.model import Game
from modtool.game.state import NO_LYNCH, State
from modtool.game.timeline import Timeline, find_day, lay_out
from modtool.posts import Post, Thread
from modtool.rules.doubts import other_readings, result_of
from modtool.rules.edits import EditedVote, edited_votes, posts_that_count, without_voided
from modtool.rules.lateness import Lateness, lateness
from modtool.rules.misgivings import misgivings
from modtool.rules.outcome import Outcome
from modtool.rules.play import PlayedDay, shown_weight
from modtool.rules.tally import Vote, Wagon
from modtool.rules.thresholds import Thresholds
from modtool.votes.ballot import Ballot
from modtool.votes.reading import read_ballots


@dataclass(frozen=True)
class Count:
    """The moderator's view: it holds secrets. Seats are named by their keys; `name` gives the holder."""

    day: Timeline
    state: State  # when the count ended or locked
    thresholds: Thresholds
    votes: tuple[Vote, ...]
    wagons: tuple[Wagon, ...]
    ballots: tuple[Ballot, ...]
    outcome: Outcome | None
    settled: bool
    hangs_on_times: bool  # unsettled because it is not sure which posts were late
    misgivings: tuple[str, ...]  # where the game file and the thread disagree
    edits: tuple[EditedVote, ...]
    last_post: Post | None
    now: datetime

    @property
    def doubts(self) -> list[Ballot]:
        return [ballot for ballot in self.ballots if ballot.doubt]

    @property
    def settled_outcome(self) -> Outcome | None:
        return self.outcome if self.settled else None

    @property
    def not_voting(self) -> list[str]:
        voting = {vote.voter for wagon in self.wagons for vote in wagon.voters}
        return [seat.key for seat in self.state.living if seat.key not in voting]

    def shown_weight(self, key: str) -> int:
        return shown_weight(self.day.game, self.day.closing[key])

    def shown_votes(self, wagon: Wagon) -> int:
        return sum(self.shown_weight(vote.voter) for vote in wagon.voters)

    def name(self, key: str) -> str:
        return key if key == NO_LYNCH else self.state[key].name


def count_day(
    game: Game,
    thread: Thread,
    now: datetime,
    number: int | None = None,
    until: int | None = None,
    *,
    close: bool = False,
) -> Count:
    """`close` ends the day as the deadline would, without waiting for it."""
    posts = posts_that_count(thread, game.rules)
    day = lay_out(game, find_day(game, number, until, posts), posts, until)
    ids = {post.id for post in day.posts}
    span = range(day.posts[0].number, day.posts[-1].number + 2) if day.posts else range(0)
    revisions = [r for r in thread.revisions if r.before.id in ids or (not r.after and r.before.number in span)]
    edits = edited_votes(revisions, game.rules)
    ballots = read_ballots(day)
    if game.rules.edited_votes == "void":
        ballots = without_voided(ballots, {revision.before.id for revision in revisions}, set(day.rulings))

    late = lateness(day.posts, day.deadline, thread.read_at)
    now = day.clock or thread.read_at or now
    # Seen from a post that has no time, nothing says that the deadline had passed.
    overdue = day.deadline is not None and now > day.deadline and (until is None or day.closed or bool(day.clock))
    time_is_up = close or day.called or overdue or late.likely is not None
    played = PlayedDay(day, ballots, late.likely, time_is_up)

    def differs(ballots: list[Ballot], late_from: int | None) -> bool:
        return result_of(PlayedDay(day, ballots, late_from, time_is_up).outcome) != result_of(played.outcome)

    hangs_on_times = time_is_up and any(differs(ballots, cut) for cut in _other_cuts(ballots, late))
    short = 0 if time_is_up or day.steps or played.outcome else _votes_short(played)
    heaviest = max((seat.vote_weight for seat in played.state.seats), default=1)
    readings = other_readings(ballots, voters_needed=-(-short // max(heaviest, 1)))
    hangs_on_doubts = any(differs(reading, late.likely) for reading in readings)
    outcome = played.outcome
    if outcome and outcome.post is None:
        on_time = [post.number for post in day.posts if late.likely is None or post.number < late.likely]
        outcome = replace(outcome, post=on_time[-1] if on_time else None)
    uneasy = misgivings(day, thread, ballots, outcome)
    return Count(
        day=day,
        state=played.state,
        thresholds=played.thresholds,
        votes=tuple(played.tally.changes),
        wagons=played.tally.wagons(),
        ballots=tuple(_past_doubting(ballot, late) for ballot in played.ballots),
        outcome=outcome,
        settled=not (hangs_on_times or hangs_on_doubts or (outcome and (outcome.by == "tie" or uneasy))),
        hangs_on_times=hangs_on_times,
        misgivings=uneasy,
        edits=tuple(edits),
        last_post=next(reversed(day.posts or day.earlier), None),
        now=now,
    )


def _votes_short(played: PlayedDay) -> int:
    """The fewest more votes that would have hammered anyone at any point of an open day, even from no votes."""
    fewest = [played.closest, played.thresholds.no_lynch, *map(played.thresholds.to_lynch, played.state.living)]
    return min(filter(None, fewest))


def _other_cuts(ballots: list[Ballot], late: Lateness) -> list[int | None]:
    """The other posts that could be the first late one, as far as that matters to a vote."""
    if late.earliest is None or late.earliest == late.latest:
        return []
    numbers = sorted({ballot.post.number for ballot in ballots if ballot.counted})
    unsure = [number for number in numbers if late.earliest <= number and (late.latest is None or number < late.latest)]
    return [*unsure[:: len(unsure) // 200 + 1], late.latest]


def _past_doubting(ballot: Ballot, late: Lateness) -> Ballot:
    """Nobody needs to rule on a line that is late however it is read."""
    if ballot.doubt and late.latest is not None and ballot.post.number >= late.latest:
        return replace(ballot, verdict="late", reason="it was posted after the deadline", doubt=False)
    return ballot
