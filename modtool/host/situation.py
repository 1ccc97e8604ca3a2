"""All that the host knows at one look, and the kinds of thing that it can decide."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from modtool.app.inbox import KeptMessage, kept_messages, period_of
from modtool.app.loader import Loaded, Scope, load
from modtool.app.open_game import OpenGame
from modtool.app.outbox import Delivery, Outgoing, Receipt, post, receipts, unsent
from modtool.app.plans import Plan, sending
from modtool.app.replies import answer_to, reply_to
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.game.timeline import days_of, latest_start, thread_of

_CHATTER = re.compile(r"howl/|[^/]+/(?:count|reminder|done)/")  # the keys of posts that the game could do without


@dataclass(frozen=True)
class HostMove:
    """One thing to do. Its messages and ticks are stored first, and doing that twice does no harm."""

    what: str  # for the log
    plan: Plan
    keeps: tuple[KeptMessage, ...] = ()
    ticks: tuple[tuple[str, Delivery], ...] = ()
    is_final: bool = False  # it cannot be taken back, so the thread and the inbox are first read again in full

    def adding(self, *outgoing: Outgoing) -> "HostMove":
        return replace(self, plan=replace(self.plan, outgoing=(*self.plan.outgoing, *outgoing)))


@dataclass(frozen=True)
class Option:
    label: str
    move: Callable[[], HostMove]


@dataclass(frozen=True)
class Question:
    """The game goes no further until the moderator answers, or the question goes away."""

    about: str  # the same for as long as the same options mean the same
    summary: str  # it gives away no secret
    details: Callable[[], str]
    options: tuple[Option, ...] = ()
    is_hold: bool = True  # false where the moderator is only asked to approve
    fallback: Option | None = None  # what is done in a game that has nobody to ask
    link: str | None = None  # of the post that it is about

    @property
    def key(self) -> str:
        return f"question/{digest(self.about, *(option.label for option in self.options))}"


@dataclass(frozen=True)
class Waiting:
    what: str
    until: datetime | None = None


Turning = HostMove | Question | Waiting  # what the game needs next


@dataclass(frozen=True)
class Situation:
    """The ledger, the posts, the kept PMs, the receipts and the time. Reading it changes nothing."""

    opened: OpenGame
    name: str  # of the account that the host acts as
    auto: bool
    thorough: bool = False  # a vote that is over has been read again past any cache

    @property
    def game(self) -> Game:
        return self.opened.game

    @cached_property
    def now(self) -> datetime:
        return self.opened.now()

    @cached_property
    def receipts(self) -> list[Receipt]:
        return receipts(self.opened.records)

    @cached_property
    def unsent(self) -> list[Receipt]:
        return unsent(self.opened)

    @cached_property
    def made(self) -> dict[str, Receipt]:
        """By key, without those that were taken back."""
        return {receipt.key: receipt for receipt in self.receipts if not receipt.void}

    @cached_property
    def _kept(self) -> list[KeptMessage]:
        return kept_messages(self.opened)

    @cached_property
    def messages(self) -> list[KeptMessage]:
        """This phase's."""
        return [message for message in self._kept if message.period == self.period]

    @cached_property
    def from_moderators(self) -> list[KeptMessage]:
        """Of every phase, so that none is lost as one ends."""
        return [message for message in self._kept if self.game.is_moderator(message.sender)]

    @property
    def begun(self) -> datetime | None:
        """When this phase or round began."""
        start = latest_start(self.game)
        return start.time if start else None

    @property
    def hold_key(self) -> str:
        return f"{self.period}/hold/{len(self.game.state.living)}"

    @property
    def vote_over(self) -> str:
        """How the key of a post that announces the end of today's vote begins."""
        return f"{self.period}/vote-over/{len(self.game.state.living)}/"

    @property
    def inbox_room(self) -> int | None:
        return self.opened.account.inbox_room() if self.opened.account else None

    @cached_property
    def period(self) -> str:
        return period_of(self.game)

    @cached_property
    def loaded(self) -> Loaded:
        """Earlier days tell how long a player has been silent, but not at the price of more threads to read."""
        in_one_thread = len({thread_of(self.game, day) for day in days_of(self.game)}) == 1
        return load(self.opened, Scope(every_day=in_one_thread, recheck=self.thorough))

    @property
    def is_overdue(self) -> bool:
        deadline = self.game.state.deadline
        return deadline is not None and self.now > deadline

    @property
    def moderators(self) -> list[str]:
        """Whom the host asks. A moderator who shares its account gets PMs from themselves."""
        return [name for name in self.game.moderators if same_name(name) != same_name(self.name)] or [self.name]

    @property
    def requests(self) -> str:
        """What any player can write to the host, in a sentence or two."""
        rules, more = self.game.rules, []
        more += ['"done" once you are ready for a phase to end'] if rules.confirmations != "off" else []
        more += ['"surrender" to give up'] if rules.surrender != "off" else []
        more += ['"howl" and a message if you are a wolf'] if rules.howls else []
        asking = 'You can ask me for your "role", who is "alive", or the "count".'
        if rules.voting == "private" or not rules.public_votes:
            asking = 'You can ask me for your "role", or who is "alive".'
        return f"{asking} In a PM of its own, write {'; '.join(more)}." if more else asking

    @property
    def may_chatter(self) -> bool:
        """Whether there is room under the cap for a post that the game could do without."""
        since = (self.now - timedelta(hours=1)).timestamp()
        recent = [receipt for receipt in self.receipts if receipt.made > since and _CHATTER.match(receipt.key)]
        return len(recent) < self.game.rules.posts_per_hour

    def is_answered(self, message: KeptMessage) -> bool:
        """Even where the answer's step was taken back: a PM is acted on once."""
        return f"answer/{message.number}" in self._keys

    @cached_property
    def _keys(self) -> set[str]:
        return {receipt.key for receipt in self.receipts}

    def answer(self, message: KeptMessage, text: str) -> Outgoing:
        return answer_to(self.opened, message, text)

    def to_moderators(self, key: str, subject: str, text: str, link: str | None = None) -> list[Outgoing]:
        keys = [key, *(f"{key}/{place}" for place in range(2, len(self.moderators) + 1))]
        return [
            reply_to(self.opened, key, name, subject, text, link)
            for key, name in zip(keys, self.moderators, strict=True)
        ]

    def notice(self, key: str, kind: str, **view: Any) -> Outgoing:
        """One of the host's own short posts."""
        return post(key, self.opened.renderer().render("host", kind=kind, **view), self.game)

    def sending(self, what: str, outgoing: Sequence[Outgoing] = (), **more: Any) -> HostMove:
        return HostMove(what, sending(self.opened, outgoing), **more)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:12]


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def own_words(message: KeptMessage) -> list[str]:
    """The lines of a PM that are not quoted."""
    return [line.strip() for line in message.text.split("\n") if line.strip() and not line.startswith(">")]
