"""Nobody reads a host's warnings, so it asks where going on could be wrong."""

import re

import pytest

from tests.host.test_host import BOSS, auto, dead, look, start, tell
from tests.played import CAST, ROLES


def choose(game, label, *flags):
    (number,) = re.findall(rf"(?m)^(\d+)\. {label}", game.received("Boss")[-1])
    tell(game, number)
    look(game, *flags)


def cast_with(**ann):
    return [{"name": "Ann", **ann}, *CAST[1:]]


@pytest.mark.parametrize(("choice", "died"), [("Wait 2 hours", []), ("Flip at once", ["Cat"])])
def test_nobody_flips_until_it_is_known_how_long_a_governor_has(game, choice, died):
    start(game, players=cast_with(role="governor"))
    game.vote("Cat", "Bob", "Dan", "Eve")
    auto(game)
    assert dead(game) == [] and game.posted == []
    choose(game, choice, "--auto")
    game.write_to_mod("Ann", "pardon Cat")
    auto(game)
    game.clock.advance(hours=2)
    auto(game)
    assert (game.state.phase, dead(game)) == ("night", died)


def test_whoever_approves_a_flip_is_told_of_a_governor(game):
    start(game, players=cast_with(role="governor"))
    game.vote("Cat", "Bob", "Dan", "Eve")
    look(game)
    assert "Ann can still pardon" in game.received("Boss")[-1]


@pytest.mark.parametrize(("choice", "died"), [("It is a second vote for Dan", ["Dan"]), ("That uses no power", [])])
def test_a_day_does_not_end_without_a_second_vote_that_was_sent(game, choice, died):
    start(game, players=cast_with(role="cop", modifiers=["second-vote"]), at_deadline="plurality")
    game.vote("Cat", "Dan"), game.vote("Dan", "Bob")
    game.write_to_mod("Ann", "My second vote goes on Dan")
    game.clock.advance(hours=25)
    auto(game)
    assert game.state.phase == "day" and "goes on Dan" in game.received("Boss")[-1]
    choose(game, choice, "--auto")
    assert game.state.phase != "day" and dead(game) == died


def test_a_second_vote_that_is_recorded_or_late_holds_nothing(game):
    start(game, players=cast_with(role="cop", modifiers=["second-vote"]), at_deadline="plurality")
    game.write_to_mod("Ann", "My second vote goes on Cat")
    auto(game)
    game.clock.advance(minutes=2)
    game("record", "second-vote", "Ann", "Cat")
    game.clock.advance(hours=25)
    game.write_to_mod("Ann", "Make that Dan")
    auto(game)
    assert dead(game) == ["Cat"]


@pytest.mark.parametrize(
    ("pm", "post", "flags"),
    [
        ("Shoot Eve. Will they know that it was me?", "Hm", ["--auto"]),
        ("", "[b]Shoot the quiet one[/b]", ["--auto"]),
        ("", "[b]Shoot Eve[/b]", []),
    ],
)
def test_a_shot_that_was_not_carried_out_comes_before_the_hammer(game, pm, post, flags):
    start(game, players=cast_with(role="vigilante", modifiers=["day"]))
    if pm:
        game.write_to_mod("Ann", pm)
    game.say("Ann", post)
    game.clock.advance(minutes=2)
    game.vote("Cat", "Bob", "Dan", "Eve")
    look(game, *flags)
    assert dead(game) == []
    choose(game, "It means: kill Eve", *flags)
    assert (game.state.phase, dead(game)) == ("day", ["Eve"])


def test_a_player_with_no_power_cannot_hold_the_day(game):
    start(game)
    game.write_to_mod("Ann", "Shoot Eve. Will they know that it was me?")
    game.say("Ann", "[b]Shoot the quiet one[/b]")
    game.vote("Cat", "Bob", "Dan", "Eve")
    auto(game)
    assert dead(game) == ["Cat"]


@pytest.mark.parametrize(
    ("players", "heading", "asked", "choice"),
    [
        (list(ROLES), {"setup": "goon, 4 townie", "seed": "harbour"}, "seed is short", "Make a new seed"),
        (list(ROLES), {"setup": "goon, JOAT, 3 townie"}, "no powers listed", "That is what I mean"),
        (list(ROLES), {"setup": "3 goon, 2 townie"}, "half of this setup", "That is what I mean"),
        (list(ROLES), {"setup": "goon, governor, 3 townie | goon, 4 townie"}, "governor", "Wait 12 hours"),
        (cast_with(role="werewolf"), {}, "are one team", "That is what I mean"),
        (cast_with(role="cop", modifiers=["paranoid"]), {}, "shoots visitors", "That is what I mean"),
    ],
)
def test_no_role_goes_out_while_the_setup_is_in_doubt(game, players, heading, asked, choice):
    game.forum.add_member("Boss")
    game.file(players, moderators=BOSS, **heading)
    auto(game)
    assert asked in game.received("Boss")[-1] and not game.posted and not game.received("Ann")
    choose(game, choice, "--auto")
    assert len(game.received("Ann")) == 1 and "harbour" not in game.modtool.read("game.toml")
    assert ("12 hours after it ends" in game.forum.posts(game.thread)[0].source) == (asked == "governor")


@pytest.mark.parametrize(("choice", "died"), [("Count it as it was before", ["Cat"]), ("Ignore it", [])])
def test_a_deleted_vote_that_decides_the_deadline_is_asked_about(game, choice, died):
    start(game, at_deadline="plurality")
    game.vote("Cat", "Bob", "Dan"), game.vote("Dan", "Eve")
    auto(game)
    del game.forum.posts(game.thread)[1]
    game.clock.advance(hours=25)
    auto(game)
    assert game.state.phase == "day" and "deleted" in game.received("Boss")[-1]
    choose(game, choice, "--auto")
    assert (game.state.phase, dead(game)) == ("night", died)


def test_with_private_votes_a_shot_in_the_thread_is_asked_about(game):
    start(game, players=cast_with(role="vigilante", modifiers=["day"]), voting="private", at_deadline="plurality")
    game.clock.advance(minutes=5)
    game.say("Ann", "[b]Shoot: Eve[/b]")
    game.write_to_mod("Bob", "vote Cat")
    game.clock.advance(hours=25)
    auto(game)
    assert dead(game) == [] and "Shoot: Eve" in game.received("Boss")[-1]
    choose(game, "It means: \\w+ Eve", "--auto")
    auto(game)
    assert dead(game) == ["Cat", "Eve"]
