"""Keeping a page up to date gently: however many pages are open, they share one look at the forum a minute."""

import threading
import time
from dataclasses import dataclass, replace

from modtool.app.core.loader import Loaded
from modtool.app.core.open_game import OpenGame
from modtool.day.outcome import Outcome
from modtool.desk.core.state import desk
from modtool.desk.core.versions import version_of
from modtool.desk.core.work import is_live_update
from modtool.errors import ModtoolError
from modtool.posts import Thread
from modtool.venues import Reading, ThreadReader, is_loopback, is_url

LOOK_SECONDS = 60  # between looks at a forum, for pages that nobody has touched
POLL_SECONDS = 20  # between a page's questions to the desk, which also bring changes to the game file
LOOPBACK_SECONDS = 2  # for both, where the forum is on this computer


class SharedReader(ThreadReader):
    """A reader that several requests may use at once. It does not ask a forum again that has failed."""

    def __init__(self, opened: OpenGame) -> None:
        super().__init__(opened.progress, opened.evidence_folder, opened.now)
        self._lock = threading.Lock()
        self._failures: dict[str, ModtoolError] = {}

    def read(self, source: str, reading: Reading = Reading()) -> Thread:
        with self._lock:
            if source in self._failures:
                raise self._failures[source]
            try:
                return super().read(source, reading)
            except ModtoolError as error:
                if is_url(source):
                    self._failures[source] = error
                raise


@dataclass
class Look:
    reader: SharedReader
    version: str  # of the game file
    began: float
    is_loopback: bool
    checked: Outcome | None  # the day has been read again for this outcome, so it need not be for every page

    @property
    def poll_seconds(self) -> int:
        return LOOPBACK_SECONDS if self.is_loopback else POLL_SECONDS

    @property
    def is_recent(self) -> bool:
        return time.monotonic() - self.began < (LOOPBACK_SECONDS if self.is_loopback else LOOK_SECONDS)

    def remember(self, loaded: Loaded | None) -> None:
        """Note the outcome of a reading that was free to look again at a day that seems over."""
        if loaded and loaded.last_count and not loaded.thread.cache_age:
            self.checked = loaded.last_count.outcome


def looking(opened: OpenGame) -> tuple[OpenGame, Look]:
    """The game with a shared reader: a new one for a page that is opened, and a recent one for its updates."""
    key = repr((opened.path, opened.thread))
    version = version_of(opened) if opened.has_file else ""
    look: Look | None = desk().looks.get(key)
    if not (look and is_live_update() and look.is_recent and look.version == version):
        source = opened.thread or opened.game_or_blank.thread or ""
        is_near = is_url(source) and is_loopback(source)
        look = Look(SharedReader(opened), version, time.monotonic(), is_near, look.checked if look else None)
        desk().looks.put(key, look)
    return replace(opened, shared_reader=look.reader), look
