"""Absences and prods. Both belong to the person and not the seat, so a substitute starts clean."""

from datetime import datetime

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.state import State


class Away(Event):
    """A declared absence. Where it overlaps an earlier one, it gives that one a new end."""

    type = "away"
    secrecy = "public"
    happens_at_post = False
    player: str
    since: datetime
    until: datetime

    def apply(self, state: State) -> State:
        state.seat_named(self.player)
        if self.until < self.since:
            raise ModtoolError("This absence ends before it begins. Correct one of its times.")
        return state


class Prod(Event):
    """A player was sent a prod, at its `time`."""

    type = "prod"
    secrecy = "public"
    happens_at_post = False
    player: str

    def apply(self, state: State) -> State:
        state.seat_named(self.player)
        if self.time is None:
            raise ModtoolError('A prod needs the "time" when it was sent.')
        return state
