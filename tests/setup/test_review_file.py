"""The page for a reviewer."""

import html
import re

import pytest

from tests.helpers import game_text

SEED = "5eed1234" * 8


def reviewed(modtool, setup, players=(), roles=(), **rules):
    modtool.write("game.toml", game_text(list(players), (), rules, roles, setup=setup, seed=SEED))
    modtool("review")
    return html.unescape(re.sub(r"<[^>]*>", "", modtool.read("review.html").replace("</td><td>", " => ")))


def test_it_needs_no_players_and_follows_the_settings(modtool):
    setup = "mafia roleblocker, godfather, Oracle, even-night doctor, vt | goon, godfather, Oracle, miller, vt"
    own = [{"name": "Oracle", "like": "cop", "verb": "scry", "flavour": "<b>Mist</b>"}]
    page = reviewed(modtool, setup, roles=own, chats=["mafia: https://chat.example/den"], day_length="3 days")
    assert "One of these 2" in page and page.count("Your role") == 1 + 7 and "3 days" in page
    assert "Town Oracle: scry Mafia Godfather. => Town Oracle is told: “Mafia Godfather is town.”" in page
    assert "“Town Miller is not town.”" in page and "Town Miller and Mafia Roleblocker" not in page
    assert "Night 2. Mafia Godfather: kill X. Town Even-Night Doctor: protect X. => Mafia Godfather's kill f" in page
    assert "You got no result on X" in page and "kill Vanilla Townie" not in page
    assert SEED not in page and "chat.example" not in page and "<b>Mist" not in modtool.read("review.html")

    pair, blocked = "mafia strongman, roleblocker, 3 vt", "Strongman Goon was blocked"
    assert blocked in reviewed(modtool, pair, strongman="protection") and blocked not in reviewed(modtool, pair)


def test_it_shows_nothing_of_the_deal(modtool):
    names = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus"]
    before = reviewed(modtool, "c9", names)
    modtool("deal")
    modtool("review", "--out", "later.html")
    assert modtool.read("later.html") == modtool.read("review.html") and "Town Doctor" in before
    assert "did not write it" in modtool("review", "--out", "game.toml", status=1).stderr


@pytest.mark.parametrize("preset", ["one-night", "roulette"])
def test_a_variant_says_what_is_left_out(modtool, preset):
    setup = "2 werewolf, seer, robber, troublemaker, 3 villager" if preset == "one-night" else "2 goon, 5 vt"
    page = reviewed(modtool, setup, preset=preset)
    assert "mechanics of its own" in page and page.count("Hello Player") == (5 if preset == "one-night" else 2)
