"""Plays the night from the deal and the rounds that are closed."""

from dataclasses import dataclass

from modtool.errors import ModtoolError
from modtool.game.events.draws import Draw
from modtool.game.events.variants import Round
from modtool.game.model import Game
from modtool.variants.one_night.actions import Actor, Turn
from modtool.variants.one_night.steps import Step, round_starts, wake_order
from modtool.variants.one_night.table import CENTER_WOLF, Sight, Table, dealt_table


@dataclass(frozen=True)
class Night:
    """As it stands between two rounds, or at dawn."""

    table: Table
    closed: int  # rounds
    rounds: int
    turns: tuple[Turn, ...]  # the open round's
    later: tuple[tuple[str, Step], ...]  # the choices that a player may yet get in another round
    draws: tuple[Draw, ...]

    @property
    def is_over(self) -> bool:
        return self.closed >= self.rounds


def fair_draw(game: Game, what: str, options: list[str]) -> Draw:
    if not game.seed:
        raise ModtoolError("The seed of the deal is gone from the game file. Put it back.")
    return Draw.from_seed(game.seed, f"night 1: {what}", options)


def night_of(game: Game) -> Night:
    table, closed = dealt_table(game), game.events_of(Round)
    steps = wake_order({card.printed for card in table.cards.values() if card.dealt_to != CENTER_WOLF}, game.rules)
    starts = round_starts(steps, several_cards=len(table.open_places()) > len(table.players))
    now, then, *_ = *starts[len(closed) :], len(steps), len(steps)  # the open round's steps
    actors = [Actor(table, game.rules, owner, table.cards[place]) for place, owner in table.owners.items() if owner]
    chosen = {(choice.card, choice.step): choice.targets for event in closed for choice in event.choices}
    draws: list[Draw] = []

    def draw(artifacts: list[str]) -> str:
        draws.append(fair_draw(game, f"artifact {len(draws) + 1}", artifacts))
        return draws[-1].result

    for step in steps[:now]:
        for actor in _awake(actors, step):
            if not step.verb:
                actor.wake(step)
            # A choice can lapse: two curators may name one player.
            elif (targets := chosen.get((actor.card.dealt_to, step.key), ())) in actor.turn(step).options:
                actor.act(step, targets, draw)
    if len(closed) >= len(starts):
        table.sights += [(player, Sight("artifact", what=artifact)) for player, artifact in table.artifacts.items()]
    turns = [actor.turn(step) for step in steps[now:then] if step.verb for actor in _awake(actors, step)]
    later = [(a.player, step) for step in steps[then:] if step.verb for a in actors if _may_wake(a, step)]
    return Night(table, len(closed), len(starts), tuple(t for t in turns if t.options), tuple(later), tuple(draws))


def _awake(actors: list[Actor], step: Step) -> list[Actor]:
    awake = [actor for actor in actors if actor.wakes_for(step)]
    return list({actor.player: actor for actor in awake}.values()) if step.joint else awake


def _may_wake(actor: Actor, step: Step) -> bool:
    return actor.wakes_for(step) or (step.copy and actor.card.printed == "doppelganger" and not actor.card.copied)
