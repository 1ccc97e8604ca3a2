"""What is known of a board's own limits on a text. It is kept with the session, and forgotten after a while."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime

from modtool.errors import ModtoolError
from modtool.venues.forum.accounts.sessions import ForumSession
from modtool.venues.venue import Measure, Writing

# A forum never says that a limit has been raised. So once a day a text is tried as it is, at the cost of one refusal.
KEPT_SECONDS = 24 * 3600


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
