"""One day's count, from a game and a thread."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import chain
from math import ceil, inf

from modtool.day.announced_deadlines import announced_deadline
from modtool.day.announced_locks import announced_lock
from modtool.day.clock import DayClock, Lateness
from modtool.day.doubts import deciding_long_shots, largest_possible_wagons, other_readings, result_of, spent_doubts
from modtool.day.edits import (
    EditedVote,
    deciding_edits,
    deciding_times,
    edited_votes,
    posts_that_count,
    read_with_edits,
    with_their_times_in_doubt,
)
from modtool.day.mismatches import mismatches, powerless_majority
from modtool.day.outcome import Outcome, Thresholds
from modtool.day.play import PlayedDay
from modtool.day.privileges import as_players_know, ever_two_votes, has_vote_secrets, shown_weight
from modtool.day.tally import Motion, Vote, Wagon
from modtool.day.two_votes import read_as_both_votes, unclear_pairs
from modtool.game.model import Game
from modtool.game.state import MOTIONS, NOT_PLAYERS, State
from modtool.game.timeline import Timeline, find_day, lay_out
from modtool.notes import Note
from modtool.posts import Post, Thread, grouped
from modtool.settings import Rules
from modtool.votes.ballot import Ballot


@dataclass(frozen=True)
class Count:
    """A day's count, with the moderator's secrets. Seats are named by their keys; `name` gives the holder."""

    day: Timeline
    state: State  # when the count ended or locked
    thresholds: Thresholds
    votes: tuple[Vote, ...]
    wagons: tuple[Wagon, ...]
    outcome: Outcome | None
    locked: bool
    secret_votes: dict[str, str]  # second votes, by voter; no wagon holds them
    now: datetime
    ballots: tuple[Ballot, ...] = ()
    settled: bool = False
    hangs_on_times: bool = False  # unsettled because it is not sure which posts were late
    mismatches: tuple[Note, ...] = ()  # where the game file and the thread disagree
    edits: tuple[EditedVote, ...] = ()
    last_post: Post | None = None
    motions: tuple[Motion, ...] = ()  # those that can still be voted for
    extended_at: tuple[int, ...] = ()  # the post that carried each extension
    deciding_edits: tuple[EditedVote, ...] = ()  # unsettled because the outcome rests on these
    may_be_late: Ballot | None = None  # the vote to ask about, where the count hangs on times
    time_questions: tuple[Note, ...] = ()  # unsettled because private ballots may have come otherwise
    announced: tuple[Note, ...] = ()  # by a moderator, and not in the game file; a question if it could decide the day
    without_secrets: "Count | None" = None  # the same day with no secret vote, weight, Loved or Hated, if it has any

    @classmethod
    def of(cls, played: PlayedDay, now: datetime) -> "Count":
        """The count as it was played, before anything is judged of it."""
        return cls(
            day=played.day,
            state=played.state,
            thresholds=played.thresholds,
            votes=tuple(played.tally.changes),
            wagons=played.tally.wagons(),
            outcome=played.outcome,
            locked=played.locked,
            secret_votes=played.secret_votes,
            now=now,
        )

    @property
    def rules(self) -> Rules:
        """The rules in force when the count ended."""
        return self.day.game.rules_at(self.state)

    @property
    def for_players(self) -> "Count":
        """The count that public texts are made from. A secret shows only once it has changed how the day ends."""
        plain = self.without_secrets
        if plain is None or (self.outcome and self.outcome.by == "tie"):
            return self
        return plain if _ending(self.settled_outcome) == _ending(plain.settled_outcome) else self

    def unsettled(self, *why: Note) -> "Count":
        """The count unsettled for a cause that is no secret, so the players' count is unsettled too."""
        plain = self.without_secrets and self.without_secrets.unsettled(*why)
        return replace(self, settled=False, mismatches=(*self.mismatches, *why), without_secrets=plain)

    def shown(self, secrets: bool) -> "Count":
        """The count for an overview: with its secrets only on request."""
        return replace(self, without_secrets=None) if secrets else self.for_players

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

    @property
    def most_votes(self) -> int:
        return self.wagons[0].votes if self.wagons else 0

    @cached_property
    def _by_post(self) -> dict[int, list[Ballot]]:
        return grouped((id(ballot.post), ballot) for ballot in self.ballots)

    def _clear_in(self, post: Post) -> list[Ballot]:
        """The post's clear votes, the last first."""
        return [one for one in reversed(self._by_post.get(id(post), [])) if one.counted and not one.doubt]

    def beside(self, doubt: Ballot) -> str | None:
        """The target of a clear vote in the same post that stands apart from the doubt. A ruling must keep it."""
        has_two = doubt.voter in ever_two_votes(self.day.game)
        is_motion = bool(doubt.motion or set(doubt.alternatives) & set(MOTIONS))
        apart = (one for one in self._clear_in(doubt.post) if has_two or is_motion or one.motion)
        return next((one.target for one in apart if one.target), None)

    def rest_of_post(self, doubt: Ballot) -> str | None:
        """Whom its post clearly votes for if the doubt is ignored. A ruling is on the whole post, so must keep that."""
        return self.beside(doubt) or next((one.target for one in self._clear_in(doubt.post)), None)

    def has_unvote(self, post: Post) -> bool:
        ballots = self._by_post.get(id(post), [])
        return any(one.kind == "unvote" and not one.takes_back and one.may_count for one in ballots)

    def shown_weight(self, key: str) -> int:
        return shown_weight(self.day.game, self.day.closing[key])

    def shown_votes(self, wagon: Wagon) -> int:
        return sum(self.shown_weight(vote.voter) for vote in wagon.voters)

    def name(self, key: str) -> str:
        return key if key in NOT_PLAYERS else self.state[key].name


def count_day(
    game: Game,
    thread: Thread,
    now: datetime,
    number: int | None = None,
    until: int | None = None,
    *,
    close: bool = False,
    public: bool = False,
    is_inferred: bool = False,
) -> Count:
    """Counts a day. `close` ends it as the deadline would, without waiting. `public` leaves the secrets out.

    `is_inferred` says that there is no game file, which could hold a deadline.
    """
    posts = posts_that_count(thread, game)
    day = lay_out(game, find_day(game, number, until, posts), posts, until)
    day = as_players_know(day) if public else day
    has_secrets = not public and has_vote_secrets(day)
    plain = count_day(game, thread, now, number, until, close=close, public=True) if has_secrets else None
    ballots, edits, changed = read_with_edits(day, thread, now)
    now = day.clock or thread.read_at or now
    # Seen from a post that has no time, nothing says that the deadline had passed.
    knows_the_time = until is None or day.closed or bool(day.clock)
    clock = DayClock(day, thread.read_at, now if knows_the_time else None, close)
    played = clock.play(ballots)
    if long_shots := deciding_long_shots(ballots, played.outcome, clock):
        ballots = [replace(one, doubt=True) if place in long_shots else one for place, one in enumerate(ballots)]
        played = clock.play(ballots)
    day = played.day
    late = clock.late(day.deadline)

    hangs_on_times = _hangs_on_times(clock, ballots, played)
    # Votes that may be late can decide nothing alone, and yet decide the day together with a doubt or an edit.
    tries_cuts = clock.time_is_up(day.deadline) and not hangs_on_times
    cuts = {late.earliest, late.latest} - {late.likely} if tries_cuts else set()

    def plays(reading: list[Ballot]) -> Iterable[PlayedDay]:
        return chain([clock.play(reading)], (PlayedDay(day, reading, cut, time_is_up=True) for cut in cuts))

    def ends_otherwise(reading: list[Ballot]) -> bool:
        return any(result_of(other.outcome) != result_of(played.outcome) for other in plays(reading))

    def kills_otherwise(reading: list[Ballot]) -> bool:
        """Whether that reading changes who dies, or leaves fewer ballots after the hammer."""
        others = list(plays(reading))
        dies_otherwise = any(_result(other.outcome) != _result(played.outcome) for other in others)
        return dies_otherwise or _after_the_hammer(others[0]) < _after_the_hammer(played)

    timed = with_their_times_in_doubt(played.ballots, changed, day)
    judged = tuple(_late_beyond_doubt(ballot, late) for ballot in timed)
    open_doubts = _without_spent_doubts(ballots, played, late)
    readings = chain(_readings_that_may_matter(open_doubts, played), read_as_both_votes(day, ballots))
    hangs_on_doubts = bool(played.outcome and unclear_pairs(day, judged)) or any(map(ends_otherwise, readings))
    outcome = played.outcome
    if outcome and outcome.post is None:
        on_time = [post.number for post in day.posts if late.likely is None or post.number < late.likely]
        outcome = replace(outcome, post=on_time[-1] if on_time else None)
    elif outcome and outcome.voter is None:
        outcome = _after_the_last_post(outcome, day)
    mismatched = (*mismatches(day, thread, ballots, outcome), *powerless_majority(played))
    said = (announced_lock(clock.day), None if is_inferred else announced_deadline(day))
    announced = tuple(one.told(ballots, played.outcome, clock) for one in said if one)
    is_in_question = hangs_on_times or hangs_on_doubts or any(note.level == "question" for note in announced)
    unruled = deciding_edits(edits, played, ends_otherwise)
    unruled = unruled or tuple(deciding_times(day, ballots, changed, kills_otherwise, with_doubts=not hangs_on_doubts))
    return replace(
        Count.of(played, now),
        ballots=judged,
        outcome=outcome,
        settled=not (unruled or is_in_question or (outcome and (outcome.by == "tie" or mismatched))),
        hangs_on_times=hangs_on_times,
        mismatches=mismatched,
        edits=tuple(edited_votes(edits, game.rules)),
        last_post=next(reversed(day.posts or day.earlier), None),
        motions=played.open_motions,
        extended_at=tuple(played.motions.extended_at),
        deciding_edits=unruled,
        may_be_late=_last_that_may_be_late(ballots, late, day) if hangs_on_times else None,
        announced=announced,
        without_secrets=plain,
    )


def _after_the_hammer(played: PlayedDay) -> int:
    return sum(ballot.verdict == "after-hammer" for ballot in played.ballots)


def _result(outcome: Outcome | None) -> frozenset[str] | None:
    return frozenset(outcome.tied if outcome.by == "tie" else outcome.targets) if outcome else None


def _after_the_last_post(outcome: Outcome, day: Timeline) -> Outcome:
    """Places an outcome after the last post where an event, such as a modkill, ended the vote between two."""
    step = next((step for step in day.steps if step.post == outcome.post), None)
    has_own_post = any(post.number == outcome.post for post in day.posts)
    if step is None or (has_own_post and not all(event.after_id for event in step.events)):
        return outcome
    if outcome.early and has_own_post:
        return outcome  # that post may hold the vote that carried the motion
    before = [post.number for post in day.posts if post.number < step.post]
    return replace(outcome, post=before[-1] if before else None, is_between_posts=True)


def _last_that_may_be_late(ballots: Sequence[Ballot], late: Lateness, day: Timeline) -> Ballot | None:
    unsure = (one for one in reversed(ballots) if one.counted and late.is_unsure_of(one.post.number))
    return next((ballot for ballot in unsure if ballot.post.id not in day.rulings), None)


def _ending(outcome: Outcome | None) -> tuple[object, ...] | None:
    """What players see of an outcome whatever the count says."""
    return (outcome.by, outcome.targets, outcome.post, outcome.spared) if outcome else None


def _without_spent_doubts(ballots: list[Ballot], played: PlayedDay, late: Lateness) -> list[Ballot]:
    """The ballots with no doubt that its player overrode in time, and before any reading could have hammered."""
    day, rules = played.day, played.day.game.rules
    has_motions = (rules.end_day_votes, rules.extend_votes) != ("off", "off")
    if rules.changes or rules.locked_votes or rules.two_votes or has_motions or rules.tie == "first":
        return ballots  # an earlier vote can matter there
    opening = PlayedDay(replace(day, steps=()), (), None, time_is_up=False)
    needed = [opening.thresholds.no_lynch, *map(opening.thresholds.to_lynch, opening.state.living)]
    fewest = min(filter(None, needed), default=inf) / max([1, *(seat.vote_weight for seat in opening.state.seats)])
    until = min([*(step.post for step in day.steps), inf if late.earliest is None else late.earliest])
    sizes = zip(played.ballots, largest_possible_wagons(played.ballots), strict=True)
    spent = spent_doubts([one for one, size in sizes if size < fewest and one.post.number < until])
    return [replace(one, doubt=False) if place in spent else one for place, one in enumerate(ballots)]


def _readings_that_may_matter(ballots: list[Ballot], played: PlayedDay) -> Iterable[list[Ballot]]:
    """The other readings of the doubts, if a wagon could reach a hammer. Each costs a whole playing of the day."""
    short = _voters_short(played)
    if short and not played.locked:
        voters = max(largest_possible_wagons(played.ballots), default=0)
        most = voters * max(seat.vote_weight for seat in played.state.seats)
        needed = [played.thresholds.no_lynch, *map(played.thresholds.to_lynch, played.state.living)]
        if all(most < votes for votes in filter(None, needed)):
            return ()
    # Players with no votes are alike but for what it takes to lynch them, so the easiest stands for all.
    voted = {ballot.target for ballot in ballots if ballot.counted}
    others = [seat for seat in played.state.living if seat.key not in voted]
    easiest = sorted(others, key=lambda seat: seat.loved - seat.hated)[:1]
    return other_readings(ballots, voters_needed=short, unvoted=[seat.key for seat in easiest])


def _voters_short(played: PlayedDay) -> int:
    """The fewest more voters that would have hammered anyone at any point of an open day, even from no votes.

    It is 0 where anything but one vote each and a hammer could end the day.
    """
    day, motions = played.day, played.open_motions or played.motions.extended_at
    if played.outcome or day.steps or motions or day.game.rules_at(day.opening).two_votes:
        return 0
    fewest = [played.closest, played.thresholds.no_lynch, *map(played.thresholds.to_lynch, played.state.living)]
    heaviest = max((seat.vote_weight for seat in played.state.seats), default=1)
    return ceil(min(filter(None, fewest)) / max(heaviest, 1))


def _hangs_on_times(clock: DayClock, ballots: list[Ballot], played: PlayedDay) -> bool:
    """Whether the day would end otherwise, or be extended, if another post were the first late one."""
    late, cuts = clock.late(played.day.deadline), []
    if clock.time_is_up(played.day.deadline) and late.earliest not in (None, late.latest):
        voted_in = sorted({ballot.post.number for ballot in ballots if ballot.counted})
        unsure = list(filter(late.is_unsure_of, voted_in))
        cuts = [*unsure[:: len(unsure) // 200 + 1], late.latest]
    endings = (result_of(PlayedDay(played.day, ballots, cut, time_is_up=True).outcome) for cut in cuts)
    return any(ending != result_of(played.outcome) for ending in endings) or clock.extension_hangs_on_times(ballots)


def _late_beyond_doubt(ballot: Ballot, late: Lateness) -> Ballot:
    """Refuses a doubtful line that is late however it is read, and notes on any other that it may be late."""
    if ballot.doubt and late.latest is not None and ballot.post.number >= late.latest:
        return replace(ballot, verdict="late", reason="it was posted after the deadline", doubt=False)
    if ballot.doubt and late.is_unsure_of(ballot.post.number):
        also = "Also, it may have been posted after the deadline. Count it only if it was in time"
        return replace(ballot, reason=f"{ballot.reason}. {also}")
    return ballot
