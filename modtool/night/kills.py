"""Who dies, once every action is settled. Kills land together; then come the deaths that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from modtool.night.actors import Action, Actor, living
from modtool.night.history import abandoned_traitors, doomed_cultists
from modtool.night.marks import Marks
from modtool.night.results import reads_town
from modtool.night.settled_actions import SettledActions, overlooks, visited
from modtool.notes import info
from modtool.roles.definitions import TOWN
from modtool.roles.seats import lovers_of


@dataclass(frozen=True)
class NightDeath:
    cause: str  # a killer's team, or "gun", "weak", "hider", "babysitter", "lover", "moderator", or a mark's name
    why: str


@dataclass(frozen=True)
class _Hit:
    killer: Actor
    action: Action | None  # None for a paranoid gun owner's shot
    passed: tuple[Actor, ...] = ()  # those whose bodyguards have taken it from them

    def meets(self, defence: Action) -> bool:
        return not (self.action and overlooks(defence, self.action))

    def __str__(self) -> str:
        return str(self.action or f"{self.killer.name}'s shot at a visitor")


class Kills:
    """Works out who is `dead`, why kills `failed` or were `taken`, passives `spent`, and traitors `recruited`."""

    def __init__(self, settled: SettledActions, marks: Marks) -> None:
        self.settled, self.tonight, self.rules = settled, settled.tonight, settled.rules
        self.dead: dict[Actor, NightDeath] = {}
        self.marks = marks
        self.failed: dict[Action, str] = {}
        self.taken: dict[Action, str] = {}
        self.spent: Counter[tuple[Actor, str]] = Counter()
        self.recruited: list[Actor] = []
        self._struck: dict[Actor, list[_Hit]] = defaultdict(list)
        self._used: Counter[Action] = Counter()
        self._hiding = {action.actor: action for action in settled.worked("hide")}
        self._land(self._first_hits())
        self._set_off_marks()
        self._follow_on()
        self.recruited = [actor for actor in self.recruited if actor not in self.dead]

    def _first_hits(self) -> dict[Actor, list[_Hit]]:
        hits: dict[Actor, list[_Hit]] = defaultdict(list)
        for victim, actions in self.settled.by_target("kill").items():
            for action in actions:
                if shield := self._shield_against(action, victim):
                    self.taken[action] = f"{shield.name} took it for {victim.name}, as a shield"
                hits[shield or victim].append(_Hit(action.actor, action, (victim,) if shield else ()))
        for visitor, owner in self.settled.visits_to_holders("paranoid"):
            hits[visitor].append(_Hit(owner, None))
            self.spent[owner, "paranoid"] = 1
        return hits

    def _shield_against(self, kill: Action, victim: Actor) -> Actor | None:
        if self._is_strong(_Hit(kill.actor, kill)) or not self.settled.is_carried(kill):
            return None
        on_killer = self.settled.worked_on(kill.actor, "shield")
        shields = [shield for shield in on_killer if shield.actor is not victim and not overlooks(shield, kill)]
        shields.sort(key=lambda shield: not self.settled.forced(shield))
        if len(shields) > 1 and not self.settled.forced(shields[0]):
            self.tonight.ask_which(shields, "night.two-shields", killer=kill.actor.name)
        return shields[0].actor if shields else None

    def _set_off_marks(self) -> None:
        """Kills those whose marks were triggered. No defence meets these kills."""
        for victim, trigger in self.marks.triggered:
            if not self.tonight.rulings.on("save", victim):
                self._struck[victim].append(_Hit(trigger.actor, trigger))
                cause = self.dead[victim].cause if victim in self.dead else trigger.ability.mark
                self.dead[victim] = NightDeath(cause, " and ".join(map(str, self._struck[victim])))

    def _land(self, hits: dict[Actor, list[_Hit]]) -> None:
        """Lands the kills as aimed, and then again each time that bodyguards pass some on."""
        while hits:
            passed: dict[Actor, list[_Hit]] = defaultdict(list)
            for victim in living(self.tonight.actors):
                on_target = [hit for hit in hits.get(victim, []) if not self._misses(hit, victim)]
                ordinary = [hit for hit in on_target if not self._is_strong(hit)]
                for defence in self._defences():
                    ordinary = self._meet(defence, ordinary, victim, passed)
                for hit in (*filter(self._is_strong, on_target), *ordinary):
                    self._strike(hit, victim)
            hits = passed

    def _is_strong(self, hit: _Hit) -> bool:
        return hit.action is not None and (hit.action.ability.has("strongman") or bool(self.settled.forced(hit.action)))

    def _stop(self, hit: _Hit, why: str) -> None:
        if hit.action:
            self.failed[hit.action] = why
        else:
            self.tonight.notes.append(info("night.shot-failed", shot=str(hit), why=why))

    def _misses(self, hit: _Hit, victim: Actor) -> bool:
        if hit.passed or (hit.action and self.settled.forced(hit.action)):
            return False
        carried = hit.action is None or self.settled.is_carried(hit.action)
        charms = self.settled.worked_on(hit.killer, "charm")
        if carried and any(charm.actor is victim and hit.meets(charm) for charm in charms):
            self._stop(hit, f"{victim.name} had charmed {hit.killer.name}")
        elif victim in self._hiding and hit.meets(self._hiding[victim]) and not self._is_strong(hit):
            self._stop(hit, f"{victim.name} was hiding")
        elif hit.action is None and self.settled.stops[victim]:
            self._stop(hit, f"{victim.name} was out of reach")
        else:
            return False
        return True

    def _defences(self) -> list[str]:
        people = ["protect", "guard"] if self.rules.doctor_vs_guard == "doctor" else ["guard", "protect"]
        return ["jail", *people, "vest"] if self.rules.vest_order == "doctor" else ["jail", "vest", *people]

    def _meet(self, defence: str, hits: list[_Hit], victim: Actor, passed: dict[Actor, list[_Hit]]) -> list[_Hit]:
        """The hits that get past this defence."""
        if defence == "vest":
            return [hit for hit in hits if not self._absorbed(hit, victim)]
        if "macho" in victim.modifiers:
            return hits
        through = []
        for place, hit in enumerate(hits):
            helpers = self._helpers(defence, hit, victim)
            if not helpers:
                through.append(hit)
                continue
            self._used[helpers[0]] += 1
            if defence != "guard":
                how = "jailed" if defence == "jail" else "protected"
                self._stop(hit, f"{victim.name} was {how} by {helpers[0].actor.name}")
                continue
            if place == 0 and len(helpers) > len(hits) and not self.settled.forced(helpers[0]):
                self.tonight.ask_which(helpers, "night.two-guards", victim=victim.name)
            if hit.action:
                self.taken[hit.action] = f"{helpers[0].actor.name} took it for {victim.name}"
            passed[helpers[0].actor].append(replace(hit, passed=(*hit.passed, victim)))
        return through

    def _helpers(self, defence: str, hit: _Hit, victim: Actor) -> list[Action]:
        """Who can still stop this hit, the first in line first."""
        rules = self.rules
        capacity = {"jail": rules.jail_capacity, "protect": rules.doctor_capacity, "guard": rules.guard_capacity}
        if hit.passed and defence == "protect" and not rules.guard_healable:
            return []
        helpers = [action for action in self.settled.worked_on(victim, defence) if hit.meets(action)]
        helpers = [action for action in helpers if capacity[defence] == "every" or not self._used[action]]
        if defence == "guard":
            helpers = [action for action in helpers if action.actor not in (*hit.passed, victim)]
        return sorted(helpers, key=lambda action: (self._used[action], not self.settled.forced(action)))

    def _absorbed(self, hit: _Hit, victim: Actor) -> bool:
        vest = self.settled.passive(victim, "bulletproof")
        personal = "personal" in victim.modifiers and not (victim.role and victim.role.abilities)
        if personal and hit.action and hit.action.ability.team_kill:
            return False
        if not vest or self.spent[victim, vest.name] == victim.left.get(vest.name):
            return False
        self.spent[victim, vest.name] += 1
        self._stop(hit, f"{victim.name} is bulletproof")
        return True

    def _strike(self, hit: _Hit, victim: Actor) -> None:
        by_team = hit.action and hit.action.ability.team_kill and not self.settled.forced(hit.action)
        own_traitor = "traitor" in victim.modifiers and victim.team == hit.killer.team
        if by_team and own_traitor and self.rules.traitor_shot != "kills":
            self._stop(hit, f"{victim.name} is the traitor")
            self.recruited += [victim] if self.rules.traitor_shot == "recruits" else []
        elif self.tonight.rulings.on("save", victim):
            self._stop(hit, f"the moderator saved {victim.name}")
        else:
            self._struck[victim].append(hit)
            hits = self._struck[victim]
            cause = hits[0].killer.team if hits[0].action else "gun"
            self.dead[victim] = NightDeath(cause, " and ".join(map(str, hits)))

    def _follow_on(self) -> None:
        fresh = [*self._by_own_action()]
        fresh += [(actor, NightDeath(mark, f'the mark "{mark}" ran its course')) for actor, mark in self.marks.due]
        fresh += [(r.actor, NightDeath("moderator", "the moderator's ruling")) for r in self.tonight.rulings.of("kill")]
        while True:
            before = len(self.dead)
            for actor, death in (*fresh, *self._of_grief(), *self._abandoned()):
                if not self.tonight.rulings.on("save", actor):
                    self.dead.setdefault(actor, death)
            if len(self.dead) == before:
                return

    def _by_own_action(self) -> Iterator[tuple[Actor, NightDeath]]:
        for action in self.settled.worked():
            actor, targets = action.actor, visited(action, self.settled.outcomes[action].targets)
            fragile = action.ability.has("weak") or (action.does("hide") and self.rules.hider == "classic")
            for target in targets:
                by_cop = self.rules.weak_test == "cop" and action.ability.has("weak")
                if fragile and not (reads_town(target, self.settled) if by_cop else target.team == TOWN):
                    yield actor, NightDeath("weak", f"{action} reached {target.name}, who does not count as town")
                if action.does("hide") and any(hit.action for hit in self._struck.get(target, ())):
                    yield actor, NightDeath("hider", f"hid behind {target.name}, who was killed")
                if action.ability.has("babysitting") and actor in self._struck:
                    yield target, NightDeath("babysitter", f"was with the babysitter {actor.name}, who was killed")

    def _abandoned(self) -> Iterator[tuple[Actor, NightDeath]]:
        game, dead = self.tonight.game, [actor.seat.key for actor in self.dead]
        for seat in abandoned_traitors(game, dead):
            yield self.tonight.actors[seat.key], NightDeath("traitor", "was a traitor whose team is dead")
        for seat in doomed_cultists(game, dead):
            yield self.tonight.actors[seat.key], NightDeath("leader", "was in a cult whose leader is dead")

    def _of_grief(self) -> Iterator[tuple[Actor, NightDeath]]:
        for actor in (actor for actor in living(self.tonight.actors) if "lover" in actor.modifiers):
            for lover in lovers_of(self.tonight.game, actor.seat):
                if self.tonight.actors[lover.key] in self.dead:
                    yield actor, NightDeath("lover", f"was the lover of {lover.name}")
