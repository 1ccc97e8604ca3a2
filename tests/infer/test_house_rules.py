import pytest

from modtool.infer import infer_game
from modtool.settings import rules_for
from tests.infer.games import OPENING, SEVEN, posts_of, vote, votes_on, wagons

FOUR = SEVEN[:4]
HAMMER = votes_on("Gus", *FOUR)


def test_the_rules_that_were_assumed_are_told(count):
    [line] = [line for line in count(*HAMMER)["notes"].splitlines() if "Rules:" in line]
    for told in ('"vote Name"', "bold", "a majority ends the day", "no deadline", "save the game"):
        assert told in line


@pytest.mark.parametrize(
    ("rule", "typed"),
    [
        ("", "I am sure of it. /vote Gus"),
        ("Type !hang Player to vote.", "!hang Gus"),
        ("Votes need not be in bold.", "Vote: Gus"),
        ("", "<b>Eliminate Gus</b>"),
        ("Vote like so: <b>Accuse [name]</b>", "<b>Accuse Gus</b>"),
        ("To vote, post a name in blue.", "It has to be <font color='blue'>Gus</font> today."),
        ("", "<font color='green'>Vote: Gus</font>"),
    ],
)
def test_a_plain_way_of_voting_is_adopted(count, rule, typed):
    talk = "Eve: I would not vote Ann, or <b>Bob</b>."
    report = count("Mod: Day 1 begins.", talk, *(f"{name}: {typed}" for name in FOUR), opening=f"{OPENING}<br>{rule}")
    assert (wagons(report), report["outcome"]["targets"], report["settled"]) == ({"Gus": FOUR}, ["Gus"], True)


def test_an_adopted_keyword_has_its_unvote_and_is_saved(modtool):
    modtool.posts(posts_of("Ann: ##vote Gus", "Bob: ##vote Gus", "Ann: ##unvote"))
    modtool("new", "thread.jsonl")
    assert wagons(modtool.json("votecount")) == {"Gus": ["Bob"]}


@pytest.mark.parametrize(
    "typed",
    [
        "<font color='red'>Gus</font>",
        "<b>Gus</b>",
        "<b>Stimme: Gus</b>",
        "##pick Gus",
        "<b>Out: Finn</b>",
        "I vote for Gus.",
    ],
)
def test_a_way_of_voting_that_nothing_confirms_is_a_doubt(count, typed):
    report = count("Mod: Day 1 begins.", *(f"{name}: {typed}" for name in FOUR))
    assert (wagons(report), report["settled"]) == ({}, False)
    assert "may be a vote but is not counted" in report["notes"]


def test_one_vote_in_other_words_is_a_doubt_only_if_it_could_hammer(count):
    assert not count(*HAMMER[:3], "Dan: <b>Lynch Gus</b>")["settled"]
    assert count(*HAMMER[:2], "Dan: <b>Lynch Gus</b>")["settled"]


@pytest.mark.parametrize("rule", ["No hammers.", "Majority is disabled.", "Days do not end early.", "Plurality only."])
def test_a_game_with_no_hammer(count, rule):
    report = count(*HAMMER, vote("Ann", "Eve"), opening=f"{OPENING}<br>{rule}")
    assert (wagons(report), report["outcome"], report["settled"]) == ({"Gus": FOUR[1:], "Eve": ["Ann"]}, None, True)
    assert "there is no hammer" in report["notes"]


@pytest.mark.parametrize(
    ("rule", "settled"),
    [
        ("No hammers in the first 24 hours.", False),
        ("Whoever has the most votes goes home.", False),
        ("A majority ends the day. Failing that, the most votes decide.", True),
    ],
)
def test_a_rule_that_may_forbid_the_hammer_is_a_doubt(count, rule, settled):
    assert count(*HAMMER, opening=f"{OPENING}<br>{rule}")["settled"] == settled


@pytest.mark.parametrize(
    ("deadline", "settled"),
    [
        ("Deadline: January 2, 2026 at 8 P.M. EST", False),
        ("The day ends on Friday at 20:00 UTC. Have fun with it.", False),
        ("You have 24 hours to decide.", False),
        ("The deadline is 8 P.M. on Friday, January 9.", True),
        ("You have 5 days.", True),
    ],
)
def test_a_vote_after_an_announced_deadline_is_a_doubt(count, deadline, settled):
    report = count(f"Mod: Day 1 begins. {deadline}", *HAMMER, night_before=6)
    assert (report["settled"], "after the deadline in post 2" not in report["notes"]) == (settled, settled)


def test_a_hammer_that_the_players_ignore_is_a_doubt(count):
    report = count(*HAMMER, *votes_on("Eve", *FOUR[:3]))
    assert not report["settled"]
    assert "as if it were no hammer" in report["notes"]


def test_an_extension_lifts_the_deadline(count):
    lines = ("Mod: Day 1 begins. You have 24 hours.", *HAMMER[:3], "Mod: The deadline is extended.", HAMMER[3])
    assert count(*lines, night_before=7)["settled"]


def test_a_preset_that_was_chosen_keeps_its_settings():
    chosen = rules_for("red-vote")
    posts = posts_of(*(f"{name}: <b>Lynch Gus</b>" for name in FOUR), "Mod: Day 1 begins.")
    assert infer_game(posts, chosen).game.rules.vote_marks == chosen.vote_marks
