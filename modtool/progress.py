"""How slow work says what it is doing."""


class Progress:
    """Says nothing. A front hands in its own kind, to draw a bar or to write a log."""

    shows_numbers = True  # False where the number of PMs is a secret

    def step(self, task: str, left: int) -> None:
        """One more step of the task is done, and about `left` remain."""

    def wait(self, why: str) -> None:
        """The work stands still for a while."""

    def wait_to_send(self, why: str) -> None:
        """The sending stands still for so long that the moderator may want to stop it. A front adds how to go on."""
        self.wait(why)

    def finish(self) -> None:
        """The task is over, whether or not it worked."""
