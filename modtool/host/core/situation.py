"""All that the host knows at one look, and the kinds of thing that it can decide."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from typing import Any, Literal

from modtool.app.core.kept import KeptMessage, Outcome, kept_messages, period_of
from modtool.app.core.loader import Loaded, Scope, load
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt, post, receipts, unsent
from modtool.app.core.outgoing import Kind, Outgoing, digest
from modtool.app.mail.inbox import scarce_room
from modtool.app.mail.mailbox import has_an_address
from modtool.app.mail.untried import refuses_pms_to_itself
from modtool.app.plans import Plan, sending
from modtool.app.texts.replies import answer_to, reply_to
from modtool.game.ledger import headings_in
from modtool.game.model import Game
from modtool.game.state import same_name
from modtool.game.timeline import days_of, latest_start, thread_of
from modtool.host.core.keys import Key
from modtool.render.dialects import without_markup
from modtool.render.templates import Renderer

_BY_PM = re.compile(r"(?m) \(PM (\S+)\)$")  # ends the heading of a step that a PM asked for


def without_its_pm(summary: str) -> str:
    """A step's summary for a moderator, who never sees the forum's id of a PM."""
    return _BY_PM.sub("", summary)


@dataclass(frozen=True)
class HostMove:
    """One thing to do. Its messages, receipts and job come before its plan, and repeating those does no harm."""

    what: str  # for the log
    plan: Plan
    messages_to_store: tuple[KeptMessage, ...] = ()
    receipt_updates: tuple[tuple[str, bool], ...] = ()  # each text's key, and whether it has arrived or is to go again
    job: Callable[[OpenGame], object] | None = None  # that changes the records, and has no plan
    notes_down: Callable[[OpenGame], object] | None = None  # a job that leaves the game as it is
    settles: tuple[KeptMessage, ...] = ()  # the PMs that it deals with, each with its outcome
    instead: "Option | None" = None  # what the moderator may choose if they have taken this step back before
    is_final: bool = False  # it cannot be taken back, so the thread and the inbox are first read again in full

    def adding(self, *outgoing: Outgoing) -> "HostMove":
        return replace(self, plan=replace(self.plan, outgoing=(*self.plan.outgoing, *outgoing)))

    def for_message(self, message: KeptMessage, outcome: Outcome = "answered") -> "HostMove":
        """The same move, which settles that PM. Its step names the PM, so that the game file alone shows this."""
        plan = replace(self.plan, summary=f"{self.plan.summary} (PM {message.id})") if self.plan.events else self.plan
        settles = {one.id: one for one in (message, *self.settles)}
        settles[message.id] = replace(settles[message.id], outcome=outcome)
        return replace(self, plan=plan, settles=tuple(settles.values()))


def final_move(plan: Plan, what: str | None = None) -> HostMove:
    """A move that records a step which cannot be taken back."""
    return HostMove(what or plan.summary, plan, is_final=True)


@dataclass(frozen=True)
class Option:
    label: str
    move: Callable[[], HostMove]
    leads_to: str = ""  # a sentence


@dataclass(frozen=True)
class Question:
    """What the moderator is asked. The game goes no further until they answer, or the question goes away."""

    about: str  # the same for as long as the same options mean the same
    summary: str  # it gives away no secret
    details: Callable[[], str]
    options: tuple[Option, ...] = ()
    is_hold: bool = True  # false where the moderator is only asked to approve
    is_aside: bool = False  # counts and reminders go on meanwhile, so that players cannot tell that it is open
    is_preview: bool = False  # of a moderator's order: "approve" takes its first option
    is_ready: bool = False  # its first option takes a step that it shows, and so does "approve"
    gives_way_to: Literal["any order", "one that decides", "none"] = "one that decides"  # whose preview comes first
    fallback: Option | None = None  # what is done in a game that has nobody to ask
    times_answered: int = 0  # one that is still there after an answer, or is back, is asked anew
    earlier_keys: tuple[str, ...] = ()  # under which it was asked before another took its place

    @property
    def can_be_approved(self) -> bool:
        return self.is_preview or self.is_ready

    @property
    def key(self) -> str:
        again = [self.times_answered, *self.earlier_keys] if self.times_answered or self.earlier_keys else []
        return f"question/{digest(self.about, *(option.label + option.leads_to for option in self.options), *again)}"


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
        """The receipts of the texts that have not been taken back."""
        return {receipt.key: receipt for receipt in self.receipts if not receipt.void}

    def standing(self, kind: Kind) -> list[Receipt]:
        """The texts of that kind that have not been taken back."""
        return [one for one in self.receipts_by_key.values() if one.kind is kind]

    @cached_property
    def kept(self) -> list[KeptMessage]:
        return [one for one in kept_messages(self.opened) if one.outcome != "the host's own"]

    @cached_property
    def messages(self) -> list[KeptMessage]:
        """The PMs and typed lines of this phase."""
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
        return not message.is_typed and message.outcome in (None, "open")

    def shown_outcome(self, message: KeptMessage) -> Outcome | None:
        """What the outbox or the game file shows was done with a PM, even if that was taken back since."""
        return "answered" if message.id in self._pms_in_steps else self._outcomes.get(str(message.number))

    @cached_property
    def _pms_in_steps(self) -> set[str]:
        return set(_BY_PM.findall("\n".join(headings_in(self.opened.ledger.content.text))))

    @cached_property
    def _outcomes(self) -> dict[str, Outcome]:
        passed_on: dict[str, Outcome] = dict.fromkeys(self.dealt_with(Kind.PMS_PASSED_ON), "passed on")
        return passed_on | dict.fromkeys(self.dealt_with(Kind.ANSWER), "answered")

    def dealt_with(self, kind: Kind) -> set[str]:
        """The ids of the PMs or requests that texts of that kind have answered or passed on."""
        return {id for one in self.receipts if one.kind is kind for id in one.holds}

    def lately_passed_on(self, kind: Kind, authors: Mapping[str, str]) -> Counter[str]:
        """How many forwards of the last hour held each author's words. `authors` is by the id of a PM or request."""
        forwards = {tuple(one.holds) for one in self.made_lately(kind)}
        return Counter(author for ids in forwards for author in {authors.get(id, "") for id in ids})

    def times_answered(self, about: str) -> int:
        """How often the moderator has chosen at a question about this."""
        wanted = digest(about)
        return sum(message.answers == wanted for message in self.kept)

    def made_lately(self, kind: Kind | None = None) -> list[Receipt]:
        """The texts that were made within the last hour."""
        since = (self.now - timedelta(hours=1)).timestamp()
        return [one for one in self.receipts if one.made > since and kind in (None, one.kind)]

    @property
    def begun(self) -> datetime | None:
        """When this phase or round began."""
        start = latest_start(self.game)
        return start.time if start else None

    @property
    def hold_key(self) -> str:
        return self.key(Key.HOLD)

    @property
    def final_counts(self) -> list[Receipt]:
        """The posts that announce the end of today's vote."""
        today = (str(self.game.state.number), str(len(self.game.state.living)))
        return [one for one in self.standing(Kind.FINAL_COUNT) if one.about == today and self.game.state.phase == "day"]

    @cached_property
    def period(self) -> str:
        return period_of(self.game)

    @cached_property
    def loaded(self) -> Loaded:
        """Today's posts and count, and those of earlier days if they are in the same thread: they show silence."""
        in_one_thread = len({thread_of(self.game, day) for day in days_of(self.game)}) == 1
        return load(self.opened, Scope(every_day=in_one_thread, recheck=self.thorough))

    @property
    def is_overdue(self) -> bool:
        deadline = self.game.state.deadline
        return deadline is not None and self.now > deadline

    @property
    def moderators(self) -> list[str]:
        """Whom the host writes to. The one who shares its account comes last, and gets PMs from themselves."""
        others = [name for name in self.game.moderators if same_name(name) != same_name(self.name)]
        others = [name for name in others if not self.opened.by_email or has_an_address(self.opened, name)]
        is_left_out = self.game.rules.bot_account or scarce_room(self.opened) is not None  # the players need that room
        return others if others and (is_left_out or refuses_pms_to_itself(self.receipts)) else [*others, self.name]

    @property
    def requests(self) -> str:
        """The sentences that say what any player can write to the host."""
        rules = self.game.rules
        is_offered = {
            "you-can-ask" if self.has_public_count else "you-can-ask-with-no-count": True,
            "how-to-be-done": rules.confirmations != "off",
            "how-to-surrender": rules.surrender != "off",
            "how-to-howl": rules.howls,
        }
        return self.words(*(kind for kind in is_offered if is_offered[kind]))

    @property
    def has_public_count(self) -> bool:
        return self.game.rules.public_votes and self.game.rules.voting != "private"

    @property
    def may_chatter(self) -> bool:
        """Whether there is room under the cap for a post that the game could do without."""
        lately = sum(one.is_chatter for one in self.made_lately())
        return self.opened.can_post and lately < self.game.rules.posts_per_hour

    @cached_property
    def keys(self) -> set[str]:
        """The keys of all texts, also of those that were taken back."""
        return {receipt.key for receipt in self.receipts}

    def key(self, key: Key, *about: object) -> str:
        return key.value.format(*about, period=self.period, living=len(self.game.state.living))

    @cached_property
    def _plain(self) -> Renderer:
        return self.opened.pm_renderer("text")

    def words(self, *kinds: str, **view: Any) -> str:
        """These sentences of host-pm.j2, one after another, as plain text."""
        return " ".join(self._plain.render("host-pm", kind=kind, **view).strip() for kind in kinds)

    def to_player(self, key: str, player: str, kind: str, /, **view: Any) -> Outgoing:
        """A PM that answers no PM, and so has a subject of its own."""
        subject = self._plain.render("host-pm-subject", kind=kind, **view).strip()
        return reply_to(self.opened, key, player, subject, self.words(kind, **view))

    def answer(self, message: KeptMessage, text: str, asked_for: str | None = None) -> Outgoing:
        return answer_to(self.opened, message, text, asked_for)

    def to_moderators(self, key: str, subject: str, text: str, *, has_links: bool = False) -> list[Outgoing]:
        keys = [key, *(f"{key}/{place}" for place in range(2, len(self.moderators) + 1))]
        return [
            reply_to(self.opened, key, name, subject, text, has_links=has_links)
            for key, name in zip(keys, self.moderators, strict=True)
        ]

    def as_shown(self, text: Outgoing) -> str:
        """A text in a preview for the moderator."""
        return f"{f'PM to {text.recipient}' if text.recipient else 'Post'}:\n{without_markup(text.body)}"

    def notice(self, key: str, kind: str, **view: Any) -> Outgoing:
        """One of the host's own short posts."""
        return post(key, self.opened.renderer().render("host", kind=kind, **view), self.game)

    def sending(self, what: str, outgoing: Sequence[Outgoing] = (), **more: Any) -> HostMove:
        return HostMove(what, sending(self.opened, outgoing), **more)

    def final(self, job: Callable[..., Plan], *arguments: Any, **named: Any) -> HostMove:
        """The move that does a job whose step cannot be taken back."""
        return final_move(job(self.opened, *arguments, **named))

    def answering(self, message: KeptMessage, text: str, asked_for: str | None = None) -> HostMove:
        return self.sending(f"an answer to {message.sender}", [self.answer(message, text, asked_for)])

    def posting_once(self, what: str, key: str, kind: str, **view: Any) -> Iterator[HostMove]:
        """The move that posts a notice, unless one with that key stands."""
        if key not in self.receipts_by_key:
            yield self.sending(what, [self.notice(key, kind, **view)])

    def telling_once(self, what: str, key: str, subject: str, text: str) -> Iterator[HostMove]:
        """The move that writes to the moderators, unless a PM with that key stands."""
        if key not in self.receipts_by_key:
            yield self.sending(what, self.to_moderators(key, subject, text))

    def option(self, label: str, what: str = "", **more: Any) -> Option:
        """An option that records no step. `what` says what was done, and `more` is the rest of its move."""
        return Option(label, partial(self.sending, what or f"I have taken your choice ({label})", **more))


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
