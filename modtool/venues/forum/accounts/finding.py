"""Finding the forum's own copy of a post or a PM that the account has sent, or may have."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from modtool.venues import read_back
from modtool.venues.forum.client import Client
from modtool.venues.venue import CannotTell, Member, SentCopy, SentPm, Venue

_ABOUT = timedelta(minutes=1)  # how much earlier than `since` is still "about then"


@dataclass(frozen=True)
class SeenPost:
    link: str
    author: str
    latest: datetime  # when it was made, at the latest
    text: str
    is_queued: bool = False
    author_id: str = ""


class CopyFinder(Venue):
    _web: Client
    _now: Callable[[], datetime]
    _accepted_pm: tuple[Member, str, str] | None = None  # the last one, until its copy has been found

    @abstractmethod
    def _posts(self, thread: str) -> Iterator[SeenPost]:
        """The thread's posts, newest first."""

    @abstractmethod
    def _is_me(self, name: str) -> bool: ...

    def find_post(self, thread: str, body: str, since: datetime, ignore: Collection[str]) -> SentCopy | None:
        alike = None
        for post in self._places_for(thread, body, since):
            if self._is_before(post.latest, since):
                break
            if post.link in ignore or not self._is_me(post.author):
                continue
            if self._shows(post.text, body):
                return SentCopy(post.link, post.is_queued)
            alike = alike or (post.link if read_back.resembles(post.text, body) else None)
        if alike:
            raise _only_alike(alike)
        return None

    def find_pm(self, to: Member, subject: str, body: str, since: datetime, ignore: Collection[str]) -> SentCopy | None:
        alike, ignored, was_accepted = None, False, self._accepted_pm == (to, subject, body)
        for row in self._sent_since(since):
            is_same = self._is_subject(row.subject, subject)
            filtered = {} if is_same else read_back.replaced_words(subject, row.subject)
            if not row.is_for(to) or not (is_same or filtered):
                continue
            if row.link in ignore:
                ignored |= is_same
                continue
            if is_same and was_accepted and to.name == self.name:  # opening it would mark it as read
                self._accepted_pm = None
                return SentCopy(row.link)
            text = row.text()
            if any(self._shows(text, one) for one in {body, read_back.with_words(body, filtered)}):
                if is_same or was_accepted:  # else it may be another game's PM
                    self._accepted_pm = None if was_accepted else self._accepted_pm
                    return SentCopy(row.link)
                alike = alike or row.link
            alike = alike or (row.link if is_same and read_back.resembles(text, body) else None)
        if was_accepted and not alike and not ignored:
            raise CannotTell(f"The forum took the PM to {to.name}, but shows no copy of it. Ask whether it came.")
        if alike:
            raise _only_alike(alike)
        return None

    def check_sent_pms(self) -> None:
        """Raises if the list of sent PMs cannot be read, so that nothing could be read back."""
        next(self._sent_since(self._now()), None)

    def _sent_since(self, since: datetime) -> Iterator[SentPm]:
        return takewhile(lambda pm: not self._is_before(pm.time + pm.time_slack, since), self.sent())

    def _is_before(self, latest: datetime, since: datetime) -> bool:
        now = self._now()
        forum_behind = max(timedelta(0), now - (self._web.forum_time or now))
        return latest < since - forum_behind - _ABOUT

    def _is_subject(self, shown: str, sent: str) -> bool:
        return read_back.is_subject(shown, sent, self.limits.subject)

    def _places_for(self, thread: str, body: str, since: datetime) -> Iterator[SeenPost]:
        """Where a text of this shape may stand, newest first."""
        return self._posts(thread)

    def _shows(self, text: str, body: str) -> bool:
        return read_back.shows(text, body)


def _only_alike(link: str) -> CannotTell:
    return CannotTell(f"The forum has a text much like this one, but not the same. Look whether it is this: {link}")
