import signal
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from tests.activity.scenes import ago, day, night, vote
from tests.helpers import FIVE, game_text
from tests.venues.forum.board import Reply
from tests.venues.forum.conftest import serve  # noqa: F401


@pytest.fixture
def board(serve, modtool):  # noqa: F811
    board = serve(posts=0)
    board.add(html="Go.", author="Mod")
    board.say = lambda *lines: [board.add(html=line.split(": ", 1)[1], author=line.split(": ")[0]) for line in lines]
    modtool.write("game.toml", game_text(thread=board.url))
    return board


@pytest.fixture
def watch(modtool, monkeypatch):
    """Runs one of `steps` in place of each pause, then presses Ctrl-C."""

    def run(*steps, words=()):
        left, pauses = list(steps), []

        def pause(seconds):
            pauses.append(seconds)
            if not left:
                raise KeyboardInterrupt
            left.pop(0)()

        monkeypatch.setattr("modtool.cli.watch.time", SimpleNamespace(sleep=pause))
        result = modtool("watch", *words)
        told = [line[6:].partition("  http")[0] for line in result.stdout.splitlines() if line[0] != " "]
        return SimpleNamespace(told=told, stderr=result.stderr, pauses=pauses)

    return run


def test_each_thing_is_told_once_as_it_happens(modtool, board, watch):
    board.say(vote("Ann", "Eve"))
    before = modtool.read("game.toml")
    seen = watch(
        lambda: board.say(vote("Bob", "Eve"), "Cat: <b>@Mod: may I nap?</b>"),
        lambda: None,
        lambda: board.say("Bob: <b>Unvote</b>"),
        lambda: board.say(vote("Bob", "Eve")),
        lambda: board.say(vote("Cat", "Eve")),
        lambda: board.say(vote("Dan", "Ann")),
    )
    brink = "!! L-1: one more vote on Eve ends the day"
    assert seen.told == [
        "Day 1", "#3 Bob votes Eve", brink, "!! Request in post 4 by Cat", "#5 Bob unvotes", "#6 Bob votes Eve", brink,
        "#7 Cat votes Eve", "!! HAMMER on Eve by Cat in post 7",
    ]  # fmt: skip
    assert "So far: Eve (1 vote" in seen.stderr and "Stopped" in seen.stderr
    assert modtool.read("game.toml") == before


def test_a_doubt_holds_the_hammer_back(board, watch):
    told = watch(lambda: board.say(vote("Ann", "Eve"), vote("Bob", "Eve"), vote("Cat", "Zzyzx"))).told
    assert "!! Doubt in post 4 by Cat" in told and told[-1].startswith("!! NOT SETTLED")


def test_a_vote_edited_on_an_old_page_is_no_hammer(board, watch):
    board.say(vote("Ann", "Eve"), *["Dan: hm"] * 15, vote("Bob", "Eve"))

    def swap():
        board.posts[1].html = "Never mind."
        board.say(vote("Cat", "Eve"))

    told = watch(lambda: None, swap).told
    assert "!! A vote was edited in post 2 by Ann" in told and not any("HAMMER" in line for line in told)


def test_a_standing_hammer_does_not_cost_the_whole_day_at_each_look(board, watch):
    board.say(*["Dan: hm"] * 30, *(vote(name, "Eve") for name in FIVE[:3]))
    watch(board.requests.clear)
    assert 0 < len(board.requests) <= 2


def test_it_outlasts_outages_and_a_broken_game_file(modtool, board, watch):
    def forum(reply):
        board.meddle = lambda page: reply

    text = modtool.read("game.toml")
    forum(Reply(status=503))
    seen = watch(
        lambda: forum(None),
        lambda: forum(Reply(sent=-1)),
        lambda: board.say(vote("Ann", "Bob")),
        lambda: (forum(None), modtool.write("game.toml", "format =")),
        lambda: modtool.write("game.toml", text),
    )
    assert seen.told == ["Day 1", "#2 Ann votes Bob"]
    assert seen.stderr.count("cannot be reached") == 1 and seen.pauses[1:] == [60, 120, 240, 480, 60]


def test_the_deadline_and_the_next_phase(modtool, watch):
    modtool.thread(vote("Ann", "Bob"))
    modtool.game(events=[day(1, 1, deadline=ago(-0.01))])
    seen = watch(
        lambda: modtool.game(events=[day(1, 1, deadline=ago(0.01))]),
        lambda: modtool("record", "whole"),
        lambda: modtool.game(events=[day(1, 1), night(1, 3)]),
    )
    starts = ["Day 1", "!! The deadline is in", "!! The deadline has passed", "!! NOT SETTLED"]
    starts += ["!! The vote is over: nobody", "Night 1"]
    assert [line[: len(start)] for line, start in zip(seen.told, starts, strict=True)] == starts
    assert seen.pauses[0] < 40


@pytest.mark.parametrize(
    ("rules", "words", "lines"), [({}, [], 2), ({}, ["--secrets"], 3), ({"public_votes": False}, [], 1)]
)
def test_secret_hated_and_secret_votes(modtool, watch, rules, words, lines):
    modtool.game([*FIVE[:4], {"name": "Eve", "modifiers": ["hated"]}], rules=rules)
    modtool.thread()
    assert len(watch(lambda: modtool.thread(vote("Ann", "Eve")), words=words).told) == lines


def test_a_mistake_at_the_start_is_an_error(modtool):
    assert "no game.toml" in modtool("watch", status=1).stderr
    modtool.write("game.toml", game_text())
    assert "names none" in modtool("watch", status=1).stderr


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        (Reply(status=404), "was not found"),
        (Reply(status=403), "login wall"),
        (Reply(status=400), "HTTP 400"),
        (Reply(text="<html><body>Recipes</body></html>"), "not a thread"),
    ],
)
def test_a_wrong_address_stops_it_at_the_start_but_not_later(modtool, board, watch, reply, says):
    def forum(reply):
        board.meddle = lambda page: reply

    seen = watch(lambda: forum(reply), lambda: (forum(None), board.say(vote("Ann", "Bob"))))
    assert seen.told == ["Day 1", "#2 Ann votes Bob"] and "This is no outage" in seen.stderr
    forum(reply)
    assert says in modtool("watch", status=1).stderr


def test_nobody_at_the_address_is_an_outage_only_if_the_thread_was_once_read(modtool, board, watch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        mistyped = f"http://127.0.0.1:{unused.getsockname()[1]}/viewtopic.php?t=7"
        assert "may be mistyped" in modtool("watch", mistyped, status=1).stderr
    modtool("votecount")
    board.close()
    assert "Trying again" in watch().stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
def test_ctrl_c_stops_the_real_program_cleanly(board):
    # A shell's background job ignores SIGINT, and its children would inherit that.
    start = "import signal; signal.signal(2, signal.default_int_handler); from modtool.cli import main; main()"
    command = [sys.executable, "-c", start, "watch", "--every", "0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "Day 1" in process.stdout.readline()
            board.say(vote("Ann", "Bob"))
            assert "Ann votes Bob" in process.stdout.readline()
            time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 0 and "Traceback" not in process.stderr.read()
        finally:
            process.kill()
