"""The outbox: pasting and ticking off, sending, and what its list gives away."""

from tests.played import ROLES


def clipboard(desk, button, place=0):
    pressed = desk.page.get_by_role("button", name=button).nth(place).element_handle()
    pressed.click()
    pressed.wait_for_selector("xpath=self::*[text()='Copied']")
    return desk.page.evaluate("navigator.clipboard.readText()")


def test_role_pms_are_copied_unseen_ticked_off_sent_and_sent_again(desk, game):
    game.file()
    game("pms")
    desk.open("outbox")
    assert "5 waiting" in desk.text and "investigate" not in desk.html and "Goon" not in desk.html
    assert "investigate" in clipboard(desk, "Copy the text") and "investigate" not in desk.html
    assert "ucp.php" in desk.page.get_by_role("link", name="Open a new PM").first.get_attribute("href")
    assert "Goon" in desk.reveal("Show the PM to Dan").text and "investigate" not in desk.html

    desk.press("Tick off as sent").press("Send everything as Mod")
    assert [len(game.received(name)) for name in ROLES] == [0, 1, 1, 1, 1]
    assert "Nothing waits" in desk.text

    desk.page.locator("summary").click()
    desk.press("Put it back to send again", 1).press("Send everything")
    assert [len(game.received(name)) for name in ROLES] == [0, 2, 1, 1, 1]


def test_nothing_tells_who_has_a_result_until_asked(client, game):
    game.file(phase="night")
    game.modtool.write("actions.txt", "Ann: investigate Dan\nBob: protect Cat\nDan: kill Eve\n")
    game("night", "actions.txt", "--commit")
    assert "Look here for night results" in client.open("outbox").text and "Ann" not in client.html
    assert "To Ann" in client.press("Show who gets them").text and "Dan" not in client.html
    client.press("Hide the secrets").press("Send everything")
    assert "Dan" in game.received("Ann")[0] and "Ann" not in client.html


def test_story_is_added_and_a_stale_button_sends_nothing(client, game):
    game.file(phase="day")
    client.open("outbox/write").fill(story="The fog [b]lifts[/b].").press("Preview").press("Paste it myself")
    client.press("Add story").fill(story="A bell rings.").press("Preview")
    assert "A bell rings.\nThe fog lifts." in client.text
    client.press("Add it").press("Send everything")
    assert game.posted == ["A bell rings.\n\nThe fog [b]lifts[/b]."]

    client.open("outbox/write").fill(story="Again.").press("Preview").press("Paste it myself")
    game("send", "--yes")
    assert "out of date" in client.press("Tick off as sent").text
    assert set(game.receipts.values()) == {"sent"} and len(game.posted) == 2


def test_a_pm_that_cannot_go_says_why_only_when_asked(client, game):
    game.file(phase="night")
    game.modtool.write("actions.txt", "Ann: investigate Dan\nBob: protect Cat\nDan: kill Eve\n")
    game("night", "actions.txt", "--commit")
    account = game.forum.users.pop("Ann")
    assert "Not everything has gone" in client.open("outbox").press("Send everything").text
    assert "Needs a look" in client.text and "Ann" not in client.html and len(game.posted) == 1
    assert "Ann" in client.press("Show who gets them").text_at(".note.problem")
    game.forum.users["Ann"] = account
    assert "Nothing waits" in client.press("Send everything").text and len(game.received("Ann")) == 1
