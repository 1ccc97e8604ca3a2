from datetime import timedelta

import pytest

from modtool.errors import ModtoolError
from modtool.submissions.lines import MAX_LINE, MAX_LINES
from tests.helpers import START
from tests.night.nights import night_game, players, refused, resolve

GROUPIE = {"name": "Groupie", "like": "roleblocker", "verb": "adores"}
ROSTER = [
    *players("Ann doctor, Bob, Cat bus-driver, Gus Groupie, Marianne, Marius, Bartholomew, Max goon, Zoe cop"),
    {"name": "Dr. Who: II", "role": "cop"},
    {"name": "Salt and Pepper", "role": "vt"},
]
GAME = night_game(ROSTER, before=[{"type": "death", "player": "Zoe"}], roles=[GROUPIE], deadline=START)


def read(text):
    return resolve(GAME, text, START + timedelta(days=3))


def taken(text):
    report = read(text)
    assert not refused(report)
    return [(deed.player, deed.ability, *deed.targets) for deed in report.dawn.actions]


@pytest.mark.parametrize(
    "text",
    [
        "Ann: protect Bob",
        "ann protects bob.",
        "Ann, doctor, protects Bob",
        "Ann, village quack, heals Bob",
        "Ann (doctor): I will protect Bob tonight, thanks!",
        "Ann - Protect: Bob",
        "Ann: Bob",
        "  1. [b]Ann: protect Bob[/b]  # by e-mail",
        "- **Ann**:\u00a0protecting Bob",
        "Night 1 actions\n-----\n\n# first\nCat:\nAnn: protect Bob",
        "Night 0\nAnn: protect Cat\nNight 1\nAnn: protect Bob\nNight 2\nAnn: protect Max",
        "[2026-01-01 11:59] Ann: protect Bob",
        "2026-01-01T11:00:00+00:00 Ann: protect Bob",
        "Jan 1 11:00 - Ann: protect Bob",
        "Ann: protect Bob @ 11:30",
        "Ann (11am): protect Bob",
        "Ann: protect Bob at 12:00",
        "Ann: protect Bob (10:00)\nAnn: protect Cat (9:00)",
        "Ann: protect Cat\nAnn: no action\nAnn: protect Bob",
        "Ann,protect,Bob",
        '"Ann";"protect";"Bob";;',
        "Ann\tprotect\tBob\t2026-01-01 10:00",
        "Player,Action,Target\nAnn,protect,Bob\n,,",
        "sep=;\nMy game;;\nTARGET;Role;Name;Verb\nBob;doctor;Ann;protects",
        'Timestamp,Your forum name,Your action,Notes\n2026/01/01 9:05:00 AM UTC,Ann,protect Bob,"two\nlines"',
        "Night,Player,Action,Target\n0,Ann,protect,Cat\n1,Ann,protect,Bob",
        "Night,Player,Action,Target\nN1,Ann,protect,Max\n1.0,Ann,protect,Bob\nNight #2 (early),Ann,protect,Cat",
    ],
)
def test_ways_to_write_one_action(text):
    assert taken(text) == [("Ann", "protect", "Bob")]


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Gus adores Bart", ("Gus", "block", "Bartholomew")),
        ("Gus, Groupie, adore Bob", ("Gus", "block", "Bob")),
        ("Cat swaps Bob and Max", ("Cat", "swap", "Bob", "Max")),
        ("Cat, bus driver, swaps Bob, Max", ("Cat", "swap", "Bob", "Max")),
        ("Cat: swap Salt and Pepper, Max", ("Cat", "swap", "Salt and Pepper", "Max")),
        ("Player,Action,Target 1,Target 2\nCat,swap,Bob,Max", ("Cat", "swap", "Bob", "Max")),
        ("Dr. Who: II: check Bob", ("Dr. Who: II", "investigate", "Bob")),
        ("Max kills Dr. Who: II", ("Max", "team-kill", "Dr. Who: II")),
    ],
)
def test_own_verbs_pairs_and_odd_names(text, action):
    assert taken(text) == [action]


@pytest.mark.parametrize("words", ["no action", "No Action.", "protect nobody", "no protect", "I'll pass"])
def test_declining_replaces_and_counts_as_submitted(words):
    report = read(f"Ann: protect Bob\nAnn: {words}")
    assert [verdict.status for verdict in report.verdicts] == ["replaced", "counted"]
    assert not report.dawn.actions and "Ann" not in report.silent and "Cat" in report.silent


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Ann: kill Bob", "no such ability"),
        ("Ann: don't protect Bob", "no such ability"),
        ("Ann: kill Cat, protect Bob", "no such ability"),
        ("Ann: protect Mari", "could be Marianne or Marius"),
        ("Mari: protect Bob", "could be Marianne or Marius"),
        ("Ann: protect Btlmw", "may be Bartholomew"),
        ("Ann: protect Bartholomew, Bob", "one target"),
        ("Ann: protect Bartholomew or Max", "one target"),
        ("Ann: protect", "one target"),
        ("Cat: swap Bob", "two targets"),
        ("Cat: swap Bob, Bob", "two different"),
        ("Zoe: check Bob", "Zoe is dead"),
        ("Ann: protect Zoe", "is dead"),
        ("Ann: protect Ann", "self-target"),
        ("Ann protects herself", "self-target"),
        ("[12:01] Ann: protect Bob", "late"),
        ("Time,Player,Action\n2026-01-01 12:01,Ann,protect Bob", "late"),
    ],
)
def test_refusals_say_why(text, reason):
    report = read(text)
    assert [reason in said for said in refused(report).values()] == [True]
    assert not report.dawn.actions


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# Night 2\nAnn: protect Bob", "listed under night 2"),
        ("x" * (MAX_LINE + 1), "line 1"),
        ("x\n" * (MAX_LINES + 1), "the limit"),
        ('Player,Action\nAnn,"protect Bob\nMax,kill Bob', "quotation mark"),
        ("Night,Player,Action\n1,Ann,protect Cat\n#DIV/0!,Ann,protect Bob", "line 3: .* not the number of a night"),
        ("Night,Player,Action\none,Ann,protect Cat", "line 2: .* not the number of a night"),
        ("Time,Action,Target\n10:00,protect,Bob", "line 1: no column names the sender"),
    ],
    ids=["another night", "long line", "long file", "open quote", "error in a cell", "night in words", "no sender"],
)
def test_files_that_cannot_be_read(text, message):
    with pytest.raises(ModtoolError, match=message):
        read(text)
