"""What a player did by day. Like a night's outcome, it is stored and never worked out again."""

from dataclasses import dataclass
from typing import Literal

from modtool.game.events import Event
from modtool.game.events.night import Result
from modtool.game.state import State

DayOutcome = Literal["killed", "backfired", "missed", "absorbed", "learned", "pardoned", "cured"]


@dataclass(frozen=True, kw_only=True)
class DayAction(Event):
    """A player used an ability by day. Whoever it killed has a `death` just after this."""

    type = "day-action"
    secrecy = "secret"
    player: str
    ability: str
    target: str
    outcome: DayOutcome
    why: str = ""
    results: tuple[Result, ...] = ()

    def apply(self, state: State) -> State:
        state.living_seat(self.player)
        state.living_seat(self.target)
        return state
