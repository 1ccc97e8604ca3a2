"""The nights of a pair of roles, in words for a reviewer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from modtool.game.events.marks import Mark
from modtool.game.model import Game
from modtool.night.history import NightMessages
from modtool.night.pairs import FOURTH, ONE, OTHER, THIRD, Trial, trials_of
from modtool.night.report import changes_in
from modtool.render.templates import Renderer
from modtool.roles.cards import Card
from modtool.roles.definitions import titled
from modtool.roles.knowledge import title_of

_SEAT = re.compile("|".join((ONE, OTHER, THIRD, FOURTH)))


@dataclass(frozen=True)
class PairView:
    one: str
    other: str
    nights: tuple[tuple[str, str], ...]  # what they do, and what comes of it


def card_title(game: Game, card: Card) -> str:
    """Its title, with any modifier that its holder is not told of."""
    title = title_of(game, card.seat())
    hidden = [name for name in card.modifiers if name.replace("-", " ") not in title.casefold().replace("-", " ")]
    return f"{title} ({', '.join(hidden)})" if hidden else title


def pair_view(game: Game, one: Card, other: Card, plain: Renderer) -> PairView:
    first, second = card_title(game, one), card_title(game, other)
    names = {ONE: first, OTHER: f"second {second}" if first == second else second, THIRD: "X", FOURTH: "Y"}

    def named(text: str) -> str:
        return _SEAT.sub(lambda found: names[found[0]], text)

    nights = ((named(_deeds(trial)), named(_outcome(trial, plain))) for trial in trials_of(game, one, other))
    return PairView(first, second, tuple(dict.fromkeys(nights)))


def _deeds(trial: Trial) -> str:
    night = f"Night {trial.report.night}. " if trial.report.night != 1 else ""
    return night + " ".join(f"{act.player}: {act.verb} {', '.join(act.targets)}".rstrip() + "." for act in trial.acts)


def _outcome(trial: Trial, plain: Renderer) -> str:
    if trial.report.questions:
        return " ".join(f"The moderator is asked: {question}" for question in trial.report.questions)
    return " ".join(_sentences(trial, plain)) or "Nothing comes of it."


def _sentences(trial: Trial, plain: Renderer) -> Iterator[str]:
    report, dawn = trial.report, trial.report.dawn
    for deed in dawn.actions:
        if not deed.worked:
            yield f"{deed.player}'s {deed.verb} fails{f' ({deed.why})' if deed.why else ''}."
        elif deed.reached:
            yield f"{deed.player}'s {deed.verb} reaches {', '.join(deed.reached)}."
    yield from (f"{name} dies." for name in report.deaths)
    yield from (f"{one.player} is marked: {one.mark}." for one in report.events if isinstance(one, Mark))
    for change in changes_in(report):
        role = " ".join(filter(None, [change.team, *change.modifiers, change.role]))
        yield f"{change.player} becomes {titled(role)}."
    for name in (ONE, OTHER, THIRD, FOURTH):
        results = tuple(one for one in dawn.results if one.player == name and one.sent)
        notices = tuple(one for one in dawn.notices if one.player == name and one.sent)
        if results or notices:
            news = plain.render("night-news", heard=NightMessages(report.night, results, notices))
            yield f"{name} is told: “{' '.join(news.split())}”"
