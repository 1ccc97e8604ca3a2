"""A night of guns: loads, triggers, Hated, and who is dead at dawn."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from modtool.day.thresholds import thresholds
from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.night import Deed, Result
from modtool.game.events.seats import Death, ModifierChange
from modtool.game.events.variants import Guns
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.open_night import OpenNight
from modtool.night.report import Report, report_of
from modtool.notes import Note, fix, info
from modtool.roles.catalogue import lovers_of, team_of
from modtool.submissions.submission import Submission
from modtool.variants.roulette.orders import BOW_OUT, FIRE, HATE, LOAD, GunOrders, guns_of, is_goon, to_act

RULINGS = ("allow", "cancel", "kill", "save", "tell")
_WHY = {
    "gun": "fired a loaded gun",
    "hated": "is as Hated as the majority",
    "lover": "lost their lover",
    "moderator": "the moderator's ruling",
}


class _GunNight:
    """Plays the orders. Seats go by their keys."""

    def __init__(self, orders: GunOrders) -> None:
        self.game, self.rulings = orders.game, orders.tonight.rulings
        guns = guns_of(self.game)
        self.bullets = guns.bullets
        self.loaded = {self.game.state.seat_named(name).key for name in guns.loaded}
        self.shot: set[str] = set()
        self.gains: list[tuple[str, str]] = []  # a seat, and "hated" or "loved"
        self.deeds: list[Deed] = []
        self._play(orders)

    def _play(self, orders: GunOrders) -> None:
        game, cancelled = self.game, self.rulings.seats("cancel")
        plan = None if any(is_goon(game, game.state[key]) for key in cancelled) else orders.plan
        if plan:
            for target in plan.loads:
                self.load(plan.goon, target)
        usual = FIRE if game.rules.silent_townie == "fires" else BOW_OUT
        for seat in to_act(game):
            if not is_goon(game, seat) and seat.key not in cancelled:
                self.trigger(seat, orders.triggers[seat.key][0] if seat.key in orders.triggers else usual)
        if plan:  # last, since a Hated that would kill does not count
            for target in plan.hates:
                self.hate(plan.goon, target)

    def hatred(self, seat: Seat) -> int:
        gained = Counter(modifier for key, modifier in self.gains if key == seat.key)
        return seat.hated + gained["hated"] - seat.loved - gained["loved"]

    def dead(self) -> dict[str, str]:
        """The dead, each with the cause. Each death lowers the majority, which may take someone else."""
        game, saved = self.game, self.rulings.seats("save")
        dead = dict.fromkeys(self.rulings.seats("kill"), "moderator") | dict.fromkeys(self.shot - saved, "gun")
        while True:
            left = [seat for seat in game.state.living if seat.key not in dead]
            majority = thresholds(len(left), replace(game.rules, hammer=True)).majority or 0
            mortal = [seat for seat in left if seat.key not in saved]
            more = {s.key: "lover" for s in mortal if any(lover.key in dead for lover in lovers_of(game, s))}
            more = more or {seat.key: "hated" for seat in mortal if self.hatred(seat) >= majority}
            if not more:
                return dead
            dead |= more

    def load(self, goon: Seat, target: Seat) -> None:
        why = "that gun was loaded already, so the bullet is lost" if target.key in self.loaded else None
        self.deeds.append(_deed(goon, LOAD, target, why))
        self.loaded.add(target.key)
        self.bullets -= 1

    def trigger(self, seat: Seat, verb: str) -> None:
        is_loaded = seat.key in self.loaded
        if not is_loaded:
            self.gains.append((seat.key, "loved" if verb == FIRE else "hated"))
        elif verb == FIRE:
            self.shot.add(seat.key)
            self.loaded.remove(seat.key)
        why = "the gun was loaded" if is_loaded else f"the gun was empty: one more {self.gains[-1][1].title()}"
        self.deeds.append(Deed(player=seat.name, ability=verb.replace(" ", "-"), verb=verb, why=why))

    def hate(self, goon: Seat, target: Seat) -> None:
        before = self.dead()
        self.gains.append((target.key, "hated"))
        if kills := self.dead().keys() != before.keys():
            self.gains.pop()
        self.deeds.append(_deed(goon, HATE, target, "it would have killed at dawn" if kills else None))
        if not self.game.state.number:
            self.bullets -= self.game.rules.bullets_per_hated


def _deed(goon: Seat, verb: str, target: Seat, failure: str | None) -> Deed:
    return Deed(player=goon.name, ability=verb, verb=verb, targets=(target.name,), worked=not failure, why=failure)


def resolve(game: Game, submissions: list[Submission]) -> Report:
    if not all(team_of(game, seat) for seat in game.state.seats):
        raise ModtoolError("Not every player has a role.", fix("Deal them", "deal"))
    tonight = OpenNight(game, submissions, RULINGS)
    orders = GunOrders(tonight)
    night = _GunNight(orders)
    dead, rules = night.dead(), game.rules
    victims = [seat for seat in game.state.living if seat.key in dead]
    survivors = [seat for seat in game.state.living if seat.key not in dead]
    dawn = tonight.dawn(dead, night.deeds, _results(night, survivors))
    loaded = tuple(seat.name for seat in survivors if seat.key in night.loaded and rules.guns_stay_loaded)
    events: list[Event] = [ModifierChange(player=game.state[key].name, add=(gain,)) for key, gain in night.gains]
    events += [Death(player=seat.name, cause="night") for seat in victims]
    silent = [s for s in to_act(game) if (not orders.plan if is_goon(game, s) else s.key not in orders.triggers)]
    tonight.questions += tonight.verdicts.questions(anyone_silent=bool(silent))
    tonight.notes += _notes(night, orders, survivors, loaded)
    deaths = {seat.name: _WHY[dead[seat.key]] for seat in victims}
    return report_of(tonight, dawn, [*events, Guns(bullets=night.bullets, loaded=loaded), dawn], deaths, silent)


def _results(night: _GunNight, survivors: list[Seat]) -> Iterator[Result]:
    for seat in survivors:
        if is_goon(night.game, seat):
            left = "1 bullet" if night.bullets == 1 else f"{night.bullets} bullets"
            yield Result(player=seat.name, ability="bullets", result=left)
        if night.game.rules.loved_hated == "told" and any(key == seat.key for key, _ in night.gains):
            yield Result(player=seat.name, ability="standing", result=_standing(night.hatred(seat)))


def _standing(hatred: int) -> str:
    return f"{'Hated' if hatred > 0 else 'Loved'} x{abs(hatred)}" if hatred else "neither Loved nor Hated"


def _notes(night: _GunNight, orders: GunOrders, survivors: list[Seat], loaded: tuple[str, ...]) -> Iterator[Note]:
    rules, plan = night.game.rules, orders.plan
    unused = rules.loads_per_night - (len(plan.loads + plan.hates) if plan else 0)
    if night.game.state.number and unused:
        yield info("night.hated-unused", unused=unused)
    if plan and len(plan.submissions) > 1:
        yield info("night.taken-together", lines=[submission.origin.number for submission in plan.submissions])
    yield info("night.guns", bullets=night.bullets, loaded=loaded or "none")
    for seat in filter(night.hatred, survivors):
        yield info("night.standing", player=seat.name, standing=_standing(night.hatred(seat)))
