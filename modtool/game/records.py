"""The folder beside a game file that holds what cannot be fetched again, and the lock on both."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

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
            return list(_memory_of(path).entries_in(read_bytes(path, MAX_RECORD_BYTES), kind))
        except (ValueError, LookupError, TypeError, RecursionError):
            raise ModtoolError(f"{path} is damaged. Put back a copy of it, or else delete it.") from None

    def write(self, name: str, entries: Iterable[Any]) -> None:
        path = self.folder / f"{name}.json"
        write_file(path, _memory_of(path).data_for(entries))

    def set_aside(self, now: datetime) -> None:
        """Move an earlier game's records into a folder of their own, as a new game takes its file's name."""
        earlier = self.folder / f"until-{now:%Y-%m-%d-%H%M%S-%f}"
        for path in list(self.folder.glob("*.json")):
            earlier.mkdir(exist_ok=True)
            path.rename(earlier / path.name)


class _Version(NamedTuple):
    data: bytes = b""
    kind: Callable[..., Any] | None = None
    entries: tuple[Any, ...] = ()
    lines: tuple[str, ...] = ()  # of JSON, one for each entry


class _Memory:
    """A record as it was last read or written. Sending changes one receipt at a time, and must not convert them all."""

    def __init__(self, path: Path) -> None:
        self._path, self._last = path, _Version()

    def entries_in(self, data: bytes, kind: Callable[..., Any]) -> tuple[Any, ...]:
        last = self._last
        if (data, kind) != (last.data, last.kind):
            stored = json.loads(data)
            if stored["format"] not in range(1, FORMAT + 1):
                raise ModtoolError(f"{self._path} was written by a newer modtool. Upgrade this one.")
            self._last = last = _Version(data, kind, tuple(kind(**values) for values in stored["entries"]))
        return last.entries

    def data_for(self, entries: Iterable[Any]) -> bytes:
        last, lines, as_read = self._last, [], []
        unchanged = dict(zip(map(id, last.entries), last.lines, strict=False))
        for entry in entries:
            lines.append(unchanged.get(id(entry)) or json.dumps(entry, default=_as_dict))
            as_read.append(entry if id(entry) in unchanged or not last.kind else last.kind(**json.loads(lines[-1])))
        data = (f'{{"format": {FORMAT}, "entries": [\n' + ",\n".join(lines) + "\n]}").encode()
        self._last = _Version(data, last.kind, tuple(as_read), tuple(lines)) if last.kind else last
        return data


_memory_of = lru_cache(maxsize=24)(_Memory)


def _as_dict(entry: Any) -> dict[str, Any]:
    """A dataclass's fields by name. Unlike `asdict` it copies no values, since the outbox is written often."""
    return {name: getattr(entry, name) for name in entry.__dataclass_fields__}
