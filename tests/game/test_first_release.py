"""A game that the first release began keeps its rules. The expected values are what that release gave."""

import pytest

from tests.helpers import game_text

NIGHT = '\n# modtool {version}2026-01-01 12:00 UTC: night 1 runs\n[[events]]\ntype = "night"\nnumber = 1\n# end\n'
RELEASES = pytest.mark.parametrize("is_first", [True, False], ids=["first", "later"])


def begin(modtool, is_first, **seats):
    usual = {"Ann": {"role": "doctor"}, "Max": {"role": "goon"}} | {
        name: {"role": "vt"} for name in ("Bob", "Cat", "Dan")
    }
    players = [{"name": name, **keys} for name, keys in (usual | seats).items()]
    modtool.write("game.toml", game_text(players, events=()) + NIGHT.format(version="" if is_first else "9.9 "))


def deaths(modtool, *lines):
    return modtool.json("night", modtool.write("actions.txt", "\n".join(lines)))["deaths"]


@RELEASES
@pytest.mark.parametrize("team", ["cult", "Mafia A", "werewolf pack"])
def test_a_team_with_a_later_teams_name_stays_strangers(modtool, is_first, team):
    begin(modtool, is_first, Bob={"role": "vt", "team": team}, Cat={"role": "vt", "team": team})
    assert ("Cat" in modtool("pms", "Bob").stdout) != is_first


@RELEASES
def test_a_jester_is_the_moderators_to_judge(modtool, is_first):
    begin(modtool, is_first, Bob={"role": "vt", "team": "jester"})
    assert ("You win as your role says" in modtool("pms", "Bob").stdout) == is_first


@RELEASES
def test_a_limited_strongman_is_always_strong(modtool, is_first):
    begin(modtool, is_first, Max={"role": "goon", "modifiers": ["1-shot", "strongman"]})
    assert deaths(modtool, "Ann: protect Bob", "Max: kill Bob") == (["Bob"] if is_first else [])


def test_later_steps_change_nothing_and_a_declared_team_does(modtool):
    begin(modtool, True, Bob={"role": "vt", "team": "cult"}, Cat={"role": "vt", "team": "cult"})
    modtool("record", "death", "Dan")
    assert "Cat" not in modtool("pms", "Bob").stdout
    modtool.write("game.toml", modtool.read("game.toml") + '[[teams]]\nname = "cult"\n')
    assert "Cat" in modtool("pms", "Bob").stdout


def test_a_game_that_begins_today_has_todays_teams(modtool):
    modtool.game([{"name": name, "role": "cultist"} for name in ("Bob", "Cat")], events=())
    modtool.thread()
    modtool("record", "night")
    assert "Cat" in modtool("pms", "Bob").stdout
