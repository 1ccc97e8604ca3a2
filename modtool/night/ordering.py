"""The order in which actions are settled: by what can alter what, or by fixed tiers."""

from collections import defaultdict
from dataclasses import replace

from modtool.night.actors import Action, Actor
from modtool.night.settled_actions import MOVERS, ActionOutcome, SettledActions, moves_of, overlooks

Links = dict[Action, set[Action]]  # what each action waits for
Targets = dict[Action, set[Actor]]

_TIERS = ("commute", "swap", "deflect", "redirect", "rolestop", "block", "jail")


def settle_all(settled: SettledActions) -> list[str]:
    """Give every action its outcome. Returns an account of each loop that had to be broken."""
    if settled.rules.resolution == "tiers":
        _by_tiers(settled)
        return []
    pending = list(settled.actions)
    loops: list[str] = []
    while pending:
        links = _links(pending, settled)
        # An action that is already blocked or cancelled has nothing to wait for.
        ready = [a for a in pending if not links[a] or settled.blockers(a) or settled.called_off(a)]
        if ready:
            settled.add({action: settled.attempt(action) for action in ready})
        else:
            loops.append(_break(_first_loop(pending, links), settled, len(loops) + 1))
        pending = [action for action in pending if action not in settled.outcomes]
    return loops


def _rank(action: Action, order: tuple[str, ...], settled: SettledActions) -> int:
    effects = ["commute"] if settled.leaves(action) else action.ability.does
    return min(order.index(effect) if effect in order else len(order) for effect in effects)


def _by_tiers(settled: SettledActions) -> None:
    tiers = {action: _rank(action, _TIERS, settled) for action in settled.actions}
    for tier in sorted(set(tiers.values())):
        settled.add({action: settled.attempt(action) for action in tiers if tiers[action] == tier})


def _links(pending: list[Action], settled: SettledActions) -> Links:
    aims, reach = _possible_targets(pending, settled)
    blocks, redirects, moves, stops = (defaultdict[Actor, set[Action]](set) for _ in range(4))
    for action in pending:
        if settled.leaves(action):
            stops[action.actor].add(action)
        for target in reach[action]:
            if settled.barrier(action, target):
                continue
            if action.does("block", "jail"):
                blocks[target].add(action)
            if action.does("redirect"):
                redirects[target].add(action)
            if action.does(*MOVERS):
                moves[target].add(action)
            if settled.shuts_out(action):
                stops[target].add(action)
    links: Links = {}
    for action in pending:
        before = {stop for target in reach[action] for stop in stops[target] if settled.stopped_by(action, stop)}
        if settled.can_be_blocked(action):
            before |= {block for block in blocks[action.actor] if not overlooks(block, action)}
        if settled.can_be_redirected(action):
            before |= redirects[action.actor]
        if settled.can_be_moved(action):
            before.update(*(moves[target] for target in aims[action] | reach[action]))
        links[action] = before - {action}
    return links


def _possible_targets(pending: list[Action], settled: SettledActions) -> tuple[Targets, Targets]:
    """For each action, where it could still be aimed, and where it could end up."""
    reach = {action: {*settled.route(action)[0][: 2 if action.does("swap") else 1]} for action in pending}
    aims = {action: {*settled.aim(action)[:1]} for action in pending}
    redirects = [action for action in pending if action.does("redirect")]
    movers = [action for action in pending if action.does(*MOVERS)]
    # A pending redirect can itself be moved, so go on until nothing new turns up.
    size_before = -1
    while (size := sum(map(len, [*reach.values(), *aims.values()]))) > size_before:
        size_before = size
        moves = defaultdict[Actor, set[Actor]](set)
        routes = [moves_of(m, (first, m.targets[1])) for m in movers for first in aims[m]]
        for route in routes:
            for source, to in route.items():
                moves[source].add(to)
        for action in pending:
            if settled.can_be_redirected(action):
                aims[action] |= {r.targets[1] for r in redirects if r is not action and action.actor in reach[r]}
            if settled.can_be_moved(action):
                reach[action].update(*({settled.moved(aim)} | moves[aim] for aim in aims[action]))
            else:
                reach[action] |= aims[action]
    return aims, reach


def _first_loop(pending: list[Action], links: Links) -> list[Action]:
    """A loop that waits for nothing outside itself: the smallest set that is closed under waiting."""
    smallest = min((_awaited(action, links) for action in pending), key=len)
    return [action for action in pending if action in smallest]


def _awaited(action: Action, links: Links) -> set[Action]:
    found, fresh = {action}, [action]
    while fresh:
        more = links[fresh.pop()] - found
        found |= more
        fresh += more
    return found


def _loop_order(settled: SettledActions) -> tuple[str, ...]:
    stoppers = ("block", "jail") if settled.rules.block_vs_jail == "block" else ("jail", "block")
    rest = (*stoppers, "redirect") if settled.rules.loop_order == "block" else ("redirect", *stoppers)
    return ("commute", "swap", "deflect", "rolestop", *rest)


def _break(loop: list[Action], settled: SettledActions, number: int) -> str:
    ranks = {action: _rank(action, _loop_order(settled), settled) for action in loop}
    best = [action for action in loop if ranks[action] == min(ranks.values())]
    account, rule = f"These wait for each other: {', '.join(map(str, loop))}.", settled.rules.tied_loop
    if len(best) > 1 and rule == "all-fail":
        failure = ActionOutcome("blocked", reasons=("it was in a loop with its equal",), is_from_a_loop=True)
        settled.add(dict.fromkeys(best, failure))
        return f"{account} None outranks the others, so these fail: {', '.join(map(str, best))}."
    if len(best) == 1:
        winner, why = best[0], "it ranks highest"
    elif rule == "first-submitted":
        winner, why = min(best, key=lambda action: action.place), "it was submitted first"
    else:
        options = {str(action): action for action in best}
        winner, why = options[settled.tonight.draw(f"winner of loop {number}", list(options))], "it was drawn"
    outcome = settled.attempt(winner)
    settled.add({winner: replace(outcome, reasons=("it went first in a loop", *outcome.reasons))})
    return f"{account} {winner} goes first, because {why}."
