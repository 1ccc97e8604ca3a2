"""What the host did and will do next, for the moderator to read. No decision depends on it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from modtool.app.core.open_game import OpenGame
from modtool.errors import ModtoolError, Outage
from modtool.files import read_text, write_file
from modtool.game.records import Busy, Records
from modtool.render.dialects import printable

MAX_LOG_BYTES = 2_000_000  # then it is renamed, and a new one begins


@dataclass
class HostLog:
    opened: OpenGame
    echo: Callable[[str], None] = lambda line: None
    _last: str = ""

    def write(self, text: str) -> None:
        """Add a line, unless it is the same as the last."""
        if text == self._last:
            return
        self._last, path = text, _log_path(self.opened.records)
        line = f"{self.opened.now():%Y-%m-%d %H:%M:%S %Z}  {' '.join(printable(text).split())}"
        with suppress(OSError):  # a full disk must not stop the host, which waits it out
            if path.exists() and path.stat().st_size > MAX_LOG_BYTES:
                path.replace(path.with_suffix(".old.log"))
            with path.open("a", encoding="utf-8", errors="replace") as file:
                file.write(line + "\n")
        with suppress(OSError):  # the terminal may be a file too
            self.echo(line)

    def outlook(self, text: str) -> None:
        if text != outlook_of(self.opened.records):
            with suppress(Outage):
                write_file(self.opened.records.folder / "host-next.txt", text.encode(errors="replace"))
            self.write(text)

    def is_told_to_stop(self) -> bool:
        """Take the request to stop, and say whether there was one."""
        request = self.opened.records.folder / "host-stop"
        asked = request.exists()
        request.unlink(missing_ok=True)
        return asked


def log_lines(records: Records) -> list[str]:
    """The log's lines. They name who was sent a PM, so they are as secret as the game file."""
    path = _log_path(records)  # a full disk may have cut a line in the middle of a letter
    return path.read_text(encoding="utf-8", errors="replace").splitlines() if path.exists() else []


def outlook_of(records: Records) -> str:
    path = records.folder / "host-next.txt"
    return read_text(path) if path.exists() else ""


@contextmanager
def sole_host(records: Records, what: str) -> Iterator[None]:
    """Hold the lock that keeps a second host from running `what`."""
    with ExitStack() as held:
        try:
            held.enter_context(records.locked("host", seconds=0.2))
        except Busy:
            raise ModtoolError(f"Another host is running {what}. Stop that one first.") from None
        yield


def is_running(records: Records) -> bool:
    if not _log_path(records).exists() and not (records.folder / "host").exists():
        return False  # trying the lock would make its file
    try:
        with records.locked("host", seconds=0):
            return False
    except Busy:
        return True


def ask_to_stop(records: Records) -> None:
    """Have the host, in any process, stop after its next pause."""
    write_file(records.folder / "host-stop", b"")


def is_asked_to_stop(records: Records) -> bool:
    return (records.folder / "host-stop").exists()


def _log_path(records: Records) -> Path:
    return records.folder / "host.log"
