"""How two roles bear on each other, found by resolving the nights in which only they act."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import product

from modtool.game.events.marks import Mark, Unmark
from modtool.game.events.night import Become, Notice, Result
from modtool.game.events.phases import Night
from modtool.game.model import Game, Player
from modtool.night.actors import Offer, ability_offers, actors_of, usable
from modtool.night.report import Report, resolve_night
from modtool.roles.cards import Card
from modtool.roles.definitions import TOWN, team_rules
from modtool.roles.seats import has
from modtool.submissions.lines import read_submissions

# The pair, and two plain townies. No role or result has these words, so they can be put into others.
ONE, OTHER, THIRD, FOURTH = "Qwara", "Xyloph", "Zubrin", "Jovvik"
_PLAIN = Card(TOWN, "vanilla-townie")
_SEED, _ANY_TIME = "a trial", datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Act:
    player: str
    verb: str
    targets: tuple[str, ...]
    line: str  # as in an actions file
    is_a_kill: bool
    kill_of: str | None  # the team, which has only one a night

    @property
    def is_on_the_other(self) -> bool:
        return self.targets[:1] in ((ONE,), (OTHER,))


@dataclass(frozen=True)
class Trial:
    acts: tuple[Act, ...]
    report: Report

    @property
    def facts(self) -> frozenset[object]:
        """What came of the night, without the reasons."""
        report, dawn = self.report, self.report.dawn
        lasting = (one for one in report.events if isinstance(one, Mark | Unmark | Become))
        told = [*(one for one in dawn.results if one.sent), *(one for one in dawn.notices if one.sent)]
        return frozenset([*report.deaths, *told, *lasting, *self.setbacks, *(one.code for one in report.questions)])

    @property
    def setbacks(self) -> set[object]:
        """Which of the pair died, and which actions failed."""
        failed = ((deed.player, deed.verb) for deed in self.report.dawn.actions if not deed.worked)
        return {*failed, *(name for name in self.report.deaths if name in (ONE, OTHER))}


def trials_of(game: Game, one: Card, other: Card) -> list[Trial]:
    """Each action on the other that does more than kill them, and each two actions that do not simply add up."""
    found: dict[tuple[Act, ...], Trial | None] = {}
    for table in _tables(game, one, other):
        ours, theirs = (list(_acts(table, *seats)) for seats in ((ONE, OTHER), (OTHER, ONE)))
        idle = _tried(table, ()).facts
        alone = {act: _tried(table, (act,)) for act in (*ours, *theirs)}
        for act, trial in alone.items():
            is_plain = trial.facts == idle or (act.is_a_kill and trial.facts == idle | {*act.targets})
            is_told = act.is_on_the_other and not is_plain and (one != other or act.player == ONE)
            found.setdefault((act,), trial if is_told else None)
        together = {acts: _tried(table, acts) for acts in product(ours, theirs) if _may_meet(*acts)}
        for (first, second), trial in together.items():
            is_mirrored = one == other and ours.index(first) > theirs.index(second)
            is_plain = _adds_up(trial, alone[first], alone[second]) or _shows_nothing_new(trial, together.values())
            found.setdefault((first, second), None if is_mirrored or is_plain else trial)
    return [trial for trial in found.values() if trial]


def _may_meet(first: Act, second: Act) -> bool:
    return first.kill_of is None or first.kill_of != second.kill_of


def _adds_up(trial: Trial, first: Trial, second: Trial) -> bool:
    """That the dead are told nothing is no news."""
    differing = trial.facts ^ (first.facts | second.facts)
    return all(isinstance(one, Result | Notice) and one.player in trial.report.deaths for one in differing)


def _shows_nothing_new(trial: Trial, others: Iterable[Trial]) -> bool:
    """True for actions on each other that go as they do when only one of them is aimed so."""
    if not all(act.is_on_the_other for act in trial.acts):
        return False
    verbs = [act.verb for act in trial.acts]
    alike = [one for one in others if [act.verb for act in one.acts] == verbs]
    halves = [one.setbacks for one in alike if sum(act.is_on_the_other for act in one.acts) == 1]
    return len(halves) == 2 and trial.setbacks == halves[0] | halves[1]


def _tables(game: Game, one: Card, other: Card) -> Iterator[Game]:
    """The pair on each night on which they can use other abilities than on an earlier one."""
    cards = {ONE: one, OTHER: other, THIRD: _PLAIN, FOURTH: _PLAIN}
    lovers = [name for name, card in cards.items() if has(game, card.seat(), "lover")]
    partners = {ONE: OTHER, OTHER: ONE} if len(lovers) == 2 else dict.fromkeys(lovers, FOURTH)
    players = tuple(
        Player(
            name=name,
            role=card.role,
            team=card.team,
            modifiers=card.modifiers,
            partner=partners.get(name),
            target=FOURTH if team_rules(card.team, game.teams).wins == "target-voted-out" else None,
        )
        for name, card in cards.items()
    )
    rules = replace(game.rules, no_submission="nothing", usual_setup=None, chats=())
    table = Game(rules=rules, roles=game.roles, teams=game.teams, players=players, seed=_SEED)
    abilities = (ability for actor in actors_of(table).values() for ability in actor.abilities)
    named = {one.number for ability in abilities for one in ability.modifiers if one.name.startswith("night-")}
    seen = []
    for number in sorted({1, 2, 3, *named}):
        night = replace(table, events=(Night(number=number),))
        if (able := [usable(actor, night) for actor in actors_of(night).values()]) not in seen:
            seen.append(able)
            yield night


def _acts(table: Game, player: str, other: str) -> Iterator[Act]:
    """Each ability, used on the other and on the third player. No team kills one of its own."""
    actors = actors_of(table)
    actor, abilities = actors[player], {one.verb: one for one in actors[player].abilities}
    for offer in ability_offers(table):
        if offer.player == player and (ability := abilities.get(offer.verb)):
            kill_of = actor.team if ability.team_kill else None
            targets = [THIRD] if kill_of == actors[other].team else [other, THIRD]
            for picked in filter(offer.allows, dict.fromkeys(_filled(offer, (one, FOURTH)) for one in targets)):
                yield Act(player, offer.verb, picked, offer.line(picked, "Hello"), "kill" in ability.does, kill_of)


def _filled(offer: Offer, targets: Sequence[str]) -> tuple[str, ...]:
    """A blank that takes no player, such as an inventor's gift, gets its first choice."""
    return tuple(targets[min(place, 1)] if THIRD in blank else blank[0] for place, blank in enumerate(offer.blanks))


def _tried(table: Game, acts: tuple[Act, ...]) -> Trial:
    acting = {act.player for act in acts}
    passes = (one.line(()) for one in ability_offers(table) if one.verb == "no action" and one.player not in acting)
    lines = "\n".join([*(act.line for act in acts), *passes])
    return Trial(acts, resolve_night(table, read_submissions(lines, "a trial", table, _ANY_TIME)))
