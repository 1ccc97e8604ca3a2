"""Time each job through the command line, the desk and the host, in a small game, a usual one and one ten times that.

    python -m benchmarks.jobs [FRONT...]

Each front plays the same invented game on a stand-in for phpBB. The figures are modtool's own CPU time, without the
forum's. A command is a new process, and the desk and the host stay running, as they do for a moderator. It exits with 1
if ten times the game costs a job over twelve times the CPU, or a recount takes a second request.
"""

import argparse
import gc
import os
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from statistics import mean
from unittest.mock import patch

from benchmarks.invented_game import invented_game
from modtool.desk.core.state import Desk
from modtool.host.forum_host import forum_host
from tests.desk.client import Client

SIZES = {"small": (5, 100), "usual": (13, 2_000), "tenfold": (130, 20_000)}  # players, posts
MOST_GROWTH = 12
# A machine's speed varies by the second. The best of a few runs would find a quiet moment for a short job and none for
# a long one, so costs are means, and usual games are played on both sides of each tenfold one.
IN_TURNS = ["small", *(["usual"] * 3 + ["tenfold"]) * 2, *["usual"] * 3]
# Starting up lowers a command's growth, so those are played once.
GAMES_PLAYED = {"commands": list(SIZES), "desk": IN_TURNS, "host": IN_TURNS}
NOISE = 0.1  # seconds: the least that a job is taken to cost in the usual game


class Stopwatch:
    def __init__(self, game):
        self.game, self.costs, self.not_ours = game, {}, 0.0
        server = game.forum._server
        server.finish_request = self.leaving_out(server.finish_request)

    def leaving_out(self, function, sign=1):
        """The same function, whose CPU time is not counted. With a `sign` of -1 it is counted after all."""

        def call(*arguments, **named):
            started = time.thread_time()
            try:
                return function(*arguments, **named)
            finally:
                self.not_ours += sign * (time.thread_time() - started)

        return call

    @contextmanager
    def __call__(self, job):
        """A job that is timed more than once keeps its lowest cost."""
        gc.freeze()  # the stand-in's posts are not modtool's to walk through
        started, asked = self._seconds(), len(self.game.forum.requests)
        yield
        gc.collect()  # or a short job would leave its garbage to the next
        cost = (self._seconds() - started, len(self.game.forum.requests) - asked)
        self.costs[job] = min(cost, self.costs.get(job, cost))

    def _seconds(self):
        spent = os.times()
        return time.process_time() + spent.children_user + spent.children_system - self.not_ours


def by_commands(game, timed):
    def run(job, *words):
        words = [sys.executable, "-m", "modtool", *(words or job.split())]
        game.clock.advance(minutes=2)
        with timed(job):
            done = subprocess.run(words, cwd=game.modtool.folder, capture_output=True, encoding="utf-8")
        if done.returncode:
            sys.exit(f"{job} failed: {done.stderr}")
        return done.stdout

    send = ["--send", "--yes"]
    for name in game.names:
        game.say(name, "/in")
    run("signups", "signups", game.thread, "--roster", "players.txt")
    run("new", "new", "players.txt", "--mod", "Mod", "--game", "other.toml")
    for job in ("deal", "pms", "opening", "record day"):
        run(job, *job.split(), *send)
    game.talk(0.5)
    run("first count", "votecount")
    game.hammer()
    run("end-day", "end-day", "--commit", *send)
    game.act()
    run("night --answer", "night", "--inbox", "--answer", *send)
    run("night", "night", "--inbox", "--commit", "--open-day", *send)
    game.talk(0.5)
    run("catching up", "votecount")
    for _ in range(3):
        game.say(game.living[0], "One more thought.")
        run("recount", "votecount")
    for job in ("status", "activity", "audit", "history", "report", "check", "fetch"):
        run(job, job, *[game.thread] * (job == "fetch"))
    run("record death", "record", "death", game.living[-1])
    run("undo")
    game.modtool.write("last.txt", run("end-game", "end-game", "--winner", "town", "--commit"))
    run("verify", "verify", "last.txt")
    game.modtool.folder = game.modtool.folder.parent
    run("no game file", "votecount", game.thread)


def at_the_desk(game, timed):
    state = Desk(game.modtool.folder)
    state.now, state.sleep = game.clock.now, game.clock.sleep
    client = Client(state)
    # The client's reading of a page is the browser's work.
    client._http.open = timed.leaving_out(client._http.open, sign=-1)
    open_page, press = timed.leaving_out(client.open), timed.leaving_out(client.press)

    def commit(job, page, *buttons):
        game.clock.advance(minutes=2)
        with timed(job):
            open_page(page)
            for button in buttons:
                press(button)
            timed.leaving_out(client.click)(client.find(".bar .primary"))

    def look_at(job, page):
        for _ in range(3):
            game.say(game.living[0], "One more thought.")
            with timed(job):
                open_page(page)
        if client.answer.status_code != 200:
            sys.exit(f"{job} failed: {client.text}")

    for page in ("setup", "roster", "rules", "wording"):
        look_at(page, page)
    commit("deal", "deal", "Preview the deal")
    commit("pms", "pms", "Preview the PMs")
    commit("opening", "opening", "Put it up")
    commit("record day", "record/day", "Continue")
    game.talk(0.5)
    with timed("first count"):
        open_page("day")
    game.hammer()
    commit("end-day", "end-day", "Preview")
    game.act()
    with timed("the night's actions"):
        open_page("night")
        press("Show the actions")
    commit("night", "night/dawn", "Preview the")
    game.talk(0.5)
    pages = {"recount": "day", "status": "", "every vote": "day/lines", "history": "votes", "report": "story"}
    for job, page in (pages | {name: name for name in ("activity", "audit", "outbox", "steps")}).items():
        look_at(job, page)
    if (game.state.phase, game.state.number) != ("day", 2):
        sys.exit(f"The desk did not get to day 2: {client.text}")


def by_the_host(game, timed):
    host = forum_host(game.opened, auto=True)

    def look(job, phase):
        game.clock.advance(minutes=1)
        with timed(job):
            host.look()
        if game.state.phase != phase:
            sys.exit(f"After {job}, the host is not in the {phase}: {game.received('Boss')[-1:]}")

    look("deal, pms, opening", "setup")
    for name in game.names:
        game.write_to_mod(name, "confirm")
    look("confirmations", "day")
    game.talk(0.5)
    look("first count", "day")
    game.hammer()
    look("end-day", "night")
    game.act()
    look("night --answer", "night")
    for _ in range(3):
        look("an idle night", "night")
    game.clock.advance(hours=12)
    look("night", "day")
    game.talk(0.5)
    look("catching up", "day")
    for _ in range(3):
        game.say(game.living[0], "One more thought.")
        look("a new post", "day")
        look("an idle day", "day")
    game.write_to_mod("Boss", "status")
    look("status", "day")


FRONTS = {"commands": by_commands, "desk": at_the_desk, "host": by_the_host}


def costs_in(front, size):
    with invented_game(*SIZES[size]) as game, patch("modtool.desk.core.work.PATIENCE_SECONDS", 3600):
        timed = Stopwatch(game)
        FRONTS[front](game, timed)
        return timed.costs


def mean_costs(front):
    """For each size, each job's mean seconds and its most requests."""
    played = {size: defaultdict(list) for size in SIZES}
    for size in GAMES_PLAYED[front]:
        for job, cost in costs_in(front, size).items():
            played[size][job].append(cost)
    return [
        {job: (mean(seconds for seconds, _ in costs), max(asked for _, asked in costs)) for job, costs in jobs.items()}
        for jobs in played.values()
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("fronts", nargs="*", metavar="FRONT", help=", ".join(FRONTS))
    gc.set_threshold(300_000)  # as the commands that start the desk and the host do
    too_dear = []
    for front in parser.parse_args().fronts or FRONTS:
        small, usual, tenfold = mean_costs(front)
        print(f"{front:22}{''.join(f'{size:>9}' for size in SIZES)}   growth  requests")
        for job, (seconds, requests) in tenfold.items():
            growth = seconds / max(usual[job][0], NOISE)
            times = "".join(f"{costs[job][0]:8.2f}s" for costs in (small, usual, tenfold))
            print(f"  {job:20}{times}{growth:9.1f}{usual[job][1]:6}{requests:6}", flush=True)
            if growth > MOST_GROWTH or (job == "recount" and requests > 1):
                too_dear.append(f"{job} ({front})")
    print(f"Too dear: {', '.join(too_dear) or 'none'}.")
    return int(bool(too_dear))


if __name__ == "__main__":
    sys.exit(main())
