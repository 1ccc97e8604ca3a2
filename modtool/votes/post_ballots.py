"""One post's commands and the roster -> its ballots."""

from dataclasses import replace

from modtool.game.state import MOTIONS, Seat, State
from modtool.posts import Post
from modtool.settings import Rules
from modtool.votes.ballot import Ballot
from modtool.votes.commands import Judged
from modtool.votes.holders import NameMatcher
from modtool.votes.motions import motion_target
from modtool.votes.targets import Target, find_target
from modtool.votes.unread import meanings, new_vote_in
from modtool.votes.vote_command import VoteCommand
from modtool.votes.wording import Wording, is_firm

MAX_COMMANDS = 2000  # in one post


def ballots_of(
    post: Post, voter: Seat | None, judged: Judged, matcher: NameMatcher, rules: Rules, state: State
) -> list[Ballot]:
    """What each of a post's commands counts as, or may count as."""
    key = voter.key if voter else None
    if len(judged) > MAX_COMMANDS:
        reason = f"the post has more than {MAX_COMMANDS} vote-like lines, so none was read"
        return [Ballot(post, key, "vote", judged[-1][0].text, "", None, "unknown", reason, doubt=True)]
    ballots: list[Ballot] = []
    has_two = bool(rules.two_votes)
    targets = [_target(command, voter, matcher, rules, state) for command, _ in judged]
    for place, (command, wording) in enumerate(judged):
        target = targets[place]
        if command.kind == "unvote" and target.key is None:
            target = _unvote(command, ballots, matcher, rules)
        elif not has_two and (rival := _rival_on_its_line(place, judged, targets)):
            reason = f"{target.reason}, but its line has another vote"
            target = replace(target, reason=reason, doubt=True, alternatives=(*target.alternatives, rival))
        read = _verdict(target, wording, command)
        if read.verdict != "counted" and command.style.spoken:
            caught = meanings(command.phrase, voter, matcher, rules) if command.phrase else None
            if (refused := _or_else(read, target, wording, command, caught)) is None:
                continue
            read = refused
        elif command.form == "other":
            continue
        line = (post, key, command.kind, command.text, read.typed, read.key, read.verdict, read.reason)
        ballot = Ballot(*line, read.doubt, read.alternatives, long_shot=bool(read.alternatives) and not read.doubt)
        if command.kind == "unvote" and read.key in MOTIONS:
            as_plain_unvote = (None,) if read.doubt else ()
            ballot = replace(ballot, target=None, takes_back=read.key, alternatives=as_plain_unvote, long_shot=False)
        if not (ballot.doubt and ballots[-1:] == [ballot]):  # a line repeated for effect is one doubt
            ballots.append(ballot)
    return ballots if has_two else _with_second_thoughts(ballots)


def _with_second_thoughts(ballots: list[Ballot]) -> list[Ballot]:
    """Makes a long shot of each vote that its own post goes back on, since that is no sure hammer."""
    last = next((ballot for ballot in reversed(ballots) if ballot.counted and not ballot.motion), None)
    return [
        replace(ballot, long_shot=True, reason=f"{ballot.reason}, but the same post goes back on it")
        if last and ballot.counted and not (ballot.doubt or ballot.motion) and ballot.target not in (None, last.target)
        else ballot
        for ballot in ballots
    ]


def _target(command: VoteCommand, voter: Seat | None, matcher: NameMatcher, rules: Rules, state: State) -> Target:
    """Whom a command names, if it is a vote of the author's own or concerns a motion."""
    is_plain_unvote = command.kind == "unvote" and command.rest_is_below and not command.separator
    if command.form == "other" or is_plain_unvote:
        return Target(command.typed, None, "not-a-vote", "")
    if motion := motion_target(command.typed or command.rest.strip(), state, rules):
        return motion
    if command.kind == "vote" and (command.style.spoken or command.form is None):
        return find_target(command, voter, matcher, rules)
    return Target(command.typed, None, "unknown", "")


def _rival_on_its_line(place: int, judged: Judged, targets: list[Target]) -> str | None:
    """Whom the vote beside this one is for, as in "Vote: Bob / Vote: Cat"."""
    own = targets[place]
    for other in (place - 1, place + 1):
        if 0 <= other < len(judged) and own.verdict == targets[other].verdict == "counted":
            first, second = (judged[one][0] for one in sorted((place, other)))
            keys = {own.key, targets[other].key}
            if first.line == second.line >= 0 and len(keys) == 2 and keys.isdisjoint(MOTIONS):
                return targets[other].key
    return None


def _or_else(
    refused: Target, named: Target, wording: Wording, command: VoteCommand, caught: Target | None
) -> Target | None:
    """What a refused line stands as: a long shot if it lacks only what a house rule asks for, else the net's catch."""
    if command.form == "other":
        return caught
    if refused.doubt:
        may_leave = caught and None in caught.alternatives and None not in refused.alternatives
        return replace(refused, alternatives=(*refused.alternatives, None)) if may_leave else refused
    if named.verdict == "counted" and wording.is_near_miss:
        return replace(refused, alternatives=(named.key, *named.alternatives))
    if caught and refused.verdict not in ("quoted", "dead-target") and not (wording.may_count and is_firm(command)):
        return (
            caught
            if caught.verdict == "unknown"
            else replace(refused, alternatives=caught.alternatives, doubt=caught.doubt)
        )
    # Without a name, it takes a marked keyword or a vote's punctuation to make a line vote-like.
    has_name = named.verdict not in ("not-a-vote", "unknown")
    return refused if has_name or (command.marked and command.form) or is_firm(command) else None


def _unvote(command: VoteCommand, earlier: list[Ballot], matcher: NameMatcher, rules: Rules) -> Target:
    """Reads an unvote. After a vote in the same post, one of someone else most likely takes back an earlier vote."""
    typed = command.typed.strip(" ,;.")
    if spoken_to := len(command.before.split()) == 1 and matcher.seat_in_a_sentence(command.before.strip(" ,@")):
        return Target(typed, None, "counted", f"it may ask {spoken_to.name} to unvote", doubt=True)
    cast = next((ballot.target for ballot in reversed(earlier) if ballot.counted and not ballot.motion), None)
    named = matcher.match(typed).seat if cast and typed else None
    if named and named.key != cast:
        reason = f"it unvotes {named.name}, but follows a vote for someone else"
        return Target(typed, None, "ambiguous", reason, doubt=True, alternatives=(None,))
    if voted := new_vote_in(typed, matcher, rules) if " " in typed else []:
        reason = f"it is an unvote, but may also vote for {voted[-1].name}"
        return Target(typed, None, "counted", reason, doubt=True, alternatives=(voted[-1].key,))
    return Target(typed, None, "counted", "it is an unvote")


def _verdict(target: Target, wording: Wording, command: VoteCommand) -> Target:
    """Puts together what is to be said of the wording and of the name."""
    if wording.yields_to_name and target.verdict == "counted" and not target.doubt and " " in target.typed:
        return replace(target, reason=f"{target.reason}, unless {wording.reason}", doubt=True)
    if not wording.may_count:
        return Target(target.typed, target.key, wording.verdict, wording.reason)
    if not wording.doubt or not (target.verdict == "counted" or target.doubt):
        return target
    if wording.verdict == "counted":
        return replace(target, reason=f"{wording.reason}; {target.reason}", doubt=True)
    if target.verdict == "unknown" and wording.verdict in ("not-marked", "syntax") and is_firm(command):
        return replace(target, reason=f"{wording.reason}; {target.reason}")
    readings = (*([target.key] if target.verdict == "counted" else []), *target.alternatives)
    return Target(target.typed, target.key, wording.verdict, wording.reason, bool(readings), readings)
