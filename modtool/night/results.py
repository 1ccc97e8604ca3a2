"""What information actions learn, and what players are told unasked."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from modtool.game.events.night import Notice, Result
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.actors import Action, Actor, living
from modtool.night.history import past_kills, starting_seat
from modtool.night.settled_actions import SettledActions, overlooks, visited
from modtool.roles.definitions import MAFIA, SERIAL_KILLER, TOWN, WEREWOLF_PACK, effects
from modtool.roles.knowledge import chats_of
from modtool.roles.seats import MARK_EFFECTS, Ability, has_team, modifiers_of, role_of

NO_RESULT = "no-result"
# Whom a cop or a seer can find where each seeks one team. A miller or a framed townie passes for mafia.
_SOUGHT = {"mafia": (MAFIA, TOWN), "pack": (WEREWOLF_PACK,)}


def reads_town(target: Actor, settled: SettledActions) -> bool:
    guilty = "miller" in target.modifiers or settled.worked_on(target, "frame")
    innocent = not guilty and (target.team == TOWN or settled.has_power(target, "godfather"))
    return innocent != bool(settled.worked_on(target, "tailor"))


def _as_believed(finding: str, cop: Actor) -> str:
    """The finding after the cop's sanity, which comes after millers, framers and tailors."""
    if "naive" in cop.modifiers:
        return "town"
    if "suspicious" in cop.modifiers:
        return "not-town"
    if "insane" in cop.modifiers:
        return "not-town" if finding == "town" else "town"
    return finding


def _role_seen(game: Game, seat: Seat) -> str:
    """What a role cop sees. A vanilla role with a power, such as a vest, shows that power."""
    role = role_of(game, seat)
    if role and not role.vanilla:
        return role.name
    return " ".join(m.name for m in modifiers_of(game, seat) if m.binds in ("power", "kill")) or "vanilla"


def _has_gun(target: Actor) -> bool:
    stated = target.role.gun if target.role else None
    if target.team == SERIAL_KILLER:
        return False
    in_mafia = target.team == MAFIA or (target.team != WEREWOLF_PACK and target.shares_kill)
    return (in_mafia or "paranoid" in target.modifiers) if stated is None else stated


def _investigated(reads: str, target: Actor, settled: SettledActions) -> str:
    game = settled.tonight.game
    if reads == "role":
        return _role_seen(game, starting_seat(game, target.seat))
    if reads == "gun":
        return "gun" if _has_gun(target) else "no-gun"
    if reads in ("team", "werewolf"):
        return "town" if reads_town(target, settled) else "not-town"
    plain = "disabled" in target.modifiers or _role_seen(game, target.seat) == "vanilla"
    return reads if plain and (reads == "vanilla" or target.team == TOWN) else f"not-{reads}"


def _is_seen(action: Action, observation: Action, settled: SettledActions) -> bool:
    limited = any(ability.name == "ninja" for ability in action.actor.abilities)
    always = "ninja" in action.actor.modifiers and settled.rules.ninja == "all" and not limited
    ninja = always or action.ability.has("ninja")
    hidden = ninja or action.ability.has("unseen") or action.does("count") or not settled.is_carried(action)
    passed_over = action.actor is observation.actor or overlooks(observation, action)
    return settled.outcomes[action].set_out and not hidden and not passed_over


def _observed(effect: str, observation: Action, target: Actor, settled: SettledActions) -> str | tuple[str, ...]:
    near = settled.around[target]
    seen = {a: visited(a, settled.outcomes[a].targets) for a in near if _is_seen(a, observation, settled)}
    own = [action for action in seen if action.actor is target]
    callers = [action for action, hosts in seen.items() if target in hosts]
    if effect == "detect":
        return "motion" if own or callers else "no-motion"
    if effect == "report":
        return "acted" if own else "did-not-act"
    if effect == "watch" and observation.ability.reads == "role":
        game, visitors = settled.tonight.game, {action.actor for action in callers}
        return tuple(sorted(_role_seen(game, starting_seat(game, visitor.seat)) for visitor in visitors))
    if effect == "track":
        final = settled.rules.tracked_target == "final"
        found = {host.name for a in own for host in (seen[a] if final else visited(a, a.targets))}
    elif effect == "watch":
        found = {action.actor.name for action in callers}
    else:
        found = {
            action.ability.name if done in ("manual", *MARK_EFFECTS) else done
            for action in (own if effect == "follow" else callers)
            for done in action.ability.does
        }
    return tuple(sorted(found))


def _result(action: Action, effect: str, settled: SettledActions, dead: Collection[Actor]) -> Result:
    outcome = settled.outcomes[action]
    named = outcome.targets if settled.rules.reported_target == "final" and outcome.targets else action.targets
    asks = effect == "investigate" or (effect == "watch" and action.ability.reads == "role")
    return Result(
        player=action.actor.name,
        ability=effect,
        reads=action.ability.reads if asks else None,
        target=named[0].name if named else None,
        result=_learned(action, effect, settled, dead) if outcome.status == "worked" else NO_RESULT,
    )


def _learned(action: Action, effect: str, settled: SettledActions, dead: Collection[Actor]) -> str | tuple[str, ...]:
    if effect == "count":
        wolves = WEREWOLF_PACK if has_team(settled.tonight.game, WEREWOLF_PACK) else MAFIA
        return str(sum(actor.team == wolves and actor not in dead for actor in living(settled.tonight.actors)))
    target = settled.outcomes[action].targets[0]
    if effect != "investigate":
        return _observed(effect, action, target, settled)
    reads = action.ability.reads
    if (answer := _yes_or_no(action, target, settled)) is not None:
        return reads if answer else f"not-{reads}"
    if reads in _SOUGHT:
        looks_guilty = not reads_town(target, settled) and target.team in _SOUGHT[reads]
        believed = _as_believed("not-town" if looks_guilty else "town", action.actor)
        return f"not-{reads}" if believed == "town" else reads
    finding = _investigated(reads, target, settled)
    return _as_believed(finding, action.actor) if reads in ("team", "werewolf") else finding


def results_of(actor: Actor, settled: SettledActions, dead: Collection[Actor]) -> list[Result]:
    """What the actor learns. A result that the moderator wrote takes the place of all of it."""
    done = [(a, effect) for a in settled.around[actor] if a.actor is actor for effect in a.ability.does]
    results = [_result(action, effect, settled, dead) for action, effect in done if effects()[effect].learns]
    if written := settled.tonight.rulings.on("result", actor):
        usual = results[0] if results else Result(player=actor.name, ability="manual", result="")
        return [replace(usual, result=written.words, written=True)]
    return results


def notices_of(settled: SettledActions) -> Iterator[Notice]:
    for action in settled.actions:
        actor, outcome, tells = action.actor, settled.outcomes[action], action.ability.tells
        if action.source == "drawn" and action.targets:
            yield Notice(player=actor.name, kind="drawn", about=" and ".join(t.name for t in action.targets))
        if outcome.status == "blocked" and settled.rules.tell_blocked:
            yield Notice(player=actor.name, kind="blocked")
        if action.ability.has("loud") and outcome.set_out and settled.is_carried(action):
            hosts = [host for host in visited(action, outcome.targets) if host is not actor]
            yield from (Notice(player=host.name, kind="visited", about=actor.name) for host in hosts)
        for target in visited(action, outcome.targets) if outcome.status == "worked" else ():
            if tells == "message" and action.enclosure:
                yield Notice(player=target.name, kind="letter", about=action.enclosure)
            elif tells == "fruit":
                yield Notice(player=target.name, kind="fruit")
            elif tells == "friendly" and actor.team == TOWN:
                yield Notice(player=target.name, kind="friendly", about=actor.name)
            elif tells == "neighbor" and target is not actor:
                yield Notice(player=target.name, kind="neighbor", about=actor.name)
                yield Notice(player=actor.name, kind="joined", about=target.name)
    for visitor, host in settled.visits_to_holders("bribing"):
        yield Notice(player=visitor.name, kind="cannot-vote", about=host.name)


def _counts_as_kill(ability: Ability, asking: Action) -> bool:
    return ability.lethal and not (ability.team_kill and asking.ability.has("personal"))


def _tried_to_kill(asking: Action, target: Actor, settled: SettledActions) -> bool:
    tonight = [a.ability for a, o in settled.outcomes.items() if a.actor is target and o.status != "cancelled"]
    tried = [*past_kills(settled.tonight.game, target.seat), *tonight]
    if settled.rules.team_kill == "no-carrier":
        tried = [ability for ability in tried if not ability.team_kill]
    return any(_counts_as_kill(ability, asking) for ability in tried)


def _yes_or_no(asking: Action, target: Actor, settled: SettledActions) -> bool | None:
    """The answer, if the investigation asks a question that no frame or sanity touches."""
    game = settled.tonight.game
    match asking.ability.reads:
        case "tried-to-kill":
            return _tried_to_kill(asking, target, settled)
        case "yet-to-kill":
            able = any(_counts_as_kill(ability, asking) and not ability.has("backup") for ability in target.abilities)
            return able and not _tried_to_kill(asking, target, settled)
        case "contact":
            talks = any(game.state[key].alive for chat in chats_of(game, target.seat) for key in chat.seats)
            return talks or any(a.tells == "message" and target.left.get(a.name, 1) for a in target.abilities)
        case "chat":
            return bool(chats_of(game, target.seat))
        case "arrival":
            return settled.outcomes[asking].status == "worked"
    return None
