"""What stays on a player from one night to a later one: poison, an arsonist's fuel, a gift."""

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.state import HeldMark, State, same_name


class Mark(Event):
    """A player carries a mark. It may kill at the end of night `kills_on`, or give one use of a role's ability."""

    type = "mark"
    secrecy = "secret"
    player: str
    mark: str
    kills_on: int | None = None
    gives: str | None = None

    def apply(self, state: State) -> State:
        seat = state.seat_named(self.player)
        return state.changed(seat, marks=(*seat.marks, HeldMark(same_name(self.mark), self.kills_on, self.gives)))


class Unmark(Event):
    """A player loses their oldest mark of this name. Of several gifts, `gives` says which."""

    type = "unmark"
    secrecy = "secret"
    player: str
    mark: str
    gives: str | None = None

    def apply(self, state: State) -> State:
        seat = state.seat_named(self.player)
        marks = list(seat.marks)
        meant = [held for held in marks if held.name == same_name(self.mark) and self.gives in (None, held.gives)]
        if not meant:
            raise ModtoolError(f'{seat.name} has no mark "{self.mark}" to lose. Correct this entry or remove it.')
        marks.remove(meant[0])
        return state.changed(seat, marks=tuple(marks))
