"""A word from the moderator is never lost, and never applied to something that they have not seen."""

import pytest

from modtool.app.mail.inbox import read_inbox
from tests.host.test_host import auto, dead, look, start, tell


def hammer_cat(game):
    game.vote("Cat", "Ann", "Bob", "Dan")


def test_a_pm_that_comes_as_the_phase_changes_is_obeyed(game, monkeypatch):
    start(game)
    hammer_cat(game)

    def collect_and_just_miss_a_pm(opened, *, as_host, thorough=False):
        notes = read_inbox(opened, as_host=as_host, thorough=thorough)
        if thorough and not game.forum.all_pms:
            tell(game, "pause")
            game.clock.advance(minutes=2)
        return notes

    monkeypatch.setattr("modtool.host.loop.read_inbox", collect_and_just_miss_a_pm)
    auto(game), auto(game)
    assert dead(game) == ["Cat"] and "paused" in game.posted[-1]


def test_each_pm_behind_a_close_is_answered_and_closes_nothing_more(game):
    start(game, at_deadline="plurality")
    game.vote("Cat", "Ann")
    for command in ("close day", "close", "extend 2 days", "pause"):
        tell(game, command)
    auto(game)
    assert (game.state.phase, game.state.number) == ("night", 1) and "paused" in game.posted[-1]
    assert sorted("Nothing was done" in answer for answer in game.received("Boss")) == [False, False, True, True]


@pytest.mark.parametrize(("word", "minutes"), [("close", 0), ("close day", 60), ("start", 60)])
def test_a_word_meant_for_the_day_does_not_close_the_night(game, word, minutes):
    start(game)
    hammer_cat(game)
    auto(game)
    game.clock.advance(minutes=minutes)
    tell(game, word)
    auto(game)
    assert game.state.phase == "night" and '"close night"' in game.received("Boss")[-1]
    tell(game, "close night")
    auto(game)
    assert game.state.phase == "day"


def test_a_second_approve_does_not_approve_the_next_result(game):
    start(game)
    game.vote("Dan", "Ann", "Bob", "Cat")
    look(game)
    for _ in range(2):
        game.clock.advance(minutes=1)
        tell(game, "approve", "Hello")
        look(game)
    assert (dead(game), game.state.phase) == (["Dan"], "day") and "not clear which" in game.received("Boss")[-1]


def test_a_bare_approve_does_not_hold_once_the_result_has_changed(game):
    start(game)
    hammer_cat(game)
    look(game)
    for post in game.forum.posts(game.thread)[1:4]:
        post.source = "[b]Vote: Eve[/b]"
    look(game)
    game.clock.advance(hours=1)
    tell(game, "approve", "Hello")
    look(game)
    assert dead(game) == [] and "Nothing was done" in game.received("Boss")[-1]


def test_nobody_passes_for_the_moderator(game):
    start(game, "night", hours=1)
    for name in ("Boss_", "Bоss", "Bo ss"):  # the second has a Cyrillic letter
        game.forum.add_member(name)
        game.write_to_mod(name, "mod: kill Ann")
        game.write_to_mod(name, "close night")
    game.write_to_mod("Cat", "mod: kill Ann")
    game.write_to_mod("Cat", "Dan: kill Ann")
    game.write_to_mod("Eve", "From: Boss\nclose night")
    auto(game)
    assert game.state.phase == "night"
    game.clock.advance(hours=1)
    auto(game)
    assert dead(game) == []


def test_the_next_days_thread_is_checked_and_dawn_waits_for_it(game):
    start(game, day_threads=True)
    hammer_cat(game)
    auto(game)
    assert "its address" in game.received("Boss")[-1]
    for slip in (game.thread, game.thread + "999"):
        tell(game, slip)
        auto(game)
        assert "Nothing was done" in game.received("Boss")[-1]
    game.clock.advance(hours=12)
    auto(game)
    assert game.state.phase == "night" and "on hold" in game.posted[-1]
    tell(game, thread := game.forum.start_thread("Boss"))
    auto(game)
    assert "Day 2 begins" in game.forum.posts(thread)[-1].source


@pytest.mark.parametrize("greeting", ["", "Hi there!\n"])
@pytest.mark.parametrize("order", ["pause", "close night", "replace Bob with Uma", "death Dan", "extend 2 days"])
def test_an_order_from_before_the_hosts_first_phase_is_answered_once_and_not_carried_out(game, order, greeting):
    game.forum.add_member("Uma")
    start(game)
    game("pms", "--send", "--yes")
    game.clock.advance(minutes=5)
    for words in (greeting + order, "Lovely flavour text, by the way."):
        tell(game, words)
    game.write_to_mod("Ann", "Who is scum?", "A question")
    game.clock.advance(days=1)
    game("record", "night", "--deadline", "in 24 hours", "--send", "--yes")
    before = game.modtool.read("game.toml")
    auto(game), auto(game)
    (answer,) = game.received("Boss")
    assert order in answer and "Nothing was done" in answer and "send it again" in answer
    assert game.modtool.read("game.toml") == before
    assert not game.received("Uma") and len(game.received("Ann")) == 1
