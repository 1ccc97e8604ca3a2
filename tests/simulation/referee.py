"""What the players really did in a phase, and what follows from it by the rules."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product

VERBS = {"goon": "kill", "doctor": "protect", "cop": "investigate"}


@dataclass
class Deed:
    """A vote, a night action or a modkill, as it was meant. Seats are places in the roster."""

    time: datetime
    verb: str
    seat: int
    target: int | None = None
    post: object = None
    is_allowed: bool = False  # the moderator lets it count, however late
    edited: datetime | None = None
    # Where the rules can fairly be read in two ways, as for an edit, each way is a list of deeds to take its place.
    readings: list | None = None


@dataclass
class Phase:
    kind: str
    number: int
    living: list  # as it began
    deadline: datetime | None = None  # as last announced
    deeds: list = field(default_factory=list)
    is_plain: bool = True  # nothing happened in time that could need a ruling
    is_ruled: bool = False  # the moderator was asked, and had to guess, so the outcome is theirs

    @property
    def has_edits(self):
        return any(deed.readings for deed in self.deeds)

    def is_edited_late(self, deed):
        """By the deadline that holds, since an extension may be announced after the edit."""
        return deed.edited is not None and deed.edited > self.deadline

    def _ways(self, deed):
        """A late edit cannot count from its post."""
        return deed.readings[:1] if self.is_edited_late(deed) else deed.readings or [[deed]]

    def _histories(self):
        """Each way to read the phase: what was done in time, in order."""
        for ways in product(*map(self._ways, self.deeds)):
            deeds = sorted((deed for way in ways for deed in way), key=lambda deed: deed.time)
            yield [deed for deed in deeds if deed.time <= self.deadline or deed.is_allowed]

    def lynches(self, now, at_deadline):
        """Each fair end of the day: a seat, None for nobody, or "open" while it goes on."""
        return {self._lynch(deeds, now, at_deadline) for deeds in self._histories()}

    def _lynch(self, deeds, now, at_deadline):
        living, votes, wagons = set(self.living), {}, []
        for deed in deeds:
            if deed.verb == "modkill":
                living.remove(deed.seat)
            else:
                votes[deed.seat] = deed.target
            votes = {voter: target for voter, target in votes.items() if {voter, target} <= living}
            wagons = Counter(votes.values()).most_common(2)
            if wagons and wagons[0][1] > len(living) / 2:
                return wagons[0][0]
        if now <= self.deadline:
            return "open"
        has_leader = len({size for _, size in wagons}) == len(wagons) > 0
        return wagons[0][0] if has_leader and at_deadline == "plurality" else None

    def dawns(self):
        """Each fair end of the night: who dies, and whom the cop learns about. The last order of each kind counts."""
        found = set()
        for deeds in self._histories():
            last = {deed.verb: deed for deed in deeds}
            kill, protect, look = (last[verb].target if verb in last else None for verb in VERBS.values())
            victim = None if kill == protect else kill
            found.add((victim, None if look is None or last["investigate"].seat == victim else look))
        return found

    def standing(self, seat):
        """That seat's last deed in time, if any."""
        return next((deed for deed in reversed(next(self._histories())) if deed.seat == seat), None)


def winner(living_roles):
    if not living_roles:
        return "nobody"
    goons = living_roles.count("goon")
    return "town" if not goons else "mafia" if 2 * goons >= len(living_roles) else None
