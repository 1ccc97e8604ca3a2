"""Undo by PM, and the choices that a question offers."""

import re

import pytest

from tests.host.test_answering_players import last
from tests.host.test_host import auto, dead, look, start, tell
from tests.played import CAST


def order(game, *texts, subject=None, take_a_look=auto):
    for text in texts:
        tell(game, text, subject)
        take_a_look(game)


def a_wrong_dawn(game):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Cat")
    game.write_to_mod("Ann", "investigate Eve")
    auto(game)
    game.clock.advance(hours=2)
    auto(game)
    assert dead(game) == ["Cat"]
    return {name: len(game.received(name)) for name in ("Ann", "Bob", "Cat", "Dan", "Eve")}


def news(game, before):
    return {name: pms for name, number in before.items() if (pms := game.received(name)[number:])}


@pytest.mark.parametrize("take_a_look", [auto, look])
def test_a_dawn_is_put_right_and_only_changed_news_is_sent(game, take_a_look):
    before = a_wrong_dawn(game)
    order(game, "undo", subject="Order", take_a_look=take_a_look)
    assert "Everybody has seen that Cat is" in last(game) and dead(game) == ["Cat"] and len(game.posted) == 1
    order(game, "approve", subject="Order", take_a_look=take_a_look)
    assert not dead(game) and "putting right a mistake" in game.posted[-1]
    order(game, "approve", "Bob: protect Cat", subject="Order", take_a_look=take_a_look)
    assert len(game.posted) == 2 and "killed nobody" in last(game) and "nobody is sent a PM" in last(game)
    assert "Cat is" in last(game).partition("cannot be unlearned")[2] and "Ann has read" not in last(game)
    order(game, "approve", subject="Order", take_a_look=take_a_look)
    assert (dead(game), game.state.phase, len(game.posted)) == ([], "day", 3) and "Correction" in game.posted[-1]
    assert news(game, before) == {} and "Done" in last(game)


@pytest.mark.parametrize("correction", ["Bob protects Cat", "bob protect cat", "Bob: protect Cat"])
def test_no_line_under_an_undo_is_dropped_without_a_word(game, correction):
    a_wrong_dawn(game)
    order(game, f"undo last night\n{correction}\npoor Cat\nthanks")
    assert f'Then I take your line "{correction}"' in last(game) and 'nothing with your line "poor Cat' in last(game)
    assert "thanks" not in last(game) and "(PM " not in last(game)
    order(game, "yes do it", "looks good")
    assert (dead(game), game.state.phase) == ([], "day")


def test_one_pm_takes_the_dawn_back_and_corrects_it(game):
    before = a_wrong_dawn(game)
    game("record", "alias", "Tugboat", "Bob")
    order(game, "undo the dawn please\nDan: kill Ann")
    assert '"Tugboat" means Bob' in last(game)
    order(game, "approve")
    assert "news changes for Ann" in last(game) and 'Ann has read: "' in last(game) and news(game, before) == {}
    order(game, "1")
    (told,) = news(game, before).pop("Ann")
    assert dead(game) == ["Ann"] and "disregard" in told and list(news(game, before)) == ["Ann"]
    assert "Done" in last(game)


def test_a_wrong_hammer_is_taken_back_and_the_day_goes_on(game):
    start(game)
    game.vote("Cat", "Ann", "Bob", "Dan")
    auto(game)
    order(game, "undo the lynch", "approve", "ignore post 4", "approve")
    assert "Everybody has seen that Cat is" in last(game) and not dead(game)
    order(game, "approve")
    assert (game.state.phase, dead(game)) == ("day", [])
    assert "disregard" in game.posted[-2] and "goes on" in game.posted[-1]


def test_a_modkill_is_taken_back_with_its_correction_and_nothing_more(game):
    start(game)
    order(game, "modkill Eve", "approve", "undo", "no")
    assert dead(game) == ["Eve"]
    order(game, "undo that")
    assert "disregard" in last(game)
    order(game, "yes", "yes")
    assert not dead(game) and "disregard" in game.posted[-1] and game.state.deadline


def test_a_dawn_that_was_closed_early_and_won_the_game_is_put_right(game):
    start(game, "night", [*CAST[:2], CAST[3]], chats=["dead: https://chat.example/wreck"])
    game.write_to_mod("Dan", "kill Ann")
    order(game, "close night")
    assert game.state.phase == "over"
    order(game, "undo\nBob: protect Ann")
    assert "EVERY ROLE" in last(game)
    order(game, "approve", "close night")
    assert game.state.phase == "night" and "First answer my question" in last(game)
    order(game, "approve", subject="Re: Question 2")
    assert (game.state.phase, dead(game)) == ("day", []) and "".join(game.posted).count("on hold") == 1
    assert "Alive and in the game: Ann, Bob, Dan" in "".join(game.posted[-2:])


def test_a_correction_that_decides_nothing_is_previewed_before_the_open_question(game):
    start(game)
    game.vote("Cat", "Ann", "Bob", "Dan", "Eve")
    auto(game)
    order(game, "undo", "approve", "ignore post 4")
    assert "counts as nothing" in last(game) and "Approve it" in last(game)
    order(game, "approve")
    assert "Eve hammered" in last(game)
    order(game, "1", "undo", "approve")
    assert "".join(game.posted).count("putting right") == 2


def choices(game):
    return re.findall(r"(?m)^\d+\. (.*)\n(Then .*)", last(game))


def test_a_question_about_an_edit_shows_both_texts_and_what_matters(game):
    start(game)
    edited = game.say("Ann", "[b]Vote: Eve[/b]")
    game.vote("Cat", "Bob")
    auto(game)
    edited.source, edited.is_edited = "[b]Vote: Cat[/b]", True
    game.vote("Cat", "Dan")
    auto(game)
    assert "[url=" in last(game) and "Vote: Eve" in last(game) and "Vote: Cat" in last(game)
    assert choices(game) == [
        ("Count it as it is now: a vote for Cat", "Then the day ends with a hammer on Cat."),
        ("Count it as it was before: a vote for Eve", "Then the day goes on."),
        ("Ignore it", "Then the day goes on."),
    ]
    order(game, "eve like before")
    assert "nearest is choice 2" in last(game) and not dead(game)
    order(game, "count it for cat", subject=game.forum.pms("Boss")[0].subject)
    assert dead(game) == ["Cat"]


def test_an_unknown_name_is_offered_only_for_whom_it_would_hammer(game):
    start(game)
    game.vote("Cat", "Ann", "Bob")
    game.vote("Ann", "Cat")
    game.vote("Tugboat", "Dan")
    auto(game)
    assert [label for label, _ in choices(game)] == ["Count it for Cat", "Ignore it"] and "Tugboat" in last(game, "Dan")
    game.vote("Cat", "Dan")
    auto(game)
    assert dead(game) == ["Cat"]


def test_a_nights_question_says_who_would_die(game):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Cat")
    game.write_to_mod("Bob", "protect Cat or Eve")
    game.clock.advance(hours=2)
    auto(game)
    assert ("Ignore that PM from Bob", "Then Cat dies.") in choices(game)


def test_a_question_about_a_private_vote_says_how_the_day_would_end(game):
    start(game, hours=1, voting="private", at_deadline="plurality", hammer=False)
    game.write_to_mod("Ann", "vote Dan")
    game.write_to_mod("Bob", "vote Cat or Dan")
    game.clock.advance(hours=2)
    auto(game)
    assert ("Ignore that PM from Bob", "Then the day ends with a vote for Dan.") in choices(game)


ORDERS = {
    "Tugboat is Bob": '"Tugboat" means Bob',
    "nickname Kettle = Cat": '"Kettle" means Cat',
    "Eve is V/LA until Friday": "Eve is away",
    "mark Ann as away for 3 days": "Ann is away",
    "count post 2 for Dan": "counts as a vote for Dan",
    "sub Uma in for Eve": "Uma replaces Eve",
    "Please modkill Bob.": "Bob is dead",
    "nudge Cat": "prod 1 for Cat",
    "vote count": "Cat (1)",
    "prdo Bbo": 'nearest order is "prod Bob"',
    "I want you to prod Bob right away": 'nearest order is "prod Bob"',
    "tell Ann that she may": 'nearest order is "tell Ann: she may"',
    "lets end the day": 'nearest order is "close day"',
    "Uma is replacing Eve": "Uma replaces Eve",
    "Eve's away for the weekend": "Eve is away",
    "Ann is voting Dan": 'nearest order is "ruling 2 vote Dan"',
    "Ann's vote doesn't count": 'nearest order is "ruling 2 ignore"',
    "end the day at 8pm": 'nearest order is "deadline at 8pm"',
    "prod Eve and Dan": 'written like "prod Eve"',
    "Dan broke the rules, she's out": "modkill NAME",
    "alias": 'written like "alias Tugboat Bob"',
    "don't modkill Bob": 'written like "death Bob',
    "give them another 12 hours": 'nearest order is "extend 12 hours"',
}


def test_orders_in_other_words_are_previewed_and_the_rest_get_the_nearest(game):
    start(game)
    game.forum.box_size = 500
    game.forum.add_member("Uma")
    game.vote("Cat", "Ann")
    events, due = len(game.opened.game.events), game.state.deadline
    for text, expected in ORDERS.items():
        order(game, text, subject="Order")
        assert expected in last(game), text
        order(game, *["no"] * ("Approve it" in last(game)))
    assert len(game.opened.game.events) == events
    order(game, "yes", "post the count")
    assert (game.state.deadline - due).seconds == 12 * 3600 and "Cat (1)" in game.posted[-1]
