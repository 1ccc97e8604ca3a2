"""The forms under Record."""

import re

from modtool.app.record import all_jobs
from tests.played import CAST

SECRET = {"modifier", "second-vote", "action", "shot"}
WITH_TEXTS = {"prod", "action", "shot", "replace", "death", "night", "day"}
IN_OTHER_TESTS = {"email", "howl", "offer", "surrender", "done"}


def test_each_form_records_what_its_command_does(client, game):
    gunmen = [{"name": "Fay", "role": "vigilante"}, {"name": "Gus", "role": "cop"}]
    gunmen = [{**player, "modifiers": ["day"]} for player in gunmen]
    game.file([*CAST, *gunmen, {"name": "Hal", "role": "vanilla-townie"}], phase="day")
    game.modtool.write("twin.toml", game.modtool.read("game.toml"))
    game.forum.add_member("Uma")
    post = game.say("Ann", "Him, I think.")
    link = f"{game.forum.url}viewtopic.php?p={post.id}#p{post.id}"
    steps = [
        ("ruling 2 --vote Bob", {"post": link, "vote": "Bob"}),
        ("alias Tug Bob", {"nickname": "Tug", "player": "Bob"}),
        ("deadline in 3 days", {"when": "in 3 days"}),
        ("lock", {}),
        ("reset --pardon", {"pardon": True}),
        ("tiebreak Cat", {"player": "Cat"}),
        ("whole", {}),
        ("modifier Bob --add second-vote --add hated", {"player": "Bob", "add": "second-vote, hated"}),
        ("second-vote Bob Eve", {"player": "Bob", "target": "Eve"}),
        ("away Cat 2 days", {"player": "Cat", "until": "2 days"}),
        ("prod Eve", {"player": "Eve"}),
        ("action Gus investigate Dan", {"player": "Gus", "words": "investigate Dan"}),
        ("shot Fay Hal", {"shooter": "Fay", "target": "Hal"}),
        ("replace Eve Uma", {"player": "Eve", "substitute": "Uma"}),
        ("death Cat --cause modkill", {"player": "Cat", "cause": "modkill"}),
        ("night", {}),
        ("day --deadline none", {"deadline": "none"}),
    ]
    assert {command.split()[0] for command, _ in steps} == set(all_jobs()) - IN_OTHER_TESTS
    for command, values in steps:
        name = command.split()[0]
        game("record", *command.split(), "--game", "twin.toml")
        client.open(f"record/{name}")
        assert ("Show the form" in client.text) == (name in SECRET), command
        if name in SECRET:
            client.press("Show the form")
        client.fill(**values).press("Continue" if name in WITH_TEXTS else "Record it")
        if name in WITH_TEXTS:
            client.press("paste it myself")
        elif "This changes the count" in client.text:
            client.press("Record", within=".bar")
        assert game.modtool.read("game.toml") == game.modtool.read("twin.toml"), command
        if name != "action":  # its PM waits in the outbox, to which the moderator is taken with the secrets still shown
            assert not re.search("(?i)second vote|hated|investigate", client.html), command
    assert "role-pm/Uma" in game.receipts


def test_a_mistake_stands_beside_its_field(client, game):
    game.file(phase="day")
    before = game.modtool.read("game.toml")
    client.open("record").press("A death").fill(player="Cat", post="99").press("Continue")
    assert "no post 99" in client.text_at("#error-post") and client.find("#field-player [selected]").text == "Cat"
    client.open("record/away").fill(player="Cat", until="Monday", start="some time").press("Record it")
    assert "some time" in client.text_at("#error-start")
    client.open("record/second-vote").press("Show the form").fill(player="Cat", target="Bob").press("Record it")
    assert "Cat has no secret second vote" in client.text
    assert game.modtool.read("game.toml") == before

    client.open("record/reset")
    game("record", "alias", "Tug", "Bob")
    assert "out of date" in client.press("Record it").text and "reset" not in game.modtool.read("game.toml")
