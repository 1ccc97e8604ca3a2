"""Posted and enforced rules cannot differ."""

from dataclasses import fields, replace
from datetime import time, timedelta
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

import pytest

from modtool.render.dialects import dialect_for
from modtool.render.opening import opening_post
from modtool.render.templates import Renderer
from modtool.settings import Rules, rules_for
from tests.helpers import make_game

EXEMPT = {
    "preset": "it only supplies other settings",
    "chats": "the links are secret",
    "date_order": "it is about reading the forum",
    "language": "it is about reading the forum",
    "usual_setup": "the setup is stated",
    "min_players": "the players are listed",
    "max_players": "the players are listed",
    "story": "it is flavour",
    "shortest_phase": "it bounds the moderator's choice, which is stated",
    "longest_phase": "it bounds the moderator's choice, which is stated",
}
NAMING_PLAYERS = {"hands": [("Ann: 2",), ("Bob: 2",)]}
GAME = make_game(setup="goon, cop, 3 vt")
RENDERER = Renderer(dialect_for(None))
SAMPLES = {bool: [True, False], int: [2, 7], str: ["zork", "quux"], time: [time(5)], timedelta: [timedelta(hours=5)]}


def values_of(kind):
    if get_origin(kind) in (Union, UnionType):
        return [value for choice in get_args(kind) for value in values_of(choice)]
    if get_origin(kind) is tuple:
        return [(value,) for value in values_of(get_args(kind)[0])]
    return list(get_args(kind)) if get_origin(kind) is Literal else [None] if kind is NoneType else SAMPLES[kind]


def post(rules):
    return opening_post(replace(GAME, rules=rules), RENDERER)


@pytest.mark.parametrize("setting", [f for f in fields(Rules) if f.name not in EXEMPT], ids=lambda f: f.name)
def test_every_value_of_a_setting_gives_another_post(setting):
    for base in (Rules(), rules_for("red-vote")):
        values = {getattr(base, setting.name), *(NAMING_PLAYERS.get(setting.name) or values_of(setting.type))}
        assert len({post(replace(base, **{setting.name: value})) for value in values}) == len(values)


def test_the_exempt_settings_exist():
    assert EXEMPT.keys() <= {field.name for field in fields(Rules)}


def test_a_template_that_omits_a_setting_still_states_it(modtool):
    modtool.game(rules={"self_votes": False, "chats": ["mafia: https://chat.example/1"]})
    modtool.write("templates/rules.j2", "Be kind.")
    text = modtool("opening", "--format", "text").stdout
    assert "Be kind.\n\nFurther rules\n- Self votes: no. (Players may vote for themselves.)" in text
    assert "chat.example" not in text


def test_the_red_vote_rules_read_as_its_rulebook():
    text = post(rules_for("red-vote"))
    for rule in (
        "[color=red]Vote Name[/color]",
        "at least 33% of the living",
        "In a tie, nobody",
        "4 days",
        "08:00 UTC",
    ):
        assert rule in text


def test_an_open_setup_shows_every_variant_and_a_closed_one_nothing(modtool):
    players = [f"P{n}" for n in range(9)]
    modtool.game(players, events=(), setup="matrix6")
    assert "no commitment, and multitasking = true is not yet in force" in modtool("opening").stderr
    commitment = modtool("deal").stdout
    text = modtool("opening").stdout
    assert text.endswith(commitment) and "6. Mafia Goon, Town Doctor" in text and "Sample role PM 8 of 8" in text

    modtool.game(players, events=(), setup="matrix6", rules={"open_setup": False})
    modtool("deal")
    text = modtool("opening").stdout
    assert "Vanilla Townie" in text and "Goon" not in text and "Matrix6" not in text


def test_roles_given_by_hand_are_never_shown(modtool):
    modtool.game([{"name": "Ann", "role": "tracker"}, {"name": "Bob", "role": "goon"}])
    assert "Tracker" not in modtool("opening").stdout
