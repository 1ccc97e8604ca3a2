"""An emptied setting is unset whatever the preset has, and a value that no game could run on is refused."""

from dataclasses import fields
from datetime import timedelta
from typing import get_args

import pytest

from modtool.app.setup.edits import WrongValue, change_settings
from modtool.game.new import game_file_text
from modtool.game.reader import read_game
from modtool.settings import Rules, preset_names, rules_for
from tests.helpers import opened

LENGTHS = [field.name for field in fields(Rules) if timedelta in (field.type, *get_args(field.type))]


def test_an_emptied_length_is_gone_from_the_form_the_rules_and_the_deadline(client, modtool):
    modtool.game(events=[], rules={"preset": "blitz"})
    modtool.thread()
    assert "Saved: Day length" in client.open("rules").unfold().fill(day_length="").press("Save the rules").text
    assert client.find("#field-day_length")["value"] == ""
    assert "I announce each day's deadline" in modtool("opening").stdout
    modtool("record", "day")
    assert modtool.state.deadline is None
    client.open("rules").unfold().fill(day_length="4 days").press("Save the rules")
    assert "day_length" not in modtool.read("game.toml")


@pytest.mark.parametrize("preset", preset_names())
def test_whatever_a_preset_sets_can_be_unset(modtool, preset):
    path = modtool.game(events=[], rules={"preset": preset})
    keys = [field.name for field in fields(Rules) if field.default is None and getattr(rules_for(preset), field.name)]
    change_settings(opened(path), dict.fromkeys([*keys, "prod_after", "subject_word", "claim_threshold"]))
    game = opened(path).game
    assert [getattr(game.rules, key) for key in keys] == [None] * len(keys)
    assert (game.rules.prod_after, game.rules.subject_word, game.rules.claim_threshold) == ("never", "", "none")
    assert read_game(game_file_text(game), "").rules == game.rules


@pytest.mark.parametrize("length", ["0 hours", "-3 hours"])
def test_no_length_may_be_zero_or_less(modtool, length):
    path = modtool.game()
    for key in LENGTHS:
        with pytest.raises(WrongValue):
            change_settings(opened(path), {key: length})


@pytest.mark.parametrize(("key", "typed"), [("day_length", "0 hours"), ("quorum", ""), ("lynch_word", " ")])
def test_the_refusal_stands_beside_its_field(client, modtool, key, typed):
    before = modtool.game().read_bytes()
    assert (
        "This must"
        in client.open("rules").unfold().fill(**{key: typed}).press("Save the rules").find(f"#error-{key}").text
    )
    assert (modtool.folder / "game.toml").read_bytes() == before


def test_some_way_to_vote_must_be_left(client, modtool):
    before = modtool.game().read_bytes()
    for box in client.open("rules").unfold().page.select("[type=checkbox][name=vote_marks]"):
        client.enter(box, False)
    assert "must not be empty" in client.press("Save the rules").find("#error-vote_marks").text
    assert "no vote would count" in client.open("rules").unfold().fill(vote_words="").press("Save the rules").text
    assert (modtool.folder / "game.toml").read_bytes() == before


@pytest.mark.parametrize("rules", [{"vote_marks": []}, {"vote_words": []}, {"town_name": ""}, {"day_length": "0h"}])
def test_a_file_that_was_saved_with_such_a_value_opens_and_is_told_of_it(modtool, rules):
    modtool.game(rules=rules)
    assert f"Warning: {next(iter(rules))} must " in modtool("check").stderr
