"""How two roles bear on each other, found by resolving the nights in which only they act."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import product

from modtool.game.events.night import Become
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


@dataclass(frozen=True)
class Trial:
    acts: tuple[Act, ...]
    report: Report

    @property
    def facts(self) -> frozenset[object]:
        """What came of the night, without the reasons."""
        report = self.report
        lasting = (one for one in report.events if one.type in ("mark", "unmark") or isinstance(one, Become))
        failed = ((deed.player, deed.verb) for deed in report.dawn.actions if not deed.worked)
        told = (one for one in (*report.dawn.results, *report.dawn.notices) if one.sent)
        return frozenset([*report.deaths, *told, *lasting, *failed, *(one.code for one in report.questions)])


def trials_of(game: Game, one: Card, other: Card) -> list[Trial]:
    """Each action on the other that does something, and each two actions that do not simply add up."""
    found: dict[tuple[Act, ...], Trial | None] = {}
    for table in _tables(game, one, other):
        ours, theirs = (list(_acts(table, *seats)) for seats in ((ONE, OTHER), (OTHER, ONE)))
        idle = _tried(table, ()).facts
        alone = {act: _tried(table, (act,)) for act in (*ours, *theirs)}
        for act, trial in alone.items():
            is_telling = act.targets[:1] in ((ONE,), (OTHER,)) and trial.facts != idle
            found.setdefault((act,), trial if is_telling and (one != other or act.player == ONE) else None)
        for first, second in product(ours, theirs):
            is_mirrored = one == other and ours.index(first) > theirs.index(second)
            if (first, second) not in found and not is_mirrored:
                trial = _tried(table, (first, second))
                found[first, second] = trial if trial.facts != alone[first].facts | alone[second].facts else None
    return [trial for trial in found.values() if trial]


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
    """Each ability, used on the other and on the third player."""
    for offer in ability_offers(table):
        if offer.player == player and offer.verb not in ("", "no action"):
            for picked in dict.fromkeys(_filled(offer, (target, FOURTH)) for target in (other, THIRD)):
                if offer.allows(picked):
                    yield Act(player, offer.verb, picked, offer.line(picked, "Hello"))


def _filled(offer: Offer, targets: Sequence[str]) -> tuple[str, ...]:
    """A blank that takes no player, such as an inventor's gift, gets its first choice."""
    return tuple(targets[min(place, 1)] if THIRD in blank else blank[0] for place, blank in enumerate(offer.blanks))


def _tried(table: Game, acts: tuple[Act, ...]) -> Trial:
    acting = {act.player for act in acts}
    passes = (one.line(()) for one in ability_offers(table) if one.verb == "no action" and one.player not in acting)
    lines = "\n".join([*(act.line for act in acts), *passes])
    return Trial(acts, resolve_night(table, read_submissions(lines, "a trial", table, _ANY_TIME)))
