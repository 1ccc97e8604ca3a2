"""What happens to a seat and its holder. Absences and prods belong to the person, so a substitute starts clean."""

from dataclasses import replace
from datetime import datetime
from typing import Literal

from modtool.errors import ModtoolError
from modtool.game.events import Event, PublicIf
from modtool.game.state import State, same_name

Cause = Literal["lynch", "night", "shot", "modkill", "left", "missed-votes"]


class Death(Event):
    """A player dies. In mid-day, the votes by and on them are cleared."""

    type = "death"
    secrecy = "public"
    player: str
    cause: Cause | None = None

    def apply(self, state: State) -> State:
        return state.changed(state.living_seat(self.player), alive=False)


class Replace(Event):
    """A substitute takes over a seat, with the votes by and on it."""

    type = "replace"
    secrecy = "public"
    player: str
    by: str

    def apply(self, state: State) -> State:
        seat = state.living_seat(self.player)
        if not self.by:
            raise ModtoolError("The substitute has no name. Give one.")
        if any(same_name(other.name) == same_name(self.by) for other in state.living if other is not seat):
            raise ModtoolError(f"{self.by} already holds a seat. Name someone who is not playing.")
        gone = tuple(name for name in seat.names if same_name(name) != same_name(self.by))
        handover = 1 + max(other.handover for other in state.seats)
        # The address was the leaver's: the substitute's PM must not go there.
        email = next((email for name, email in reversed(state.emails) if same_name(name) == same_name(self.by)), None)
        return state.changed(seat, name=self.by, formerly=(), replaced=gone, handover=handover, email=email)


class Email(Event):
    """The e-mail address of a substitute, a reserve or a moderator, or a player's new one."""

    type = "email"
    secrecy = "summary"
    happens_at_post = False
    name: str
    address: str

    def apply(self, state: State) -> State:
        seat, state = state.seat_held_by(self.name), replace(state, emails=(*state.emails, (self.name, self.address)))
        return state.changed(seat, email=self.address) if seat else state


class SeatOffer(Event):
    """The host is to offer a seat to these reserves, in turn. With none, it is to stop."""

    type = "offer"
    secrecy = "public"
    happens_at_post = False
    player: str
    reserves: tuple[str, ...] = ()

    def apply(self, state: State) -> State:
        state.seat_named(self.player)
        return state


class ModifierChange(Event):
    """A player gains or loses modifiers, such as one more Hated, or their vote changes weight."""

    type = "modifier"
    secrecy = "secret"
    player: str
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    vote_weight: int | None = None

    def apply(self, state: State) -> State:
        seat = state.seat_named(self.player)
        modifiers = [*seat.modifiers, *map(str.casefold, self.add)]
        for modifier in map(str.casefold, self.remove):
            if modifier not in modifiers:
                raise ModtoolError(f'{seat.name} does not have "{modifier}", so cannot lose it.')
            modifiers.remove(modifier)
        weight = seat.vote_weight if self.vote_weight is None else self.vote_weight
        return state.changed(seat, modifiers=tuple(modifiers), vote_weight=weight)


class Surrender(Event):
    """A player gives up."""

    type = "surrender"
    secrecy = PublicIf(lambda rules: rules.surrender == "public")
    player: str

    def apply(self, state: State) -> State:
        return replace(state, surrendered=(*state.surrendered, state.living_seat(self.player).key))


class Howl(Event):
    """A message posted for a player without their name."""

    type = "howl"
    secrecy = "summary"
    player: str
    text: str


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
