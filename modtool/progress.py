"""How slow work says what it is doing."""


class Progress:
    """Says nothing. A front hands in its own kind, to draw a bar or to write a log."""

    def step(self, task: str, left: int) -> None:
        """One more step of the task is done, and about `left` remain."""

    def wait(self, why: str) -> None:
        """The work stands still for a while."""

    def finish(self) -> None:
        """The task is over, whether or not it worked."""
