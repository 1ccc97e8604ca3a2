"""The order in which actions are settled: by what can alter what, or by fixed tiers."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby

from modtool.night.board import MOVERS, Board, Outcome, moves_of
from modtool.night.cast import Action, Actor

Links = dict[Action, set[Action]]  # what each action waits for

_TIERS = ("commute", "swap", "deflect", "redirect", "rolestop", "block", "jail")


def settle_all(actions: list[Action], board: Board) -> list[str]:
    """Give every action its outcome. Returns an account of each loop that had to be broken."""
    if board.rules.resolution == "tiers":
        _by_tiers(actions, board)
        return []
    pending = list(actions)
    loops: list[str] = []
    while pending:
        links = _links(pending, board)
        # An action that is already blocked or cancelled has nothing to wait for.
        ready = [a for a in pending if not links[a] or board.blockers(a) or board.desk.rulings.on("cancel", a)]
        if ready:
            board.settle({action: board.attempt(action) for action in ready})
        else:
            loops.append(_break(_first_loop(pending, links), board, len(loops) + 1))
        pending = [action for action in pending if action not in board.outcomes]
    return loops


def _rank(action: Action, order: tuple[str, ...], board: Board) -> int:
    effects = ["commute"] if board.leaves(action) else action.ability.does
    return min(order.index(effect) if effect in order else len(order) for effect in effects)


def _by_tiers(actions: list[Action], board: Board) -> None:
    def tier(action: Action) -> int:
        return _rank(action, _TIERS, board)

    for _, group in groupby(sorted(actions, key=tier), tier):
        board.settle({action: board.attempt(action) for action in group})


def _links(pending: list[Action], board: Board) -> Links:
    aims, reach = _possible_targets(pending, board)
    blocks, redirects, moves, stops = (defaultdict[Actor, set[Action]](set) for _ in range(4))
    for action in pending:
        if board.leaves(action):
            stops[action.actor].add(action)
        for target in reach[action]:
            if board.barrier(action, target):
                continue
            for table, applies in (
                (blocks, action.does("block", "jail")),
                (redirects, action.does("redirect")),
                (moves, action.does(*MOVERS)),
                (stops, board.shuts_out(action)),
            ):
                if applies:
                    table[target].add(action)
    links: Links = {}
    for action in pending:
        before = {stop for target in reach[action] for stop in stops[target] if board.stopped_by(action, stop)}
        if board.can_be_blocked(action):
            before |= blocks[action.actor]
        if board.can_be_redirected(action):
            before |= redirects[action.actor]
        if board.can_be_moved(action):
            before.update(*(moves[target] for target in aims[action] | reach[action]))
        links[action] = before - {action}
    return links


def _possible_targets(pending: list[Action], board: Board) -> tuple[dict[Action, set[Actor]], dict[Action, set[Actor]]]:
    """For each action, where it could still be aimed, and where it could end up."""
    settled = {action: {*board.route(action)[0][: 2 if action.does("swap") else 1]} for action in pending}
    aims = {action: {*board.aim(action)[:1]} for action in pending}
    redirects = [action for action in pending if action.does("redirect")]
    movers = [action for action in pending if action.does(*MOVERS)]
    reach = {action: set(targets) for action, targets in settled.items()}
    size = -1
    # A pending redirect can itself be moved, so go on until nothing new turns up.
    while size < (size := sum(map(len, reach.values())) + sum(map(len, aims.values()))):
        moves = defaultdict[Actor, set[Actor]](set)
        routes = [moves_of(m, (first, m.targets[1])) for m in movers for first in aims[m]]
        for route in routes:
            for source, to in route.items():
                moves[source].add(to)
        for action in pending:
            if board.can_be_redirected(action):
                aims[action] |= {r.targets[1] for r in redirects if r is not action and action.actor in reach[r]}
            if board.can_be_moved(action):
                reach[action].update(*({board.moved(aim)} | moves[aim] for aim in aims[action]))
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


def _loop_order(board: Board) -> tuple[str, ...]:
    stoppers = ("block", "jail") if board.rules.block_vs_jail == "block" else ("jail", "block")
    rest = (*stoppers, "redirect") if board.rules.loop_order == "block" else ("redirect", *stoppers)
    return ("commute", "swap", "deflect", "rolestop", *rest)


def _break(loop: list[Action], board: Board, number: int) -> str:
    ranks = {action: _rank(action, _loop_order(board), board) for action in loop}
    best = [action for action in loop if ranks[action] == min(ranks.values())]
    account, rule = f"These wait for each other: {', '.join(map(str, loop))}.", board.rules.tied_loop
    if len(best) > 1 and rule == "all-fail":
        board.settle({action: Outcome("blocked", reasons=("it was in a loop with its equal",)) for action in best})
        return f"{account} None outranks the others, so these fail: {', '.join(map(str, best))}."
    if len(best) == 1:
        winner, why = best[0], "it ranks highest"
    elif rule == "first-submitted":
        winner, why = min(best, key=lambda action: action.place), "it was submitted first"
    else:
        options = {str(action): action for action in best}
        winner, why = options[board.desk.draw(f"winner of loop {number}", list(options))], "it was drawn"
    outcome = board.attempt(winner)
    board.settle({winner: replace(outcome, reasons=("it went first in a loop", *outcome.reasons))})
    return f"{account} {winner} goes first, because {why}."
