"""With no game file, a count is settled only where the rules, the roster and the place of voting are plain."""

import pytest

from tests.infer.games import OPENING, SEVEN, living, tally, vote, votes_on, wagons

HAMMER = votes_on("Gus", *SEVEN[:4])
DAY = "Mod: Day 1 begins."


@pytest.mark.parametrize(
    ("rule", "told"),
    [
        ("Most votes is lynched. No majority is needed.", "may not end the day"),
        ("The top-voted player goes. The town is the uninformed majority.", "may not end the day"),
        ("Whoever has the majority of votes at the end of the day is out.", "may not end the day"),
        ("It takes two thirds of the votes to lynch.", "another number of votes"),
        ("A lynch needs 75% of the living.", "another number of votes"),
        ("It takes 5 votes to lynch.", "another number of votes"),
        ("Cast your votes in the voting thread, not here.", "not cast in this thread"),
        ("All voting happens in our Discord channel.", "not cast in this thread"),
        ("Use the poll above to vote.", "not cast in this thread"),
        ("Days always run their full length, even if a majority is reached.", "may not end the day"),
        ("A majority starts a 12 hour countdown.", "may not end the day"),
        ("The day only ends early if everyone votes to end it.", "may not end the day"),
        ("Each player has two votes.", "may not end the day"),
        ("We vote by instant runoff.", "may not end the day"),
        ("Votes are anonymous: send them to me.", "not cast in this thread"),
        ("Vote using the thread poll.", "not cast in this thread"),
        ("Ann's vote counts double.", "another number of votes"),
        ("PM me your vote.", "not cast in this thread"),
        ("Votes go to @TallyBot.", "not cast in this thread"),
        ("Votes in this thread do not count.", "not cast in this thread"),
    ],
)
def test_other_rules_settle_nothing(count, rule, told):
    report = count(DAY, *HAMMER, opening=f"{OPENING}<br>Rules:<br>{rule}")
    assert not report["settled"]
    assert told in report["notes"]


@pytest.mark.parametrize("rule", ["Votes sent by PM do not count.", "It takes 4 votes to lynch."])
def test_the_usual_rules_settle(count, rule):
    assert count(DAY, *HAMMER, opening=f"{OPENING}<br>Rules:<br>{rule}")["settled"]


def test_a_lynch_with_no_votes_in_the_thread(count):
    report = count(DAY, "Ann: Hello", "Mod: Gus was lynched. Night 1 begins.", "Mod: Day 2 begins.", "Bob: Hello")
    assert not report["settled"]
    assert "this thread has none" in report["notes"]


@pytest.mark.parametrize("words", ["is set to be lynched", "is currently being lynched", "is lynched if nobody moves"])
def test_naming_the_leader_ends_no_day(count, words):
    report = count(DAY, *HAMMER[:2], f"Mod: Gus {words}.", vote("Cat", "Dan"))
    assert (wagons(report), living(report)) == ({"Gus": ["Ann", "Bob"], "Dan": ["Cat"]}, SEVEN)


def test_a_posted_count_that_disagrees_holds_until_that_player_votes(count):
    lines = [DAY, "Bob: Hi", HAMMER[0], tally("1.1", {"Gus": ["Ann"], "Eve": ["Bob"]}, SEVEN[2:], 7), "Cat: Hm."]
    report = count(*lines)
    assert not report["settled"]
    assert "disagree about Bob" in report["notes"]
    assert count(*lines, HAMMER[1])["settled"]


def test_a_short_name_in_the_list_is_no_replacement(count):
    report = count(DAY, vote("Finnegan", "Gus"), opening=OPENING.replace("Finnegan", "Finn"))
    assert living(report) == SEVEN
    assert "replaced Finn" not in report["notes"]


def test_a_new_name_in_a_count_may_be_a_nickname(count):
    counts = [tally("1.1", {"Gus": ["Ann"]}, [*SEVEN[1:5], name, "Gus"]) for name in ("Finnegan", "Skipper")]
    report = count(DAY, HAMMER[0], "Finnegan: Hi", counts[0], "Bob: Hi", counts[1], vote("Finnegan", "Ann"))
    assert not report["settled"]
    assert "Skipper may be a nickname" in report["notes"]


RULES = "".join(f"{n}. Rule {letter}<br>" for n, letter in enumerate("QRSTUVW", 1))


@pytest.mark.parametrize("opening", [RULES + OPENING, f"{OPENING}<br>Coaches<br>1. Owl<br>2. Hawk"])
def test_other_lists_add_no_players(count, opening):
    assert living(count(DAY, *HAMMER, opening=opening)) == SEVEN


def test_a_line_that_may_be_no_player_does_not_hide_a_hammer(count):
    report = count(DAY, *HAMMER, opening="<br>".join(["Players:", *SEVEN, "Ties go random"]))
    assert not report["settled"]
    assert "Ties go random" in report["notes"]


def test_a_voter_whom_the_list_lacks_may_raise_the_majority(count):
    assert not count(DAY, vote("Zed", "Ann"), *HAMMER)["settled"]
