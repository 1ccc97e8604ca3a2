"""A night of guns: loads, triggers, Hated, and who is dead at dawn."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.night import Dawn, Deed, Notice, Result, Victim
from modtool.game.events.seats import Death, Modifier
from modtool.game.events.variants import Guns
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.cast import cast_of
from modtool.night.entries import Entry
from modtool.night.report import Report
from modtool.night.rulings import Rulings, read_rulings
from modtool.roles.catalogue import flip_of, lovers_of, team_of
from modtool.rules.thresholds import thresholds
from modtool.variants.roulette.orders import BOW_OUT, FIRE, HATE, LOAD, Orders, guns_of, is_goon, read_orders, to_act

_RULINGS = ("allow", "cancel", "kill", "save", "tell")
_WHY = {
    "gun": "fired a loaded gun",
    "hated": "is as Hated as the majority",
    "lover": "lost their lover",
    "moderator": "the moderator's ruling",
}


@dataclass
class _Night:
    """Seats go by their keys."""

    game: Game
    rulings: Rulings
    bullets: int
    loaded: set[str]
    shot: set[str] = field(default_factory=set)
    gains: list[tuple[str, str]] = field(default_factory=list)  # a seat, and "hated" or "loved"
    deeds: list[Deed] = field(default_factory=list)

    def hatred(self, seat: Seat) -> int:
        gained = Counter(modifier for key, modifier in self.gains if key == seat.key)
        return seat.hated + gained["hated"] - seat.loved - gained["loved"]

    def dead(self) -> dict[str, str]:
        """With the cause. Each death lowers the majority, which may take someone else."""
        game, saved = self.game, self.rulings.seats("save")
        dead = dict.fromkeys(self.rulings.seats("kill"), "moderator") | dict.fromkeys(self.shot - saved, "gun")
        while True:
            left = [seat for seat in game.state.living if seat.key not in dead]
            majority = thresholds(len(left), replace(game.rules, hammer=True)).majority or 0
            mortal = [seat for seat in left if seat.key not in saved]
            more = {s.key: "lover" for s in mortal if any(lover.key in dead for lover in lovers_of(game, s))}
            if not (more := more or {seat.key: "hated" for seat in mortal if self.hatred(seat) >= majority}):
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


def resolve(game: Game, entries: list[Entry]) -> Report:
    if not all(team_of(game, seat) for seat in game.state.seats):
        raise ModtoolError("Not every player has a role. Deal them with: modtool deal")
    rulings, questions = read_rulings(entries, cast_of(game), game, _RULINGS)
    orders = read_orders(game, entries, rulings)
    night = _played(game, orders, rulings)
    dead, rules = night.dead(), game.rules
    # In the roster's order, which says nothing of how each died.
    victims = [seat for seat in game.state.living if seat.key in dead]
    survivors = [seat for seat in game.state.living if seat.key not in dead]
    dawn = Dawn(
        victims=tuple(
            Victim(player=s.name, flip=flip_of(game, s).text or None, cause=dead[s.key] if rules.show_cause else None)
            for s in victims
        ),
        actions=tuple(night.deeds),
        results=tuple(_results(night, survivors)),
        notices=tuple(
            Notice(
                player=r.actor.name, kind="message", about=r.words, sent=rules.tell_dead or r.actor.seat in survivors
            )
            for r in rulings.of("tell")
        ),
        rulings=tuple(map(str, rulings.all)),
    )
    loaded = tuple(seat.name for seat in survivors if seat.key in night.loaded and rules.guns_stay_loaded)
    events: list[Event] = [Modifier(player=game.state[key].name, add=(gain,)) for key, gain in night.gains]
    events += [Death(player=seat.name, cause="night") for seat in victims]
    silent = [s for s in to_act(game) if (not orders.plan if is_goon(game, s) else s.key not in orders.triggers)]
    return Report(
        night=game.state.number,
        dawn=dawn,
        events=(*events, Guns(bullets=night.bullets, loaded=loaded), dawn),
        deaths={seat.name: _WHY[dead[seat.key]] for seat in victims},
        verdicts=orders.verdicts.in_order(),
        silent=tuple(seat.name for seat in silent),
        questions=(*questions, *orders.verdicts.questions(entries, bool(silent))),
        notes=tuple(_notes(night, orders, survivors, loaded)),
    )


def _played(game: Game, orders: Orders, rulings: Rulings) -> _Night:
    guns, cancelled = guns_of(game), rulings.seats("cancel")
    plan = None if any(is_goon(game, game.state[key]) for key in cancelled) else orders.plan
    night = _Night(game, rulings, guns.bullets, {game.state.seat_named(name).key for name in guns.loaded})
    if plan:
        for target in plan.loads:
            night.load(plan.goon, target)
    usual = FIRE if game.rules.silent_townie == "fires" else BOW_OUT
    for seat in to_act(game):
        if not is_goon(game, seat) and seat.key not in cancelled:
            night.trigger(seat, orders.triggers[seat.key][0] if seat.key in orders.triggers else usual)
    if plan:  # last, since a Hated that would kill does not count
        for target in plan.hates:
            night.hate(plan.goon, target)
    return night


def _results(night: _Night, survivors: list[Seat]) -> Iterator[Result]:
    for seat in survivors:
        if is_goon(night.game, seat):
            yield Result(
                player=seat.name, ability="bullets", result=f"{night.bullets} bullet{'s' * (night.bullets != 1)}"
            )
        if night.game.rules.loved_hated == "told" and any(key == seat.key for key, _ in night.gains):
            yield Result(player=seat.name, ability="standing", result=_standing(night.hatred(seat)))


def _standing(hatred: int) -> str:
    return f"{'Hated' if hatred > 0 else 'Loved'} x{abs(hatred)}" if hatred else "neither Loved nor Hated"


def _notes(night: _Night, orders: Orders, survivors: list[Seat], loaded: tuple[str, ...]) -> Iterator[str]:
    rules, plan = night.game.rules, orders.plan
    if night.game.state.number and (unused := rules.loads_per_night - (len(plan.loads + plan.hates) if plan else 0)):
        yield f"The mafia named nobody for {unused} of its Hated, so that goes unused."
    if plan and len(plan.entries) > 1:
        yield f"Lines {' and '.join(str(entry.line) for entry in plan.entries)} are taken together."
    yield f"Bullets left: {night.bullets}. Guns still loaded: {', '.join(loaded) or 'none'}."
    yield from (f"{seat.name} is {_standing(hatred)}." for seat in survivors if (hatred := night.hatred(seat)))
