"""What a night does to lasting marks. Old ones are cleared first, then set off, and new ones are left last."""

from collections import defaultdict
from dataclasses import replace

from modtool.game.events.marks import Mark, Unmark
from modtool.game.events.night import Notice
from modtool.game.state import HeldMark
from modtool.night.actors import Action, Actor, living
from modtool.night.settled_actions import SettledActions, actor_names
from modtool.roles.definitions import sentence
from modtool.roles.seats import abilities_of, kills_by_day


class Marks:
    """Works out who is `triggered` or `due` to die, why actions `failed`, and what they have `done`."""

    def __init__(self, settled: SettledActions) -> None:
        self.settled, self.game = settled, settled.tonight.game
        self.triggered: list[tuple[Actor, Action]] = []
        self.due: list[tuple[Actor, str]] = []
        self.failed: dict[Action, str] = {}
        self.done: dict[Action, list[str]] = defaultdict(list)
        self.events: list[Mark | Unmark] = []
        self.notices: list[Notice] = []
        self._held = {actor: list(actor.seat.marks) for actor in living(settled.tonight.actors)}
        self._spend_gifts()
        self._clear()
        self._trigger()
        self._run_out()
        self._leave_new()

    def _remove(self, holder: Actor, held: HeldMark) -> None:
        self._held[holder].remove(held)
        self.events.append(Unmark(player=holder.name, mark=held.name, gives=held.gives))

    def _named(self, holder: Actor, name: str) -> list[HeldMark]:
        return [held for held in self._held[holder] if held.name == name]

    def _remove_all(self, holder: Actor, name: str) -> None:
        for held in self._named(holder, name):
            self._remove(holder, held)

    def _spend_gifts(self) -> None:
        for action in self.settled.actions:
            if action.ability.gift and self.settled.is_spent(action):
                self._remove(action.actor, action.ability.gift)

    def _clear(self) -> None:
        for holder, actions in self.settled.by_target("unmark").items():
            for action in (action for action in actions if self._named(holder, action.ability.mark)):
                self.done[action].append(f'it cleared the mark "{action.ability.mark}"')
                self._remove_all(holder, action.ability.mark)

    def _trigger(self) -> None:
        for action in self.settled.worked("trigger"):
            holders = [holder for holder in self._held if self._named(holder, action.ability.mark)]
            if not holders:
                self.failed[action] = f'nobody has the mark "{action.ability.mark}"'
            for holder in holders:
                if any(map(self.settled.leaves, self.settled.stops[holder])) and not self.settled.forced(action):
                    self.done[action].append(f"{holder.name} was away, and keeps the mark")
                else:
                    self.done[action].append(f"it reached {holder.name}")
                    self.triggered.append((holder, action))
        for holder, action in self.triggered:
            self._remove_all(holder, action.ability.mark)

    def _run_out(self) -> None:
        night = self.game.state.number
        for holder, marks in self._held.items():
            for name in sorted({held.name for held in marks if held.kills_on is not None and held.kills_on <= night}):
                self.due.append((holder, name))
                self._remove_all(holder, name)

    def _leave_new(self) -> None:
        for action in self.settled.worked("mark"):
            target = self.settled.outcomes[action].targets[0]
            wards = self.settled.worked_on(target, "ward")
            guarding = [ward for ward in wards if ward.ability.mark == action.ability.mark]
            if guarding and not self.settled.forced(action):
                self.failed[action] = f"{actor_names(guarding)} kept it off {target.name}"
            else:
                self._leave(action, target)

    def _leave(self, action: Action, target: Actor) -> None:
        ability = action.ability
        kills_on = self.game.state.number + ability.kills_after if ability.kills_after else None
        held = HeldMark(ability.mark, kills_on, action.enclosure if ability.gives else None)
        if kills_on:
            when = "the coming day" if kills_by_day(self.game, ability) else f"night {kills_on}"
            self.done[action].append(f"it kills at the end of {when}")
        if held.gives:
            self.done[action].append(f"{target.name} gets one use of {held.gives}")
        if held.gives or held not in self._held[target]:
            self._held[target].append(held)
            self.events.append(Mark(player=target.name, mark=held.name, kills_on=kills_on, gives=held.gives))
        if held.gives:
            self.notices.append(Notice(player=target.name, kind="gift", about=self._instructions(target, held)))

    def _instructions(self, holder: Actor, held: HeldMark) -> str:
        seat = replace(holder.seat, marks=tuple(self._held[holder]))
        gift = next(a for a in abilities_of(self.game, seat) if a.gift and a.gift.gives == held.gives)
        return sentence("how-to-use", text=gift.text, order=gift.verb + gift.blanks)
