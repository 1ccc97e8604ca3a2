"""What the mafia and each townie have asked for tonight."""

from dataclasses import dataclass, field

from modtool.errors import ModtoolError
from modtool.game.events.variants import Guns
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.entries import Entry
from modtool.night.rulings import Rulings
from modtool.roles.catalogue import MAFIA, team_of
from modtool.variants.orders import NOTHING, Disallowed, Verdicts, sender, words_of

FIRE, BOW_OUT, LOAD, HATE = "fire", "bow out", "load", "hate"
_GOON_WORDS = {
    LOAD: ("load", "loads", "target", "targets"),
    HATE: ("hate", "hates", "hated", "trade", "trades", "exchange"),
    "twice": ("twice", "x2"),
}
_TOWN_WORDS = {
    FIRE: ("fire", "fires", "shoot", "shoots", "pull the trigger", "pulls the trigger"),
    BOW_OUT: ("bow out", "bows out", "bow-out", "bowout", "bow"),
}


@dataclass(frozen=True)
class Plan:
    """The mafia's one action."""

    goon: Seat
    loads: tuple[Seat, ...] = ()
    hates: tuple[Seat, ...] = ()
    entries: tuple[Entry, ...] = ()


@dataclass
class Orders:
    plan: Plan | None = None
    triggers: dict[str, tuple[str, Entry]] = field(default_factory=dict)  # by seat key
    verdicts: Verdicts = field(default_factory=Verdicts)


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


def read_orders(game: Game, entries: list[Entry], rulings: Rulings) -> Orders:
    orders = Orders()
    for entry in (entry for entry in entries if not entry.by_moderator):
        try:
            seat = sender(entry, game, rulings)
            (_take_plan if is_goon(game, seat) else _take_trigger)(orders, game, seat, entry)
        except ModtoolError as refusal:
            orders.verdicts.refuse(entry, refusal)
    return orders


def _take_trigger(orders: Orders, game: Game, seat: Seat, entry: Entry) -> None:
    if not game.state.number:
        raise Disallowed("only the mafia acts before the game")
    try:
        words = words_of(entry.text, game, _TOWN_WORDS)
    except ModtoolError:
        words = []
    if words not in ([FIRE], [BOW_OUT]):
        raise ModtoolError(f'{seat.name} can only "{FIRE}" or "{BOW_OUT}"')
    orders.verdicts.count(entry, [orders.triggers[seat.key][1]] if seat.key in orders.triggers else [])
    orders.triggers[seat.key] = str(words[0]), entry


def _take_plan(orders: Orders, game: Game, seat: Seat, entry: Entry) -> None:
    plan, before = _plan(game, seat, entry), orders.plan
    _check(game, plan)
    if before and _completes(plan, before, allowance(game)):
        plan = Plan(seat, before.loads + plan.loads, before.hates + plan.hates, (*before.entries, entry))
        before = None
    orders.verdicts.count(entry, before.entries if before else ())
    orders.plan = plan


def _completes(plan: Plan, before: Plan, allowed: int) -> bool:
    """The loads and the Hated may come on a line each."""
    loads, hates = (plan.loads, before.loads), (plan.hates, before.hates)
    apart = not all(loads) and not all(hates) and bool(plan.loads or plan.hates) and bool(before.loads or before.hates)
    return apart and sum(map(len, (*loads, *hates))) <= allowed


def _plan(game: Game, seat: Seat, entry: Entry) -> Plan:
    named: dict[str, list[Seat]] = {LOAD: [], HATE: []}
    words, verb = words_of(entry.text, game, _GOON_WORDS), None
    for word in words:
        if isinstance(word, str) and word in named:
            verb = word
        elif verb and isinstance(word, Seat):
            named[verb].append(word)
        elif verb and word == "twice" and named[verb]:
            named[verb].append(named[verb][-1])
        elif word not in (NOTHING, 0):
            raise ModtoolError(f"write it like this: {form(game, seat)}")
    if not (named[LOAD] or named[HATE] or NOTHING in words or 0 in words):
        raise ModtoolError('it names nobody: add the players, or write "no action"')
    return Plan(seat, tuple(named[LOAD]), tuple(named[HATE]), (entry,))


def _check(game: Game, plan: Plan) -> None:
    bullets, named = guns_of(game).bullets, (*plan.loads, *plan.hates)
    dead = [seat.name for seat in named if not seat.alive]
    for wrong, reason in (
        (dead, f"{' and '.join(dead)} is dead"),
        (plan.loads and not game.state.number, "no gun is loaded before the game"),
        (any(is_goon(game, seat) for seat in plan.loads), "the mafia holds no guns to load"),
        (len(set(plan.loads)) < len(plan.loads), "a gun takes one bullet"),
        (len(plan.loads) > bullets, f"the mafia has too few bullets: {bullets}"),
        (len(named) > allowance(game), f"that is {len(named)} names, and tonight allows {allowance(game)}"),
    ):
        if wrong:
            raise Disallowed(reason)
