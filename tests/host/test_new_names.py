"""The others see a player's new name at once, and may vote for it before that player has written anything."""

import pytest

from tests.host.test_host import auto, dead, look, start


def hammer(game, typed):
    for voter in ("Ann", "Dan", "Eve"):
        game.say(voter, f"[b]Vote: {typed}[/b]")


@pytest.fixture
def day(game):
    start(game)
    look(game)
    return game


@pytest.mark.parametrize("name", ["Zephyr", "Bob Ross"])
def test_votes_for_a_new_name_lynch_its_bearer(day, name):
    day.forum.rename("Cat", name)
    hammer(day, name)
    auto(day)
    assert dead(day) == ["Cat"]


@pytest.mark.parametrize("name", ["Bobb", "Bo", "Bob_"])
def test_a_new_name_that_is_close_to_another_players_lynches_nobody(day, name):
    day.forum.rename("Cat", name)
    hammer(day, name)
    auto(day)
    assert dead(day) == []
    assert any("Count it for Cat" in text for text in day.received("Boss"))


def test_an_outsiders_name_is_still_a_nickname(day):
    day.forum.add_member("Bobb")
    hammer(day, "Bobb")
    auto(day)
    assert dead(day) == ["Bob"]


def test_the_forum_is_asked_about_a_name_only_once(day):
    hammer(day, "Zephyr")
    auto(day), auto(day)
    assert dead(day) == []
    assert sum("Zephyr" in str(request.query) for request in day.forum.requests) == 1


def test_a_name_that_breaks_the_forums_search_does_not_hold_the_day(day):
    day.forum.spoils = lambda request: (False, 500) if "Bobb" in str(request.query) else None
    hammer(day, "Bobb")
    auto(day)
    assert any(map(day.forum.spoils, day.forum.requests))
    assert dead(day) == ["Bob"]
