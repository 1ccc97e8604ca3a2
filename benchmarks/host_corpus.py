"""Replay real games through the host's decision, and say how it would have ended each day.

    python -m benchmarks.host_corpus CORPUS_FOLDER

The host is given the roster and the deaths so far, no aliases, and none of the moderator's words. It looks after each
post that has a vote, an unvote or a doubt, or at which the moderator recorded something, and last at the deadline.
The records have no deadlines, so a day's is put just after its last post.
"""

import argparse
import json
import lzma
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

from modtool.app.core.loader import Scope, load
from modtool.app.core.open_game import OpenGame
from modtool.game.ledger import keys_text
from modtool.host.core.situation import Situation
from modtool.host.decide import decide
from modtool.posts import Thread
from modtool.venues.forum.reading.jsonl import read_lines

MOST_WRONG = 3  # as many as a count of the whole day gets wrong without saying so
AS_THE_MODERATOR, HELD, WRONG = "ended as the moderator did", "held", "ended wrongly"


@dataclass(frozen=True)
class Replayed(OpenGame):
    """A game whose thread is in memory."""

    so_far: Thread | None = None

    def read(self, source, rules, **wanted):
        return self.so_far

    @property
    def logged_in(self):
        """Nothing is sent, but a question is worded to fit the forum's subject line."""
        return SimpleNamespace(limits=SimpleNamespace(subject=120))


def game_text(record, day, deadline, up_to):
    """The game file as it stood at that post."""
    text = keys_text({"format": 1, "thread": "thread.jsonl", "moderators": record["moderators"]})
    text += "[rules]\n" + keys_text({"no_lynch_majority": "half" if record["no_lynch_at_half"] else "majority"})
    for slot in record["slots"]:
        weight = 2 if "doublevoter" in "".join(slot["role"].lower().split()) else 1
        player = {"name": slot["names"][0], "formerly": slot["names"][1:], "vote_weight": weight}
        text += "[[players]]\n" + keys_text(player)
    events = (event for event in events_of(record, day, deadline) if event["post"] <= up_to)
    return text + "".join("[[events]]\n" + keys_text(event) for event in events)


def events_of(record, today, deadline):
    died_by_day = {event.get("player") for event in record["events"]}
    for day in record["days"][: today["number"]]:
        for slot in record["slots"]:
            if slot["last_day"] == day["number"] - 1 and died_by_day.isdisjoint(slot["names"]):
                yield {"type": "death", "player": slot["names"][0], "post": day["start"]}
        ends = {"deadline": deadline} if day is today else {}
        yield {"type": "day", "number": day["number"], "post": day["start"], **ends}
        yield from (event for event in record["events"] if day["start"] < event["post"] <= day["end"])


def thread_of(record, folder):
    posts = [post | {"html": ""} if post["author"] in record["moderators"] else post for post in record["posts"]]
    file = folder / "thread.jsonl"
    file.write_text("".join(json.dumps(post) + "\n" for post in posts), encoding="utf-8")
    thread = read_lines(file, None)
    file.unlink()  # or each count would read it again, to tell the forum's engine
    return thread


def replay(record, day, thread, folder):
    """How the day ends, how many looks that took, and at which post."""
    posts = [post for post in thread.posts if post.number <= day["end"]]
    deadline = max(post.time for post in posts) + timedelta(minutes=1)

    def game_at(number, now):
        (folder / "game.toml").write_text(game_text(record, day, deadline, number), encoding="utf-8")
        so_far = replace(thread, posts=tuple(post for post in posts if post.number <= number))
        return Replayed(folder / "game.toml", lambda: now, so_far=so_far)

    ballots = load(game_at(day["end"], deadline), Scope()).count.ballots
    changes = {ballot.post.number for ballot in ballots} | {event["post"] for event in record["events"]}
    looks = [(post.number, post.time) for post in posts if post.number in changes and post.number > day["start"]]
    for made, (number, now) in enumerate([*looks, (day["end"], deadline + timedelta(hours=1))], 1):
        situation = Situation(game_at(number, now), record["moderators"][0], auto=True, thorough=True)
        decision = decide(situation)
        if decision.is_held:
            return HELD, made, number
        if decision.move and decision.move.is_final:
            return judged(record, day, situation.loaded.count), made, number
    raise AssertionError("the host let a deadline pass")


def judged(record, day, count):
    by_hammer = count.name(count.outcome.targets[0]) if count.outcome.by == "hammer" else None
    return AS_THE_MODERATOR if (by_hammer or "").casefold() == (day["hammered"] or "").casefold() else WRONG


def replay_game(file):
    record, figures = json.loads(lzma.decompress(file.read_bytes())), Counter()
    with tempfile.TemporaryDirectory() as folder:
        thread = thread_of(record, Path(folder))
        for day in (day for day in record["days"] if day["scored"]):
            ending, looks, post = replay(record, day, thread, Path(folder))
            figures.update({ending: 1, "looks": looks})
            if ending != AS_THE_MODERATOR:
                print(f"{file.name}: day {day['number']} {ending}, at post {post}", flush=True)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder of games as .json.xz")
    files = sorted(parser.parse_args().corpus.glob("*.json.xz"))
    if not files:
        parser.error("that folder has no games")
    with ProcessPoolExecutor() as pool:
        total = sum(pool.map(replay_game, files), Counter())
    endings = ", ".join(f"{total[ending]} {ending}" for ending in (AS_THE_MODERATOR, HELD, WRONG))
    print(f"Days: {endings}. Looks: {total['looks']:,}.")
    return int(total[WRONG] > MOST_WRONG)


if __name__ == "__main__":
    sys.exit(main())
