"""A night whose outcome could rest on times that are not known."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from modtool.game.events.draws import Draw
from modtool.game.events.night import Dawn
from modtool.game.events.variants import Round
from modtool.game.model import Game
from modtool.game.state import Seat
from modtool.night.actors import actors_of, binds_the_next_night
from modtool.night.report import Report
from modtool.roles.catalogue import TOWN, team_of
from modtool.submissions.submission import Submission
from modtool.submissions.time_questions import Timing


def with_time_questions(
    game: Game, submissions: list[Submission], resolve: Callable[[Game, list[Submission]], Report]
) -> Report:
    """Resolves the night in the likeliest order, and again in any other that is possible."""
    timing = Timing(submissions, game)
    report = resolve(game, timing.submissions)

    def rivals(seat: Seat) -> str:
        if report.loops and game.rules.tied_loop == "first-submitted":
            return ""
        return seat.key if team_of(game, seat) == TOWN else f"team {team_of(game, seat)}"

    asked = timing.questions(
        lambda other: list(_outcome(game, resolve(game, other))) != list(_outcome(game, report)),
        rivals=rivals,
        idle={verdict.id for verdict in report.verdicts if verdict.status == "ignored"},
        refused={verdict.id for verdict in report.verdicts if verdict.status == "refused"},
    )
    return replace(report, time_questions=asked)


def _outcome(game: Game, report: Report) -> Iterator[object]:
    """All that a player is told, or that a later phase rests on."""
    yield bool(report.questions)
    for event in report.events:
        if isinstance(event, Round):
            yield event.choices
        elif isinstance(event, Dawn):
            yield replace(event, actions=(), rulings=())
        elif not isinstance(event, Draw):
            yield event
    binding = {
        (actor.name, ability.name)
        for actor in actors_of(game).values()
        for ability in actor.abilities
        if binds_the_next_night(ability, game)
    }
    yield [(deed.player, deed.targets) for deed in report.dawn.actions if (deed.player, deed.ability) in binding]
