"""Plays the night from the deal and the rounds that are closed: what each step allows, and what it does."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

from modtool.errors import ModtoolError
from modtool.game.events.deal import Draw
from modtool.game.events.night import Round
from modtool.game.model import Game
from modtool.settings import Rules
from modtool.variants.one_night.steps import WakeStep, night_plan
from modtool.variants.one_night.table import CENTER_WOLF, WOLVES, CardTable, Move, Sight, TableCard, dealt_table

Targets = tuple[str, ...]
DrawArtifact = Callable[[list[str]], str]

LEFT, RIGHT, SHOWN = "left", "right", "shown"
_HIDDEN = (*WOLVES, "tanner")  # these turn an investigator, and go back down for a revealer


@dataclass(frozen=True)
class Turn:
    step: WakeStep
    player: str
    card: str  # where the card that acts was dealt
    options: tuple[Targets, ...]  # every choice but passing


@dataclass
class WakingCard:
    """A card that wakes its first holder."""

    table: CardTable
    rules: Rules
    player: str
    card: TableCard
    looked_at: str | None = None  # the place that an investigator or a witch viewed first
    copied_from: str | None = None  # a player

    def wakes_for(self, step: WakeStep) -> bool:
        as_dealt = not step.copy and self.card.printed in step.roles
        return as_dealt or ((step.copy or step.joint) and self.card.copied in step.roles)

    def turn(self, step: WakeStep) -> Turn:
        return Turn(step, self.player, self.card.dealt_to, tuple(self._options(step)))

    def _options(self, step: WakeStep) -> list[Targets]:
        table, others = self.table, self.table.open_places(but=[self.player])
        match step.name:
            case "seer":
                views = range(1, self.rules.seer_views + 1)
                return [*zip(others), *(cards for count in views for cards in combinations(table.center, count))]
            case "troublemaker":
                return [(a, b) for a, b in combinations(others, 2) if table.owners[a] != table.owners[b]]
            case "curator":
                unshielded = {table.owners[place] for place in table.open_places()}
                free = [player for player in table.players if player in unshielded and player not in table.artifacts]
                return [*zip(free if table.unused else ()), *((player, SHOWN) for player in free if table.shown)]
            case "show-artifact":
                return [(SHOWN,)] if table.unused and not table.shown else []
        return list(zip(self._single_targets(step, others)))

    def _single_targets(self, step: WakeStep, others: list[str]) -> list[str]:
        table, pinned = self.table, self.card.dealt_to in self.table.shielded
        match step.name:
            case "lone-wolf":
                return table.center if table.waking_as(WOLVES) == [self.player] else []
            case "alpha-wolf":  # a doppelganger acts before she meets the pack
                return table.open_places([self.player, self.copied_from] if step.copy else table.waking_as(WOLVES))
            case "apprentice-seer" | "witch":
                return table.center
            case "second-look":
                first = self.looked_at
                return table.open_places([self.player, table.owners[first]]) if first and not self.card.turned else []
            case "robber":
                return [] if pinned else others
            case "witch-swap":
                return table.open_places() if self.looked_at else []
            case "village-idiot":
                return [LEFT, RIGHT]
            case "drunk":
                return [] if pinned else table.center
            case "revealer":
                return [place for place in others if place not in table.face_up]
        return others

    def wake(self, step: WakeStep) -> None:
        """Plays a step that has nothing to choose."""
        table = self.table
        if step.name != "insomniac":
            kind, roles = ("masons", step.roles) if step.name == "mason" else ("wolves", WOLVES)
            self._learn(Sight(kind, players=tuple(other for other in table.waking_as(roles) if other != self.player)))
        elif self.card.dealt_to not in table.shielded:
            table.view(self.player, self.card.dealt_to)

    def act(self, step: WakeStep, targets: Targets, draw: DrawArtifact) -> None:
        table, before = self.table, dict(self.table.cards)
        if step.roles == ("curator",):
            self._curate(step, targets, draw)
        else:
            self._move(step, targets)
            if step.tells:
                self._look(step, (self.card.dealt_to,) if step.name == "robber" else targets)
        moved = tuple((card.printed, place) for place, card in table.cards.items() if card is not before[place])
        role = "werewolf" if step.joint else step.roles[0]
        table.moves.append(Move(self.player, role, step.verb or "", targets, moved))

    def _move(self, step: WakeStep, targets: Targets) -> None:
        table = self.table
        match step.name:
            case "sentinel":
                table.shielded += targets
            case "alpha-wolf":
                table.swap(CENTER_WOLF, targets[0])
            case "robber" | "drunk":
                table.swap(self.card.dealt_to, targets[0])
            case "witch-swap" if self.looked_at:
                table.swap(self.looked_at, targets[0])
            case "troublemaker":
                table.swap(*targets)
            case "village-idiot":
                self._shift(1 if targets == (LEFT,) else -1)

    def _shift(self, by: int) -> None:
        """Moves the others' cards along. First cards go round among themselves, and so do second cards."""
        table, rings = self.table, dict[int, list[str]]()
        for place in table.open_places(but=[self.player]):
            rings.setdefault(table.places_of(table.owners[place]).index(place), []).append(place)
        for ring in rings.values():
            table.cards |= {ring[(n + by) % len(ring)]: table.cards[place] for n, place in enumerate(ring)}

    def _look(self, step: WakeStep, places: Targets) -> None:
        seen, *_ = [self.table.view(self.player, place) for place in places]
        match step.name:
            case "doppelganger":
                self.card.copied, self.copied_from = seen, self.table.owners[places[0]]
            case "paranormal-investigator" | "second-look" if seen in _HIDDEN:
                self.card.turned = "tanner" if seen == "tanner" else "werewolf"
                self._learn(Sight("became", what=self.card.turned))
            case "paranormal-investigator" | "witch":
                self.looked_at = places[0]
            case "revealer" if seen not in _HIDDEN:
                self.table.face_up += places

    def _curate(self, step: WakeStep, targets: Targets, draw: DrawArtifact) -> None:
        table = self.table
        if table.shown and targets[1:]:
            table.artifacts[targets[0]], table.shown = table.shown, None
            return
        artifact = draw(table.unused)
        table.unused.remove(artifact)
        if step.name == "curator":
            table.artifacts[targets[0]] = artifact
        else:
            table.shown = artifact
            self._learn(Sight("shown", what=artifact))

    def _learn(self, sight: Sight) -> None:
        if sight not in self.table.seen_by(self.player):  # two wolf cards in one hand wake together
            self.table.sights.append((self.player, sight))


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
