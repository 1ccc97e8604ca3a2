from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.errors import ModtoolError
from modtool.times import parse_duration, parse_moment, show_duration, show_time, zone_named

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
