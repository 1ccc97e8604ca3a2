"""Seeded games, from `new` to `verify`, through the commands alone."""

import random
import re
import shutil

import pytest

from modtool.roles.definitions import deck_of
from tests.helpers import FIXTURES
from tests.variants.tables import game_of, night, play_night, vote

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon"]


def begin(modtool, chance, preset, names, rules, *setup):
    modtool("new", *names, "--mod", "Mod", "--preset", preset)
    text = re.sub(r'(?m)^seed = ".*"', f'seed = "{chance.getrandbits(256):064x}"', modtool.read("game.toml"))
    modtool.write("game.toml", text.replace("[rules]\n", f"[rules]\n{rules}\n", 1))
    for command in (("deal", *setup), ("pms",), ("opening",), ("record", "night")):
        modtool(*command)


def assert_verifies(modtool):
    modtool.write("reveal.txt", modtool("end-game").stdout)
    assert "Verified" in modtool("verify", "reveal.txt").stdout
    modtool("check")
    modtool("report")


@pytest.mark.parametrize("seed", range(6))
def test_one_night(modtool, seed):
    chance = random.Random(seed)
    names = NAMES[: chance.randint(3, 10)]
    extra, center = seed % 3, chance.randint(2, 4)
    deck = chance.sample([*deck_of("one-night"), "werewolf", "mason", "doppelganger"], len(names) + extra + center)
    rules = f'hands = ["Bob: {1 + extra}"]\ncenter_cards = {center}\ncurator_shows = true'
    begin(modtool, chance, "one-night", names, rules, "--setup", ", ".join(deck))
    play_night(modtool, lambda turn: chance.choice(turn.options) if chance.random() < 0.85 else ())
    printed = [card.printed for card in night(modtool).table.cards.values()]
    assert sorted(printed) == sorted(deck + ["werewolf"] * ("alpha-wolf" in deck))
    vote(modtool, {name: chance.choice([other for other in names if other != name]) for name in names})
    assert_verifies(modtool)


def roulette_lines(chance, state):
    goons, townies = ([seat.name for seat in state.living if seat.team == team] for team in ("mafia", "town"))
    loads = chance.sample(townies, min(len(townies), chance.randint(0, 2))) if state.number else []
    hates = chance.choices(townies, k=2 - len(loads))
    plan = [f"{verb} {', '.join(names)}" for verb, names in (("load", loads), ("hate", hates)) if names]
    triggers = [f"{name}: {chance.choice(['fire', 'bow out'])}" for name in townies if chance.random() < 0.8]
    return [f"{goons[0]}: {', '.join(plan)}", *(triggers if state.number else ())]


@pytest.mark.parametrize("seed", range(3))
def test_roulette(modtool, seed):
    chance = random.Random(seed)
    begin(modtool, chance, "roulette", NAMES[:9], 'voting = "private"')
    for _ in range(9):
        modtool.write("night.txt", "\n".join(roulette_lines(chance, modtool.state)))
        if "The game is over" in modtool("night", "night.txt", "--commit").stderr:
            break
        living = modtool.state.living
        assert all(seat.hated - seat.loved <= len(living) // 2 for seat in living)
        modtool("record", "day")
        modtool.write("votes.txt", "".join(f"{seat.name}: vote {chance.choice(living).name}\n" for seat in living))
        if "The game is over" in modtool("end-day", "votes.txt", "--now", "--commit").stderr:
            break
    modtool("end-game", "--commit")
    goons = sum(seat.team == "mafia" for seat in modtool.state.living)
    assert not goons or goons * 2 > len(modtool.state.living)
    assert game_of(modtool).events[-1].teams == (("mafia",) if goons else ("town",))
    assert_verifies(modtool)


@pytest.mark.parametrize("example", ["roulette", "one-night"])
def test_status_names_each_next_command_of_the_example(modtool, example):
    shutil.copytree(FIXTURES / example, modtool.folder, dirs_exist_ok=True)
    for line in modtool.read("play.txt").splitlines():
        words = line.split()[1:]
        if words[0] not in ("opening", "votecount"):
            advice = modtool("status").stdout.split("\n\n")[-1]
            assert f"modtool {' '.join(words[: 1 + (words[0] == 'record')])}" in advice, line
        modtool(*words)
