"""The button of an old preview does nothing once anything has happened since."""

from copy import copy

import pytest

from tests.played import CAST

STALE = "That page was out of date"


def another_tab(client):
    return copy(client)


def hammered(game):
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")


def at_night(game):
    game.file(phase="night")
    game.write_to_mod("Dan", "kill Cat")


@pytest.mark.parametrize(
    ("begin", "to_preview"),
    [
        (hammered, lambda tab: tab.open("end-day").press("Preview")),
        (at_night, lambda tab: tab.open("night/dawn").press("Preview the dawn")),
        (
            lambda game: game.file(phase="day"),
            lambda tab: tab.open("record/death").fill(player="Cat").press("Continue"),
        ),
    ],
)
def test_a_step_that_was_sent_and_undone_is_not_taken_again(client, game, begin, to_preview):
    begin(game)
    old = to_preview(another_tab(client))
    before = game.modtool.read("game.toml")
    to_preview(client).press("Record and send")
    client.open("undo?secrets=1").press("Take it back")
    assert game.modtool.read("game.toml") == before
    to_preview(client)  # a new preview of the same step must not revive the old one
    posted = game.posted

    assert STALE in old.press("Record and send").text and "Recorded and taken back since" in old.text
    assert game.posted == posted and game.state["Cat"].alive
    old.press("Record and send")
    assert not game.state["Cat"].alive


def test_an_old_undo_does_not_take_back_the_same_step_made_again(client, game):
    game.file(phase="day")
    game("record", "alias", "Teapot", "Bob")
    old = another_tab(client).open("undo?secrets=1")
    game("undo")
    game("record", "alias", "Teapot", "Bob")
    assert STALE in old.press("Take it back").text and "Teapot" in game.state["Bob"].aliases


def test_an_old_count_does_not_follow_a_newer_one(client, game):
    game.file(phase="day")
    game.vote("Cat", "Ann")
    old = another_tab(client).open("day").press("Send it as Mod")
    game.vote("Dan", "Ann")
    client.open("day").press("Send it as Mod").press("Send as Mod")
    game.vote("Dan", "Bob")
    assert "The outbox has changed" in old.press("Send as Mod").text and len(game.posted) == 1


def test_an_answer_that_is_no_longer_true_does_not_go(client, game):
    at_night(game)
    game.write_to_mod("Bob", "protect Eve")
    old = another_tab(client).open("night/answers?secrets=1").press("Preview the answers")
    game.write_to_mod("Bob", "protect Ann")
    client.open("night?secrets=1")
    assert STALE in old.press("Send as Mod").text and not game.received("Bob")


def test_a_modkill_that_has_come_to_hammer_is_previewed_again(client, game):
    game.file([*CAST, {"name": "Fay", "role": "vanilla-townie"}], phase="day")
    game.vote("Cat", "Ann", "Bob")
    assert "hammer" not in client.open("record/death").fill(player="Fay").press("Continue").text
    old = another_tab(client)
    game.vote("Cat", "Dan")
    assert "a hammer on Cat" in client.press("Record and send").text and game.state["Fay"].alive
    assert STALE in old.press("Record and send").text and game.state["Fay"].alive
    client.press("Record and send")
    assert not game.state["Fay"].alive


def test_words_that_were_not_previewed_do_not_go(client, game):
    game.file(phase="day")
    client.open("record/death").fill(player="Cat").press("Continue")
    game.modtool.write("deaths.j2", "Gone.")
    assert "The wording has changed" in client.press("Record and send").text and not game.posted
