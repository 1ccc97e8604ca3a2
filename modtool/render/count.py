"""The count as players may see it. Nothing here holds a role, a secret Loved or Hated, or the seed."""

from dataclasses import dataclass
from datetime import datetime

from modtool.game.state import NO_LYNCH, State
from modtool.posts import Post
from modtool.render.templates import Marked, Renderer
from modtool.render.words import Words, words_for
from modtool.rules.count import Count
from modtool.rules.outcome import Outcome
from modtool.rules.tally import Wagon
from modtool.rules.thresholds import Thresholds, thresholds
from modtool.settings import Rules
from modtool.times import show_duration, show_time


@dataclass(frozen=True)
class PostView:
    number: int
    url: str | None


@dataclass(frozen=True)
class VoterView:
    name: str
    post: PostView | None  # None for a vote sent in private
    weight: int


@dataclass(frozen=True)
class WagonView:
    target: str
    votes: int
    voters: tuple[VoterView, ...]
    needs: int | None  # votes still needed, as far as players know
    hammered: bool
    may_claim: bool


@dataclass(frozen=True)
class OutcomeView:
    reason: str
    dead: tuple[str, ...]
    no_lynch: bool
    tied: tuple[str, ...]
    voter: str | None
    post: PostView | None


@dataclass(frozen=True)
class ChangeView:
    voter: str
    before: str | None
    after: str | None
    post: PostView | None


@dataclass(frozen=True)
class DeadlineView:
    time: str
    left: str | None  # None once it has passed


@dataclass(frozen=True)
class StandingView:
    """A public Loved or Hated."""

    name: str
    to_lynch: int


@dataclass(frozen=True)
class DayView:
    day: int
    alive: tuple[str, ...]
    thresholds: Thresholds
    exceptions: tuple[StandingView, ...]
    deadline: DeadlineView | None
    words: Words


@dataclass(frozen=True)
class CountView(DayView):
    wagons: tuple[WagonView, ...]
    not_voting: tuple[str, ...]
    secret: bool  # the rules hide who votes for whom
    last_post: PostView | None
    outcome: OutcomeView | None
    under_review: bool  # the day may be over, but a ruling is awaited
    changes: tuple[ChangeView, ...]
    changes_since: PostView | None


def deadline_view(deadline: datetime | None, now: datetime, rules: Rules) -> DeadlineView | None:
    if deadline is None:
        return None
    return DeadlineView(show_time(deadline, rules.zone), show_duration(deadline - now) if deadline >= now else None)


def day_view(state: State, rules: Rules, deadline: datetime | None, now: datetime) -> DayView:
    needed = thresholds(len(state.living), rules)
    exceptions = tuple(
        StandingView(seat.name, to_lynch)
        for seat in state.living
        if rules.loved_hated == "public" and (to_lynch := needed.to_lynch(seat)) and to_lynch != needed.majority
    )
    names = tuple(seat.name for seat in state.living)
    return DayView(state.number, names, needed, exceptions, deadline_view(deadline, now, rules), words_for(rules))


def render_count(count: Count, renderer: Renderer, changes_since: Post | None = None) -> Marked:
    return renderer.render("votecount", **vars(count_view(count, changes_since)))


def count_view(count: Count, changes_since: Post | None = None) -> CountView:
    viewer = _Viewer(count)
    outcome = count.outcome if count.settled or (count.outcome and count.outcome.by == "tie") else None
    public = viewer.rules.public_votes
    return CountView(
        **vars(day_view(count.state, viewer.rules, count.day.deadline, count.now)),
        wagons=viewer.wagons(outcome) if public else (),
        not_voting=tuple(map(count.name, count.not_voting)) if public else (),
        secret=not public,
        last_post=viewer.post(count.last_post.number) if count.last_post else None,
        outcome=viewer.outcome(outcome) if outcome else None,
        under_review=not count.settled and not outcome,
        changes=viewer.changes(changes_since.number) if changes_since and public else (),
        changes_since=viewer.post(changes_since.number) if changes_since and public else None,
    )


class _Viewer:
    def __init__(self, count: Count) -> None:
        self.count, self.rules = count, count.day.game.rules
        self.urls = {post.number: post.url for post in (*count.day.earlier[-1:], *count.day.posts)}

    def post(self, number: int) -> PostView | None:
        return PostView(number, self.urls.get(number)) if self.rules.voting == "thread" else None

    def name(self, key: str) -> str:
        return words_for(self.rules).no_lynch if key == NO_LYNCH else self.count.name(key)

    def wagon(self, wagon: Wagon, outcome: Outcome | None) -> WagonView:
        state, thresholds = self.count.state, self.count.thresholds
        needed = thresholds.no_lynch if wagon.target == NO_LYNCH else thresholds.majority
        if wagon.target != NO_LYNCH and self.rules.loved_hated == "public":
            needed = thresholds.to_lynch(state[wagon.target])
        voters = [
            VoterView(self.name(v.voter), self.post(v.post), self.count.shown_weight(v.voter)) for v in wagon.voters
        ]
        votes = self.count.shown_votes(wagon)
        return WagonView(
            target=self.name(wagon.target),
            votes=votes,
            voters=tuple(voters),
            needs=needed - votes if needed and needed > votes and not outcome else None,
            hammered=outcome is not None and outcome.by == "hammer" and outcome.targets == (wagon.target,),
            may_claim=wagon.target != NO_LYNCH and not outcome and votes >= (thresholds.claim or votes + 1),
        )

    def wagons(self, outcome: Outcome | None) -> tuple[WagonView, ...]:
        wagons = self.count.wagons
        if any(self.count.shown_votes(wagon) != wagon.votes for wagon in wagons):
            wagons = tuple(sorted(wagons, key=lambda wagon: wagon.voters[-1].post))  # the true order would tell
        return tuple(sorted((self.wagon(wagon, outcome) for wagon in wagons), key=lambda view: -view.votes))

    def outcome(self, outcome: Outcome) -> OutcomeView:
        # Where secret Hated count as votes, even the fact of a tie would give them away.
        hidden = self.rules.hated_at_deadline and self.rules.loved_hated != "public" and outcome.by != "hammer"
        hidden = hidden or not self.rules.public_votes
        return OutcomeView(
            reason=outcome.reason if not hidden else "awaited" if outcome.by == "tie" else "ended",
            dead=tuple(self.name(key) for key in outcome.targets if key != NO_LYNCH),
            no_lynch=outcome.targets == (NO_LYNCH,),
            tied=() if hidden else tuple(map(self.name, outcome.tied)),
            voter=self.name(outcome.voter) if outcome.voter and not hidden else None,
            post=self.post(outcome.post)
            if outcome.by == "hammer" and outcome.post is not None and not hidden
            else None,
        )

    def changes(self, since: int) -> tuple[ChangeView, ...]:
        before = {vote.voter: vote.target for vote in self.count.votes if vote.post <= since}
        after = {vote.voter: vote for vote in self.count.votes if vote.post > since}
        return tuple(
            ChangeView(
                self.name(vote.voter),
                was and self.name(was),
                vote.target and self.name(vote.target),
                self.post(vote.post),
            )
            for vote in sorted(after.values(), key=lambda vote: vote.post)
            if (was := before.get(vote.voter)) != vote.target
        )
