"""Days, nights and their deadlines."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.state import State


@dataclass(frozen=True, kw_only=True)
class Phase(Event):
    number: int = field(metadata={"most": 1000})
    deadline: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class Day(Phase):
    """A day begins. Its `thread`, if it has one, is where that day's votes are."""

    type = "day"

    def apply(self, state: State) -> State:
        if self.number < state.number or (state.phase, state.number) == ("day", self.number):
            raise ModtoolError(f"Day {self.number} cannot follow {state.phase} {state.number}. Correct the number.")
        return replace(state, phase="day", number=self.number, deadline=self.deadline, ended=False)


@dataclass(frozen=True, kw_only=True)
class Night(Phase):
    type = "night"

    def apply(self, state: State) -> State:
        if self.number < state.number or (state.phase, state.number) == ("night", self.number):
            raise ModtoolError(f"Night {self.number} cannot follow {state.phase} {state.number}. Correct the number.")
        seats = tuple(replace(seat, cannot_vote=()) for seat in state.seats)
        return replace(state, seats=seats, phase="night", number=self.number, deadline=self.deadline, ended=False)


@dataclass(frozen=True, kw_only=True)
class Deadline(Event):
    """The current phase gets another deadline, or none."""

    type = "deadline"
    deadline: datetime | None = None

    def apply(self, state: State) -> State:
        return replace(state, deadline=self.deadline)


@dataclass(frozen=True, kw_only=True)
class Dusk(Event):
    """The day's vote is closed. Whoever it killed has a `death` just before this."""

    type = "dusk"

    def apply(self, state: State) -> State:
        if state.phase == "night":
            raise ModtoolError("It is night, so there is no day to end.")
        return replace(state, ended=True)
