"""What the mafia and each townie have asked for tonight."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from modtool.errors import ModtoolError
from modtool.game.events.variants import Guns
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.offers import Offer
from modtool.night.open_night import OpenNight
from modtool.phrasebook import Phrase, phrase
from modtool.roles.catalogue import MAFIA, team_of
from modtool.submissions.clauses import Grammar
from modtool.submissions.submission import Submission
from modtool.submissions.verdicts import PASSED_ON, Disallowed
from modtool.variants.words import NOTHING, has_verb, words_of

FIRE, BOW_OUT, LOAD, HATE = "fire", "bow out", "load", "hate"
_GOON_VERBS = {LOAD: ("load", "target"), HATE: ("hate", "trade", "exchange")}
_TOWN_VERBS = {FIRE: ("fire", "shoot", "pull the trigger"), BOW_OUT: ("bow out", "bow")}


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
        wording = self.tonight.wording(submission, seat, Grammar(read, partial(has_verb, verbs=_TOWN_VERBS)))
        self.tonight.require_in_time(submission, seat)
        trigger, before = read(" ".join(wording.orders)), self.triggers.get(seat.key)
        self.triggers[seat.key] = trigger, submission
        self.tonight.verdicts.count(submission, replacing=before[1:] if before else (), understood=trigger)

    def _take_plan(self, submission: Submission, seat: Seat) -> None:
        read = partial(_plan, self.game, seat, submission)
        wording = self.tonight.wording(submission, seat, Grammar(read, partial(has_verb, verbs=_GOON_VERBS)))
        self.tonight.require_in_time(submission, seat)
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


def gun_offers(game: Game) -> Iterator[Offer]:
    for seat in to_act(game):
        if not is_goon(game, seat):
            yield from (Offer(seat.name, FIRE), Offer(seat.name, BOW_OUT))
            continue
        plans = [MafiaPlan(seat, loads=(target,)) for target in game.state.living]
        plans += [MafiaPlan(seat, hates=(target,)) for target in game.state.living]
        if legal := tuple(str(plan) for plan in plans if not why_not_plan(game, plan)):
            yield Offer(seat.name, "", (legal, *[("", *legal)] * (allowance(game) - 1)))
        yield Offer(seat.name, "no action")
