"""The messages of a file, pasted or exported -> this phase's submissions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import sha256

from modtool.errors import ModtoolError
from modtool.game.events.night import Dawn
from modtool.game.events.phases import Dusk
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.order import When, is_repeated, order
from modtool.phrasebook import Phrase, phrase
from modtool.submissions.messages import submission_of_message
from modtool.submissions.pasted import FiledMessage
from modtool.submissions.sent_times import CLOCK, date_order_of, sent_time
from modtool.submissions.submission import Submission, identified, moderator_names
from modtool.submissions.wording import other_speaker
from modtool.times import CHANGING_ZONES, TwoTimes, has_zone, zone_named
from modtool.votes.names import match_in

# A page shows times in the zone of the reader's account, and two zones can be this far apart.
UNKNOWN_ZONE = timedelta(hours=26)
_LINES = 10_000  # more than a file may have


def from_export(messages: Sequence[FiledMessage], game: Game, now: datetime) -> list[Submission]:
    """An export's submissions. It holds the whole inbox, so those from before the last dawn or dusk are left out."""
    ending = Dawn if game.state.phase == "night" else Dusk
    settled = next((event.time for event in reversed(game.events) if isinstance(event, ending)), None)
    submissions = [_submission(message, None, game, now) for message in messages]
    return [one for one in submissions if not (settled and one.time and order(one.when, settled) == "before")]


def from_pasted(
    messages: Sequence[FiledMessage], typed: Sequence[Submission], game: Game, now: datetime
) -> list[Submission]:
    """The submissions of pasted messages. `typed` are the lines above them."""
    date_order = date_order_of([message.time for message in messages], game)
    submissions = _in_conversation_order([_submission(one, date_order, game, now) for one in messages], messages)
    questioned = [replace(one, question=_if_spoken_for(one, game)) for one in submissions]
    return list(with_suspicions(questioned, messages, typed))


def _submission(message: FiledMessage, date_order: str | None, game: Game, now: datetime) -> Submission:
    digest = sha256(f"{message.sender}\n{message.time}\n{message.text}".encode()).hexdigest()[:16]
    time, when = _sent(message, date_order, game, now)
    shown, message = message.sender, replace(message, sender=_name_in_the_game(message.sender, game))
    submission = submission_of_message(
        game,
        id=f"{digest}-{message.line}",
        sender=message.sender or "someone unknown",
        time=time,
        when=when,
        subject=message.subject,
        text=message.text,
        line=message.line,
    )
    submission = replace(submission, is_zone_known=time is None or has_zone(message.time))
    if any(same_name(shown) == same_name(one.player) and one.taken_by and one.taken_by < now for one in game.new_names):
        return replace(submission, problem=f"two accounts have been called {shown}, so it may not be your player's")
    if submission.seat:
        return replace(submission, caution=message.caution)
    if not message.sender:
        return replace(submission, problem="its header names no player")
    # Someone with a name like a player's may be that player under another spelling, or may not.
    match = match_in(game, message.sender)
    if same_name(message.sender) in moderator_names(game) or not match.candidates or match.guessed:
        return replace(submission, from_outsider=True)
    if match.rule == "name" and (named := identified(replace(submission, problem=None), game)).problem:
        return named
    return replace(submission, problem=f"{message.sender} is not on the roster, but may be {match.candidates[0].name}")


def _name_in_the_game(shown: str, game: Game) -> str:
    """The game file's name for an account, which a page shows by today's name."""
    return next((one.player for one in game.new_names if same_name(one.called) == same_name(shown)), shown)


def _sent(message: FiledMessage, date_order: str | None, game: Game, now: datetime) -> tuple[datetime | None, When]:
    """The time that a message shows, and what that says of when it was sent."""
    typed = message.time
    clock = CLOCK.search(typed)
    if not typed or (not clock and re.search(r"(?i)ago|now|^\d+[mhd]$", typed)):
        return None, When()
    try:
        time = sent_time(typed if clock else f"{typed} 00:00", date_order, game, now)
    except TwoTimes as both:
        return both.later, When(When.shown(both.earlier).earliest, When.shown(both.later).latest)
    except ModtoolError:
        return None, When()
    if has_zone(typed):
        when = When.shown(time, to_the_minute=not clock or clock[0].count(":") < 2)
    else:
        is_relative = re.match(r"(?i)today|yesterday|\d\d?:", typed)  # to the day that it was copied on
        when = When.around(time, UNKNOWN_ZONE + timedelta(days=1 if is_relative or not clock else 0))
    zones = [time.tzinfo, *(() if has_zone(typed) else map(zone_named, CHANGING_ZONES))]
    if any(is_repeated(time.replace(tzinfo=zone)) for zone in zones):
        return time, when
    # Whatever the zone, one page has one. An inbox may list the newest first or last, so ties stay ties.
    return time, when.placed("page", int(time.timestamp()) * _LINES + (message.line if message.is_threaded else 0))


def _in_conversation_order(submissions: list[Submission], messages: Sequence[FiledMessage]) -> list[Submission]:
    """Orders a conversation's messages by their places, where their times do not. It runs from oldest to newest."""
    pairs = list(zip(submissions, messages, strict=True))
    if all(one.when.stream for one, message in pairs if message.is_threaded):
        return submissions
    return [
        replace(one, when=one.when.placed("conversation", message.line)) if message.is_threaded else one
        for one, message in pairs
    ]


def _if_spoken_for(submission: Submission, game: Game) -> Phrase | None:
    """A question about another's line in a pasted message. Either the moderator or the player may have typed it."""
    speaker = other_speaker(submission, game)
    return phrase("night.other-speaker", origin=submission.origin.title, speaker=speaker) if speaker else None


def with_suspicions(
    pasted: Sequence[Submission], messages: Sequence[FiledMessage], typed: Sequence[Submission]
) -> Iterator[Submission]:
    """Asks about a header unlike the first, and points out a perfect one where it matters most."""
    sent = Counter(one.seat for one in (*typed, *pasted))
    yield from pasted[:1]
    for above, one, message in zip(pasted, pasted[1:], messages[1:], strict=False):
        if one.seat is None or one.seat == above.seat:
            yield one
            continue
        is_odd = message.layout != messages[0].layout
        has_another = sent[one.seat] > 1
        about = {"origin": one.origin.title, "sender": one.sender, "above": above.sender}
        if is_odd and (has_another or not message.time or not above.text):
            yield replace(one, question=one.question or phrase("night.odd-header", **about))
        elif is_odd or has_another:
            yield replace(one, caution=phrase("night.check-sender", **about))
        else:
            yield one
