"""The host asks about whatever may change who plays, before it deals or starts."""

import pytest

from tests.host.test_host import BOSS, auto, look, tell

THREE = ["Ann", "Bob", "Cat"]


def signing_up(game, *posts, players=(), setup="goon, 2 vt", **rules):
    for name in ("Boss", "Uma", *THREE):
        game.forum.add_member(name)
    game.file(list(players), rules=rules, setup=setup, moderators=BOSS)
    for post in posts:
        game.say(*post.split(": ", 1))
        game.clock.advance(minutes=1)


def dealt(game):
    return [seat.name for seat in game.state.seats if seat.role]


def asked(game):
    return [pm for pm in game.forum.pms("Boss") if "uestion" in pm.subject][-1]


def choose(game, label, step=auto):
    question = asked(game)
    (line,) = [line for line in question.body.splitlines() if label in line]
    tell(game, line.partition(".")[0], f"Re: {question.subject}")
    step(game)


def test_an_unclear_in_takes_no_seat_unasked_and_can_be_given_one(game):
    signing_up(game, "Ann: /in", "Uma: /in if you need me", "Bob: /in")
    auto(game)
    assert not dealt(game) and "post 3, by Uma" in asked(game).body
    choose(game, "Uma has signed up")
    assert dealt(game) == ["Ann", "Uma", "Bob"]


def test_a_withdrawal_by_pm_is_asked_about_and_the_next_moves_up(game):
    signing_up(game, "Ann: /in", "Uma: /in")
    auto(game)
    game.write_to_mod("Uma", "Please remove me", "The mafia game")
    game.say("Bob", "/in"), game.say("Cat", "/in")
    auto(game)
    assert not dealt(game)
    choose(game, "Take Uma off")
    assert dealt(game) == THREE


def test_one_who_is_on_the_roster_and_leaves_is_not_dealt_to(game):
    signing_up(game, "Uma: /out", "Cat: /in", players=["Ann", "Bob", "Uma"])
    auto(game)
    assert not dealt(game)
    choose(game, "Take Uma off")
    assert dealt(game) == THREE


def test_start_does_not_pass_over_a_doubt(game):
    signing_up(game, "Ann: /in", "Bob: /in", "Cat: /in", "Uma: /in to mod")
    look(game)
    tell(game, "start")
    look(game)
    assert not dealt(game)
    choose(game, "Deal to these", look)
    assert dealt(game) == THREE


def test_an_unattended_host_asks_too_and_then_goes_on(game):
    signing_up(game, "Ann: /in", "Uma: /in to mod", "Bob: /in", "Cat: /in", unattended=True)
    auto(game)
    assert not dealt(game) and "by Uma" in asked(game).body
    game.clock.advance(days=3)
    auto(game)
    assert dealt(game) == THREE


@pytest.mark.parametrize("by_pm", [False, True])
def test_second_thoughts_after_confirming_hold_the_start(game, by_pm):
    signing_up(game, players=THREE)
    auto(game)
    game.say("Ann", "/confirm")
    game.clock.advance(minutes=2)
    (game.write_to_mod if by_pm else game.say)("Ann", "I need a replacement")
    game.say("Bob", "Confirmed, good luck all!"), game.write_to_mod("Cat", "Got it, thanks")
    auto(game)
    told = game.received("Boss")
    assert game.state.phase == "setup" and "I need a replacement" in told[-1]
    game.clock.advance(minutes=2)
    game.say("Bob", "Me too, I fear")
    auto(game)
    assert game.received("Boss") == told
    choose(game, "Start all the same")
    assert game.state.phase == "setup" and "Me too, I fear" in asked(game).body
    assert any('Read that in my next PM, and reply "start"' in text for text in game.received("Boss"))
    choose(game, "Start all the same") if by_pm else (game.say("Cat", "Vote: Bob"), tell(game, "start"), auto(game))
    assert game.state.phase == "day"


@pytest.mark.parametrize("says_start", [False, True])
def test_what_was_answered_at_the_deal_is_not_listed_again(game, modtool, says_start):
    signing_up(game, "Ann: /in!!! been waiting for this all year", "Bob: /in", "Cat: /in", "Bob: lol Cat? rip town")
    auto(game)
    assert "all year" in asked(game).body and "rip town" in asked(game).body
    if says_start:
        tell(game, "start")
        auto(game)
    else:
        choose(game, "Deal to these")
    assert dealt(game) == THREE and "Check" not in modtool("signups").stderr


def test_a_pm_with_a_confirmation_and_more_is_called_what_it_was_taken_as(game):
    signing_up(game, players=THREE)
    auto(game)
    game.clock.advance(minutes=2)
    game.write_to_mod("Ann", "vanilla again, ugh. confirmed")
    game.write_to_mod("Bob", "confirm, but how do I win?? my role says nothing")
    game.write_to_mod("Cat", "confirm"), game.write_to_mod("Cat", "who is Otto?")
    auto(game)
    assert 'confirmed" is taken as a confirmation' in asked(game).body
    assert 'nothing" is taken as talk' in asked(game).body
    assert "not counted it yet" in game.received("Bob")[-1]
    assert "You have confirmed in another PM" in "".join(game.received("Cat"))
