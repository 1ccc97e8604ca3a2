"""No win is called while a player lives whose team only the moderator can judge."""

import re
import shlex

import pytest

from modtool.roles.wins import unsure_win_of, win_of
from tests.helpers import DAY_ONE, make_game
from tests.host.test_host import auto, start
from tests.host.test_signups import asked, choose

STALKER = {"name": "Stalker", "team": "stalker", "text": "You win when everyone else is dead."}
CAST = [{"name": name, "role": "vt"} for name in ("Ann", "Bob", "Cat")]
CAST += [{"name": "Dan", "role": "goon"}, {"name": "Eve", "role": "Stalker"}]


def dead(*names):
    return [DAY_ONE, *({"type": "death", "player": name, "post": 1} for name in names)]


@pytest.mark.parametrize("role", [STALKER, {"name": "Stalker", "team": "stalker", "like": "vigilante"}])
@pytest.mark.parametrize("deaths", ["Dan Ann Bob", "Dan Ann Bob Cat"])
def test_no_win_is_called_for_it_or_against_it(role, deaths):
    game = make_game(CAST, dead(*deaths.split()), roles=[role])
    assert win_of(game) is None and unsure_win_of(game)


def test_once_it_is_dead_there_is_no_question():
    assert win_of(make_game(CAST, dead("Dan", "Eve"), roles=[STALKER])).teams == ("town",)


@pytest.mark.parametrize(("declared", "status"), [('wins = "survival"', 0), ("chat = true", 1)])
def test_a_known_way_to_win_needs_no_question(modtool, declared, status):
    modtool.thread()
    modtool.game(CAST, dead("Dan"), roles=[STALKER])
    modtool.write("game.toml", f'{modtool.read("game.toml")}\n[[teams]]\nname = "stalker"\n{declared}\n')
    modtool("end-game", status=status)


@pytest.mark.parametrize("answer", range(3))
def test_the_day_ends_as_if_the_game_went_on_and_each_answer_works(modtool, answer):
    modtool.thread(*(f"{name}: <b>Vote: Dan</b>" for name in ("Ann", "Bob", "Cat")))
    modtool.game([*CAST[:-1], {"name": "Eve", "role": "serial-killer"}])
    twin = modtool("end-day", "--deadline", "none").stdout
    modtool.game(CAST, roles=[STALKER])
    assert "Has anyone won?" in modtool("end-day", "--deadline", "none").stderr
    ended = modtool("end-day", "--deadline", "none", "--commit")
    assert ended.stdout == twin and "Has anyone won?" in ended.stderr
    offered = re.findall("end it with: modtool (.*)", modtool("end-game", status=1).stderr)
    modtool(*shlex.split(offered[answer]), "--commit")
    assert modtool.state.phase == "over"


def test_the_host_asks_aside_and_ends_no_phase_until_it_knows(game):
    start(game, players=[*CAST[:-1], {"name": "Eve", "role": "vt", "team": "stalker"}])
    game.vote("Dan", "Ann", "Bob", "Cat")
    auto(game)
    assert game.state.phase == "night" and "Eve" in asked(game).body
    game.clock.advance(days=3)
    auto(game)
    assert game.state.phase == "night" and not re.search("(?i)hold|stalker|won", "".join(game.posted))
    choose(game, "go on")
    assert game.state.phase == "day"
    game.vote("Ann", "Bob", "Cat", "Eve")
    auto(game)
    choose(game, "the win goes to stalker")
    assert game.opened.game.events[-1].players == ("Eve",)
