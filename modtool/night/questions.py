"""The yes-or-no questions that an investigation can declare with `reads`. Frames and sanities touch none of them."""

from collections.abc import Callable

from modtool.night.actors import Action, Actor, living
from modtool.night.history import past_kills
from modtool.night.settled_actions import SettledActions
from modtool.roles.catalogue import Ability, chats_of


def _counts_as_kill(ability: Ability, asking: Action) -> bool:
    return ability.lethal and not (ability.team_kill and asking.ability.has("personal"))


def _tried_to_kill(asking: Action, target: Actor, settled: SettledActions) -> bool:
    tonight = [a.ability for a, o in settled.outcomes.items() if a.actor is target and o.status != "cancelled"]
    tried = [*past_kills(settled.tonight.game, target.seat), *tonight]
    if settled.rules.team_kill == "no-carrier":
        tried = [ability for ability in tried if not ability.team_kill]
    return any(_counts_as_kill(ability, asking) for ability in tried)


def _yet_to_kill(asking: Action, target: Actor, settled: SettledActions) -> bool:
    able = any(_counts_as_kill(ability, asking) and not ability.has("backup") for ability in target.abilities)
    return able and not _tried_to_kill(asking, target, settled)


def _has_contact(asking: Action, target: Actor, settled: SettledActions) -> bool:
    alive = {actor.seat.key for actor in living(settled.tonight.actors)}
    talks = any(alive.intersection(chat.seats) for chat in chats_of(settled.tonight.game, target.seat))
    return talks or any(ability.tells == "message" and target.left.get(ability.name, 1) for ability in target.abilities)


def _has_chat(asking: Action, target: Actor, settled: SettledActions) -> bool:
    return bool(chats_of(settled.tonight.game, target.seat))


def _arrived(asking: Action, target: Actor, settled: SettledActions) -> bool:
    return settled.outcomes[asking].status == "worked"


QUESTIONS: dict[str, Callable[[Action, Actor, SettledActions], bool]] = {
    "tried-to-kill": _tried_to_kill,
    "yet-to-kill": _yet_to_kill,
    "contact": _has_contact,
    "chat": _has_chat,
    "arrival": _arrived,
}
