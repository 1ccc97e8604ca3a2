"""The outbox as a list that others may see. Who is sent a PM can tell a role, so PMs stand in it as batches."""

from collections import Counter
from dataclasses import dataclass

from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import ROLE_PMS, Receipt, receipts, unsent
from modtool.app.core.outgoing import Kind
from modtool.game.events.phases import Phase
from modtool.game.model import Game
from modtool.game.state import same_name


@dataclass(frozen=True)
class Batch:
    """One post, or the PMs of one phase."""

    name: str  # it stays the same as its texts go out, and has nothing of a post's key, which can name who acted
    title: str
    texts: tuple[Receipt, ...]
    unsent: tuple[Receipt, ...]
    is_secret: bool  # who gets its texts, and how many they are


def batches(opened: OpenGame) -> list[Batch]:
    """Groups the outbox, oldest batch first. The PMs of a batch are in the order of the alphabet."""
    grouped: dict[str, list[Receipt]] = {}
    for receipt in receipts(opened.records):
        grouped.setdefault(_batch_name(receipt), []).append(receipt)
    waiting = {receipt.key for receipt in unsent(opened)}
    # Whose role PM a change has touched can tell a team, and so can whose it has not.
    hides_roles = f"{ROLE_PMS}/True" in grouped
    found = []
    alike: Counter[str] = Counter()
    for name, texts in grouped.items():
        texts.sort(key=lambda text: same_name(text.recipient or ""))
        left = tuple(text for text in texts if text.key in waiting and not text.void)
        is_secret = has_secret_recipient(texts[0]) or (hides_roles and texts[0].folder == ROLE_PMS)
        if texts[0].recipient is None:
            alike[name := f"{texts[0].public_title}/{texts[0].made}"] += 1
            name += f"/{alike[name]}"
        found.append(Batch(name, _title(texts[0], opened.game), tuple(texts), left, is_secret))
    return sorted(found, key=lambda batch: (max(text.made for text in batch.texts), bool(batch.texts[0].recipient)))


def has_secret_recipient(receipt: Receipt) -> bool:
    """True for a PM that not everyone gets, which is any but a role PM."""
    return receipt.recipient is not None and receipt.folder != ROLE_PMS


def _batch_name(receipt: Receipt) -> str:
    if receipt.recipient is None:
        return f"{receipt.key}/{receipt.made}/{receipt.void}"
    if has_secret_recipient(receipt):
        return f"{receipt.folder or receipt.phase}"
    return f"{ROLE_PMS}/{receipt.void}"


def _title(receipt: Receipt, game: Game) -> str:
    if receipt.recipient is None:
        return receipt.public_title
    if not has_secret_recipient(receipt):
        return "The role PMs"
    if receipt.kind is Kind.RESULT:
        return f"The results of night {receipt.about[0]}"
    if receipt.folder:
        return "Private messages"
    begun = [state for event, state in game.replay() if isinstance(event, Phase)][: receipt.phase]
    return f"Private messages of {begun[-1].phase} {begun[-1].number}" if begun else "Private messages before the game"
