"""A day's posts -> ballots."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from modtool.game.events.seats import Replace
from modtool.game.events.votes import Ruling
from modtool.game.state import MOTIONS, NOT_PLAYERS, Seat, State, same_name
from modtool.game.timeline import Timeline
from modtool.posts import Post
from modtool.settings import Rules
from modtool.votes.ballot import Ballot
from modtool.votes.commands import Judged, commands_in
from modtool.votes.holders import Attendance, NameMatcher, Outsiders, replacement_to_come, seat_of_author, was_replaced
from modtool.votes.keywords import Kind
from modtool.votes.motions import allowed_motions, motion_target, with_bare_motions
from modtool.votes.targets import Target, find_target
from modtool.votes.unread import meanings, new_vote_in
from modtool.votes.vote_command import VoteCommand
from modtool.votes.wording import Wording, is_firm

MAX_COMMANDS = 2000  # in one post


def read_ballots(day: Timeline) -> list[Ballot]:
    """One ballot for every vote-like line, counted or not, in post order."""
    rules = day.game.rules
    ballots: list[Ballot] = []
    attendance = Attendance(day.game.moderators, day.earlier)
    outsiders = cache(lambda: Outsiders(day))  # most days have none
    has_motions = any(allowed_motions(day.game.rules_at(at)) for at in (day.opening, *(s.state for s in day.steps)))
    has_pairs = rules.two_votes or any(change.two_votes for change in rules.changes)
    posts = [post for post in day.posts if not day.game.is_moderator(post.author)]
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
    if not ballot.may_count:
        return ballot
    reason = f"it came before {replacement.by} was recorded as replacing {seat.name}"
    if replacement.post_id:
        return replace(ballot, verdict="not-a-player", reason=reason, doubt=False, alternatives=())
    if is_vacant and ballot.counted:  # it takes the place of nobody's vote
        return replace(ballot, voter=seat.key, reason=reason, doubt=True)
    return replace(ballot, voter=seat.key, verdict="not-a-player", reason=reason, doubt=True, alternatives=ballot.meant)


def _if_voter_plays(ballot: Ballot, voter: Seat | None, state: State, outsiders: Callable[[], Outsiders]) -> Ballot:
    """Refuses a vote unless its author is a living player. An outsider may be one, misspelt, renamed or unrecorded."""
    if (voter and voter.alive) or not ballot.may_count:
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
        if ballot.doubt and repeat and repeat.voter == ballot.voter and set(ballot.meant) == {repeat.target}:
            ballot = replace(ballot, doubt=False, alternatives=())
        elif ballot.counted and not (ballot.kind == "unvote" and repeat and repeat.post is ballot.post):
            repeat = None if ballot.doubt else ballot
        mended.append(ballot)
    return mended[::-1]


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
        is_unknown = caught.verdict == "unknown"
        return caught if is_unknown else replace(refused, alternatives=caught.alternatives, doubt=caught.doubt)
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
