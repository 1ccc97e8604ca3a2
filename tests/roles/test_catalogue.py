import re
from typing import get_args

import pytest

from modtool.errors import ModtoolError
from modtool.game.custom_roles import Effect
from modtool.game.events.seats import Death
from modtool.game.reader import read_game
from modtool.night.history import day_shot, follow_on, with_events
from modtool.roles.definitions import effects, find_modifier, role_named
from modtool.roles.knowledge import chats_of, flip_of, known_to_holder
from modtool.roles.problems import role_problems
from modtool.roles.seats import vote_weight
from tests.helpers import ROOT, game_text, make_game
from tests.night.nights import night_game, play, players, resolve, summary


def test_the_schema_and_the_data_have_the_same_effects():
    assert set(get_args(Effect)) == set(effects())


def test_the_roles_in_the_docs_work():
    examples = "\n".join(
        re.findall(r"```toml\n(\[\[roles.*?)```", (ROOT / "docs" / "roles.md").read_text(encoding="utf-8"), re.DOTALL)
    )
    roster = players("Ann Groupie, Bob Witch, Cat Oracle, Max goon")
    game = read_game(game_text(roster, [{"type": "night", "number": 1}]) + examples, "game.toml")
    assert role_problems(game) == []
    assert summary(resolve(game, "Ann adores Max\nMax: kill Ann\nBob: poison Cat")) == "Cat dies; Bob has 0"


def test_names_are_found_in_any_spelling():
    assert {role_named(name).name for name in ("Role Cop", "rolecop", "ROLE_COP")} == {"role-cop"}
    assert {find_modifier(name).name for name in ("2-shot", "Two Shot", "2shot")} == {"2-shot"}


@pytest.mark.parametrize(
    ("player", "roles", "message"),
    [
        ({"role": "docter"}, [], 'Did you mean "doctor"?'),
        ({"role": "1-shot cop"}, [], 'modifiers = ["1-shot"]'),
        ({"role": "cop", "modifiers": ["nija"]}, [], 'Did you mean "ninja"?'),
        ({"role": "goon", "team": "maffia"}, [], 'Did you mean "mafia"?'),
        ({"role": "enabler"}, [], "cop-enabler"),
        ({}, [{"name": "Fan", "like": "rolebloker"}], 'Did you mean "roleblocker"?'),
        ({}, [{"name": "Fan"}], "does nothing"),
        ({}, [{"name": "Fan", "abilities": [{"does": ["swap", "kill"]}]}], "cannot share"),
    ],
)
def test_problems_give_advice(player, roles, message):
    assert [message in str(said) for _, said in role_problems(make_game([{"name": "Ann", **player}], roles=roles))] == [
        True
    ]


@pytest.mark.parametrize(("flip", "text"), [("role", "Mafia 1-Shot Groupie"), ("team", "Mafia"), ("none", "")])
def test_flips(flip, text):
    game = night_game("Max mafia 1-shot hated Groupie", roles=[{"name": "Groupie", "like": "roleblocker"}], flip=flip)
    assert flip_of(game, game.state["Max"]).text == text


def test_hidden_things_stay_hidden_from_their_holder():
    game = night_game("Ann, Bob miller, Cat hated loved, Dan self-aware miller")
    ann, bob, cat, dan = (known_to_holder(game, seat) for seat in game.state.seats)
    assert ann == bob == cat and dan.role == "Miller"


def test_chats_and_vote_weights():
    cast = "Ann neighborizer, Bob double-voter, Max goon, Ned encryptor, Oli traitor"
    game = with_events(night_game(cast), play(cast, "Ann: visit Bob").events)
    chats = {seat.name: [(c.members, c.by_day) for c in chats_of(game, seat)] for seat in game.state.seats}
    assert (chats["Max"], chats["Oli"], chats["Bob"]) == ([(("Ned",), True)], [], [(("Ann",), False)])
    assert [vote_weight(game, seat) for seat in game.state.seats] == [1, 2, 1, 1, 1]


def test_a_death_by_day_has_its_consequences():
    game = make_game(players("Ann lover, Bob lover doctor, Cat nurse"))
    events = follow_on(game, [Death(player="Ann", cause="lynch")])
    assert [(event.type, event.player) for event in events] == [("death", "Bob"), ("become", "Cat")]


def test_a_day_shot_is_spent():
    game = make_game(players("Ann day 1-shot vigilante"))
    game = with_events(game, [day_shot(game, game.state["Ann"])])
    with pytest.raises(ModtoolError, match="no shot left"):
        day_shot(game, game.state["Ann"])
