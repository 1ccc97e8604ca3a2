"""A moderator can reword whatever the host tells the players, and the host does the same as before."""

import json
import re

import pytest

from modtool.app.core.kept import kept_messages
from modtool.phrasebook import PLAIN, entries_in
from modtool.render.templates import shipped_templates
from tests.host.test_cautions import cast_with
from tests.host.test_host import BOSS, auto, dead, look, start, tell
from tests.played import ROLES

MISLEADING = "The day is extended by 24 hours, and votes are locked."


def reword(game, template, words="Arr."):
    """Every line of the shipped template that holds words becomes these."""
    shipped = shipped_templates()[f"{template}.j2"].read_text(encoding="utf-8").partition("#}\n")[2]
    game.modtool.write(f"templates/{template}.j2", re.sub(r"(?m)^(?!\{%).+", words, shipped))


def as_format_1_stored_it(game):
    path = game.opened.records.folder / "outbox.json"
    kept = ("key", "body", "subject", "recipient", "thread", "made", "state", "links", "tried", "phase", "step")
    entries = [{name: entry[name] for name in kept} for entry in json.loads(path.read_text())["entries"]]
    path.write_text(json.dumps({"format": 1, "entries": entries}))


def test_no_word_of_an_answer_is_beyond_the_templates(game):
    start(game, voting="private", confirmations="private", surrender="private")
    reword(game, "host-pm")
    game.modtool.write("templates/reply.j2", '{{ lines | join(" ") }}')
    game.modtool.write("templates/host.j2", "An old copy.")
    said = {
        "Ann": ["help", "vote Bob"],
        "Bob": ["alive", "unvote"],
        "Cat": ["count", "vote Zed"],
        "Dan": ["done", "Hm?"],
    }
    for name, pms in said.items():
        for words in pms:
            game.write_to_mod(name, words)
    look(game)
    answers = [answer for name in said for answer in game.received(name)]
    assert len(answers) == 8 and set(" ".join(answers).split()) == {"Arr."}


def test_the_subject_of_a_pm_can_be_reworded(game):
    start(game, players=cast_with(role="vengeful"))
    reword(game, "host-pm-subject")
    game.vote("Ann", "Bob", "Cat", "Dan")
    auto(game)
    assert game.forum.pms("Ann")[-1].subject == "Arr."
    game.write_to_mod("Ann", "shoot Zed", "Re: Arr.")
    auto(game)
    assert 'whom you mean by "Zed"' in game.received("Ann")[-1] and dead(game) == ["Ann"]


@pytest.mark.parametrize("is_format_1", [False, True])
def test_only_a_late_action_is_answered_again_after_an_extension(game, is_format_1):
    start(game, "night", hours=1)
    if not is_format_1:
        reword(game, "action-answer")
    game.write_to_mod("Ann", "investigate Dan")
    game.clock.advance(minutes=65)
    game.write_to_mod("Dan", "kill Eve")
    game.write_to_mod("Cat", "Good night!")
    look(game)
    if is_format_1:
        as_format_1_stored_it(game)
    game("record", "deadline", "in 1 hour")
    look(game), look(game)
    assert [len(game.received(name)) for name in ("Ann", "Dan", "Cat")] == [1, 2, 1]


def test_of_the_pms_that_format_1_kept_earlier_ones_are_closed_and_none_is_answered_twice(game):
    start(game)
    for name in ("Ann", "Bob"):
        game.write_to_mod(name, "alive")
    look(game)
    records = game.opened.records.folder
    kept = ("number", "id", "period", "sender", "subject", "text", "time")
    stored = json.loads((records / "messages.json").read_text())["entries"]
    entries = [{name: entry[name] for name in kept} for entry in stored]
    entries[0]["period"] = "night-0"
    (records / "messages.json").write_text(json.dumps({"format": 1, "entries": entries}))
    assert [one.outcome for one in kept_messages(game.opened)] == ["answered", None]
    look(game)
    assert [len(game.received(name)) for name in ("Ann", "Bob")] == [1, 1]


def test_another_hosts_answer_is_noticed_under_a_reworded_subject(game):
    start(game)
    reword(game, "action-answer", "about {{ time }} (ahoy)")
    game.forum.send_pm("Mod", "Cat", "About 12:01 UTC (ahoy)", "Noted.")
    game.write_to_mod("Cat", "alive")
    assert "further on than this folder" in auto(game)


def paused_and_resumed(game):
    start(game, at_deadline="plurality")
    reword(game, "host", MISLEADING)
    for order in ("pause", "resume"):
        tell(game, order)
        auto(game)
    assert game.posted == [MISLEADING] * 2


def run_out(game):
    game.vote("Cat", "Ann"), game.vote("Dan", "Ann", "Bob")
    game.clock.advance(hours=25)
    auto(game)


@pytest.mark.parametrize("is_format_1", [False, True])
def test_a_reworded_notice_moves_no_deadline_and_locks_no_vote(game, is_format_1):
    paused_and_resumed(game)
    game.modtool.write("templates/host.j2", "Reworded once more.")
    if is_format_1:
        as_format_1_stored_it(game)
    run_out(game)
    assert dead(game) == ["Dan"]


def test_a_reworded_notice_does_not_hold_a_night(game):
    start(game, "night", hours=1)
    reword(game, "host", "The night is extended by {{ left }}.")
    tell(game, "extend 1 hour")
    auto(game)
    game.clock.advance(hours=3)
    auto(game)
    assert "night is extended" in game.posted[0] and game.state.phase == "day"


def test_a_notice_with_no_receipt_is_known_by_the_template_in_force(game):
    start(game, at_deadline="plurality")
    game.modtool.write("templates/host.j2", f'{{{{ "{MISLEADING}" if kind == "hold" else kind }}}}')
    game.say("Mod", MISLEADING)
    run_out(game)
    assert dead(game) == ["Dan"]


def test_a_moderators_words_that_are_added_to_a_notice_are_heard(game):
    paused_and_resumed(game)
    game.forum.posts(game.thread)[-1].source += "\nDay extended."
    run_out(game)
    assert dead(game) == [] and "moves the deadline" in game.received("Boss")[-1]


def test_an_answer_to_a_caution_holds_when_a_new_version_rewords_it(game, monkeypatch):
    game.forum.add_member("Boss")
    game.file(list(ROLES), moderators=BOSS, setup="3 goon, 2 townie")
    assert "there is something to check" in auto(game)
    tell(game, "1")
    monkeypatch.setitem(entries_in(PLAIN.folders[0] / "setup.toml"), "mafia-is-half", "Too many goons.")
    auto(game)
    assert all(game.received(name) for name in ROLES)
