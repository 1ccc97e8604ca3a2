"""The chain of reasons behind an action's outcome."""

from collections.abc import Iterator

from modtool.game.events.night import Deed
from modtool.night.board import Board
from modtool.night.cast import Action
from modtool.night.kills import Kills


def deed_of(action: Action, actions: list[Action], board: Board, kills: Kills) -> Deed:
    outcome = board.outcomes[action]
    worked = outcome.status == "worked" and action not in kills.failed
    origin = {"default": "nothing was sent, so it is the default", "drawn": "nothing was sent, so it was drawn"}
    reasons = [origin.get(action.source), *outcome.reasons, kills.taken.get(action), kills.failed.get(action)]
    if worked:
        reasons += _cleared_the_way(action, actions, board)
    return Deed(
        player=action.actor.name,
        ability=action.ability.name,
        verb=action.words or action.ability.verb,
        targets=tuple(target.name for target in action.targets),
        reached=tuple(target.name for target in outcome.targets) if outcome.targets != action.targets else (),
        worked=worked,
        why="; ".join(dict.fromkeys(filter(None, reasons))) or None,
    )


def _cleared_the_way(action: Action, actions: list[Action], board: Board) -> Iterator[str]:
    """Why the things that might have stopped this action did not."""
    targets = board.outcomes[action].targets
    defences = ("rolestop", "protect", "guard", "jail") if action.does("kill") else ("rolestop",)
    for other in actions:
        outcome = board.outcomes[other]
        aimed = {*other.targets, *outcome.targets}
        on_actor = other.does("block", "jail", "redirect") and action.actor in aimed
        on_target = other.does(*defences, "swap", "deflect") and aimed & {*targets}
        if other is action or not (on_actor or on_target):
            continue
        if outcome.status == "blocked" and other.actor.name in outcome.reasons[0]:
            yield outcome.reasons[0]
        elif outcome.status != "worked":
            yield f"{other} failed ({outcome.reasons[-1]})"
        elif outcome.targets != other.targets and not {action.actor, *targets} & {*outcome.targets}:
            yield f"{other} went elsewhere ({outcome.reasons[-1]})"
        elif action.does("kill") and not other.does("swap", "deflect", "redirect") and not board.forced(action):
            yield from _despite(action, other, board)


def _despite(kill: Action, other: Action, board: Board) -> Iterator[str]:
    victim = board.outcomes[kill].targets[0]
    if kill.ability.has("strongman"):
        yield f"a strongman beats {other}"
    elif board.outcomes[other].targets[0] is victim and not other.does("block"):
        if "macho" in victim.modifiers:
            yield f"{victim.name} is macho, so {other} did nothing"
        elif not other.does("guard"):
            yield f"{other} was not enough"
