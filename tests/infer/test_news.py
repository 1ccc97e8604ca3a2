"""Days, deaths and other news, in threads that have no posted counts to fall back on."""

import pytest

from tests.infer.games import OPENING, SEVEN, WAGON_ON_EVE, living, vote, votes_on, wagons

FIVE_LEFT = SEVEN[:5]
ONE_SHORT = ["Mod: Day 1 begins.", *votes_on("Gus", "Ann", "Bob", "Cat")]  # posts 2 to 5
HAMMERED = [*ONE_SHORT, vote("Finnegan", "Gus")]
NIGHT = [*HAMMERED, "Mod: Gus was lynched. Night 1 begins."]
LAST_VOTE = vote("Dan", "Gus")


@pytest.mark.parametrize(
    "news",
    [
        ["Mod: <h2>Cycle Two</h2>Gus was elimmed. Finnegan was murdered."],
        ["Mod: EOD 1<br>Gus - Vanilla Town", "Mod: SOD 2<br>RIP Finnegan"],
        ["Mod: Gus is hanged.", "Mod: The 2nd day begins. Finnegan was the Seer."],
        ["Mod: Gus is exiled.", "Mod: Day II<br>Finnegan perished."],
        ["Mod: Gus was voted off.", "Mod: The sun rises on the corpse of Finnegan."],
        ["Deputy: Gus was lynched.<br>Night 1 starts.", "Deputy: Finnegan died.<br>Day 2 starts."],
    ],
)
def test_a_new_day_after_a_short_night(count, news):
    report = count(*HAMMERED, *news, *WAGON_ON_EVE)
    assert (report["day"], living(report), report["settled"]) == (2, FIVE_LEFT, True)
    assert report["outcome"]["targets"] == ["Eve"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Mod: Turn 1 starts.", *ONE_SHORT[1:], "Mod: Turn 2 starts."],
        [*ONE_SHORT, "Mod: Voting is closed.", "Mod: You may now vote."],
        [*ONE_SHORT, "Mod: Nobody was lynched.", "Mod: The village awakens."],
    ],
)
def test_a_day_that_ended_with_no_lynch_leaves_no_votes(count, lines):
    report = count(*lines, LAST_VOTE)
    assert (report["day"], wagons(report), report["settled"]) == (2, {"Gus": ["Dan"]}, True)


def test_a_round_is_no_day_where_days_are_called_days(count):
    report = count(*ONE_SHORT, "Mod: Round 2 begins!", LAST_VOTE)
    assert (report["day"], report["settled"]) == (1, False)


@pytest.mark.parametrize(
    "between", ["Mod: The tide takes what it is owed.", "Mod: <img src='2.png'>", "Deputy: Onward."]
)
def test_votes_after_a_hammer_and_an_announcement_are_a_doubt(count, between):
    lines = (*HAMMERED, between, vote("Ann", "Eve"))
    report = count(*lines)
    assert not report["settled"]
    assert "play goes on in post 8" in report["notes"]
    assert count(*lines, flags=["--until", 6])["settled"]
    assert wagons(count(*lines, flags=["--day", 2, "--start", 7, "--dead", "Gus"])) == {"Eve": ["Ann"]}


def test_talk_after_a_night_is_a_doubt_but_twilight_is_not(count):
    talk = [f"{name}: Well then." for name in FIVE_LEFT]
    assert not count(*NIGHT, "Mod: Off you go.", *talk, night_before=8)["settled"]
    assert count(*HAMMERED, vote("Dan", "Gus"), "Mod: Flip soon.", vote("Gus", "Ann"), *talk, minutes=5)["settled"]


@pytest.mark.parametrize(
    "news",
    [
        "Mod: Personne n'est pendu. Le jour suivant commence.",
        "Mod: Chapter 2",
        "Mod: A storm scatters your votes to the wind.",
        "Mod: Bob tumbles down the well.",
        "Mod: <img src='sunrise.png'>",
        "Deputy: Day 2 begins.",
    ],
)
def test_a_hammer_across_an_announcement_that_was_not_understood_is_a_doubt(count, news):
    report = count(*ONE_SHORT, news, LAST_VOTE)
    assert not report["settled"]
    assert "Post 6 may announce" in report["notes"]
    restarted = count(*ONE_SHORT, news, LAST_VOTE, flags=["--start", 6])
    assert (wagons(restarted), restarted["settled"]) == ({"Gus": ["Dan"]}, True)


def test_two_days_that_may_be_run_together_are_a_doubt_without_a_hammer(count):
    lines = (*ONE_SHORT[:2], "Mod: Nadie muere hoy.", "Mod: Amanece otra vez.", LAST_VOTE)
    assert not count(*lines, night_before=5)["settled"]


@pytest.mark.parametrize(
    "remark",
    ["Prodding Bob.", "Cat is V/LA until Monday.", "Be nice to each other.", "Seeking a replacement for Eve.", "lol"],
)
def test_a_hammer_across_everyday_moderating_is_settled(count, remark):
    report = count(*ONE_SHORT, f"Mod: {remark}", LAST_VOTE)
    assert (report["outcome"]["targets"], report["settled"]) == (["Gus"], True)


@pytest.mark.parametrize(
    "opening",
    [
        "<h1>Day Four</h1>Living players:<br>" + "<br>".join(FIVE_LEFT) + "<br>Graveyard:<br>Finnegan<br>Gus",
        OPENING + "<br>Day 4 has begun. Gus was lynched. Finnegan was killed.",
    ],
)
def test_a_thread_for_one_day(count, opening):
    report = count(*WAGON_ON_EVE, opening=opening)
    assert (report["day"], living(report), report["outcome"]["targets"]) == (4, FIVE_LEFT, ["Eve"])


def test_the_listed_dead_of_a_day_with_no_number_are_a_doubt(count):
    report = count(*WAGON_ON_EVE, opening="Alive:<br>" + "<br>".join(FIVE_LEFT) + "<br>Dead:<br>Finnegan<br>Gus")
    assert not report["settled"]
    assert "whether Finnegan or Gus is alive" in report["notes"]


@pytest.mark.parametrize(
    ("dawn", "dead"),
    [
        ("Ann and Bob discover Finnegan murdered.", ["Finnegan"]),
        ("Dan, Doctor, and Finnegan (Goon) were killed.", ["Dan", "Finnegan"]),
        ("Finnegan was killed, but Dan survived.", ["Finnegan"]),
        ("Finnegan was stabbed, yet he lives.", []),
        ("Finnegan was poisoned. Luckily, he was healed.", []),
    ],
)
def test_only_the_victims_die(count, dawn, dead):
    report = count(*NIGHT, f"Mod: Day 2 begins. {dawn}", "Bob: Oh.", vote("Ann", "Eve"))
    assert (living(report), report["settled"]) == ([name for name in SEVEN[:6] if name not in dead], True)


def test_a_death_with_a_but_is_a_doubt(count):
    report = count(*NIGHT, "Mod: Day 2 begins. Finnegan was killed, but the legend lives on.", vote("Ann", "Eve"))
    assert (living(report), report["settled"]) == (FIVE_LEFT, False)


@pytest.mark.parametrize(
    "remark",
    ["Bob is dead right.", "Bob, post or be modkilled.", "Bob was a little late.", "Bob nearly died laughing."],
)
def test_a_figure_of_speech_kills_nobody(count, remark):
    assert living(count(*ONE_SHORT, f"Mod: {remark}")) == SEVEN


def test_a_name_that_is_only_guessed_at_kills_nobody(count):
    opening = OPENING.replace("Finnegan", "Big Moon Rising")
    assert count(*ONE_SHORT[:2], "Big Moon Rising: Hi.", "Mod: Moose was shot.", opening=opening)["alive"] == 7


@pytest.mark.parametrize(
    "lines",
    [
        [*NIGHT, "Mod: Day 2 begins. Dan was shot.", vote("Dan", "Eve")],
        [*ONE_SHORT[:3], "Mod: Bob was shot.", vote("Bob", "Eve")],
    ],
)
def test_a_vote_from_the_grave_is_a_doubt_until_a_flag_settles_it(count, lines):
    name = lines[-1][:3]
    assert not count(*lines)["settled"]
    for flag in ("--alive", "--dead"):
        report = count(*lines, flags=[flag, name])
        assert (report["settled"], name in living(report)) == (True, flag == "--alive")


@pytest.mark.parametrize(
    ("news", "voters"),
    [
        ("Zed in, Ann out!", ["Bob", "Cat", "Dan"]),
        ("Ann is out and Zed is in.", ["Bob", "Cat", "Dan"]),
        ("A dart hits Ann. She was the Town Cop.", ["Bob", "Cat", "Dan"]),
        ("I have cleared everyone's votes.", ["Dan"]),
        ("All votes were erased.", ["Dan"]),
        ("Voting is now open.", ["Dan"]),
    ],
)
def test_changes_within_a_day_leave_no_false_hammer(count, news, voters):
    unvote = ["Zed: <b>Unvote</b>"] * ("Zed" in news)
    report = count(*ONE_SHORT[1:], f"Mod: {news}", *unvote, LAST_VOTE)
    assert (wagons(report), report["outcome"], report["settled"]) == ({"Gus": voters}, None, True)


def test_a_player_who_never_turned_up_can_be_modkilled(count):
    assert "Eve" not in living(count(*ONE_SHORT, "Mod: Eve has been modkilled for not posting."))


@pytest.mark.parametrize(
    ("news", "doubt", "dead"),
    [
        (["Mod: Day 2 begins. Finnegan was killed."], "Gus was voted out in post 6", "Gus"),
        ([NIGHT[-1], "Mod: Day 2 begins. The tall one was killed."], "whose is not clear", "Finnegan"),
    ],
)
def test_a_death_that_may_have_been_missed_overnight_is_a_doubt(count, news, doubt, dead):
    report = count(*HAMMERED, *news, *WAGON_ON_EVE)
    assert not report["settled"]
    assert doubt in report["notes"]
    report = count(*HAMMERED, *news, *WAGON_ON_EVE, flags=["--dead", dead])
    assert (report["outcome"]["targets"], report["settled"]) == (["Eve"], True)


def test_a_heading_edited_into_the_opening_post_does_not_number_the_first_day(count):
    report = count(*NIGHT[1:], "Mod: Day 2 begins. Nobody died.", *WAGON_ON_EVE, opening=f"Day 2<br>{OPENING}")
    assert (report["day"], report["alive"], report["settled"]) == (2, 6, True)
