"""A host that runs inside the desk, on a thread of its own."""

import threading
from concurrent.futures import Future
from dataclasses import replace

from modtool.app.core.open_game import OpenGame
from modtool.host.forum_host import forum_host, seconds_between_looks
from modtool.progress import Progress


class DeskHost:
    def __init__(self, opened: OpenGame, *, auto: bool) -> None:
        """Start the host. Raises what keeps it from starting."""
        self.auto, self.is_stopping, self.has_crashed = auto, False, False
        self._host = forum_host(replace(opened, progress=Progress()), auto=auto)
        self._woken = threading.Event()
        self._started: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, args=[seconds_between_looks(opened)], daemon=True)
        self._thread.start()
        self._started.result()

    @property
    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def wake(self) -> None:
        self._woken.set()

    def stop(self, seconds: float) -> None:
        """Have it stop after the look that it is in, and wait up to these seconds for that."""
        self.is_stopping = True
        self.wake()
        self._thread.join(seconds)

    def _run(self, every: float) -> None:
        try:
            with self._host.in_charge():
                self._started.set_result(None)
                self._host.run(every, self._pause)
        except Exception as error:
            if not self._started.done():
                self._started.set_exception(error)
                return
            self.has_crashed = True
            self._host.log.write(f"Stopped by a fault: {error!r}")
            raise

    def _pause(self, seconds: float) -> bool:
        self._woken.wait(seconds)
        self._woken.clear()
        return self.is_stopping
