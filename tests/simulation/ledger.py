"""The game file, read as plain TOML. It is what players must have been told, and never the judge of what is right."""

import tomllib
from dataclasses import dataclass


@dataclass
class Seat:
    role: str
    holders: list  # the people who have held it, in order
    is_alive: bool = True

    @property
    def holder(self):
        return self.holders[-1]


class Ledger:
    """A seat is known by its place in the roster. `person` gives who is meant by a name."""

    def __init__(self, text, person):
        self.file = game = tomllib.loads(text)
        self.thread, self.rules, self.events = game["thread"], game["rules"], game.get("events", [])
        self.seats = [Seat(player["role"], [person(player["name"])]) for player in game["players"]]
        self.phase, self.deadline = ("setup", 0), None
        self._taken = {}  # by each substitute, the seat that they took last
        self.facts = set()  # what the thread is owed
        self.results = {}  # by night: the cop's seat, the target's seat, and whether that is town
        for event in self.events:
            self._follow(event, lambda name: self.seat_of(person(name)), person)

    def _follow(self, event, seat_of, person):
        match event["type"]:
            case "day" | "night":
                self.phase, self.deadline = (event["type"], event["number"]), event.get("deadline")
                self.facts.add(self.phase)
            case "deadline":
                self.deadline = event.get("deadline")
            case "death":
                self.facts.add(("dead", seat := seat_of(event["player"])))
                self.seats[seat].is_alive = False
            case "replace":
                self._taken[person(event["by"])] = seat = seat_of(event["player"])
                self.seats[seat].holders.append(person(event["by"]))
                self.facts.add(("replaces", person(event["by"]), person(event["player"])))
            case "dawn":
                self.facts.add(("dawn", self.phase[1]))
                for one in event.get("results", []):
                    self.results[self.phase[1]] = (
                        seat_of(one["player"]),
                        seat_of(one["target"]),
                        one["result"] == "town",
                    )
            case "game-over":
                self.phase = ("over", 0)
                self.facts.add(self.phase)

    def seat_of(self, person):
        """The seat that they hold or last held, if any."""
        held = [place for place, seat in enumerate(self.seats) if person in seat.holders]
        return self._taken.get(person, next(iter(held), None))

    @property
    def living(self):
        return [place for place, seat in enumerate(self.seats) if seat.is_alive]

    @property
    def players(self):
        """The living."""
        return [self.seats[place].holder for place in self.living]

    def role_of(self, person):
        seat = self.seat_of(person)
        return None if seat is None else self.seats[seat].role

    def with_role(self, role):
        return [person for person in self.players if self.role_of(person) == role]
