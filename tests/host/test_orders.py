"""The moderator has things recorded by PM."""

from tests.host.test_host import auto, dead, look, start, tell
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
