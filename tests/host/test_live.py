"""No player or outsider can hold the game, each question has a choice that works, and waits tell nothing."""

import errno
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from modtool.host import open_question
from modtool.host.forum_host import forum_host
from tests.host.test_host import auto, dead, look, start, tell
from tests.host.test_players import DAY_VIGILANTE
from tests.played import CAST


def choose(game, label):
    """Boss takes that choice of the latest question."""
    question = [pm for pm in game.forum.pms("Boss") if pm.subject.startswith("Question")][-1]
    found = re.search(rf"(\d+)\. [^\n]*{label}", question.body)
    assert found, question.body
    tell(game, found[1], f"Re: {question.subject}")
    auto(game)


def at_the_deadline(game):
    game.clock.advance(minutes=65)
    auto(game)


def test_one_choice_settles_a_flood_and_nothing_late_voids_it(game):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Eve")
    pms = [game.write_to_mod("Dan", f"or perhaps not, {number}") for number in range(5)]
    at_the_deadline(game)
    game.write_to_mod("Dan", "or maybe the other one")
    game.forum.withdraw_pm(game.write_to_mod("Ann", "oops"))
    pms[0].body = "kill Cat"
    choose(game, "Ignore those 5 PMs from Dan")
    assert dead(game) == ["Eve"]


@pytest.mark.parametrize("order", ["Bob: protect Eve", "extend 12 hours"])
def test_ending_a_night_by_hand_does_not_overtake_an_order_to_the_host(game, order):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Eve")
    look(game)
    tell(game, order)
    game.clock.advance(minutes=65)
    assert "modtool host --once" in game("night", "--inbox", "--commit", status=1).stderr
    look(game)
    game.write_to_mod("Bob", "protect Eve")
    game("night", "--inbox", "--commit")
    assert (game.state.ended, dead(game)) == (True, [])


@pytest.mark.parametrize(
    ("text", "left_out", "died"),
    [
        ("Bob: protect Eve\nclose night", "close night", []),
        ("close night\nBob: protect Eve\nThanks, Boss", "close night", []),
        ("Bob: protect Eve\nPS: good night", "PS: good night", []),
        ("extend 2 hours\nclose night", "close night", ["Eve"]),
        ("status\npause", "pause", ["Eve"]),
    ],
)
def test_no_order_in_a_pm_is_dropped_in_silence(game, text, left_out, died):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Eve")
    tell(game, text)
    auto(game)
    assert f'"{left_out}"' in game.received("Boss")[-1] and game.state.phase == "night"
    at_the_deadline(game)
    assert (game.state.phase, dead(game)) == ("day", died)


def test_an_action_that_was_late_is_acknowledged_once_an_extension_lets_it_count(game):
    start(game, "night", hours=1)
    game.clock.advance(minutes=65)
    game.write_to_mod("Dan", "kill Eve")
    look(game)
    assert "after the deadline" in game.received("Dan")[-1]
    game("record", "deadline", "in 1 hour")
    look(game), look(game)
    assert len(game.received("Dan")) == 2 and "in time after all. Understood: you kill Eve" in game.received("Dan")[1]


def test_a_name_that_two_accounts_have_had_is_asked_about_before_a_replacement(game):
    start(game)
    game("pms", "--send", "--yes")
    game("record", "death", "Cat")
    game.forum.rename("Cat", "Kitty")
    game.forum.add_member("Cat")
    game.say("Kitty", "Hello again."), game.say("Cat", "I can replace in.")
    auto(game)
    tell(game, "replace Dan with Cat")
    auto(game)
    [outsider] = re.findall(r'"(Cat \(account \d+\))" for the other', game.received("Boss")[-1])
    assert game.state["Dan"].name == "Dan"
    tell(game, f"replace Dan with {outsider}")
    auto(game)
    assert "Goon" in game.received("Cat")[-1] and len(game.received("Kitty")) == 1


def test_an_edited_pm_can_be_taken_as_it_was_first_read(game):
    start(game, "night", hours=1)
    pm = game.write_to_mod("Dan", "kill Eve")
    game.forum.withdraw_pm(game.write_to_mod("Bob", "protect Eve"))
    auto(game)
    pm.body = "kill Cat"
    at_the_deadline(game)
    choose(game, "as it was first read")
    assert dead(game) == ["Eve"]


def test_a_player_who_refuses_their_result_holds_nothing_and_gets_it_later(game):
    start(game, "night", hours=1)
    game.write_to_mod("Ann", "investigate Dan")
    auto(game)
    game.forum.users["Ann"].takes_pms = False
    at_the_deadline(game)
    assert "could not deliver" in game.received("Boss")[-1]
    game.vote("Cat", "Ann", "Bob", "Dan")
    auto(game)
    assert dead(game) == ["Cat"]
    game.forum.users["Ann"].takes_pms = True
    at_the_deadline(game)
    assert "Dan" in game.received("Ann")[1]


@pytest.mark.parametrize("is_in_time", [True, False])
def test_a_full_inbox_is_asked_about_only_if_it_filled_in_time(game, is_in_time):
    start(game, "night", hours=1)
    game.forum.box_size = 2
    game.write_to_mod("Dan", "kill Eve")
    game.clock.advance(minutes=1 if is_in_time else 65)
    game.write_to_mod("Cat", "alive")
    at_the_deadline(game)
    assert dead(game) == ([] if is_in_time else ["Eve"])
    if is_in_time:
        open_question.answer(game.opened, open_question.open_question(game.opened), 1)
        auto(game)
        assert dead(game) == ["Eve"]


@pytest.mark.parametrize("ruling", ["mod: force Cat", "mod: dance"])
def test_a_ruling_that_cannot_be_followed_can_be_left_out(game, ruling):
    start(game, "night", hours=1)
    tell(game, ruling)
    at_the_deadline(game)
    choose(game, "Leave out")
    assert game.state.phase == "day"


def test_a_night_that_the_rules_cannot_decide_offers_the_rulings_that_settle_it(game):
    guards = [{"name": name, "role": "bodyguard"} for name in ("Ann", "Bob")]
    start(game, "night", [*guards, *CAST[2:]], hours=1)
    for name, action in (("Ann", "guard Eve"), ("Bob", "guard Eve"), ("Dan", "kill Eve")):
        game.write_to_mod(name, action)
    at_the_deadline(game)
    choose(game, "Let Bob's action go ahead")
    assert dead(game) == ["Bob"]


def test_a_day_that_the_rules_cannot_end_is_ended_by_hand(game):
    start(game, hours=1, hammer=False)
    game.vote("Cat", "Ann", "Bob", "Dan")
    at_the_deadline(game)
    choose(game, "Cat voted out")
    assert (dead(game), game.state.phase) == (["Cat"], "night")


def test_a_question_that_is_still_there_after_its_answer_is_asked_anew(game):
    start(game, "night", hours=1, day_threads=True)
    game("record", "day"), game("record", "night", "--deadline", "in 1 hour")
    at_the_deadline(game)
    choose(game, "I have mended it")
    assert sum("cannot go on until" in pm for pm in game.received("Boss")) == 2


def test_a_question_that_another_displaced_is_sent_again(game):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Ann or Bob?")
    at_the_deadline(game)
    old = game.modtool.read("game.toml")
    game.modtool.write("game.toml", old[: old.index("# modtool")])
    auto(game)
    choose(game, "Put them back")
    choose(game, "Ignore")
    assert game.state.phase == "day"


def test_steps_that_an_editor_dropped_are_put_back_on_request(game):
    start(game)
    old = game.modtool.read("game.toml")
    game("record", "death", "Cat")
    game.modtool.write("game.toml", old)
    auto(game)
    choose(game, "Put them back")
    assert dead(game) == ["Cat"]


@pytest.mark.parametrize(("choice", "died"), [("in time", "Dan"), ("late", "Cat")])
def test_a_day_kill_in_the_minute_of_the_hammer_is_asked_about(game, choice, died):
    start(game, players=[*DAY_VIGILANTE, {"name": "Gus", "role": "goon"}])
    game.vote("Cat", "Ann", "Bob", "Dan", "Eve")
    game.write_to_mod("Ann", "kill Dan")
    game.clock.advance(minutes=5)
    auto(game)
    assert dead(game) == []
    choose(game, f"It was {choice}")
    assert dead(game)[-1] == died and len(game.received("Ann")) == 1


@pytest.mark.parametrize(("choice", "holder"), [("Approve it", "Uma"), ("Leave it", "Eve")])
def test_a_replacement_that_changes_the_day_waits_for_approval(game, choice, holder):
    start(game)
    game.forum.add_member("Uma")
    game.vote("Cat", "Ann", "Bob", "Uma")
    tell(game, "replace Eve with Uma")
    auto(game)
    assert "Cat: from 2 to 3" in "".join(game.received("Boss")) and game.state["Eve"].name == "Eve"
    choose(game, choice)
    assert game.state["Eve"].name == holder and "".join(game.received("Uma")).count("Your role") == (holder == "Uma")


@pytest.mark.parametrize("is_paused_first", [False, True])
def test_a_dawn_that_was_taken_back_is_asked_about_each_time(game, is_paused_first):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Eve")
    at_the_deadline(game)
    if is_paused_first:
        tell(game, "pause")
        auto(game)
    for _ in range(2):
        while dead(game):
            game("undo")
        auto(game), auto(game)
        assert dead(game) == []
        choose(game, "Do that now")
        assert dead(game) == ["Eve"]


def test_a_role_that_is_corrected_after_its_pm_is_sent_only_on_approval(game):
    start(game)
    game("pms", "--send", "--yes")
    game.modtool.write("game.toml", game.modtool.read("game.toml").replace('"doctor"', '"tracker"'))
    auto(game)
    assert len(game.received("Bob")) == 1
    choose(game, "Send these")
    assert "Tracker" in game.received("Bob")[-1]


def test_an_old_copy_of_the_folder_only_asks_and_repeats_no_order(game, tmp_path_factory):
    start(game)
    auto(game)
    copy = shutil.copytree(game.modtool.folder, tmp_path_factory.mktemp("old") / "copy")
    tell(game, "extend 6 hours")
    auto(game)
    deadline = game.state.deadline  # as the thread was told
    shutil.rmtree(game.opened.records.folder)
    shutil.copytree(copy, game.modtool.folder, dirs_exist_ok=True)
    game.clock.advance(minutes=5)
    game.write_to_mod("Ann", "alive")
    auto(game)
    assert game.received("Ann") == []
    choose(game, "Go on from this folder")
    assert (game.state.deadline, len(game.posted), len(game.received("Ann"))) == (deadline, 1, 1)


def test_a_full_disk_is_waited_out(game, monkeypatch):
    start(game)
    game.write_to_mod("Ann", "alive")
    look(game)
    game.write_to_mod("Bob", "alive")
    opening, pauses = Path.open, []

    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr(Path, "replace", full)
        disk.setattr(Path, "open", lambda path, mode="r", **how: (full if "a" in mode else opening)(path, mode, **how))

        def pause(seconds):
            pauses.append(len(game.received("Bob")))
            disk.undo()
            return len(pauses) == 2

        forum_host(game.opened, auto=True, echo=full).run(60, pause)
    assert pauses == [0, 1]


COPS = ["Ann", "Bob", "Cat"]


@pytest.mark.parametrize("is_limit_known", [True, False])
def test_no_wait_after_dawn_tells_how_many_results_were_sent(game, monkeypatch, tmp_path, is_limit_known):
    """Ann's result, an answer that waited at dawn, one that was asked for just after it, and the next post."""

    def waits(acting):
        game.forum.flood_seconds, game.thread = 0, game.forum.start_thread("Mod")
        game.clock.advance(days=1)
        for path in game.modtool.folder.glob("game.toml.records/*.json"):
            path.unlink()
        game.forum.all_pms.clear()
        monkeypatch.setenv("MODTOOL_CONFIG_DIR", str(tmp_path / f"config-{len(acting)}"))
        game.forum.log_in("Mod")
        start(game, "night", [*({"name": name, "role": "cop"} for name in COPS), *CAST[3:]], hours=1)
        game.forum.flood_seconds = 15 * is_limit_known
        for name in COPS:
            game.write_to_mod(name, "investigate Dan" if name in acting else "no action")
        auto(game)
        game.clock.time = game.state.deadline
        game.write_to_mod("Eve", "alive")
        game.clock.advance(minutes=1)
        game.forum.flood_seconds, looks = 15, []

        def pause(seconds):
            if not looks:
                game.forum.send_pm("Dan", "Mod", "Hello", "alive")
                for name in COPS:
                    game.forum.reply(name, game.thread, "[b]Vote: Eve[/b]")
            looks.append(game.clock.sleep(seconds))
            return len(looks) == 2

        forum_host(replace(game.opened, sleep=game.clock.sleep), auto=True).run(60, pause)
        dawn, flip = (post.time for post in game.forum.posts(game.thread)[1:] if post.author == "Mod")
        return [flip - dawn, *(game.forum.pms(name)[-1].time - dawn for name in ("Ann", "Eve", "Dan"))]

    assert waits(COPS) == waits(["Ann"])
