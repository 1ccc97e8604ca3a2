from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.venues import Reading, ThreadReader
from modtool.venues.forum.reading.page import PageClock, PagePost
from modtool.venues.forum.reading.timing import read_times
from tests.venues.forum.board import read_thread

NOW = datetime(2026, 12, 20, 1, 30, tzinfo=UTC)  # a Sunday


def read(*texts, reading=Reading(), **clock):
    clock = PageClock(**{"now": NOW.timestamp(), "exact": True, "zone": "UTC"} | clock)
    times, advice = read_times([PagePost(1, "1", "Ann", "", text, clock=clock) for text in texts], reading)
    time, slack = times[0]
    return time and f"{time:%Y-%m-%d %H:%M}", slack, advice or ""


@pytest.mark.parametrize(
    ("text", "language", "time"),
    [
        ("Today at 12:05:09 AM", None, "2026-12-20 00:05"),
        ("Yesterday, 12:05 pm", None, "2026-12-19 12:05"),
        ("Thursday at 9:00 PM", "en-US", "2026-12-17 21:00"),
        ("10:13 PM - Aug 08, 2026", None, "2026-08-08 22:13"),
        ("3rd December 2026, 15:00", None, "2026-12-03 15:00"),
        ("December 28, 9:00 am", None, "2025-12-28 09:00"),
        ("03.04.2026, 14:17", None, "2026-04-03 14:17"),
        ("Gestern um 23:10", "de", "2026-12-19 23:10"),
        ("Mo 5. Okt 2026, 08:00", None, "2026-10-05 08:00"),
        ("Di Dez 15, 2026 8:00 pm", "de", "2026-12-15 20:00"),
        ("Aujourd'hui à 01:02", "fr", "2026-12-20 01:02"),
        ("mar. 15 déc. 2026 10:00", "fr", "2026-12-15 10:00"),
        ("Mar Dic 15, 2026 10:00 am", "es", "2026-12-15 10:00"),
        ("Вчера, 18:40", "ru", "2026-12-19 18:40"),
    ],
)
def test_written_times(text, language, time):
    assert read(text, language=language) == (time, timedelta(0), "")


@given(
    st.datetimes(datetime(2001, 1, 1), datetime(2026, 12, 1)),  # noqa: DTZ001
    st.sampled_from(
        ["%a %b %d, %Y %I:%M %p", "%d %B %Y, %H:%M:%S", "%Y-%m-%d, %H:%M", "%m-%d-%Y, %I:%M %p", "%d/%m/%y %H:%M"]
    ),
)
def test_the_true_time_is_always_within_the_slack(moment, layout):
    time, slack, _ = read(moment.strftime(layout))
    assert abs(datetime.fromisoformat(time) - moment) < slack + timedelta(minutes=1)


@pytest.mark.parametrize(
    ("text", "time", "minutes"),
    [
        ("12 minutes ago", "01:18", 1),
        ("an hour ago", "00:30", 60),
        ("vor 5 Minuten", "01:25", 1),
        ("just now", "01:30", 1),
    ],
)
def test_a_while_ago_is_as_rough_as_its_unit(text, time, minutes):
    assert read(text, zone=None)[:2] == (f"2026-12-20 {time}", timedelta(minutes=minutes))


def test_today_is_the_boards_day():
    assert read("Today at 08:00 PM", zone="UTC-05:00")[0] == "2026-12-20 01:00"
    assert read("Today at 08:00 PM", zone=None, shown="12-19-2026, 08:31 PM") == ("2026-12-20 01:00", timedelta(0), "")


def test_today_on_a_saved_page_needs_the_pages_own_clock():
    assert read("Today at 08:00", exact=False)[1] == timedelta(days=1)
    assert read("Today at 08:00", exact=False, shown="3 May 2026, 09:00")[:2] == ("2026-05-03 08:00", timedelta(0))


def test_the_order_of_day_and_month_comes_from_the_thread_or_the_setting():
    time, slack, advice = read("03-04-2026, 10:00")
    assert (time, slack) == ("2026-03-04 10:00", timedelta(days=30)) and "`date_order`" in str(advice)
    settled = ("2026-04-03 10:00", timedelta(0), "")
    assert read("03-04-2026, 10:00", "13-04-2026, 10:00") == settled
    assert read("03-04-2026, 10:00", shown="20-12-2026, 01:30") == settled
    assert read("03-04-2026, 10:00", reading=Reading(date_order="dmy")) == settled


def test_an_offset_from_before_the_clocks_changed_is_in_doubt_until_the_zone_is_set():
    assert read("1 July 2026, 12:00", zone="UTC+01:00")[1] == timedelta(hours=1)
    named = Reading(timezone="Europe/Berlin")
    assert read("1 July 2026, 12:00", zone="UTC+01:00", reading=named) == ("2026-07-01 10:00", timedelta(0), "")


def test_the_pages_zone_wins_over_a_setting_that_differs():
    assert read("19 Dec 2026, 12:00", zone="UTC-05:00", reading=Reading(timezone="Asia/Tokyo"))[0] == "2026-12-19 17:00"


@pytest.mark.parametrize("text", ["whenever", "31 February 2026, 10:00", "1 May 2026, 25:61", "9" * 500])
def test_an_unreadable_time_is_none_with_advice(text):
    time, _, advice = read(text)
    assert time is None and "`language`" in str(advice)


@pytest.mark.parametrize(
    ("layout", "language", "morning", "afternoon"),
    [
        ("Kasım 07, 2026, {clock}:09 {half}", "tr", "ÖÖ", "ÖS"),
        ("Marraskuu 07, 2026, {clock} {half}", "fi", "ap", "ip"),
        ("2026. november 07. - {clock} {half}", "hu", "de.", "du."),
        ("2026.11.07. {half} {clock}", "hu", "de.", "du."),
        ("7 de noviembre de 2026 a las {clock} {half}", "es", "a. m.", "p. m."),
        ("November 07, 2026, {clock} {half}", "de", "Vormittag", "Nachmittag"),
        ("7 november 2026 kl. {clock} {half}", "sv", "fm", "em"),
        ("2026年11月7日 {half}{clock}", "ja", "午前", "午後"),
        ("07.11.2026 - klo:{clock} {half}", None, "ap.", "ip."),
    ],
)
def test_morning_and_afternoon_in_other_languages(layout, language, morning, afternoon):
    for clock, half, time in [("04:25", morning, "04:25"), ("04:25", afternoon, "16:25"), ("12:25", morning, "00:25")]:
        assert read(layout.format(clock=clock, half=half), language=language) == (
            f"2026-11-07 {time}",
            timedelta(0),
            "",
        )


@pytest.mark.parametrize("word", ["zzyx", "pasdite", "EST", "GMT+9"])
@pytest.mark.parametrize("layout", ["07.11.2026 4:25 {}", "07.11.2026 {} 4:25", "Today 4:25 {}", "7 Nov 2026 4:25 {}"])
def test_a_word_beside_the_clock_is_never_dropped_silently(layout, word):
    time, slack, advice = read(layout.format(word), language="sq")
    assert advice and (time is None or slack >= timedelta(hours=12))


@pytest.mark.parametrize("text", ["07.11.2026 um 04:25 Uhr", "07.11.2026, Samstag, 04:25", "04:25 UTC, 07.11.2026"])
def test_a_harmless_word_beside_the_clock_raises_no_doubt(text):
    assert read(text, language="de") == ("2026-11-07 04:25", timedelta(0), "")


def test_the_advice_does_not_ask_for_a_language_that_is_set():
    assert "set `language`" not in str(read("whenever", reading=Reading(language="sv"))[2])


def test_setting_the_zone_takes_effect_on_stored_posts(serve):
    board = serve("smf-2.0", 3)
    unknown = read_thread(board.url)
    assert unknown.posts[0].time_slack == timedelta(hours=14) and "`timezone`" in str(unknown.time_advice)
    known = read_thread(board.url, Reading(offline=True, timezone="UTC-5"))
    assert (known.posts[0].time, known.time_advice) == (board.posts[0].time, None)


def test_one_job_can_read_a_thread_in_two_zones(serve):
    board, reader = serve("smf-2.0", 3), ThreadReader()
    times = [reader.read(board.url, Reading(timezone=zone)).posts[0].time for zone in ("UTC-5", "UTC-6", "UTC-5")]
    assert [time - board.posts[0].time for time in times] == [timedelta(hours=hours) for hours in (0, 1, 0)]
