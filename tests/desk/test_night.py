"""The night's pages, in a browser."""

import re

from tests.desk.nights import click, options, paste, pick, seat
from tests.played import CAST

PASTED = """From: Bob
Sent: Mon Mar 01, 2027 12:01 pm

Hi Mod! I'll protect Eve tonight.
Thanks for running this.
"""


def test_a_night_from_the_inbox_to_the_dawn(desk, game):
    game.file(phase="night")
    game.write_to_mod("Ann", "Hello! I will investigate Dan tonight.")
    game.write_to_mod("Dan", "kill Cat or Eve <script>alert(1)</script>")
    for path in ("night", "night/paste", "night/rulings", "night/answers", "night/dawn", "night/correct?entry=1"):
        assert not re.search(r"(?i)\bcop\b|goon|doctor|investigate|Cat or Eve|Waiting", desk.open(path).html), path

    desk.open("night").press("Show the actions")
    assert "Waiting for Bob, Dan" in desk.text and "is not clear" in desk.text
    assert "investigate Dan" in seat(desk, "Ann").locator("mark").inner_text()
    assert "needs you first" in desk.press("End the night").text
    desk.press("Go to the actions")
    click(desk, seat(desk, "Dan").get_by_role("link", name="Correct"))
    pick(desk, "Dan", "kill", "Cat")
    assert options(desk, "Bob", "protect") == ["Ann", "Cat", "Dan", "Eve"]
    pick(desk, "Bob", "protect", "Cat")
    assert "Nobody is awaited" in desk.text and "is not clear" not in desk.text
    assert game.modtool.json("night", "--inbox")["deaths"] == []

    click(desk, seat(desk, "Bob").get_by_role("button", name="Withdraw"))
    assert game.modtool.json("night", "--inbox")["deaths"] == ["Cat"]
    desk.press("Answers").press("Preview the answers").press("Send as Mod")
    assert "you kill Cat" in game.received("Dan")[0] and not game.received("Bob")
    assert "No answer is due" in desk.press("Answers").text

    desk.open("night/dawn").fill(story="Fog rolls in.", deadline="whenever").press("Preview the dawn")
    assert desk.page.locator("#error-deadline").is_visible()
    desk.fill(deadline="in 3 days").press("Preview the dawn")
    assert not re.search(r"\bAnn's|PM to|To Ann", desk.html)
    assert "Dan's kill on Cat worked" in desk.reveal("Show what happens").text

    game.write_to_mod("Dan", "kill Eve")
    assert "no longer the one that you previewed" in desk.press("Record and send").text
    assert game.state.phase == "night"
    desk.press("Record and send")
    assert (game.state.phase, [one.name for one in game.state.living]) == ("day", ["Ann", "Bob", "Cat", "Dan"])
    assert len(game.posted) == 1 and "Fog rolls in." in game.posted[0] and len(game.received("Ann")) == 2


def test_pasted_and_uploaded_actions_and_rulings_are_there_for_the_command_line(desk, modtool):
    medium = {"name": "medium", "team": "town", "text": "Ask the dead one question."}
    players = [*CAST, {"name": "Fay", "role": "medium"}]
    modtool.game(players, [{"type": "night", "number": 1}], roles=[medium])
    desk.open("night").press("Show the actions")
    assert "has nothing from a player" in paste(desk, "What a day!").text
    paste(desk, PASTED)
    sheet = modtool.write("sheet.csv", "Player,Action,Target\nDan,kill,Cat\nAnn,investigate,Eve\nZed,kill,Ann\n")
    desk.press("Paste or upload").page.set_input_files("[name=file]", sheet)
    desk.press("Add to the night")
    click(desk, desk.page.locator(".entry", has_text="Zed").get_by_role("button", name="Withdraw"))
    pick(desk, "Fay", "", words="I ask who killed them")
    assert "needs your ruling" in desk.text and "mod:" not in desk.text

    desk.press("Give a result to Fay").fill(words="They say # nothing").press("Keep the ruling")
    assert "would be read as" in desk.text
    desk.fill(words="The dead are silent.").press("Keep the ruling")
    desk.press("Rulings").fill(player="Cat", kind="save").press("Keep the ruling")
    assert "contradicts" in desk.press("Rulings").fill(player="Cat", kind="kill").press("Keep the ruling").text

    night = modtool.json("night")
    assert night["settled"] and night["deaths"] == []
    assert [one["understood"] for one in night["read"] if one["sender"] == "Bob"] == ["protect Eve"]
    assert night["rulings"] == ["result Fay: The dead are silent.", "save Cat"]

    desk.open("night?secrets=1")
    modtool("night", "--commit")
    assert "is over, so nothing was changed" in pick(desk, "Dan", "kill", "Ann").text
    assert "Night 1 is resolved" in desk.text
    desk.press("texts again").fill(story="A quiet night.").press("Preview the texts")
    assert "A quiet night." in desk.text and "The dead are silent." in desk.reveal("Show the PMs").text


def test_a_dawn_for_a_forum_comes_only_in_its_markup(desk, game):
    game.file(phase="night")
    assert "Preview the dawn" in desk.open("night/dawn").text
    for path in ("night/dawn", "night/again"):
        assert 'name="format"' not in desk.open(path).html, path


def test_a_dawn_with_no_forum_comes_in_the_markup_that_is_chosen(desk, modtool):
    modtool.game(CAST, [{"type": "night", "number": 1}], thread=None)
    for path in ("night/dawn", "night/again"):
        assert 'name="format"' in desk.open(path).html, path
