"""Plays the night from the deal and the rounds that are closed."""

from dataclasses import dataclass

from modtool.errors import ModtoolError
from modtool.game.events.draws import Draw
from modtool.game.events.variants import Round
from modtool.game.model import Game
from modtool.variants.one_night.actions import Turn, WakingCard
from modtool.variants.one_night.steps import WakeStep, night_plan
from modtool.variants.one_night.table import CENTER_WOLF, CardTable, Sight, dealt_table


@dataclass(frozen=True)
class NightSoFar:
    """The night as it stands between two rounds, or at dawn."""

    table: CardTable
    closed: int  # rounds
    rounds: int
    turns: tuple[Turn, ...]  # the open round's
    later: tuple[tuple[str, WakeStep], ...]  # the choices that a player may yet get in another round
    draws: tuple[Draw, ...]

    @property
    def is_over(self) -> bool:
        return self.closed >= self.rounds


def fair_draw(game: Game, what: str, options: list[str]) -> Draw:
    if not game.seed:
        raise ModtoolError("The seed of the deal is gone from the game file. Put it back.")
    return Draw.from_seed(game.seed, f"night 1: {what}", options)


def night_of(game: Game) -> NightSoFar:
    table, closed = dealt_table(game), game.events_of(Round)
    deck = {card.printed for card in table.cards.values() if card.dealt_to != CENTER_WOLF}
    steps, starts = night_plan(deck, game, several_cards=len(table.open_places()) > len(table.players))
    now, then, *_ = *starts[len(closed) :], len(steps), len(steps)  # the open round's steps
    held = [(owner, table.cards[place]) for place, owner in table.owners.items() if owner]
    actors = [WakingCard(table, game.rules, owner, card) for owner, card in held]
    chosen = {(choice.card, choice.step): choice.targets for event in closed for choice in event.choices}
    draws: list[Draw] = []

    def draw(artifacts: list[str]) -> str:
        draws.append(fair_draw(game, f"artifact {len(draws) + 1}", artifacts))
        return draws[-1].result

    for step in steps[:now]:
        for actor in _awake(actors, step):
            targets = chosen.get((actor.card.dealt_to, step.key), ())
            if not step.verb:
                actor.wake(step)
            elif targets in actor.turn(step).options:  # a choice can lapse: two curators may name one player
                actor.act(step, targets, draw)
    if len(closed) >= len(starts):
        table.sights += [(player, Sight("artifact", what=artifact)) for player, artifact in table.artifacts.items()]
    turns = [actor.turn(step) for step in steps[now:then] if step.verb for actor in _awake(actors, step)]
    later = [(a.player, step) for step in steps[then:] if step.verb for a in actors if _may_wake(a, step)]
    return NightSoFar(table, len(closed), len(starts), tuple(t for t in turns if t.options), tuple(later), tuple(draws))


def _awake(actors: list[WakingCard], step: WakeStep) -> list[WakingCard]:
    awake = [actor for actor in actors if actor.wakes_for(step)]
    return list({actor.player: actor for actor in awake}.values()) if step.joint else awake


def _may_wake(actor: WakingCard, step: WakeStep) -> bool:
    return actor.wakes_for(step) or (step.copy and actor.card.printed == "doppelganger" and not actor.card.copied)
