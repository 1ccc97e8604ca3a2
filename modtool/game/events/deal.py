"""What chance decided, for `verify`: the deal, with all that its commitment covers, and each later draw."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from modtool.errors import ModtoolError
from modtool.game.draws import draw_one
from modtool.game.events import Event
from modtool.game.state import State
from modtool.schema import Mistake, read_values
from modtool.settings import Rules


@dataclass(frozen=True, kw_only=True)
class DealtSeat:
    player: str
    role: str
    team: str
    modifiers: tuple[str, ...] = ()
    partner: str | None = None
    target: str | None = None  # whom a lyncher wants voted out
    fixed: str | None = None  # the card or the team that the moderator chose for this seat
    loses: tuple[str, ...] = ()  # modifiers that an earlier deal gave


class Deal(Event):
    """The roles are dealt. Cards are written as docs/fairness.md has them, so no change to a setup can touch it."""

    type = "deal"
    secrecy = "summary"
    number: int = field(default=1, metadata={"least": 1, "most": 1000})
    setup: str
    variants: tuple[str, ...]
    settings: tuple[str, ...] = ()  # the setup's own, as lines of [rules]
    seed: str | None = None  # where the top of the game file has none
    commitment: str
    seats: tuple[DealtSeat, ...]
    spare: tuple[str, ...] = ()  # cards left over, in a game that has more cards than players

    def apply(self, state: State) -> State:
        self.rule_values()
        seats = dict(state.seats_by_key)
        for dealt in self.seats:
            seat = seats[state.seat_named(dealt.player).key]
            # What the moderator wrote under [[players]], such as a Hated, stays.
            own = tuple(name for name in seat.modifiers if name not in (*dealt.loses, *dealt.modifiers))
            partner = None if "lover" in dealt.loses else seat.partner
            if dealt.partner:
                partner = state.seat_named(dealt.partner).key
            target = state.seat_named(dealt.target).key if dealt.target else None
            seats[seat.key] = replace(
                seat,
                role=dealt.role,
                team=dealt.team,
                modifiers=(*dealt.modifiers, *own),
                partner=partner,
                target=target,
            )
        return replace(state, seats=tuple(seats.values()))

    def rule_values(self) -> dict[str, Any]:
        """The setup's settings. They override the preset, and [rules] overrides them."""
        return setting_values(self.settings)


def setting_values(lines: tuple[str, ...]) -> dict[str, Any]:
    """Reads lines of [rules] into their values."""
    mistakes: list[Mistake] = []
    try:
        values = read_values(Rules, tomllib.loads("\n".join(lines)), (), mistakes)
    except (ValueError, RecursionError):
        raise ModtoolError('Each of a deal\'s settings is a line such as "nights = false".') from None
    if mistakes:
        raise ModtoolError(f"In the deal's settings, {mistakes[0].message}")
    return values


class Draw(Event):
    """Something is drawn by lot: `result` came from `draw_one(seed, purpose, options)`."""

    type = "draw"
    secrecy = "secret"
    purpose: str
    options: tuple[str, ...]
    result: str

    @classmethod
    def from_seed(cls, seed: str, purpose: str, options: Sequence[str]) -> "Draw":
        return cls(purpose=purpose, options=tuple(sorted(options)), result=draw_one(seed, purpose, options))
