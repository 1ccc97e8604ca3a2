"""Votes sent to the moderator in private. The file is read like an actions file, and counted like a thread."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from modtool.day.count import Count
from modtool.day.mismatches import powerless_majority
from modtool.day.play import PlayedDay
from modtool.day.privileges import as_players_know, ever_two_votes, has_vote_secrets
from modtool.day.two_votes import with_named_unvotes
from modtool.errors import ModtoolError
from modtool.game.events.phases import Dusk
from modtool.game.events.votes import SecondVote, Tiebreak
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH, Seat, State
from modtool.game.timeline import Step, Timeline, find_day
from modtool.notes import Note, warning
from modtool.posts import Post
from modtool.submissions.clauses import Grammar
from modtool.submissions.lapsing import has_lapsed
from modtool.submissions.phrases import after_leads
from modtool.submissions.submission import Submission, sure_seat
from modtool.submissions.time_questions import Timing
from modtool.submissions.wording import NoOrder, wording_of
from modtool.votes.ballot import Ballot, Verdict
from modtool.votes.name_rules import EXACT
from modtool.votes.names import is_no_lynch, match_in
from modtool.words.endings import verb_pattern
from modtool.words.passing import is_pass

_VERBS = ("vote for", "vote", "lynch", "eliminate", "point at")
_WITHDRAWALS = ("unvote", "abstain", "no vote")


def count_ballots(
    game: Game, submissions: Sequence[Submission], now: datetime, *, close: bool = False, public: bool = False
) -> Count:
    """Counts private ballots. A ballot's `post` stands for its line, and any doubt unsettles the count."""
    timing = Timing(submissions, game)
    count = _count(game, timing.submissions, now, close, public)
    # Only a hammer, or a tie that goes to the first wagon, makes anything of the order of two players' votes.
    is_a_race = count.thresholds.majority or count.thresholds.no_lynch or count.rules.tie == "first"
    pairs = list(zip(timing.submissions, count.ballots, strict=True))
    questions = timing.questions(
        lambda other: _ending(_count(game, other, now, close, public)) != _ending(count),
        rivals=lambda seat: "" if is_a_race else seat.key,
        idle={one.id for one, ballot in pairs if ballot.verdict == "not-a-vote"},
        refused={one.id for one, ballot in pairs if ballot.doubt},
    )
    has_secrets = not public and has_vote_secrets(count.day)
    plain = count_ballots(game, submissions, now, close=close, public=True) if has_secrets else None
    return replace(count, settled=count.settled and not questions, time_questions=questions, without_secrets=plain)


def _ending(count: Count) -> object:
    return count.outcome and (count.outcome.by == "tie", frozenset(count.outcome.targets), bool(count.doubts))


def _count(game: Game, submissions: Sequence[Submission], now: datetime, close: bool, public: bool) -> Count:
    """The count if the ballots came in just this order."""
    state = game.state
    ballots = _ballots(submissions, game)
    called = close or state.all_done or state.ended
    posts = tuple(ballot.post for ballot in ballots)
    opening = replace(state, deadline=find_day(game).deadline)
    day = Timeline(
        game, state.number, opening, _recorded_today(game, opening), posts, (), {}, state.deadline, False, called, None
    )
    ballots = with_named_unvotes(day, ballots)
    day = as_players_know(day) if public else day
    played = PlayedDay(day, ballots, None, called or (state.deadline is not None and now > state.deadline))
    cast = played.ballots if played.thresholds.majority else _without_old_doubts(played.ballots, game)
    undecided = played.outcome is not None and played.outcome.by == "tie"
    stale = () if any(submission.names_phase for submission in submissions) else _if_yesterdays(ballots, game)
    mismatched = (*stale, *powerless_majority(played))
    settled = not (undecided or mismatched or any(ballot.doubt for ballot in cast))
    return replace(Count.of(played, now), ballots=tuple(cast), settled=settled, mismatches=mismatched)


def _without_old_doubts(ballots: Sequence[Ballot], game: Game) -> list[Ballot]:
    """Clears the doubt from a name that its voter's later, clear ballot has overtaken. For days with no hammer."""
    last_clear = {one.voter: place for place, one in enumerate(ballots) if one.counted and not one.doubt}
    if game.rules.locked_votes or ever_two_votes(game):
        return list(ballots)
    return [
        replace(one, doubt=False)
        if one.verdict in ("unknown", "ambiguous") and place < last_clear.get(one.voter, 0)
        else one
        for place, one in enumerate(ballots)
    ]


def _if_yesterdays(ballots: Sequence[Ballot], game: Game) -> tuple[Note, ...]:
    last = {vote.voter: vote.target for dusk in game.events_of(Dusk)[-1:] for vote in dusk.votes}
    standing = {ballot.voter: ballot.target for ballot in ballots if ballot.counted}
    is_repeat = last and last.items() <= standing.items()
    return (warning("night.yesterdays-ballots", day=game.state.number),) if is_repeat else ()


def _recorded_today(game: Game, state: State) -> tuple[Step, ...]:
    today = game.events[game.events.index(find_day(game)) :]
    return (Step(0, tuple(event for event in today if isinstance(event, Tiebreak | SecondVote)), state),)


def _ballots(submissions: Sequence[Submission], game: Game) -> list[Ballot]:
    ballots: list[Ballot] = []
    spoken: Counter[Seat | None] = Counter()
    for submission in submissions:
        ballot = _ballot(submission, spoken[submission.seat], game)
        if ballot.counted and submission.is_message:  # a player can answer a question by sending the vote again
            ballots = [replace(old, doubt=False) if old.doubt and old.voter == ballot.voter else old for old in ballots]
        if ballot.verdict != "not-a-vote":
            spoken[submission.seat] += 1
        ballots.append(ballot)
    pairs = zip(ballots, submissions, strict=True)
    return [replace(ballot, doubt=True, reason=str(one.question)) if one.question else ballot for ballot, one in pairs]


def _ballot(submission: Submission, earlier: int, game: Game) -> Ballot:
    ballot = _as_written(submission, earlier, game)
    if ballot.verdict == "not-a-vote":
        return ballot
    if submission.is_late(game):
        return replace(ballot, verdict="late", reason="it was sent after the deadline", doubt=False)
    if submission.is_early(game):
        is_vote = ballot.counted or has_ballot_verb(submission.text, game)
        return replace(ballot, verdict="late", reason="it was sent before the day began", doubt=is_vote)
    target = game.state[ballot.target] if ballot.counted and ballot.target and ballot.target != NO_LYNCH else None
    if target and has_lapsed(submission, target, game) and not ever_two_votes(game):  # of two, it moved only one
        return replace(ballot, kind="unvote", target=None, reason=f"it lapsed when {target.name} died")
    return ballot


def _as_written(submission: Submission, earlier: int, game: Game) -> Ballot:
    seat, origin = submission.seat, submission.origin
    post = Post(origin.number, str(origin.number), seat.name if seat else "nobody known", submission.time, "")
    blank = Ballot(post, seat.key if seat else None, "vote", origin.typed, "", None, "counted", "the name is clear")
    if submission.from_outsider:
        return replace(blank, verdict="not-a-vote", reason=f"{submission.sender} is not playing")
    if submission.is_unproven and not submission.question:
        return replace(blank, verdict="not-a-vote", reason=submission.problem or "")
    if submission.problem or seat is None:
        return replace(blank, verdict="not-a-player", reason=submission.problem or "only players vote", doubt=True)
    grammar = Grammar(partial(_sure_choice, blank, game), partial(has_ballot_verb, game=game), nothing="unvote")
    try:
        wording = wording_of(submission, earlier, grammar, game)
        *first, last = (_read(blank, order, game) for order in wording.orders)
        if any(ballot.kind == "vote" for ballot in first):
            raise ModtoolError("it holds more than one vote")
    except NoOrder as why:
        return replace(blank, verdict="not-a-vote", reason=str(why))
    except ModtoolError as doubt:
        whole = _read(blank, submission.text, game)
        if whole.doubt and not submission.is_message:
            return whole
        return replace(blank, typed=whole.typed, verdict="unknown", reason=str(doubt), doubt=True)
    return last if wording.words == submission.text else replace(last, reason=f'it is read from "{wording.words}"')


def _sure_choice(blank: Ballot, game: Game, text: str) -> str | None:
    ballot = _read(blank, text, game)
    if ballot.doubt:
        raise ModtoolError(ballot.reason)
    return ballot.target


def _read(blank: Ballot, text: str, game: Game) -> Ballot:
    """Reads a plain vote or unvote. After an unvote may come the old name, and then a new vote."""
    rules = game.rules
    typed = _without(text, _VERBS, rules.vote_words)
    ballot, match = replace(blank, typed=typed), match_in(game, typed)
    is_name = match.seat is not None and match.rule == EXACT.name
    rest = _without(text, _WITHDRAWALS, rules.unvote_words)
    if not is_name and rest != text.strip(" ."):
        old, *new = re.split(
            rf"(?i)(?:\b(?:and|then) )?(?<!\w)(?={_verbs(_VERBS, rules.vote_words)})", rest, maxsplit=1
        )
        if (old := old.strip(" ,.;/!")) and not match_in(game, old).sure:
            return replace(ballot, verdict="unknown", reason=f'"{old[:60]}" follows the unvote', doubt=True)
        return _read(blank, new[0], game) if new else replace(ballot, kind="unvote", reason="it takes the vote back")
    if not is_name and is_no_lynch(typed, rules):
        return replace(ballot, target=NO_LYNCH)
    if not is_name and is_pass(typed):
        if not rules.no_lynch:
            return replace(ballot, kind="unvote", reason="it takes the vote back")
        reason = f'"{typed}" may be an unvote, or a vote for no {rules.lynch_word}'
        return replace(ballot, verdict="unknown", reason=reason, doubt=True)
    try:
        return replace(ballot, target=sure_seat(typed, game).key, reason=match.reason)
    except ModtoolError as doubt:
        reason = str(doubt) if match.sure else match.reason
    candidates = tuple(candidate.key for candidate in match.candidates)
    verdict: Verdict = "ambiguous" if candidates else "unknown"
    return replace(ballot, verdict=verdict, reason=reason, doubt=True, alternatives=candidates)


def has_ballot_verb(text: str, game: Game) -> bool:
    verbs = _verbs((*_VERBS, *_WITHDRAWALS), (*game.rules.vote_words, *game.rules.unvote_words))
    return re.search(rf"(?i)(?<!\w){verbs}", text) is not None


def _verbs(usual: Sequence[str], house: Sequence[str]) -> str:
    return rf"(?:{'|'.join([*map(verb_pattern, usual), *map(re.escape, house)])})(?!\w)"


def _without(text: str, usual_verbs: Sequence[str], house_verbs: Sequence[str]) -> str:
    """What follows the verb, or the whole text if it begins with none."""
    text, verb = text.strip(" ."), re.compile(rf"(?i){_verbs(usual_verbs, house_verbs)}[\s:,]*")
    found = next(filter(None, map(verb.match, after_leads(text))), None)
    return found.string[found.end() :].strip(" .") if found else text
