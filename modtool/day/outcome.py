"""How a day ends: how many votes it takes, and who dies when nobody was hammered."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

from modtool.day.tally import Wagon
from modtool.game.events.deal import Draw
from modtool.game.model import Game
from modtool.game.state import NO_LYNCH, Seat, State
from modtool.phrasebook import Phrase
from modtool.settings import Rules

Reason = Literal[
    "majority", "no-majority", "no-votes", "no-quorum", "plurality",
    "tie-nobody", "tie-all", "tie-first", "tie-drawn", "tie-ruled", "tie-open", "tie-no-lynch",
]  # fmt: skip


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


@dataclass(frozen=True)
class Outcome:
    by: Literal["hammer", "deadline", "tie"]  # "tie" is one that waits for the moderator
    targets: tuple[str, ...]  # seats' keys, or NO_LYNCH alone
    reason: Reason
    post: int | None = None
    voter: str | None = None  # who hammered
    tied: tuple[str, ...] = ()
    draw: Draw | None = None
    secrets: tuple[Phrase, ...] = ()  # for the moderator: why the result is not what the wagons show
    spared: tuple[str, ...] = ()  # those of the targets who are lynchproof
    early: bool = False  # the players voted to end the day
    is_between_posts: bool = False  # a recorded event ended the vote, after `post`

    @property
    def dead(self) -> tuple[str, ...]:
        return tuple(key for key in self.targets if key != NO_LYNCH and key not in self.spared)


def at_deadline(
    game: Game, state: State, wagons: tuple[Wagon, ...], tiebreak: str | None, unseen: Sequence[str] = ()
) -> Outcome:
    """How the day ends when time is up. `unseen` has the target of each secret second vote."""
    rules = game.rules_at(state)
    if rules.at_deadline == "nobody":
        return Outcome("deadline", (), "no-majority")
    totals = {wagon.target: wagon.votes for wagon in wagons}
    for target in unseen:
        totals[target] = totals.get(target, 0) + 1
    if rules.no_lynch_at_deadline == "ignored":
        totals.pop(NO_LYNCH, None)
    if rules.hated_at_deadline:
        for seat in sorted(state.living, key=lambda seat: seat.key):
            if (hated := seat.hated - seat.loved) > 0:
                totals[seat.key] = totals.get(seat.key, 0) + hated
    if not totals:
        return Outcome("deadline", (), "no-votes")
    most = max(totals.values())
    if most < (thresholds(len(state.living), rules).deadline or 0):
        return Outcome("deadline", (), "no-quorum")
    leaders = tuple(target for target, total in totals.items() if total == most)
    return Outcome("deadline", leaders, "plurality") if len(leaders) == 1 else _tie(game, state, leaders, tiebreak)


def _tie(game: Game, state: State, tied: tuple[str, ...], tiebreak: str | None) -> Outcome:
    if tiebreak in tied:
        return Outcome("deadline", (tiebreak,), "tie-ruled", tied=tied)
    rules = game.rules_at(state)
    if NO_LYNCH in tied and rules.no_lynch_at_deadline == "wins-ties":
        return Outcome("deadline", (NO_LYNCH,), "tie-no-lynch", tied=tied)
    match rules.tie:
        case "nobody":
            return Outcome("deadline", (), "tie-nobody", tied=tied)
        case "all":
            return Outcome("deadline", tuple(target for target in tied if target != NO_LYNCH), "tie-all", tied=tied)
        case "first":
            return Outcome("deadline", tied[:1], "tie-first", tied=tied)
    if not game.seed:
        return Outcome("tie", (), "tie-open", tied=tied)
    draw = Draw.from_seed(game.seed, f"tie day {state.number}", tied)
    return Outcome("deadline", (draw.result,), "tie-drawn", tied=tied, draw=draw)
