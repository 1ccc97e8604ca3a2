"""What players are told follows the game file: while a text waits, after it has gone, and with records that are old."""

import json
import re
import shutil

import pytest

from modtool.app.core.outbox import receipts, unsent
from modtool.app.mail.own_posts import add_story
from modtool.app.review.game_file import undo
from tests.played import ROLES, ForumGame
from tests.venues.forum.stand_ins import STAND_INS

SEND = ("--send", "--yes")


def edit(game, old, new):
    text = game.modtool.read("game.toml")
    assert old in text
    game.modtool.write("game.toml", text.replace(old, new))


def swap_dan_and_eve(game):
    edit(game, 'name = "Dan"\nrole = "goon"', 'name = "Dan"\nrole = "vanilla-townie"')
    edit(game, 'name = "Eve"\nrole = "vanilla-townie"', 'name = "Eve"\nrole = "goon"')


def dawn(game, actions, *more):
    game.modtool.write("actions.txt", actions)
    return game("night", "actions.txt", "--commit", *more)


def lose_the_outbox(game):
    (game.modtool.folder / "game.toml.records" / "outbox.json").unlink()


def all_sent(game):
    return game.posted, [(pm.to, pm.body) for pm in game.forum.all_pms if pm.sender == "Mod"]


def meanwhile(game, action):
    """Does it once, as the sender first waits for the flood limit."""
    game.forum.flood_seconds, sleep, waits = 15, game.clock.sleep, []

    def waiting(seconds):
        waits.append(seconds)
        if len(waits) == 1:
            action()
        sleep(seconds)

    return waiting


# While a text waits


def test_waiting_role_pms_follow_a_swap_and_their_sheet_goes(game):
    game.file()
    game("pms")
    swap_dan_and_eve(game)
    game("status")
    assert not (game.modtool.folder / "pms").exists()
    game("send", "--yes")
    ((dans,), (eves,), (anns,)) = map(game.received, ["Dan", "Eve", "Ann"])
    assert "Goon" in eves and "Goon" not in dans
    assert "replaces it" in eves and "replaces" not in anns


def test_roles_are_swapped_while_their_pms_are_leaving(game, monkeypatch):
    game.file()
    monkeypatch.setattr("modtool.cli.options.sleep", meanwhile(game, lambda: swap_dan_and_eve(game)))
    game("pms", *SEND)
    (first,) = game.forum.all_pms[:1]
    game("send", "--yes")
    assert "Goon" in game.received("Eve")[-1] and "Goon" not in game.received("Dan")[-1]
    assert {name: len(game.received(name)) for name in ROLES} == dict.fromkeys(ROLES, 1) | {
        name: 2 for name in ("Dan", "Eve") if name == first.to
    }


def test_a_waiting_flip_follows_the_role_and_keeps_its_count_and_story(game):
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    game.modtool.write("story.txt", "The rope creaks.")
    game("end-day", "--commit", "--story", "story.txt")
    add_story(game.opened, unsent(game.opened)[0], "Gulls circle.")
    edit(game, 'name = "Cat"\nrole = "vanilla-townie"', 'name = "Cat"\nrole = "tracker"')
    game("send", "--yes")
    (post,) = game.posted
    assert "Vanilla" not in post
    places = [post.index(words) for words in ("Gulls circle.", "Cat (3)", "The rope creaks.", "Tracker", "Night 1")]
    assert places == sorted(places)


def test_a_waiting_opening_gives_the_deadline_as_it_now_is(game):
    game.file()
    game("record", "night", "--deadline", "2027-03-05 18:00")
    game("record", "deadline", "2027-03-06 21:00")
    game("send", "--yes")
    assert "21:00" in game.posted[0] and "18:00" not in game.posted[0]


def test_a_waiting_count_is_withdrawn_once_the_game_has_changed(game):
    game.file(phase="day")
    game.vote("Cat", "Ann")
    game.forum.expire_sessions()
    game("votecount", *SEND, status=1)
    game("record", "ruling", 2, "--ignore")
    game.forum.log_in("Mod")
    assert "Nothing waits" in game("send").stderr and game.posted == []


def test_waiting_posts_go_to_the_corrected_thread(game):
    game.file(phase="day", rules={"howls": True})
    game("record", "death", "Cat")
    game("record", "howl", "Dan", "Awoo")
    right = game.forum.start_thread("Mod")
    edit(game, game.thread, right)
    game("send", "--yes")
    assert game.posted == [] and len(game.forum.posts(right)) == 3


def test_a_result_is_not_sent_once_its_night_is_undone_in_mid_sending(game, monkeypatch):
    game.file(phase="night")
    monkeypatch.setattr("modtool.cli.options.sleep", meanwhile(game, lambda: undo(game.opened)))
    dawn(game, "Ann: investigate Dan\nDan: kill Eve", *SEND)
    assert len(game.posted) == 1 and game.received("Ann") == []


def test_nothing_leaves_while_the_roles_have_a_mistake(game):
    game.file()
    game("pms")
    edit(game, '"goon"', '"gooon"')
    assert "gooon" in game("send", "--yes", status=1).stderr and game.forum.all_pms == []


# After it has gone


def test_only_those_whose_role_has_changed_get_a_correction_once_it_is_approved(game):
    game.file(phase="day")
    game("pms", *SEND)
    swap_dan_and_eve(game)
    assert "modtool send" in game("votecount", *SEND).stderr and "modtool send" in game("status").output
    game("send", input="n\n", status=1)
    assert len(game.forum.all_pms) == 5
    game("send", "--yes")
    assert [pm.to for pm in game.forum.all_pms[5:]] in (["Dan", "Eve"], ["Eve", "Dan"])
    assert game.received("Eve")[-1].startswith("[b]Correction") and "Goon" in game.received("Eve")[-1]
    assert "Nothing waits" in game("send").stderr


def test_a_slip_in_the_file_that_is_put_back_needs_no_correction(game):
    game.file(phase="day")
    game("pms", *SEND)
    before = game.modtool.read("game.toml")
    swap_dan_and_eve(game)
    game("status")
    game.modtool.write("game.toml", before)
    assert "Nothing waits" in game("send").stderr and "Already sent" in game("pms", *SEND).stderr


def test_the_game_going_on_makes_no_text_false(game):
    game.forum.add_member("Uma")
    roles = ROLES | {"Fay": "goon", "Gus": "deputy", "Hal": "vigilante"}
    game.file([{"name": name, "role": role} for name, role in roles.items()])
    for words in (["pms"], ["opening"], ["record", "night", "--number", 1]):
        game(*words, *SEND)
    dawn(game, "Ann: investigate Dan\nDan: kill Eve\nHal: kill Cat", "--open-day", *SEND)
    game("record", "replace", "Fay", "Uma", *SEND)
    game("record", "deadline", "in 30 hours")
    game.modtool.write("templates/dawn.j2", "Morning.")
    edit(game, "format = 1", 'format = 1\ntitle = "Harbour"')
    assert "Nothing waits" in game("send").stderr


def test_a_new_rule_corrects_the_opening_of_the_running_day_alone(game):
    game.file(rules={"hammer": True})
    game("record", "day", *SEND)
    game.vote("Cat", "Ann", "Bob", "Dan")
    game("end-day", "--commit", *SEND)
    dawn(game, "Dan: pass", "--open-day", *SEND)
    edit(game, "hammer = true", "hammer = false")
    game("send", "--yes")
    assert len(game.posted) == 4 and "Correction" in game.posted[3] and "Day 2 begins" in game.posted[3]

    edit(game, 'name = "Cat"\nrole = "vanilla-townie"', 'name = "Cat"\nrole = "tracker"')
    game("send", "--yes")
    assert len(game.posted) == 5 and "Tracker" in game.posted[4] and "Night 1 begins" not in game.posted[4]


@pytest.mark.parametrize("setting", ["clear_sent_pms = true", "posts_per_hour = 3", 'remind_before = "5 hours"'])
def test_the_opening_post_is_corrected_only_for_a_setting_that_it_states(game, setting):
    game.file(rules={"hammer": True})
    for words in (["opening"], ["record", "day"], ["record", "death", "Cat"]):  # so the post would now read otherwise
        game(*words, *SEND)
    edit(game, "hammer = true", f"hammer = true\n{setting}")
    assert "Nothing waits" in game("send").stderr
    edit(game, "hammer = true", "hammer = false")
    assert "Nothing waits" not in game("send", "--yes").stderr


@pytest.mark.parametrize(
    ("actions", "told"),
    [("Ann: investigate Dan", ["Dan"]), ("Ann: investigate Cat", ["Dan", "Cat"]), ("Ann: pass", ["Dan", "disregard"])],
)
def test_a_corrected_dawn_tells_the_cop_only_what_has_changed(game, actions, told):
    game.file(phase="night")
    dawn(game, "Ann: investigate Dan\nDan: kill Eve", *SEND)
    game("undo")
    dawn(game, f"{actions}\nDan: kill Bob", *SEND)
    game("send", "--yes")
    assert [words in pm for words, pm in zip(told, game.received("Ann"), strict=True)] == [True] * len(told)
    assert all("Correction" in pm for pm in game.received("Ann")[1:])
    assert len(game.posted) == 2 and "Correction" in game.posted[1] and "Bob" in game.posted[1]


def test_the_same_dawn_again_is_not_posted_twice(game):
    game.file(phase="night")
    dawn(game, "Ann: investigate Dan\nDan: kill Eve", *SEND)
    before = all_sent(game)
    game("undo")
    game.clock.advance(minutes=5)
    assert "Already sent" in dawn(game, "Ann: investigate Dan\nDan: kill Eve", *SEND).stderr
    assert all_sent(game) == before and "Nothing waits" in game("send").stderr


def test_what_was_taken_back_in_public_is_told_again_when_it_is_recorded_again(game):
    game.file(phase="day")
    game("record", "death", "Cat", *SEND)
    game("undo")
    game("send", "--yes")
    game("record", "death", "Cat", *SEND)
    assert ["disregard" in post for post in game.posted] == [False, True, False] and "Cat" in game.posted[2]


def test_a_correction_that_the_moderator_ticks_off_is_not_proposed_again(game):
    game.file(phase="day")
    game("record", "death", "Cat", *SEND)
    game("undo")
    game("send", "--done", "retraction/death/Cat")
    game("record", "prod", "Ann", *SEND)
    assert "Nothing waits" in game("send").stderr and len(game.posted) == 1


def test_a_second_deal_replaces_every_role_pm(game):
    game.file(list(ROLES), setup="goon, cop, 3 vanilla-townie")
    for words in (["deal"], ["pms"], ["deal", "--again"], ["pms"]):
        game(*words, *SEND)
    assert all("Correction" in game.received(name)[1] for name in ROLES) and len(game.forum.all_pms) == 10


def test_a_deal_that_is_changed_by_hand_after_its_pms_holds_the_start(game):
    game.file(list(ROLES), setup="goon, cop, 3 vanilla-townie")
    game("deal", *SEND)
    game("pms", *SEND)
    edit(game, 'role = "cop"', 'role = "doctor"')
    assert "no longer be true" in game("send", "--yes", status=1).stderr
    game("host", "--auto", "--once")
    assert "no longer be true" in game.received("Mod")[-1] and game.state.phase == "setup"


def test_a_new_rule_updates_the_first_post_and_keeps_its_story(game):
    game.file(rules={"day_length": "3 days"})
    game.forum.expire_sessions()
    game("opening", *SEND, status=1)
    add_story(game.opened, unsent(game.opened)[0], "Fog rolls in.")
    game.forum.log_in("Mod")
    game("send", "--yes")
    edit(game, "3 days", "5 days")
    game("send", "--yes")
    assert "5 days" in game.forum.posts(game.thread)[0].source and game.posted == []
    game("record", "day", *SEND)
    assert game.forum.posts(game.thread)[0].source.count("Fog rolls in.") == 1


def test_the_running_phase_is_announced_again_in_the_corrected_thread(game):
    game.file()
    game("record", "night", *SEND)
    right = game.forum.start_thread("Mod")
    edit(game, game.thread, right)
    game("send", "--yes")
    assert [post.source for post in game.forum.posts(right)[1:]] == game.posted


# Seats and recipients


def test_a_dead_player_is_sent_the_role_of_their_second_seat(game):
    game.file(phase="day")
    game("pms", *SEND)
    game("record", "death", "Cat", *SEND)
    game("record", "replace", "Dan", "Cat", *SEND)
    assert "Goon" in game.received("Cat")[1] and "Correction" not in game.received("Cat")[1]


def test_a_substitute_is_owed_their_role_however_they_were_recorded(game):
    game.forum.add_member("Uma")
    game.file(phase="day")
    game("pms", *SEND)
    game("record", "replace", "Ann", "Uma")
    game("send", "--yes")
    assert "Cop" in game.received("Uma")[0] and len(game.received("Ann")) == 1


@pytest.mark.parametrize("has_outbox", [True, False])
def test_a_substitute_is_owed_their_role_where_the_host_sent_the_others(game, has_outbox):
    game.file()
    game.forum.add_member("Uma")
    game("host", "--auto", "--once")
    game("record", "day", *SEND)
    if not has_outbox:
        lose_the_outbox(game)
    game.say("Mod", "Uma is joining us.")
    game.say("Uma", "[b]Vote: Cat[/b]")
    game.vote("Cat", "Ann", "Bob")
    game("host", "--auto", "--once")
    for choice in ("replaced in: Dan", "Send these"):
        assert game.received("Uma") == []
        question = [pm for pm in game.forum.pms("Mod") if pm.subject.startswith("Question")][-1]
        game.write_to_mod("Mod", re.search(rf"(\d+)\. .*{choice}", question.body)[1], f"Re: {question.subject}")
        game("host", "--auto", "--once")
    assert "Goon" in game.received("Uma")[0]


def test_a_misspelt_name_is_found_before_anything_is_recorded_or_announced(game):
    game.file(list(ROLES), setup="goon, cop, 3 vanilla-townie")
    edit(game, '"Eve"', '"Evee"')
    assert "Evee" in game("deal", *SEND, status=1).stderr and not game.state.has_roles
    game("record", "replace", "Bob", "Umma")
    assert "Umma" in game("send", "--yes", status=1).stderr and game.posted == []


def test_no_role_pm_names_a_thread_that_does_not_exist(game):
    game.file(thread=game.thread + "99")
    game("pms", *SEND, status=1)
    assert game.forum.all_pms == []


def test_one_role_pm_goes_again_on_request_once_its_words_differ(game):
    game.file(phase="day")
    game("pms", *SEND)
    assert "--again role-pm/Ann" in game("pms", "Ann", *SEND).stderr
    edit(game, "format = 1", 'format = 1\ntitle = "Harbour"')
    game("pms", "Ann", *SEND)
    assert len(game.forum.all_pms) == 6 and "Harbour" in game.received("Ann")[1]


# Records that are old or lost


@pytest.fixture
def put_back(game, tmp_path_factory):
    """Call it to copy the folder, and what it gives to put that copy back."""

    def copy():
        kept = shutil.copytree(game.modtool.folder, tmp_path_factory.mktemp("kept") / "game")

        def restore():
            shutil.rmtree(game.modtool.folder / "game.toml.records")
            shutil.copytree(kept, game.modtool.folder, dirs_exist_ok=True)

        return restore

    return copy


def test_role_pms_go_once_though_the_outbox_is_lost(game):
    game.file()
    game("pms", *SEND)
    game.clock.advance(days=2)
    lose_the_outbox(game)
    game("pms", *SEND)
    assert len(game.forum.all_pms) == 5 and set(game.receipts.values()) == {"sent"}


def test_an_old_copy_sends_none_of_its_waiting_texts_twice(game, put_back):
    game.file(phase="night")
    game.forum.expire_sessions()
    game.modtool.write("actions.txt", "Ann: investigate Dan\nDan: kill Eve")
    game("night", "actions.txt", "--commit", *SEND, status=1)
    restore = put_back()
    game.forum.log_in("Mod")
    game("send", "--yes")
    before = all_sent(game)
    restore()
    game.clock.advance(hours=3)
    game("send", "--yes")
    assert all_sent(game) == before and "Nothing waits" in game("send").stderr


@pytest.mark.parametrize("step", [("record", "death", "Cat"), ("record", "night")])
def test_an_old_copy_stops_where_the_thread_is_further_on(game, put_back, step):
    game.file(phase="day")
    restore = put_back()
    game(*step, *SEND)
    restore()
    error = game("record", "prod", "Ann", *SEND, status=1).stderr
    assert "further on" in error and "Post 2" in error and "modtool send --done other-copy" in error
    assert len(game.posted) == 1 and game.received("Ann") == []
    game("send", "--done", "other-copy")
    game("send", "--yes")
    assert "goes back to day 1" in game.posted[1]
    game("record", "prod", "Ann", *SEND)


def test_after_the_outbox_is_lost_a_new_step_is_not_taken_for_an_earlier_one(game):
    game.file([{"name": name, "role": role} for name, role in (ROLES | {"Fay": "cop", "Gus": "cop"}).items()], "day")
    game.vote("Cat", "Ann", "Bob", "Dan", "Eve")
    game.write_to_mod("Ann", "alive")
    game("host", "--auto", "--once")
    edit(game, "[rules]", "[rules]\nnights = false")
    game("record", "day", "--post", len(game.forum.posts(game.thread)))
    lose_the_outbox(game)
    (game.modtool.folder / "game.toml.records" / "other-copy.json").unlink()
    game.clock.advance(minutes=10)
    game.vote("Eve", "Ann", "Bob", "Dan", "Fay")
    assert "further on" in game("end-day", "--commit", *SEND, status=1).stderr
    game("send", "--done", "other-copy")
    game("end-day", "--commit", *SEND)
    assert len(game.posted) == 2 and "Eve" in game.posted[1]


def test_nothing_overtakes_a_flip_that_could_not_be_posted(game):
    game.file(phase="day", moderators=["Mod", "Boss"])
    game.forum.add_member("Boss")
    game("opening", *SEND)
    game.vote("Cat", "Ann", "Bob", "Dan")
    game.forum.topics[game.thread].is_locked = True
    game("end-day", "--commit", *SEND, status=1)
    game.forum.topics[game.thread].is_locked = False
    assert "in order" in game("record", "death", "Eve", *SEND, status=1).stderr
    game.clock.advance(minutes=10)
    game.write_to_mod("Boss", "close night")
    game("host", "--auto", "--once")
    assert game.posted == [] and "Night 1" not in game.forum.posts(game.thread)[0].source
    assert (game.state.phase, game.state.ended) == ("night", False)
    game("send", "--yes")
    assert ["Cat" in game.posted[0], "Eve" in game.posted[1]] == [True, True]


def test_a_flip_that_was_stuck_in_an_old_copy_is_not_posted_twice(game, put_back):
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    game.forum.topics[game.thread].is_locked = True
    game("end-day", "--commit", *SEND, status=1)
    restore = put_back()
    game.forum.topics[game.thread].is_locked = False
    game("send", "--yes")
    game.clock.advance(minutes=10)
    dawn(game, "Dan: kill Eve", "--open-day", *SEND)
    restore()
    assert "further on" in game("send", "--yes", status=1).stderr
    game("send", "--done", "other-copy")
    game("send", "--yes")
    assert sum("Cat has been lynched" in re.sub(r"\[.*?\]", "", post) for post in game.posted) == 1
    assert "goes back to night 1" in game.posted[-1]


def reply_to_the_host(game, choice):
    question = [pm for pm in game.forum.pms("Boss") if pm.subject.startswith("Question")][-1]
    game.write_to_mod("Boss", re.search(rf"(\d+)\. .*{choice}", question.body)[1], f"Re: {question.subject}")
    game("host", "--auto", "--once")


def on_to_day_two(game, put_back):
    """The folder is copied before the hammer of day 1. Gives the function that puts it back."""
    seven = [{"name": name, "role": role} for name, role in (ROLES | {"Fay": "doctor", "Gus": "doctor"}).items()]
    game.forum.add_member("Boss")
    game.file(seven, "day", {"day_length": "1 day", "night_length": "1 hour"}, moderators=["Mod", "Boss"])
    game("host", "--auto", "--once")
    restore = put_back()
    game.vote("Cat", "Ann", "Bob", "Dan", "Eve")
    game("host", "--auto", "--once")
    game.write_to_mod("Dan", "kill Gus")
    game.clock.advance(minutes=65)
    game("host", "--auto", "--once")
    game.vote("Dan", "Ann")
    return restore


def test_a_day_that_the_game_has_gone_back_on_holds_nothing(game, put_back):
    on_to_day_two(game, put_back)()
    game("host", "--auto", "--once")
    reply_to_the_host(game, "Go on from this folder")
    game("host", "--auto", "--once")
    assert (game.state.phase, [seat.name for seat in game.state.seats if not seat.alive]) == ("night", ["Cat"])
    assert sum("goes back" in post for post in game.posted) == 1
    assert sum(pm.subject.startswith("Question") for pm in game.forum.pms("Boss")) == 1
    assert "gone back" in game.received("Dan")[-1]


def test_a_day_that_was_taken_back_with_undo_holds_nothing(game, put_back):
    on_to_day_two(game, put_back)
    game("undo"), game("undo")
    assert "NOT SETTLED" in game("votecount").stderr
    game("send", "--yes")
    assert "NOT SETTLED" not in game("votecount").stderr


def test_a_day_opened_by_hand_is_not_skipped_to_unawares(game):
    game.forum.add_member("Boss")
    game.file(phase="day", moderators=["Mod", "Boss"])
    game.vote("Cat", "Ann", "Bob", "Dan")
    game.say("Boss", "Day 2 begins.")
    game.vote("Dan", "Ann")
    game("host", "--auto", "--once")
    assert "with no death and no night" in game.received("Boss")[-1]
    reply_to_the_host(game, "Cat voted out")
    assert not game.state["Cat"].alive


def test_an_old_copy_notices_a_replacement(game, put_back):
    game.forum.add_member("Uma")
    game.file(phase="day")
    restore = put_back()
    game("record", "replace", "Ann", "Uma", *SEND)
    restore()
    assert "Ann is replaced" in game("record", "prod", "Bob", *SEND, status=1).stderr


def test_after_the_outbox_is_lost_questions_keep_their_numbers_and_requests_are_not_repeated(game):
    game.forum.add_member("Boss")
    game.file(phase="day", moderators=["Mod", "Boss"])
    game.say("Eve", "[b]@Mod I need to replace out[/b]")
    for number in (1, 2):
        game.write_to_mod("Ann", "alive")
        game("host", "--auto", "--once")
        game.clock.advance(minutes=10)
        game.write_to_mod("Bob", "alive")
        game("host", "--auto", "--once")
        lose_the_outbox(game)
        game.write_to_mod("Cat", "alive")
        game("host", "--auto", "--once")
        assert game.forum.pms("Boss")[-1].subject.startswith(f"Question {number} ")
        reply_to_the_host(game, "Go on from this folder")
        assert "Done: I go on" in game.received("Boss")[-1] and len(game.received("Cat")) == number
    assert sum("replace out" in pm for pm in game.received("Boss")) == 1


def test_going_back_takes_no_later_pm_for_an_action_and_mends_the_first_post(game, put_back):
    game.forum.add_member("Boss")
    game.file(phase="night", moderators=["Mod", "Boss"])
    game("record", "deadline", "in 2 hours")
    game("opening", *SEND)
    restore = put_back()
    game.write_to_mod("Dan", "kill Eve")
    game.clock.advance(minutes=10)
    game("night", "--inbox", "--commit", "--open-day", *SEND)
    game.clock.advance(minutes=10)
    game.write_to_mod("Dan", "kill Bob")
    restore()
    game("host", "--auto", "--once")
    game.write_to_mod("Boss", "1 thanks", game.forum.pms("Boss")[-1].subject)
    game("host", "--auto", "--once")
    assert "goes back to night 1" in game.posted[-1] and "Night 1" in game.forum.posts(game.thread)[0].source[:80]
    game.clock.advance(hours=3)
    game("host", "--auto", "--once")
    assert len(game.state.living) == 5 and "later phase" in game.received("Boss")[-1]


@pytest.mark.parametrize("is_outbox_lost", [False, True])
def test_going_back_takes_back_the_results_of_a_night_that_no_longer_stands(game, put_back, is_outbox_lost):
    game.file(phase="night")
    restore = put_back()
    dawn(game, "Ann: investigate Dan\nDan: kill Eve", *SEND)
    restore()
    game("record", "prod", "Cat", *SEND, status=1)
    game("send", "--done", "other-copy")
    game("send", "--yes")
    assert len(game.received("Ann")) == 2 and "disregard" in game.received("Ann")[1]
    game.clock.advance(minutes=10)
    if is_outbox_lost:
        lose_the_outbox(game)
    dawn(game, "Ann: investigate Dan\nDan: kill Eve", *SEND)
    assert len(game.received("Ann")) == 3 and "Dan" in game.received("Ann")[2]


@pytest.fixture
def on_mybb(game):
    with STAND_INS["mybb"]("Mod", "Boss", *ROLES, now=game.clock.now) as forum:
        yield ForumGame(game.modtool, forum, game.clock)


def test_a_retraction_that_mybb_took_for_a_repeat_is_still_seen_as_the_last_word(on_mybb, put_back):
    game, night = on_mybb, "Ann: investigate Dan\nDan: kill Eve"
    game.file(phase="night")
    game.say("Cat", "Good night.")
    restore = put_back()
    dawn(game, night, *SEND)
    game("undo")
    game("send", "--yes")
    dawn(game, night, *SEND)
    restore()
    game("record", "prod", "Cat", *SEND, status=1)
    game("send", "--done", "other-copy")
    game("send", "--yes")
    assert "disregard" in game.received("Ann")[-1] and game.forum.pms("Ann")[-1].subject.endswith(")")
    lose_the_outbox(game)
    game.clock.advance(minutes=10)
    dawn(game, night, *SEND)
    assert "Dan" in game.received("Ann")[-1]
    assert "Eve" in game.forum.posts(game.thread)[-1].source.rpartition("goes back")[2]


@pytest.mark.parametrize("steps_before", [1, 2])
def test_an_old_copy_sees_a_step_that_was_joined_to_its_own_last_post(on_mybb, put_back, steps_before):
    game = on_mybb
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    for step in [("votecount",), ("end-day", "--commit")][-steps_before:]:
        game(*step, *SEND)
    restore, posts = put_back(), len(game.forum.posts(game.thread))
    game("record", "prod", "Bob", *SEND)
    dawn(game, "Dan: kill Eve", "--open-day", *SEND)
    assert len(game.forum.posts(game.thread)) == posts
    restore()
    assert "further on" in game("record", "prod", "Ann", *SEND, status=1).stderr
    game("send", "--done", "other-copy")
    game("send", "--yes")
    assert "goes back to night 1" in game.forum.posts(game.thread)[-1].source
    game("record", "prod", "Ann", *SEND)


def test_the_thread_is_told_each_time_that_the_game_goes_back(on_mybb, put_back):
    game = on_mybb
    game.file(phase="night")
    game.say("Cat", "Good night.")
    restore = put_back()
    for _ in range(2):
        dawn(game, "Dan: kill Eve", "--open-day", *SEND)
        game.clock.advance(minutes=5)
        restore()
        game("record", "prod", "Cat", *SEND, status=1)
        game("send", "--done", "other-copy")
        game("send", "--yes")
    assert re.findall("Eve.* died|goes back", game.forum.posts(game.thread)[-1].source)[1::2] == ["goes back"] * 2


def hosted_until_the_outbox_is_lost(game):
    game.file(phase="day", moderators=["Mod", "Boss"])
    game.write_to_mod("Ann", "alive")
    game("host", "--auto", "--once")
    lose_the_outbox(game)
    return game


def test_an_order_that_follows_the_word_to_go_on_is_new_even_in_the_same_minute(on_mybb):
    game = hosted_until_the_outbox_is_lost(on_mybb)
    game.write_to_mod("Cat", "alive")
    game("host", "--auto", "--once")
    reply_to_the_host(game, "Go on from this folder")
    game.write_to_mod("Boss", "deadline in 2 days")
    game("host", "--auto", "--once")
    assert game.state.deadline


def test_a_new_order_waits_while_the_host_asks_whether_to_go_on(on_mybb):
    game = hosted_until_the_outbox_is_lost(on_mybb)
    game.clock.advance(minutes=10)
    game.write_to_mod("Boss", "deadline in 2 days")
    game("host", "--auto", "--once")
    assert game.state.deadline is None
    reply_to_the_host(game, "Go on from this folder")
    assert game.state.deadline


@pytest.mark.parametrize("zone", ["UTC", "America/New_York"])
@pytest.mark.parametrize("order", ["extend 11 hours", "pause"])
def test_an_old_copy_keeps_the_clock_that_the_thread_was_told_of(game, put_back, order, zone):
    game.forum.add_member("Boss")
    game.file(phase="night", rules={"timezone": zone}, moderators=["Mod", "Boss"])
    game("record", "deadline", "in 2 hours")
    game("host", "--auto", "--once")
    restore = put_back()
    game.write_to_mod("Boss", order)
    game("host", "--auto", "--once")
    announced = game.state.deadline
    game.clock.advance(hours=3)
    restore()
    game("host", "--auto", "--once")
    reply_to_the_host(game, "Go on from this folder")
    game("host", "--auto", "--once")
    assert (game.state.phase, game.state.ended, game.state.deadline) == ("night", False, announced)
    assert "Done: I go on" in game.received("Boss")[-1]
    dawn(game, "Dan: kill Eve", "--open-day", "--deadline", "in 1 hour", *SEND)
    game("votecount", *SEND)


def test_going_back_past_a_replacement_takes_back_the_substitutes_role(game, put_back):
    game.forum.add_member("Uma")
    game.file(phase="day")
    game("pms", *SEND)
    restore = put_back()
    game("record", "replace", "Ann", "Uma", *SEND)
    restore()
    game("record", "prod", "Cat", *SEND, status=1)
    game("send", "--done", "other-copy")
    game("send", "--yes")
    assert len(game.received("Uma")) == 2 and "disregard" in game.received("Uma")[1]
    assert [len(game.received(name)) for name in ("Ann", "Bob", "Dan")] == [1, 1, 1]


def test_what_another_copy_passed_on_is_not_passed_on_again_beside_what_is_new(game, put_back):
    game.forum.add_member("Boss")
    game.file(phase="day", moderators=["Mod", "Boss"])
    game("host", "--auto", "--once")
    restore = put_back()
    game.say("Eve", "[b]@Mod I need to replace out[/b]")
    game.write_to_mod("Ann", "Can I claim my role & flavour?")
    game("host", "--auto", "--once")
    game.clock.advance(minutes=10)
    game.say("Cat", "[b]@Mod is the deadline firm?[/b]")
    game.write_to_mod("Bob", "Do ties go to the first wagon?")
    restore()
    game("host", "--auto", "--once")
    reply_to_the_host(game, "Go on from this folder")
    heard = "\n".join(game.received("Boss"))
    assert [heard.count(words) for words in ("replace out", "claim my", "deadline firm", "first wagon")] == [1] * 4


def test_a_dawn_that_is_recorded_again_asks_for_the_votes_again(game):
    game.file(phase="night")
    dawn(game, "Dan: kill Eve", "--open-day", *SEND)
    game.vote("Cat", "Ann")
    game("undo")
    dawn(game, "Dan: kill Bob", "--open-day", *SEND)
    assert "cast again" in game.posted[-1]


@pytest.mark.parametrize("has_sent", [False, True])
def test_a_game_that_begins_with_no_role_pms_says_so(game, has_sent):
    game.file()
    if has_sent:
        game("pms", *SEND)
    assert ("modtool pms --send" in game("record", "day", *SEND).stderr) != has_sent


def test_a_substitute_confirms_by_naming_the_role(game):
    game.forum.add_member("Uma")
    game.file(phase="day")
    game("record", "replace", "Ann", "Uma", *SEND)
    game.write_to_mod("Uma", "Cop, thanks!")
    game("host", "--auto", "--once")
    assert "you have confirmed" in game.received("Uma")[-1]


def test_the_moderators_own_remarks_and_mail_stop_nothing(game):
    game.file(phase="day")
    game.vote("Cat", "Ann", "Bob", "Dan")
    game.say("Mod", "That is a hammer, Cat has been lynched. Night 1 will begin once I am home.")
    game.forum.send_pm("Mod", "Ann", "Re: your PM of 12:02 UTC", "No problem.")
    game("end-day", "--commit", *SEND)
    assert len(game.posted) == 2


def test_receipts_of_format_1_carry_on(game):
    game.file(phase="day")
    game.modtool.write("story.txt", "Dusk settles.")
    game("pms", "Ann", *SEND)
    game("pms", "Dan")
    game("record", "night", "--story", "story.txt")
    old = "key body subject recipient email thread made state links tried problem"
    old += " offered was_offered phase step folder void"
    entries = [{name: vars(one)[name] for name in old.split()} for one in receipts(game.opened.records)]
    game.modtool.write("game.toml.records/outbox.json", json.dumps({"format": 1, "entries": entries}))
    swap_dan_and_eve(game)
    game("send", "--yes")
    assert len(game.received("Ann")) == 1 and "Goon" not in game.received("Dan")[0]
    assert game.posted[0].startswith("Dusk settles.")


def test_the_words_of_a_correction_are_not_taken_for_the_moderators(game):
    sorry = "Sorry, that was wrong. The deadline is extended by 24 hours."
    game.file(phase="day")
    game.modtool.write("correction.j2", sorry)
    game("record", "deadline", "in 30 hours")
    game.clock.advance(hours=2)
    game("record", "death", "Cat", *SEND)
    game("undo")
    game("send", "--yes")
    assert sorry in game.posted[-1] and "record deadline" not in game("votecount").stderr
    game.say("Mod", sorry)
    assert "record deadline" in game("votecount").stderr


def test_a_deadline_is_not_offered_once_its_post_has_been_corrected(game):
    game.forum.add_member("Boss")
    game.file(phase="day", moderators=["Mod", "Boss"])
    game("host", "--auto", "--once")
    game.write_to_mod("Boss", "deadline in 2 days")
    game("host", "--auto", "--once")
    game("undo")
    assert "record deadline" in game("votecount").stderr
    game("send", "--yes")
    assert "Correction" in game.posted[-1] and "record deadline" not in game("votecount").stderr


def test_a_first_post_that_was_edited_since_it_was_stored_is_read_again_before_a_refusal(game):
    game.file()
    (game.modtool.folder / "game.toml").unlink()
    for _ in range(10):
        game.vote("Dan", "Ann", "Bob", "Cat")
    assert "no list of players" in game("votecount", game.thread, status=1).stderr
    first = game.forum.posts(game.thread)[0]
    first.source = "Players:\n" + "\n".join(f"{place}. {name}" for place, name in enumerate(ROLES, 1))
    assert "Dan" in game("votecount", game.thread).stdout
