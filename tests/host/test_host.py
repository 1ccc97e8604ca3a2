"""The host, one look at a time, as cron would run it."""

import re

import pytest

from modtool.host.forum_host import forum_host
from tests.played import CAST, ROLES

TIMED = {"day_length": "24 hours", "night_length": "12 hours", "prod_after": "never"}
BOSS = ["Mod", "Boss"]


def look(game, *flags):
    game.clock.advance(seconds=30)
    return game("host", "--once", *flags).stderr


def auto(game):
    return look(game, "--auto")


def start(game, phase="day", players=CAST, hours=24, **rules):
    game.forum.add_member("Boss")
    game.file(players, phase, TIMED | rules, moderators=BOSS, seed="b" * 64)
    game("record", "deadline", f"in {hours} hours")


def tell(game, text, subject=None):
    """Boss answers the latest PM that they were sent."""
    last = game.forum.pms("Boss")[-1:]
    game.write_to_mod("Boss", text, subject or f"Re: {last[0].subject if last else 'the game'}")


def dead(game):
    return [seat.name for seat in game.state.seats if not seat.alive]


def test_with_auto_it_runs_a_game_from_sign_ups_to_the_last_post(game):
    for name in ROLES:
        game.forum.add_member(name)
    game("new", game.thread, "--setup", "goon, cop, 3 vanilla-townie")
    text = game.modtool.read("game.toml").replace("[rules]", '[rules]\nnight_length = "12 hours"')
    game.modtool.write("game.toml", re.sub(r'(?m)^seed = ".*"', f'seed = "{"c" * 64}"', text))
    auto(game)
    for name in ROLES:
        assert game.forum.all_pms == []
        game.say(name, "/in")
        auto(game)
    role = {seat.role: seat.name for seat in game.state.seats}
    goon, cop, townie = role["goon"], role["cop"], role["vanilla-townie"]
    assert all(len(game.received(name)) == 1 for name in ROLES)
    for name in ROLES:
        assert game.state.phase == "setup"
        game.write_to_mod(name, "confirm") if name < "D" else game.say(name, "/confirm")
        auto(game)
    game.vote(townie, *[name for name in ROLES if name != townie][:3])
    auto(game)
    assert (game.state.phase, dead(game)) == ("night", [townie])
    victim = next(seat.name for seat in game.state.living if seat.name not in (goon, cop))
    game.write_to_mod(goon, f"kill {victim}")
    game.write_to_mod(cop, f"investigate {goon}")
    auto(game)
    assert game.state.phase == "night" and "Understood" in game.received(cop)[-1]
    game.clock.advance(hours=12)
    auto(game)
    assert (game.state.phase, game.state.number, goon in game.received(cop)[-1]) == ("day", 2, True)
    game.vote(goon, *[seat.name for seat in game.state.living if seat.name != goon])
    auto(game)
    assert game.state.phase == "over" and "MODTOOL REVEAL" in game.posted[-1]
    assert set(game.receipts.values()) == {"sent"}
    game.modtool.write("reveal.txt", game.posted[-1])
    assert "Verified" in game("verify", "reveal.txt").stdout


def test_players_can_enter_by_a_code(game):
    for name in (*ROLES, "Aunt"):
        game.forum.add_member(name)
    game.file([], rules={"entry_code": "gull"}, setup="goon, cop, 3 vanilla-townie")
    auto(game)
    game.say("Aunt", "/in")
    letter = game.write_to_mod("Aunt", "let me in", "Hello dear")
    for name in ROLES:
        game.write_to_mod(name, "me too", "Gull")
    auto(game)
    assert [seat.name for seat in game.state.seats] == list(ROLES) and not letter.is_read
    assert "gull" not in "".join([*game.posted, game.forum.posts(game.thread)[0].source]).lower()


def test_by_default_it_announces_a_hammer_and_waits_for_approval(game):
    start(game)
    game.vote("Cat", "Ann", "Bob", "Dan")
    look(game), look(game)
    (announced,), (asked,) = game.posted, game.received("Boss")
    assert "stop posting" in announced and "Townie" not in announced and dead(game) == []
    assert "Vanilla Townie" in asked and "1. Approve it" in asked
    game.write_to_mod("Ann", "approve")
    look(game)
    assert dead(game) == []
    tell(game, "approve", "Re: Question 1")
    look(game)
    assert (dead(game), game.state.phase) == (["Cat"], "night") and "Vanilla Townie" in game.posted[1]


def test_an_approval_does_not_hold_for_another_result(game):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Eve")
    game.clock.advance(hours=2)
    look(game)
    first = game.forum.pms("Boss")[-1].subject
    tell(game, "mod: kill Cat")
    look(game)
    tell(game, "approve", f"Re: {first}")
    look(game)
    assert dead(game) == [] and "no longer open" in game.received("Boss")[-1]
    tell(game, "1", "Re: Question 2")
    look(game)
    assert dead(game) == ["Cat", "Eve"]


def test_a_moderator_who_shares_the_account_can_steer(game):
    game.file(phase="day", rules=TIMED)
    game.vote("Cat", "Ann", "Bob", "Dan")
    for _ in range(3):
        look(game)
    (question,) = game.forum.pms("Mod")
    game.write_to_mod("Mod", f"[quote]{question.body}[/quote]\n1", f"Re: {question.subject}")
    for _ in range(3):
        look(game)
    assert dead(game) == ["Cat"] and len(game.forum.pms("Mod")) == 3


def test_a_question_links_to_its_post_and_to_nothing_that_a_player_wrote(game):
    start(game)
    game.vote("Cat", "Ann", "Bob")
    game.say("Dan", "[b]Vote: Cat if you all read https://lure.example/now[/b]")
    auto(game)
    [question] = game.received("Boss")
    assert re.findall(r"\[url=.*?\](.*?)\[/url\]", question) == ["Doubt: post 4 by Dan"]
    assert "lure.example" in question and "https://lure" not in question


def test_a_doubt_that_could_change_the_outcome_holds_the_game(game):
    start(game, players=[*CAST[:4], {"name": "Catherine", "role": "vanilla-townie"}])
    game.vote("Catherine", "Ann", "Bob")
    game.say("Dan", "[b]Vote: Ca[/b]")
    auto(game), auto(game)
    (held,), (asked,) = game.posted, game.received("Boss")
    assert "on hold" in held and "Dan" not in held and dead(game) == []
    tell(game, re.search(r"(\d+)\. Count it for Catherine", asked)[1])
    auto(game)
    assert dead(game) == ["Catherine"]


def test_a_night_that_needs_a_ruling_is_held_after_its_deadline(game):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Eve")
    game.write_to_mod("Dan", "hmm, or maybe kill the other one instead")
    auto(game)
    assert game.posted == [] and "could not tell" in game.received("Dan")[-1]
    game.clock.advance(hours=1)
    auto(game)
    assert dead(game) == [] and "on hold" in game.posted[0]
    tell(game, re.search(r"(\d+)\. Ignore", game.received("Boss")[-1])[1])
    auto(game)
    assert dead(game) == ["Eve"]


def test_a_night_ends_early_only_by_the_rules_confirmations(game):
    start(game, "night", confirmations="private")
    for name, action in (("Ann", "investigate Dan"), ("Bob", "protect Ann"), ("Dan", "kill Eve")):
        game.write_to_mod(name, action)
    for name in ROLES:
        auto(game)
        assert game.state.phase == "night"
        game.write_to_mod(name, "done")
    auto(game)
    assert (game.state.phase, dead(game)) == ("day", ["Eve"])


def test_a_deadline_that_passed_in_an_outage_is_judged_by_the_posts_times(game):
    start(game, hours=1, at_deadline="plurality")
    game.vote("Cat", "Ann")
    game.clock.advance(hours=5)
    game.vote("Eve", "Bob", "Cat")
    game.clock.advance(days=1)
    auto(game)
    assert dead(game) == ["Cat"] and (game.state.deadline - game.clock.now()).total_seconds() > 11.9 * 3600


def test_players_get_the_whole_of_a_phase_that_was_announced_late(game):
    start(game)
    game.vote("Cat", "Ann", "Bob", "Dan")
    game.forum.on_request = lambda request: game.forum.fail(1, after=False) if "posting" in request.path else None
    game("host", "--once", "--auto", status=1)
    game.forum.on_request = lambda request: None
    game.forum._faults.clear()
    assert (dead(game), game.posted) == (["Cat"], [])
    game.clock.advance(hours=20)
    auto(game)
    assert game.state.phase == "night" and (game.state.deadline - game.clock.now()).total_seconds() > 11.9 * 3600
    assert len(game.posted) == 2 and "announced late" in game.posted[1]


def test_counts_come_when_due_and_never_the_same_twice(game):
    start(game, count_every_posts=3)
    game.vote("Cat", "Ann")
    look(game)
    assert game.posted == []
    game.say("Bob", "hello"), game.say("Eve", "hello")
    look(game)
    for _ in range(4):
        game.say("Bob", "[b]@Mod: vote count please[/b]")
    look(game)
    assert len(game.posted) == 1 and "Cat (1)" in game.posted[0]
    game.vote("Eve", "Bob")
    game.say("Bob", "!count")
    look(game)
    game.vote("Eve", "Cat")
    game.clock.advance(hours=12)
    look(game)
    assert len(game.posted) == 3 and "Eve (2)" in game.posted[2]


def test_no_request_gets_it_past_the_cap_on_posts(game):
    start(game, posts_per_hour=3, howls=True)
    for turn in range(8):
        game.vote(["Cat", "Eve"][turn % 2], "Ann")
        game.say("Ann", "!count")
        game.write_to_mod("Dan", f"howl Awoo {turn}")
        auto(game)
    assert len(game.posted) == 3 and not any("Dan" in post for post in game.posted if "Awoo" in post)
    game.vote("Bob", "Ann", "Cat", "Dan")
    auto(game)
    assert dead(game) == ["Bob"]


def test_it_reminds_and_prods_once(game):
    start(game, hours=72, prod_after="48 hours")
    game.clock.advance(hours=47)
    for name in ("Ann", "Bob", "Cat", "Dan"):
        game.say(name, "still here")
    game.clock.advance(hours=24)
    look(game), look(game)
    assert [pm.to for pm in game.forum.all_pms] == ["Eve"] and "prod" in game.received("Eve")[0]
    assert len(game.posted) == 1 and "The day ends in" in game.posted[0]


@pytest.mark.parametrize(
    ("asked", "answer"), [("role", "Doctor"), ("Who's alive?", "Ann, Bob, Cat, Dan, Eve"), ("count please", "Cat (1)")]
)
def test_a_player_can_ask_by_pm(game, asked, answer):
    start(game)
    game.vote("Cat", "Ann")
    game.write_to_mod("Bob", asked)
    look(game), look(game)
    assert [(pm.to, answer in pm.body) for pm in game.forum.all_pms[1:]] == [("Bob", True)]


def test_a_request_at_night_is_no_unreadable_action(game):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Eve")
    game.write_to_mod("Dan", "role")
    game.clock.advance(hours=2)
    auto(game)
    assert dead(game) == ["Eve"]


def test_the_moderator_steers_by_pm(game):
    start(game, at_deadline="plurality")
    game.forum.add_member("Uma")
    deadline = game.state.deadline
    for command in ("extend 6 hours", "replace Ann with Umma", "replace Ann with Uma", "status", "dance"):
        tell(game, command)
        auto(game)
    extended, nobody, replaced, status, unknown = game.received("Boss")
    assert (game.state.deadline - deadline).total_seconds() == 6 * 3600 and "Done" in extended
    assert "Nothing was done" in nobody and "Done" in replaced and "Cop" in game.received("Uma")[0]
    assert "Alive (5)" in status and "not understood" in unknown
    game.vote("Cat", "Bob")
    tell(game, "pause")
    auto(game)
    game.clock.advance(days=3)
    auto(game)
    tell(game, "resume")
    auto(game)
    assert game.state.phase == "day" and (game.state.deadline - game.clock.now()).total_seconds() > 29 * 3600
    tell(game, "close")
    auto(game)
    assert (game.state.phase, dead(game)) == ("night", ["Cat"])


def test_the_moderator_sets_a_deadline_but_none_that_has_passed(game):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Ann or Bob?")
    game.clock.advance(hours=9)
    auto(game)
    passed = game.state.deadline
    tell(game, "extend 2 hours")
    auto(game)
    assert "has passed" in game.received("Boss")[-1] and game.state.deadline == passed
    tell(game, "deadline in 2 hours")
    auto(game)
    assert 7000 < (game.state.deadline - game.clock.now()).total_seconds() < 7300
    for command, answer in (("deadline none", "Done"), ("extend 3 hours", '"deadline in 3 hours"')):
        tell(game, command)
        look(game)  # with --auto, a night gets a deadline again at once
        assert answer in game.received("Boss")[-1]


def test_a_role_pm_that_is_refused_stops_the_start(game):
    game.forum.add_member("Boss")
    game.file(CAST, rules=TIMED, moderators=BOSS)
    game.forum.users["Cat"].takes_pms = False
    game("host", "--once", "--auto", status=None)
    game("host", "--once", "--auto", status=None)
    (asked,) = game.received("Boss")
    assert "Cat" in asked and game.state.phase == "setup"
    game.forum.users["Cat"].takes_pms = True
    tell(game, "2")
    auto(game)
    assert [len(game.received(name)) for name in ROLES] == [1] * 5


def test_an_idle_look_is_two_requests(game):
    start(game)
    game.vote("Cat", "Ann")
    look(game)
    before = len(game.forum.requests)
    look(game)
    assert len(game.forum.requests) - before == 2


def test_two_hosts_cannot_run_one_game(game):
    start(game)
    with forum_host(game.opened, auto=True).in_charge():
        assert "Another host" in game("host", "--once", status=1).stderr


def test_it_keeps_a_log_and_needs_a_game_file_that_names_it(game):
    assert "no game file" in game("host", "--once", status=1).stderr
    game.file(phase="day", moderators=["Boss"])
    assert 'Add "Mod" to the moderators' in game("host", "--once", status=1).stderr
    start(game)
    game.vote("Cat", "Ann", "Bob", "Dan")
    auto(game)
    assert re.search(r"2027-03-01 .* The vote of day 1 killed Cat", game.modtool.read("game.toml.records/host.log"))


def with_role(role):
    return [{"name": "Ann", "role": role}, *CAST[1:], {"name": "Fay", "role": "vanilla-townie"}]


@pytest.mark.parametrize(("role", "died"), [("vanilla-townie", ["Cat"]), ("1-shot governor", [])])
def test_twilight_lasts_as_long_whether_or_not_a_governor_lives(game, role, died):
    governor = {"name": "Ann", "role": role.split()[-1], "modifiers": role.split()[:-1]}
    start(game, players=[governor, *CAST[1:]], pardon_time="2 hours")
    game.vote("Cat", "Ann", "Bob", "Dan")
    auto(game)
    game.write_to_mod("Ann", "pardon Cat")
    game.clock.advance(minutes=115)
    auto(game)
    assert (game.state.phase, len(game.posted)) == ("day", 1)
    game.clock.advance(minutes=5)
    auto(game)
    assert (game.state.phase, dead(game)) == ("night", died)


def test_a_day_kill_by_pm_is_not_overtaken_by_a_later_hammer(game):
    start(game, players=[{"name": "Ann", "role": "vigilante", "modifiers": ["day"]}, *with_role("")[1:]])
    game.vote("Cat", "Ann", "Bob", "Dan")
    game.write_to_mod("Ann", "kill Cat")
    game.clock.advance(minutes=5)
    game.vote("Cat", "Eve")
    auto(game), auto(game)
    assert (game.state.phase, dead(game), len(game.posted)) == ("day", ["Cat"], 1)


def test_attacks_in_the_thread_count_once_each_and_in_order(game):
    start(game, players=with_role("cop"), attacks_from_day=1, attack_chance=100)
    game.say("Ann", "[b]Attack Bob[/b]")
    game.say("Bob", "[b]Attack Cat[/b]")
    game.say("Ann", "[b]Attack Eve[/b]")
    game.say("Cat", "[b]Shoot Eve[/b]\nor should I attack Fay?")
    auto(game), auto(game)
    assert dead(game) == ["Bob"] and len(game.posted) == 1
    assert [pm.to for pm in game.forum.all_pms] == ["Ann"]


def test_a_deadline_that_was_extended_only_in_the_thread_is_asked_about(game):
    start(game, hours=3)
    game.clock.advance(hours=2)
    game.say("Boss", "The deadline is extended by 24 hours.")
    game.clock.advance(hours=2)
    auto(game)
    assert game.state.phase == "day" and "moves the deadline" in game.received("Boss")[-1]
    tell(game, "1")
    auto(game), auto(game)
    assert game.state.phase == "day" and game.state.deadline > game.clock.now()
    assert any("The deadline is" in text for text in game.posted)


def test_a_lock_that_was_announced_only_in_the_thread_is_asked_about(game):
    start(game)
    game.say("Boss", "It is LYLO: no unvoting.")
    game.vote("Cat", "Ann")
    game.say("Ann", "[b]Unvote[/b]")
    game.vote("Cat", "Bob", "Dan")
    auto(game)
    assert dead(game) == [] and "1. Lock the votes" in game.received("Boss")[-1]
    tell(game, "1")
    auto(game), auto(game)
    assert dead(game) == ["Cat"]


def test_a_night_that_was_extended_only_in_the_thread_is_asked_about(game):
    start(game, "night", hours=1)
    game.write_to_mod("Dan", "kill Eve")
    game.say("Boss", "Night 1 deadline is extended by 24 hours, since some of you are travelling.")
    game.clock.advance(hours=2)
    game.write_to_mod("Bob", "protect Eve")
    auto(game)
    assert dead(game) == [] and "moves the deadline" in game.received("Boss")[-1]
    assert "moves the deadline" in game("night", "--inbox").stderr
    tell(game, "1")
    auto(game)
    game.clock.advance(hours=24)
    auto(game)
    assert (game.state.phase, dead(game)) == ("day", [])
