"""The outbox as others may see it. Even that a PM exists can tell a role, so all such PMs stand behind one card."""

from dataclasses import dataclass
from typing import Literal

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind
from modtool.app.texts.batches import Batch, batches
from modtool.desk.core.state import desk
from modtool.game.events.phases import Phase

_AFTER_A_PUBLIC_STEP = (Kind.ROLE_PM, Kind.PROD, Kind.RESULT)


@dataclass(frozen=True)
class OpenOutbox:
    batches: list[Batch]  # the posts, and the role PMs that everyone gets
    private: Literal["Needs a look", "Correction", "Waiting", None]  # what the other PMs need of the moderator

    @property
    def waiting(self) -> int:
        return sum(bool(batch.unsent) for batch in self.batches) + bool(self.private)

    @property
    def unsent(self) -> list[Receipt]:
        return [text for batch in self.batches for text in batch.unsent]


def open_outbox(opened: OpenGame) -> OpenOutbox:
    """What others may see. A PM shows only if it is stuck, corrects another, or follows from a public step."""
    found = batches(opened)
    shown = [batch for batch in found if not batch.is_secret]
    private = [text for batch in found if batch.is_secret for text in batch.unsent]
    if any(text.is_stuck for text in private):
        return OpenOutbox(shown, "Needs a look")
    if any(text.is_correction or text.needs_approval for text in private):
        return OpenOutbox(shown, "Correction")
    may_have_results = any(_is_unchecked(opened, dawn) for dawn in _latest_dawns(opened, found))
    is_waiting = may_have_results or any(text.kind in _AFTER_A_PUBLIC_STEP for text in private)
    return OpenOutbox(shown, "Waiting" if is_waiting else None)


def note_results_checked(opened: OpenGame) -> None:
    """Note that the moderator has seen or sent the PMs. From now on only those that do wait are said to."""
    for dawn in _latest_dawns(opened, batches(opened)):
        desk().unchecked[opened.path, dawn.key, dawn.made] = False


def _latest_dawns(opened: OpenGame, found: list[Batch]) -> list[Receipt]:
    """The dawns whose results could still wait to be pasted."""
    posts, since = (batch.texts[0] for batch in found), len(opened.game.events_of(Phase)) - 1
    return [post for post in posts if post.kind is Kind.DAWN and not post.void and post.phase >= since]


def _is_unchecked(opened: OpenGame, dawn: Receipt) -> bool:
    """True for a dawn that is left to the moderator. It is said to have results waiting, whether it has or not."""
    key = (opened.path, dawn.key, dawn.made)
    if dawn.state != "sent" and (dawn.was_offered or dawn.is_stuck or dawn.state == "sent by hand"):
        desk().unchecked.setdefault(key, True)
    return desk().unchecked.get(key, False)
