"""Whole games that keep the five promises. Replay one with: python -m tests.simulation --seed N"""

import pytest

from tests.simulation.runs import play_seed

# Short games that between them have every act and every fault. Choose anew when stories.py changes much.
SEEDS = [1005, 1006, 1007, 1008, 1010, 1019, 1022, 1027, 1032, 1034, 1036, 1037]
SEEDS += [1039, 1040, 1042, 1306, 1307, 1321, 1329, 1330, 1336, 1337, 1339, 1340]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_game_keeps_the_promises(seed):
    run = play_seed(seed)
    assert not run.broken, "\n".join([*run.world.log, str(run.broken)])
    assert run.world.phases
