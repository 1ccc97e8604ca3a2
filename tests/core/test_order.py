"""The one comparison of times says only what is true, and says it whenever it can."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from modtool.order import When, order
from modtool.submissions.submission import Origin, Submission
from modtool.submissions.time_questions import in_likely_order

NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)


@st.composite
def happenings(draw):
    """In their true order, each known only by an interval around its moment, and perhaps a place in a stream."""
    seconds = sorted(draw(st.sets(st.integers(0, 300), min_size=2, max_size=7)))
    whens = []
    for place, second in enumerate(seconds):
        before, after = draw(st.integers(0, 90)), draw(st.integers(0, 90))
        when = When.at(NOON + timedelta(seconds=second - before), timedelta(seconds=before + after))
        stream = draw(st.sampled_from([None, "inbox", "file"]))
        whens.append(when.placed(stream, place) if stream else when)
    return whens


@given(happenings())
def test_it_never_gives_the_wrong_order_and_a_stream_always_tells(whens):
    for place, earlier in enumerate(whens):
        for later in whens[place + 1 :]:
            answers = (order(earlier, later), order(later, earlier))
            can_tell = earlier.latest < later.earliest or (earlier.stream and earlier.stream == later.stream)
            assert answers == (("before", "after") if can_tell else ("unknown", "unknown"))


@given(happenings(), st.randoms())
def test_the_likely_order_goes_against_nothing_that_is_known(whens, random):
    sent = [
        Submission(id=str(n), sender="Ann", time=when.earliest, text="", origin=Origin(n, ""), when=when)
        for n, when in enumerate(whens)
    ]
    ranked = in_likely_order(random.sample(sent, len(sent)))
    assert all(order(one.when, later.when) != "after" for n, one in enumerate(ranked) for later in ranked[n + 1 :])


def test_the_deadlines_very_moment_is_in_time_and_its_minute_is_not_known():
    assert [order(when, NOON) for when in (When.at(NOON), When.shown(NOON), When())] == ["before", "unknown", "unknown"]


def test_the_hour_that_autumn_repeats_has_no_order():
    first, second = (When.shown(datetime(2026, 10, 25, 2, m, tzinfo=ZoneInfo("Europe/Berlin"))) for m in (10, 40))
    assert order(first, second) == "unknown"
