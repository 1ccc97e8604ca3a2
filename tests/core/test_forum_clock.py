"""The game goes by the forum's clock, whatever the computer's says."""

import tomllib
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from modtool.venues.forum.clock import ForumClock
from tests.played import HeldClock
from tests.venues.forum.stand_in_forum import Response

ERRORS = [timedelta(minutes=5), timedelta(hours=-3), timedelta(days=9), timedelta(days=-400)]


@pytest.fixture
def set_computer(game, monkeypatch):
    return lambda error: monkeypatch.setattr("modtool.cli.options.now", lambda: game.clock.now() + error)


def last_event(game):
    return tomllib.loads(game.modtool.read("game.toml"))["events"][-1]


@pytest.mark.parametrize("error", ERRORS, ids=str)
def test_an_action_counts_from_the_nights_start_by_the_forums_clock(game, set_computer, error):
    game.file(phase="day")
    set_computer(error)
    told = game("record", "night", "--deadline", "in 24 hours").stderr
    assert ("ahead of" if error > timedelta(0) else "behind") + " the forum's" in told
    assert last_event(game)["deadline"] == game.clock.now() + timedelta(hours=24)
    game.clock.advance(minutes=1)
    game.write_to_mod("Dan", "kill Eve")
    assert list(game.modtool.json("night", "--inbox")["deaths"]) == ["Eve"]


@pytest.mark.parametrize("error", ERRORS, ids=str)
def test_the_host_ends_the_night_at_the_forums_deadline(game, set_computer, error):
    game.file(phase="night")
    game("record", "deadline", "in 4 minutes")
    game.write_to_mod("Dan", "kill Eve")
    set_computer(error)
    game("host", "--auto", "--once")
    assert len(game.state.living) == 5
    game.clock.advance(minutes=6)
    game("host", "--auto", "--once")
    assert len(game.state.living) == 4


def test_a_clock_that_is_put_right_between_commands(game, set_computer):
    game.file(phase="night")
    for error in (timedelta(hours=3), timedelta(0)):
        set_computer(error)
        told = game("record", "prod", "Ann" if error else "Bob").stderr
        assert last_event(game)["time"] == game.clock.now() and ("clock" in told) == bool(error)


def test_in_an_outage_the_last_known_error_holds(game, set_computer):
    game.file(phase="night")
    set_computer(timedelta(hours=3))
    game("record", "prod", "Ann")
    game.forum.on_request = lambda request: Response("Bad gateway", 502)
    game("record", "prod", "Bob")
    assert last_event(game)["time"] == game.clock.now()


def test_a_count_makes_no_request_for_the_time(game, set_computer):
    game.file(phase="day")
    set_computer(timedelta(hours=3))
    before = len(game.forum.requests)
    game("votecount")
    assert len(game.forum.requests) == before + 1


def test_a_forum_that_has_never_answered_is_not_asked(game, monkeypatch, tmp_path):
    game.file(phase="night")
    for name in ("MODTOOL_CONFIG_DIR", "MODTOOL_CACHE_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    before = len(game.forum.requests)
    game("record", "prod", "Ann")
    assert len(game.forum.requests) == before


@pytest.mark.parametrize("jump", [timedelta(hours=3), timedelta(minutes=-5)], ids=str)
def test_a_clock_that_jumps_while_a_front_runs(game, jump):
    computer = HeldClock()
    clock = ForumClock(computer.now, lambda: game.thread)
    assert clock() == game.clock.now()
    computer.time += jump
    assert clock() == game.clock.now()


@pytest.mark.parametrize(
    ("answers", "lead"),
    [
        ([(0, {})], 0),  # a Date has no fractions, and the computer's clock is at 0.75
        ([(-300, {"Age": "300"})], 0),
        ([(0, {"Age": "300"})], 0),
        ([(-7200, {"X-Cache": "HIT"})], 0),
        ([(600, {}), (300, {"Age": "300"})], 599.25),
        ([(600, {}), (0, {})], 599.25),  # a cache that does not admit it
        ([(-600, {}), (0, {})], 0),
    ],
)
def test_what_a_date_shows(answers, lead):
    url, computer = "http://127.0.0.1:1/viewtopic.php?t=1", datetime(2027, 3, 1, 12, 0, 0, 750_000, UTC)
    clock = ForumClock(lambda: computer, lambda: url, may_ask=False)
    for ahead, headers in answers:
        date = format_datetime(computer + timedelta(seconds=ahead), usegmt=True)
        clock.hear(url, computer, 200, {"Date": date, **headers}, is_public=True)
    assert (clock() - computer).total_seconds() == lead
