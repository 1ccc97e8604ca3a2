"""Every post and PM that the game has made, each with one receipt."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from modtool.app.open_game import OpenGame
from modtool.app.outgoing import FIRST_POST as FIRST_POST
from modtool.app.outgoing import Outgoing as Outgoing
from modtool.files import read_text
from modtool.forum import is_url
from modtool.game.events.phases import Phase
from modtool.game.journal import journal_steps
from modtool.game.ledger import headings_in
from modtool.game.model import Game
from modtool.game.records import Records
from modtool.game.state import same_name
from modtool.game.timeline import days_of
from modtool.render.messages import Message

Delivery = Literal["waiting", "sending", "sent", "sent by hand", "held by the forum", "failed"]

NOT_READ_BACK = "the forum took it"  # the problem of a text whose copy has yet to be looked for

_OUTBOX = "outbox"


@dataclass(frozen=True, kw_only=True)
class Receipt(Outgoing):
    """An outgoing text, and what has become of it. Times are seconds since 1970."""

    made: float
    state: Delivery = "waiting"
    links: Sequence[str] = ()  # to the forum's own copy of each part that has arrived
    tried: float | None = None  # when it was last marked as being sent
    problem: str | None = None  # why it failed, or why it is not known whether it arrived
    offered: bool = False  # it was last made for pasting, so it is the moderator's to send
    was_offered: bool = False  # it has been shown for pasting, so it may be on the forum already
    phase: int = 0  # how many days and nights had begun when it was made
    step: str | None = None  # the heading of the recorded step that it follows from
    folder: str | None = None  # the folder of PMs that shows it
    void: bool = False  # it had gone out when its step was taken back

    @property
    def has_left(self) -> bool:
        """Wholly, in part or perhaps."""
        return self.state not in ("waiting", "failed") or bool(self.links)

    @property
    def has_arrived(self) -> bool:
        return self.state in ("sent", "sent by hand", "held by the forum")

    @property
    def is_stuck(self) -> bool:
        """Only the moderator can say whether to send it again."""
        return self.state == "failed" or self.problem not in (None, NOT_READ_BACK)


def thread_in_play(game: Game) -> str | None:
    own_threads = [day.thread for day in days_of(game)[-1:] if day.thread]
    return next(iter(own_threads), game.thread)


def post(key: str, body: str, game: Game) -> Outgoing:
    return Outgoing(key=key, body=body, thread=thread_in_play(game))


def listing(kind: str, body: str, opened: OpenGame) -> Outgoing:
    """A post that can be made at any time, for the thread that was read. The same words are posted only once."""
    text = post(f"{kind}/{hashlib.sha256(body.encode(errors='replace')).hexdigest()[:8]}", body, opened.game)
    return replace(text, thread=opened.thread) if opened.thread and is_url(opened.thread) else text


def pm(key: str, message: Message) -> Outgoing:
    return Outgoing(
        key=key, body=message.body, subject=message.subject, recipient=message.recipient, email=message.email
    )


def receipts(records: Records) -> list[Receipt]:
    """Oldest first. A text is stored just before its step, so one whose step is not recorded does not count."""
    stored = records.read(_OUTBOX, Receipt)
    if not stored:
        return []
    recorded = {None, *headings_in(read_text(records.game_path)), *(step.heading for step in journal_steps(records))}
    return _without(stored, lambda receipt: receipt.step not in recorded)


def arrived_keys(opened: OpenGame) -> set[str]:
    return {receipt.key for receipt in receipts(opened.records) if receipt.has_arrived and not receipt.void}


def unsent(opened: OpenGame) -> list[Receipt]:
    """What was shown for pasting before the last phase is taken to have been pasted."""
    last_phase = len(opened.game.events_of(Phase)) - 1
    return [
        receipt
        for receipt in receipts(opened.records)
        if receipt.state in ("waiting", "sending", "failed")
        and not receipt.void
        and not _is_for_a_former_player(receipt, opened.game)
        and not (receipt.state == "waiting" and receipt.offered and receipt.phase < last_phase)
    ]


def _is_for_a_former_player(receipt: Receipt, game: Game) -> bool:
    """A seat's secrets are for whoever holds it, not for one who was replaced or whose name was put right."""
    is_a_seats = receipt.folder or receipt.step or receipt.key.startswith("role-pm/")
    holders = {same_name(seat.name) for seat in game.state.seats}
    name = receipt.recipient
    return bool(name and is_a_seats and same_name(name) not in holders and not game.is_moderator(name))


def mark(opened: OpenGame, key: str, state: Delivery, **changes: Any) -> Receipt | None:
    """Gives the new receipt, or None if the text has been taken back meanwhile."""
    with opened.records.locked():
        known = receipts(opened.records)
        for place, receipt in enumerate(known):
            if receipt.key == key and not receipt.void:
                known[place] = replace(receipt, state=state, **changes)
                opened.records.write(_OUTBOX, known)
                return known[place]
    return None


def note_problem(opened: OpenGame, key: str, problem: str) -> None:
    """The text stays as it is until the moderator has looked."""
    for receipt in unsent(opened):
        if receipt.key == key:
            mark(opened, key, receipt.state, problem=problem)


def fill(records: Records, outgoing: Sequence[Outgoing], **origin: Any) -> None:
    """A text takes the place of a waiting one with its key, and never of one that has left. Hold the lock."""
    known = receipts(records)
    current = {receipt.key: place for place, receipt in enumerate(known) if not receipt.void}
    for text in outgoing:
        added = Receipt(**asdict(text), **origin, was_offered=origin["offered"])
        if text.key not in current:
            known.append(added)
        elif not (earlier := known[current[text.key]]).has_left:
            kept: dict[str, Any] = {
                "made": earlier.made,
                "was_offered": earlier.was_offered or added.offered,
                "step": earlier.step,
            }
            known[current[text.key]] = added if added.step else replace(added, **kept)
    records.write(_OUTBOX, known)


def withdraw(records: Records, folders: Collection[str]) -> None:
    """Take back the PMs of these folders, and whatever follows from no recorded step. Hold the lock."""
    records.write(_OUTBOX, _without(receipts(records), lambda receipt: receipt.folder in folders))


def _without(known: list[Receipt], is_withdrawn: Callable[[Receipt], bool]) -> list[Receipt]:
    kept = [receipt for receipt in known if receipt.has_left or not is_withdrawn(receipt)]
    return [replace(receipt, void=True) if is_withdrawn(receipt) else receipt for receipt in kept]
