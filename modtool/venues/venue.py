"""What an ordinary member's account can do on any forum. Each engine has one file that fills this in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar

from modtool.errors import ModtoolError


class NotSent(ModtoolError):
    """The forum said no, so it is certain that nothing arrived. After any other error, that is not certain."""


class TooSoon(NotSent):
    """The forum's flood limit, or another that waiting ends."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class RecipientRefused(NotSent):
    """There is no such member, or they take no PMs from this account."""


class BoxFull(NotSent):
    """The recipient's box is full, or this account's own."""


class SessionExpired(NotSent):
    """The forum takes this account for a guest."""


class CannotTell(ModtoolError):
    """The forum does not show whether something arrived, so the moderator must look."""


class LoginRefused(ModtoolError):
    """The forum did not take the name, the password or the second factor."""


@dataclass(frozen=True)
class Member:
    id: str
    name: str  # as the forum spells it


@dataclass(frozen=True)
class ForumCopy:
    """A post or a sent PM, as read back from the forum."""

    link: str  # of the post, the PM, or for a queued post the thread
    is_queued: bool = False  # it waits for the forum's staff, and players cannot see it


@dataclass(frozen=True)
class InboxRow:
    """A PM as the inbox lists it."""

    id: str
    sender: str
    subject: str
    time: datetime
    time_slack: timedelta  # the true time may be up to this much later
    sender_id: str = ""  # empty for the forum's own notices, and once the sender's account is deleted


@dataclass(frozen=True)
class SentPm:
    """A PM as its sender's folder lists it."""

    link: str  # as in ForumCopy
    to: tuple[Member, ...]
    subject: str
    time: datetime
    time_slack: timedelta  # the true time may be up to this much later
    text: Callable[[], str]  # may cost a request

    def is_for(self, member: Member) -> bool:
        """To that account alone."""
        return [one.id for one in self.to] == [member.id]


@dataclass(frozen=True)
class PmText:
    html: str
    is_edited: bool = False


@dataclass(frozen=True)
class Limits:
    """In characters."""

    post: int
    pm: int
    subject: int


class Venue(ABC):
    """A logged-in member. No method waits out a flood limit or repeats a POST: that is for the caller to decide."""

    engine: ClassVar[str]
    is_tried: ClassVar[bool]  # it has been run against the real software
    limits: ClassVar[Limits]
    hides_full_boxes: ClassVar[bool] = False  # it takes a PM for a full inbox, holds it back, and tells no sender
    name: str  # as the forum spelt it at the login

    @abstractmethod
    def find_member(self, name: str, thread: str | None) -> Member:
        """The one member of exactly this name, or who posted under it in `thread`. Else RecipientRefused."""

    @abstractmethod
    def find_again(self, member: Member, thread: str | None) -> Member:
        """The account of that id, under the name that it has now. Else RecipientRefused."""

    @abstractmethod
    def reply(self, thread: str, body: str) -> ForumCopy | None:
        """Post in a thread. A copy is returned only where the forum's answer shows the post or says it is queued."""

    @abstractmethod
    def find_post(self, thread: str, body: str, since: datetime, ignore: Collection[str]) -> ForumCopy | None:
        """This account's post with this text, made since about then, whose link is not in `ignore`.

        None means that it certainly did not arrive. Where that cannot be told, this raises ModtoolError.
        """

    @abstractmethod
    def checking_last(self, check: Callable[[], None]) -> AbstractContextManager[None]:
        """Within it, `check` is called just before each request that writes. If it raises, that is not made."""

    @abstractmethod
    def send_pm(self, to: Member, subject: str, body: str) -> None:
        """To that member alone, keeping a copy."""

    @abstractmethod
    def find_pm(
        self, to: Member, subject: str, body: str, since: datetime, ignore: Collection[str]
    ) -> ForumCopy | None:
        """As `find_post`, among the PMs that this account has sent."""

    @abstractmethod
    def sent(self) -> Iterator[SentPm]:
        """Newest first, from whatever computer or browser. A page is asked for only when it is needed."""

    @abstractmethod
    def post_source(self, link: str) -> str:
        """The markup of one of this account's posts, as its edit form shows it."""

    @abstractmethod
    def edit_post(self, link: str, body: str) -> None:
        """Replace the text of one of this account's posts."""

    @abstractmethod
    def first_post(self, thread: str) -> str | None:
        """The link of the thread's first post, if this account wrote it."""

    @abstractmethod
    def pace(self) -> float:
        """The seconds between PMs that the forum's flood limit has been found to need. 0 if it has met none."""

    def set_locked(self, thread: str, locked: bool) -> bool:
        """Lock or open a thread. False, with nothing changed, where this account may not do both."""
        return False

    @abstractmethod
    def inbox(self) -> Iterator[InboxRow]:
        """Newest first. A page is asked for only when its first row is wanted, and no PM is opened."""

    @abstractmethod
    def open_pm(self, row: InboxRow) -> PmText | None:
        """None if its sender has withdrawn it."""

    def inbox_room(self) -> int | None:
        """How many more PMs fit, as the last listing showed. None where there is no limit or it is not shown."""
        return None
