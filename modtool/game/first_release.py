"""Knowing a game that modtool's first release began. Its players have their PMs, so its roles keep their meaning."""

import re
from collections.abc import Sequence

from modtool.game.events import Event
from modtool.game.events.deal import Deal
from modtool.game.events.phases import Phase

# Later releases put their version before the date.
_ITS_STEP = re.compile(r"^# modtool \d{4}-\d\d-\d\d \d\d:\d\d UTC: ", re.MULTILINE)


def began_in_first_release(text: str, events: Sequence[Event]) -> bool:
    """Whether that release recorded the last deal or a step after it. With no deal, the first phase stands for one."""
    deals = [event for event in events if isinstance(event, Deal)]
    beginning = deals[-1] if deals else next((event for event in events if isinstance(event, Phase)), None)
    steps = list(_ITS_STEP.finditer(text))
    if beginning is None or not steps:
        return False
    end_of_last_step = text.find("\n# end", steps[-1].end())
    return beginning.line <= text.count("\n", 0, end_of_last_step) + 1
