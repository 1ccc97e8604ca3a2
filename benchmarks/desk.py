"""What the desk's pages cost on a stored game of 5,000 posts, beside one `votecount` command on the same game.

python -m benchmarks.desk [POSTS]

The game is invented, and a stand-in for phpBB serves it on loopback. A post is added before every request, so no page
can be answered from an earlier one. It exits with 1 if a page makes too many requests or function calls, or if the
server is too large. Times are only printed.
"""

import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path
from urllib.parse import quote, urljoin

import requests

from modtool.desk.core import work
from modtool.desk.core.state import Desk
from tests.desk.client import Client
from tests.helpers import game_text
from tests.venues.forum.board import NOW, Board

MOST_MEGABYTES = 200
MOST_REQUESTS = 2
MOST_CALLS_A_POST = 300  # of functions
ROUNDS = 7
DAYS = 5
PLAYERS = ["Barnacle", "Capstan", "Driftwood", "Ebb Tide", "Foghorn", "Gullwing", "Halyard", "Jetsam", "Kelp"]
PLAYERS += ["Lanyard", "Mizzen", "Netmender", "Oarlock"]
TALK = "I think that the wagon was too quick and your read of it seems forced but who else would gain from this"
PAGES = ["", "day", "day?day=1", "day/lines", "activity", "end-day", "votes", "audit", "record", "record/death"]
PAGES += ["night", "outbox", "steps", "story", "setup", "rules", "host"]
VOTECOUNT = ["-m", "modtool", "votecount"]


def talk(chance, living):
    """Some sentences, often under a quotation."""
    words = "<br>".join(" ".join(chance.choices(TALK.split(), k=18)) + "." for _ in range(chance.randint(1, 5)))
    quotation = f"<blockquote><div><cite>{chance.choice(living)} wrote:</cite>{words}</div></blockquote>"
    return (quotation if chance.random() < 0.4 else "") + words


def posted_count(day, votes, living):
    wagons = {target: [voter for voter in votes if votes[voter] == target] for target in dict.fromkeys(votes.values())}
    rows = [f"{target} ({len(voters)}): {', '.join(voters)}" for target, voters in wagons.items()]
    idle = [name for name in living if name not in votes]
    needed = f"With {len(living)} alive, it takes {len(living) // 2 + 1} to lynch."
    return "<br>".join([f"<b>Vote count, Day {day}</b>", *rows, f"Not voting ({len(idle)}): {', '.join(idle)}", needed])


def play_day(board, chance, day, living, length):
    """About one post in twelve has a vote, and the moderator counts every fifty. Nobody is hammered."""
    votes = {}
    for turn in range(length):
        author, target = chance.sample(living, 2)
        if turn % 50 == 49:
            board.add(html=posted_count(day, votes, living), author="Mod")
        elif chance.random() < 0.08 and list(votes.values()).count(target) < len(living) // 2:
            votes[author] = target
            board.add(html=f"{talk(chance, living)}<br><b>Vote: {target}</b>", author=author)
        else:
            board.add(html=talk(chance, living), author=author)


def play(board, posts):
    """Gives the game file."""
    chance, living, events = random.Random(15), list(PLAYERS), []
    for day in range(1, DAYS + 1):
        news = "Players:<br>" + "<br>".join(f"{place}. {name}" for place, name in enumerate(living, 1))
        if day > 1:
            victim, dusk = living.pop(), len(board.posts) + 1
            news = f"{victim} was killed in the night."
            events += [{"type": "night", "number": day - 1, "post": dusk}]
            events += [{"type": "death", "player": victim, "cause": "night", "post": dusk}]
        board.add(html=f"{news}<br><b>Day {day} begins.</b>", author="Mod")
        events.append({"type": "day", "number": day, "post": len(board.posts)})
        play_day(board, chance, day, living, posts // DAYS - 1)
    for place, post in enumerate(reversed(board.posts)):
        post.time = NOW - timedelta(minutes=10 * place + 60)
    return game_text(PLAYERS, events, thread=board.url)


@contextmanager
def desk_in(folder):
    """The server's process, a session that it has let in, and its address."""
    command = [sys.executable, "-m", "modtool", "desk", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            with requests.Session() as session:
                session.trust_env = False
                session.get(address, allow_redirects=False)
                yield server, session, address
        finally:
            server.terminate()


def load_page(session, address):
    """Waits out the page that shows progress, as a browser would."""
    answer = session.get(address)
    while "data-working" in answer.text:
        time.sleep(0.05)
        answer = session.get(answer.url)
    if answer.status_code != 200 or 'class="note problem"' in answer.text:
        sys.exit(f"{address} did not give its page: status {answer.status_code}")


def seconds_and_requests(board, action, *arguments):
    add_a_post(board)
    started, asked = time.perf_counter(), len(board.requests)
    action(*arguments)
    return time.perf_counter() - started, len(board.requests) - asked


def add_a_post(board):
    board.add(html="One more thought.", author=PLAYERS[0])
    board.posts[-1].time = NOW - timedelta(minutes=1)


def megabytes_at_most(server):
    """Stops the server, since only then does the system tell its peak. Windows does not tell it this way."""
    server.terminate()
    peak = os.wait4(server.pid, 0)[2].ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 10**6


def run_in(folder, *words):
    subprocess.run([sys.executable, *words], cwd=folder, check=True, capture_output=True)


def calls_of_page(board, client, path):
    """In every thread, when the page has been shown before."""
    client.fetch(path)
    add_a_post(board)
    calls = itertools.count()

    def note(frame, event, value):
        if event.endswith("call"):
            next(calls)

    threading.setprofile(note), sys.setprofile(note)
    answer = client.fetch(path)
    sys.setprofile(None), threading.setprofile(None)
    assert answer.status_code == 200, path
    return next(calls)


def measure(board, folder):
    """The rounds of each command and page, which take turns, and the calls of each page."""
    game, bare = folder / "game", folder / "bare"
    commands = {"votecount": (game, *VOTECOUNT), "votecount URL": (bare, *VOTECOUNT, board.url)}
    pages = {f"/{page}": f"/g/game.toml/{page}" for page in PAGES}
    pages["/count"] = f"/count?thread={quote(board.url, safe='')}"
    run_in(*commands["votecount URL"])  # stores the whole thread
    with desk_in(game) as (server, session, address):
        jobs = {name: (run_in, *words) for name, words in commands.items()}
        jobs |= {name: (load_page, session, urljoin(address, path)) for name, path in pages.items()}
        rounds = {name: [] for name in jobs}
        for _ in range(ROUNDS):
            for name, job in jobs.items():
                rounds[name].append(seconds_and_requests(board, *job))
        megabytes = megabytes_at_most(server)
    work.PATIENCE_SECONDS = 600  # counting slows a page down
    client = Client(Desk(game))
    calls = {name: calls_of_page(board, client, path) for name, path in pages.items()}
    return rounds, calls, megabytes


def main(posts=5000):
    with tempfile.TemporaryDirectory() as name, closing(Board("phpbb", 0)) as board:
        folder, board.per_page = Path(name).resolve(), 25
        os.environ.update(MODTOOL_CACHE_DIR=str(folder / "store"), MODTOOL_CONFIG_DIR=str(folder / "config"))
        for part in ("game", "bare"):
            (folder / part).mkdir()
        (folder / "game" / "game.toml").write_text(play(board, posts), encoding="utf-8")
        rounds, calls, megabytes = measure(board, folder)
    too_dear = []
    print(f"{posts:,} posts; the time and the requests are the median of {ROUNDS}:")
    for name in rounds:
        seconds, asked = map(statistics.median, zip(*rounds[name], strict=True))
        each = calls.get(name, 0) / posts
        print(f"  {name:16}{seconds:6.2f} s{asked:3} requests" + (f"{each:5.0f} calls a post" if each else ""))
        too_dear += [name] if each > MOST_CALLS_A_POST or asked > MOST_REQUESTS else []
    print(f"The server: {megabytes:.0f} MB at most, of {MOST_MEGABYTES}. Too dear: {', '.join(too_dear) or 'none'}.")
    return int(bool(too_dear) or megabytes >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
