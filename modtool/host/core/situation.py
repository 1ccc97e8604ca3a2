"""All that the host knows at one look, and the kinds of thing that it can decide."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from modtool.app.core.kept import KeptMessage, Outcome, kept_messages, period_of
from modtool.app.core.loader import Loaded, Scope, load
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, post, receipts, unsent
from modtool.app.core.outgoing import Kind, Outgoing, digest
from modtool.app.plans import Plan, sending
from modtool.app.texts.replies import answer_to, reply_to
from modtool.game.ledger import headings_in
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.game.timeline import days_of, latest_start, thread_of

_BY_PM = re.compile(r"(?m) \(PM (\S+)\)$")  # ends the heading of a step that a PM asked for


@dataclass(frozen=True)
class HostMove:
    """One thing to do. Its messages, ticks and job come first, and doing that twice does no harm."""

    what: str  # for the log
    plan: Plan
    messages_to_store: tuple[KeptMessage, ...] = ()
    receipt_updates: tuple[tuple[str, bool], ...] = ()  # each text's key, and whether it has arrived or is to go again
    job: Callable[[OpenGame], object] | None = None  # that changes the records, and has no plan
    settles: tuple[KeptMessage, ...] = ()  # the PMs that it deals with, each with its outcome
    instead: "Option | None" = None  # what the moderator may choose if they have taken this step back before
    is_final: bool = False  # it cannot be taken back, so the thread and the inbox are first read again in full

    def adding(self, *outgoing: Outgoing) -> "HostMove":
        return replace(self, plan=replace(self.plan, outgoing=(*self.plan.outgoing, *outgoing)))

    def for_message(self, message: KeptMessage, outcome: Outcome = "answered") -> "HostMove":
        """The step names the PM, so the game file alone shows that it has been carried out."""
        plan = replace(self.plan, summary=f"{self.plan.summary} (PM {message.id})") if self.plan.events else self.plan
        settles = {one.id: one for one in (message, *self.settles)}
        settles[message.id] = replace(settles[message.id], outcome=outcome)
        return replace(self, plan=plan, settles=tuple(settles.values()))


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
    is_aside: bool = False  # counts and reminders go on meanwhile, so that players cannot tell that it is open
    fallback: Option | None = None  # what is done in a game that has nobody to ask
    link: str | None = None  # of the post that it is about
    times_answered: int = 0  # one that is still there after an answer, or is back, is asked anew
    earlier_keys: tuple[str, ...] = ()  # under which it was asked before another took its place

    @property
    def key(self) -> str:
        again = [self.times_answered, *self.earlier_keys] if self.times_answered or self.earlier_keys else []
        return f"question/{digest(self.about, *(option.label for option in self.options), *again)}"


@dataclass(frozen=True)
class Waiting:
    what: str
    until: datetime | None = None


NextAction = HostMove | Question | Waiting  # what the game needs next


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
    def receipts_by_key(self) -> dict[str, Receipt]:
        """By key, without those that were taken back."""
        return {receipt.key: receipt for receipt in self.receipts if not receipt.void}

    @cached_property
    def kept(self) -> list[KeptMessage]:
        return kept_messages(self.opened)

    @cached_property
    def messages(self) -> list[KeptMessage]:
        """This phase's."""
        return [message for message in self.kept if message.period == self.period]

    @cached_property
    def open_mail(self) -> list[KeptMessage]:
        """The PMs of every phase that have yet to be dealt with."""
        return [one for one in self.kept if self._is_unsettled(one) and not self.shown_outcome(one)]

    @cached_property
    def settled_elsewhere(self) -> tuple[KeptMessage, ...]:
        """PMs that lack the outcome that the outbox or the game file shows, as after a crash."""
        shown = ((one, self.shown_outcome(one)) for one in self.kept if self._is_unsettled(one))
        return tuple(replace(one, outcome=outcome) for one, outcome in shown if outcome)

    def _is_unsettled(self, message: KeptMessage) -> bool:
        """A player's that format 1 kept in an earlier phase is left alone."""
        is_current = message.period == self.period or self.game.is_moderator(message.sender)
        return not message.is_typed and (message.outcome == "open" or (message.outcome is None and is_current))

    def shown_outcome(self, message: KeptMessage) -> Outcome | None:
        """Even where its step was taken back: a PM is acted on once."""
        if f"answer/{message.number}" in self.keys or message.id in self._pms_in_steps:
            return "answered"
        return "passed on" if str(message.number) in self._passed_on else None

    @cached_property
    def _pms_in_steps(self) -> set[str]:
        return set(_BY_PM.findall("\n".join(headings_in(self.opened.ledger.content.text))))

    @cached_property
    def _passed_on(self) -> set[str]:
        return {number for one in self.receipts if one.kind is Kind.PMS_PASSED_ON for number in one.about[0].split("+")}

    def times_answered(self, about: str) -> int:
        """How often the moderator has chosen at a question about this."""
        wanted = digest(about)
        return sum(message.answers == wanted for message in self.kept)

    def made_within(self, length: timedelta, kind: Kind | None = None) -> list[Receipt]:
        since = (self.now - length).timestamp()
        return [one for one in self.receipts if one.made > since and kind in (None, one.kind)]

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
    def final_counts(self) -> list[Receipt]:
        """The posts that announce the end of today's vote."""
        today = (str(self.game.state.number), str(len(self.game.state.living)))
        counts = [one for one in self.receipts_by_key.values() if one.kind is Kind.FINAL_COUNT and one.about == today]
        return counts if self.game.state.phase == "day" else []

    @property
    def inbox_room(self) -> int | None:
        return self.opened.venue.inbox_room() if self.opened.venue else None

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
        return sum(one.is_chatter for one in self.made_within(timedelta(hours=1))) < self.game.rules.posts_per_hour

    @cached_property
    def keys(self) -> set[str]:
        """With those of the texts that were taken back."""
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


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
