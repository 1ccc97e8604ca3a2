"""Every post and PM that the game has made, each with one receipt. `owed` keeps them in line with the game file."""

import hashlib
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from modtool.app.core.migration import receipt_up_to_date
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outgoing import Kind, Outgoing
from modtool.files import read_text
from modtool.game.events.phases import Phase
from modtool.game.ledger import headings_in, journal_steps
from modtool.game.model import Game
from modtool.game.records import Records
from modtool.game.state import same_name
from modtool.game.timeline import days_of
from modtool.render.marked import one_post
from modtool.venues import is_url

if TYPE_CHECKING:
    from modtool.render.messages import Message

Delivery = Literal["waiting", "sending", "sent", "sent by hand", "held by the forum", "failed"]

NOT_READ_BACK = "the forum took it"  # the problem of a text whose copy has yet to be looked for

ROLE_PMS, ROLE_PM = "pms", "pm"  # the folders for everyone's role PMs, and for one player's

_OUTBOX = "outbox"


class TextPart(NamedTuple):
    """A post or a PM as it leaves, once a text has been fitted to the venue's limits."""

    subject: str
    body: str
    rest: str  # what is still to go after it


@dataclass(frozen=True, kw_only=True)
class Receipt(Outgoing):
    """An outgoing text, and what has become of it. Times are seconds since 1970."""

    made: float
    state: Delivery = "waiting"
    links: Sequence[str] = ()  # to the forum's own copy of each part that has arrived
    parts: Sequence[Sequence[str]] = ()  # each TextPart that has left. None, if the text has left whole and as it is
    earlier_links: Sequence[str] = ()  # from before the moderator had it sent again
    account: str | None = None  # the forum's id of whoever it went to
    bounced_from: str | None = None  # the e-mail address from which it has come back
    tried: float | None = None  # when it was last marked as being sent
    given_up: float | None = None  # when the wait for the forum's reply to that try ended
    problem: str | None = None  # why it failed, or why it is not known whether it arrived
    offered: bool = False  # it was made for pasting, so it is the moderator's to send
    was_offered: bool = False  # it has been shown for pasting, so it may be on the forum already
    phase: int = 0  # how many days and nights had begun when it was made
    step: str | None = None  # the heading of the recorded step that it follows from
    folder: str | None = None  # the folder of PMs that shows it
    void: bool = False  # it has gone out, and no longer stands
    is_elsewhere: bool = False  # it is for a thread that is not the game's, such as that of the sign-ups
    is_repeat: bool = False  # the moderator has asked for it, though its facts have been told
    is_forced: bool = False  # the moderator has said that the forum does not have it
    needs_approval: bool = False  # the game file calls for it, and nobody has asked for it
    is_correction: bool = False  # it is owed only while an earlier text is wrong
    may_hold_a_story: bool = False  # somewhere in its body, and not kept apart
    preface: str = ""  # the start of its body, where that says that it replaces another

    # What it tells, as `Statement` has it, once `as_of` events were recorded.
    topic: str | None = None
    facts: str | None = None
    seat: str | None = None
    passages: Sequence[str] = ()  # the story written ahead that it tells, or that a text which it corrects has told
    as_of: int | None = None
    basis: str | None = None  # a digest of the game file that it was last checked against

    @property
    def has_left(self) -> bool:
        """True if any part may have reached the forum."""
        return self.state not in ("waiting", "failed") or bool(self.links)

    @property
    def has_arrived(self) -> bool:
        return self.state in ("sent", "sent by hand", "held by the forum")

    @property
    def as_sent(self) -> list[TextPart]:
        """What the venue has, or may have, of the text."""
        left = self.parts[: len(self.links) + (self.state == "sending")]
        return [TextPart(*one) for one in left] or [TextPart(self.subject, self.body.strip(), "")]

    @property
    def post_ids(self) -> set[str]:
        """The ids of the forum's copies of a post. Every forum's link to a post ends with its id."""
        return {found[0] for link in (*self.links, *self.earlier_links) if (found := re.search(r"\d+(?=/?$)", link))}

    @property
    def is_stuck(self) -> bool:
        """Only the moderator can say whether to send it again."""
        return self.state == "failed" or self.problem not in (None, NOT_READ_BACK)

    def is_the_same_text_as(self, other: "Receipt") -> bool:
        return (self.key, self.made, self.body, self.thread) == (other.key, other.made, other.body, other.thread)

    def leaving(self, now: float, parts: Sequence[TextPart] = ()) -> "Receipt":
        return replace(self, parts=parts, state="sending", tried=now, given_up=None, problem=None)

    def with_parts(
        self, *, words: str | None = None, story: str | None = None, preface: str | None = None
    ) -> "Receipt":
        """The same text with another story, preface, or `words` for the part that the game file gives."""
        if words is None:
            words = self.body.removesuffix(self.below and f"\n{self.below}")
            for part in filter(None, (self.preface, self.story, self.above)):
                words = words.removeprefix(part).removeprefix("\n")
        story, preface = self.story if story is None else story, self.preface if preface is None else preface
        return replace(self, story=story, preface=preface, body=one_post(preface, story, self.above, words, self.below))


def thread_in_play(game: Game) -> str | None:
    own_threads = [day.thread for day in days_of(game)[-1:] if day.thread]
    return next(iter(own_threads), game.thread)


def game_threads(game: Game) -> set[str | None]:
    """The game's threads, and None, which is a PM's."""
    return {None, game.thread, game.vote_thread, *(day.thread for day in days_of(game))}


def post(key: str, words: str, game: Game, *, story: str = "", above: str = "", below: str = "") -> Outgoing:
    body = one_post(story, above, words, below)
    return Outgoing(key=key, body=body, thread=thread_in_play(game), story=story, above=above, below=below)


def listing(kind: str, body: str, opened: OpenGame) -> Outgoing:
    """A post that can be made at any time, for the thread that was read. The same words are posted only once."""
    text = post(f"{kind}/{hashlib.sha256(body.encode(errors='replace')).hexdigest()[:8]}", body, opened.game)
    return replace(text, thread=opened.thread) if opened.thread and is_url(opened.thread) else text


def pm(key: str, message: "Message") -> Outgoing:
    return Outgoing(
        key=key, body=message.body, subject=message.subject, recipient=message.recipient, email=message.email
    )


def _stored_receipt(**keys: Any) -> Receipt:
    return Receipt(**receipt_up_to_date(keys))


def receipts(records: Records) -> list[Receipt]:
    """Every text, oldest first. One is stored just before its step, and counts only if that is recorded."""
    stored = records.read(_OUTBOX, _stored_receipt)
    if not any(receipt.step for receipt in stored):
        return stored
    recorded = {None, *headings_in(read_text(records.game_path)), *(step.heading for step in journal_steps(records))}
    kept = [receipt for receipt in stored if receipt.step in recorded or receipt.has_left]
    return [one if one.void or one.step in recorded else replace(one, void=True) for one in kept]


def store(records: Records, known: Sequence[Receipt]) -> None:
    """Write the receipts. Hold the lock from before they were read."""
    records.write(_OUTBOX, known)


def arrived_keys(opened: OpenGame) -> set[str]:
    return {receipt.key for receipt in receipts(opened.records) if receipt.has_arrived and not receipt.void}


def unsent(opened: OpenGame) -> list[Receipt]:
    """The texts that have yet to go. What was shown for pasting before the last phase is taken to have been pasted."""
    last_phase = len(opened.game.events_of(Phase)) - 1
    holders = {same_name(name) for name in (*(seat.name for seat in opened.game.state.seats), *opened.game.moderators)}
    return [
        receipt
        for receipt in receipts(opened.records)
        if receipt.state in ("waiting", "sending", "failed")
        and not receipt.void
        and not (_is_for_a_seat(receipt) and same_name(receipt.recipient or "") not in holders)
        and not (receipt.state == "waiting" and receipt.offered and receipt.phase < last_phase)
    ]


def unannounced(opened: OpenGame) -> list[Receipt]:
    """The posts of recorded steps that the account has yet to send, oldest first."""
    posts = (one for one in unsent(opened) if one.step and one.recipient is None)
    return [one for one in posts if not one.offered and not one.needs_approval]


def _is_for_a_seat(receipt: Receipt) -> bool:
    """True for a seat's secrets, which are for whoever holds it, and not for one who was replaced or renamed."""
    if receipt.kind is Kind.CHAT_LINK:  # a spectator has no seat
        return False
    return bool(receipt.recipient and (receipt.folder or receipt.step or receipt.states == "role"))


def update(opened: OpenGame, receipt: Receipt, state: Delivery | None = None, **changes: Any) -> Receipt | None:
    """Change this very text, even if it has been taken back meanwhile, and never another that has taken its key."""
    with opened.records.locked():
        known = receipts(opened.records)
        for place in reversed(range(len(known))):
            if receipt.is_the_same_text_as(known[place]):
                known[place] = replace(known[place], state=state or known[place].state, **changes)
                store(opened.records, known)
                return known[place]
    return None


def approve(opened: OpenGame, shown: Collection[Receipt]) -> None:
    """Let these texts go, since the moderator has seen them. One that has changed since still waits."""
    for text in (text for text in shown if text.needs_approval):
        update(opened, text, needs_approval=False)


def fill(records: Records, outgoing: Sequence[Outgoing], game: Game, **origin: Any) -> None:
    """Add texts to the outbox. Each replaces a waiting one with its key, and never one that has left. Hold the lock."""
    store(records, filled(receipts(records), outgoing, game, **origin))


def filled(before: Sequence[Receipt], outgoing: Sequence[Outgoing], game: Game, **origin: Any) -> list[Receipt]:
    known = list(before)
    current = {receipt.key: place for place, receipt in enumerate(known) if not receipt.void}
    threads = game_threads(game)
    for text in outgoing:
        added = Receipt(**vars(text), **origin, was_offered=origin["offered"], is_elsewhere=text.thread not in threads)
        earlier = known[current[text.key]] if text.key in current else None
        if earlier is None:
            known.append(added)
        elif not earlier.has_left:
            known[current[text.key]] = added if added.step else _made_again(earlier, added)
        elif (added.step and text.tells_facts) or _is_asked_for_again(earlier, text, origin["folder"]):
            known[current[text.key]] = replace(earlier, void=True)
            known.append(replace(added, is_repeat=not added.step))
    return known


def already_sent(opened: OpenGame, outgoing: Sequence[Outgoing], folder: str | None = None) -> list[Outgoing]:
    """Those of these texts that have arrived and still stand, and so are not sent again."""
    sent = {one.key: one for one in receipts(opened.records) if one.has_arrived and not one.void}
    return [text for text in outgoing if text.key in sent and not _is_asked_for_again(sent[text.key], text, folder)]


def _is_asked_for_again(sent: Receipt, text: Outgoing, folder: str | None) -> bool:
    """True for one player's role PM, asked for by name, whose words are no longer those that were sent."""
    is_single = text.kind is Kind.ROLE_PM and folder == ROLE_PM
    return is_single and sent.has_arrived and sent.with_parts(preface="").body != text.body


def _made_again(earlier: Receipt, added: Receipt) -> Receipt:
    """The new receipt for a waiting text. It keeps the story, and is still a host's to send if it was."""
    is_the_moderators = earlier.offered or earlier.is_stuck or earlier.needs_approval
    again = replace(
        added,
        made=earlier.made,
        step=earlier.step,
        is_repeat=earlier.is_repeat,
        offered=added.offered and is_the_moderators,
        was_offered=earlier.was_offered or added.offered,
    )
    return again.with_parts(story=added.story or earlier.story, preface=earlier.preface)
