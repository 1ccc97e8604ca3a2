import pytest
from hypothesis import given
from hypothesis import strategies as st

from modtool.roles.setups import parse_setup
from tests.helpers import DAY_ONE, FIVE

TABLE = {"preset": "table"}
CAST = [{"name": name, "role": "werewolf" if name in ("Ann", "Bob") else "villager"} for name in [*FIVE, "Fay"]]


def test_the_example_is_played_to_its_end(modtool):
    printed = dict(modtool.play("table"))
    assert "Hal" not in printed['modtool record howl Hal "Sleep well."']
    assert "Villager" not in printed["modtool record death Gus --cause left"]
    assert "[b]Ann[/b] has been lynched" in printed["modtool end-day --commit"]
    assert "Hal" in printed["modtool record surrender Hal"]
    assert all(part in printed["modtool end-game --commit"] for part in ("won by the Village", "Hal: Sleep well."))


@given(st.integers(3, 50), st.sampled_from(["classic-mix", "random-mix"]))
def test_the_wolves_are_always_a_minority(players, mix):
    variants = parse_setup(mix, players=players).variants
    assert variants
    for cards in variants:
        assert len(cards) == players
        assert 0 < sum(card.team == "mafia" for card in cards) < players / 2


def test_the_opening_post_describes_a_random_mix_and_not_what_was_drawn(modtool):
    texts = set()
    for seed in "abcd":
        modtool.game([*FIVE, "Fay", "Gus"], [], TABLE | {"open_setup": True}, setup="random-mix", seed=seed * 64)
        modtool("deal")
        texts.add(modtool("opening").stdout.split("Commitment")[0])
    assert len(texts) == 1
    assert "Drawn at random" in texts.pop()


@pytest.mark.parametrize(("length", "status"), [("4 minutes", 1), ("5 minutes", 0), ("7 days", 0), ("8 days", 1)])
def test_a_phase_lasts_from_five_minutes_to_seven_days(modtool, length, status):
    modtool.game(rules={**TABLE, "night_length": length})
    assert ("night_length must be" in modtool("check", status=status).stderr) == bool(status)


def test_check_warns_of_a_setting_changed_after_the_start(modtool):
    modtool.game(events=[], rules={**TABLE, "howls": False})
    modtool.thread()
    modtool("record", "night")
    assert "Warning" not in modtool("check").stderr
    modtool.write("game.toml", modtool.read("game.toml").replace("howls = false", "public_votes = false", 1))
    warnings = modtool("check").stderr
    assert "howls has changed" in warnings
    assert "public_votes has changed" in warnings


def test_the_day_ends_once_all_the_living_have_confirmed(modtool):
    modtool.game(CAST, rules=TABLE)
    modtool.thread("Cat: <b>Vote: Ann</b>")
    assert "Waiting for: Fay" in modtool("record", "done", *FIVE).stderr
    assert modtool.json("votecount")["outcome"] is None
    modtool("record", "done", "Fay")
    assert modtool.json("votecount")["outcome"]["targets"] == ["Ann"]


def test_a_secret_vote_shows_no_wagon(modtool):
    modtool.game(CAST, rules={**TABLE, "public_votes": False})
    modtool.thread("Cat: <b>Vote: Ann</b>")
    assert not any(name in modtool("votecount").stdout for name in FIVE)


def test_a_team_loses_when_all_of_it_has_surrendered_and_nothing_is_posted(modtool):
    modtool.game(CAST, rules=TABLE)
    results = [modtool("record", "surrender", name) for name in ("Cat", "Ann", "Bob")]
    assert ["game is over" in result.stderr for result in results] == [False, False, True]
    assert not any(result.stdout for result in results)


def test_only_a_living_wolf_howls_and_the_text_stays_text(modtool):
    modtool.game(CAST, [DAY_ONE, {"type": "death", "player": "Bob"}], TABLE)
    assert "no wolf" in modtool("record", "howl", "Cat", "Awoo", status=1).stderr
    assert "dead" in modtool("record", "howl", "Bob", "Awoo", status=1).stderr
    assert "[b]Vote" not in modtool("record", "howl", "Ann", "[b]Vote: Cat[/b]").stdout


def test_a_dead_player_who_leaves_is_revealed_too(modtool):
    modtool.game(CAST, [DAY_ONE, {"type": "death", "player": "Bob"}], {**TABLE, "flip": "none"})
    assert "Werewolf" in modtool("record", "death", "Bob", "--cause", "left").stdout
