"""Showing the secrets and hiding them again, and what a moderator is still told while they are hidden."""

from copy import copy

import pytest

from modtool.desk.core import routes
from modtool.desk.core.state import Desk
from tests.desk.client import Client
from tests.played import CAST


def go_back(desk):
    desk.page.go_back()
    desk.page.wait_for_selector("main")
    return desk


def test_back_never_shows_the_secrets_again(desk, game):
    game.file(phase="night")
    game.write_to_mod("Ann", "investigate Dan")
    assert "Town Cop" in desk.open("night").press("Show the actions").text
    assert "Cop" not in desk.press("Hide the secrets").html
    assert "Cop" not in go_back(desk).html and "Show the actions" in desk.text

    assert "Town Cop" in desk.press("Show the actions").text
    assert "Cop" not in go_back(desk.open("outbox")).html and "Show the actions" in desk.text

    desk.press("Show the actions").press("Dawn").press("Preview the dawn")
    assert "investigat" in desk.text
    assert "investigat" not in go_back(desk.open("outbox")).html

    assert "Town Cop" in desk.open("").reveal("Show the roles").text
    assert "Cop" not in go_back(desk.open("outbox")).html


def test_a_page_that_the_browser_keeps_holds_no_secret(desk, game):
    """Under test Chromium keeps no page to come back to, so it is only told that it is about to."""
    leave = "dispatchEvent(new PageTransitionEvent('pagehide', {persisted: true}))"
    game.file(phase="night")
    desk.open("").reveal("Show the roles").page.evaluate(leave)
    assert "Cop" not in desk.html
    desk.open("night").press("Show the actions").page.evaluate(leave)
    assert "Cop" not in desk.html
    with desk.page.expect_navigation():
        desk.page.evaluate(leave.replace("pagehide", "pageshow"))
    assert "Show the actions" in desk.text


def test_hiding_holds_for_every_tab_and_every_old_address(client, game):
    game.file(phase="night")
    other = copy(client.open("night").press("Show the actions").press("Rulings"))
    shown = client.open("night").press("Show the actions").url
    client.press("Hide the secrets")
    assert "Cop" not in client.fetch(shown).text + client.fetch(shown, headers={"X-Live": "1"}).text
    assert "that button did nothing" in other.fill(player="Cat", kind="kill").press("Keep the ruling").text
    assert "Your rulings" not in client.press("Show the actions").text and "Town Cop" in client.text


def test_a_new_page_is_given_no_secret_unless_it_was_asked_for(game, monkeypatch):
    monkeypatch.setitem(routes.RULES, "/g/<game>/careless", None)  # so that it is taken out again
    routes.game_page("careless")(lambda opened: f"{opened.game} {opened.game.state} {opened.ledger}")
    game.file(phase="night", seed="harbour-seed", rules={"chats": ["mafia: https://chat.example/den"]})
    game.modtool.write("actions.txt", "Ann: investigate Dan\nDan: kill Eve\n")
    game("night", "actions.txt", "--commit")
    client, secrets = Client(Desk(game.modtool.folder)), ["goon", "investigate", "harbour-seed", "chat.example"]
    hidden, shown = (client.fetch(f"/g/game.toml/careless{asked}").text for asked in ("", "?secrets=1"))
    assert "Eve" in hidden and not any(word in hidden for word in secrets) and all(word in shown for word in secrets)


@pytest.mark.parametrize("actions", ["Ann: investigate Dan", "Ann: no action"])
def test_whoever_pastes_a_dawn_is_sent_to_look_for_results(client, game, actions):
    game.file(phase="night")
    game("login", game.thread, "--logout")
    client.open("night/paste").fill(actions=actions).press("Add to the night")
    client.press("Dawn").press("Preview the dawn").press("paste it myself").press("Tick off as sent")
    assert "Look here for night results" in client.text and "yet to get" in client.open("").text
    client.press("Open the outbox").press("Show who gets them")
    if "Dan" in actions:
        assert "Look here for night results" in client.press("Hide the secrets").text
        client.press("Show who gets them").press("Tick off as sent")
    assert "Nothing waits" in client.press("Hide the secrets").text and "yet to get" not in client.open("").text


def test_a_modkill_warns_openly_of_a_hammer_and_hides_the_flip(client, game):
    game.file([*CAST, {"name": "Fay", "role": "vanilla-townie"}], phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    client.open("record/death").fill(player="Fay").press("Continue")
    assert "a hammer on Cat" in client.text and "Townie" not in client.html
    assert "Townie" in client.reveal("Show the preview").text


def test_what_a_flip_leaves_to_be_done_is_in_the_secret_notes(client, game):
    game.file([*CAST, {"name": "Fay", "role": "vanilla-townie", "modifiers": ["vengeful"]}], phase="day")
    game.vote("Fay", "Ann", "Bob", "Cat", "Dan")
    client.open("end-day").press("Preview").press("Record and send")
    assert "Read your secret notes" in client.text and "Fay may take" not in client.html
    client.fetch(client.url, headers={"X-Live": "1"})
    client.reveal("Show your secret notes").press("Record it")
    assert client.find("#field-shooter [selected]")["value"] == "Fay"


def test_a_night_that_needs_a_ruling_is_not_ended_from_a_hidden_preview(client, game):
    game.file(phase="night")
    game.write_to_mod("Dan", "kill Cat or Eve")
    assert "needs you" not in client.open("night/dawn").press("Preview the dawn").html
    assert "cannot be done yet" in client.press("Record and send").text and game.state.takes_night_actions
    assert "Cat or Eve" in client.reveal("Show the preview").press("Go to the actions").text
