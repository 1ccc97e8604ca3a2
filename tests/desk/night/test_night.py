"""The night's pages."""

import re

from tests.desk.nights import options, paste, pick, seat
from tests.played import CAST

PASTED = """From: Bob
Sent: Mon Mar 01, 2027 12:01 pm

Hi Mod! I'll protect Eve tonight.
Thanks for running this.
"""


def test_a_night_from_the_inbox_to_the_dawn(client, game):
    game.file(phase="night")
    game.write_to_mod("Ann", "Hello! I will investigate Dan tonight.")
    game.write_to_mod("Dan", "kill Cat or Eve <script>alert(1)</script>")
    for path in ("night", "night/paste", "night/rulings", "night/answers", "night/dawn", "night/correct?entry=1"):
        assert not re.search(r"(?i)\bcop\b|goon|doctor|investigate|Cat or Eve|Waiting", client.open(path).html), path

    client.open("night").press("Show the actions")
    assert "Waiting for Bob, Dan" in client.text and "is not clear" in client.text
    assert "investigate Dan" in seat(client, "Ann").mark.text
    assert "needs you first" in client.press("End the night").text
    client.press("Go to the actions")
    client.press("Correct", within=seat(client, "Dan"))
    pick(client, "Dan", "kill", "Cat")
    assert options(client, "Bob", "protect") == ["Ann", "Cat", "Dan", "Eve"]
    pick(client, "Bob", "protect", "Cat")
    assert "Nobody is awaited" in client.text and "is not clear" not in client.text
    assert game.modtool.json("night", "--inbox")["deaths"] == []

    client.press("Withdraw", within=seat(client, "Bob"))
    assert game.modtool.json("night", "--inbox")["deaths"] == ["Cat"]
    client.press("Answers").press("Preview the answers").press("Send as Mod")
    assert "you kill Cat" in game.received("Dan")[0] and not game.received("Bob")
    assert "No answer is due" in client.press("Answers").text

    client.open("night/dawn").fill(story="Fog rolls in.", deadline="whenever").press("Preview the dawn")
    assert client.text_at("#error-deadline")
    client.fill(deadline="in 3 days").press("Preview the dawn")
    assert not re.search(r"\bAnn's|PM to|To Ann", client.html)
    assert "Dan's kill on Cat worked" in client.reveal("Show the preview").text

    game.clock.advance(minutes=2)
    game.write_to_mod("Dan", "kill Eve")
    assert "no longer the one that you previewed" in client.press("Record and send").text
    assert game.state.phase == "night"
    client.press("Record and send")
    assert (game.state.phase, [one.name for one in game.state.living]) == ("day", ["Ann", "Bob", "Cat", "Dan"])
    assert len(game.posted) == 1 and "Fog rolls in." in game.posted[0] and len(game.received("Ann")) == 2


def test_pasted_and_uploaded_actions_and_rulings_are_there_for_the_command_line(client, modtool):
    medium = {"name": "medium", "team": "town", "text": "Ask the dead one question."}
    players = [*CAST, {"name": "Fay", "role": "medium"}]
    modtool.game(players, [{"type": "night", "number": 1}], roles=[medium])
    client.open("night").press("Show the actions")
    assert "has nothing from a player" in paste(client, "What a day!").text
    paste(client, PASTED)
    sheet = b"Player,Action,Target\nDan,kill,Cat\nAnn,investigate,Eve\nZed,kill,Ann\n"
    client.press("Paste or upload").fill(file=[("sheet.csv", sheet)])
    client.press("Add to the night")
    client.press("Withdraw", within='.entry:-soup-contains("Zed")')
    pick(client, "Fay", "", words="I ask who killed them")
    assert "needs your ruling" in client.text and "mod:" not in client.text

    client.press("Give a result to Fay").fill(words="The dead are silent.").press("Keep the ruling")
    client.press("Rulings").fill(player="Cat", kind="save").press("Keep the ruling")
    assert "contradicts" in client.press("Rulings").fill(player="Cat", kind="kill").press("Keep the ruling").text

    night = modtool.json("night")
    assert night["settled"] and night["deaths"] == []
    assert [one["understood"] for one in night["read"] if one["sender"] == "Bob"] == ["protect Eve"]
    assert night["rulings"] == ["result Fay: The dead are silent.", "save Cat"]

    client.open("night?secrets=1")
    modtool("night", "--commit")
    assert "is over, so nothing was changed" in pick(client, "Dan", "kill", "Ann").text
    assert "Night 1 is resolved" in client.text
    client.press("texts again").fill(story="A quiet night.").press("Preview the texts").reveal("Show the preview")
    assert "A quiet night." in client.text and "The dead are silent." in client.text


def test_a_dawn_for_a_forum_comes_only_in_its_markup(client, game):
    game.file(phase="night")
    assert "Preview the dawn" in client.open("night/dawn").text
    for path in ("night/dawn", "night/again"):
        assert 'name="format"' not in client.open(path).html, path


def test_a_dawn_with_no_forum_comes_in_the_markup_that_is_chosen(client, modtool):
    modtool.game(CAST, [{"type": "night", "number": 1}], thread=None)
    for path in ("night/dawn", "night/again"):
        assert 'name="format"' in client.open(path).html, path


def test_a_questions_buttons_come_from_its_fixes_whatever_the_players_are_called(client, modtool):
    guards = [{"name": name, "role": "bodyguard"} for name in ('Al "Tiny"', "remove it")]
    modtool.game([*guards, *CAST[2:]], [{"type": "night", "number": 1}])
    client.open("night").press("Show the actions")
    paste(client, 'Al "Tiny": guard Eve\nremove it: guard Eve\nDan: kill Eve\nmod: svae Eve')
    assert 'Al "Tiny" and remove it guard Eve' in client.text and "Correct it or withdraw it." in client.text
    client.press("Withdraw line 4 of entry 1")
    client.press("""Let Al "Tiny"'s action go ahead""").press("Keep the ruling")
    night = modtool.json("night")
    assert (night["settled"], night["deaths"]) == (True, ['Al "Tiny"'])
