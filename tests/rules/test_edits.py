"""Votes that change on the forum after they were first counted."""

import pytest

from tests.forum.board import Board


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


@pytest.mark.parametrize("command", [["votecount"], ["end-day", "--now"]])
def test_the_day_is_read_again_before_a_hammer_is_announced(modtool, board, command):
    board.posts[1].html = "No vote after all."
    board.add(html="<b>Vote: Bob</b>", author="Dan")
    result = modtool(*command)
    assert "Bob is lynched" not in result.stdout
    assert "a vote changed" in result.stderr


def test_offline_counts_what_is_stored_and_says_how_old_it_is(modtool, board):
    board.requests.clear()
    result = modtool("votecount", "--offline")
    assert ("Bob (2)" in result.stdout, " old" in result.stderr, board.requests) == (True, True, [])
