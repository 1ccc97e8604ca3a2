"""The count as players may see it. Nothing here holds a role, a secret Loved or Hated, or the seed."""

from dataclasses import dataclass
from datetime import datetime

from modtool.activity.absences import absences_of
from modtool.day.count import Count
from modtool.day.outcome import Outcome, Thresholds, thresholds
from modtool.day.privileges import announced_pardons, is_known_to_survive
from modtool.day.tally import Vote, Wagon
from modtool.game.state import NO_LYNCH, State
from modtool.posts import Post
from modtool.render.house_rules import TodayView, today_view
from modtool.render.marked import Marked
from modtool.render.templates import Renderer
from modtool.render.words import Words, words_for
from modtool.settings import Rules
from modtool.times import show_duration, show_time


@dataclass(frozen=True)
class PostView:
    number: int
    url: str | None


class _PostBefore(PostView):
    """The last post before a recorded event ended the vote. To `if` it is false, so the count cites no post."""

    def __bool__(self) -> bool:
        return False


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
    spared: tuple[str, ...]  # voted out, and known to be lynchproof
    pardoned: tuple[str, ...]  # voted out, and saved by a governor
    early: bool  # the players voted to end the day
    leader: str  # whom the vote fell on


@dataclass(frozen=True)
class MotionView:
    name: str  # "End Day" or "Extend"
    voters: tuple[str, ...]
    needs: int  # in all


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
class AbsenceView:
    name: str
    until: str


@dataclass(frozen=True)
class DayView:
    day: int
    alive: tuple[str, ...]
    thresholds: Thresholds
    exceptions: tuple[StandingView, ...]
    deadline: DeadlineView | None
    words: Words
    today: TodayView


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
    motions: tuple[MotionView, ...]
    extended_at: tuple[PostView | None, ...]
    absences: tuple[AbsenceView, ...]
    deaths_follow: bool  # the same post goes on to say who died


def deadline_view(deadline: datetime | None, now: datetime, rules: Rules) -> DeadlineView | None:
    if deadline is None:
        return None
    return DeadlineView(show_time(deadline, rules.zone), show_duration(deadline - now) if deadline >= now else None)


def day_view(
    state: State, rules: Rules, deadline: datetime | None, now: datetime, locked: bool | None = None
) -> DayView:
    today = today_view(state, rules, locked)
    rules = rules.on(state.number, len(state.living))
    needed = thresholds(len(state.living), rules)
    known = {seat.name: needed.to_lynch(seat) for seat in state.living} if rules.loved_hated == "public" else {}
    exceptions = tuple(StandingView(name, votes) for name, votes in known.items() if votes and votes != needed.majority)
    names = tuple(seat.name for seat in state.living)
    return DayView(
        state.number, names, needed, exceptions, deadline_view(deadline, now, rules), words_for(rules), today
    )


def render_count(count: Count, renderer: Renderer, changes_since: Post | None = None, *, final: bool = False) -> Marked:
    """Writes a vote count. Only the `final` one of a day tells that a secretly lynchproof player survives."""
    return renderer.render("votecount", **vars(count_view(count, changes_since, final=final)))


def count_view(count: Count, changes_since: Post | None = None, *, final: bool = False) -> CountView:
    count = count.for_players
    views = _PublicViews(count)
    outcome = count.outcome if count.settled or (count.outcome and count.outcome.by == "tie") else None
    result = views.outcome(outcome, final) if outcome else None
    public = views.rules.public_votes
    return CountView(
        **vars(day_view(count.state, views.rules, count.day.deadline, count.now, count.locked)),
        wagons=views.wagons(outcome) if public else (),
        not_voting=tuple(map(count.name, count.not_voting)) if public else (),
        secret=not public,
        last_post=views.post(count.last_post.number) if count.last_post else None,
        outcome=result,
        under_review=not count.settled and not outcome,
        changes=views.changes(changes_since.number) if changes_since and public else (),
        changes_since=views.post(changes_since.number) if changes_since and public else None,
        motions=views.motions(),
        extended_at=tuple(map(views.post, count.extended_at)),
        absences=views.absences() if views.rules.show_absences and not outcome else (),
        deaths_follow=final and result is not None and bool(result.dead),
    )


class _PublicViews:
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

    def motions(self) -> tuple[MotionView, ...]:
        shown = self.rules.public_votes
        return tuple(
            MotionView(motion.name.title(), tuple(map(self.name, motion.voters)) if shown else (), motion.needs)
            for motion in self.count.motions
        )

    def outcome(self, outcome: Outcome, final: bool) -> OutcomeView:
        game, state = self.count.day.game, self.count.state
        spared = [key for key in outcome.spared if final or is_known_to_survive(game, state, key)]
        pardoned = announced_pardons(game, self.count.day.number)
        # Where secret Hated count as votes, even the fact of a tie would give them away.
        hidden = self.rules.hated_at_deadline and self.rules.loved_hated != "public" and outcome.by != "hammer"
        # A chat's players are told of a tie among secret votes, though not who was in it.
        tells_of_a_tie = self.rules.live and not hidden and bool(outcome.tied)
        hidden = hidden or not self.rules.public_votes
        hidden_reason = "awaited" if outcome.by == "tie" else outcome.reason if tells_of_a_tie else "ended"
        post = self.post(outcome.post) if outcome.by == "hammer" and outcome.post is not None and not hidden else None
        dead = [key for key in outcome.targets if key not in (NO_LYNCH, *spared, *pardoned)]
        return OutcomeView(
            reason=hidden_reason if hidden else outcome.reason,
            dead=tuple(map(self.name, dead)),
            no_lynch=outcome.targets == (NO_LYNCH,),
            tied=() if hidden else tuple(map(self.name, outcome.tied)),
            voter=self.name(outcome.voter) if outcome.voter and not hidden else None,
            post=_PostBefore(post.number, post.url) if post and outcome.is_between_posts else post,
            spared=tuple(map(self.name, spared)),
            pardoned=tuple(map(self.name, pardoned)),
            early=outcome.early,
            leader=self.name(next(iter([*dead, *spared, *pardoned]), NO_LYNCH)),
        )

    def absences(self) -> tuple[AbsenceView, ...]:
        game, now = self.count.day.game, self.count.now
        return tuple(
            AbsenceView(seat.name, show_time(end, self.rules.zone))
            for seat in self.count.state.living
            for start, end in absences_of(game, seat.name)
            if start <= now < end
        )

    def changes(self, since: int) -> tuple[ChangeView, ...]:
        before = {(vote.voter, vote.second): vote.target for vote in self.count.votes if vote.post <= since}
        after = {(vote.voter, vote.second): vote for vote in self.count.votes if vote.post > since}
        changed = [vote for vote in after.values() if vote.target != before.get((vote.voter, vote.second))]
        changed.sort(key=lambda vote: vote.post)
        return tuple(self.change(vote, before.get((vote.voter, vote.second))) for vote in changed)

    def change(self, vote: Vote, earlier_target: str | None) -> ChangeView:
        before, after = (key and self.name(key) for key in (earlier_target, vote.target))
        return ChangeView(self.name(vote.voter), before, after, self.post(vote.post))
