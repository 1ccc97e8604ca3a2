"""Recording something changes nothing before it unless the moderator says so, and its effect on the count is shown."""

import re

import pytest

from modtool.app.record import players
from modtool.app.record.effects import changes_outcome
from modtool.app.record.votes import lock
from tests.helpers import FIVE, opened

SIX = [*FIVE, "Fay"]


def votes(*pairs):
    return [f"{pair.split()[0]}: <b>Vote: {pair.split()[1]}</b>" for pair in pairs]


def tally(modtool):
    return {wagon["target"]: wagon["voters"] for wagon in modtool.json("votecount")["tally"]}


def test_a_replacement_does_not_bring_back_a_vote_that_the_leaver_withdrew(modtool):
    modtool.game()
    modtool.thread(*votes("Dan Ann", "Cat Ann"), "Zed: I can sub.", "Cat: <b>Unvote</b>", *votes("Bob Ann"))
    assert "changes the count" not in modtool("record", "replace", "Cat", "Zed").stderr
    assert tally(modtool) == {"Ann": ["Dan", "Bob"]}


def test_a_replacement_from_an_earlier_post_says_that_it_makes_a_hammer(modtool):
    path = modtool.game()
    modtool.thread(*votes("Dan Ann", "Cat Ann"), "Zed: I can sub.", "Cat: <b>Unvote</b>", *votes("Bob Ann"))
    assert changes_outcome(players.replacement(opened(path), "Cat", "Zed", post=4))
    told = modtool("record", "replace", "Cat", "Zed", "--post", 4).stderr
    assert told.index("Ann: from 2 to 3") < told.index("a hammer on Ann") < told.index("Recorded")


@pytest.mark.parametrize(("answer", "is_hammered"), [("count it for Ann", True), ("ignore it", False)])
def test_a_vote_by_a_substitute_who_was_not_yet_recorded_is_asked_about(modtool, answer, is_hammered):
    modtool.game()
    modtool.thread(*votes("Cat Eve", "Dan Ann", "Bob Ann", "Zed Ann"))
    assert "leaves a doubt" in modtool("record", "replace", "Cat", "Zed").stderr
    counted = modtool("votecount")
    assert "NOT SETTLED" in counted.stderr and tally(modtool) == {"Ann": ["Dan", "Bob"], "Eve": ["Zed"]}
    modtool(*re.search(f"{answer}: +modtool (.*)", counted.stderr)[1].split())
    report = modtool.json("votecount")
    assert (report["settled"], bool(report["outcome"]), report["doubts"]) == (True, is_hammered, [])


def test_a_substitutes_early_vote_from_a_silent_seat_counts_but_hammers_nobody_by_itself(modtool):
    modtool.game()
    modtool.thread(*votes("Dan Ann", "Bob Ann", "Zed Ann"))
    modtool("record", "replace", "Cat", "Zed")
    assert (tally(modtool), modtool.json("votecount")["settled"]) == ({"Ann": ["Dan", "Bob", "Cat"]}, False)


def test_a_leaver_has_no_vote_once_replaced(modtool):
    modtool.game()
    modtool.thread(*votes("Dan Ann", "Bob Ann"))
    modtool("record", "replace", "Cat", "Zed")
    modtool.thread(*votes("Dan Ann", "Bob Ann", "Cat Ann"))
    assert tally(modtool) == {"Ann": ["Dan", "Bob"]}


def test_a_modkill_that_makes_a_hammer_says_so_and_the_count_cites_no_post(modtool):
    modtool.game(SIX)
    modtool.thread(*votes("Bob Ann", "Cat Ann", "Dan Ann"))
    told = modtool("record", "death", "Fay", "--cause", "modkill").stderr
    assert "A majority is now 3" in told and "ends the day at once, with a hammer on Ann" in told
    assert "The votes on Ann became enough." in modtool("votecount").stdout
    assert modtool.json("votecount")["outcome"]["post"] == 4
    modtool("end-day", "--commit")
    assert [seat.name for seat in modtool.state.living] == ["Bob", "Cat", "Dan", "Eve"]


def test_a_hammer_that_only_a_secret_makes_is_a_secret_note(modtool):
    path = modtool.game([{"name": "Ann", "modifiers": ["hated"]}, *SIX[1:]])
    modtool.thread(*votes("Bob Ann", "Cat Ann"))
    plan = players.death(opened(path), "Fay", cause="modkill")
    assert changes_outcome(plan) and [note.level for note in plan.notes if "hammer" in str(note)] == ["secret"]


def test_a_lock_from_an_earlier_post_shows_the_votes_that_it_puts_back(modtool):
    path = modtool.game()
    modtool.thread(*votes("Bob Ann", "Cat Ann", "Cat Eve", "Dan Ann"))
    assert lock(opened(path)).notes == ()
    told = modtool("record", "lock", "--post", 4).stderr
    assert "Eve: from 1 to 0" in told and "a hammer on Ann" in told
