"""A day's posts -> ballots."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from modtool.game.events.votes import Ruling
from modtool.game.state import NO_LYNCH, Seat, State, same_name
from modtool.game.timeline import Timeline
from modtool.posts import Post
from modtool.settings import Rules
from modtool.votes.ballot import Ballot
from modtool.votes.commands import Judged, judged_commands
from modtool.votes.holders import Attendance, Table, seat_of_author
from modtool.votes.keywords import Kind
from modtool.votes.outsiders import Outsiders
from modtool.votes.targets import Target, find_target
from modtool.votes.wording import Wording, is_firm

MAX_COMMANDS = 2000  # in one post


def read_ballots(day: Timeline) -> list[Ballot]:
    """One ballot for every vote-like line, counted or not, in post order."""
    rules, ballots = day.game.rules, []
    moderators = set(map(same_name, day.game.moderators))
    attendance = Attendance(day.game.moderators, day.earlier)
    outsiders = cache(lambda: Outsiders(day))  # most days have none
    for post in day.posts:
        if same_name(post.author) in moderators:
            continue
        attendance.note(post)
        judged = judged_commands(post.html, rules)
        if judged or post.id in day.rulings:
            state = day.state_at(post.number)
            voter = seat_of_author(post.author, state)
            if ruling := day.rulings.get(post.id):
                read = [_ruled(post, voter, ruling, judged, day.game.state, state)]
            else:
                read = _read(post, voter, judged, attendance.table(state), rules)
            ballots += [_by_standing(ballot, voter, state, outsiders) for ballot in read]
    return _without_mended_doubts(ballots)


def _read(post: Post, voter: Seat | None, judged: Judged, table: Table, rules: Rules) -> list[Ballot]:
    key = voter.key if voter else None
    if len(judged) > MAX_COMMANDS:
        reason = f"the post has more than {MAX_COMMANDS} vote-like lines, so none was read"
        return [Ballot(post, key, "vote", judged[-1][0].text, "", None, "unknown", reason, doubt=True)]
    ballots: list[Ballot] = []
    for command, wording in judged:
        if command.kind == "unvote":
            target = _unvote(command.typed.strip(" ,;."), ballots, table)
        elif command.style.spoken or command.form is None:
            target = find_target(command, voter, table, rules)
        else:
            target = Target(command.typed, None, "unknown", "")
        # Without a name, it takes a marked keyword or a vote's punctuation to make a line vote-like.
        if target.verdict not in ("not-a-vote", "unknown") or (command.marked and command.form) or is_firm(command):
            read = _verdict(target, wording)
            line = (post, key, command.kind, command.text, read.typed)
            ballot = Ballot(*line, read.key, read.verdict, read.reason, read.doubt, read.alternatives)
            if not (ballot.doubt and ballots[-1:] == [ballot]):  # a line repeated for effect is one doubt
                ballots.append(ballot)
    return ballots


def _unvote(typed: str, earlier: list[Ballot], table: Table) -> Target:
    """After a vote in the same post, an unvote of someone else most likely takes back the vote before that."""
    cast = next((ballot.target for ballot in reversed(earlier) if ballot.counted), None)
    named = table.match(typed).seat if cast and typed else None
    if named and named.key != cast:
        reason = f"it unvotes {named.name}, but follows a vote for someone else"
        return Target(typed, None, "ambiguous", reason, doubt=True, alternatives=(None,))
    return Target(typed, None, "counted", "it is an unvote")


def _verdict(target: Target, wording: Wording) -> Target:
    """Puts together what is to be said of the wording and of the name."""
    if wording.yields_to_name and target.verdict == "counted" and not target.doubt and " " in target.typed:
        return replace(target, reason=f"{target.reason}, unless {wording.reason}", doubt=True)
    if not wording.may_count:
        return Target(target.typed, target.key, wording.verdict, wording.reason)
    if not wording.doubt or not (target.verdict == "counted" or target.doubt):
        return target
    if wording.verdict == "counted":
        return replace(target, reason=f"{wording.reason}; {target.reason}", doubt=True)
    readings = (*([target.key] if target.verdict == "counted" else []), *target.alternatives)
    return Target(target.typed, target.key, wording.verdict, wording.reason, bool(readings), readings)


def _ruled(post: Post, voter: Seat | None, ruling: Ruling, judged: Judged, latest: State, state: State) -> Ballot:
    target = ruling.target
    if target is not None:
        target = NO_LYNCH if target.upper() == NO_LYNCH else _ruled_seat(target, state, latest)
    meant = [command for command, _ in judged if command.style.spoken]
    text, typed = (meant[-1].text, meant[-1].typed) if meant else ("", "")
    kind: Kind = "unvote" if ruling.counts_as == "unvote" else "vote"
    ballot = Ballot(post, voter.key if voter else None, kind, text, typed, target, "counted", "the moderator ruled so")
    if ruling.counts_as == "nothing":
        return replace(ballot, verdict="ruled-out", reason="the moderator ruled that it does not count")
    return ballot


def _ruled_seat(name: str, state: State, latest: State) -> str:
    """A ruling may call a seat by the name of a substitute who came after the post."""
    seated = any(same_name(name) in map(same_name, seat.names) for seat in state.living)
    return (state if seated else latest).seat_named(name).key


def _by_standing(ballot: Ballot, voter: Seat | None, state: State, outsiders: Callable[[], Outsiders]) -> Ballot:
    """Only living players vote. An outsider may be one of them, misspelt, renamed or never recorded."""
    if (voter and voter.alive) or not (ballot.counted or ballot.doubt):
        return ballot
    ballot = replace(ballot, doubt=False, alternatives=())
    if voter:
        return replace(ballot, verdict="dead-voter", reason=f"{voter.name} is dead")
    author = ballot.post.author
    if any(same_name(author) in map(same_name, seat.replaced) for seat in state.seats):
        return replace(ballot, verdict="not-a-player", reason=f"{author} was replaced")
    if found := outsiders().suspicion(ballot.post, state):
        return replace(ballot, verdict="not-a-player", reason=found.reason, doubt=True, possible_voters=found.seats)
    return replace(ballot, verdict="not-a-player", reason=f"{author} is not playing")


def _without_mended_doubts(ballots: list[Ballot]) -> list[Ballot]:
    """A player who casts a doubtful vote again, clearly and before anyone else votes, has settled the matter."""
    mended: list[Ballot] = []
    repeat: Ballot | None = None
    for ballot in reversed(ballots):
        meant = {*ballot.alternatives, *([ballot.target] if ballot.counted else [])}
        if ballot.doubt and repeat and repeat.voter == ballot.voter and meant == {repeat.target}:
            ballot = replace(ballot, doubt=False, alternatives=())
        elif ballot.counted and not (ballot.kind == "unvote" and repeat and repeat.post is ballot.post):
            repeat = None if ballot.doubt else ballot
        mended.append(ballot)
    return mended[::-1]
