"""What the moderator is told when a limit holds the sending up for minutes. It names nobody."""

import math
import re

from modtool.app.core import outbox
from modtool.app.core.open_game import OpenGame
from modtool.app.core.outbox import Receipt
from modtool.app.core.outgoing import Kind
from modtool.venues.venue import TooSoon

LONG_WAIT_SECONDS = 60


def about_a_long_wait(opened: OpenGame, flood: TooSoon, held: Receipt | None) -> str:
    """Why, for how long, and how far the sending has come, if it is a text that is `held`."""
    why = re.sub(r"[\w.+-]+@[\w.-]*\w", "(an address)", str(flood))
    if held and held.recipient:
        why = re.sub(rf"(?<!\w){re.escape(held.recipient)}(?!\w)", "(a player)", why)
    again = f"Trying again in {math.ceil(flood.seconds / 60)} minutes."
    return " ".join(filter(None, [why, _how_far(opened, held) if held else "", again]))


def _how_far(opened: OpenGame, held: Receipt) -> str:
    """Counts the texts that wait, and those that were made with them and have gone."""
    unsent = (one for one in outbox.unsent(opened) if not one.needs_approval)
    waiting = [one for one in unsent if not one.offered or one.made == held.made]
    together = {one.made for one in waiting}
    gone = [one for one in outbox.receipts(opened.records) if one.made in together and one.has_arrived and not one.void]
    if not opened.progress.shows_numbers and any(
        one.recipient and one.kind is not Kind.ROLE_PM for one in gone + waiting
    ):
        return ""  # everyone has a role, but the number of results tells who can act
    in_part = sum(bool(one.links) for one in waiting)
    return f"Texts sent: {len(gone)}. Still to go: {len(waiting)}" + (
        f", of which {in_part} went in part." if in_part else "."
    )
