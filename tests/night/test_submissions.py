"""Submissions are alike however they came, and a file whose times are not certain settles nothing."""

from datetime import UTC, datetime, timedelta

import pytest

from modtool.day.private_ballots import count_ballots
from modtool.errors import ModtoolError
from modtool.night.report import resolve_night
from modtool.submissions.lines import read_submissions
from modtool.submissions.submission import Origin, Submission, identified, oldest_first
from tests.helpers import FIVE, START, make_game
from tests.night.nights import night_game, players

CAST = "Ann doctor, Bob, Cat, Dan goon, Eve"
GAME = night_game(CAST, deadline=START)


def read(text, game=GAME):
    return read_submissions(text, "actions.csv", game, START)


def sheet(*times):
    return "Time,Player,Action\n" + "".join(f"{time},Dan,kill Bob\n" for time in times)


def inbox(game, *messages):
    """Each message is a sender, the minutes after START, and a text."""
    submissions = [
        Submission(id=f"pm{n}", sender=who, time=START + timedelta(minutes=at), text=text, origin=Origin(n, text, "PM"))
        for n, (who, at, text) in enumerate(messages, 1)
    ]
    return oldest_first(identified(submission, game) for submission in submissions)


def test_an_id_outlasts_added_lines_and_tells_repeats_apart():
    text = "Ann: protect Bob\nAnn: protect Cat\nAnn: protect Bob"
    ids = [submission.id for submission in read(text)]
    assert len(set(ids)) == 3
    assert [submission.id for submission in read(f"Night 1\n\nDan: kill Eve\n{text}")][1:] == ids


def test_a_night_reads_submissions_that_come_from_no_file():
    sent = inbox(GAME, ("Dan", -5, "kill Bob"), ("Dan", -9, "kill Cat"), ("Ann", 1, "protect Bob"))
    report = resolve_night(GAME, sent)
    assert list(report.deaths) == ["Bob"]
    assert [verdict.status for verdict in report.verdicts] == ["counted", "replaced", "refused"]
    assert str(report.verdicts[1].reason) == "Dan's kill on Cat is replaced by PM 1"


def test_a_day_counts_ballots_that_come_from_no_file():
    game = make_game(FIVE, [{"type": "day", "number": 1, "deadline": START}], {"voting": "private"})
    sent = inbox(game, ("Ann", -5, "vote Bob"), ("Ann", -9, "vote Cat"), ("Eve", 1, "vote Cat"))
    assert [(wagon.target, wagon.votes) for wagon in count_ballots(game, sent, START).wagons] == [("Bob", 1)]


@pytest.mark.parametrize(
    ("other", "setting", "month"),
    [("13/01", None, 2), ("01/13", None, 1), ("13.01", "mdy", 2), ("02/02", "dmy", 2), ("02/02", "mdy", 1)],
)
def test_the_files_own_dates_or_else_the_setting_say_which_number_is_the_month(other, setting, month):
    game = night_game(CAST, **({"date_order": setting} if setting else {}))
    submissions = read(sheet("01/02/2026 19:30", f"{other}/2026 19:30"), game)
    times = {submission.origin.number: submission.time for submission in submissions}
    assert times[2] == datetime(2026, month, 3 - month, 19, 30, tzinfo=UTC)


def test_a_file_with_dates_both_ways_round_is_refused_despite_the_setting():
    with pytest.raises(ModtoolError, match=r"line 4: .* either the day or the month"):
        read(sheet("13/01/2026 9:00", "01/14/2026 9:00", "01/02/2026 9:00"), night_game(CAST, date_order="dmy"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (sheet("01/02/2026 19:30:00"), "either the day or the month"),
        (sheet("1.2.26 7:30 pm"), "either the day or the month"),
        ("Eve: no action\n[01/02 19:30] Dan: kill Bob", "either the day or the month"),
        (sheet("46024.8125"), "no time of day"),
        (sheet("2026-01-02 25:61"), "no time of day"),
    ],
)
@pytest.mark.parametrize("phase", ["night", "roulette", "day"])
def test_an_uncertain_time_is_named_and_nothing_is_recorded(modtool, phase, text, cause):
    rules = {"mechanics": "roulette"} if phase == "roulette" else {"voting": "private"}
    event = {"type": "day" if phase == "day" else "night", "number": 1}
    modtool.game(players("Ann, Bob, Cat, Dan goon, Eve"), [event], rules)
    modtool.write("sent.csv", text)
    before = modtool.read("game.toml")
    command = ("end-day", "--now") if phase == "day" else ("night",)
    said = modtool(*command, "sent.csv", "--commit", status=1).stderr
    assert "sent.csv, line 2" in said and cause in said
    assert modtool.read("game.toml") == before
