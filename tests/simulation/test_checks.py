"""The simulation itself: each promise's check can fail, a seed replays exactly, and a story shrinks."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.helpers import ROOT
from tests.simulation.__main__ import main
from tests.simulation.runs import play, shrunk
from tests.simulation.world import HOST, Setting, act

START = [("role_pms", "sent"), ("start",)]


@act
def lose_the_last_post(world):
    world.forum.posts(world.thread).pop()


@act
def lose_the_last_pm(world):
    world.forum.all_pms.pop()


@act
def forge(world, to, body):
    """As if modtool had sent it."""
    world.arrived(body, pm=world.forum.send_pm(HOST, to, "Harbour", body))


SABOTAGE = {
    "Right: the day ended otherwise than the players voted": [
        ("vote", "Annie", "Clara"),
        ("lose_the_last_post",),
        ("near_deadline", 300),
        ("look",),
    ],
    "Told: a player was sent a role that is not theirs": [("forge", "Annie", "Your role: Town Doctor")],
    "Heard: a PM for the moderator never reached them": [
        ("note", "Boris", "emergency"),
        ("lose_the_last_pm",),
        ("settle",),
    ],
    "Secret: a PM names another's role": [("forge", "Annie", "Clara is the Mafia Goon.")],
    "Secret: a PM names another's character": [("write_theme", "name"), ("forge", "Boris", "Annie is Zorro.")],
    "Told: the players' last role PMs do not give each their own character": [
        ("write_theme", "name"),
        ("settle",),
        ("forge", "Annie", "Your role: Town Cop."),
        ("settle",),
    ],
    "Live: the phase is over, and the game does not go on": [
        *(("vote", voter, "Clara") for voter in ("Annie", "Boris", "Dmitri")),
        ("lose_the_last_post",),
        ("settle",),
    ],
}


@pytest.mark.parametrize("breach", SABOTAGE)
def test_a_broken_promise_is_noticed(breach):
    assert play(Setting(), START + SABOTAGE[breach]).broken.kind == breach


def test_a_story_shrinks_to_the_steps_that_matter():
    swap, stale = ("swap_roles", "Annie", "Boris"), ("forge", "Annie", "Your role: Town Cop")
    run = shrunk(play(Setting(forum="mybb"), [("chat", "Ursula"), swap, ("wait", 5), ("chat", "Victor"), stale]))
    assert (run.setting, run.steps) == (Setting(), [swap, stale])


def test_a_seed_replays_exactly_in_another_process():
    words = ["--seed", "59", "--width", "5000"]
    command = [sys.executable, "-X", "utf8", "-m", "tests.simulation", *words]
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    elsewhere = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8", check=True)
    assert "The game is over" in elsewhere.stdout
    assert CliRunner().invoke(main, words).stdout == elsewhere.stdout
