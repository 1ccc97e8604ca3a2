"""Whole games that keep the five promises. Replay one with: python -m tests.simulation --seed N"""

import pytest

from tests.simulation.runs import play_seed

# Short games that between them have every act and every fault. Choose anew when stories.py changes much.
SEEDS = [40038, 40074, 40084, 40163, 40331, 40357, 40367, 40444, 40469, 40489, 40560, 40572]
SEEDS += [40580, 40640, 40644, 40667, 40680, 40682, 40695, 40718, 40724, 40730, 40745, 40758]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_game_keeps_the_promises(seed):
    run = play_seed(seed)
    assert not run.broken, "\n".join([*run.world.log, str(run.broken)])
    assert run.world.phases
