"""The numbered cases of role_cases.txt, which are model-labelled."""

from pathlib import Path

import pytest

from modtool.game.events.phases import Day, Night
from modtool.night.history import with_events
from modtool.render.dialects import Dialect
from modtool.render.night_report import account
from modtool.render.templates import Renderer
from tests.night.nights import night_game, resolve, summary

LINES = Path(__file__).with_name("role_cases.txt").read_text(encoding="utf-8").splitlines()
ROWS = [[cell.strip() for cell in line.split("|")] for line in LINES if line and not line.startswith("#")]


def test_the_cases_are_numbered_in_order():
    assert [int(row[0]) for row in ROWS] == list(range(1, len(ROWS) + 1))


@pytest.mark.parametrize(
    ("cast", "nights", "outcomes", "reason"), [pytest.param(*row[2:], id=f"{row[0]} {row[1]}") for row in ROWS]
)
def test_case(cast, nights, outcomes, reason):
    game, reports = night_game(cast), []
    for number, actions in enumerate(nights.split("/"), 2):
        reports.append(resolve(game, actions.strip().replace("; ", "\n")))
        game = with_events(game, [*reports[-1].events, Day(number=number), Night(number=number)])
    assert list(map(summary, reports)) == [outcome.strip() for outcome in outcomes.split("/")]
    assert reason in "".join(account(report, game, Renderer(Dialect())) for report in reports)


@pytest.mark.parametrize(
    "words",
    ["Using strongman: kill Bob", "strongman, kill Bob", "(strongman) kill Bob", "I'll use my strongman to kill Bob"],
)
def test_a_style_before_the_verb_is_not_lost(words):
    game = night_game("Bob bulletproof, Max 1-shot strongman goon")
    assert summary(resolve(game, f"Max: {words}")) == "Bob dies; Max has 0"
