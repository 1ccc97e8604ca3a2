"""The end, the report, checking a deal, undo, and a game file that needs mending."""

from tests.played import ROLES


def test_a_game_is_ended_by_a_ruling_reported_and_verified(desk, game):
    game.file(list(ROLES), setup="goon, cop, 3 vanilla-townie", seed="c" * 64)
    game("deal")
    game("record", "day")
    game.vote("Dan", "Ann", "Bob")
    report = desk.open("story").page.frame_locator("iframe").locator("body")
    assert "Dan" in report.inner_text() and "Goon" not in report.inner_html()
    desk.press("Show roles and nights")
    assert "Goon" in report.inner_text()

    assert "say who has" in desk.open("end-game").fill(story="The fog lifts.").press("Preview the last post").text
    desk.page.get_by_label("The town").check()
    assert "Goon" not in desk.press("Preview the last post").html and game.state.phase == "day"
    desk.press("Record and send")
    assert game.state.phase == "over" and game.posted[-1].startswith("The fog lifts.")
    with desk.page.expect_download() as download:
        desk.page.get_by_role("link", name="Download").click()
    assert "Goon" in download.value.path().read_text(encoding="utf-8")

    assert "Verified: the deal" in desk.open("/verify").fill(text=game.posted[-1]).press("Check it").text
    assert "NOT verified" in desk.fill(commitment="0" * 64).press("Check it").text
    assert "A commitment is 64" in desk.fill(commitment="12").press("Check it").page.locator(".error").inner_text()


def test_undo_says_what_has_gone_out_and_takes_back_only_what_it_showed(desk, game):
    game.file(phase="day")
    game("record", "death", "Eve", "--send", "--yes")
    game("record", "modifier", "Ann", "--add", "loved")
    assert "Eve is dead" in desk.open("steps").text and "loved" not in desk.html.lower()
    desk.press("Undo this step")
    game("record", "alias", "Bobby", "Bob")
    before = game.modtool.read("game.toml")
    assert 'Recorded since: "Bobby" means Bob' in desk.press("Take it back").text
    assert game.modtool.read("game.toml") == before

    desk.press("Take it back").press("Undo this step").press("Take it back")
    assert "loved" not in desk.html.lower()
    assert "Already gone out" in desk.press("Undo this step").text and "A death" in desk.text
    assert "Tell the players" in desk.press("Take it back").text and len(game.state.living) == 5
    assert "Taken back after it went out" in desk.open("outbox").text


def test_lost_steps_are_put_back_and_a_broken_file_says_what_to_do(desk, game):
    game.file(phase="day")
    old = game.modtool.read("game.toml")
    game("record", "death", "Eve")
    game.modtool.write("game.toml", old)
    assert "Eve is dead" in desk.open("steps").press("See which").text
    assert "has no mistakes" in desk.press("Put them back").text and len(game.state.living) == 4

    sound = game.modtool.read("game.toml")
    game.modtool.write("game.toml", sound.replace('"goon"', '"gooon"'))
    assert "a mistake, at line" in desk.open("check").text and "goon" not in desk.html
    assert "gooon" in desk.reveal().text

    game.modtool.write("game.toml", sound.replace('type = "death"', "type = death"))
    assert "in a text editor" in desk.open("outbox").text
    desk.press("Undo the last step").press("Take it back")
    assert game.modtool.read("game.toml") == old
