"""The actions settled so far, and what the next one meets: blocks, moved targets and players out of reach."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from modtool.night.actors import Action, Actor, living, why_not_tonight
from modtool.night.history import CANCELLED, alive_as_phase_began
from modtool.night.open_night import OpenNight
from modtool.roles.definitions import TOWN
from modtool.roles.seats import Ability, team_of

MOVERS = ("swap", "deflect")


@dataclass(frozen=True)
class ActionOutcome:
    """How an action went. One that is `blocked` or `cancelled` never set out; one that `failed` is still a visit."""

    status: Literal["worked", "failed", "blocked", "cancelled"]
    targets: tuple[Actor, ...] = ()  # where it went
    reasons: tuple[str, ...] = ()
    is_from_a_loop: bool = False

    @property
    def set_out(self) -> bool:
        return self.status in ("worked", "failed")


def visited(action: Action, targets: tuple[Actor, ...]) -> tuple[Actor, ...]:
    """Whom the action visits. A redirect or a deflect goes to its first player only."""
    return targets[:1] if action.does("redirect", "deflect") else targets


def moves_of(mover: Action, targets: tuple[Actor, ...]) -> dict[Actor, Actor]:
    first, second = targets
    return {first: second, second: first} if mover.does("swap") else {first: second}


def overlooks(action: Action, other: Action) -> bool:
    """Whether the action passes over the other: a personal one neither stops nor sees a team kill."""
    return action.ability.has("personal") and other.ability.team_kill


def actor_names(actions: Iterable[Action]) -> str:
    return " and ".join(sorted({action.actor.name for action in actions}))


class SettledActions:
    def __init__(self, tonight: OpenNight, actions: list[Action]) -> None:
        self.tonight, self.rules = tonight, tonight.rules
        self.actions = actions  # all of the night's, settled or not
        self.outcomes: dict[Action, ActionOutcome] = {}
        self.blocks: dict[Actor, list[Action]] = defaultdict(list)
        self.stops: dict[Actor, list[Action]] = defaultdict(list)
        self.redirects: dict[Actor, Action] = {}
        self.movers: list[Action] = []
        teams = [team_of(tonight.game, seat) or TOWN for seat in alive_as_phase_began(tonight.game)]
        self.lazy_night = sum(team != TOWN for team in teams) == 1

    def called_off(self, action: Action) -> ActionOutcome | None:
        """The outcome of an action that goes nowhere, whatever the others do."""
        if self.tonight.rulings.on("cancel", action):
            return ActionOutcome("cancelled", reasons=(CANCELLED,))
        if self.lazy_night and action.ability.has("lazy") and not self.forced(action):
            why = f"{action.actor.name} is lazy, and only one player who is not town was alive"
            return ActionOutcome("blocked", reasons=(why,))
        return None

    def has_power(self, actor: Actor, modifier: str) -> bool:
        return modifier in actor.modifiers and self._is_switched_on(actor)

    def passive(self, actor: Actor, name: str) -> Ability | None:
        """That passive ability, if the actor has it and it works tonight."""
        game = self.tonight.game
        ability = next((a for a in actor.passives if a.name == name and not why_not_tonight(actor, a, game)), None)
        idle = ability and ability.has("lazy") and self.lazy_night
        return ability if not idle and self._is_switched_on(actor) else None

    def _is_switched_on(self, actor: Actor) -> bool:
        """Whether the actor's powers are on. Nothing blocks a switch, so this is known before any action is settled."""
        switches = (action for action in self.actions if action.actor is actor and action.does("activate"))
        return "switched" not in actor.modifiers or any(not self.called_off(action) for action in switches)

    def forced(self, action: Action) -> int:
        """The place among tonight's rulings of the one that forces it, or 0."""
        ruling = self.tonight.rulings.on("force", action)
        return self.tonight.rulings.all.index(ruling) + 1 if ruling else 0

    def is_carried(self, action: Action) -> bool:
        return not (action.ability.team_kill and self.rules.team_kill == "no-carrier")

    def can_be_blocked(self, action: Action) -> bool:
        strong = action.ability.has("strongman") and self.rules.strongman == "blocks-and-protection"
        return self.is_carried(action) and not (strong or action.does("commute", "activate") or self.forced(action))

    def can_be_redirected(self, action: Action) -> bool:
        return bool(action.targets) and self.is_carried(action) and not self.forced(action)

    def can_be_moved(self, action: Action) -> bool:
        return not (action.does(*MOVERS) or self.forced(action))

    def leaves(self, action: Action) -> bool:
        """Whether it takes its own actor out of reach."""
        return action.does("commute") or (action.does("hide") and self.rules.hider != "dodges")

    def shuts_out(self, action: Action) -> bool:
        """Whether it takes its target out of reach."""
        return action.does("rolestop") or (action.does("jail") and self.rules.jail_scope == "all")

    def stopped_by(self, action: Action, stop: Action) -> bool:
        if stop is action or self.forced(action) or overlooks(stop, action):
            return False
        # Two players who shut the same door do not shut each other out.
        same_work = self.shuts_out(action) and action.does("rolestop") == stop.does("rolestop")
        return self.leaves(stop) or not (action.ability.has("strongman") or same_work)

    def blockers(self, action: Action) -> list[Action]:
        blocks = self.blocks[action.actor] if self.can_be_blocked(action) else []
        return [block for block in blocks if not overlooks(block, action)]

    def barrier(self, action: Action, target: Actor) -> str | None:
        """Why the action would fail on reaching that player."""
        if self.forced(action):
            return None
        for stop in self.stops[target]:
            if self.stopped_by(action, stop):
                shut_out = f"was out of reach through {stop.actor.name}'s {stop.ability.verb}"
                return f"{target.name} {'was away' if self.leaves(stop) else shut_out}"
        if self.has_power(target, "ascetic") and not action.does("kill"):
            return f"{target.name} is ascetic"
        if action.ability.has("loyal") and target.team != action.actor.team:
            return f"{action.actor.name} is loyal, and {target.name} is on another team"
        if action.ability.gives and target is action.actor:
            return f"{target.name} cannot keep their own gift"
        return self._disloyalty(action, target)

    def _disloyalty(self, action: Action, target: Actor) -> str | None:
        if action.ability.has("disloyal") and target.team == action.actor.team and not self.forced(action):
            return f"{action.actor.name} is disloyal, and {target.name} is on the same team"
        return None

    def aim(self, action: Action) -> tuple[Actor, ...]:
        """The targets once a redirect has had its way, before swaps."""
        redirect = self.redirects.get(action.actor)
        if redirect and self.can_be_redirected(action):
            return (self.outcomes[redirect].targets[1], *action.targets[1:])
        return action.targets

    def moved(self, target: Actor) -> Actor:
        for mover in self.movers:
            target = moves_of(mover, self.outcomes[mover].targets).get(target, target)
        return target

    def route(self, action: Action) -> tuple[tuple[Actor, ...], list[str]]:
        targets, reasons = self.aim(action), []
        if targets != action.targets:
            reasons.append(f"{self.redirects[action.actor].actor.name} redirected it to {targets[0].name}")
        for mover in self.movers if targets and self.can_be_moved(action) else ():
            # A redirect's second player is moved when the redirected action gets there, not now.
            if to := moves_of(mover, self.outcomes[mover].targets).get(targets[0]):
                targets = (to, *targets[1:])
                reasons.append(f"{mover.actor.name}'s {mover.ability.verb} moved it to {to.name}")
        return targets, reasons

    def attempt(self, action: Action) -> ActionOutcome:
        """How the action goes against what is settled."""
        if outcome := self.called_off(action):
            return outcome
        if blockers := self.blockers(action):
            how = "jailed" if all(blocker.does("jail") for blocker in blockers) else "blocked"
            return ActionOutcome("blocked", reasons=(f"{action.actor.name} was {how} by {actor_names(blockers)}",))
        targets, reasons = self.route(action)
        for target in visited(action, targets):
            if why := self._disloyalty(action, target):
                return ActionOutcome("blocked", reasons=(*reasons, why))
        met = [self.barrier(action, target) for target in visited(action, targets)]
        barriers = [why for why in met if why]
        if action.does("swap") and not self.forced(action) and (barriers or targets != action.targets):
            self.tonight.ask_which([action], "night.swap-disturbed", action=str(action), why=[*barriers, *reasons][0])
        forced = ["the moderator forced it"] if self.forced(action) else []
        return ActionOutcome("failed" if barriers else "worked", targets, (*forced, *reasons, *barriers))

    def add(self, outcomes: dict[Action, ActionOutcome]) -> None:
        """Enter outcomes that were found together, so that none of them bears on another."""
        self.outcomes |= outcomes
        for action, outcome in outcomes.items():
            if outcome.status != "worked":
                continue
            if self.leaves(action):
                self.stops[action.actor].append(action)
            if self.shuts_out(action):
                self.stops[outcome.targets[0]].append(action)
            if action.does("block", "jail"):
                self.blocks[outcome.targets[0]].append(action)
            if action.does("redirect"):
                self._add_redirect(action, outcome.targets)
            if action.does(*MOVERS):
                self._add_mover(action, outcome.targets)

    def _add_redirect(self, action: Action, targets: tuple[Actor, ...]) -> None:
        rival = self.redirects.setdefault(targets[0], action)
        if self.forced(action) > self.forced(rival):
            self.redirects[targets[0]] = action
        elif self.outcomes[rival].targets != targets and not self.forced(rival):
            self.tonight.ask_which([rival, action], "night.two-redirects", target=targets[0].name)

    def _add_mover(self, action: Action, targets: tuple[Actor, ...]) -> None:
        for rival in self.movers:
            theirs = self.outcomes[rival].targets
            overlap = {*moves_of(rival, theirs)} & {*targets} or {*moves_of(action, targets)} & {*theirs}
            if overlap and not (self.forced(rival) and self.forced(action)):
                self.tonight.ask_which([action, rival], "night.moves-overlap", action=str(action), other=str(rival))
        self.movers = sorted([*self.movers, action], key=self.forced)

    def is_spent(self, action: Action) -> bool:
        """Whether the action costs a limited use, or a gift."""
        status = self.outcomes[action].status
        return status != "cancelled" and not (status == "blocked" and self.rules.blocked_shot == "refunded")

    def worked(self, *effects: str) -> list[Action]:
        """The actions that worked and have one of the effects, or any, in the roster's order."""
        worked = [action for action in self.actions if self.outcomes[action].status == "worked"]
        return [action for action in worked if not effects or action.does(*effects)]

    @cached_property
    def around(self) -> dict[Actor, list[Action]]:
        """Once all is settled, each player's actions and those that were aimed at them or reached them."""
        found = defaultdict(list)
        for action in self.actions:
            for player in {action.actor, *action.targets, *self.outcomes[action].targets}:
                found[player].append(action)
        return found

    def worked_on(self, target: Actor, effect: str) -> list[Action]:
        """The actions with that effect that worked on the player."""
        near = (action for action in self.around[target] if action.does(effect))
        return [a for a in near if self.outcomes[a].status == "worked" and self.outcomes[a].targets[0] is target]

    def by_target(self, effect: str) -> dict[Actor, list[Action]]:
        """The actions with that effect that worked, by whom they reached."""
        found = defaultdict(list)
        for action in self.worked(effect):
            found[self.outcomes[action].targets[0]].append(action)
        return found

    def visits_to_holders(self, power: str) -> list[tuple[Actor, Actor]]:
        """Each visitor, seen or not, with the player visited, where that one has this passive power tonight."""
        visits = {
            (action.actor, host)
            for action, outcome in self.outcomes.items()
            if outcome.set_out and self.is_carried(action) and not action.ability.has("unseen")
            for host in visited(action, outcome.targets)
        }
        players = living(self.tonight.actors)
        hosts = [host for host in players if self.passive(host, power)]
        return [(guest, host) for host in hosts for guest in players if guest is not host and (guest, host) in visits]
