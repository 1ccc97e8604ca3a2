"""Who is voting for whom, or to end or extend the day, as it goes by."""

from dataclasses import dataclass
from math import ceil

from modtool.game.state import EXTEND
from modtool.posts import grouped
from modtool.settings import Rules
from modtool.votes.motions import allowed_motions


@dataclass(frozen=True)
class Vote:
    """One change to one seat's vote. Seats are named by their keys."""

    post: int
    voter: str
    target: str | None
    cleared: bool = False  # by a death or a reset, not by the voter
    second: bool = False  # it is the second of a player's two separate votes


@dataclass(frozen=True)
class Wagon:
    target: str
    votes: int
    voters: tuple[Vote, ...]  # in the order they joined


class Tally:
    def __init__(self) -> None:
        self.changes: list[Vote] = []
        self._standing: dict[tuple[str, bool], Vote] = {}
        self._weights: dict[str, int] = {}
        self._reached: dict[str, list[int]] = {}  # for each vote on a wagon, the change that brought it to that size

    def target_of(self, voter: str, second: bool = False) -> str | None:
        return self._standing[voter, second].target if (voter, second) in self._standing else None

    def votes_of(self, voter: str) -> list[Vote]:
        """The voter's standing votes, the older first."""
        return [vote for vote in self._standing.values() if vote.voter == voter]

    def renew(self, vote: Vote) -> None:
        """Makes a standing vote its voter's latest."""
        self._standing[vote.voter, vote.second] = self._standing.pop((vote.voter, vote.second))

    def cast(self, vote: Vote) -> None:
        before = self.target_of(vote.voter, vote.second)
        if before == vote.target:
            return
        self.changes.append(vote)
        self._standing.pop((vote.voter, vote.second), None)
        if vote.target is not None:
            self._standing[vote.voter, vote.second] = vote
        for target, sign in ((before, -1), (vote.target, 1)):
            if target:
                self._resize(target, self.votes_on(target) + sign * self._weights[vote.voter])

    def weigh(self, weights: dict[str, int]) -> None:
        self._weights = weights
        for target in self._reached:
            self._resize(target, sum(weights[vote.voter] for vote in self.standing() if vote.target == target))

    def votes_on(self, target: str) -> int:
        return len(self._reached.get(target, ()))

    def standing(self) -> list[Vote]:
        return list(self._standing.values())

    def sizes(self) -> dict[str, int]:
        """The votes on each target that has any."""
        return {target: len(reached) for target, reached in self._reached.items() if reached}

    def wagons(self) -> tuple[Wagon, ...]:
        """The wagons, largest first. Among equals, first the one that has held its total longest."""
        order = sorted((-len(sizes), sizes[-1], target) for target, sizes in self._reached.items() if sizes)
        voters = grouped((vote.target, vote) for vote in self.standing())
        return tuple(Wagon(target, -size, tuple(voters[target])) for size, _, target in order)

    def _resize(self, target: str, total: int) -> None:
        sizes = self._reached.setdefault(target, [])
        sizes[total:] = [len(self.changes)] * (total - len(sizes))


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

    def cast(self, name: str, voter: str, *, in_favour: bool) -> None:
        voters = self._voters.setdefault(name, [])
        if in_favour and voter not in voters:
            voters.append(voter)
        elif not in_favour and voter in voters:
            voters.remove(voter)

    def keep_only(self, voters: set[str]) -> None:
        self._voters = {name: [voter for voter in held if voter in voters] for name, held in self._voters.items()}

    def extend(self, post: int) -> None:
        self.extended_at.append(post)
        self._voters[EXTEND] = []


def _votes_needed(share: str, alive: int) -> int:
    needed = {"third": ceil(alive / 3), "majority": alive // 2 + 1, "two-thirds": ceil(alive * 2 / 3), "all": alive}
    return max(needed[share], 1)
