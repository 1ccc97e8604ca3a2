"""Who changes teams at dawn. Kills come first, so the dead flip as what they were."""

from collections.abc import Collection
from dataclasses import replace

from modtool.game.events.night import Become, Notice
from modtool.night.actors import Action, Actor, living
from modtool.night.history import STAY_WITH_PLAYER, lost_leader, same_role, with_events
from modtool.night.settled_actions import SettledActions, actor_names
from modtool.roles.definitions import TOWN, role_named
from modtool.roles.knowledge import chats_of


class Recruiting:
    """Works out the `changes` of role, the `notices` of them, and why the other attempts `failed`."""

    def __init__(self, settled: SettledActions, dead: Collection[Actor]) -> None:
        self.settled, self.game = settled, settled.tonight.game
        self.changes: list[Become] = []
        self.notices: list[Notice] = []
        self.failed: dict[Action, str] = {}
        for target, attempts in settled.by_target("recruit").items():
            forced = [attempt for attempt in attempts if settled.forced(attempt)]
            self.failed |= {a: "the moderator forced another" for a in attempts if forced and a not in forced}
            if why := self._why_not(target, forced or attempts, dead):
                self.failed |= dict.fromkeys(attempts, why)
            else:
                self._recruit(target, (forced or attempts)[0])

    def _why_not(self, target: Actor, attempts: list[Action], dead: Collection[Actor]) -> str | None:
        if target in dead:
            return f"{target.name} died tonight"
        fallen = [actor.seat.key for actor in dead]
        if self.game.rules.leaderless_cult == "dies" and lost_leader(self.game, attempts[0].actor.seat, fallen):
            return "the cult died with its leader"
        if target.team != TOWN and not self.settled.forced(attempts[0]):
            return f"{target.name} is not town"
        if len({attempt.actor.team for attempt in attempts}) > 1:
            return f"{actor_names(attempts)} recruit {target.name} for different teams"
        return None

    def _recruit(self, target: Actor, action: Action) -> None:
        team, change = action.actor.team, same_role(self.game, target.seat, target.seat.modifiers)
        if action.ability.becomes:
            kept = tuple(name for name in target.seat.modifiers if name in STAY_WITH_PLAYER)
            role = role_named(action.ability.becomes, self.game.roles)
            change = Become(player=target.name, role=role.name, modifiers=kept)
        self.changes.append(replace(change, team=team, cause="converted"))
        after = with_events(self.game, [replace(change, team=team)])
        # Only those who share the recruit's chat may be told. A traitor does not.
        told = {key for chat in chats_of(after, target.seat) if chat.kind == team for key in chat.seats}
        partners = [a for a in living(self.settled.tonight.actors) if a.team == team and a.seat.key in told]
        self.notices += [Notice(player=partner.name, kind="joined", about=target.name) for partner in partners]
