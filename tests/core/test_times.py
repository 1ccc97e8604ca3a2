import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.errors import ModtoolError
from modtool.times import parse_duration, parse_moment, show_duration, show_time, zone_named
from tests.host.test_host import look, start, tell

NOW = datetime(2026, 1, 2, 10, 30, tzinfo=UTC)  # a Friday


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026-01-05 20:00", "2026-01-05 20:00"),
        ("2026-01-05T20:00:00+02:00", "2026-01-05 18:00"),
        ("2026-01-05 8pm", "2026-01-05 20:00"),
        ("2026-01-05 20:00 UTC", "2026-01-05 20:00"),
        ("Jan 5 8pm EST", "2026-01-06 01:00"),
        ("July 1, 2026 8pm ET", "2026-07-02 00:00"),
        ("5th of January at 8:30 p.m.", "2026-01-05 20:30"),
        ("Mon Jan 5, 2026 15:00 PM", "2026-01-05 15:00"),
        ("monday 12 PM", "2026-01-05 12:00"),
        ("monday 12am", "2026-01-05 00:00"),
        ("Monday midnight", "2026-01-06 00:00"),
        ("Friday 9:00", "2026-01-09 09:00"),
        ("Friday 20:00 UTC+3", "2026-01-02 17:00"),
        ("tomorrow noon Europe/Berlin", "2026-01-03 11:00"),
        ("20h00", "2026-01-02 20:00"),
        ("25/01/2026 20:00", "2026-01-25 20:00"),
        ("1/25 20:00", "2026-01-25 20:00"),
        ("25.01.2026 20:00 -05:00", "2026-01-26 01:00"),
        ("July 9 8pm ET", "2026-07-10 00:00"),
        ("Thursday July 9 20:00", "2026-07-09 20:00"),
        ("Nov 15 20:00", "2026-11-15 20:00"),
        ("Dec 28 20:00", "2025-12-28 20:00"),
        ("Feb 29 20:00", "2028-02-29 20:00"),
        ("the 6th at 8pm", "2026-01-06 20:00"),
        ("Tuesday 6th 20:00", "2026-01-06 20:00"),
        ("2nd 20:00", "2026-01-02 20:00"),
        ("the 1st 20:00", "2026-02-01 20:00"),
        ("in 4 days", "2026-01-06 10:30"),
        ("96h", "2026-01-06 10:30"),
        ("1 day and 2 hours", "2026-01-03 12:30"),
    ],
)
def test_deadlines_as_people_type_them(typed, meant):
    assert f"{parse_moment(typed, UTC, NOW).astimezone(UTC):%Y-%m-%d %H:%M}" == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Friday", "no time of day"),
        ("2026-01-05", "no time of day"),
        ("01/02/2026 20:00", "month"),
        ("Tuesday Jan 5 20:00", "day of the week"),
        ("Wednesday July 9 20:00", "day of the week"),  # as it was last year
        ("Friday the 6th 20:00", "day of the week"),
        ("the 32nd 20:00", "not clear"),
        ("15:00 AM", "no time of day"),
        ("Feb 30 20:00", "day"),
        ("2026-03-29 02:30 Europe/Berlin", "no such time"),
        ("next Friday 20:00", "not clear"),
        ("Jan 5 20:00 IST", "not clear"),
    ],
)
def test_an_unclear_time_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ModtoolError, match=cause):
        parse_moment(typed, UTC, NOW)


def test_a_day_of_the_month_is_in_the_next_month_that_has_it():
    assert parse_moment("the 30th at noon", UTC, NOW.replace(day=31)).date().isoformat() == "2026-03-30"
    assert parse_moment("the 2nd at 9am", UTC, NOW).date().isoformat() == "2026-02-02"


def test_the_games_zone_and_date_order_apply():
    moment = parse_moment("01/02/2026 20:00", zone_named("europe/berlin"), NOW, "dmy")
    assert show_time(moment, moment.tzinfo) == "Sun 1 Feb 2026, 20:00 CET (UTC+01:00)"


@given(
    st.lists(
        st.sampled_from(["jan", "5", "31", "0", "99999", "8pm", "24:00", "fri", "/", "-", "utc+", "a/b", "é", "²"]),
        max_size=6,
    )
)
def test_any_text_gives_a_time_or_a_clear_error(words):
    try:
        assert parse_moment(" ".join(words), UTC, NOW).tzinfo
    except ModtoolError as error:
        assert "time" in str(error)


@given(st.integers(0, 10**7))
def test_a_length_of_time_is_read_back_as_it_is_written(seconds):
    assert parse_duration(show_duration(timedelta(seconds=seconds), exact=True)) == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    ("typed", "zone", "readings"),
    [
        ("July 10 2026 8pm EST", "America/New_York", ("00:00", "01:00")),
        ("July 10 2026 8pm EST", None, ("00:00", "01:00")),
        ("July 10 2026 8pm EST", "EST", ("00:00", "01:00")),
        ("July 10 2026 8pm", "EST", ("00:00", "01:00")),
        ("2026-07-10 20:00 pst", "Europe/Berlin", ("03:00", "04:00")),
        ("2026-07-10 20:00 CET", None, ("18:00", "19:00")),
        ("2026-07-10 20:00 GMT", "Europe/London", ("19:00", "20:00")),
        ("Friday 8pm EDT", None, ("01:00", "00:00")),
        ("Friday 8pm BST", None, ("20:00", "19:00")),
        ("Saturday 8pm AEST", None, ("09:00", "10:00")),
        ("Friday 8pm CST", "Asia/Shanghai", ("12:00", "02:00")),
    ],
)
def test_the_other_seasons_abbreviation_is_refused_with_both_readings(typed, zone, readings):
    with pytest.raises(ModtoolError) as refused:
        parse_moment(typed, zone_named(zone), NOW)
    offered = [parse_moment(one, zone_named(zone), NOW) for one in re.findall('write "(.*?)"', str(refused.value))]
    assert tuple(f"{one.astimezone(UTC):%H:%M}" for one in offered) == readings


@pytest.mark.parametrize(
    ("typed", "zone", "meant"),
    [
        ("2026-07-10 20:00 EDT", "America/New_York", "00:00"),
        ("2026-07-10 20:00 MST", "America/Phoenix", "03:00"),
        ("2026-01-10 20:00 AEST", "Australia/Brisbane", "10:00"),
        ("2026-07-10 20:00 GMT", None, "20:00"),
        ("2026-07-10 20:00 UTC", "Europe/London", "20:00"),
        ("2026-07-10 20:00 GMT+1", "Europe/London", "19:00"),
        ("2026-11-01 01:30 EST", "America/New_York", "06:30"),
    ],
)
def test_an_abbreviation_with_one_meaning_is_taken(typed, zone, meant):
    assert f"{parse_moment(typed, zone_named(zone), NOW).astimezone(UTC):%H:%M}" == meant


@pytest.mark.parametrize("job", ["record deadline", "record night --deadline", "record away Ann"])
def test_each_command_asks_which_is_meant(modtool, job):
    modtool.thread()
    before = modtool.game().read_bytes()
    assert "20:00 UTC-04:00" in modtool(*job.split(), "2090-07-10 8pm EST", status=1).stderr
    assert (modtool.folder / "game.toml").read_bytes() == before


def test_the_host_asks_which_is_meant_and_takes_what_it_offers(game):
    start(game)
    look(game)
    tell(game, "deadline 2090-07-10 8pm EST")
    look(game)
    tell(game, "deadline " + re.findall('write "(.*?)"', game.received("Boss")[-1])[0])
    look(game)
    assert game.state.deadline == datetime(2090, 7, 11, tzinfo=UTC)


@given(st.dates(NOW.date(), NOW.date() + timedelta(days=1500)), st.integers(-31, 330), st.booleans())
def test_a_date_with_no_year_is_at_most_a_month_on_the_wrong_side_of_today(today, days, past):
    now = datetime(today.year, today.month, today.day, 12, tzinfo=UTC)
    meant = now + timedelta(days=-days if past else days)
    assert parse_moment(f"{meant:%d %B %H:%M}", UTC, now, past=past) == meant
