"""Votes sent to the moderator in private. The file is read like an actions file, and counted like a thread."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from modtool.game.events.phases import Dusk
from modtool.game.events.votes import Tiebreak
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH, State
from modtool.game.timeline import Step, Timeline, find_day
from modtool.night.entries import Entry
from modtool.posts import Post
from modtool.rules.count import Count
from modtool.rules.play import PlayedDay
from modtool.votes.ballot import Ballot, Verdict
from modtool.votes.name_rules import EXACT
from modtool.votes.names import is_no_lynch, match_name

_VERBS = (
    "votes for",
    "voting for",
    "voting",
    "vote for",
    "voted for",
    "votes",
    "voted",
    "vote",
    "lynch",
    "points at",
    "point at",
)
_WITHDRAWALS = ("unvotes", "abstains", "abstain", "no vote")


def count_ballots(game: Game, entries: Sequence[Entry], now: datetime, *, close: bool = False) -> Count:
    """A ballot's `post` stands for its line. Any doubt unsettles the count, since mending the line is quick."""
    state = game.state
    ballots = [_timely(_ballot(entry, game), state) for entry in entries]
    called = close or state.all_done or state.ended
    posts = tuple(ballot.post for ballot in ballots)
    opening = replace(state, deadline=find_day(game).deadline)
    day = Timeline(
        game, state.number, opening, _tiebreaks(game, opening), posts, (), {}, state.deadline, False, called, None
    )
    played = PlayedDay(day, ballots, None, called or (state.deadline is not None and now > state.deadline))
    undecided = played.outcome is not None and played.outcome.by == "tie"
    stale = () if any(entry.dated for entry in entries) else _if_yesterdays(ballots, game)
    return Count(
        day=day,
        state=played.state,
        thresholds=played.thresholds,
        votes=tuple(played.tally.changes),
        wagons=played.tally.wagons(),
        ballots=tuple(played.ballots),
        outcome=played.outcome,
        settled=not (undecided or stale or any(ballot.doubt for ballot in played.ballots)),
        misgivings=stale,
        hangs_on_times=False,
        edits=(),
        last_post=None,
        now=now,
    )


def _if_yesterdays(ballots: Sequence[Ballot], game: Game) -> tuple[str, ...]:
    last = {vote.voter: vote.target for dusk in game.events_of(Dusk)[-1:] for vote in dusk.votes}
    standing = {ballot.voter: ballot.target for ballot in ballots if ballot.counted}
    if last and last.items() <= standing.items():
        return (
            f'These are the ballots of the day before. If they hold today, add a heading: "Day {game.state.number}"',
        )
    return ()


def _tiebreaks(game: Game, state: State) -> tuple[Step, ...]:
    today = game.events[game.events.index(find_day(game)) :]
    return (Step(0, tuple(event for event in today if isinstance(event, Tiebreak)), state),)


def _ballot(entry: Entry, game: Game) -> Ballot:
    rules, seat = game.rules, entry.seat
    post = Post(entry.line, str(entry.line), seat.name if seat else "nobody known", entry.time, "")
    typed = _without(entry.text, (*_VERBS, *rules.vote_words))
    ballot = Ballot(post, seat.key if seat else None, "vote", entry.typed, typed, None, "counted", "the name is clear")
    if entry.problem or seat is None:
        return replace(ballot, verdict="not-a-player", reason=entry.problem or "only players vote", doubt=True)
    match = match_name(typed, game.state.seats)
    is_name = match.seat is not None and match.rule == EXACT.name
    if not is_name and _without(entry.text, (*_WITHDRAWALS, *rules.unvote_words)) != entry.text.strip(" ."):
        return replace(ballot, kind="unvote", reason="it takes the vote back")
    if not is_name and is_no_lynch(typed, rules):
        return replace(ballot, target=NO_LYNCH)
    if match.seat and match.sure:
        return replace(ballot, target=match.seat.key, reason=match.reason)
    candidates = tuple(candidate.key for candidate in match.candidates)
    verdict: Verdict = "ambiguous" if candidates else "unknown"
    return replace(ballot, verdict=verdict, reason=match.reason, doubt=True, alternatives=candidates)


def _without(text: str, verbs: Sequence[str]) -> str:
    return re.sub(
        rf"(?i)^(?:i(?: will|['’]ll| am|['’]m)? )?[!/#]*(?:{'|'.join(map(re.escape, verbs))})(?!\w)[\s:,]*",
        "",
        text.strip(" ."),
    ).strip(" .")


def _timely(ballot: Ballot, state: State) -> Ballot:
    if ballot.post.time and state.deadline and ballot.post.time > state.deadline:
        return replace(ballot, verdict="late", reason="it was sent after the deadline", doubt=False)
    return ballot
