"""What the players and the moderator read of the night roles, through the command line."""

import json

import pytest

from tests.helpers import game_text
from tests.night.nights import SEED, players

HEXER = {"name": "Hexer", "abilities": [{"does": "mark", "verb": "hex", "mark": "Curse", "kills_after": 2}]}
PRIEST = {"name": "Priest", "abilities": [{"does": "unmark", "verb": "bless", "mark": "curse"}]}


def start(modtool, cast, roles=(), **rules):
    text = game_text(players(f"{cast}, Uma, Vic, Wes, Xan, Zed goon"), [], {"start": "day", **rules}, roles, seed=SEED)
    (modtool.folder / "game.toml").write_text(text, encoding="utf-8")


def night(modtool, *lines, form="text"):
    modtool("record", "day")
    modtool("record", "night")
    (modtool.folder / "actions.txt").write_text("\n".join(lines), encoding="utf-8")
    return modtool("night", "actions.txt", "--commit", "--format", form)


def sent_to(modtool, name, number=1):
    return "".join(p.read_text(encoding="utf-8") for p in (modtool.folder / f"night-{number}").glob(f"*{name}*.txt"))


def pm(modtool, name):
    return modtool("pms", name, "--format", "text").stdout


@pytest.mark.parametrize(
    ("role", "words"),
    [
        ("messenger", "Ann: message PLAYER: YOUR TEXT"),
        ("inventor", "Ann: give PLAYER, cop or doctor or roleblocker or vigilante"),
        ("1-shot strongman goon", "Ann: strongman kill PLAYER"),
        ("switched bulletproof", "Ann: activate"),
        ("switched bulletproof", "Your role: Town Activated Bulletproof"),
        ("arsonist", "Ann: ignite"),
        ("kill-detective", "has ever tried to kill"),
        ("role-watcher", "roles, but not the names"),
    ],
)
def test_a_pm_says_what_to_send_and_what_it_does(modtool, role, words):
    start(modtool, f"Ann {role}")
    assert words in pm(modtool, "Ann")


@pytest.mark.parametrize(("sanity", "word"), [("insane", "Insane"), ("naive", "Naive"), ("suspicious", "Paranoid")])
def test_only_the_flip_tells_a_sanity(modtool, sanity, word):
    start(modtool, f"Ann {sanity} cop, Bob cop")
    assert pm(modtool, "Ann") == pm(modtool, "Bob").replace("Bob", "Ann")
    assert f"Town {word} Cop" in night(modtool, "Zed: kill Ann").stdout


@pytest.mark.parametrize(
    "text",
    [
        "kill Uma, unless I say so",
        "no action",
        "never mind, thanks!",
        "Uma: protect Vic. mod: kill Wes",
        'he said "hi" and left',
        '"we are # 1 // really"',
        '"meet me @ 19:50"',
        '"[b]you[/b] (19:50) **too**"',
    ],
)
def test_a_message_arrives_whole_and_is_no_order(modtool, text):
    start(modtool, "Ann mafia messenger, Bob")
    report = json.loads(night(modtool, f"Ann: message Bob: {text}", form="json").stdout)
    assert [notice["notice"] for notice in report["notices"]] == ["letter:" + text.strip('"')]
    assert not any("delivered as" in note for note in report["notes"])
    assert ([action["ability"] for action in report["actions"]], report["rulings"]) == (["visit"], [])


@pytest.mark.parametrize("tail", ["# 1", "@ 19:50"])
def test_the_moderator_is_told_of_a_message_that_lost_its_end(modtool, tail):
    start(modtool, "Ann messenger, Bob")
    assert 'delivered as "we are"' in night(modtool, f"Ann: message Bob: we are {tail}").stderr


def test_a_message_is_unsigned_and_stays_text(modtool):
    start(modtool, "Ann messenger, Bob")
    night(modtool, "Ann: message Bob: [url=https://example.org]look[/url] {{ 7 * 7 }}", form="bbcode")
    message = sent_to(modtool, "Bob")
    assert "their words, not mine" in message
    assert "{{ 7 * 7 }}" in message
    assert "[url=" not in message
    assert "Ann" not in message


def test_a_gift_is_explained_and_stays_in_the_pm_until_it_is_used(modtool):
    start(modtool, "Ann inventor, Bob")
    night(modtool, "Ann: give Bob doctor")
    assert "send: protect PLAYER" in sent_to(modtool, "Bob")
    assert "Ann" not in sent_to(modtool, "Bob")
    assert "Bob: protect PLAYER" in pm(modtool, "Bob")
    assert "Nobody died" in night(modtool, "Bob: protect Uma", "Zed: kill Uma").stdout
    assert "Bob: protect PLAYER" not in pm(modtool, "Bob")


def test_a_poisoning_is_secret_until_it_kills(modtool):
    start(modtool, "Ann poisoner, Bob", show_cause=True)
    assert "Bob" not in night(modtool, "Ann: poison Bob").stdout
    assert not sent_to(modtool, "Bob")
    assert "poison" not in pm(modtool, "Bob")
    assert "Bob died of poison" in night(modtool, "Ann: no action").stdout


def test_a_game_file_builds_its_own_mark(modtool):
    start(modtool, "Ann Hexer, Bob Priest", [HEXER, PRIEST])
    nights = (["Ann: hex Uma"], ["Ann: hex Vic"], ["Bob: bless Vic"], ["Ann: no action"])
    deaths = [json.loads(night(modtool, *lines, form="json").stdout)["deaths"] for lines in nights]
    assert deaths == [[], [], ["Uma"], []]


@pytest.mark.parametrize(
    ("ability", "words"),
    [
        ({"does": "mark"}, 'mark = "poison"'),
        ({"does": "kill", "kills_after": 1}, 'go with does = "mark"'),
        ({"does": "mark", "mark": "gift", "gives": ["cpo"]}, 'no role "cpo"'),
        ({"does": "mark", "mark": "gift", "gives": ["miller"]}, "cannot be a gift"),
        ({"does": "watch", "reads": "gun"}, '"watch" learns names'),
        ({"does": "recruit", "becomes": "minoin of doom"}, "no role"),
    ],
)
def test_an_ability_that_cannot_work_is_refused(modtool, ability, words):
    start(modtool, "Ann Odd", [{"name": "Odd", "abilities": [ability]}])
    assert words in modtool("check", status=1).stderr


def test_a_recruit_is_told_the_team_the_partners_and_the_win(modtool):
    start(modtool, "Ann cult-leader, Bob 1-shot cop", chats=["cult: https://example.org/cult"])
    assert "Bob" not in night(modtool, "Ann: recruit Bob").stdout
    for words in ("You are now: Cultist", "privately with Ann", "example.org/cult", "at least half of the living"):
        assert words in sent_to(modtool, "Bob")
    assert "Bob joins" in sent_to(modtool, "Ann")
    assert "They were: Cultist" in night(modtool, "Zed: kill Bob").stdout


@pytest.mark.parametrize(
    ("typed", "stored", "deaths"),
    [("Paranoid Cop", "suspicious", ["Ann"]), ("Activated Bulletproof", "switched", ["Ann"])],
)
def test_a_setup_takes_the_players_sense_of_a_word(modtool, typed, stored, deaths):
    game = modtool.folder / "game.toml"
    game.write_text(game_text(["Ann", "Bob", "Cat", "Dan", "Zed"], [], {"start": "day"}), encoding="utf-8")
    modtool("deal", "--setup", f"{typed}, goon, 3 vt", f"--fix=Ann={typed}", "--fix=Zed=goon")
    assert stored in game.read_text(encoding="utf-8")
    assert json.loads(night(modtool, "Zed: kill Ann", form="json").stdout)["deaths"] == deaths


@pytest.mark.parametrize(
    ("cast", "deaths", "advice"),
    [("Ann paranoid cop", ["Ann", "Zed"], "suspicious"), ("Ann activated bulletproof", [], "switched")],
)
def test_a_game_file_keeps_its_own_sense_of_a_word(modtool, cast, deaths, advice):
    start(modtool, cast)
    report = json.loads(night(modtool, "Zed: kill Ann", form="json").stdout)
    assert report["deaths"] == deaths
    assert any(advice in note for note in report["notes"])


def test_a_switch_needs_a_power(modtool):
    start(modtool, "Ann switched cop")
    assert "no power to activate" in modtool("check", status=1).stderr
