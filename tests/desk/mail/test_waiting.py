"""The list of what waits for an answer, and putting a dawn right at the desk."""

from tests.host.test_host import auto, start
from tests.host.test_putting_right import a_wrong_dawn, dead, news


def test_what_waits_is_answered_where_it_was_asked(client, game):
    start(game)
    game.write_to_mod("Bob", "May I protect <b>myself</b>?")
    game.write_to_mod("Cat", "I am away until Friday.")
    game.write_to_mod("Eve", "Nice story so far, keep it up")
    auto(game)
    game.say("Ann", "[b]@Mod is there a twilight?[/b]")
    assert "myself" not in client.open("to-answer").html
    assert "protect <b>myself</b>?" in client.press("Show what waits").text and "twilight" in client.text
    for place, words in ((3, "There is none."), (0, "You may not.")):
        client.enter(client.page("textarea")[place], words)
        client.press("Preview", place).press("Send as Mod")
    assert "There is none." in game.posted[-1] and game.received("Bob")[-1].endswith("You may not.")
    client.press("It needs no answer", 1).press("Record the absence").press("Record")
    assert "Nothing waits" in client.open("to-answer").press("Show what waits").text
    auto(game)
    assert not any("twilight" in pm for pm in game.received("Boss"))


def test_one_button_holds_the_game_and_the_preview_says_whose_news_changes(client, game):
    before = a_wrong_dawn(game)
    assert "Everybody has seen that Cat is" in client.open("undo").press("Show the last step").text
    client.press("Put it right")
    assert not dead(game) and "putting right a mistake" in game.posted[-1]
    assert "Correction" not in client.open("record/prod").fill(player="Bob").press("Continue").text
    client.open("night/paste").fill(actions="Ann: investigate Dan").press("Add")
    assert (
        "The news changes for Ann."
        in client.open("night/dawn").press("Preview the dawn").reveal("Show the preview").text
    )
    client.press("Record and send")
    assert list(news(game, before)) == ["Ann"] and "stands as it was" in game.posted[-1]
