"""Two games that differ only in their secrets have one opening post."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modtool.render.dialects import dialect_for
from modtool.render.opening import opening_post
from modtool.render.templates import Renderer
from tests.helpers import FIVE, IS_THOROUGH, make_game

RENDERER = Renderer(dialect_for(None))
OWN = [
    {"name": "Starlet", "like": "vanilla-townie", "flavour": "You were on the set."},
    {"name": "Gaffer", "like": "villager", "text": "You hold the lamp."},
    {"name": "Stalker", "team": "stalker", "text": "You win alone."},
    {"name": "Vanilla Townie", "like": "vanilla-townie", "flavour": "You saw the butler."},
]
SHIPPED = ["goon", "werewolf", "villager", "vanilla-townie", "cop", "miller", "mason", "traitor", "jester", "hider"]
CARDS = ["villager", "werewolf", "seer", "robber", "doppelganger", "tanner", "hunter", "curator", "witch", "drunk"]


def post(**game):
    return opening_post(make_game(events=(), **game), RENDERER)


@st.composite
def secrets(draw):
    own = draw(st.lists(st.sampled_from(OWN), unique_by=lambda role: role["name"]))
    roles = draw(st.lists(st.sampled_from([*SHIPPED, *(role["name"] for role in own)]), min_size=5, max_size=5))
    if draw(st.booleans()):
        return {"roles": own, "setup": ", ".join(roles)}
    return {"roles": own, "players": [{"name": name, "role": role} for name, role in zip(FIVE, roles, strict=True)]}


@settings(max_examples=500 if IS_THOROUGH else 40)
@given(secrets(), st.sampled_from(["classic", "village", "table", "blitz", "red-vote"]))
def test_whatever_a_closed_game_has_its_opening_post_is_the_same(hidden, preset):
    rules = {"preset": preset, "open_setup": False}
    assert post(rules=rules, **hidden) == post(rules=rules, setup="goon, 4 vt")


@settings(max_examples=200 if IS_THOROUGH else 15)
@given(st.lists(st.sampled_from(CARDS), min_size=8, max_size=8))
def test_so_is_a_closed_decks(cards):
    rules = {"preset": "one-night", "open_setup": False}
    assert post(rules=rules, setup=", ".join(cards)) == post(rules=rules, setup="2 werewolf, 6 villager")


@pytest.mark.parametrize(("setups", "rules"), [(["matrix6", "cop-9er"], {}), (["newd3"] * 3, {"open_setup": True})])
def test_nor_does_the_deal_show_in_it(modtool, setups, rules):
    posts = set()
    for seed, setup in enumerate(setups):
        modtool.game([*FIVE, "Fay", "Gus", "Hal", "Ivy"], (), rules, setup=setup, seed=str(seed) * 64)
        (modtool.folder / "game.toml").rename(path := modtool.folder / f"{seed}.toml")
        modtool("deal", "--game", path)
        posts.add(re.sub("Commitment: .*", "", modtool("opening", "--game", path).stdout))
    assert len(posts) == 1


def test_a_miller_is_not_told_another_players_character(modtool):
    roles = ["miller", "Starlet", "Gaffer", "goon", "cop"]
    modtool.game([{"name": name, "role": role} for name, role in zip(FIVE, roles, strict=True)], (), roles=OWN[:2])
    assert "Your role: [b]Vanilla Townie" in modtool("pms", "Ann").stdout
