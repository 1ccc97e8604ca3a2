"""What the nights of Russian Roulette and One Night leave behind."""

from dataclasses import dataclass

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.state import State


class Guns(Event):
    """The mafia's bullets, and whose guns are loaded, as a night of Russian Roulette ends."""

    type = "guns"
    secrecy = "secret"
    bullets: int
    loaded: tuple[str, ...] = ()

    def apply(self, state: State) -> State:
        for name in self.loaded:
            state.seat_named(name)
        return state


@dataclass(frozen=True, kw_only=True)
class Choice:
    """One turn's choice. Cards and players go by the roster's names."""

    card: str  # where the card that acts was dealt
    step: str
    targets: tuple[str, ...] = ()


class Round(Event):
    """One round of One Night's choices is closed, and they can no longer change."""

    type = "round"
    secrecy = "summary"
    choices: tuple[Choice, ...] = ()
    lines: tuple[str, ...] = ()  # those of the actions file that it used up
    file: str | None = None  # that file's name

    def apply(self, state: State) -> State:
        if state.phase != "night" or state.ended:
            raise ModtoolError("A round belongs to a night that is running. Remove this entry or add the night.")
        return state
