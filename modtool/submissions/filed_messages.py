"""The messages of a file, pasted or exported -> this phase's submissions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import sha256

from modtool.errors import ModtoolError
from modtool.game.events.night import Dawn
from modtool.game.events.phases import Dusk
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.submissions.false_headers import with_suspicions
from modtool.submissions.messages import submission_of_message
from modtool.submissions.pasted import FiledMessage
from modtool.submissions.sent_times import CLOCK, date_order_of, sent_time
from modtool.submissions.submission import Submission, identified, moderator_names
from modtool.submissions.wording import other_speaker
from modtool.times import has_zone
from modtool.votes.names import match_name

# A page shows times in the zone of the reader's account, and two zones can be this far apart.
UNKNOWN_ZONE = timedelta(hours=26)


def from_export(messages: Sequence[FiledMessage], game: Game, now: datetime) -> list[Submission]:
    """An export holds the whole inbox, so what came before the last night or day was settled is left out."""
    ending = Dawn if game.state.phase == "night" else Dusk
    settled = next((event.time for event in reversed(game.events) if isinstance(event, ending)), None)
    timed = [(message, _sent(message.time, None, game, now)) for message in messages]
    recent = [(message, sent) for message, sent in timed if not (settled and sent[0] and sent[0] <= settled)]
    return _with_ties([_submission(message, *sent, game) for message, sent in recent], [m for m, _ in recent])


def from_pasted(
    messages: Sequence[FiledMessage], typed: Sequence[Submission], game: Game, now: datetime
) -> list[Submission]:
    """`typed` are the lines above the messages."""
    date_order = date_order_of([message.time for message in messages], game)
    submissions = [_submission(one, *_sent(one.time, date_order, game, now), game) for one in messages]
    questioned = [replace(one, question=_if_spoken_for(one, game)) for one in _with_ties(submissions, messages)]
    return list(with_suspicions(questioned, messages, typed))


def _submission(message: FiledMessage, time: datetime | None, slack: timedelta, game: Game) -> Submission:
    digest = sha256(f"{message.sender}\n{message.time}\n{message.text}".encode()).hexdigest()[:16]
    submission = submission_of_message(
        game,
        id=f"{digest}-{message.line}",
        sender=message.sender or "someone unknown",
        time=time,
        time_slack=slack,
        subject=message.subject,
        text=message.text,
        line=message.line,
    )
    if submission.seat:
        return replace(submission, caution=message.caution)
    if not message.sender:
        return replace(submission, problem="its header names no player")
    # Someone with a name like a player's may be that player under another spelling, or may not.
    match = match_name(message.sender, game.state.seats)
    if same_name(message.sender) in moderator_names(game) or not match.candidates or match.guessed:
        return replace(submission, from_outsider=True)
    if match.rule == "name" and (named := identified(replace(submission, problem=None), game)).problem:
        return named
    return replace(submission, problem=f"{message.sender} is not on the roster, but may be {match.candidates[0].name}")


def _sent(typed: str, date_order: str | None, game: Game, now: datetime) -> tuple[datetime | None, timedelta]:
    """When a message was sent, and how far off that may be."""
    has_clock = CLOCK.search(typed) is not None
    if not typed or (not has_clock and re.search(r"(?i)ago|now|^\d+[mhd]$", typed)):
        return None, timedelta(0)
    try:
        time = sent_time(typed if has_clock else f"{typed} 00:00", date_order, game, now)
    except ModtoolError:
        return None, timedelta(0)
    if has_zone(typed):
        return time, timedelta(0)
    is_relative = re.match(r"(?i)today|yesterday|\d\d?:", typed)  # to the day that it was copied on
    return time, UNKNOWN_ZONE + timedelta(days=1 if is_relative or not has_clock else 0)


def _with_ties(submissions: list[Submission], messages: Sequence[FiledMessage]) -> list[Submission]:
    """An inbox may list the newest first or last, so only their times can put a player's messages in order."""
    listed = [one for one, message in zip(submissions, messages, strict=True) if one.seat and not message.is_threaded]
    last = {one.seat: one for one in listed}
    tied = {
        last[one.seat].id if one.time is None else one.id: other.origin
        for place, one in enumerate(listed)
        for other in listed[:place]
        if one.seat == other.seat
        and one.text != other.text
        and (one.time == other.time or None in (one.time, other.time))
    }
    problem = "its time does not show whether it came before or after {}. Keep only the one that counts"
    return [replace(one, problem=problem.format(tied[one.id])) if one.id in tied else one for one in submissions]


def _if_spoken_for(submission: Submission, game: Game) -> str | None:
    """A line that the moderator typed below a pasted message cannot be told from one that the player wrote."""
    if speaker := other_speaker(submission, game):
        return (
            f'{submission.origin.title} has a line that starts with "{speaker}:". '
            "If you typed it, move it above the first message. If not, remove it."
        )
    return None
