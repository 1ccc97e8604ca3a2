"""A limit on the whole of a request. A socket's own timeout starts again with every byte."""

import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")

_LOOK_SECONDS = 0.2  # on Windows, Ctrl-C is not noticed during a wait


class TimeIsUp(Exception):
    pass


def finish_by(end: float, work: Callable[[], Result]) -> Result:
    """Gives the work's result, or raises TimeIsUp at `end` (by `time.monotonic`) and leaves the work behind."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()  # an executor's thread would keep the program from ending
    while not future.done():
        if time.monotonic() > end:
            raise TimeIsUp
        wait([future], _LOOK_SECONDS)
    return future.result()
