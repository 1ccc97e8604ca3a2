"""What is known of a board's own limits on a text. It is kept with the session, and forgotten after a while."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime

from modtool.errors import ModtoolError
from modtool.venues.forum.accounts.sessions import ForumSession
from modtool.venues.measures import amount
from modtool.venues.venue import Measure, OverLimit, Writing

# A forum never says that a limit has been raised. So once a day a text is tried as it is, at the cost of one refusal.
KEPT_SECONDS = 24 * 3600
# No board has a limit past these, so a refusal that leads there has been misread.
_LEAST: dict[Measure, int] = {"longest": 100, "subject": 20, "font size": 1}
_MOST: dict[Measure, int] = {"shortest": 500, "shortest subject": 50}


class BoardLimits:
    """`now` is the computer's clock."""

    def __init__(self, session: ForumSession, now: Callable[[], datetime]) -> None:
        self._session, self._now = session, now

    def on(self, kind: Writing) -> dict[Measure, int]:
        now, known = self._now().timestamp(), self._session.login.limits.get(kind, {})
        return {measure: limit for measure, (limit, since) in known.items() if abs(now - since) < KEPT_SECONDS}

    def state(self, kind: Writing, limits: Mapping[Measure, int | None]) -> None:
        """Keep limits that the forum has told of. None is for one that it does not have."""
        with suppress(ModtoolError), self._session.changing():  # a full disk must not hide the forum's answer
            known = self._session.login.limits.setdefault(kind, {})
            for measure, limit in limits.items():
                known.pop(measure, None)
                if limit is not None:
                    known[measure] = (limit, self._now().timestamp())

    @contextmanager
    def learning(self, kinds: Iterable[Writing], body: str, subject: str = "") -> Iterator[None]:
        """If the forum refuses this text for a limit, keep one that the text would have to be changed for."""
        try:
            yield
        except OverLimit as refusal:
            measure, limit = _shown_by(refusal, body, subject)
            if _LEAST.get(measure, 0) <= limit <= _MOST.get(measure, limit):
                for kind in kinds:
                    self.state(kind, {measure: limit})
            raise


def _shown_by(refusal: OverLimit, body: str, subject: str) -> tuple[Measure, int]:
    """The limit by our own way of counting. A board may count bytes or entities, or take smilies for images."""
    measure, limit, counted = refusal.measure, refusal.limit, refusal.counted
    ours = amount(measure, body, subject)
    if measure in _MOST:
        return measure, limit if limit and limit > ours else ours + 10
    if measure == "longest" and limit and counted and counted > max(ours, limit):
        return measure, int(0.97 * limit * ours / counted)  # the share varies along a text
    if limit is not None and limit < ours:
        return measure, limit
    if measure == "smilies" or (measure == "images" and amount("smilies", body)):
        return "smilies", 0
    if not ours:  # the board counts something that we do not see
        return measure, -1
    return measure, ours * 3 // 4 if limit or measure == "subject" else ours // 2
