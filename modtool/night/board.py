"""The actions settled so far, and what the next one meets: blocks, moved targets and players out of reach."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from modtool.night.cast import Action, Actor, in_roster_order
from modtool.night.desk import Desk

MOVERS = ("swap", "deflect")


@dataclass(frozen=True)
class Outcome:
    """`blocked` and `cancelled` never set out; `failed` did, and so is a visit."""

    status: Literal["worked", "failed", "blocked", "cancelled"]
    targets: tuple[Actor, ...] = ()  # where it went
    reasons: tuple[str, ...] = ()

    @property
    def set_out(self) -> bool:
        return self.status in ("worked", "failed")


def visited(action: Action, targets: tuple[Actor, ...]) -> tuple[Actor, ...]:
    """A redirect or a deflect goes to its first player only."""
    return targets[:1] if action.does("redirect", "deflect") else targets


def moves_of(mover: Action, targets: tuple[Actor, ...]) -> dict[Actor, Actor]:
    first, second = targets
    return {first: second, second: first} if mover.does("swap") else {first: second}


def names(actions: Iterable[Action]) -> str:
    return " and ".join(sorted({action.actor.name for action in actions}))


class Board:
    def __init__(self, desk: Desk) -> None:
        self.desk, self.rules = desk, desk.rules
        self.outcomes: dict[Action, Outcome] = {}
        self.blocks: dict[Actor, list[Action]] = defaultdict(list)
        self.stops: dict[Actor, list[Action]] = defaultdict(list)
        self.redirects: dict[Actor, Action] = {}
        self.movers: list[Action] = []

    def forced(self, action: Action) -> int:
        """The line of the ruling that forces it, or 0."""
        ruling = self.desk.rulings.on("force", action)
        return ruling.line if ruling else 0

    def is_carried(self, action: Action) -> bool:
        return not (action.ability.team_kill and self.rules.team_kill == "no-carrier")

    def can_be_blocked(self, action: Action) -> bool:
        strong = action.ability.has("strongman") and self.rules.strongman == "blocks-and-protection"
        return self.is_carried(action) and not (strong or action.does("commute") or self.forced(action))

    def can_be_redirected(self, action: Action) -> bool:
        return bool(action.targets) and self.is_carried(action) and not self.forced(action)

    def can_be_moved(self, action: Action) -> bool:
        return not (action.does(*MOVERS) or self.forced(action))

    def leaves(self, action: Action) -> bool:
        """It takes its own actor out of reach."""
        return action.does("commute") or (action.does("hide") and self.rules.hider != "dodges")

    def shuts_out(self, action: Action) -> bool:
        """It takes its target out of reach."""
        return action.does("rolestop") or (action.does("jail") and self.rules.jail_scope == "all")

    def stopped_by(self, action: Action, stop: Action) -> bool:
        if stop is action or self.forced(action):
            return False
        # Two players who shut the same door do not shut each other out.
        same_work = self.shuts_out(action) and action.does("rolestop") == stop.does("rolestop")
        return self.leaves(stop) or not (action.ability.has("strongman") or same_work)

    def blockers(self, action: Action) -> list[Action]:
        return self.blocks[action.actor] if self.can_be_blocked(action) else []

    def barrier(self, action: Action, target: Actor) -> str | None:
        """Why the action would fail on reaching that player."""
        if self.forced(action):
            return None
        for stop in self.stops[target]:
            if self.stopped_by(action, stop):
                how = (
                    "was away"
                    if self.leaves(stop)
                    else f"was out of reach through {stop.actor.name}'s {stop.ability.verb}"
                )
                return f"{target.name} {how}"
        if "ascetic" in target.modifiers and not action.does("kill"):
            return f"{target.name} is ascetic"
        if action.ability.has("loyal") and target.team != action.actor.team:
            return f"{action.actor.name} is loyal, and {target.name} is on another team"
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

    def attempt(self, action: Action) -> Outcome:
        """How the action goes against what is settled."""
        if self.desk.rulings.on("cancel", action):
            return Outcome("cancelled", reasons=("the moderator cancelled it",))
        if blockers := self.blockers(action):
            how = "jailed" if all(blocker.does("jail") for blocker in blockers) else "blocked"
            return Outcome("blocked", reasons=(f"{action.actor.name} was {how} by {names(blockers)}",))
        targets, reasons = self.route(action)
        barriers = [why for target in visited(action, targets) if (why := self.barrier(action, target))]
        if action.does("swap") and not self.forced(action) and (barriers or targets != action.targets):
            self._ask_about([action], f"{action} has no agreed result, since {[*barriers, *reasons][0]}")
        forced = ["the moderator forced it"] if self.forced(action) else []
        return Outcome("failed" if barriers else "worked", targets, (*forced, *reasons, *barriers))

    def settle(self, outcomes: dict[Action, Outcome]) -> None:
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
            self._ask_about([rival, action], f"{names([rival, action])} both redirect {targets[0].name}")

    def _add_mover(self, action: Action, targets: tuple[Actor, ...]) -> None:
        for rival in self.movers:
            theirs = self.outcomes[rival].targets
            overlap = {*moves_of(rival, theirs)} & {*targets} or {*moves_of(action, targets)} & {*theirs}
            if overlap and not (self.forced(rival) and self.forced(action)):
                self.desk.ask(
                    f"{rival} overlaps with {action}, and the rules have no answer. Cancel one, as in "
                    f'"mod: cancel {action.actor.name}", or force both, in the order that they should apply.'
                )
        self.movers = sorted([*self.movers, action], key=self.forced)

    def _ask_about(self, actions: list[Action], situation: str) -> None:
        name = actions[0].actor.name
        self.desk.ask(f'{situation}. Rule on it with a line such as "mod: force {name}" or "mod: cancel {name}".')

    def worked(self, *effects: str) -> list[Action]:
        """Those with one of the effects, or all, in the roster's order."""
        found = [
            a
            for a, outcome in self.outcomes.items()
            if outcome.status == "worked" and (not effects or a.does(*effects))
        ]
        return in_roster_order(found, self.desk.cast)

    def worked_on(self, *effects: str) -> dict[Actor, list[Action]]:
        found = defaultdict(list)
        for action in self.worked(*effects):
            found[self.outcomes[action].targets[0]].append(action)
        return found

    def visits(self) -> list[tuple[Action, Actor]]:
        """Everyone's visits, seen or not."""
        return [
            (action, target)
            for action, outcome in self.outcomes.items()
            if outcome.set_out and self.is_carried(action) and not action.ability.has("unseen")
            for target in visited(action, outcome.targets)
        ]
