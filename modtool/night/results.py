"""What information actions learn, and what players are told unasked."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from modtool.game.events.night import Notice, Result
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.board import Board, visited
from modtool.night.cast import Action, Actor, living, passive
from modtool.night.history import starting_seat
from modtool.roles.catalogue import MAFIA, SERIAL_KILLER, TOWN, effects, modifiers_of, role_of

NO_RESULT = "no-result"


def reads_town(target: Actor, board: Board) -> bool:
    if "miller" in target.modifiers or board.worked_on("frame")[target]:
        return False
    return target.team == TOWN or "godfather" in target.modifiers


def _role_seen(game: Game, seat: Seat) -> str:
    """A vanilla role with a power, such as a vest, shows that power."""
    role = role_of(game, seat)
    if role and not role.vanilla:
        return role.name
    return " ".join(m.name for m in modifiers_of(game, seat) if m.binds in ("power", "kill")) or "vanilla"


def _has_gun(target: Actor) -> bool:
    said = target.role.gun if target.role else None
    if target.team == SERIAL_KILLER:
        return False
    return (target.team == MAFIA or "paranoid" in target.modifiers) if said is None else said


def _investigated(reads: str, target: Actor, board: Board) -> str:
    game = board.desk.game
    if reads == "role":
        return _role_seen(game, starting_seat(game, target.seat))
    if reads == "gun":
        return "gun" if _has_gun(target) else "no-gun"
    if reads in ("team", "werewolf"):
        return "town" if reads_town(target, board) else "not-town"
    plain = "disabled" in target.modifiers or _role_seen(game, target.seat) == "vanilla"
    return reads if plain and (reads == "vanilla" or target.team == TOWN) else f"not-{reads}"


def _is_seen(action: Action, observer: Actor, board: Board) -> bool:
    ninja = action.ability.has("ninja") or ("ninja" in action.actor.modifiers and board.rules.ninja == "all")
    hidden = ninja or action.ability.has("unseen") or action.does("count") or not board.is_carried(action)
    return board.outcomes[action].set_out and not hidden and action.actor is not observer


def _observed(effect: str, observer: Actor, target: Actor, board: Board) -> str | tuple[str, ...]:
    seen = {a: visited(a, o.targets) for a, o in board.outcomes.items() if _is_seen(a, observer, board)}
    own = [action for action in seen if action.actor is target]
    callers = [action for action, hosts in seen.items() if target in hosts]
    if effect == "detect":
        return "motion" if own or callers else "no-motion"
    if effect == "report":
        return "acted" if own else "did-not-act"
    if effect == "track":
        final = board.rules.tracked_target == "final"
        found = {host.name for a in own for host in (seen[a] if final else visited(a, a.targets))}
    elif effect == "watch":
        found = {action.actor.name for action in callers}
    else:
        found = {
            action.ability.name if done == "manual" else done
            for action in (own if effect == "follow" else callers)
            for done in action.ability.does
        }
    return tuple(sorted(found))


def _result(action: Action, effect: str, board: Board, dead: Collection[Actor]) -> Result:
    outcome = board.outcomes[action]
    named = outcome.targets if board.rules.reported_target == "final" and outcome.targets else action.targets
    result = Result(
        player=action.actor.name,
        ability=effect,
        reads=action.ability.reads if effect == "investigate" else None,
        target=named[0].name if named else None,
        result=NO_RESULT,
    )
    if outcome.status != "worked":
        return result
    if effect == "count":
        return replace(result, result=str(sum(a.team == MAFIA and a not in dead for a in living(board.desk.cast))))
    if effect == "investigate":
        return replace(result, result=_investigated(action.ability.reads, outcome.targets[0], board))
    return replace(result, result=_observed(effect, action.actor, outcome.targets[0], board))


def results_of(actions: list[Action], board: Board, dead: Collection[Actor]) -> Iterator[tuple[Actor, Result]]:
    """A written result takes the place of whatever its player would have learned."""
    for actor in living(board.desk.cast):
        own = [action for action in actions if action.actor is actor]
        found = [_result(a, effect, board, dead) for a in own for effect in a.ability.does if effects()[effect].learns]
        if written := board.desk.rulings.on("result", actor):
            manual = Result(player=actor.name, ability="manual", result="")
            found = [replace(found[0] if found else manual, result=written.words, written=True)]
        yield from ((actor, result) for result in found)


def notices_of(actions: list[Action], board: Board) -> Iterator[tuple[Actor, Notice]]:
    desk = board.desk
    for action in actions:
        actor, outcome, tells = action.actor, board.outcomes[action], action.ability.tells
        if action.source == "drawn" and action.targets:
            yield actor, Notice(player=actor.name, kind="drawn", about=" and ".join(t.name for t in action.targets))
        if outcome.status == "blocked" and desk.rules.tell_blocked:
            yield actor, Notice(player=actor.name, kind="blocked")
        for target in visited(action, outcome.targets) if outcome.status == "worked" else ():
            if tells == "fruit":
                yield target, Notice(player=target.name, kind="fruit")
            elif tells == "friendly" and actor.team == TOWN:
                yield target, Notice(player=target.name, kind="friendly", about=actor.name)
            elif tells == "neighbor" and target is not actor:
                yield target, Notice(player=target.name, kind="neighbor", about=actor.name)
                yield actor, Notice(player=actor.name, kind="joined", about=target.name)
    bribes = {
        (a.actor, host) for a, host in board.visits() if host is not a.actor and passive(host, "bribing", desk.game)
    }
    yield from ((visitor, Notice(player=visitor.name, kind="cannot-vote", about=host.name)) for visitor, host in bribes)
    yield from ((r.actor, Notice(player=r.actor.name, kind="message", about=r.words)) for r in desk.rulings.of("tell"))
