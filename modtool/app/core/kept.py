"""The record of the PMs and typed lines that are kept beside the game file, and the phase that each belongs to."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from modtool.app.core.migration import message_up_to_date
from modtool.app.core.open_game import OpenGame
from modtool.game.events.night import Round
from modtool.game.model import Game
from modtool.order import When, order

# What the host has made of a PM. It is kept with the PM, so that none is acted on again if the outbox is lost.
Outcome = Literal["open", "answered", "passed on", "awaits approval", "the host's own"]

# What a player's words to their team are. A "lookalike" does not count, though its author may think so.
SaidAs = Literal["order", "lookalike", "question", "talk"]

MAX_MESSAGES_EACH = 200  # from one player in one phase, by PM or in one chat
UNOPENED = "unopened/"  # before the id of a PM that was left so
_MESSAGES = "messages"


@dataclass(frozen=True, kw_only=True)
class KeptMessage:
    """A PM, or lines that the moderator typed in place of an actions file. Times are seconds since 1970."""

    number: int = 0  # by which the moderator knows it
    id: str  # the forum's
    period: str
    sender: str
    subject: str = ""
    text: str
    time: float
    time_slack: float = 0
    is_typed: bool = False
    is_set_aside: bool = False  # it is no action and no ballot
    is_stale: bool = False  # a moderator's, from a phase that was over before any host looked
    is_request: bool = False  # its text asks the host for something, so only its subject can be an action or a ballot
    withdrawn: Sequence[str] = ()  # the ids of those typed lines, or pasted messages, that no longer count
    problem: str | None = None  # why it cannot simply be read
    changed_to: str | None = None  # its text after an edit; empty once it is withdrawn
    outcome: Outcome | None = None  # None for typed lines, and where only the outbox knows
    answers: str | None = None  # for a moderator's choice, what the question was about; its key if it was closed
    place: float | None = None  # among the others' numbers, if it is older than a PM that was kept before it
    said_as: SaidAs | None = None  # for a post in a chat, or a PM to a team. `text` has only the words in question.
    chat: str = ""  # the thread that it was posted in
    team: str = ""  # whose members all see the answer. A mason or a neighbor is answered alone.
    is_edited: bool = False  # so its place in its chat says nothing of when its words were written
    links: Mapping[str, str] = field(default_factory=dict, hash=False)  # each address that its text hides, by its words
    # An e-mail's
    is_unproven: bool = False  # it has nobody's code, so its `sender` is a name that nobody in the game has
    claims: str = ""  # whose it seems to be
    is_automatic: bool = False
    # A moderator's
    means: str | None = None  # the order that it stands for, where that is not its own text
    is_approved: bool = False  # it approves an order that they have been shown
    nearest: str | None = None  # the order that was suggested, since it was not understood

    @property
    def sent(self) -> datetime:
        return datetime.fromtimestamp(self.time, UTC)

    @property
    def is_unopened(self) -> bool:
        """Whether it is an outsider's, of which only the sender and the time are kept."""
        return self.id.startswith(UNOPENED)

    @property
    def chat_post(self) -> int:
        """For words in a chat, the id of their post. A forum's ids rise."""
        return int(re.sub(r"\D", "", self.id.split("/")[1]) or 0) if self.chat else 0

    @property
    def when(self) -> When:
        return When.at(self.sent, timedelta(seconds=self.time_slack))

    @property
    def typed_lines(self) -> list[str]:
        """Its lines that are not quoted."""
        return [line.strip() for line in self.text.split("\n") if line.strip() and not line.startswith(">")]

    @property
    def own_lines(self) -> list[str]:
        """The same, or those that it stands for."""
        return self.typed_lines if self.means is None else self.means.split("\n")

    def with_addresses(self, words: str) -> str:
        """Some of its text, with each link's address in full."""
        for shown, address in self.links.items():
            is_an_address = re.match(r"https?://|www\.|\w+\.php\?", shown)
            words = words.replace(shown, address if is_an_address else f"{shown} {address}", 1)
        return words

    def rest(self, text: str, period: str) -> "KeptMessage":
        """More of it, as a PM of its own that is dealt with next."""
        rest = KeptMessage(id=f"{self.id}/rest", period=period, sender=self.sender, text=text, time=self.time)
        return replace(rest, subject=self.subject, time_slack=self.time_slack, links=self.links, outcome="open")


def period_of(game: Game) -> str:
    """The phase, or One Night's round, that a PM sent now belongs to."""
    rounds = len(game.events_of(Round)) if game.state.phase == "night" else 0
    return f"{game.state.phase}-{game.state.number}" + (f"-round-{rounds + 1}" if rounds else "")


def takes_submissions(game: Game) -> bool:
    """Whether night actions or private votes can be sent now."""
    takes_ballots = game.state.phase == "day" and game.rules.voting == "private" and not game.state.ended
    return game.state.takes_night_actions or takes_ballots


def is_after_the_deadline(game: Game, seconds: float) -> bool:
    deadline = game.state.deadline
    return deadline is not None and order(When.at(datetime.fromtimestamp(seconds, UTC)), deadline) == "after"


def kept_messages(opened: OpenGame) -> list[KeptMessage]:
    return [
        one if one.outcome or one.is_typed else message_up_to_date(one, opened.game, period_of(opened.game))
        for one in opened.records.read(_MESSAGES, KeptMessage)
    ]


def keep(opened: OpenGame, messages: Sequence[KeptMessage]) -> None:
    """Number and store those that are new, oldest first. One that has a number replaces its earlier record."""
    with opened.records.locked():
        known = {message.id: message for message in kept_messages(opened)}
        for message in messages:
            if message.is_typed and not message.id:  # under the lock, or two entries saved at once would share one
                message = replace(message, id=f"typed-{len(known) + 1}")
            if message.number or message.id not in known:
                known[message.id] = replace(message, number=message.number or len(known) + 1)
        opened.records.write(_MESSAGES, known.values())


def keep_typed(opened: OpenGame, lines: str) -> None:
    """Keeps the moderator's lines, as in an actions file: rulings, or actions on a player's behalf."""
    now, period = opened.now().timestamp(), period_of(opened.game)
    keep(opened, [KeptMessage(id="", period=period, sender="", text=lines, time=now, is_typed=True)])


def settle(opened: OpenGame, settled: Sequence[KeptMessage]) -> None:
    """Store what has become of these PMs, and leave all else about them as it is stored now."""
    new = {message.id: message for message in settled}
    with opened.records.locked():
        known = [
            replace(one, outcome=new[one.id].outcome, answers=new[one.id].answers) if one.id in new else one
            for one in kept_messages(opened)
        ]
        opened.records.write(_MESSAGES, known)
