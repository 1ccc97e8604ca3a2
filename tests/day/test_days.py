"""Starting and ending days, deaths by day, and wins."""

from datetime import timedelta

import pytest

from tests.helpers import DAY_ONE, FIVE, START

HAMMER = [f"{name}: <b>Vote: Bob</b>" for name in ("Ann", "Cat", "Dan", "Eve")]


def cast(*roles):
    names = [*FIVE, "Fay", "Gus", "Hal"]
    keys = [role if isinstance(role, dict) else {"role": role} for role in roles]
    return [{"name": name, **own} for name, own in zip(names, keys, strict=False)]


SEVEN = cast("vanilla-townie", "cop", "doctor", "vanilla-townie", "vanilla-townie", "goon", "goon")


def living(modtool):
    return [seat.name for seat in modtool.state.living]


class TestStart:
    def test_a_day_opens_with_the_living_the_thresholds_and_the_presets_deadline(self, modtool):
        modtool.game(events=[], rules={"preset": "blitz"})
        modtool.thread("Mod: Day 1")
        result = modtool("record", "day", "--post", 2, "--format", "text")
        assert "Alive (5): Ann, Bob, Cat, Dan, Eve" in result.stdout
        assert "it takes 3 to lynch" in result.stdout
        assert modtool.state.deadline == START + timedelta(hours=2 + 96)
        assert "Mon 5 Jan 2026, 14:00 UTC" in result.stderr

    def test_red_vote_deadlines_fall_at_eight(self, modtool):
        modtool.game(events=[], rules={"preset": "red-vote"})
        modtool.thread("Mod: Day 1")
        assert "Mon 5 Jan 2026, 08:00 UTC" in modtool("record", "day", "--post", 2).stdout

    def test_with_no_post_it_starts_after_the_latest(self, modtool):
        modtool.game(events=[])
        modtool.thread("Ann: <b>Vote: Bob</b>")
        assert "will not count" in modtool("record", "day").stderr
        modtool.thread("Ann: <b>Vote: Bob</b>", "Cat: <b>Vote: Dan</b>")
        assert [wagon["target"] for wagon in modtool.json("votecount")["tally"]] == ["Dan"]

    def test_a_post_that_does_not_exist_is_refused(self, modtool):
        modtool.game(events=[])
        modtool.thread()
        assert "ends at post 1" in modtool("record", "day", "--post", 30, status=1).stderr

    def test_each_day_may_have_its_own_thread(self, modtool):
        modtool.game()
        modtool.thread("Ann: <b>Vote: Cat</b>", "Mod: a", "Mod: b").rename(modtool.folder / "one.jsonl")
        modtool.thread("Dan: <b>Vote: Eve</b>").rename(modtool.folder / "two.jsonl")
        modtool.game(thread="signups.jsonl", vote_thread="one.jsonl")
        modtool("record", "day", "--thread", "two.jsonl", "--post", 1)
        assert modtool.json("votecount")["tally"][0]["target"] == "Eve"
        assert modtool.json("votecount", "--day", 1)["tally"][0]["target"] == "Cat"

    @pytest.mark.parametrize(
        ("rules", "phases"),
        [
            ({}, ["Night 0", "Day 1", "Night 1", "Day 2", "Day 3"]),
            ({"start": "night"}, ["Night 1", "Day 1", "Night 2", "Day 2", "Day 3"]),
        ],
    )
    def test_phases_are_numbered_in_turn(self, modtool, rules, phases):
        modtool.game(events=[], rules=rules)
        modtool.thread()
        for phase in phases:
            assert f"{phase} begins" in modtool("record", phase.split()[0].lower()).stdout

    def test_a_deadline_is_echoed_extended_paused_and_removed(self, modtool):
        modtool.game()
        modtool.thread()
        assert "Thu 5 Jan 2090, 01:00 UTC" in modtool("record", "deadline", "Jan 4 2090 8pm EST").stderr
        assert "Fri 6 Jan 2090, 01:00 UTC" in modtool("record", "deadline", "+24h").stderr
        due = modtool.state.deadline
        modtool("record", "deadline", "pause")
        assert modtool.state.deadline is None
        modtool("record", "deadline", "resume")
        assert abs(modtool.state.deadline - due) < timedelta(minutes=10)
        modtool("record", "deadline", "none")
        assert "not paused" in modtool("record", "deadline", "resume", status=1).stderr

    def test_a_substitute_who_has_already_voted_is_counted(self, modtool):
        modtool.game()
        modtool.thread("Zed: Hello. <b>Vote: Ann</b>", "Cat: Welcome")
        modtool("record", "replace", "Bob", "Zed")
        assert modtool.json("votecount")["tally"][0]["voters"] == ["Zed"]


class TestEndDay:
    def test_it_previews_then_commits_once(self, modtool):
        before = modtool.game(SEVEN, rules={"night_length": "24h"}).read_bytes()
        modtool.thread(*HAMMER)
        preview = modtool("end-day", "--format", "text").stdout
        assert (modtool.folder / "game.toml").read_bytes() == before
        assert all(part in preview for part in ("(HAMMER)", "They were: Town Cop", "Night 1 begins", "moderator by "))
        modtool("end-day", "--commit")
        assert (modtool.state.phase, "Bob" in living(modtool)) == ("night", False)
        assert "No day is running" in modtool("end-day", "--commit", status=1).stderr
        assert modtool.json("votecount")["outcome"]["targets"] == ["Bob"]
        modtool("undo")
        assert (modtool.folder / "game.toml").read_bytes() == before

    @pytest.mark.parametrize(("flip", "shown", "hidden"), [("team", "Town", "Cop"), ("none", "lynched", "Town")])
    def test_the_flip_shows_only_what_the_rules_allow(self, modtool, flip, shown, hidden):
        modtool.game(SEVEN, rules={"flip": flip})
        modtool.thread(*HAMMER)
        text = modtool("end-day").stdout
        assert shown in text
        assert hidden not in text

    def test_an_open_day_ends_only_when_told_to(self, modtool):
        modtool.game(SEVEN, rules={"at_deadline": "plurality"})
        modtool.thread(HAMMER[0])
        assert "--now" in modtool("end-day", status=1).stderr
        modtool("end-day", "--now", "--commit")
        modtool.thread(HAMMER[0], "Cat: <b>Vote: Ann</b>", "Dan: <b>Vote: Ann</b>")
        assert modtool.json("votecount")["outcome"]["targets"] == ["Bob"]

    def test_a_nightless_game_goes_on_to_the_next_day(self, modtool):
        modtool.game(SEVEN, rules={"nights": False})
        modtool.thread(*HAMMER)
        assert "Day 2 begins" in modtool("end-day", "--commit").stdout
        assert modtool.json("votecount")["tally"] == []

    def test_a_day_with_two_lynches(self, modtool):
        modtool.game(SEVEN, rules={"lynches_per_day": 2})
        modtool.thread(*HAMMER)
        assert "Day 1 goes on" in modtool("end-day", "--commit").stdout
        modtool.thread(*HAMMER, *(line.replace("Bob", "Fay") for line in HAMMER[:3]))
        assert modtool.json("votecount")["outcome"] is None
        modtool.thread(*HAMMER, *(line.replace("Bob", "Fay") for line in HAMMER))
        assert "Night 1 begins" in modtool("end-day", "--commit").stdout
        assert living(modtool) == ["Ann", "Cat", "Dan", "Eve", "Gus"]

    def test_a_lover_follows(self, modtool):
        lovers = [{"role": "cop", "modifiers": ["lover"], "partner": partner} for partner in ("Bob", "Ann")]
        modtool.game(cast(*lovers, *["vanilla-townie"] * 4, "goon"))
        modtool.thread(*HAMMER)
        assert "Ann has died" in modtool("end-day", "--commit", "--format", "text").stdout

    def test_a_drawn_tie_is_recorded_for_verify(self, modtool):
        modtool.game(SEVEN, [{**DAY_ONE, "deadline": START + timedelta(days=1)}], {"preset": "blitz"}, seed="s" * 64)
        modtool.thread(HAMMER[0], "Bob: <b>Vote: Ann</b>")
        modtool("record", "whole")
        modtool("end-day", "--commit")
        modtool.write("last-post.txt", modtool("end-game", "--winner", "nobody").stdout)
        assert "tie day 1" in modtool("verify", "last-post.txt").output


class TestShots:
    def test_a_day_vigilante_has_one_shot(self, modtool):
        modtool.game(cast({"role": "vigilante", "modifiers": ["day", "1-shot"]}, *["vanilla-townie"] * 5, "goon"))
        modtool.thread()
        assert "no kill" in modtool("record", "shot", "Bob", "Cat", status=1).stderr
        assert "Cat has been shot" in modtool("record", "shot", "Ann", "Cat", "--format", "text").stdout
        assert "no shot left" in modtool("record", "shot", "Ann", "Dan", status=1).stderr

    @pytest.mark.parametrize(("target", "winner"), [(["Eve"], "threat to the town"), ([], "mafia is half")])
    def test_the_win_waits_for_a_vengeful_shot(self, modtool, target, winner):
        modtool.game([SEVEN[0], {"name": "Bob", "role": "vengeful"}, {"name": "Eve", "role": "goon"}])
        modtool.thread(HAMMER[0], HAMMER[3])
        notes = modtool("end-day", "--commit").stderr
        assert "record shot Bob" in notes
        assert "game is over" not in notes
        assert winner in modtool("record", "shot", "Bob", *target).stderr


class TestWins:
    @pytest.mark.parametrize(
        ("roles", "rules", "winners"),
        [
            (["goon", "cop", "doctor"], {}, "won by the Town"),
            (["cop", "doctor", "goon"], {}, "won by the Mafia"),
            (["cop", "doctor", "goon"], {"mafia_wins": "majority"}, None),
            (["cop", "doctor", "goon", "goon"], {"mafia_wins": "majority"}, "won by the Mafia"),
            (["cop", "doctor", "cop", "goon"], {}, None),
            (["goon", "cop", "doctor", "serial-killer"], {}, None),
            (["goon", "cop", "serial-killer"], {}, "won by the Serial Killer"),
            (["cop", "goon", "goon", "serial-killer"], {}, None),
            (["cop", "serial-killer", "serial-killer"], {}, None),
            (["goon", "cop", {"role": "doctor", "team": "survivor"}], {}, "won by the Town"),
            (["goon"], {}, "Nobody wins"),
        ],
    )
    def test_after_a_death(self, modtool, roles, rules, winners):
        modtool.game(cast(*roles), rules=rules)
        modtool.thread()
        assert ("game is over" in modtool("record", "death", "Ann", "--cause", "modkill").stderr) == bool(winners)
        if winners:
            assert winners in modtool("end-game").stdout
        else:
            result = modtool("end-game", status=1)
            assert (result.stdout, "Nobody has won" in result.stderr) == ("", True)

    def test_white_flag_ends_with_one_goon_left(self, modtool):
        modtool.game([f"Player {letter}" for letter in "ABCDEFGHIJKLM"], [], setup="white-flag")
        modtool.thread()
        modtool("deal")
        modtool("record", "day")
        goons = [seat.name for seat in modtool.state.seats if seat.team == "mafia"]
        assert "game is over" not in modtool("record", "death", goons[0]).stderr
        assert "game is over" in modtool("record", "death", goons[1]).stderr

    @pytest.mark.parametrize(("role", "then"), [("godfather", "game is over"), ("vanilla-townie", "record shot")])
    def test_vengefuls_own_conditions(self, modtool, role, then):
        modtool.game(FIVE, [], setup="vengeful")
        modtool.thread()
        modtool("deal")
        modtool("record", "day")
        victim = next(seat.name for seat in modtool.state.seats if seat.role == role)
        modtool.thread(*(f"{name}: <b>Vote: {victim}</b>" for name in FIVE))
        result = modtool("end-day", "--commit")
        assert then in result.stderr
        assert "Night" not in result.stdout

    def test_a_finished_game_takes_no_new_day(self, modtool):
        modtool.game(cast("goon", "cop", "doctor"))
        modtool.thread()
        modtool("record", "death", "Ann")
        text = modtool("end-game", "--commit", "--format", "text").stdout
        assert "- Ann: Mafia Goon; died on day 1\n- Bob: Town Cop; survived\n" in text
        assert "game is over" in modtool("record", "day", status=1).stderr
        assert modtool("end-game", "--format", "text").stdout == text


def test_undo_removes_the_messages_of_what_it_takes_back(modtool):
    modtool("new", *FIVE, "--setup", "goon, cop, 3 vt")
    modtool("deal")
    modtool("pms")
    modtool("record", "night", "--number", 1)
    cop, other = (next(seat.name for seat in modtool.state.seats if seat.role == role) for role in ("cop", "goon"))
    modtool.write("actions.txt", f"{cop}: investigate {other}")
    modtool("night", "actions.txt", "--commit")
    left = []
    for _ in range(4):
        left.append(sorted(path.name for path in modtool.folder.iterdir() if (path / "sheet.html").exists()))
        modtool("undo", status=int(len(left) == 4))
    assert left == [["night-1", "pms"], ["pms"], ["pms"], []]


def test_a_miller_reads_the_same_as_the_games_own_plain_role(modtool):
    texts = set()
    for role in ("miller", "villager"):
        modtool.game(cast(role, "villager", "werewolf"))
        texts.add(modtool("pms", "Ann").stdout)
    assert len(texts) == 1


def test_the_next_phase_waits_for_a_vengeful_shot(modtool):
    modtool.game([SEVEN[0], {"name": "Bob", "role": "vengeful"}, *SEVEN[2:]])
    modtool.thread(*HAMMER)
    assert "Night 1" not in modtool("end-day", "--commit").stdout
    assert "neither taken" in modtool("record", "night").stderr
    modtool("undo")
    assert "Next: modtool record night" in modtool("record", "shot", "Bob", "Fay").stderr


def test_the_opening_post_does_not_show_that_a_card_is_secretly_hated(modtool):
    texts = set()
    for setup in ("2 goon, 3 vt", "goon, loved goon, hated vt, 2 vt"):
        modtool.game(events=[], setup=setup)
        texts.add(modtool("opening").stdout)
    assert len(texts) == 1


def test_signups_for_a_mix_take_as_many_as_the_rules_allow(modtool):
    modtool.game([], [], {"preset": "village"})
    modtool.thread(*(f"Player {letter}: /in" for letter in "ABCDEFGHIJKLM"))
    assert modtool.json("signups")["reserves"] == ["Player M"]


def test_check_finds_a_chat_link_that_fits_no_chat(modtool):
    modtool.game(SEVEN, rules={"chats": ["maffia: https://chat.example/1"]})
    assert "line 6: chats" in modtool("check", status=1).stderr


def test_a_days_thread_is_stored_beside_the_game_and_holds_for_the_next_day(modtool):
    modtool("new", *FIVE, "--mod", "Mod")
    modtool.thread("Mod: Day 2", HAMMER[0])
    modtool("record", "day", "--thread", "thread.jsonl", "--post", 1)
    modtool("record", "day", "--post", 2)
    assert modtool.read("game.toml").count('thread = "thread.jsonl"') == 2
    assert modtool.json("votecount")["tally"][0]["voters"] == ["Ann"]
