"""Which lines count: a verdict for each, and what stands in for those who sent nothing."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

from modtool.errors import ModtoolError
from modtool.night.cast import (
    Action,
    Actor,
    in_roster_order,
    killers,
    living,
    slot_of,
    usable,
    why_not_target,
    why_not_tonight,
)
from modtool.night.desk import Desk
from modtool.night.entries import Entry
from modtool.night.orders import Order, read_orders
from modtool.roles.catalogue import Ability
from modtool.times import show_time


@dataclass(frozen=True)
class Verdict:
    line: int
    typed: str
    status: Literal["counted", "replaced", "refused"]
    reason: str = ""


@dataclass(frozen=True)
class Submissions:
    actions: list[Action]  # in the roster's order, so nothing later can depend on the file's
    verdicts: list[Verdict]
    silent: list[Actor]  # could have acted, and sent nothing that counts


@dataclass
class _Inbox:
    desk: Desk
    standing: dict[tuple[Actor, str], tuple[Action, Entry]] = field(default_factory=dict)
    declined: set[tuple[Actor, str]] = field(default_factory=set)  # by ability name
    heard: set[Actor] = field(default_factory=set)
    verdicts: dict[int, Verdict] = field(default_factory=dict)

    def slot(self, actor: Actor, ability: Ability) -> tuple[Actor, str]:
        return actor, slot_of(actor, ability, self.desk.cast, self.desk.game)

    def take(self, entry: Entry, place: int) -> None:
        try:
            actor, orders = _checked(entry, self.desk)
            if len({self.slot(actor, order.ability) for order in orders if order.ability}) < len(orders) > 1:
                raise ModtoolError(f"{actor.name} may take only one of these actions in a night")
        except ModtoolError as refusal:
            self.verdicts[entry.line] = Verdict(entry.line, entry.typed, "refused", str(refusal))
            return
        self.heard.add(actor)
        for order in orders:
            self.enter(actor, order, entry, place)
        self.verdicts[entry.line] = Verdict(entry.line, entry.typed, "counted")

    def enter(self, actor: Actor, order: Order, entry: Entry, place: int) -> None:
        ability = order.ability
        for_team = ability is not None and ability.team_kill and self.desk.rules.team_choice == "last"
        for slot, (action, _) in list(self.standing.items()):
            if ability is None or order.declined:
                own = action.actor is actor and ability in (None, action.ability)
            else:
                own = slot == self.slot(actor, ability)
            if own or (for_team and action.ability.team_kill):
                self.drop(slot, f"replaced by line {entry.line}")
        if ability is None or order.declined:
            self.declined |= {(actor, own.name) for own in actor.abilities if ability in (None, own)}
        else:
            action = Action(actor, ability, order.targets, place, words=order.words)
            self.standing[self.slot(actor, ability)] = action, entry

    def drop(self, slot: tuple[Actor, str], reason: str) -> None:
        action, entry = self.standing.pop(slot)
        self.verdicts[entry.line] = Verdict(entry.line, entry.typed, "replaced", f"{action} is {reason}")

    def agree_on_victim(self) -> None:
        picks = {slot: action for slot, (action, _) in self.standing.items() if action.ability.team_kill}
        if len(picks) < 2:
            return
        named = Counter(action.targets[0].name for action in picks.values())
        chosen, reason = None, "void: the team did not agree"
        if len(named) == 1 or self.desk.rules.team_choice == "majority":
            victim = self.desk.draw("team's victim", [name for name, n in named.items() if n == max(named.values())])
            chosen = max((a for a in picks.values() if a.targets[0].name == victim), key=lambda action: action.place)
            reason = f"part of the team's choice, which is {chosen}"
        for slot, action in picks.items():
            if action is not chosen:
                self.drop(slot, reason)

    def fill_in(self, actor: Actor, ability: Ability) -> None:
        slot = self.slot(actor, ability)
        if slot in self.standing or (actor, ability.name) in self.declined:
            return
        if action := _default(actor, ability, self.desk) or _drawn(actor, ability, self.desk):
            self.standing[slot] = replace(action, place=len(self.verdicts)), Entry(line=0, typed="")

    def fill_in_team_kill(self) -> None:
        team = {actor: actor.abilities[-1] for actor in killers(self.desk.cast)}
        named = any(action.ability.team_kill for action, _ in self.standing.values())
        disagreed = self.desk.rules.team_choice == "unanimous" and self.heard & {*team}
        if named or not any(kill in usable(actor, self.desk.game) for actor, kill in team.items()):
            return
        bound = [actor for actor, kill in team.items() if _is_mandatory(kill, self.desk)]
        free = {actor.name: actor for actor in bound if self.slot(actor, team[actor]) not in self.standing}
        if free and not disagreed:
            carrier = free[self.desk.draw("carrier of the team kill", list(free))]
            self.declined.discard((carrier, team[carrier].name))
            self.fill_in(carrier, team[carrier])
        else:
            self.desk.notes.append("The mafia makes no kill tonight.")


def collect(entries: list[Entry], desk: Desk) -> Submissions:
    inbox = _Inbox(desk)
    for place, entry in enumerate(entries):
        inbox.take(entry, place)
    inbox.agree_on_victim()
    named = any(action.ability.team_kill for action, _ in inbox.standing.values())
    silent = [a for a in living(desk.cast) if a not in inbox.heard and _is_awaited(a, named, desk)]
    for actor in living(desk.cast):
        for ability in usable(actor, desk.game):
            if not ability.team_kill:
                inbox.fill_in(actor, ability)
    inbox.fill_in_team_kill()
    actions = in_roster_order((action for action, _ in inbox.standing.values()), desk.cast)
    return Submissions(actions, [verdict for _, verdict in sorted(inbox.verdicts.items())], silent)


def _is_awaited(actor: Actor, victim_named: bool, desk: Desk) -> bool:
    settled = victim_named and desk.rules.team_choice == "last"
    if actor.role and actor.role.manual:
        return True
    return any(a.default != "use" and not (a.team_kill and settled) for a in usable(actor, desk.game))


def _checked(entry: Entry, desk: Desk) -> tuple[Actor, list[Order]]:
    if entry.problem or entry.seat is None:
        raise ModtoolError(entry.problem)
    actor, deadline, zone = desk.cast[entry.seat.key], desk.game.state.deadline, desk.rules.zone
    if not actor.seat.alive:
        raise ModtoolError(f"{actor.name} is dead")
    orders = read_orders(entry.text, actor, desk.cast, desk.game)
    for order in orders:
        allowed = any(ruling.covers(actor, order.ability) for ruling in desk.rulings.of("allow"))
        if entry.time and deadline and entry.time > deadline and not allowed:
            raise ModtoolError(
                f"late: sent {show_time(entry.time, zone)}, and the deadline was {show_time(deadline, zone)}"
            )
        dead = [f"the target, {target.name}, is dead" for target in order.targets if not target.seat.alive]
        if reason := next(iter(dead), None) or (None if allowed else _why_not(actor, order, desk)):
            raise ModtoolError(reason)
    return actor, orders


def _why_not(actor: Actor, order: Order, desk: Desk) -> str | None:
    ability, game = order.ability, desk.game
    if ability is None or order.declined:
        bound = [a for a in usable(actor, game) if a.has("compulsive") and ability in (None, a)]
        return f'{actor.name} is compulsive, so must use "{bound[0].verb}"' if bound else None
    if len({*order.targets}) < len(order.targets) and "redirect" not in ability.does:
        return f'"{ability.verb}" takes two different players'
    reasons = (why_not_target(actor, ability, target, game) for target in order.targets)
    return why_not_tonight(actor, ability, game) or next(filter(None, reasons), None)


def _default(actor: Actor, ability: Ability, desk: Desk) -> Action | None:
    keys = {"use": (), "self": (actor.seat.key,), "previous": actor.last_night.get(ability.name)}.get(ability.default)
    if keys is None or len(keys) != ability.targets:
        return None
    targets = tuple(desk.cast[key] for key in keys)
    return None if _why_not(actor, Order(ability, targets), desk) else Action(actor, ability, targets, source="default")


def _is_mandatory(ability: Ability, desk: Desk) -> bool:
    rule = desk.rules.no_submission
    return ability.has("compulsive") or rule == "random" or (rule == "random-kill" and ability.team_kill)


def _drawn(actor: Actor, ability: Ability, desk: Desk) -> Action | None:
    if not _is_mandatory(ability, desk):
        return None
    options = {
        other.name: other
        for other in living(desk.cast)
        if not why_not_target(actor, ability, other, desk.game) and not (ability.team_kill and other.team == actor.team)
    }
    if len(options) < ability.targets:
        return None
    ordinals = ("target", "second target")[: ability.targets]
    targets = [options.pop(desk.draw(f"{which} of {actor.name}'s {ability.verb}", list(options))) for which in ordinals]
    return Action(actor, ability, tuple(targets), source="drawn")
