"""One whole private message -> a submission. It speaks for its sender alone, whatever names stand in it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

from modtool.files import unix_lines, without_invisible
from modtool.game.events.phases import Phase
from modtool.game.events.seats import Replace
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.markup import is_marked
from modtool.order import When, order
from modtool.submissions.submission import Origin, Submission, moderator_names
from modtool.times import show_time

MAX_MESSAGE = 60_000
_SHOWN = 200  # characters of a message that a report repeats
_ANSWER = re.compile(r"\s*(?:re|aw|sv|fwd?|fw)\s*:", re.IGNORECASE)
_QUOTE_TAG = re.compile(r"\[(/?)quote(?:[= ](?:\"[^\"\n]{0,80}\"|[^\]\n]){0,200}?)?\]", re.IGNORECASE)
_STRUCK_OUT = re.compile(r"\[(s|strike|del)\].{0,500}?\[/\1\]|~~.{1,500}?~~", re.IGNORECASE | re.DOTALL)
FORMATTING = re.compile(
    r"\[/?(?:b|i|u|colou?r|size|font|code|center|list|spoiler|highlight|\*)(?:=[^\]\n]{0,40})?\]"
    r"|</?(?:b|i|u|em|strong)>|\*\*|`",
    re.IGNORECASE,
)
# How phpBB, MyBB, XenForo and SMF head a quote on the page. Once copied, nothing shows where it ends.
_QUOTE_HEAD = re.compile(
    r"(?P<author>.{1,60}?) (?:wrote|said):(?: ?↑)?(?P<dated> ?\(?.{0,30}\d:\d\d.{0,12}$)?(?P<rest>.*)"
    r"|Quote from: (?P<quoted>.{1,60}?)(?: on .{0,40})?",
    re.IGNORECASE,
)
_TO_THE_PLAYER = re.compile(r"(?i:\b(?<!thank )(?<!see )(?<!hope )your?\b)|\b(?:PLAYER|NAME|TARGET)\b")
_BY_THE_PLAYER = re.compile(r"\b(?:i|my|me|actually|instead)\b", re.IGNORECASE)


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
    events = takewhile(lambda event: not isinstance(event, Phase), reversed(game.events))
    replaced = [(event, event.time) for event in events if isinstance(event, Replace) and event.time]
    if seat := game.state.seat_held_by(sender):
        took_over = next((time for event, time in replaced if same_name(event.by) == same_name(sender)), None)
        is_early = took_over is not None and order(when, When.at(took_over)) == "before"
        return seat, f"it is from before {sender} had the seat" if is_early else None
    for event, time in replaced:
        if same_name(event.player) == same_name(sender):
            seat, sent = game.state.seat_named(event.by), order(when, When.at(time))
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


@dataclass(frozen=True)
class SortedWords:
    own: str
    quoted: str
    is_guess: bool  # some of `quoted` may be the sender's own
    problem: str | None = None


def sorted_words(text: str, is_moderator: Callable[[str], bool]) -> SortedWords:
    untagged, tagged, is_closed = _split_at_tags(text)
    lines = [" ".join(line.split()) for line in FORMATTING.sub("", _STRUCK_OUT.sub("", untagged)).split("\n")]
    marked = [line.lstrip("> ") for line in lines if is_marked(line)]
    lines = ["" if is_marked(line) else line for line in lines]
    own, copied, is_clear = _split_at_head(lines, is_moderator)
    quoted = "\n".join([FORMATTING.sub("", tagged), *marked, *copied]).strip()
    problem = None if is_closed and is_clear else "it is not clear where its quote ends"
    return SortedWords("\n".join(filter(None, own)), quoted, bool(copied), problem)


def unmarked(line: str) -> str:
    """The line without its formatting and the tags of a quote."""
    return FORMATTING.sub("", _QUOTE_TAG.sub("", line))


def _split_at_tags(text: str) -> tuple[str, str, bool]:
    """What is outside [quote] tags, what is inside, and whether the tags pair up."""
    outside: list[str] = []
    inside: list[str] = []
    depth, end, is_paired = 0, 0, True
    for tag in _QUOTE_TAG.finditer(text):
        (inside if depth else outside).append(text[end : tag.start()])
        is_paired = is_paired and not (tag[1] and depth == 0)
        depth, end = max(0, depth + (-1 if tag[1] else 1)), tag.end()
    (inside if depth else outside).append(text[end:])
    return "\n".join(outside), "\n".join(inside), is_paired and depth == 0


def _split_at_head(lines: list[str], is_moderator: Callable[[str], bool]) -> tuple[list[str], list[str], bool]:
    """The sender's lines, those of a quote that was copied from the page, and whether that division is safe."""
    heads = [(index, head) for index, line in enumerate(lines) if (head := _QUOTE_HEAD.fullmatch(line))]
    if not heads:
        return lines, [], True
    start, head = heads[0]
    above, below = lines[:start], [(head["rest"] or "").strip(), *lines[start + 1 :]]
    while below and not below[0]:
        below.pop(0)
    if is_moderator(head["author"] or head["quoted"]):
        end = _end_of_moderators_words(below)
        return [*above, *below[end:]], below[:end], len(heads) == 1
    end = below.index("") if "" in below else 1
    # A player's quoted words look just like the sender's, so only the plainest layouts are trusted.
    rest = [line for line in below[end:] if line]
    is_plain = not rest if any(above) else "" not in "\n".join(below[end:]).strip().split("\n")
    return [*above, *rest], below[:end], len(heads) == 1 and is_plain and ("" in below or len(rest) <= 1)


def _end_of_moderators_words(lines: list[str]) -> int:
    """Where a quoted role PM ends: after the last line that speaks to its player."""
    spoken_to = [n for n, line in enumerate(lines) if _TO_THE_PLAYER.search(line) and not _BY_THE_PLAYER.search(line)]
    return max(spoken_to, default=0) + 1
