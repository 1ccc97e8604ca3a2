"""How a team comes to its victim, or to none."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.night.nights import play, refused, summary

TEAM = "Ann, Bob, Max goon, Ned goon, Oli mafia roleblocker"
PASSES = ["no kill", "nokill", "kill nobody", "pass"]


@given(st.lists(st.tuples(st.sampled_from(["Max", "Ned", "Oli"]), st.sampled_from(["kill Ann", "kill Bob", *PASSES]))))
def test_all_agree_only_if_each_ones_last_word_names_one_victim(sent):
    last = set(dict(sent).values())
    report = play(TEAM, "; ".join(map(": ".join, sent)), team_choice="unanimous")
    assert list(report.deaths) == [name for name in ("Ann", "Bob") if last == {f"kill {name}"}]


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        ("Max: kill Ann; Ned: no kill; Oli: no kill", ""),
        ("Max: kill Ann; Ned: no kill", "Ann dies"),
        ("Max: kill Ann; Ned: no kill; Oli: no kill; Oli: kill Ann", "Ann dies"),
    ],
)
def test_no_kill_can_be_the_choice_of_a_majority(actions, expected):
    assert summary(play(TEAM, actions, team_choice="majority")) == expected


@pytest.mark.parametrize("choice", ["last", "majority", "unanimous"])
@pytest.mark.parametrize("rule", ["random-kill", "random"])
def test_a_compulsory_kill_cannot_be_declined(rule, choice):
    for words in PASSES:
        report = play(TEAM, f"Max: kill Ann; Ned: {words}; Oli: block nobody", no_submission=rule, team_choice=choice)
        assert summary(report) == "Ann dies; line 2 refused"
        assert report.verdicts[1].reply.kind == "must-act"


def test_a_partner_who_must_kill_binds_the_team():
    assert summary(play("Ann, Max compulsive goon, Ned goon", "Max: kill Ann; Ned: no kill")) == (
        "Ann dies; line 2 refused"
    )


def test_the_moderator_may_allow_no_kill():
    assert summary(play(TEAM, "mod: allow Max; Max: no kill", no_submission="random-kill")) == ""


def test_another_action_is_no_disagreement():
    report = play(
        "Ann, Max goon, Oli mafia cop", "Oli: check Ann", no_submission="random-kill", team_choice="unanimous"
    )
    assert list(report.deaths) == ["Ann"]


def test_village_wolves_choose_a_villager_and_learn_nothing_of_a_traitor():
    cast = "Ann, Bob, Cat traitor, Max werewolf, Ned werewolf"
    report = play(cast, "Max: kill Ann; Max: kill Ned; Ned: kill Max", preset="village")
    assert (list(report.deaths), list(refused(report))) == (["Ann"], [2, 3])
    assert not refused(play(cast, "Max: kill Cat", preset="village"))
