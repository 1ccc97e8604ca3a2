"""Russian Roulette: the mafia loads guns, and each townie fires or bows out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from modtool.day.outcome import thresholds
from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.night import Deed, Guns, Result
from modtool.game.events.seats import Death, ModifierChange
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.actors import Offer
from modtool.night.open_night import OpenNight
from modtool.night.report import Report, report_of
from modtool.notes import Note, fix, info
from modtool.phrasebook import Phrase, phrase
from modtool.roles.definitions import MAFIA, TOWN
from modtool.roles.knowledge import title_of
from modtool.roles.seats import abilities_of, lovers_of, passives_of, team_of
from modtool.roles.wins import Win, declared_win
from modtool.settings.roles import RouletteSettings
from modtool.submissions.submission import Submission
from modtool.submissions.verdicts import PASSED_ON, Disallowed
from modtool.variants.mechanics import Mechanics, Script
from modtool.variants.words import NOTHING, wording_in_time, words_of

FIRE, BOW_OUT, LOAD, HATE = "fire", "bow out", "load", "hate"
_GOON_VERBS = {LOAD: ("load", "target"), HATE: ("hate", "trade", "exchange")}
_TOWN_VERBS = {FIRE: ("fire", "shoot", "pull the trigger"), BOW_OUT: ("bow out", "bow")}
RULINGS = ("allow", "cancel", "kill", "save", "tell")
_WHY = {
    "gun": "fired a loaded gun",
    "hated": "is as Hated as the majority",
    "lover": "lost their lover",
    "moderator": "the moderator's ruling",
}
_STATED = ("bullets", "bullets_traded", "bullets_per_hated", "loads_per_night", "guns_stay_loaded", "silent_townie")


@dataclass(frozen=True)
class MafiaPlan:
    """The mafia's one action."""

    goon: Seat
    loads: tuple[Seat, ...] = ()
    hates: tuple[Seat, ...] = ()
    submissions: tuple[Submission, ...] = ()

    def __str__(self) -> str:
        named = {LOAD: self.loads, HATE: self.hates}
        parts = [f"{verb} {', '.join(seat.name for seat in seats)}" for verb, seats in named.items() if seats]
        return " and ".join(parts) or "take no action"


class GunOrders:
    def __init__(self, tonight: OpenNight) -> None:
        self.tonight, self.game = tonight, tonight.game
        self.plan: MafiaPlan | None = None
        self.triggers: dict[str, tuple[str, Submission]] = {}  # by seat key
        tonight.verdicts.take_each(self._take, lambda seat: seat in to_act(self.game))

    def _take(self, submission: Submission, seat: Seat) -> None:
        if is_goon(self.game, seat):
            self._take_plan(submission, seat)
        elif self.game.state.number:
            self._take_trigger(submission, seat)
        else:
            raise Disallowed(phrase("night.only-mafia-acts"), reply=PASSED_ON)

    def _take_trigger(self, submission: Submission, seat: Seat) -> None:
        read = partial(_trigger, self.game, seat)
        wording = wording_in_time(self.tonight, submission, seat, read, _TOWN_VERBS)
        trigger, before = read(" ".join(wording.orders)), self.triggers.get(seat.key)
        self.triggers[seat.key] = trigger, submission
        self.tonight.verdicts.count(submission, replacing=before[1:] if before else (), understood=trigger)

    def _take_plan(self, submission: Submission, seat: Seat) -> None:
        read = partial(_plan, self.game, seat, submission)
        wording = wording_in_time(self.tonight, submission, seat, read, _GOON_VERBS)
        plan = read(", ".join(wording.orders))
        # "Load Ann and Bob. Actually, load Cat" may change one name, or both.
        is_partial = any(_shape(read(dropped)) != _shape(plan) for dropped in wording.dropped)
        if (is_partial or wording.amends) and any(_shape(plan)):
            raise ModtoolError("it is not clear how much of the plan it changes")
        if reason := why_not_plan(self.game, plan):
            raise Disallowed(reason)
        self.tonight.verdicts.count(submission, replacing=self._adopt(plan, submission), understood=str(plan))

    def _adopt(self, plan: MafiaPlan, submission: Submission) -> tuple[Submission, ...]:
        """Makes it the mafia's plan, or a part of it. Returns the submissions that it replaces."""
        seat, before = plan.goon, self.plan
        if before and _completes(plan, before, allowance(self.game)):
            submissions = (*before.submissions, submission)
            self.plan = MafiaPlan(seat, before.loads + plan.loads, before.hates + plan.hates, submissions)
            return ()
        self.plan = plan
        return before.submissions if before else ()


def is_goon(game: Game, seat: Seat) -> bool:
    return team_of(game, seat) == MAFIA


def to_act(game: Game) -> list[Seat]:
    return [seat for seat in game.state.living if game.state.number or is_goon(game, seat)]


def guns_of(game: Game) -> Guns:
    return next(reversed(game.events_of(Guns)), Guns(bullets=game.rules.bullets))


def allowance(game: Game) -> int:
    """How many loads and Hated the mafia has tonight, together."""
    rules = game.rules
    if game.state.number:
        return rules.loads_per_night
    return min(rules.bullets_traded, guns_of(game).bullets) // rules.bullets_per_hated


def form(game: Game, seat: Seat) -> str:
    if not is_goon(game, seat):
        return f"{FIRE} / {BOW_OUT}"
    verbs = "load PLAYER, hate PLAYER" if game.state.number else "hate PLAYER, PLAYER"
    return f"{verbs} (one line for the team, up to {allowance(game)} names; {guns_of(game).bullets} bullets left)"


def _completes(plan: MafiaPlan, before: MafiaPlan, allowed: int) -> bool:
    """Whether the plan adds to the one before, since the loads and the Hated may come on a line each."""
    loads, hates = (plan.loads, before.loads), (plan.hates, before.hates)
    apart = not all(loads) and not all(hates) and bool(plan.loads or plan.hates) and bool(before.loads or before.hates)
    return apart and sum(map(len, (*loads, *hates))) <= allowed


def _shape(plan: MafiaPlan) -> tuple[int, int]:
    return len(plan.loads), len(plan.hates)


def _trigger(game: Game, seat: Seat, text: str) -> str:
    try:
        words = words_of(text, game, _TOWN_VERBS, {})
    except ModtoolError:
        words = []
    if words not in ([FIRE], [BOW_OUT]):
        raise ModtoolError(f'{seat.name} can only "{FIRE}" or "{BOW_OUT}"')
    return str(words[0])


def _plan(game: Game, seat: Seat, submission: Submission, text: str) -> MafiaPlan:
    named: dict[str, list[Seat]] = {LOAD: [], HATE: []}
    words, verb = words_of(text, game, _GOON_VERBS, {"twice": ("twice", "x2")}), None
    for place, word in enumerate(words):
        if isinstance(word, str) and word in named:
            verb = word
        elif verb and isinstance(word, Seat):
            named[verb].append(word)
        elif verb and word == "twice" and named[verb]:
            named[verb].append(named[verb][-1])
        elif word not in (NOTHING, 0) or (len(words) > 1 and words[place - 1] != verb):
            raise ModtoolError(f"write it like this: {form(game, seat)}")
    if not (named[LOAD] or named[HATE] or NOTHING in words or 0 in words):
        raise ModtoolError('it names nobody: add the players, or write "no action"')
    return MafiaPlan(seat, tuple(named[LOAD]), tuple(named[HATE]), (submission,))


def why_not_plan(game: Game, plan: MafiaPlan) -> Phrase | None:
    bullets, named, allowed = guns_of(game).bullets, (*plan.loads, *plan.hates), allowance(game)
    dead = [seat.name for seat in named if not seat.alive]
    refusals = (
        (dead, phrase("night.dead", players=dead, count=len(dead))),
        (plan.loads and not game.state.number, phrase("night.too-soon-to-load")),
        (any(is_goon(game, seat) for seat in plan.loads), phrase("night.mafia-has-no-gun")),
        (len(set(plan.loads)) < len(plan.loads), phrase("night.loaded-twice")),
        (len(plan.loads) > bullets, phrase("night.too-few-bullets", bullets=bullets)),
        (len(named) > allowed, phrase("night.too-many-names", names=len(named), allowed=allowed)),
    )
    return next((reason for applies, reason in refusals if applies), None)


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


class Roulette(Mechanics):
    acts_before_the_game = True
    rulings = RULINGS
    settings = RouletteSettings

    def problems(self, game: Game) -> list[Phrase]:
        unplayable = {
            title_of(game, seat)
            for seat in game.state.seats
            if passives_of(game, seat) or any(not (a.team_kill or a.has("day")) for a in abilities_of(game, seat))
        }
        return [*super().problems(game), *(phrase("night.not-in-roulette", role=title) for title in sorted(unplayable))]

    def resolve(self, game: Game, submissions: list[Submission]) -> Report:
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

    def offers(self, game: Game) -> list[Offer]:
        offers = []
        for seat in to_act(game):
            if not is_goon(game, seat):
                offers += [Offer(seat.name, FIRE), Offer(seat.name, BOW_OUT)]
                continue
            plans = [MafiaPlan(seat, loads=(target,)) for target in game.state.living]
            plans += [MafiaPlan(seat, hates=(target,)) for target in game.state.living]
            if legal := tuple(str(plan) for plan in plans if not why_not_plan(game, plan)):
                offers.append(Offer(seat.name, "", (legal, *[("", *legal)] * (allowance(game) - 1))))
            offers.append(Offer(seat.name, "no action"))
        return offers

    def prompts(self, game: Game) -> list[tuple[Seat, str]]:
        return [(seat, form(game, seat)) for seat in to_act(game)]

    def win(self, game: Game) -> Win | None:
        win = super().win(game)
        if win and not game.state.living:  # the town needs no survivor
            return Win((TOWN,), declared_win(game, [TOWN]).players, "every threat to the town is dead")
        return win

    def role_pm(self, game: Game, seat: Seat, usual: Script) -> Script:
        own = {
            "abilities": [ability for ability in usual.view["abilities"] if not ability.team_kill],
            "rules": usual.view["rules"] | {name: getattr(game.rules, name) for name in _STATED},
            "loads": is_goon(game, seat),
        }
        return Script("roulette-role-pm", {**usual.view, **own})
