"""The chain of reasons behind an action's outcome."""

from collections.abc import Iterator

from modtool.game.events.night import Deed
from modtool.night.actors import Action
from modtool.night.kills import Kills
from modtool.night.recruiting import Recruiting
from modtool.night.settled_actions import SettledActions, overlooks


def deed_of(action: Action, settled: SettledActions, kills: Kills, recruiting: Recruiting) -> Deed:
    outcome = settled.outcomes[action]
    failure = kills.failed.get(action) or kills.marks.failed.get(action) or recruiting.failed.get(action)
    worked = outcome.status == "worked" and not failure
    origin = {"default": "nothing was sent, so it is the default", "drawn": "nothing was sent, so it was drawn"}
    reasons = [origin.get(action.source), *outcome.reasons, kills.taken.get(action), failure]
    reasons += kills.marks.done[action]
    if worked:
        reasons += _cleared_the_way(action, settled)
    return Deed(
        player=action.actor.name,
        ability=action.ability.name,
        verb=action.words or action.ability.verb,
        targets=tuple(target.name for target in action.targets),
        reached=tuple(target.name for target in outcome.targets) if outcome.targets != action.targets else (),
        worked=worked,
        why="; ".join(dict.fromkeys(filter(None, reasons))) or None,
    )


def _cleared_the_way(action: Action, settled: SettledActions) -> Iterator[str]:
    """Why the things that might have stopped this action did not."""
    targets = settled.outcomes[action].targets
    defences = ("rolestop", "protect", "guard", "jail") if action.does("kill") else ("rolestop",)
    near = {other for player in (action.actor, *targets) for other in settled.around[player]}
    for other in sorted(near, key=settled.actions.index):
        outcome = settled.outcomes[other]
        aimed = {*other.targets, *outcome.targets}
        on_actor = action.actor in aimed and other.does("block", "jail", "redirect", "shield")
        on_target = not aimed.isdisjoint(targets) and other.does(*defences, "swap", "deflect")
        if other is action or not (on_actor or on_target):
            continue
        if outcome.status == "blocked" and len(outcome.reasons) == 1 and not outcome.is_from_a_loop:
            yield outcome.reasons[0]  # it names whoever was blocked
        elif outcome.status != "worked":
            yield f"{other} failed ({outcome.reasons[-1]})"
        elif outcome.targets != other.targets and not {action.actor, *targets} & {*outcome.targets}:
            yield f"{other} went elsewhere ({outcome.reasons[-1]})"
        elif action.does("kill") and not other.does("swap", "deflect", "redirect") and not settled.forced(action):
            yield from _despite(action, other, settled)


def _despite(kill: Action, other: Action, settled: SettledActions) -> Iterator[str]:
    victim = settled.outcomes[kill].targets[0]
    if overlooks(other, kill):
        yield f"{other} is personal, so it does not stop a team kill"
    elif kill.ability.has("strongman"):
        yield f"a strongman beats {other}"
    elif settled.outcomes[other].targets[0] is victim and not other.does("block"):
        if "macho" in victim.modifiers:
            yield f"{victim.name} is macho, so {other} did nothing"
        elif not other.does("guard"):
            yield f"{other} was not enough"
