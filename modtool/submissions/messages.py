"""One whole private message -> a submission. It speaks for its sender alone, whatever names stand in it."""

import re
from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from modtool.files import unix_lines, without_invisible
from modtool.game.events.phases import Phase
from modtool.game.events.seats import Replace
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.order import When, order
from modtool.submissions.quotes import SortedWords, sorted_words
from modtool.submissions.submission import Origin, Submission, moderator_names
from modtool.times import show_time

MAX_MESSAGE = 60_000
_SHOWN = 200  # characters of a message that a report repeats
_ANSWER = re.compile(r"\s*(?:re|aw|sv|fwd?|fw)\s*:", re.IGNORECASE)


def submission_of_message(
    game: Game,
    *,
    id: str,
    sender: str,
    time: datetime | None,
    when: When,
    subject: str,
    text: str,
    line: int | None = None,
) -> Submission:
    """Reads a whole message. `sender` is an exact forum name, and `line` is where it starts in a file."""
    plain = without_invisible(unix_lines(text[:MAX_MESSAGE]))
    if not game.rules.venue.has_markup:  # a nick may look like some
        words = SortedWords(plain, "", is_guess=False)
    else:
        words = sorted_words(plain, lambda author: same_name(author) in moderator_names(game))
    seat, seat_problem = seat_when_sent(game, sender, when)
    too_long = f"it is over {MAX_MESSAGE} characters long" if len(text) > MAX_MESSAGE else None
    number = line or (int(id) if id.isdecimal() else 0)
    return Submission(
        id=id,
        sender=sender,
        seat=seat,
        time=time,
        when=when,
        subject="" if _ANSWER.match(subject) else " ".join(without_invisible(subject[:_SHOWN]).split()),
        text=words.own,
        quoted=words.quoted,
        quote_is_guess=words.is_guess,
        origin=Origin(number, _shortened(words.own or subject), "message", _label(game, sender, time, line)),
        problem=seat_problem or too_long or words.problem,
    )


def seat_when_sent(game: Game, sender: str, when: When) -> tuple[Seat | None, str | None]:
    """The seat that a message speaks for, and why it cannot simply count. A replacement undoes no earlier message."""
    if seat := game.state.seat_held_by(sender):
        return seat, None
    for event in takewhile(lambda event: not isinstance(event, Phase), reversed(game.events)):
        if isinstance(event, Replace) and event.time and same_name(event.player) == same_name(sender):
            seat, sent = game.state.seat_named(event.by), order(when, When.at(event.time))
            unsure = f"it may be from after {sender} was replaced. If it should stand, enter it as {seat.name}'s"
            if sent != "after":
                return seat, None if sent == "before" else unsure
    return None, f"{sender} is not playing"


def only_its_subject(submission: Submission) -> Submission:
    """The submission with its subject for its text, for a message whose text is about something else."""
    origin = replace(submission.origin, typed=submission.subject)
    return replace(submission, text=submission.subject, subject="", quoted="", origin=origin, may_be_title=True)


def _label(game: Game, sender: str, time: datetime | None, line: int | None) -> str:
    if line:
        return f"the message from {sender} at line {line}"
    return f"the message from {sender}" + (f" of {show_time(time, game.rules.zone)}" if time else "")


def _shortened(text: str) -> str:
    line = " / ".join(text.split("\n"))
    return line if len(line) <= _SHOWN else f"{line[:_SHOWN]}..."
