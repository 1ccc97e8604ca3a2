"""The demo: an invented game in the middle of its first day."""

from datetime import datetime, timedelta
from pathlib import Path

from modtool.app.core.toml_text import with_key
from modtool.errors import ModtoolError
from modtool.files import read_text, write_file
from modtool.game.draws import new_seed
from modtool.posts import Post, Thread
from modtool.venues import to_lines

_SHIPPED = Path(__file__).with_name("demo_game")
_BETWEEN_POSTS = timedelta(minutes=47)


def copy_demo(folder: Path, now: datetime) -> Path:
    """Writes the demo, and gives its game file's path. The posts are dated so that the last one is recent."""
    game, thread = folder / "game.toml", folder / "thread.jsonl"
    if game.exists() or thread.exists():
        raise ModtoolError(f"{folder} already holds a game. Choose another folder for the demo.")
    write_file(thread, "".join(f"{line}\n" for line in to_lines(_thread(now))).encode())
    write_file(game, with_key(read_text(_SHIPPED / "game.toml"), (), "seed", new_seed()).encode())
    return game


def _thread(now: datetime) -> Thread:
    lines = [line.split(": ", 1) for line in read_text(_SHIPPED / "posts.txt").splitlines()]
    start = now.replace(microsecond=0) - _BETWEEN_POSTS * (len(lines) + 1)
    posts = (Post(n, str(n), author, start + _BETWEEN_POSTS * n, html) for n, (author, html) in enumerate(lines, 1))
    return Thread(tuple(posts), "thread.jsonl")
