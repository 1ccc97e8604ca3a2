"""The end, the report, checking a deal, undo, and a game file that needs mending."""

from tests.desk.client import text_of
from tests.played import ROLES


def test_a_game_is_ended_by_a_ruling_reported_and_verified(client, game):
    game.file(list(ROLES), setup="goon, cop, 3 vanilla-townie", seed="c" * 64)
    game("deal")
    game("record", "day")
    game.vote("Dan", "Ann", "Bob")
    report = client.open("story").framed()
    assert "Dan" in text_of(report) and "Goon" not in str(report)
    client.press("Show roles and nights")
    assert "Goon" in text_of(client.framed())

    assert "say who has" in client.open("end-game").fill(story="The fog lifts.").press("Preview the last post").text
    client.tick("The town")
    assert "Goon" not in client.press("Preview the last post").html and game.state.phase == "day"
    client.press("Record and send")
    assert game.state.phase == "over" and game.posted[-1].startswith("The fog lifts.")
    download = client.fetch(client.controls("Download")[0]["href"])
    assert download.headers["Content-Disposition"].startswith("attachment") and "Goon" in download.text

    assert "Verified: the deal" in client.open("/verify").fill(text=game.posted[-1]).press("Check it").text
    assert "NOT verified" in client.fill(commitment="0" * 64).press("Check it").text
    assert "A commitment is 64" in client.fill(commitment="12").press("Check it").text_at(".error")


def test_undo_says_what_has_gone_out_and_takes_back_only_what_it_showed(client, game):
    game.file(phase="day")
    game("record", "death", "Eve", "--send", "--yes")
    game("record", "modifier", "Ann", "--add", "loved")
    assert "Eve is dead" in client.open("steps").text and "loved" not in client.html.lower()
    client.press("to undo it")
    game("record", "alias", "Bobby", "Bob")
    before = game.modtool.read("game.toml")
    assert 'Recorded since: "Bobby" means Bob' in client.press("Take it back").text
    assert game.modtool.read("game.toml") == before

    client.press("Take it back").press("to undo it").press("Take it back")
    assert "loved" not in client.html.lower()
    assert "Already gone out" in client.press("to undo it").text and "A death" in client.text
    assert "Tell the players" in client.press("Take it back").text and len(game.state.living) == 5
    assert "Taken back after it went out" in client.open("outbox").text


def test_lost_steps_are_put_back_and_a_broken_file_says_what_to_do(client, game):
    game.file(phase="day")
    old = game.modtool.read("game.toml")
    game("record", "death", "Eve")
    game.modtool.write("game.toml", old)
    assert "Eve is dead" in client.open("steps").press("See which").text
    assert "has no mistakes" in client.press("Put them back").text and len(game.state.living) == 4

    sound = game.modtool.read("game.toml")
    game.modtool.write("game.toml", sound.replace('"goon"', '"gooon"'))
    assert "a mistake, at line" in client.open("check").text and "goon" not in client.html
    assert "gooon" in client.reveal("Show what is wrong").text

    game.modtool.write("game.toml", sound.replace('type = "death"', "type = death"))
    assert "in a text editor" in client.open("outbox").text
    client.press("to undo it").press("Take it back")
    assert game.modtool.read("game.toml") == old
