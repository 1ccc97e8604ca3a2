"""What the rulebooks let players do while the host runs, and what they cannot make it do."""

import re
from dataclasses import replace
from datetime import UTC, time

import pytest

from modtool.host.delivery import ANSWERS_AT_ONCE
from modtool.host.forum_host import forum_host
from tests.host.test_host import BOSS, auto, dead, look, start, tell, with_role
from tests.played import CAST, ROLES

DAY_VIGILANTE = [{"name": "Ann", "role": "vigilante", "modifiers": ["day"]}, *with_role("")[1:]]


def test_blitz_prods_on_request_only_after_a_day_of_silence(game):
    start(game, hours=96, preset="blitz", prod_after="48 hours")
    for hours, sent_to in ((23, ["Boss"]), (2, ["Boss", "Eve"])):
        game.clock.advance(hours=hours)
        game.say("Ann", "[b]@Mod: please prod Eve[/b]")
        look(game), look(game)
        assert [pm.to for pm in game.forum.all_pms if pm.to != "Mod"] == sent_to


def test_red_vote_ends_its_phases_at_its_hour_and_asks_for_pms(game):
    game.file(phase="day", rules={"preset": "red-vote"})
    game("record", "deadline", "in 3 hours")
    auto(game), auto(game)
    assert len(game.posted) == 1 and "by PM" in game.posted[0]
    for name in ("Ann", "Bob"):
        game.say(name, "[color=red]vote Cat[/color]")
    game.clock.advance(hours=3)
    auto(game)
    assert dead(game) == ["Cat"] and game.state.deadline.astimezone(UTC).time() == time(8)


def test_a_quick_table_game_never_runs_out_of_answers_or_howls(game):
    game.forum.box_size = 500
    game.file(phase="night", rules={"preset": "table", "day_length": "5 minutes", "night_length": "5 minutes"})
    auto(game)
    for _ in range(13):
        game.write_to_mod("Ann", "alive")
    auto(game)
    for name in ROLES:
        game.write_to_mod(name, "done")
    auto(game)
    assert game.state.phase == "day" and 300 <= (game.state.deadline - game.clock.now()).total_seconds() <= 360
    for _ in range(10):
        game.clock.advance(minutes=5, seconds=31)
        auto(game)
    game.write_to_mod("Dan", "howl Awoo")
    auto(game)
    assert "Awoo" in "".join(game.posted) and "Dan" not in next(post for post in game.posted if "Awoo" in post)


def test_a_team_that_surrenders_loses(game):
    start(game, surrender="private")
    game.write_to_mod("Ann", "surrender")
    auto(game)
    assert game.posted == []
    game.write_to_mod("Dan", "I surrender")
    auto(game)
    assert game.state.phase == "over" and game.opened.game.events[-1].teams == ("town",)


def test_saying_done_again_adds_nothing(game):
    start(game, confirmations="public")
    for _ in range(3):
        game.write_to_mod("Ann", "done")
    auto(game)
    assert len(game.posted) == 1 and game.modtool.read("game.toml").count('"done"') == 1


def test_one_night_needs_no_moderator_even_for_unclear_pms(game):
    game.forum.add_member("Boss")
    deck = "2 werewolf, 2 seer, 2 robber, 2 troublemaker"
    game.file(list(ROLES), rules={"preset": "one-night"}, setup=deck, seed="d" * 64, moderators=BOSS)
    auto(game)
    for unclear in ("hmm, maybe rob or view or swap the other one?", "vote for the other one"):
        for name in ROLES:
            game.write_to_mod(name, unclear)
        auto(game)
        game.clock.advance(hours=49)
        auto(game)
    assert game.state.phase == "over" and "on hold" not in "".join(game.posted)
    assert [pm.subject[:9] for pm in game.forum.pms("Boss")] == ["A PM from"] * 10


def test_only_the_role_that_a_player_was_told_confirms_it(game):
    game.file(CAST)
    auto(game)
    for name, answer in (("Ann", "Cop"), ("Bob", "I'm the town doctor"), ("Cat", "Cop"), ("Dan", "kill Ann")):
        game.write_to_mod(name, answer)
    assert "confirm: Cat, Dan, Eve" in auto(game) and "No action or vote counts" in game.received("Dan")[-1]
    game.write_to_mod("Dan", "VT"), game.write_to_mod("Eve", "VT")
    game.write_to_mod("Mod", "status")
    auto(game)
    assert "These have not confirmed their roles: Cat, Dan." in game.received("Mod")[-1]


def test_a_roles_short_name_confirms_it(game):
    game.file([*CAST, {"name": "Fay", "role": "jailkeeper"}, {"name": "Gus", "role": "vigilante"}])
    auto(game)
    for name, answer in (("Ann", "doc"), ("Bob", "doc"), ("Fay", "jk"), ("Gus", "I'm the vig")):
        game.write_to_mod(name, answer)
    assert "confirm: Ann, Cat, Dan, Eve, Fay" in auto(game)


def test_the_moderator_reads_a_result_in_the_words_that_its_player_will(game):
    start(game, "night")
    game.write_to_mod("Ann", "investigate Dan")
    game.write_to_mod("Mod", "count")
    auto(game)
    assert "Dan is not town." in game.received("Mod")[-1] and "not-town" not in game.received("Mod")[-1]


def test_a_full_inbox_holds_the_night_that_it_may_have_kept_an_action_from(game):
    start(game, "night", hours=1)
    game.forum.box_size = 2
    old = [game.write_to_mod(name, "alive") for name in ("Cat", "Eve")]
    game.write_to_mod("Dan", "kill Eve")
    auto(game)
    assert "inbox is full, so no PM reaches me" in game.received("Boss")[-1]
    game.clock.advance(hours=1)
    auto(game)
    assert game.state.phase == "night" and "inbox is full" in game.received("Boss")[-1]
    for pm in old:
        game.forum.all_pms.remove(pm)
    auto(game)
    assert dead(game) == ["Eve"]


def test_dawn_is_posted_before_any_answer_that_would_show_how_many_wrote(game):
    start(game, "night", hours=1)
    game.forum.flood_seconds = 30
    for name, action in (("Ann", "investigate Dan"), ("Bob", "protect Ann"), ("Dan", "kill Eve")):
        game.write_to_mod(name, action)
    game.clock.advance(hours=1)
    auto(game)
    (dawn,) = game.forum.posts(game.thread)[1:]
    assert all(pm.time > dawn.time for pm in game.forum.all_pms if pm.sender == "Mod")


def test_a_hammer_does_not_wait_behind_a_queue_of_answers(game):
    start(game)
    game.vote("Cat", "Ann", "Bob")
    for name in [*ROLES] * 2:
        game.write_to_mod(name, "alive")
    game.forum.flood_seconds = 30

    def sleep(seconds):
        if len(game.forum.posts(game.thread)) == 3:
            game.vote("Cat", "Dan")
        game.clock.sleep(seconds)

    forum_host(replace(game.opened, sleep=sleep), auto=True).look()
    flip, answers = game.forum.posts(game.thread)[-1], [pm for pm in game.forum.all_pms if pm.sender == "Mod"]
    assert dead(game) == ["Cat"] and len(answers) == 10
    assert sum(pm.time < flip.time for pm in answers) == ANSWERS_AT_ONCE


def test_players_are_told_when_a_hold_is_over(game):
    start(game, players=[*CAST[:4], {"name": "Catherine", "role": "vanilla-townie"}])
    game.vote("Catherine", "Ann", "Bob")
    game.say("Dan", "[b]Vote: Ca[/b]")
    auto(game)
    tell(game, re.search(r"(\d+)\. Count it for Cat\b", game.received("Boss")[-1])[1])
    auto(game), auto(game)
    assert ["on hold" in game.posted[0], "goes on" in game.posted[1], len(game.posted)] == [True, True, 2]


@pytest.mark.parametrize(("sent_after", "died"), [(30, ["Bob"]), (90, ["Cat"])])
def test_a_day_kill_that_an_outage_delayed_is_judged_by_its_own_time(game, sent_after, died):
    start(game, players=DAY_VIGILANTE, hours=1, at_deadline="plurality")
    game.vote("Cat", "Bob")
    game.say("Eve", "Hm.")
    game.clock.advance(minutes=sent_after)
    game.write_to_mod("Ann", "Ann: kill Bob")
    game.clock.advance(hours=3)
    game.say("Eve", "Is anyone there?")
    auto(game)
    assert dead(game) == died


def test_a_day_kill_after_the_hammer_does_not_count(game):
    start(game, players=DAY_VIGILANTE)
    game.vote("Cat", "Ann", "Bob", "Dan", "Eve")
    game.clock.advance(minutes=5)
    game.write_to_mod("Ann", "kill Dan")
    game.clock.advance(minutes=5)
    game.say("Eve", "Sorry, Cat.")
    auto(game)
    assert dead(game) == ["Cat"] and "does not count" in game.received("Ann")[-1]


def test_actions_by_pm_and_in_the_thread_do_not_hide_each_other(game):
    players = [*DAY_VIGILANTE, {"name": "Gus", "role": "vanilla-townie"}]
    start(game, players=players, attacks_from_day=1, attack_chance=100)
    game.say("Bob", "[b]Attack Cat[/b]")
    game.say("Bob", "Sorry.")
    game.write_to_mod("Ann", "kill Eve")
    game.clock.advance(minutes=5)
    game.say("Dan", "[b]Attack Fay[/b]")
    auto(game)
    assert dead(game) == ["Cat", "Eve", "Fay"]


def test_bad_attacks_get_few_answers(game):
    start(game, attacks_from_day=1)
    for _ in range(6):
        game.say("Ann", "[b]Attack the moon[/b]")
    auto(game)
    assert len(game.received("Ann")) == 3


def test_a_pardon_after_twilight_does_not_count_though_the_host_was_away(game):
    start(game, players=[{"name": "Ann", "role": "governor"}, *CAST[1:]], pardon_time="2 hours")
    game.vote("Cat", "Ann", "Bob", "Dan")
    auto(game)
    game.clock.advance(hours=3)
    game.write_to_mod("Ann", "Ann: pardon Cat")
    auto(game)
    assert dead(game) == ["Cat"] and "too late" in game.received("Ann")[-1]


@pytest.mark.parametrize("voting", ["thread", "private"])
@pytest.mark.parametrize(("voters", "phase"), [(2, "night"), (3, "day")])
def test_a_majority_that_the_rules_leave_powerless_holds_the_day(game, voting, voters, phase):
    start(game, voting=voting, hammer=False)
    for name in ("Ann", "Bob", "Dan")[:voters]:
        game.vote("Cat", name) if voting == "thread" else game.write_to_mod(name, "vote Cat")
    auto(game)
    game.clock.advance(hours=25)
    auto(game)
    assert (game.state.phase, dead(game)) == (phase, [])
    assert any("at_deadline" in pm for pm in game.received("Boss")) == (phase == "day")


def test_a_player_who_died_and_replaced_in_acts_for_the_living_seat(game):
    start(game, "night")
    game("record", "death", "Ann")
    game("record", "replace", "Bob", "Ann")
    game.write_to_mod("Ann", "protect Cat")
    game.write_to_mod("Dan", "kill Cat")
    auto(game)
    assert "you protect Cat" in game.received("Ann")[-1]
    assert game.modtool.json("night", "--inbox")["deaths"] == []


@pytest.mark.parametrize(
    ("words", "victims"),
    [
        ("Hi Mod,\n## Shoot Eve\nThanks, Ann", ["Eve"]),
        ("Eve", []),
        ("I'm sorry Eve", []),
        ("eliminate Eve", []),
        ("shoot Eve?", []),
        ("What a mess. Shoot Eve", []),
    ],
)
def test_only_a_plain_order_by_day_is_carried_out_and_the_rest_is_passed_on(game, words, victims):
    start(game, players=DAY_VIGILANTE)
    game.write_to_mod("Ann", words)
    auto(game)
    assert dead(game) == victims
    assert any("From Ann" in text for text in game.received("Boss")) == (not victims)
