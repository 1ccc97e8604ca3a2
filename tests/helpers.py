"""Small invented games, and a way to run the command line on them."""

import json
import os
import shlex
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

from modtool.app.core.open_game import OpenGame
from modtool.cli import main
from modtool.game.ledger import keys_text
from modtool.game.reader import read_game
from modtool.posts import Post, Thread

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "fixtures"
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared checks are not beside this checkout")
IS_THOROUGH = "THOROUGH" in os.environ  # .ci/release sets it, for the longer form of a few sweeps

FIVE = ["Ann", "Bob", "Cat", "Dan", "Eve"]
DAY_ONE = {"type": "day", "number": 1, "post": 1}
START = datetime(2026, 1, 1, 12, tzinfo=UTC)


def game_text(players=FIVE, events=(DAY_ONE,), rules=None, roles=(), **heading):
    """A player is a name or a dict of keys. The moderator is called Mod."""
    text = keys_text({"format": 1, "moderators": ["Mod"], **heading}) + "\n[rules]\n" + keys_text(rules or {})
    players = [{"name": player} if isinstance(player, str) else player for player in players]
    for name, tables in (("players", players), ("roles", roles), ("events", events)):
        text += "".join(f"\n[[{name}]]\n{keys_text(table)}" for table in tables)
    return text


def make_game(*arguments, **keys):
    return read_game(game_text(*arguments, **keys), "game.toml")


def make_thread(*lines):
    """Lines are "Author: html". The first is post 2, after the moderator's; post N is N hours after START."""
    pairs = [("Mod", "The game begins."), *(line.split(": ", 1) for line in lines)]
    posts = [Post(n, str(100 + n), by, START + timedelta(hours=n), html) for n, (by, html) in enumerate(pairs, 1)]
    return Thread(tuple(posts), "thread.jsonl")


def opened(path, **given):
    """The game as a job gets it, on the real clock."""
    return OpenGame(path, lambda: datetime.now(UTC), **given)


class Modtool:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, input=None):
        """The result has `stdout` and `stderr`. A `status` of None takes any."""
        result = CliRunner().invoke(main, [str(word) for word in arguments], input=input, catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--format", "json").stdout)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def game(self, *arguments, **keys):
        """Write game.toml, with thread.jsonl as its thread."""
        return self.write("game.toml", game_text(*arguments, **{"thread": "thread.jsonl", **keys}))

    def thread(self, *lines):
        return self.posts(make_thread(*lines).posts)

    def posts(self, posts, name="thread.jsonl"):
        rows = [
            {"number": p.number, "id": p.id, "author": p.author, "time": p.time and p.time.isoformat(), "html": p.html}
            for p in posts
        ]
        return self.write(name, "".join(json.dumps(row) + "\n" for row in rows))

    def play(self, example):
        """Copy an example from fixtures/ and run its play.txt. Gives each command with what it printed."""
        shutil.copytree(FIXTURES / example, self.folder, dirs_exist_ok=True)
        return [(line, self(*shlex.split(line)[1:]).stdout) for line in self.read("play.txt").splitlines()]

    @property
    def state(self):
        return read_game(self.read("game.toml"), "game.toml").state
