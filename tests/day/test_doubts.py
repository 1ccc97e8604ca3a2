import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.helpers import DAY_ONE, ROOT, make_thread

PLAYERS = ["Ann", "Bob", "Cat", "Marigold", "Marimba Jo"]
LINES = ["Cat: hello", "Ann: <b>Vote: Marimba Jo</b>", "Bob: <b>Vote: Marimba Jo</b>", "Cat: <b>Vote: Mari</b>"]


@pytest.fixture
def doubtful(modtool):
    modtool.game(PLAYERS)
    modtool.thread(*LINES)
    return modtool


def wagons(modtool):
    return {wagon["target"]: wagon["voters"] for wagon in modtool.json("votecount")["tally"]}


def test_a_doubt_that_could_hammer_unsettles_the_count(doubtful):
    report = doubtful.json("votecount")
    assert (report["settled"], report["outcome"]) == (False, None)
    assert report["doubts"][0].items() >= {"post": 5, "voter": "Cat", "typed": "Mari", "counted_as": None}.items()
    result = doubtful("votecount")
    assert "provisional" in result.stdout
    assert "NOT SETTLED" in result.stderr


def test_a_doubt_that_changes_no_outcome_does_not(doubtful):
    doubtful.thread(LINES[1], LINES[3])
    report = doubtful.json("votecount")
    assert (report["settled"], len(report["doubts"])) == (True, 1)


def test_a_hammer_that_a_doubt_could_undo_announces_no_death(doubtful):
    doubtful.thread(
        "Ann: <b>Vote: Bob</b>", "Ann: <b>Vote: Mari</b>", "Cat: <b>Vote: Bob</b>", "Marigold: <b>Vote: Bob</b>"
    )
    assert doubtful.json("votecount")["settled"] is False
    assert not re.search("HAMMER|lynched", doubtful("votecount").stdout)
    assert "not settled" in doubtful("end-day", "--commit", status=1).stderr


def test_each_command_offered_settles_the_doubt(doubtful):
    commands = re.findall(r":  modtool (record ruling .*)", doubtful("votecount").stderr)
    outcomes = []
    for command in commands:
        doubtful(*shlex.split(command))
        report = doubtful.json("votecount")
        assert (report["settled"], report["doubts"]) == (True, [])
        outcomes.append(report["outcome"] and report["outcome"]["targets"])
        doubtful("undo")
    assert sorted(outcomes, key=str) == [None, None, ["Marimba Jo"]]


def test_a_ruling_stays_with_its_post_when_an_earlier_one_is_deleted(doubtful):
    doubtful("record", "ruling", 5, "--vote", "Marigold")
    posts = [post for post in make_thread(*LINES, "Marigold: <b>Vote: Ann</b>").posts if post.number != 2]
    doubtful.posts([replace(post, number=number) for number, post in enumerate(posts, 1)])
    assert wagons(doubtful) == {"Marimba Jo": ["Ann", "Bob"], "Marigold": ["Cat"], "Ann": ["Marigold"]}


def test_a_ruling_on_a_deleted_post_passes_to_no_other(doubtful):
    doubtful("record", "ruling", 5, "--vote", "Marimba Jo")
    posts = [post for post in make_thread(*LINES, "Marigold: hello").posts if post.number != 5]
    doubtful.posts([replace(post, number=number) for number, post in enumerate(posts, 1)])
    assert wagons(doubtful) == {"Marimba Jo": ["Ann", "Bob"]}


def test_rulings_can_unvote_ignore_and_be_overruled(doubtful):
    doubtful("record", "ruling", 3, "--ignore")
    doubtful("record", "ruling", 5, "--vote", "no lynch")
    assert wagons(doubtful) == {"Marimba Jo": ["Bob"], "NO LYNCH": ["Cat"]}
    doubtful("record", "ruling", 5, "--unvote")
    assert wagons(doubtful) == {"Marimba Jo": ["Bob"]}


def test_an_alias_counts_from_its_first_use_and_follows_the_seat(doubtful):
    doubtful.game(PLAYERS, [DAY_ONE, {"type": "replace", "player": "Bob", "by": "Zed", "post": 3}])
    doubtful.thread("Ann: <b>Vote: Teapot</b>", "Mod: Zed is in")
    assert "modtool record alias Teapot PLAYER" in doubtful("votecount").stderr
    doubtful("record", "alias", "Teapot", "Zed")
    assert wagons(doubtful) == {"Zed": ["Ann"]}


def test_explain_says_why_a_vote_was_not_counted(modtool):
    modtool.game(events=[DAY_ONE, {"type": "death", "player": "Eve", "post": 1}])
    hammer = [f"{name}: <b>Vote: Bob</b>" for name in ("Bob", "Cat", "Dan")]
    modtool.thread(
        "Ann: Vote: Bob",
        "Ann: <b>Vote: Eve</b>",
        "Eve: <b>Vote: Bob</b>",
        "Stranger: <b>Vote: Bob</b>",
        *hammer,
        "Ann: <b>Vote: Cat</b>",
    )
    verdicts = [entry["verdict"] for entry in modtool.json("votecount", "--explain")["verdicts"]]
    assert verdicts == ["not-marked", "dead-target", "dead-voter", "not-a-player", *["counted"] * 3, "after-hammer"]
    text = modtool("votecount", "--explain", "ann").stdout
    assert re.findall(r"^post (\d+) by Ann", text, re.MULTILINE) == ["2", "3", "9"]
    assert "hammer in post 8" in text
    assert "post 5 by Stranger" in modtool("votecount", "--explain", "Stranger").stdout


def test_review_needs_a_terminal(doubtful):
    assert "terminal" in doubtful("votecount", "--review", status=1).stderr


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_review_takes_one_key_for_a_doubt(doubtful):
    import termios
    import time

    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "modtool", "votecount", "--review"]
    pipes = {"stdin": theirs, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, encoding="utf-8", env={**os.environ, "PYTHONPATH": str(ROOT)}) as process:
        key = next(found[1] for line in process.stderr if (found := re.search(r"\[(\d)\] Marimba Jo", line)))
        # A key sent before the terminal is in raw mode would be thrown away.
        while termios.tcgetattr(theirs)[3] & termios.ICANON and process.poll() is None:
            time.sleep(0.01)
        os.write(ours, key.encode())
        assert "Marimba Jo is lynched" in process.communicate(timeout=60)[0]
    os.close(ours)
    os.close(theirs)
    assert doubtful.json("votecount")["doubts"] == []


def test_explain_may_stand_before_the_thread(doubtful):
    assert doubtful("votecount", "--explain", "thread.jsonl").stdout == doubtful("votecount", "--explain").stdout
