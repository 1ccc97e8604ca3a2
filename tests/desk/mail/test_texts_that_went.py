"""Texts that wait or have gone out: a story stays, the checklist follows the game, and nothing is left unexplained."""

from modtool.roles.knowledge import title_of
from tests.helpers import FIVE

HEADED = "Welcome to the harbour.\n\nFog rolls in.\n"  # below what the moderator had posted by hand
OUTDATED = "The game has changed since"


def step(client, name):
    return next(row.text for row in client.open("setup").page.select(".checklist > li") if name in row.h2.text)


def test_a_story_heads_the_first_post_through_every_rewriting(client, game):
    game.file()
    client.open("opening").press("Put it up").press("Paste it myself")
    client.press("Add story").fill(story="Fog rolls in.").press("Add it")
    client.open("opening").press("Put it up").press("Paste it myself").press("Send everything")
    assert game.forum.posts(game.thread)[0].source.startswith(HEADED)
    client.open("rules").fill(day_length="3 days").press("Save the rules")
    client.open("opening").press("Put it up").press("Send as Mod")
    client.open("record/day").press("Continue").press("Record and send")
    first = game.forum.posts(game.thread)[0].source
    assert first.startswith(HEADED) and "A day lasts 3 days" in first


def test_a_changed_rule_asks_for_the_opening_post_to_be_updated(client, game):
    game.file()
    client.open("opening").press("Put it up").press("Paste it myself").press("Tick off as sent")
    assert "It is up" in step(client, "opening post")
    client.open("rules").fill(day_length="3 days").press("Save the rules")
    assert OUTDATED in step(client, "opening post")
    client.press("Update the opening post").press("Put it up").press("Paste it myself")
    assert "A day lasts 3 days" in client.text
    client.press("Tick off as sent")
    assert "It is up" in step(client, "opening post")


def test_another_deal_asks_for_new_role_pms_that_say_so(client, game):
    game.file(FIVE, setup="1 goon, 1 cop, 3 townie", seed="harbour")
    client.open("deal").press("Preview the deal").press("Record")
    client.open("pms").press("Preview the PMs").press("Send as Mod")
    client.open("opening").press("Put it up").press("Send as Mod")
    client.open("deal").unfold().press("Preview another deal").press("Record")
    assert OUTDATED in step(client, "opening post") and OUTDATED in step(client, "role PMs")
    client.press("Update the role PMs").press("Preview the PMs").press("Send as Mod")
    for seat in game.state.seats:
        *earlier, last = game.received(seat.name)
        assert title_of(game.opened.game, seat) in last and ("replaces" in last) == bool(earlier)
    assert "5 of 5 are sent" in step(client, "role PMs")


def test_a_correction_goes_from_the_outbox(client, game):
    game.file()
    client.open("pms").press("Preview the PMs").press("Send as Mod")
    client.open("roles/by-hand?secrets=1").fill(**{"role-0": "doctor", "role-1": "cop"}).press("Save the roles")
    assert "Correction" in client.open("outbox").text and "Ann" not in client.html and "Cat" not in client.html
    client.press("Send everything")
    assert "replaces" in game.received("Ann")[1] and len(game.received("Cat")) == 1


def test_a_page_says_why_nothing_goes_again(client, game):
    game.file(phase="night")
    game.write_to_mod("Ann", "investigate Dan")
    client.open("pms").press("Preview the PMs").press("Send as Mod")
    client.open("night/dawn").press("Preview the dawn").press("Record and send")
    sent = (game.posted, game.received("Ann"))
    for page, button in (("pms", "Preview the PMs"), ("night/again", "Preview the texts")):
        assert "gone out already" in client.open(page).press(button).reveal("Show the preview").text
        assert "gone out already" in client.press("Send as Mod").text and "Sent before" not in client.html
        assert "Sent before" in client.reveal("Show your secret notes").text
    assert (game.posted, game.received("Ann")) == sent


def test_a_text_that_has_changed_is_not_copied(client, game):
    game.file()
    client.open("pms").fill(player="Ann").press("Preview the PMs").press("Paste it myself").press("Show who")
    [button] = client.controls("Copy the text")
    game("record", "alias", "Teapot", "Bob")
    assert "Cop" in client.copied(button)
    game.modtool.write("game.toml", game.modtool.read("game.toml").replace('"cop"', '"tracker"'))
    assert client.fetch(button["data-copy-from"]).status_code == 409
    assert "Tracker" in client.copied(client.open("outbox").press("Show who").controls("Copy the text")[0])


def test_going_on_from_a_folder_that_is_behind_the_thread(client, game):
    game.file(phase="day")
    game.say("Mod", "[b]Day 2 begins.[/b]")
    client.open("outbox/write").fill(story="Hello.").press("Preview").press("Send as Mod")
    assert "further on than this folder" in client.text and len(game.posted) == 1
    client.press("Go on from this folder").press("Go on from this folder").press("Send everything")
    assert "goes back to day 1" in game.posted[-1]
