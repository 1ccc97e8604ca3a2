"""The moderator has things recorded by PM."""

import pytest

from tests.host.test_host import auto, dead, look, start, tell
from tests.host.test_signups import THREE, signing_up
from tests.played import CAST


def order(game, text):
    tell(game, text)
    auto(game)
    return game.received("Boss")[-1]


def recorded(game):
    return [event.type for event in game.opened.game.events[2:]]


def told(game):
    return "\n".join(game.received("Boss"))


def test_what_can_be_taken_back_is_recorded_at_once(game):
    start(game, players=[*CAST, {"name": "Old Tom", "role": "vanilla-townie"}])
    game.say("Ann", "Him, I think.")
    game.write_to_mod("Dan", "alias Kettle Ann")
    assert "Done: Old Tom is away" in order(game, "Please away Old Tom 3 days")
    assert "Done" in order(game, "alias Teapot Bob") and game.state["Bob"].aliases == ("Teapot",)
    assert "Bob: from 0 to 1" in order(game, "modtool record ruling 2 --vote Bob")
    assert recorded(game) == ["away", "alias", "ruling"]
    assert "An absence: away Ann Monday" in order(game, "help") and "howl" not in told(game)


def test_a_death_goes_ahead_only_on_approve(game):
    start(game)
    order(game, "death Cat cause modkill")
    assert "Vanilla Townie" in told(game) and "Nothing was done" in order(game, "ok")
    assert dead(game) == [] and not any("Vanilla Townie" in post for post in game.posted)
    order(game, "approve")
    assert dead(game) == ["Cat"] and any("Vanilla Townie" in post for post in game.posted)
    assert "no longer open" in order(game, "approve") and recorded(game) == ["death"]


def test_an_approval_holds_only_for_what_was_previewed(game):
    start(game)
    game.say("Ann", "Him, I think.")
    order(game, "ruling 2 vote Cat\nand sorry about that")
    game.vote("Cat", "Bob", "Dan")
    order(game, "approve")
    assert recorded(game) == [] and "no longer open" in told(game) and "a hammer on Cat" in told(game)


def test_approve_is_for_the_latest_order(game):
    start(game)
    order(game, "death Cat")
    order(game, "death Eve")
    question = [pm for pm in game.forum.pms("Boss") if pm.subject.startswith("Question")][-1]
    tell(game, "approve", f"Re: {question.subject}")
    auto(game)
    assert dead(game) == ["Eve"]


def test_chat_records_nothing(game):
    start(game)
    for text in ("day 2 is going well", "night all", "done", "lock it in?", "alias for Bob", "reset", "day"):
        tell(game, text)
    auto(game)
    assert recorded(game) == [] and told(game).count("not understood") == 4
    assert not any(one.startswith("Done") for one in told(game).split("\n"))


def test_a_preview_that_nobody_answers_does_not_hold_the_game(game):
    start(game)
    order(game, "prod Eve")
    game.vote("Cat", "Ann", "Bob", "Dan")
    auto(game)
    assert dead(game) == ["Cat"] and game.received("Eve") == []


def test_an_order_at_night_is_no_night_action(game):
    start(game, "night", players=[*CAST, {"name": "Prodigy", "role": "cop"}])
    order(game, "prod Dan")
    order(game, "approve")
    assert recorded(game) == ["prod"] and len(game.received("Dan")) == 1


def test_a_substitute_who_is_chosen_at_a_question_gets_their_role_once_that_is_confirmed(game):
    start(game)
    game.forum.add_member("Uma")
    game.vote("Cat", "Ann", "Bob", "Uma")
    game.clock.advance(hours=25)
    auto(game)
    number = next(line for line in told(game).split("\n") if line.endswith("replaced in: Eve")).split(".")[0]
    order(game, number)
    assert game.received("Uma") == [] and "PM to Uma" in told(game)
    order(game, "1")
    assert "Vanilla Townie" in game.received("Uma")[0]


def test_chat_does_not_take_the_place_of_a_question(game):
    start(game)
    game.vote("Cat", "Ann", "Bob", "Dan")
    look(game)
    for text in ("night", "approve"):
        tell(game, text, "Hello")
        look(game)
    assert dead(game) == ["Cat"]


def test_what_asks_or_hedges_does_nothing(game):
    start(game, at_deadline="plurality")
    game.forum.add_member("Uma")
    order(game, "death Cat")
    subject = f"Re: {game.forum.pms('Boss')[-1].subject}"
    asked = ["close day?", "deadline tomorrow 8pm?", "pause?", "approve?", "1?", "1 i guess", "extend 2 hours..."]
    asked += ["replace Bob with Uma?", "away Ann maybe Monday", "close day\nor should I wait"]
    for text in asked:
        tell(game, text, subject)
    auto(game)
    assert recorded(game) == [] and told(game).count("asks or hedges") == len(asked)
    assert 'You wrote "pause?"' in told(game) and "Done" in order(game, "could you extend by 12 hours?")


def test_a_later_line_that_may_go_back_on_an_order_stops_it(game):
    start(game, at_deadline="plurality")
    game.forum.add_member("Uma")
    order(game, "death Cat")
    subject = f"Re: {game.forum.pms('Boss')[-1].subject}"
    asked = ["close day\nactually no", "close day\nnot yet though", "close day\nonce Bob is back", "1\nno wait, 2"]
    asked += ["approve\nscratch that", "replace Bob with Uma\nnever mind", "extend 2 hours\nmake that 3"]
    for text in asked:
        tell(game, text, subject)
    auto(game)
    assert recorded(game) == [] and told(game).count("asks or hedges") == len(asked)
    assert "Done" in order(game, "extend 2 hours\nBob is ill, to his credit.\nThanks!")
    order(game, "close day\nThanks!\n- Boss")
    assert game.state.phase == "night"


def test_only_start_starts_the_game(game):
    signing_up(game, players=THREE)
    auto(game)
    game.clock.advance(days=5)
    auto(game)
    for text in ("close", "end day", "close sign-ups", "lock", "reset", "whole", "day"):
        tell(game, text)
    auto(game)
    assert game.state.phase == "setup" and told(game).count('write "start"') == 7


def test_each_line_for_the_night_is_read_back_and_can_be_taken_back(game):
    start(game, "night")
    game.write_to_mod("Bob", "protect Eve"), game.write_to_mod("Dan", "kill Eve")
    game.clock.advance(minutes=2)
    answer = order(game, "Bob: never mind\nmod: kill Cat\nmod: kill Ann?")
    assert '"take no action" from Bob, in place of "protect Eve"' in answer and 'ruling "kill Cat"' in answer
    assert "take back mod: kill Cat" in answer and 'Not done: "mod: kill Ann?"' in answer
    for text in ("take back mod: kill Cat", 'Take back "bob: never mind"', "close night"):
        tell(game, text)
    auto(game)
    assert (game.state.phase, dead(game)) == ("day", [])


def test_a_private_vote_that_is_entered_is_read_back(game):
    start(game, voting="private")
    answer = order(game, "Ann: vote Bob\nCat: nice guy")
    assert "a vote for Bob" in answer and '"Cat: nice guy" cannot count, and is not entered' in answer
    assert "is left out" in order(game, "take back")


def test_an_order_lapses_when_its_player_is_replaced(game):
    start(game, players=[*CAST, {"name": "Old Tom", "role": "vanilla-townie", "aliases": ["Gramps"]}])
    game.forum.add_member("Uma")
    assert 'nearest order is "death Cat cause modkill"' in order(game, "death Catt cause modkill")
    for text in ("death Old Tom", "death Gramps", "replace Old Tom with Uma"):
        order(game, text)
    assert told(game).count("has lapsed") == 2 and "the game has gone on" in order(game, "approve")
    assert dead(game) == []


def test_plain_yes_and_no_answer_a_preview_even_in_a_new_pm(game):
    start(game)
    for text in ("no", "leave it", "no wait, never mind", "yes approve it"):
        assert dead(game) == [] and "I would record" in order(game, "death Cat")
        game.clock.advance(minutes=2)
        tell(game, text, "Hello")
        auto(game)
    assert dead(game) == ["Cat"] and told(game).count("that order is dropped") == 3


def test_a_correction_is_previewed_without_markup(game):
    start(game)
    order(game, "death Cat")
    order(game, "approve")
    game("undo")
    auto(game)
    assert "are owed these" in (asked := game.received("Boss")[-1]) and "[" not in asked


def test_a_question_that_bounced_is_sent_again_before_it_can_be_answered(game):
    start(game)
    game.forum.users["Boss"].takes_pms = False
    game.vote("Cat", "Ann", "Bob", "Dan")
    look(game)
    game.forum.users["Boss"].takes_pms = True
    tell(game, "1")
    look(game)
    assert dead(game) == [] and "1. Approve it" in told(game) and "had not reached you" in told(game)
    tell(game, "1")
    look(game)
    assert dead(game) == ["Cat"]


@pytest.mark.parametrize("is_a_reply", [True, False])
def test_a_question_that_was_called_closed_is_asked_anew_if_it_is_back(game, is_a_reply):
    def questions():
        return [pm for pm in game.forum.pms("Boss") if pm.subject.startswith("Question")]

    start(game)
    order(game, "tell Bob: Cat was the Vanilla Townie.")
    game.clock.advance(minutes=10)
    tell(game, "1", *[f"Re: {questions()[-1].subject}"] * is_a_reply)
    game.vote("Cat", "Ann", "Bob", "Dan")
    game("end-day", "--commit", "--send", "--yes")
    game("undo")  # the host must first tell the thread to wait
    auto(game), auto(game)
    assert "no longer open" in told(game) and len(questions()) == 2
    tell(game, "approve", f"Re: {questions()[-1].subject}")
    auto(game)
    assert sum("Cat was the Vanilla Townie" in text for text in game.received("Bob")) == 1
