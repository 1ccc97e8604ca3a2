"""A day settles only on a thread shown to be whole and fresh."""

import shlex
from datetime import UTC, datetime, timedelta

import pytest

from tests.helpers import DAY_ONE, FIVE, START, game_text, make_thread
from tests.venues.forum.board import NOW, Reply
from tests.venues.forum.conftest import serve  # noqa: F401

PLURALITY = {"at_deadline": "plurality"}
HAMMER = [f"{name}: <b>Vote: Eve</b>" for name in FIVE[:3]]


def with_deadline(modtool, deadline, **heading):
    modtool.game(events=[{**DAY_ONE, "deadline": deadline}], rules=PLURALITY, **heading)


def without(modtool, lines, *numbers):
    modtool.posts([post for post in make_thread(*lines).posts if post.number not in numbers])


def overrule(modtool, *thread):
    """Runs the command that the refusal offers."""
    refusal = modtool("end-day", *thread, "--commit", status=1).stderr
    (line,) = [line for line in refusal.splitlines() if "modtool record whole" in line]
    modtool(*shlex.split(line.rpartition("modtool ")[2]))


def is_settled(modtool, *words):
    return modtool.json("votecount", *words)["settled"]


class TestSavedThreads:
    def test_one_that_stops_before_the_deadline_waits_for_the_moderator(self, modtool):
        with_deadline(modtool, START + timedelta(days=1), thread="elsewhere.jsonl")
        modtool.thread(*HAMMER[:2])
        overrule(modtool, "thread.jsonl")
        modtool("end-day", "thread.jsonl", "--commit")
        assert not modtool.state["Eve"].alive

    def test_a_post_after_the_deadline_shows_that_it_goes_far_enough(self, modtool):
        with_deadline(modtool, START + timedelta(hours=3, minutes=30))
        modtool.thread(*HAMMER[:2], "Dan: Too late?")
        assert is_settled(modtool)

    def test_a_hammer_needs_nothing_after_it(self, modtool):
        with_deadline(modtool, START + timedelta(days=1))
        without(modtool, [*HAMMER, "Dan: Oh.", "Dan: Well."], 5)
        assert is_settled(modtool)

    @pytest.mark.parametrize("missing", [(1,), (1, 2), (2,), (3,)])
    def test_a_gap_before_the_hammer_waits_for_the_moderator(self, modtool, missing):
        modtool.game()
        without(modtool, ["Dan: Hm.", "Dan: Hm.", *HAMMER], *missing)
        overrule(modtool)
        assert is_settled(modtool)

    def test_a_gap_may_hide_a_hammer(self, modtool):
        modtool.game()
        without(modtool, [*HAMMER, "Dan: Hm."], 4)
        assert not is_settled(modtool)
        assert is_settled(modtool, "--until", 3)

    def test_a_gap_in_an_earlier_day_does_not_matter(self, modtool):
        modtool.game(events=[DAY_ONE, {"type": "day", "number": 2, "post": 3}])
        without(modtool, ["Dan: Hm.", "Mod: Go on.", *HAMMER], 2)
        assert is_settled(modtool)

    def test_the_moderators_word_covers_only_what_they_saw(self, modtool):
        lines = ["Dan: Hm.", *HAMMER[:2], "Dan: Hm.", "Dan: Hm."]
        with_deadline(modtool, START + timedelta(days=1))
        without(modtool, lines, 2)
        overrule(modtool)
        for missing, settled in (((2,), True), ((2, 5), False), ((2, 6), False)):
            without(modtool, lines, *missing)
            assert is_settled(modtool) is settled

    def test_a_word_given_before_the_deadline_does_not_cover_it(self, modtool):
        early = {"type": "whole", "post": 3, "time": START + timedelta(hours=4)}
        modtool.game(events=[{**DAY_ONE, "deadline": START + timedelta(days=1)}, early], rules=PLURALITY)
        modtool.thread(*HAMMER[:2])
        assert not is_settled(modtool)


@pytest.fixture
def board(serve):  # noqa: F811
    board = serve(posts=0)
    for line in ["Mod: Go.", HAMMER[0], *["Dan: Hm."] * 5, HAMMER[1]]:
        author, html = line.split(": ", 1)
        board.add(html=html, author=author)
    return board


class TestForums:
    @pytest.mark.parametrize(
        ("age", "since_deadline", "settled"), [(0, 5, True), (30, 600, True), (30, 5, False), (7200, 600, False)]
    )
    def test_a_cached_page_must_be_young_and_newer_than_the_deadline(
        self, modtool, board, age, since_deadline, settled
    ):
        with_deadline(modtool, NOW - timedelta(seconds=since_deadline), thread=board.url)
        board.meddle = lambda page: page == 1 and Reply(board.html(1), headers={"Age": age})
        assert is_settled(modtool) is settled
        modtool("end-day", "--commit", status=0 if settled else 1)

    @pytest.mark.parametrize("read_before_it", [True, False])
    def test_stored_posts_do_not_decide_a_deadline(self, modtool, board, read_before_it, monkeypatch):
        with_deadline(modtool, NOW + timedelta(minutes=1 if read_before_it else -1), thread=board.url)
        modtool("votecount")
        monkeypatch.setattr("modtool.cli.options.now", lambda: datetime.now(UTC) + timedelta(minutes=5))
        for words in ([], ["--now"]):
            assert "without --offline" in modtool("end-day", "--offline", "--commit", *words, status=1).stderr

    def test_a_recount_says_which_posts_it_did_not_read_again(self, modtool, board):
        modtool.game(thread=board.url)
        assert "--refresh" not in modtool("votecount").stderr
        assert "Posts up to 5" in modtool("votecount").stderr
        assert "--refresh" not in modtool("votecount", "--refresh").stderr


@pytest.mark.parametrize(
    "command", ["end-day", "record ruling 2 --ignore --thread", "record death Bob --thread", "record whole --thread"]
)
def test_another_days_thread_is_refused_at_any_of_its_addresses(modtool, board, command):
    days = [{**DAY_ONE, "thread": board.url}, {"type": "day", "number": 2, "post": 1, "thread": "thread.jsonl"}]
    before = modtool.write("game.toml", game_text(events=days)).read_text()
    assert "thread of day 1" in modtool(*command.split(), board.origin + board.link(2), status=1).stderr
    assert modtool.read("game.toml") == before
