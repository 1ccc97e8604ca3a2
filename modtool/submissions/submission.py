"""One private message to the moderator, whichever way it came: who sent it, and whether it was in time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from modtool.errors import ModtoolError
from modtool.game.events.phases import Phase
from modtool.game.model import Game
from modtool.game.state import Seat, same_name
from modtool.order import ANY_TIME, Order, When, order
from modtool.phrasebook import Phrase
from modtool.submissions.clauses import HiddenNames
from modtool.votes.name_rules import Fit
from modtool.votes.names import Match, match_in, match_name


@dataclass(frozen=True)
class Origin:
    """Where the moderator can find a submission, such as "line 3"."""

    number: int
    typed: str  # all that stands there
    unit: str = "line"
    label: str = ""  # what to call it, where its number would not help to find it
    is_quoted: bool = False  # the label holds what was typed

    def __str__(self) -> str:
        return self.label or f"{self.unit} {self.number}"

    @property
    def title(self) -> str:
        return str(self)[:1].upper() + str(self)[1:]


@dataclass(frozen=True, kw_only=True)
class Submission:
    id: str  # the same each time that its source is read
    sender: str
    time: datetime | None  # as its source shows it
    text: str
    origin: Origin
    when: When = ANY_TIME  # all that is known of when it was made
    is_zone_known: bool = True
    entered: When | None = None  # when the moderator typed or pasted it
    ruled: Order | None = None  # the moderator's word on whether it came before the deadline
    subject: str = ""  # a message's subject, if the sender wrote it
    may_be_title: bool = False  # `text` is a message's subject
    quoted: str = ""  # what a message quotes; `text` has only the sender's own words
    quote_is_guess: bool = False  # the quote's end was not marked, so `quoted` may hold own words
    is_shared: bool = False  # the sender's partners have seen it, in a chat or as a PM
    from_outsider: bool = False  # a message from someone who is clearly no player
    is_unproven: bool = False  # an e-mail that only seems to be its sender's
    is_mere_talk: bool = False  # an e-mail that names nobody and is no pass
    question: Phrase | None = None  # for the moderator, whatever becomes of the submission
    file: str | None = None  # the name of the file that held it
    caution: Phrase | None = None  # a note for the moderator about its source
    names_phase: bool = False  # its source says that it is for this day or night
    names_round: bool = False  # its source holds nothing from an earlier round of One Night
    problem: str | None = None  # why it cannot count, whatever it says
    seat: Seat | None = None  # this and the next two are filled in by `identified`
    is_misnamed: bool = False  # it looks like a player's line, but it is not clear whose
    by_moderator: bool = False

    @property
    def is_message(self) -> bool:
        """Whether it is a player's whole message, and not a line that the moderator typed."""
        return self.origin.unit == "message"

    def against_deadline(self, game: Game) -> Order:
        """Whether it came before the deadline. A typed line with no time did, and a typed time is believed."""
        deadline = game.state.deadline
        if deadline is None or self.time is None:
            return "before"
        when = self.when if self.is_message else When.shown(self.time, to_the_minute=False)
        return self.ruled or order(when, deadline)

    def looks_late(self, game: Game) -> bool:
        """Whether the time that it shows is after the deadline."""
        return bool(self.time and game.state.deadline and order(When.at(self.time), game.state.deadline) == "after")

    def is_late(self, game: Game) -> bool:
        """Whether it came after the deadline. Where that is not known it is as it looks, until the moderator says."""
        known = self.against_deadline(game)
        return known == "after" or (known == "unknown" and self.looks_late(game))

    def is_early(self, game: Game) -> bool:
        """Whether it is a message from before this phase began, which may have been meant for the last."""
        began = next((event.time for event in reversed(game.events) if isinstance(event, Phase)), None)
        return self.is_message and began is not None and order(self.when, When.at(began)) == "before"


def identified(submission: Submission, game: Game) -> Submission:
    """The submission with its sender's seat, or with the reason why there is none. Nicknames are accepted."""
    sender = submission.sender
    if same_name(sender) in moderator_names(game):
        return replace(submission, by_moderator=True)
    if same_name(sender) not in game.state.known_names:
        sender = re.sub(r" \(.*\)$", "", sender)  # "Ann (cop)"
    try:
        seat = sure_seat(sender, game)
    except ModtoolError as doubt:
        is_near = bool(match_in(game, sender).candidates)
        is_misnamed = bool(submission.text) and (is_near or names_a_player(submission.text, game))
        return replace(submission, problem=str(doubt), is_misnamed=is_misnamed)
    if seat.replaced and not match_name(sender, [replace(seat, replaced=())]).sure:
        problem = f"{sender} was replaced by {seat.name}. If it should stand, put it under that name"
        return replace(submission, problem=problem, is_misnamed=bool(submission.text))
    return replace(submission, seat=seat)


def names_a_player(text: str, game: Game, besides: Seat | None = None) -> bool:
    names = HiddenNames(game, None)
    return bool(names.players_in(names.hide(text)) - {besides and besides.key})


def moderator_names(game: Game) -> set[str]:
    return {*map(same_name, game.moderators), "mod", "moderator"} - game.state.known_names


def moderator_line(game: Game, ruling: str) -> str:
    """The line of an actions file that makes this ruling. A player may be called Mod."""
    names = moderator_names(game)
    return f"{'mod' if 'mod' in names else min(names)}: {ruling}"


def sure_seat(typed: str, game: Game) -> Seat:
    """The seat that a name fits, as in votes. Raises ModtoolError where a count would only flag a doubt."""
    if not typed.strip():
        raise ModtoolError("a name is missing")
    match = match_in(game, typed)
    if match.seat and match.sure:
        if stray := _stray_word(typed, match):
            raise ModtoolError(f'"{stray}" is no part of the name {match.seat.name}')
        return match.seat
    if match.seat:
        raise ModtoolError(f'"{typed}" may be {match.seat.name}, but that is a guess: write the name out')
    raise ModtoolError(match.reason + (": write the name out" if match.candidates else ""))


def seat_if_sure(typed: str, game: Game) -> Seat | None:
    try:
        return sure_seat(typed, game)
    except ModtoolError:
        return None


def _stray_word(typed: str, match: Match) -> str | None:
    """A short word or a question mark beside a name, which loose matching could take for a slip."""
    words = typed.split()
    if match.fit == Fit.EXACT:
        return None
    if "?" in typed and not any("?" in name for name in match.candidates[0].all_names):
        return "?"
    is_loose = match.fit == Fit.LIKELY and len(words) > 1
    return next((word for word in words if is_loose and not match_name(word, match.candidates).seat), None)


def oldest_first(submissions: Iterable[Submission]) -> list[Submission]:
    """Sorts one source's submissions. One without a time comes after all that stand before it."""
    moments = {}
    latest = float("-inf")
    for submission in submissions:
        moments[submission] = submission.time.timestamp() if submission.time else latest
        latest = max(latest, moments[submission])
    return sorted(moments, key=moments.__getitem__)
