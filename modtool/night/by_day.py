"""Abilities that are used by day. Each is resolved alone and at once, so nothing of the night reaches it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import gcd

from modtool.errors import ModtoolError
from modtool.game.events import Event
from modtool.game.events.deal import Draw
from modtool.game.events.marks import Unmark
from modtool.game.events.night import DayAction, DayOutcome, Use
from modtool.game.events.phases import Night
from modtool.game.events.seats import Death
from modtool.game.model import Game
from modtool.game.state import HeldMark, Seat
from modtool.night.actors import Action, Actor, actors_of
from modtool.night.history import NightMessages, with_events
from modtool.night.open_night import OpenNight
from modtool.night.ordering import settle_all
from modtool.night.orders import grammar_of, read_orders
from modtool.night.results import results_of
from modtool.night.settled_actions import SettledActions
from modtool.phrasebook import Words, phrase
from modtool.roles.definitions import TOWN
from modtool.roles.seats import DAY_EFFECTS, POISON, Ability, modifiers_of
from modtool.submissions.submission import Submission
from modtool.submissions.wording import OrdersFound, wording_of

# What everyone can do on the days that the setting `attacks_from_day` opens.
ATTACK = Ability(name="attack", verb="attack", words=("ita",), does=("kill",), targets=1)


def read_day_action(game: Game, seat: Seat, words: str) -> Action:
    """The action that the words ask for. Raises ModtoolError unless the player may take it today."""
    actors = actors_of(game)
    actor = actors[seat.key]
    by_day = _by_day(actor, game)
    order, *more = read_orders(words, by_day, actors, game)
    if more or order.declined or order.ability not in by_day.abilities or len(order.targets) != 1:
        raise ModtoolError(f'Give one action and its target, such as "{by_day.abilities[0].verb} Bob".')
    action = Action(actor, order.ability, order.targets)
    if reason := next(_refusals(game, action), None):
        raise ModtoolError(f"{action} is not allowed: {reason}.")
    return action


def day_wording(game: Game, message: Submission, seat: Seat) -> OrdersFound:
    """The order in a PM that asks for one action by day, with its verb. Raises ModtoolError for any other PM."""
    actors = actors_of(game)
    grammar = grammar_of(_by_day(actors[seat.key], game), actors, game)
    wording = wording_of(message, 0, grammar, game)
    if len(wording.orders) > 1 or wording.dropped or not grammar.has_verb(wording.orders[0]):
        raise ModtoolError("it is not plainly one action")
    read_day_action(game, seat, wording.orders[0])
    return wording


def _by_day(actor: Actor, game: Game) -> Actor:
    abilities = [ability for ability in actor.abilities if ability.has("day")]
    abilities += [ATTACK] if game.rules.attacks_from_day is not None else []
    if not abilities:
        raise ModtoolError(f"{actor.name} has no ability to use by day.")
    return replace(actor, abilities=tuple(abilities))


def actions_on(game: Game, day: int) -> Iterator[tuple[DayAction, str, str]]:
    """That day's actions, each with the keys of its player and its target."""
    for event, state in game.replay_of(DayAction):
        if state.number == day:
            yield event, state.seat_named(event.player).key, state.seat_named(event.target).key


def day_results(game: Game, seat: Seat) -> list[NightMessages]:
    """What the seat has learned by day, for a substitute. Each has its day's number."""
    return [
        NightMessages(state.number, event.results, ())
        for event, state in game.replay_of(DayAction)
        if event.results and state.seat_named(event.player).key == seat.key
    ]


def pardoned_today(game: Game) -> list[str]:
    return [target for event, _, target in actions_on(game, game.state.number) if event.outcome == "pardoned"]


def _was_used(game: Game, action: Action, day: int) -> bool:
    wanted = (action.actor.seat.key, action.ability.name)
    return any((key, event.ability) == wanted for event, key, _ in actions_on(game, day))


def _refusals(game: Game, action: Action) -> Iterator[Words]:
    actor, ability, target, day = action.actor, action.ability, action.targets[0], game.state.number
    if len(ability.does) != 1 or ability.does[0] not in DAY_EFFECTS:
        yield "modtool cannot resolve that by day, so rule on it yourself and record what follows"
    if not target.seat.alive:
        yield f"{target.name} is dead"
    if ability.has("backup"):
        yield phrase("night.still-a-backup", player=actor.name)
    if ability is not ATTACK and actor.left.get(ability.name) == 0:
        yield "no uses are left"
    if _was_used(game, action, day):
        yield "it was already used today"
    if ability.has("non-consecutive") and _was_used(game, action, day - 1):
        yield "it cannot be used two days running"
    if not _is_its_day(ability, day) or (ability is ATTACK and day < (game.rules.attacks_from_day or 0)):
        yield f"it cannot be used on day {day}"
    if target is actor and action.does("pardon") and ability.shots is None:
        yield "only a governor with limited shots may save themselves"
    if target is actor and not action.does("pardon") and game.rules.self_target == "refused":
        yield phrase("night.self-target", player=actor.name)


def _is_its_day(ability: Ability, day: int) -> bool:
    """Whether the ability works that day. A limit that names nights binds the days with those numbers."""
    named = [modifier.number for modifier in ability.modifiers if modifier.name.startswith("night-")]
    wrong_parity = ability.has("even-night" if day % 2 else "odd-night")
    return not wrong_parity and not (ability.has("novice") and day < 2) and (not named or day in named)


def resolve_day_action(game: Game, action: Action) -> tuple[DayAction, list[Event], Death | None]:
    """The record of the action, the draw and the use that go with it, and the death that it causes."""
    actor, ability, target = action.actor, action.ability, action.targets[0]
    draws = [_attack_draw(game, actor)] if ability is ATTACK else []
    outcome, why = _attack(game, target, draws[0]) if draws else _outcome(action)
    record = DayAction(player=actor.name, ability=ability.name, target=target.name, outcome=outcome, why=why)
    if outcome == "learned":
        settled = SettledActions(OpenNight(game, []), [action])
        settle_all(settled)
        record = replace(record, results=tuple(results_of(actor, settled, ())))
    uses = [Use(player=actor.name, ability=ability.name)] if ability.shots is not None else []
    victim = {"killed": target, "backfired": actor}.get(outcome)
    cures = [Unmark(player=target.name, mark=held.name) for held in _cured(action) if outcome == "cured"]
    return record, [*draws, *uses, *cures], Death(player=victim.name, cause="shot") if victim else None


def _outcome(action: Action) -> tuple[DayOutcome, str]:
    same_team, target = action.targets[0].team == action.actor.team, action.targets[0]
    if action.does("pardon"):
        return "pardoned", "the vote is cancelled"
    if action.does("investigate"):
        return "learned", "it was answered at once"
    if action.ability.has("disloyal" if same_team else "loyal"):
        return "missed", f"it does not work on a player of {'the same' if same_team else 'another'} team"
    if action.does("unmark"):
        return ("cured", "it cleared the mark") if _cured(action) else ("missed", f"{target.name} has no such mark")
    if action.does("challenge") and target.team == TOWN:
        return "backfired", f"{target.name} is town"
    return "killed", f"{target.name} is not town" if action.does("challenge") else "nothing stops a kill by day"


def _cured(action: Action) -> list[HeldMark]:
    return [held for held in action.targets[0].seat.marks if held.name == action.ability.mark]


def dying_of_poison(game: Game, deaths: Sequence[Death]) -> list[Death]:
    """The deaths from last night's poison as the day ends, beside these deaths."""
    nights = game.events_of(Night)
    if game.rules.poison_kills != "next-day" or not nights:
        return []
    return [
        Death(player=seat.name)
        for seat in with_events(game, deaths).state.living
        if any(held.name == POISON and held.kills_on == nights[-1].number + 1 for held in seat.marks)
    ]


def _number_of(game: Game, actor: Actor, kind: str) -> int | None:
    return next((m.number for m in modifiers_of(game, actor.seat) if m.name.startswith(f"{kind}-")), None)


def _attack_draw(game: Game, attacker: Actor) -> Draw:
    """Draws a hit or a miss. Its purpose names no target, so taking it back and aiming again draws the same."""
    if not game.seed:
        raise ModtoolError('An attack needs a draw. Add a long random seed = "..." at the top of the game file.')
    own = _number_of(game, attacker, "accuracy")
    chance = min(100, game.rules.attack_chance if own is None else own)
    step = gcd(chance, 100)
    lots = ["hit"] * (chance // step) + ["miss"] * ((100 - chance) // step)
    return Draw.from_seed(game.seed, f"day {game.state.number}: attack by {attacker.seat.key}", lots)


def _attack(game: Game, target: Actor, draw: Draw) -> tuple[DayOutcome, str]:
    if draw.result == "miss":
        return "missed", "the draw was a miss"
    absorbed = [then.seat_named(one.target).key for one, then in game.replay_of(DayAction) if one.outcome == "absorbed"]
    if absorbed.count(target.seat.key) < (_number_of(game, target, "armor") or 0):
        return "absorbed", f"the draw was a hit, but {target.name}'s armor took it"
    return "killed", "the draw was a hit"
