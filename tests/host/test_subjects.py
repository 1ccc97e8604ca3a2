"""A PM whose text is a request to the host may have an action or a ballot in its subject."""

import re

import pytest

from tests.host.test_host import auto, dead, start
from tests.played import CAST, ROLES

NICKNAMED = [seat | {"aliases": ["Kit"]} if seat["name"] == "Cat" else seat for seat in CAST]
REQUESTS = ["done", "alive", "my role please", "count", "help"]


def at_the_deadline(game):
    auto(game)
    game.clock.advance(hours=25)
    auto(game)


@pytest.mark.parametrize("text", REQUESTS)
@pytest.mark.parametrize("subject", ["kill Cat", "N1: I kill Kit"])
def test_the_action_counts_and_both_are_answered(game, subject, text):
    start(game, "night", NICKNAMED, confirmations="private")
    game.write_to_mod("Dan", text, subject)
    auto(game)
    answers = game.received("Dan")
    assert sorted("Understood: you kill Cat" in answer for answer in answers) == [False, True]
    at_the_deadline(game)
    assert (game.state.phase, dead(game)) == ("day", ["Cat"])


def test_the_night_ends_when_all_are_done(game):
    start(game, "night", confirmations="private")
    for name in ROLES:
        game.write_to_mod(name, "done", "kill Cat" if name == "Dan" else "The harbour game")
    auto(game)
    assert (game.state.phase, dead(game)) == ("day", ["Cat"])


@pytest.mark.parametrize(
    "subject", ["The harbour game", "Dan", "Night 1", "Mod: a question", "Re: kill Ann", "Who is alive?"]
)
def test_a_title_leaves_the_earlier_action_standing(game, subject):
    start(game, "night")
    game.write_to_mod("Dan", "kill Cat")
    game.write_to_mod("Dan", "alive", subject)
    auto(game)
    assert len(game.received("Dan")) == 2
    at_the_deadline(game)
    assert (game.state.phase, dead(game)) == ("day", ["Cat"])


def test_the_games_title_may_hold_a_verb_and_a_name(game):
    start(game, "night")
    game.modtool.write("game.toml", 'title = "To Kill a Cat"\n' + game.modtool.read("game.toml"))
    game.write_to_mod("Dan", "alive", "to kill a cat")
    at_the_deadline(game)
    assert (game.state.phase, dead(game)) == ("day", [])


@pytest.mark.parametrize(("subject", "died"), [("kill Ann instead", ["Ann"]), ("cancel my action", [])])
def test_a_change_of_mind_counts(game, subject, died):
    start(game, "night")
    game.write_to_mod("Dan", "kill Cat")
    game.write_to_mod("Dan", "role", subject)
    at_the_deadline(game)
    assert (game.state.phase, dead(game)) == ("day", died)


@pytest.mark.parametrize("subject", ["kill Ann or Bob", "kill Zed", "Ann", "Ann is my pick, maybe"])
def test_an_unclear_subject_is_told_to_its_sender_and_holds_the_night(game, subject):
    start(game, "night")
    game.write_to_mod("Dan", "kill Cat")
    game.write_to_mod("Dan", "alive", subject)
    at_the_deadline(game)
    assert any("could not tell for sure" in answer for answer in game.received("Dan"))
    assert (game.state.phase, dead(game)) == ("night", []) and subject in game.received("Boss")[-1]


def test_a_private_vote_counts_and_a_request_for_the_count_is_none(game):
    start(game, voting="private", hammer=False, at_deadline="plurality")
    for name in ("Ann", "Bob", "Dan"):
        game.write_to_mod(name, "alive", "vote Cat")
    game.write_to_mod("Ann", "count", "Vote count")
    at_the_deadline(game)
    assert any("you vote for Cat" in answer for answer in game.received("Bob"))
    assert dead(game) == ["Cat"]


@pytest.mark.parametrize("text", ["alive", "thanks"])
def test_by_day_the_moderator_gets_a_subject_that_names_a_player(game, text):
    start(game)
    game.write_to_mod("Ann", text, "shoot Dan")
    game.write_to_mod("Bob", "alive", "The harbour game")
    auto(game), auto(game)
    (passed_on,) = game.received("Boss")
    assert "shoot Dan" in passed_on


def test_an_answers_subject_says_what_it_is_about_and_not_whether_there_was_an_action(game):
    def subject(name):
        return re.sub(r"\d\d:\d\d", "…", game.forum.pms(name)[-1].subject)

    start(game, "night")
    game.modtool.write("game.toml", 'title = "Harbour"\n' + game.modtool.read("game.toml"))
    for name, text in [("Dan", "kill Cat"), ("Cat", "When is dawn?"), ("Ann", "role"), ("Bob", "alive")]:
        game.write_to_mod(name, text)
    auto(game)
    assert subject("Dan") == subject("Cat") == "Harbour: answer for night 1 (your PM of … UTC)"
    assert subject("Ann").startswith("Harbour: your role (") and subject("Bob").startswith("Harbour: who is alive (")
    game.modtool.write("game.toml", game.modtool.read("game.toml").replace('"Harbour"', f'"Harbour{" II" * 25}"'))
    game.write_to_mod("Bob", "count")
    auto(game)
    assert subject("Bob") == f"Harbour{' II' * 25}: your PM of … UTC"  # or the forum would cut the title
