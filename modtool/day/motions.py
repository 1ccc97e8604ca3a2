"""Who is voting to end the day early or to extend it."""

from dataclasses import dataclass
from math import ceil

from modtool.game.state import EXTEND
from modtool.settings import Rules
from modtool.votes.motions import allowed_motions


@dataclass(frozen=True)
class Motion:
    name: str  # END_DAY or EXTEND
    voters: tuple[str, ...]
    needs: int

    @property
    def is_carried(self) -> bool:
        return len(self.voters) >= self.needs


class Motions:
    """The votes to end or extend the day. Each living player counts once, so no secret weight bears on them."""

    def __init__(self) -> None:
        self.extended_at: list[int] = []  # the post that carried each extension
        self._voters: dict[str, list[str]] = {}

    def open(self, rules: Rules, alive: int) -> tuple[Motion, ...]:
        is_spent = len(self.extended_at) >= rules.max_extensions
        return tuple(
            Motion(name, tuple(self._voters.get(name, ())), _votes_needed(share, alive))
            for name, share in allowed_motions(rules).items()
            if not (name == EXTEND and is_spent)
        )

    def support(self, name: str, voter: str) -> None:
        if voter not in self._voters.setdefault(name, []):
            self._voters[name].append(voter)

    def withdraw(self, name: str, voter: str) -> None:
        self._voters[name] = [other for other in self._voters.get(name, ()) if other != voter]

    def keep_only(self, voters: set[str]) -> None:
        self._voters = {name: [voter for voter in held if voter in voters] for name, held in self._voters.items()}

    def extend(self, post: int) -> None:
        self.extended_at.append(post)
        self._voters[EXTEND] = []


def _votes_needed(share: str, alive: int) -> int:
    needed = {"third": ceil(alive / 3), "majority": alive // 2 + 1, "two-thirds": ceil(alive * 2 / 3), "all": alive}
    return max(needed[share], 1)
