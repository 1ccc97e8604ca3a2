"""A day's posts -> ballots."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from modtool.game.events.seats import Replace
from modtool.game.events.votes import Ruling
from modtool.game.state import NOT_PLAYERS, Seat, State, same_name
from modtool.game.timeline import Timeline
from modtool.posts import Post
from modtool.votes.ballot import Ballot
from modtool.votes.commands import Judged, commands_in
from modtool.votes.holders import Attendance, replacement_to_come, seat_of_author, was_replaced
from modtool.votes.keywords import Kind
from modtool.votes.motions import allowed_motions, with_bare_motions
from modtool.votes.outsiders import Outsiders
from modtool.votes.post_ballots import ballots_of


def read_ballots(day: Timeline) -> list[Ballot]:
    """One ballot for every vote-like line, counted or not, in post order."""
    rules = day.game.rules
    ballots: list[Ballot] = []
    moderators = set(map(same_name, day.game.moderators))
    attendance = Attendance(day.game.moderators, day.earlier)
    outsiders = cache(lambda: Outsiders(day))  # most days have none
    has_motions = any(allowed_motions(day.game.rules_at(at)) for at in (day.opening, *(s.state for s in day.steps)))
    has_pairs = rules.two_votes or any(change.two_votes for change in rules.changes)
    posts = [post for post in day.posts if same_name(post.author) not in moderators]
    for post, judged in zip(posts, commands_in([post.html for post in posts], rules), strict=True):
        attendance.note(post)
        if judged or post.id in day.rulings or has_motions:
            state = day.state_at(post.number)
            in_force = day.game.rules_at(state)
            voter = seat_of_author(post.author, state)
            joining = None if voter and voter.alive else replacement_to_come(post, day)
            if ruling := day.rulings.get(post.id):
                voter, joining = (joining[1], None) if joining else (voter, None)
                read = [_ruled(post, voter, ruling, judged, day.game.state, state)]
                if ruling.also:
                    further = replace(ruling, counts_as="vote", target=ruling.also, takes_back=None)
                    read.append(_ruled(post, voter, further, judged, day.game.state, state))
            else:
                read = ballots_of(post, voter, judged, attendance.matcher(state), in_force, state)
                read = with_bare_motions(read, post, voter.key if voter else None, in_force)
            if joining and (joining[0].post_id or joining[0].after_id):
                is_vacant = _is_vacant(joining[1], post, day, ballots)
                ballots += [_before_joining(ballot, *joining, is_vacant) for ballot in read]
            else:
                ballots += [_if_voter_plays(ballot, voter, state, outsiders) for ballot in read]
    # A repeat may be a second vote, and then it mends nothing.
    return ballots if has_pairs else _without_mended_doubts(ballots)


def _ruled(post: Post, voter: Seat | None, ruling: Ruling, judged: Judged, latest: State, state: State) -> Ballot:
    target, taken = (name and _ruled_seat(name, state, latest) for name in (ruling.target, ruling.takes_back))
    meant = [command for command, _ in judged if command.style.spoken and command.form != "other"]
    text, typed = (meant[-1].text, meant[-1].typed) if meant else ("", "")
    kind: Kind = "unvote" if ruling.counts_as == "unvote" else "vote"
    ballot = Ballot(post, voter.key if voter else None, kind, text, typed, target, "counted", "the moderator ruled so")
    if ruling.counts_as == "nothing":
        return replace(ballot, verdict="ruled-out", reason="the moderator ruled that it does not count")
    return replace(ballot, takes_back=taken)


def _ruled_seat(name: str, state: State, latest: State) -> str:
    """The key of the seat that a ruling names, perhaps by the name of a substitute who came after the post."""
    if name.upper() in NOT_PLAYERS:
        return name.upper()
    seated = any(same_name(name) in map(same_name, seat.names) for seat in state.living)
    return (state if seated else latest).seat_named(name).key


def _is_vacant(seat: Seat, post: Post, day: Timeline, earlier: list[Ballot]) -> bool:
    """Whether its holder has not voted today, nor posted since."""
    has_voted = any(one.counted and one.voter == seat.key and one.post.author != post.author for one in earlier)
    later = (one.author for one in day.posts if one.number > post.number)
    return not has_voted and same_name(seat.name) not in map(same_name, later)


def _before_joining(ballot: Ballot, replacement: Replace, seat: Seat, is_vacant: bool) -> Ballot:
    """Judges a substitute's vote from before they joined. It may be a spectator's jest, or they were told to start."""
    if not (ballot.counted or ballot.doubt):
        return ballot
    reason = f"it came before {replacement.by} was recorded as replacing {seat.name}"
    if replacement.post_id:
        return replace(ballot, verdict="not-a-player", reason=reason, doubt=False, alternatives=())
    if is_vacant and ballot.counted:  # it takes the place of nobody's vote
        return replace(ballot, voter=seat.key, reason=reason, doubt=True)
    meant = (*([ballot.target] if ballot.counted else []), *ballot.alternatives)
    return replace(ballot, voter=seat.key, verdict="not-a-player", reason=reason, doubt=True, alternatives=meant)


def _if_voter_plays(ballot: Ballot, voter: Seat | None, state: State, outsiders: Callable[[], Outsiders]) -> Ballot:
    """Refuses a vote unless its author is a living player. An outsider may be one, misspelt, renamed or unrecorded."""
    if (voter and voter.alive) or not (ballot.counted or ballot.doubt):
        return ballot
    ballot = replace(ballot, doubt=False, alternatives=())
    if voter:
        return replace(ballot, verdict="dead-voter", reason=f"{voter.name} is dead")
    author = ballot.post.author
    if was_replaced(author, state):
        return replace(ballot, verdict="not-a-player", reason=f"{author} was replaced")
    return outsiders().judged(replace(ballot, verdict="not-a-player"), state)


def _without_mended_doubts(ballots: list[Ballot]) -> list[Ballot]:
    """Drops each doubt whose author cast the vote again, clearly and before anyone else voted."""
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
