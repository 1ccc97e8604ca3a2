"""A game that the first release began keeps its rules. The expected values are what the releases gave.

In fixtures/first-release, release b0571cf dealt and began the night. Release c5de804 then wrote the role PMs, had them
ticked off as sent, recorded an alias and previewed the night.
"""

import re
import shutil

import pytest

from modtool.app.core.outbox import receipts
from modtool.app.plans import Stale, commit, recording
from modtool.app.setup.edits import change_heading, change_settings
from modtool.game.events.seats import Death
from tests.helpers import FIXTURES, game_text, opened

NIGHT = '\n# modtool {version}2026-01-01 12:00 UTC: night 1 runs\n[[events]]\ntype = "night"\nnumber = 1\n# end\n'
RELEASES = pytest.mark.parametrize("is_first", [True, False], ids=["first", "later"])
SETTINGS = 'limits = "abilities"\ncop_and_seer = "alike"\n'
STRONGMAN = {"role": "goon", "modifiers": ["1-shot", "strongman"]}


def begin(modtool, is_first, **seats):
    usual = {"Ann": {"role": "doctor"}, "Max": {"role": "goon"}} | {
        name: {"role": "vt"} for name in ("Bob", "Cat", "Dan")
    }
    players = [{"name": name, **keys} for name, keys in (usual | seats).items()]
    modtool.write("game.toml", game_text(players, events=()) + NIGHT.format(version="" if is_first else "9.9 "))


def deaths(modtool, *lines):
    return modtool.json("night", modtool.write("actions.txt", "\n".join(lines)))["deaths"]


@pytest.fixture
def released(modtool):
    shutil.copytree(FIXTURES / "first-release", modtool.folder, dirs_exist_ok=True)
    return modtool.folder / "game.toml"


@RELEASES
@pytest.mark.parametrize("team", ["cult", "Mafia A", "werewolf pack"])
def test_a_team_with_a_later_teams_name_stays_strangers(modtool, is_first, team):
    begin(modtool, is_first, Bob={"role": "vt", "team": team}, Cat={"role": "vt", "team": team})
    assert ("Cat" in modtool("pms", "Bob").stdout) != is_first


@RELEASES
@pytest.mark.parametrize("seat", [{"role": "vt", "team": "jester"}, {"role": "jester"}])
def test_a_jester_is_the_moderators_to_judge(modtool, is_first, seat):
    begin(modtool, is_first, Bob=seat)
    assert ("You win as your role says" in modtool("pms", "Bob").stdout) == is_first


@RELEASES
def test_a_limited_strongman_is_always_strong(modtool, is_first):
    begin(modtool, is_first, Max=STRONGMAN)
    assert deaths(modtool, "Ann: protect Bob", "Max: kill Bob") == (["Bob"] if is_first else [])


def test_later_steps_change_nothing_and_the_moderator_can(modtool):
    begin(modtool, True, Bob={"role": "vt", "team": "cult"}, Cat={"role": "vt", "team": "cult"})
    modtool("record", "death", "Dan")
    assert "Cat" not in modtool("pms", "Bob").stdout
    table = '[[teams]]\nname = "cult"\nlike = "none"\nwins = "ruling"\n'
    modtool.write("game.toml", modtool.read("game.toml").replace(table, ""))
    assert "Cat" in modtool("pms", "Bob").stdout


def test_a_team_that_the_moderator_declared_is_left_alone(modtool):
    begin(modtool, True, Bob={"role": "vt", "team": "cult"}, Cat={"role": "vt", "team": "cult"})
    modtool.write("game.toml", modtool.read("game.toml") + '[[teams]]\nname = "cult"\n')
    modtool("record", "death", "Dan")
    assert "Cat" in modtool("pms", "Bob").stdout


def test_a_game_that_begins_today_has_todays_teams(modtool):
    modtool.game([{"name": name, "role": "cultist"} for name in ("Bob", "Cat")], events=())
    modtool.thread()
    modtool("record", "night")
    assert "Cat" in modtool("pms", "Bob").stdout


def test_old_steps_from_before_the_deal_do_not_make_a_game_old(modtool):
    joined = '\n# modtool 2026-01-01 12:00 UTC: sign-ups\n[[players]]\nname = "Cat"\n# end\n'
    modtool.write("game.toml", game_text(["Ann", "Bob"], events=()) + joined)
    modtool("deal", "--setup", "goon, 2 vt")
    modtool("record", "night")
    assert "limits" not in modtool.read("game.toml")


def test_the_night_ends_as_it_was_previewed_and_nobody_is_corrected(modtool, released):
    modtool("night", "actions.txt", "--commit")
    assert [seat.name for seat in modtool.state.seats if not seat.alive] == ["Eve", "Ida"]
    assert "Warning" not in modtool("check").stderr  # its settings are fixed
    texts = receipts(opened(released).records)
    assert [text.title for text in texts if text.void or text.is_correction] == []
    assert sum(text.state == "sent by hand" for text in texts) == 10
    closing = modtool("end-game", "--winner", "town", "--commit").stdout
    commitment = "de575a2b905faa08e60a8bee9ac8612cdee7950c5d55d1378276a339a650a14b"
    assert "Verified" in modtool("verify", modtool.write("reveal.txt", closing), "--commitment", commitment).stdout


def test_looking_gives_the_old_meaning_and_leaves_the_file_alone(modtool, released):
    before = released.read_bytes()
    night = modtool.json("night", "actions.txt")
    assert (night["deaths"], night["results"][0]["result"]) == (["Eve", "Ida"], "not-town")
    assert "Attack a player. You have 1 use" in modtool("pms", "Hal").stdout
    assert "Your team: Werewolf Pack" in modtool("pms", "Gus").stdout
    modtool("check")
    assert released.read_bytes() == before


def test_it_opens_where_no_record_can_be_written(modtool, released):
    shutil.rmtree(opened(released).records.folder)
    opened(released).records.folder.write_text("")
    assert "Night 1" in modtool("status").output
    assert opened(released).game.rules.limits == "abilities"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("cp1252", "\r\n"), ("utf-16", "\r\n")])
def test_it_is_written_once_and_outlasts_undo_and_every_other_byte_stays(modtool, released, encoding, newline):
    before = modtool.read("game.toml")
    released.write_text(before, encoding, newline=newline)
    for _ in range(2):
        modtool("record", "death", "Dan")
        assert "Taken back: Dan is dead" in modtool("undo").stderr
    kept = before.replace("fixed_settings = true\n", f"fixed_settings = true\n{SETTINGS}")
    added = released.read_bytes().decode(encoding).removeprefix(kept.replace("\n", newline))
    assert re.fullmatch(r"\n# Brought up to date.*\n(\n\[\[teams]]\n.*\n.*\n.*\n){2}", added.replace(newline, "\n"))
    assert "Teapot" in modtool("undo").stderr
    assert "gone" not in modtool("check").stderr


def test_of_two_jobs_at_once_the_second_is_refused(modtool, released):
    first, second = opened(released), opened(released)
    plans = [recording(game, [Death(player=name)], name) for game, name in ((first, "Ann"), (second, "Bob"))]
    commit(first, plans[0])
    with pytest.raises(Stale):
        commit(second, plans[1])
    assert modtool.read("game.toml").count(SETTINGS) == 1


def test_an_edit_by_a_form_saves_it_and_can_change_it(modtool, released):
    change_heading(opened(released), {"title": "Harbour"})
    assert SETTINGS in modtool.read("game.toml")
    change_settings(opened(released), {"limits": "power"})
    assert modtool.json("night", "actions.txt")["deaths"] == ["Ida"]


@pytest.mark.parametrize("rules", ["", "rules = {}", 'rules = { flip = "team" }', 'rules.flip = "team"', "[Rules]"])
def test_however_the_rules_are_written(modtool, rules):
    begin(modtool, True, Max=STRONGMAN)
    modtool.write("game.toml", modtool.read("game.toml").replace("[rules]", rules))
    modtool("record", "death", "Dan")
    assert deaths(modtool, "Ann: protect Bob", "Max: kill Bob") == ["Bob"]
