"""One job's reader of threads, wherever they are."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import cache
from pathlib import Path

from modtool.errors import ModtoolError
from modtool.posts import Thread
from modtool.progress import Progress
from modtool.venues.forum import addresses
from modtool.venues.forum.addresses import is_url
from modtool.venues.forum.clock import ForumClock, computer_time
from modtool.venues.forum.reading import jsonl, saved, store
from modtool.venues.forum.reading.live import LiveThread
from modtool.venues.forum.reading.page import Reading

_ADDRESS_WITHOUT_SCHEME = re.compile(r"[\w-]+(\.[\w-]+)*\.[a-z]{2,}/.")


class ThreadReader:
    """Asks the forum once and parses a file once, however often it is asked. To look again, make a new reader.

    `evidence` is the folder that keeps the first version of each post, which the forum cannot give again.
    """

    def __init__(
        self, progress: Progress = Progress(), evidence: Path | None = None, now: Callable[[], datetime] = computer_time
    ) -> None:
        clock = ForumClock.of(now)
        self._live_thread = cache(lambda url: LiveThread(url, progress, evidence, clock))
        self._holds_lines = cache(jsonl.holds_lines)
        self._read_lines = cache(jsonl.read_lines)
        self._load_pages = cache(saved.load_pages)

    def read(self, source: str, reading: Reading = Reading()) -> Thread:
        """The posts of a URL, a saved page, a folder of them or a .jsonl file: all that are needed, or an error."""
        if is_url(source):
            return self._live_thread(addresses.checked(source)).read(reading)
        path = Path(source)
        if _ADDRESS_WITHOUT_SCHEME.match(source) and not Path(path.parts[0]).exists():
            raise ModtoolError(f"There is no file {source}. If it is a web address, put https:// in front of it.")
        if self._holds_lines(path):
            return self._read_lines(path, reading.timezone)
        return saved.to_thread(self._load_pages(path), reading)

    def known_engine(self, source: str) -> str | None:
        """The forum's engine, as far as it can be told without the network."""
        try:
            if not is_url(source):
                return self.read(source, Reading(allow_gaps=True)).engine
            url = addresses.checked(source)
        except ModtoolError:
            return None
        stored, _ = store.load(url)
        engine = stored.engine if stored else addresses.engine_by_shape(url)
        return engine.name if engine else None
