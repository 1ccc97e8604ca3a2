"""The folder beside a game file that holds what cannot be fetched again, and the lock on both."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from modtool.errors import ModtoolError
from modtool.files import read_bytes, write_file

FORMAT = 2  # it added keys to format 1
MAX_RECORD_BYTES = 100_000_000
LOCK_SECONDS = 20

T = TypeVar("T")


class Busy(ModtoolError):
    """Another process holds the lock."""


@dataclass(frozen=True)
class Records:
    """A game's records. Each is a JSON file with a list of one kind of frozen dataclass. Credentials never go here."""

    game_path: Path

    @property
    def folder(self) -> Path:
        return self.game_path.with_name(f"{self.game_path.name}.records")

    @contextmanager
    def locked(self, name: str = "lock", seconds: float = LOCK_SECONDS) -> Iterator[None]:
        """Holds a lock, which ends if its holder is killed. Changing the game file or a record needs the usual one."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.folder / name, timeout=seconds)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise Busy(f"Another modtool is busy with {self.game_path}. Try again in a moment.") from None
        except OSError as error:
            raise ModtoolError(f"Cannot write in {self.folder}: {error.strerror}. Nothing was recorded.") from None
        try:
            yield
        finally:
            lock.release()

    def has(self, name: str) -> bool:
        return (self.folder / f"{name}.json").exists()

    def read(self, name: str, kind: Callable[..., T]) -> list[T]:
        path = self.folder / f"{name}.json"
        if not path.exists():
            return []
        try:
            return list(_entries(path, read_bytes(path, MAX_RECORD_BYTES), kind))
        except (ValueError, LookupError, TypeError, RecursionError):
            raise ModtoolError(f"{path} is damaged. Put back a copy of it, or else delete it.") from None

    def write(self, name: str, entries: Iterable[Any]) -> None:
        lines = ",\n".join(json.dumps(entry, default=_as_dict) for entry in entries)
        write_file(self.folder / f"{name}.json", f'{{"format": {FORMAT}, "entries": [\n{lines}\n]}}'.encode())

    def set_aside(self, now: datetime) -> None:
        """Move an earlier game's records into a folder of their own, as a new game takes its file's name."""
        earlier = self.folder / f"until-{now:%Y-%m-%d-%H%M%S-%f}"
        for path in list(self.folder.glob("*.json")):
            earlier.mkdir(exist_ok=True)
            path.rename(earlier / path.name)


@lru_cache(maxsize=12)  # the host reads each record dozens of times at one look
def _entries(path: Path, data: bytes, kind: Callable[..., Any]) -> tuple[Any, ...]:
    stored = json.loads(data)
    if stored["format"] not in range(1, FORMAT + 1):
        raise ModtoolError(f"{path} was written by a newer modtool. Upgrade this one.")
    return tuple(kind(**values) for values in stored["entries"])


def _as_dict(entry: Any) -> dict[str, Any]:
    """A dataclass's fields by name. Unlike `asdict` it copies no values, since the outbox is written often."""
    return {name: getattr(entry, name) for name in entry.__dataclass_fields__}
