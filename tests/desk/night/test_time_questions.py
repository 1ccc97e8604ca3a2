"""Where the order of two actions or ballots is not known, each answer is a button."""

from modtool.app.night.tonight import tonight
from tests.helpers import opened
from tests.night.nights import players

CAST = players("Ida doctor, Jon, Kim, Lou goon, Ned")


def in_one_minute(verb):
    return "".join(f"From: Lou\nSent: Feb 28, 2026 18:30\n\n{verb} {name}\n\n" for name in ("Jon", "Kim"))


def test_by_night(modtool, client):
    modtool.game(CAST, [{"type": "night", "number": 1}], thread=None)
    client.open("night/paste").fill(actions=in_one_minute("kill")).press("Add to the night")
    assert "Which came last" not in client.html
    client.press("Show the actions").press('"kill Jon" came last')
    assert "Which came last" not in client.text
    assert list(tonight(opened(modtool.folder / "game.toml")).report.deaths) == ["Jon"]


def test_for_private_ballots(modtool, client):
    rules = {"voting": "private", "hammer": False, "at_deadline": "plurality"}
    modtool.game(CAST, [{"type": "day", "number": 1, "deadline": "2026-06-01T12:00:00Z"}], rules, thread=None)
    client.open("ballots").press("Show the ballots").fill(ballots=in_one_minute("vote")).press("Keep these ballots")
    assert "not settled" in client.text
    client.press('"vote Jon" came last')
    assert "not settled" not in client.text and "Your ruling." in client.text
