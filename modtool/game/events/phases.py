"""Days and nights, their deadlines, and the end of the game."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Literal

from modtool.errors import ModtoolError
from modtool.game.events import Event, PublicIf
from modtool.game.state import State
from modtool.notes import fix


class Phase(Event):
    """The start of a day or a night."""

    number: int = field(metadata={"most": 1000})
    deadline: datetime | None = None

    def _begin(self, state: State, phase: Literal["day", "night"]) -> State:
        if state.phase == "over":
            raise ModtoolError("The game is over.", fix("To go on, take its end back", "undo"))
        if self.number < state.number or (state.phase, state.number) == (phase, self.number):
            raise ModtoolError(
                f"{phase.title()} {self.number} cannot follow {state.phase} {state.number}. Correct the number."
            )
        return replace(state, phase=phase, number=self.number, deadline=self.deadline, ended=False, done=())


class Day(Phase):
    """A day begins. Its `thread`, if it has one, is where that day's votes are."""

    type = "day"
    secrecy = "public"

    def apply(self, state: State) -> State:
        if state.phase == "day":
            state = _without_vote_bars(state)
        return self._begin(state, "day")


class Night(Phase):
    """A night begins."""

    type = "night"
    secrecy = "public"

    def apply(self, state: State) -> State:
        return self._begin(_without_vote_bars(state), "night")


def _without_vote_bars(state: State) -> State:
    return replace(
        state, seats=tuple(replace(seat, cannot_vote=()) if seat.cannot_vote else seat for seat in state.seats)
    )


class Deadline(Event):
    """The current phase gets another deadline, or none."""

    type = "deadline"
    secrecy = "public"
    deadline: datetime | None = None

    def apply(self, state: State) -> State:
        if state.phase not in ("day", "night"):
            raise ModtoolError("No day or night is running, so there is no deadline to change.")
        return replace(state, deadline=self.deadline)


class Pause(Deadline):
    """The clock stops until the next `deadline` event."""

    type = "pause"
    secrecy = "public"
    left: timedelta = field(metadata={"most": timedelta.max})


class Done(Event):
    """A player confirms that they have finished with this phase."""

    type = "done"
    secrecy = PublicIf(lambda rules: rules.confirmations == "public")
    player: str

    def apply(self, state: State) -> State:
        return replace(state, done=(*state.done, state.living_seat(self.player).key))


@dataclass(frozen=True, kw_only=True)
class PrivateVote:
    voter: str
    target: str


class Dusk(Event):
    """The day's vote is closed. Whoever it killed has a `death` just before this."""

    type = "dusk"
    secrecy = "summary"
    votes: tuple[PrivateVote, ...] = ()  # where no thread holds them
    missed: tuple[str, ...] = ()  # who cast no vote, where the rules count that
    spared: tuple[str, ...] = ()  # who was voted out and survived, by their names on the roster

    def apply(self, state: State) -> State:
        if state.phase == "night":
            raise ModtoolError("It is night, so there is no day to end.")
        return replace(state, ended=True)


class GameOver(Event):
    """The game has ended."""

    type = "game-over"
    secrecy = "public"
    teams: tuple[str, ...] = ()
    players: tuple[str, ...] = ()  # the winners, by their names on the roster; none for a draw

    def apply(self, state: State) -> State:
        return replace(state, phase="over", deadline=None, ended=True)


class Settings(Event):
    """The [rules] table as the game began, a line a setting, for games whose settings must not change."""

    type = "settings"
    secrecy = "secret"
    happens_at_post = False
    lines: tuple[str, ...] = ()
