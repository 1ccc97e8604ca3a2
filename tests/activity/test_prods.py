import shlex
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.activity.chronicle import chronicle_of
from modtool.activity.prods import activity_of_players
from modtool.posts import Thread
from tests.activity.scenes import ago, day, death, night, posts_at, row, vote
from tests.helpers import make_game

BLITZ = {"prod_on_request_after": "24h", "max_prods": 2, "spectators_replace_until": 1, "replace_until": 2}


def prod(hours, player="Ann"):
    return {"type": "prod", "player": player, "time": ago(hours)}


def silent_ann(modtool, hours, *events, rules=BLITZ, number=1):
    modtool.game(["Ann", "Bob", "Cat"], [day(number, 1), *events], rules)
    modtool.posts(posts_at((500, "Mod: Go."), (hours, "Ann: hm"), (1, "Bob: hm"), (0.5, "Cat: hm")))
    return modtool("activity").stdout


@pytest.mark.parametrize(
    ("hours", "prods", "verdict"),
    [
        (23, [], None),
        (25, [], "may be prodded on request"),
        (49, [], "due a prod"),
        (90, [40.5], "prodded, 7 hours"),
        (99, [49], "the prod had no answer"),
        (99, [49, 2], "the prod had no answer"),
        (49, [100], "due a prod"),
        (49, [200, 100], "due a replacement: already had 2 prods"),
        (2, [200, 100], "may be replaced without notice"),
    ],
)
def test_silence_and_prods_decide_what_is_due(modtool, hours, prods, verdict):
    line = row(silent_ann(modtool, hours, *map(prod, prods)), "Ann")
    assert verdict in line if verdict else "prod" not in line


@pytest.mark.parametrize(("preset", "hours", "due"), [("red-vote", 160, ""), ("red-vote", 170, "replacement"),
                                                      ("blitz", 47, ""), ("blitz", 49, "prod")])  # fmt: skip
def test_each_preset_has_its_own_patience(modtool, preset, hours, due):
    output = silent_ann(modtool, hours, rules={"preset": preset})
    assert f"Ann is due a {due}" in output if due else "Due:" not in output


@pytest.mark.parametrize(("number", "advice"), [(1, "Anyone may"), (2, "no spectator"), (3, "allow no replacement")])
def test_who_may_replace_narrows_by_day(modtool, number, advice):
    assert advice in silent_ann(modtool, 99, prod(49), number=number)


def test_a_prod_is_offered_recorded_and_undone(modtool):
    assert "Hello Ann, this is a prod" in silent_ann(modtool, 50)
    assert "within 2 days" in modtool("record", "prod", "ann").stdout
    assert "left to answer" in row(modtool("activity").stdout, "Ann")
    assert "your last" in modtool("record", "prod", "Ann").stdout
    modtool("undo")
    modtool("undo")
    assert "modtool record prod Ann" in modtool("activity").stdout


def test_a_later_prod_cannot_be_taken_for_a_copy_of_the_first(modtool):
    silent_ann(modtool, 50, rules={**BLITZ, "max_prods": 3})
    assert "This is prod number" not in modtool("record", "prod", "Ann").stdout
    assert "This is prod number 2." in modtool("record", "prod", "Ann").stdout


def test_twilight_and_night_are_not_silence(modtool):
    modtool.game(events=[day(1, 1), death("Eve", 6), night(1, 6), day(2, 7)])
    votes = [(90, vote(name, "Eve")) for name in ("Bob", "Cat", "Dan")]
    modtool.posts(posts_at((101, "Mod: Go."), (100, "Ann: hm"), *votes, (70, "Mod: Night."), (20, "Mod: Day 2.")))
    assert "1 day 6 hours" in row(modtool("activity").stdout, "Ann")


def test_a_paused_clock_is_not_silence(modtool):
    pause = {"type": "pause", "left": "50 hours", "time": ago(50)}
    assert "10 hours" in row(silent_ann(modtool, 60.2, pause), "Ann")
    resumed = {"type": "deadline", "deadline": ago(-45), "time": ago(5)}
    assert "15 hours" in row(silent_ann(modtool, 60.2, pause, resumed), "Ann")


def test_a_substitute_starts_clean(modtool):
    handover = {"type": "replace", "player": "Ann", "by": "Yan", "time": ago(3.2)}
    assert row(silent_ann(modtool, 200, prod(150), prod(100), handover), "Yan").split()[2:6] == [
        "0",
        "none",
        "3",
        "hours",
    ]


def test_posts_without_times_earn_no_prod(modtool):
    modtool.game()
    modtool.posts([replace(post, time=None) for post in posts_at((200, "Mod: Go."), (100, "Ann: hm"))])
    result = modtool("activity")
    assert "unknown" in row(result.stdout, "Ann") and "unknown" in row(result.stdout, "Bob")
    assert "Due:" not in result.stdout and "no time" in result.stderr


def test_until_shows_the_past_and_an_old_file_is_called_old(modtool):
    modtool.game()
    modtool.thread("Ann: hm", "Bob: hm", "Cat: hm")
    assert "saved thread ends" in modtool("activity").stderr
    assert row(modtool("activity", "--until", 3).stdout, "Ann").split() == ["Ann", "1", "1", "#2", "1", "hour"]


def test_talk_counts_where_votes_have_their_own_thread(modtool):
    modtool.game(events=[day(1, 1), night(1, 3)], vote_thread="votes.jsonl")
    modtool.posts(posts_at((80, "Mod: Vote here."), (79, vote("Ann", "Bob")), (5, "Mod: Night.")), "votes.jsonl")
    talk = posts_at((90, "Mod: Talk here."), (7, "Ann: hm"), (6, "Ann: hm"), (5, "Mod: Night."), (2, "Cat: boo"))
    modtool.posts([replace(post, id=f"9{post.id}") for post in talk])
    output = modtool("activity").stdout
    assert row(output, "Ann").split()[1:4] == ["3", "3", "#3"]
    assert "post 5 by Cat\n    posted at night" in output


def test_minimums_and_caps(modtool):
    modtool.game(["Ann", "Bob", "Cat"], [day(1, 1), day(2, 5)], {"min_posts": 2, "max_posts": 2})
    modtool.thread("Ann: a", "Ann: b", "Ann: c", "Mod: Day 2.", "Bob: a")
    output = modtool("activity", "--until", 6).stdout
    assert "post 4 by Ann\n    post 3 of the day, over the cap of 2" in output
    assert "Day 1: Bob, 0 posts" in output and "Day 1: Ann" not in output
    assert "owes 1 post today" in row(output, "Bob")


def test_an_absence_may_go_by_days_of_the_month(modtool):
    modtool.game(["Ann", "Bob", "Cat"])
    since, until = (datetime.now(UTC) + timedelta(days) for days in (-2, 4))
    said = modtool("record", "away", "Ann", f"till the {until.day}th", "--from", f"the {since.day}th")
    assert f"from {since:%a} {since.day} {since:%b}" in said.output and f"until {until:%a} {until.day} " in said.output


def test_a_notice_is_offered_until_its_command_is_run(modtool):
    modtool.game(["Ann", "Bob", "Cat"])
    modtool.posts(posts_at((70, "Mod: Go."), (60, "Ann: V/LA for 5 days, sorry."), (1, "Bob: Ann is V/LA.")))
    before = modtool("activity").stdout
    [command] = [line.partition("with: ")[2] for line in before.splitlines() if "record away" in line]
    assert "due a prod" in row(before, "Ann")
    modtool(*shlex.split(command)[1:])
    after = modtool("activity").stdout
    assert "away until" in row(after, "Ann") and "record away" not in after
    modtool("record", "away", "Ann", "back")
    assert row(modtool("activity").stdout, "Ann").endswith("minute")


@pytest.mark.parametrize(
    ("words", "message"),
    [(["Ann", "soonish"], "Cannot read"), (["Ann", "2020-01-01"], "before"), (["Ann", "back"], "not recorded as away"),
     (["Anne", "Monday"], 'Did you mean "Ann"')],
)  # fmt: skip
def test_a_wrong_absence_records_nothing(modtool, words, message):
    before = modtool.game().read_bytes()
    assert message in modtool("record", "away", *words, status=1).stderr
    assert (modtool.folder / "game.toml").read_bytes() == before


@given(st.lists(st.integers(1, 199), min_size=5, max_size=5, unique=True))
def test_silence_is_the_hours_of_day_without_an_excuse(hours):
    posted, dusk, dawn, left, back = hours
    (dawn, dusk), (back, left), now = sorted((dusk, dawn)), sorted((left, back)), ago(0)
    lines = sorted([(200, "Mod: Go."), (posted, "Ann: hm"), (dusk, "Mod: Night."), (dawn, "Mod: Day.")], reverse=True)
    number = {hour: place for place, (hour, _) in enumerate(lines, 1)}
    away = {"type": "away", "player": "Ann", "since": ago(left), "until": ago(back)}
    game = make_game(events=[day(1, 1), night(1, number[dusk]), day(2, number[dawn]), away])
    thread = Thread(tuple(posts_at(*lines)), "thread.jsonl")
    silence = activity_of_players(chronicle_of(game, {1: thread, 2: thread}, now))[0].silence
    owed = [hour for hour in range(posted) if not dawn <= hour < dusk and not back <= hour < left]
    assert round(silence.total_seconds() / 3600) == len(owed)
