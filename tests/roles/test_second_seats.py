"""A player who has died and taken another seat has one name, and two roles that must not be mixed up."""

import pytest

from tests.helpers import game_text

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus"]


def begin(modtool, *roles):
    """Ann dies, and takes Cat's seat."""
    roles += ("vanilla-townie",) * (len(NAMES) - len(roles))
    players = [{"name": name, "role": role} for name, role in zip(NAMES, roles, strict=True)]
    modtool.write("game.toml", game_text(players, [{"type": "night", "number": 1}]))
    modtool("record", "death", "Ann")
    modtool("record", "replace", "Cat", "Ann")


@pytest.mark.parametrize("pair", ["goon", "mason"])
def test_a_partners_pm_says_nothing_of_the_second_seat(modtool, pair):
    begin(modtool, pair, pair, "cop", pair, "goon")
    pm = modtool("pms", "Bob").stdout
    assert "Dan" in pm and "Ann" not in pm and "Cop" not in pm


def test_each_death_shows_the_role_of_its_own_seat(modtool):
    begin(modtool, "doctor", "goon", "cop")
    assert "Cop" in modtool("record", "death", "Ann").stdout
    first, second = [line for line in modtool("opening").stdout.splitlines() if line.startswith("- Ann")]
    assert "Doctor" in first and "Cop" in second
    ending = modtool("end-game", "--winner", "town").stdout
    assert "Ann: Town Doctor; died" in ending and "Ann (replacing Cat): Town Cop; died" in ending


def test_a_deal_is_still_sound(modtool):
    modtool("new", *NAMES, "--mod", "Mod")
    modtool("deal", "--setup", "2 goon, cop, 4 vt")
    modtool("record", "night")
    modtool("record", "death", "Ann")
    modtool("record", "replace", "Cat", "Ann")
    assert "joined after the deal" not in modtool("pms", "Ann").stderr + modtool("check").stderr
