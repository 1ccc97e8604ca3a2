"""Night actions, ballots and confirmations from the account's inbox."""

import re

import pytest

from tests.played import CAST


def dead(report):
    return sorted(report["deaths"])


def stored(game):
    return b"".join(path.read_bytes() for path in game.modtool.folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles", "Asia/Kolkata"])
def test_only_the_players_pms_of_this_phase_are_opened(game, zone):
    game.forum.users["Mod"].zone = zone
    game.forum.log_in("Mod")
    game.forum.box_size = 100
    old = game.write_to_mod("Dan", "kill Ann, quintessentially")
    game.clock.advance(minutes=5)
    game.file(phase="night")
    game.write_to_mod("Dan", "kill Eve")
    game.forum.add_member("Aunt")
    letters = [game.write_to_mod("Aunt", "A recipe for quince") for _ in range(30)]
    assert dead(game.modtool.json("night", "--inbox")) == ["Eve"]
    assert not any(pm.is_read for pm in (old, *letters)) and b"quin" not in stored(game)


def test_a_look_at_an_unchanged_inbox_is_one_request(game):
    game.file(phase="night")
    for _ in range(30):
        game.write_to_mod("Dan", "kill Eve")
    game("night", "--inbox")
    before = len(game.forum.requests)
    assert dead(game.modtool.json("night", "--inbox")) == ["Eve"]
    assert len(game.forum.requests) == before + 1


def test_a_pm_speaks_for_its_sender_and_a_file_adds_rulings(game):
    game.file(phase="night")
    game.forum.add_member("Da")
    game.write_to_mod("Da", "kill Ann")
    game.write_to_mod("Dan", "kill Eve")
    game.modtool.write("rulings.txt", "mod: kill Cat")
    assert dead(game.modtool.json("night", "rulings.txt", "--inbox")) == ["Cat", "Eve"]


def test_a_pm_after_the_deadline_is_late(game):
    game.file(phase="night")
    game("record", "deadline", "in 1 hour")
    game.write_to_mod("Dan", "kill Eve")
    game.clock.advance(hours=2)
    game.write_to_mod("Dan", "kill Cat")
    assert dead(game.modtool.json("night", "--inbox")) == ["Eve"]


def test_the_text_first_seen_is_kept_and_an_edit_holds_the_night(game):
    game.file(phase="night")
    pm = game.write_to_mod("Dan", "kill Eve")
    game("night", "--inbox")
    pm.body = "kill Cat"
    told = game("night", "--inbox", "--commit", status=1).stderr
    assert "kill Eve" in told and 'edited to say "kill Cat"' in told and len(game.state.living) == 5
    game.modtool.write("rulings.txt", "Dan: kill Eve")
    game("night", "rulings.txt", "--inbox", "--commit")
    assert not game.state["Eve"].alive


def test_a_pm_edited_unseen_is_not_trusted_after_the_deadline(game):
    game.file(phase="night")
    game("record", "deadline", "in 1 hour")
    pm = game.write_to_mod("Dan", "kill Eve")
    game.clock.advance(hours=2)
    game.forum.edit_pm(pm, "kill Cat")
    assert "was edited" in game("night", "--inbox", "--commit", status=1).stderr


def test_a_nearly_full_inbox_is_pointed_out(game):
    game.file(phase="night")
    game.forum.box_size = 8
    game.write_to_mod("Dan", "kill Eve")
    assert "room for 7 more" in game("night", "--inbox").stderr


@pytest.mark.parametrize("room", [0, 1])
def test_no_night_is_recorded_while_pms_may_be_held_back(game, room):
    game.file(phase="night")
    game.forum.box_size = 1 + room
    old = game.write_to_mod("Cat", "Good night.")
    game.forum.deliver("Mod")
    game.write_to_mod("Dan", "kill Eve")
    game.write_to_mod("Ann", "investigate Dan")
    assert "inbox is full" in game("night", "--inbox", "--commit", status=1).stderr
    game.forum.all_pms.remove(old)
    game.forum.box_size = 3
    assert dead(game.modtool.json("night", "--inbox")) == ["Eve"]


def test_two_games_on_one_account_do_not_mix(game):
    game.file(phase="night", title="Harbour")
    other = game.forum.start_thread("Mod")
    game.file(phase="night", title="Harbour II", name="other.toml", thread=other)
    game("night", "--inbox", "--game", "other.toml")
    game.write_to_mod("Dan", "kill Eve", "Re: Harbour: role for Dan")
    theirs = game.write_to_mod("Dan", "kill Cat", "Re: Harbour II: role for Dan")
    assert dead(game.modtool.json("night", "--inbox")) == ["Eve"] and not theirs.is_read
    assert dead(game.modtool.json("night", "--inbox", "--game", "other.toml")) == ["Cat"]
    game.write_to_mod("Dan", "kill Ann", "My kill")
    assert "another game" in game("night", "--inbox", "--commit", status=1).stderr


def test_each_player_is_answered_once_with_what_was_understood(game):
    game.file(phase="night")
    game.write_to_mod("Dan", "kill Eve")
    game.write_to_mod("Bob", "protect Nobodyinparticular")
    for _ in range(2):
        game("night", "--inbox", "--answer", "--yes")
    (to_dan,), (to_bob,) = game.received("Dan"), game.received("Bob")
    assert re.search("Understood.*Eve", to_dan) and "Understood" not in to_bob and "Eve" not in to_bob
    assert game.posted == [] and len(game.state.living) == 5


def test_offline_sends_no_answer(game):
    game.file(phase="night")
    game.write_to_mod("Dan", "kill Eve")
    game("night", "--inbox")
    before = len(game.forum.requests)
    assert "--offline" in game("night", "--inbox", "--offline", "--answer", "--yes", status=2).stderr
    assert len(game.forum.requests) == before


def test_a_player_who_is_named_and_has_written_is_done_once(game):
    game.file(CAST, "day", {"confirmations": "private"})
    game.write_to_mod("Cat", "done")
    game("record", "done", "Cat", "--inbox")
    assert game.state.done == ("Cat",)


def test_private_ballots_come_from_the_inbox(game):
    game.file(phase="day", rules={"voting": "private", "at_deadline": "plurality"})
    for voter, target in (("Ann", "Cat"), ("Bob", "Dan"), ("Ann", "Dan")):
        game.write_to_mod(voter, f"vote {target}")
    game("end-day", "--inbox", "--now", "--commit")
    assert [seat.name for seat in game.state.seats if not seat.alive] == ["Dan"]


def test_saying_done_neither_changes_an_action_nor_holds_up_the_night(game):
    game.file(CAST, "night", {"confirmations": "private"})
    game.write_to_mod("Dan", "kill Cat")
    game.write_to_mod("Dan", "done")
    game.write_to_mod("Bob", "Protect Eve. I'm done.")
    game.write_to_mod("Ann", "Done", "investigate Dan")
    game("night", "--inbox", "--commit")
    assert [seat.name for seat in game.state.seats if not seat.alive] == ["Cat"]
    assert "night-1/result/Ann" in game.receipts


def test_confirmations_come_from_the_inbox(game):
    game.file(CAST, rules={"confirmations": "private"})
    game("pms", "--send", "--yes")
    game.write_to_mod("Ann", "Confirmed, thanks!")
    game.say("Bob", "/confirm")
    assert game.modtool.json("signups", "--inbox")["unconfirmed"] == ["Cat", "Dan", "Eve"]
    game.clock.advance(minutes=5)
    game("record", "day")
    game.write_to_mod("Cat", "done")
    game("record", "done", "--inbox")
    assert game.state.done == ("Cat",)
