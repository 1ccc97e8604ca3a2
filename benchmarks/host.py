"""What the host costs a forum and the moderator's computer, on a stand-in for phpBB with a clock that is held.

python -m benchmarks.host [LOOKS]
"""

import gc
import math
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from modtool.host.forum_host import forum_host
from tests.helpers import Modtool
from tests.played import ROLES, ForumGame, HeldClock
from tests.venues.forum.stand_in import StandIn

MOST_BLOCKS_KEPT = 0.5  # for each look after the first tenth; a leak of one object a look would be 1


@contextmanager
def hosted(phase, auto):
    """A game of five with some pages of talk, and its host after a first look."""
    clock = HeldClock()
    with tempfile.TemporaryDirectory() as folder, StandIn("Mod", "Boss", now=clock.now) as forum:
        os.environ.update(MODTOOL_CACHE_DIR=f"{folder}/store", MODTOOL_CONFIG_DIR=f"{folder}/config")
        game = ForumGame(Modtool(Path(folder)), forum, clock)
        game.file(phase=phase, rules={"prod_after": "never"}, moderators=["Mod", "Boss"])
        for name in [*ROLES] * 4:
            game.say(name, "Some talk.")
        game.write_to_mod("Ann", "alive")
        host = forum_host(game.opened, auto=auto)
        host.look()
        yield game, host


def requests_for(game, action):
    before = len(game.forum.requests)
    action()
    return len(game.forum.requests) - before


def idle_look(game, host):
    """The dearest of five."""
    host.look()
    costs = []
    for _ in range(5):
        game.clock.advance(minutes=1)
        costs.append(requests_for(game, host.look))
    return max(costs)


def looks_until(text, game, host):
    for look in range(1, 100):
        host.look()
        if text in "".join(game.posted):
            return look
        game.clock.advance(minutes=1)
    return math.inf


def idle_looks():
    with hosted("day", auto=True) as (game, host):
        yield "Requests for an idle look by day", idle_look(game, host), 2
    with hosted("night", auto=True) as (game, host):
        yield "Requests for an idle look by night", idle_look(game, host), 2
    with hosted("day", auto=False) as (game, host):
        game.vote("Cat", "Ann", "Bob", "Dan")
        yield "Looks until a hammer is announced", looks_until("vote is over", game, host), 1
        yield "Requests for an idle look while an approval waits", idle_look(game, host), 2
    with hosted("day", auto=True) as (game, host):
        game.vote("Cat", "Ann", "Bob", "Dan")
        yield "Looks until the flip, with --auto", looks_until("Vanilla Townie", game, host), 1


def long_run(looks):
    """The host's own loop, a minute a look. A player asks something by PM every 500 looks, and gets an answer."""
    with hosted("day", auto=True) as (game, host):
        made, blocks, started = iter(range(1, looks + 1)), [], time.process_time()

        def between_looks(seconds):
            look = next(made)
            game.clock.advance(seconds=seconds)
            game.forum.requests.clear()  # the stand-in shares this process
            if look % 500 == 1:
                game.write_to_mod("Ann", "alive")
            if look in (looks // 10, looks):
                gc.collect()
                blocks.append(sys.getallocatedblocks())
            return look == looks

        host.run(60, between_looks)
        assert len(game.received("Ann")) > looks // 500
        kept = sum(file.stat().st_size for file in game.opened.records.folder.rglob("*") if file.is_file())
        each = (time.process_time() - started) / looks
        print(f"{looks:,} looks: {each * 1000:.0f} ms of CPU each, with the stand-in's. Records: {kept:,} bytes.")
        print(f"Python held {blocks[0]:,} blocks of memory after the first tenth, and {blocks[1]:,} at the end.")
        yield "Blocks kept for each look", round((blocks[1] - blocks[0]) / (looks - looks // 10), 2), MOST_BLOCKS_KEPT


def main():
    over = 0
    for figures in (idle_looks(), long_run(int(sys.argv[1]) if sys.argv[1:] else 10_000)):
        for what, figure, most in figures:
            print(f"{what}: {figure} (at most {most})", flush=True)
            over += figure > most
    return int(over > 0)


if __name__ == "__main__":
    sys.exit(main())
