"""How many votes things take."""

from dataclasses import dataclass
from math import ceil

from modtool.game.state import Seat
from modtool.settings import Rules


@dataclass(frozen=True)
class Thresholds:
    """How many votes each way of ending the day takes. None where the rules have no such way."""

    majority: int | None
    no_lynch: int | None
    deadline: int | None
    claim: int | None

    def to_lynch(self, seat: Seat) -> int | None:
        return None if self.majority is None else max(1, self.majority + seat.loved - seat.hated)


def thresholds(alive: int, rules: Rules) -> Thresholds:
    majority = alive // 2 + 1
    no_lynch = (alive + 1) // 2 if rules.no_lynch_majority == "half" else majority
    quorum = ceil(alive * rules.quorum / 100)
    claim = quorum // 2 + 1 if rules.claim_threshold == "half-quorum" else rules.claim_threshold
    return Thresholds(
        majority=majority if rules.hammer else None,
        no_lynch=no_lynch if rules.hammer and rules.no_lynch else None,
        deadline=quorum if rules.at_deadline == "quorum" else None,
        claim=None if claim == "none" else claim,
    )
