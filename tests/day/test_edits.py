"""Votes that change on the forum after they were first counted."""

import re

import pytest

from tests.venues.forum.board import Board


@pytest.fixture
def board(modtool):
    """Ann's vote is on the first page, which a plain recount does not ask for."""
    board = Board("phpbb", 0)
    board.add(html="Go", author="Mod")
    board.add(html="<b>Vote: Bob</b>", author="Ann")
    board.add(12, html="Hm", author="Eve")
    board.add(html="<b>Vote: Bob</b>", author="Cat")
    modtool.game(thread=board.url)
    modtool("votecount")
    yield board
    board.close()


def tally(report):
    return {wagon["target"]: wagon["voters"] for wagon in report["tally"]}


@pytest.mark.parametrize(
    ("setting", "wagons"),
    [("latest", {"Dan": ["Ann"], "Bob": ["Cat"]}), ("first", {"Bob": ["Ann", "Cat"]}), ("void", {"Bob": ["Cat"]})],
)
def test_an_edit_is_reported_and_the_setting_says_what_counts(modtool, board, setting, wagons):
    board.posts[1].html = "<b>Vote: Dan</b>"
    modtool.game(thread=board.url, rules={"edited_votes": setting})
    assert "before: Vote: Bob\n  after:  Vote: Dan" in modtool("votecount", "--refresh").stderr
    assert tally(modtool.json("votecount")) == wagons


@pytest.mark.parametrize(("setting", "voters"), [("latest", ["Cat"]), ("first", ["Ann", "Cat"]), ("void", ["Cat"])])
def test_a_deleted_vote(modtool, board, setting, voters):
    del board.posts[1]
    modtool.game(thread=board.url, rules={"edited_votes": setting})
    report = modtool.json("votecount")
    assert tally(report) == {"Bob": voters}
    assert report["edits"] == [{"post": 2, "author": "Ann", "before": ["Vote: Bob"], "after": None}]


def test_an_edit_that_leaves_the_vote_alone_is_not_reported(modtool, board):
    board.posts[1].html += " A typo, mended."
    assert modtool.json("votecount", "--refresh")["edits"] == []


@pytest.mark.parametrize(("command", "status"), [(["votecount"], 0), (["end-day", "--now"], 1)])
def test_the_day_is_read_again_before_a_hammer_is_announced(modtool, board, command, status):
    board.posts[1].html = "No vote after all."
    board.add(html="<b>Vote: Bob</b>", author="Dan")
    result = modtool(*command, status=status)
    assert "Bob is lynched" not in result.stdout
    assert "a vote changed" in result.stderr


def test_offline_counts_what_is_stored_and_says_how_old_it_is(modtool, board):
    board.requests.clear()
    result = modtool("votecount", "--offline")
    assert ("Bob (2)" in result.stdout, " old" in result.stderr, board.requests) == (True, True, [])


@pytest.fixture
def near_miss(modtool):
    """Bob never has three votes at once: Ann's is on Cat, and Eve's moves on before Fay's comes."""
    board = Board("phpbb", 0)
    board.add(html="Go", author="Mod")
    for author, line in [("Ann", "Vote: Cat"), ("Dan", "Vote: Bob"), ("Eve", "Vote: Bob"), ("Eve", "Unvote")]:
        board.add(html=f"<b>{line}</b>", author=author)
    board.add(html="<b>Vote: Bob</b>", author="Cat")
    modtool.game(thread=board.url)
    yield board
    board.close()


def change_a_vote(posts):
    posts[1].html = "<b>Vote: Bob</b>"


def blank_an_unvote(posts):
    posts[4].html = "Never mind."


def delete_an_unvote(posts):
    del posts[4]


@pytest.mark.parametrize("change", [change_a_vote, blank_an_unvote, delete_an_unvote])
@pytest.mark.parametrize("answer", ["ignore", "first"])
def test_a_hammer_made_by_changing_an_old_post_waits_for_a_ruling(modtool, near_miss, change, answer):
    assert modtool.json("votecount")["outcome"] is None
    change(near_miss.posts)
    counted = modtool("votecount", "--refresh")
    assert "provisional" in counted.stdout and "HAMMER" not in counted.stdout
    modtool("end-day", "--commit", status=1)

    offered = re.findall(r"modtool (record ruling .*)", counted.stderr)
    modtool(*offered[0 if answer == "first" else -1].split())
    assert modtool.json("votecount")["settled"]


def test_an_edit_that_the_hammer_does_not_rest_on_holds_nothing_up(modtool, near_miss):
    modtool("votecount")
    near_miss.posts[1].html = "<b>Vote: Dan</b>"
    near_miss.add(html="<b>Vote: Bob</b>", author="Eve")
    assert "Bob is lynched" in modtool("votecount", "--refresh").stdout


def test_an_edit_known_only_by_its_mark_holds_a_hammer_that_nobody_noticed(modtool, near_miss):
    change_a_vote(near_miss.posts)
    near_miss.posts[1].edited = True
    counted = modtool("votecount")
    assert "provisional" in counted.stdout and "edited before it was first read" in counted.stderr


def test_a_day_that_an_edit_has_ended_waits_for_a_ruling(modtool, board):
    modtool.game(thread=board.url, rules={"end_day_votes": "third"})
    board.add(html="<b>End Day</b>", author="Dan")
    assert modtool.json("votecount")["outcome"] is None
    board.posts[2].html = "<b>End Day</b>"
    report = modtool.json("votecount", "--refresh")
    assert report["outcome"]["early"]
    assert not report["settled"]
