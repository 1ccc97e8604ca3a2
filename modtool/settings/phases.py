from dataclasses import dataclass
from datetime import time, timedelta
from typing import Literal

from modtool.settings.setting import setting


@dataclass(frozen=True)
class PhaseSettings:
    """Days, nights and the end"""

    day_length: timedelta | None = setting(None, "How long a day lasts. Unset, each deadline is given by hand.")
    night_length: timedelta | None = setting(None, "How long a night lasts.")
    phase_hour: time | None = setting(
        None, "Deadlines worked out from those lengths move to the nearest such hour, UTC."
    )
    start: Literal["day", "night"] = setting("day", "The first phase.")
    nights: bool = setting(True, "False makes the game nightless.")
    lynches_per_day: int = setting(1, "A day goes on, with the votes cleared, until this many lynches.", least=1)
    flip: Literal["role", "team", "none"] = setting("role", "What is revealed of a dead player.")
    mafia_wins: Literal["parity", "majority"] = setting(
        "parity", "The mafia wins when it is half of the living, or more than half."
    )
