"""A step that looks like a slip is asked about before it is recorded or sent."""

import re

import pytest

from tests.helpers import DAY_ONE
from tests.played import CAST

HAMMER = [f"{voter}: <b>Vote: Cat</b>" for voter in ("Bob", "Dan", "Eve")]
NIGHT = {"type": "night", "number": 1}


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr("modtool.cli.output.is_at_a_terminal", lambda: True)


@pytest.mark.parametrize(
    ("ann", "events", "command", "why"),
    [
        ("cop", [DAY_ONE], "record night", "Cat was voted out"),
        ("cop", [DAY_ONE], "record deadline 2020-01-05T20:00", "has already passed"),
        ("cop", [DAY_ONE], "end-day --commit --deadline 2020-01-05T20:00", "has already passed"),
        ("governor", [DAY_ONE], "end-day --commit", "Ann can still pardon"),
        ("cop", [NIGHT], "record day --post 1", "never resolved"),
        ("cop", [NIGHT], "night some.txt --commit", "not everyone has submitted"),
        ("cop", [NIGHT | {"deadline": "2020-01-05T20:00"}], "night empty.txt --commit", "no action at all"),
    ],
)
def test_a_slip_is_recorded_only_on_the_moderators_word(modtool, terminal, ann, events, command, why):
    modtool.thread(*HAMMER)
    modtool.write("some.txt", "Dan: kill Ann\n"), modtool.write("empty.txt", "")
    before = modtool.game([{"name": "Ann", "role": ann}, *CAST[1:]], events).read_text(encoding="utf-8")
    refused = modtool(*command.split(), input="n\n", status=1)
    assert why in refused.stderr and "[b]" not in refused.stdout and modtool.read("game.toml") == before
    assert modtool(*command.split(), input="y\n").stderr.count(why) == 1
    assert modtool.read("game.toml") != before


def test_a_sound_step_is_not_asked_about(modtool, terminal):
    modtool.thread(*HAMMER), modtool.game(CAST)
    assert "Cat[/b] has been lynched" in modtool("end-day", "--commit").stdout


def test_the_objection_comes_before_the_question_whether_to_send(game):
    game.file(phase="day")
    game.vote("Cat", "Bob", "Dan", "Eve")
    assert "Cat was voted out" in game("record", "night", "--send", input="n\n", status=1).stderr
    assert (game.state.phase, game.posted) == ("day", [])


@pytest.mark.parametrize(
    ("phase", "pm", "line", "look", "ending"),
    [
        ("night", "kill Ann", "Bob: protect Cat", "night", ["night"]),
        ("day", "vote Ann", "Bob: vote Ann", "votecount", ["end-day", "--now"]),
    ],
)
def test_a_phase_does_not_end_without_the_pms_that_were_read(game, phase, pm, line, look, ending):
    game.file(phase=phase, rules={"voting": "private", "at_deadline": "plurality"})
    game.write_to_mod("Dan", pm)
    game(look, "--inbox")
    game.modtool.write("mine.txt", line)
    assert "mine.txt --inbox" in game(*ending, "mine.txt", "--commit", status=1).stderr
    game(*ending, "mine.txt", "--inbox"), game(*ending, "mine.txt", "--inbox", "--commit")
    assert not game.state["Ann"].alive


@pytest.mark.parametrize(("answer", "is_lynched"), [("restore", False), ("forget", True)])
def test_ending_a_day_is_asked_about_while_a_step_is_gone(modtool, terminal, answer, is_lynched):
    modtool.thread(*HAMMER)
    old = modtool.game(CAST).read_text(encoding="utf-8")
    modtool("record", "ruling", 2, "--ignore")
    modtool.write("game.toml", old)
    told = modtool("end-day", "--commit", input="n\n", status=1).stderr
    assert f"check --lost {answer}" in told and "may depend on the steps that are gone" in told
    assert modtool.read("game.toml") == old
    modtool("check", "--lost", answer)
    modtool("end-day", "--commit", status=None)
    assert modtool.state["Cat"].alive != is_lynched


def test_a_game_that_is_not_certain_is_saved_only_on_the_moderators_word(modtool, terminal):
    opening = "Mod: Players:<br>1. Ann<br>2. Bob<br>3. Cat<br>4. Dan<br>5. Eve", "Mod: <b>Day 1 begins.</b>"
    modtool.thread(*opening, *HAMMER[:2], "Gull: <b>Vote: Cat</b>")
    assert "Gull" in modtool("new", "thread.jsonl", input="n\n", status=1).stderr
    assert not (modtool.folder / "game.toml").exists()
    modtool("new", "thread.jsonl", input="y\n")
    assert modtool.state.phase == "day"


@pytest.mark.parametrize("sign", ["Bob: <b>Unvote</b>", "Fay: <b>Vote: Ann</b>"])
def test_a_death_with_no_post_makes_no_hammer_in_the_past(modtool, sign):
    modtool.thread(*HAMMER, sign, "Mod: Fay is out.")
    modtool.game([*CAST, "Fay"], [DAY_ONE, {"type": "death", "player": "Fay", "cause": "modkill"}])
    assert "Add: post = NUMBER" in modtool("end-day", "--commit", status=1).stderr
    modtool.write("game.toml", modtool.read("game.toml") + "post = 6\n")
    assert modtool.json("votecount")["settled"]


def test_the_audit_is_the_same_with_a_hidden_double_vote(modtool):
    count = "Mod: <b>Vote count</b><br>Cat (3): Ann<br>Not voting (4): Bob, Cat, Dan, Eve"
    modtool.thread("Ann: <b>Vote: Cat</b>", count)
    audits = []
    for weight in (1, 2):
        modtool.game([{"name": "Ann", "vote_weight": weight}, *CAST[1:]], rules={"shown_weights": "none"})
        audits.append(modtool("audit").stdout)
    assert audits[0] == audits[1] and "1 with differences" in audits[0]


@pytest.mark.parametrize("voting", ["thread", "private"])
def test_a_day_does_not_end_unasked_over_a_shot_that_is_not_recorded(game, terminal, voting):
    game.file([{"name": "Ann", "role": "vigilante", "modifiers": ["day"]}, *CAST[1:]], "day", {"voting": voting})
    game.say("Ann", "[b]Shoot: Eve[/b]"), game.say("Bob", "[b]Shoot: Ann[/b]")
    game.vote("Cat", "Ann", "Bob", "Dan")
    game.modtool.write("ballots.txt", "Ann: vote Cat\nBob: vote Cat\nDan: vote Cat\n")
    ending = ["end-day", *["ballots.txt", "--now"] * (voting == "private")]
    asked = game(*ending, "--commit", input="n\n", status=1).stderr
    assert 'Ann wrote "Shoot: Eve"' in asked and "Bob wrote" not in asked and game.state["Cat"].alive
    post = re.search(r"in post (\d+)", asked)[1]
    game("record", "action", "Ann", "Shoot: Eve", "--post", post, input="y\n")
    assert "Ann wrote" not in game(*ending).stderr and not game.state["Eve"].alive


@pytest.mark.parametrize("lines", ["Dan: kill Cat\nAnn: investigate Eve\n", "Dan: kill Cat\nAnn: investigate Cat\n"])
def test_last_nights_file_is_not_committed_again(modtool, lines):
    modtool.game(CAST, [NIGHT])
    modtool.write("actions.txt", lines)
    modtool("night", "actions.txt", "--commit")
    modtool("record", "day"), modtool("record", "night")
    before = modtool.read("game.toml")
    refused = modtool("night", "actions.txt", "--commit", status=1)
    assert "last night's actions" in refused.stderr + refused.stdout and modtool.read("game.toml") == before
    modtool.write("actions.txt", f"Night 2\n{lines}")
    assert "Recorded: night 2" in modtool("night", "actions.txt", "--commit").stderr
