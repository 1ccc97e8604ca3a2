import csv
import io

import pytest

from tests.activity.scenes import day, death, vote
from tests.helpers import game_text


@pytest.fixture
def two_days(modtool):
    handover = {"type": "replace", "player": "Ann", "by": "Yan", "post": 8}
    events = [day(1, 1), death("Eve", 7), day(2, 7), handover, {"type": "reset", "post": 10}]
    modtool.game(events=events)
    first = [vote("Ann", "Bob"), "Ann: <b>Unvote</b>", *(vote(name, "Eve") for name in ("Ann", "Bob", "Cat"))]
    modtool.thread(*first, "Mod: Day 2.", "Mod: Yan is in.", vote("Yan", "Bob"), "Mod: Reset.")


def test_by_day(modtool, two_days):
    assert modtool("history", "--format", "text").stdout.splitlines() == [
        "Votes of Day 1",
        "- post 2: Ann votes Bob (1)",
        "- post 3: Ann unvotes Bob",
        "- post 4: Ann votes Eve (1)",
        "- post 5: Bob votes Eve (2)",
        "- post 6: Cat votes Eve (3) (HAMMER)",
        "",
        "Votes of Day 2",
        "- post 9: Yan votes Bob (1)",
        "- post 10: the vote of Yan on Bob is cleared",
    ]
    assert "Day 2" not in modtool("history", "--day", 1).stdout


def test_by_player_follows_the_seat(modtool, two_days):
    assert modtool("history", "--by", "player", "--player", "ann").stdout.splitlines() == [
        "[b]Yan[/b]",
        "- Day 1: Bob in post 2, unvote in post 3, Eve in post 4",
        "- Day 2: Bob in post 9, cleared in post 10",
    ]


def test_names_stay_text(modtool):
    modtool.game(["=1+1", 'a,"b', "[b]old"])
    modtool.thread(vote("=1+1", 'a,"b'), vote("[b]old", 'a,"b'))
    rows = list(csv.DictReader(io.StringIO(modtool("history", "--format", "csv").stdout)))
    assert [(r["voter"], r["target"], r["votes"], r["hammer"]) for r in rows] == [
        ("'=1+1", 'a,"b', "1", ""),
        ("[b]old", 'a,"b', "2", "yes"),
    ]
    assert "[b]old" not in modtool("history").stdout


def test_a_hammer_in_doubt_is_not_announced(modtool):
    modtool.game()
    modtool.thread(vote("Ann", "Eve"), vote("Ann", "Zzyzx"), vote("Bob", "Eve"), vote("Cat", "Eve"))
    result = modtool("history")
    assert "HAMMER" not in result.stdout and "not settled" in result.stderr


def test_private_votes_wait_for_the_end(modtool):
    modtool.write("game.toml", game_text(rules={"voting": "private", "public_votes": False, "nights": False}))
    modtool.write("ballots.txt", "Ann: vote Eve\nBob: vote Eve\nCat: vote Eve\n")
    modtool("end-day", "ballots.txt", "--now", "--commit")
    assert "--secrets" in modtool("history", status=1).stderr
    modtool("report")
    assert "Eve (3)" not in modtool.read("report.html")
    assert "- Bob votes Eve (2)" in modtool("history", "--secrets").stdout
    modtool("end-game", "--winner", "nobody", "--commit")
    modtool("report")
    assert "<b>Eve (3)</b>: Ann, Bob, Cat" in modtool.read("report.html")
