"""Where the game file and the thread disagree, no result is announced without a word."""

import json
from dataclasses import replace
from datetime import UTC, timedelta

import pytest

from tests.helpers import DAY_ONE, FIVE, START, make_thread
from tests.venues.forum.board import Board

HAMMER = [f"{name}: <b>Vote: Bob</b>" for name in ("Ann", "Cat", "Dan")]


def counted(modtool, *flags):
    result = modtool("votecount", "--format", "json", *flags)
    return json.loads(result.stdout), result.stderr


@pytest.mark.parametrize(
    ("lines", "events", "cause"),
    [
        (HAMMER, [{"type": "day", "number": 2}], "has no post"),
        (HAMMER, [{"type": "death", "player": "Ann", "post": 400}], "does not have"),
        ([*HAMMER[:2], "Mod: Nobody died.<br><b>Day Two begins!</b>", HAMMER[2]], [], "record day --post 4"),
        ([*HAMMER, "Mod: Pardoned."], [{"type": "reset", "post": 5}], "--pardon"),
    ],
)
def test_a_hammer_that_hangs_on_a_slip_is_not_settled(modtool, lines, events, cause):
    modtool.game(events=[DAY_ONE, *events])
    modtool.thread(*lines)
    report, notes = counted(modtool)
    assert (report["settled"], cause in notes) == (False, True)


def test_a_plan_for_the_next_day_is_no_slip(modtool):
    modtool.game()
    modtool.thread(*HAMMER[:2], "Mod: Day 2 begins on Monday.", HAMMER[2])
    assert counted(modtool)[0]["settled"]


def test_a_pardon_sets_the_hammer_aside(modtool):
    modtool.game()
    modtool.thread(*HAMMER, "Mod: Pardoned.")
    modtool("record", "reset", "--pardon")
    modtool.thread(*HAMMER, "Mod: Pardoned.", "Ann: <b>Vote: Eve</b>")
    report, _ = counted(modtool)
    assert (report["outcome"], report["settled"], [wagon["target"] for wagon in report["tally"]]) == (
        None,
        True,
        ["Eve"],
    )


@pytest.mark.parametrize(
    "events",
    [
        [{"type": "replace", "player": "Eve", "by": "Zed", "post": 2}, {"type": "night", "number": 1}],
        [{"type": "death", "player": "Bob"}, {"type": "night", "number": 1}],
        [{"type": "death", "player": "Bob", "post": 5}, {"type": "night", "number": 1}],
    ],
)
def test_a_night_with_no_post_does_not_cut_the_day_short(modtool, events):
    modtool.game(events=[DAY_ONE, *events])
    modtool.thread(*HAMMER, "Mod: Bob is dead.")
    assert counted(modtool)[0]["outcome"] == {"by": "hammer", "targets": ["Bob"], "post": 4}


def test_a_deletion_before_an_event_with_no_id_is_pointed_out(modtool):
    board = Board("phpbb", 0)
    for author, html in [("Mod", "Hello"), ("Eve", "Hi"), ("Mod", "Go"), *(line.split(": ", 1) for line in HAMMER)]:
        board.add(html=html, author=author)
    modtool.game(events=[{**DAY_ONE, "post": 3}], thread=board.url)
    modtool("fetch", board.url)
    assert counted(modtool)[0]["settled"]
    del board.posts[1]
    modtool("fetch", board.url)
    report, notes = counted(modtool)
    board.close()
    assert (report["settled"], "post_id" in notes) == (False, True)


def test_another_days_thread_is_refused(modtool):
    modtool.game(events=[DAY_ONE, {"type": "day", "number": 2, "post": 1, "thread": "two.jsonl"}])
    modtool.thread(*HAMMER)
    assert "--day 1" in modtool("votecount", "thread.jsonl", status=1).stderr


def test_a_death_recorded_at_the_hammer_is_the_lynch(modtool):
    modtool.game()
    modtool.thread(*HAMMER)
    assert "lynched" in modtool("record", "death", "Bob", "--post", 4).stdout
    assert counted(modtool)[0]["outcome"]["targets"] == ["Bob"]


@pytest.mark.parametrize("phase", ["day", "night"])
def test_starting_a_phase_over_an_unrecorded_lynch_warns(modtool, phase):
    modtool.game()
    modtool.thread(*HAMMER, "Mod: Over.")
    assert "Bob was voted out" in modtool("record", phase).stderr


def test_a_substitute_who_knows_another_seat_is_pointed_out(modtool):
    modtool.game()
    modtool.thread()
    modtool("record", "replace", "Bob", "Zed")
    assert "already holds" in modtool("record", "replace", "Bob", "Zed", status=1).stderr
    assert "knows its secrets" in modtool("record", "replace", "Cat", "Bob").stderr


def test_a_roles_double_vote_shows_in_nothing_public(modtool):
    modtool.thread("Cat: <b>Vote: Eve</b>", "Ann: <b>Vote: Bob</b>")
    texts = set()
    for role in ("double-voter", "cop"):
        modtool.game([{"name": "Ann", "role": role}, *FIVE[1:]])
        modtool("report")
        printed = [modtool(*command.split()).stdout for command in ("votecount", "history", "history --format csv")]
        texts.add((*printed, modtool.read("report.html").split("<svg", 1)[1].split("</svg>")[0]))
    assert len(texts) == 1


@pytest.mark.parametrize(("zone", "hours", "cause"), [(None, 1.5, "too unsure"), (UTC, 99, "after every post")])
def test_a_day_that_has_only_a_time_may_not_be_placed_right(modtool, zone, hours, cause):
    modtool.game(events=[{"type": "day", "number": 1, "time": START + timedelta(hours=hours)}])
    modtool.posts([replace(post, time=post.time.replace(tzinfo=zone)) for post in make_thread(*HAMMER).posts])
    assert cause in counted(modtool)[1]
